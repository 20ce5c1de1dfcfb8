//! Drags that move, copy, trim and stretch what is selected in time. They snap to whole frames.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::app::gesture::Press;
use crate::app::kinds::pose;
use crate::app::session::selection::Selection;
use crate::app::session::{Action, Change};
use crate::scene::element::ElementId;
use crate::scene::kinds::Kind;
use crate::scene::limits::MAX_FRAMES;
use crate::scene::track::{KeySet, Owner};
use crate::scene::{Frame, Scene};

/// The selected keys if there are any, or else the selected elements with all their keys.
#[derive(Clone)]
pub struct Selected {
    keys: KeySet,
    elements: BTreeSet<ElementId>,
}

impl Selected {
    pub fn of(scene: &Scene, selection: &Selection) -> Self {
        let is_free = |id: &&ElementId| scene.element(id).is_some_and(|element| !element.common.locked);
        let elements = selection.elements.iter().filter(|_| selection.keys.is_empty()).filter(is_free);
        Self { keys: selection.keys.clone(), elements: elements.cloned().collect() }
    }

    fn key_frames(&self, scene: &Scene) -> Vec<Frame> {
        let of_elements = self.elements.iter().flat_map(|id| scene.keys_of(&Owner::Element(id.clone())));
        of_elements.chain(self.keys.clone()).map(|(_, frame)| frame).collect()
    }

    /// Its first and last frame, if there is more to stretch than a lone bar, whose own ends do that.
    pub fn extent(&self, scene: &Scene) -> Option<[Frame; 2]> {
        let mut frames = self.key_frames(scene);
        let is_lone_bar = frames.is_empty() && self.elements.len() < 2;
        frames.extend(self.elements.iter().filter_map(|id| scene.bar(id)).flatten());
        Some([*frames.iter().min()?, *frames.iter().max()?]).filter(|[first, last]| first < last && !is_lone_bar)
    }

    fn select_moved_keys(&self, map: impl Fn(Frame) -> Frame) -> Action {
        Action::SelectKeys(self.keys.iter().map(|(track, frame)| (track.clone(), map(*frame))).collect())
    }

    fn retime(&self, label: &str, map: impl Fn(Frame) -> Frame + Copy + 'static) -> Change {
        let Self { keys, elements } = self.clone();
        Change::new(label, move |scene| scene.retime(&elements, &keys, map)).then(self.select_moved_keys(map))
    }

    fn copy(&self, source: Arc<Scene>, by: Frame) -> Change {
        let Self { keys, elements } = self.clone();
        let copy = Change::with_follow_up("Copy in time", move |scene| {
            scene.copy_keys(&source, &keys, by);
            let added = scene.merge(&source.excerpt(&elements));
            scene.retime(&added, &KeySet::new(), |frame| frame + by);
            Vec::from_iter((!added.is_empty()).then_some(Action::Select(added)))
        });
        copy.then(self.select_moved_keys(|frame| frame + by))
    }

    /// Moves it, or with `copies` leaves it and moves a copy.
    pub fn slide(self, scene: &Scene, copies: bool) -> Option<Press> {
        // A pose's lead gives way to the start of the shot.
        let first = |id| scene.element(id).and_then(pose::frame_of).or_else(|| Some(scene.bar(id)?[0]));
        let firsts = self.elements.iter().filter_map(first);
        let furthest_back = (scene.start() - firsts.chain(self.keys.iter().map(|&(_, frame)| frame)).min()?).min(0);
        Some(Press::drag(move |session, touch| {
            let by = touch.frames().max(furthest_back);
            Action::Propose(if copies {
                self.copy(session.settled().clone(), by)
            } else {
                self.retime("Move in time", move |frame| frame + by)
            })
        }))
    }

    /// Drags the frame `pulled`, while `anchor` stays and everything between keeps its proportions.
    pub fn stretch(self, anchor: Frame, pulled: Frame) -> Press {
        Press::drag(move |_, touch| {
            let reach = f64::from(pulled - anchor);
            let ratio = (1.0 + f64::from(touch.frames()) / reach).max(1.0 / reach.abs());
            let map = move |frame: Frame| anchor + (f64::from(frame - anchor) * ratio).round() as Frame;
            Action::Propose(self.retime("Stretch in time", map))
        })
    }

    /// Drags one end of each bar. An end pulled to the end of the shot stays there as the shot grows.
    pub fn trim(self, end: usize) -> Press {
        Press::drag(move |_, touch| {
            let elements = self.elements.clone();
            Action::propose("Trim", move |scene| {
                let (start, frames) = (scene.start(), scene.canvas.frames);
                for id in &elements {
                    let rate =
                        scene.element(id).and_then(|it| scene.effect_timing(it)).map_or(0.0, |timing| timing.rate);
                    let (Some([first, last]), Some(element)) = (scene.bar(id), scene.element_mut(id)) else { continue };
                    let span = match (end, last + touch.frames()) {
                        (0, _) => [(first + touch.frames()).clamp(start, last), element.span(start)[1]],
                        (_, last) => [first, if last >= frames { MAX_FRAMES } else { last.max(first) }],
                    };
                    element.set_span(span, start);
                    // What is left of a placed effect stays on its frames.
                    if let Kind::Effect(placed) = &mut element.kind {
                        placed.start = (placed.start + f64::from(span[0] - first) * rate).max(1.0);
                    }
                }
            })
        })
    }
}
