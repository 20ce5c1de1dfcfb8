//! Moves, copies and removes keys and spans.

use std::collections::BTreeSet;

use crate::scene::element::ElementId;
use crate::scene::kinds::Kind;
use crate::scene::kinds::effect::SPEEDS;
use crate::scene::limits::MAX_FRAMES;
use crate::scene::track::{KeySet, Owner};
use crate::scene::{Frame, Scene};

impl Scene {
    /// The first and last frame of an element's bar: its span, within the shot.
    pub fn bar(&self, id: &ElementId) -> Option<[Frame; 2]> {
        let [first, last] = self.effect_span(self.element(id)?);
        Some([first, last.min(self.canvas.frames).max(first)])
    }

    /// Sends `keys`, and the spans and keys of `elements`, to the frames that `map` gives. A placed effect
    /// plays at the speed that fills its new bar.
    pub fn retime(&mut self, elements: &BTreeSet<ElementId>, keys: &KeySet, map: impl Fn(Frame) -> Frame) {
        let mut keys = keys.clone();
        for id in elements {
            keys.extend(self.keys_of(&Owner::Element(id.clone())));
            let Some((start, shown)) = self.element(id).map(|it| (self.start(), self.effect_span(it))) else {
                continue;
            };
            let Some(element) = self.element_mut(id) else { continue };
            if let Kind::Pose(pose) = &mut element.kind {
                // Its lead may reach back past the start of the take, and is kept whole.
                pose.set_span([pose.frame - pose.lead, pose.frame].map(&map));
                continue;
            }
            let (first, last) = (shown[0], element.span(start)[1]);
            if let Kind::Effect(placed) = &mut element.kind {
                let [old, new] = [shown, shown.map(&map)].map(|[first, last]| f64::from((last - first + 1).max(1)));
                placed.speed = (placed.speed * (old / new)).clamp(*SPEEDS.start(), *SPEEDS.end());
            }
            // A span that runs to the end of the shot still does afterwards.
            let first = map(first).max(start);
            element.set_span([first, if last >= MAX_FRAMES { MAX_FRAMES } else { map(last).max(first) }], start);
        }
        let keys = Vec::from_iter(keys);
        for of_track in keys.chunk_by(|one, other| one.0 == other.0) {
            let moves: Vec<_> = of_track.iter().map(|&(_, frame)| (frame, map(frame))).collect();
            if let Some(mut value) = self.value_mut(&of_track[0].0) {
                value.keys().move_keys(&moves);
            }
        }
    }

    /// Copies `keys` of `source` to the same tracks here, `shift` frames later.
    pub fn copy_keys(&mut self, source: &Scene, keys: &KeySet, shift: Frame) {
        for (track, frame) in keys {
            if let (Some(mut value), Some(source)) = (self.value_mut(track), source.value(track)) {
                value.copy_key(source, *frame, frame + shift);
            }
        }
    }

    pub fn remove_keys(&mut self, keys: &KeySet) {
        for (track, frame) in keys {
            if let Some(mut value) = self.value_mut(track) {
                value.keys().remove_key(*frame);
            }
        }
        self.notes.retime.take_if(|curve| curve.keys().is_empty());
    }
}
