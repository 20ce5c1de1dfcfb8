//! Drags that move, copy, trim and stretch what is selected in time. They snap to whole frames.

use std::collections::BTreeSet;

use crate::app::editor::Editor;
use crate::app::pad::{Started, dragging};
use crate::scene::element::ElementId;
use crate::scene::track::{KeySet, Owner};
use crate::scene::validate::MAX_FRAMES;
use crate::scene::{Frame, Scene};

/// The selected keys if there are any, or else the selected elements with all their keys.
pub struct Selected {
    keys: KeySet,
    elements: BTreeSet<ElementId>,
}

impl Selected {
    pub fn of(editor: &Editor) -> Self {
        let elements = if editor.selected_keys.is_empty() { editor.unlocked_selection() } else { BTreeSet::new() };
        Self { keys: editor.selected_keys.clone(), elements }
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

    fn propose(&self, editor: &mut Editor, label: &str, map: impl Fn(Frame) -> Frame) {
        if editor.propose(label, |scene| scene.retime(&self.elements, &self.keys, &map)).is_some() {
            editor.selected_keys = self.keys.iter().map(|(track, frame)| (track.clone(), map(*frame))).collect();
        }
    }

    /// Moves it, or with `copy` leaves it and moves a copy.
    pub fn slide(self, scene: &Scene, copy: bool) -> Started {
        let firsts = self.elements.iter().filter_map(|id| Some(scene.bar(id)?[0]));
        let furthest_back = (scene.start() - firsts.chain(self.keys.iter().map(|&(_, frame)| frame)).min()?).min(0);
        dragging(move |editor, touch| {
            let by = touch.frames().max(furthest_back);
            if !copy {
                return self.propose(editor, "Move in time", |frame| frame + by);
            }
            let source = editor.settled();
            let added = editor.propose("Copy in time", |scene| {
                scene.copy_keys(&source, &self.keys, by);
                let added = scene.merge(&source.excerpt(&self.elements));
                scene.retime(&added, &KeySet::new(), |frame| frame + by);
                added
            });
            if let Some(added) = added.filter(|added| !added.is_empty()) {
                editor.select(added);
            }
            editor.selected_keys = self.keys.iter().map(|(track, frame)| (track.clone(), frame + by)).collect();
        })
    }

    /// Drags the frame `pulled`, while `anchor` stays and everything between keeps its proportions.
    pub fn stretch(self, anchor: Frame, pulled: Frame) -> Started {
        dragging(move |editor, touch| {
            let reach = f64::from(pulled - anchor);
            let ratio = (1.0 + f64::from(touch.frames()) / reach).max(1.0 / reach.abs());
            self.propose(editor, "Stretch in time", |frame| {
                anchor + (f64::from(frame - anchor) * ratio).round() as Frame
            });
        })
    }

    /// Drags one end of each bar. An end pulled to the end of the shot stays there as the shot grows.
    pub fn trim(self, end: usize) -> Started {
        dragging(move |editor, touch| {
            editor.propose("Trim", |scene| {
                let (start, frames) = (scene.start(), scene.canvas.frames);
                for id in &self.elements {
                    let (Some([first, last]), Some(element)) = (scene.bar(id), scene.element_mut(id)) else { continue };
                    let span = match (end, last + touch.frames()) {
                        (0, _) => [(first + touch.frames()).clamp(start, last), element.span(start)[1]],
                        (_, last) => [first, if last >= frames { MAX_FRAMES } else { last.max(first) }],
                    };
                    element.set_span(span, start);
                }
            });
        })
    }
}
