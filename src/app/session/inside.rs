//! Going into a placed effect to edit it in its place, and coming out again.
//!
//! While one is open it is the session's scene, on its own clock and in its own pixels. So no tool or panel needs to
//! know that it is inside.

use std::sync::Arc;

use kurbo::Affine;

use super::Session;
use super::selection::Selection;
use crate::edit::level::Level;
use crate::evaluated::{Evaluated, Posed};
use crate::render::effects::canvas_from_effect;
use crate::scene::clock::Clock;
use crate::scene::element::ElementId;
use crate::scene::{Canvas, Frame, Scene};

/// Where and when the open effect plays in a scene further out.
#[derive(Clone, Copy)]
pub struct Setting {
    pub outer_from_effect: Affine,
    /// Of that scene's output.
    pub frame: Frame,
}

impl Session {
    /// The settled scene with all its effects, whichever of them is open.
    pub fn whole(&self) -> &Arc<Scene> {
        self.document.history.whole()
    }

    /// The placed effects that are open, from the outermost.
    pub fn levels(&self) -> &[Level] {
        self.document.history.levels()
    }

    pub fn is_inside(&self) -> bool {
        !self.levels().is_empty()
    }

    /// The whole scene's, whichever effect is open.
    pub fn shot_canvas(&self) -> &Canvas {
        if self.is_inside() { &self.whole().canvas } else { &self.scene().canvas }
    }

    /// The whole scene at depth 0, and then each open effect.
    fn scene_at(&self, depth: usize) -> &Evaluated {
        depth.checked_sub(1).map_or(self.document.history.evaluated_whole(), |level| &self.levels()[level].scene)
    }

    /// How the playhead and the canvas of the open effect lie in the scene at `depth`.
    pub fn setting(&self, depth: usize) -> Setting {
        let mut setting = Setting { outer_from_effect: Affine::IDENTITY, frame: self.transport.output };
        for (depth, level) in self.levels().iter().enumerate().skip(depth).rev() {
            let Some(placement) = self.scene_at(depth).posed(&level.placement) else { continue };
            let frame = frame_showing(placement, setting.frame);
            setting = Setting {
                outer_from_effect: canvas_from_effect(placement, frame, 0.0) * setting.outer_from_effect,
                frame: placement.scene.output_frame(frame),
            };
        }
        setting
    }

    /// The whole scene without the placement that is open, which is what shows round it.
    pub fn backdrop(&self) -> Scene {
        let (mut whole, levels) = (Scene::clone(self.whole()), self.levels());
        let Some((innermost, outer)) = levels.split_last() else { return whole };
        let mute = |holder: &mut Scene| _ = holder.element_mut(&innermost.placement).map(|it| it.common.muted = true);
        match outer.last().and_then(|level| Some((&level.name, Scene::clone(whole.effects.get(&level.name)?)))) {
            Some((name, mut holder)) => {
                mute(&mut holder);
                whole.effects.insert(name, holder);
            }
            None => mute(&mut whole),
        }
        whole
    }

    pub(super) fn enter(&mut self, placement: ElementId) {
        if let Some(task) = self.document.tasks.running() {
            return self.notices.tell(format!("Wait until this is done: {}.", task.doing.to_lowercase()));
        }
        let scene = self.settled().clone();
        let Some(timing) = scene.element(&placement).and_then(|element| scene.effect_timing(element)) else { return };
        let shown = self.time_shown().min(timing.span[1].into()).max(timing.span[0].into());
        let outer = self.levels().iter().map(|level| level.placement.clone());
        let placements = outer.chain([placement]).collect();
        self.document.history.open(placements);
        self.arrive_on(timing.within_frames(timing.run_on(shown)).round() as Frame);
    }

    /// Closes all but this many of the open effects.
    pub(super) fn leave_to(&mut self, depth: usize) {
        let Some(left) = self.levels().get(depth).map(|level| level.placement.clone()) else { return };
        let frame = self.setting(depth).frame;
        let placements = self.levels()[..depth].iter().map(|level| level.placement.clone()).collect();
        self.document.history.open(placements);
        self.arrive_on(frame);
        self.selection.elements.insert(left);
    }

    fn arrive_on(&mut self, frame: Frame) {
        (self.selection, self.transport.clock) = (Selection::default(), Clock::Output);
        self.transport.stop_on(frame, self.document.history.settled());
    }

    /// Lets go of what belonged to the scene that was open before. An undo can close an effect too.
    pub(super) fn forget_level(&mut self) {
        (self.record_shown, self.footprints) = (None, Arc::default());
        self.viewport = self.viewport.onto(self.setting(0).outer_from_effect);
        self.preview.solo.clear();
        (self.selection.correction, self.selection.held) = (None, None);
        self.document.tasks.stop_hiding();
    }
}

/// The frame of the take on which a placement comes nearest to showing this frame of its effect.
fn frame_showing(placement: Posed, own: Frame) -> Frame {
    let Some(timing) = placement.scene.effect_timing(placement.original) else { return own };
    let [first, last] = timing.span;
    let gap = |frame: &Frame| (timing.within_frames(timing.run_on((*frame).into())) - f64::from(own)).abs();
    (first..=last.min(placement.scene.canvas.frames))
        .min_by(|one, other| gap(one).total_cmp(&gap(other)))
        .unwrap_or(first)
}
