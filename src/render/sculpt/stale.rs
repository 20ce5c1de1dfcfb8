//! Whether a sculpt still has what it was drawn on.

use std::sync::Arc;

use super::cast::{Kind, Sample};
use super::grab::Grab;
use super::shapes::{Shapes, Thing};
use super::{edge, lines};
use crate::geom::path::Path;
use crate::geom::polyline::Polyline;
use crate::render::Records;
use crate::scene::Scene;
use crate::scene::notes::sculpt::{Holds, Sculpt, SculptKind, SplashPart};

/// Whether the sculpt at `index` of the notes has nothing left to hold on its frame. `records` are those of any time
/// that it acts at.
pub fn is_stale(scene: &Scene, index: usize, records: &Records) -> bool {
    let (sculpt, mut earlier) = (&scene.notes.sculpts[index], scene.clone());
    earlier.notes.sculpts.truncate(index);
    let shapes = || Shapes::of(&Arc::new(earlier), sculpt.correction.frame, records);
    !sculpt.correction.muted && shapes().is_some_and(|shapes| !shapes.has_hold(sculpt))
}

impl Shapes {
    pub(super) fn has_hold(&self, sculpt: &Sculpt) -> bool {
        let acts_on = |material: u8| sculpt.correction.acts_on(&self.scene.materials, material.into());
        let flattened = |path: &Path| Polyline::flatten(path.curves());
        let lines = Vec::from_iter(sculpt.from.iter().chain(&sculpt.path).take(1).flat_map(flattened));
        let places = lines.iter().flat_map(|line| lines::evenly(line, sculpt.radius.max(self.step)).points);
        let places = Vec::from_iter(places.chain(Grab::of(sculpt).map(|grab| grab.at)));
        let mut things = self.things.iter().filter(|thing| acts_on(thing.material));
        let is_reached = |thing: &Thing| places.iter().any(|&at| thing.gap(at) < sculpt.radius);
        match sculpt.holds {
            Holds::Splash(held) => {
                let id = |held| self.impact(&held).map(|impact| impact.id);
                let is_its = |it| matches!(it, Holds::Splash(it) if it.part == held.part && id(it) == id(held));
                let is_all = held.part == SplashPart::Whole;
                id(held).is_some() && (is_all || things.any(|thing| is_its(thing.holds) && is_reached(thing)))
            }
            Holds::All | Holds::Piece if sculpt.kind == SculptKind::Edge => {
                let is_redrawn = |bulk: &Thing| {
                    lines.iter().any(|line| !edge::stretches(&bulk.outlines, line, sculpt.radius, self.step).is_empty())
                };
                things.filter(|thing| thing.holds == Holds::Piece && thing.head.is_none()).any(is_redrawn)
            }
            Holds::All | Holds::Piece => {
                let area = lines::bounds(places.iter().copied()).unwrap_or_default().inset(sculpt.radius);
                let is_shown =
                    |it: &&Sample| it.weight > 0.0 && it.kind != Kind::Guide && it.material.is_none_or(acts_on);
                let is_held = |it: &Sample| area.contains(it.at) && lines::nearest(&places, it.at).1 < sculpt.radius;
                let holds_splashes = sculpt.kind == SculptKind::Grab && sculpt.holds == Holds::All;
                let is_gas = |thing: &Thing| self.scene.materials[usize::from(thing.material)].is_gas();
                self.placed.iter().filter(is_shown).any(is_held)
                    || things.any(|thing| (holds_splashes || is_gas(thing)) && is_reached(thing))
            }
        }
    }
}
