//! Why an emitter or a force may have no effect.

use glam::Vec2;

use super::{IN_SOLID, Survey, is_always_zero, is_ever};
use crate::evaluated::Posed;
use crate::scene::kinds::Kind;
use crate::scene::kinds::particles::{Behaviour, Born, Dies, Effect, Emitter, Force};
use crate::stage::placed::Placed;
use crate::stage::space::narrow;

/// This many points of each piece of an emitter's path are tried.
const PROBES: usize = 32;

impl<'a> Survey<'a> {
    pub(super) fn emitters(&self) -> impl Iterator<Item = (Posed<'a>, &'a Emitter)> + Clone + use<'a> {
        self.elements().filter_map(|element| {
            if let Kind::Emitter(emitter) = &element.original.kind { Some((element, &**emitter)) } else { None }
        })
    }

    pub(super) fn emitter(&self, element: Posed, emitter: &Emitter) -> Option<String> {
        let (no_rate, no_burst) = (is_always_zero(&emitter.per_second), is_always_zero(&emitter.burst));
        let of = &emitter.of;
        let mut parents = self.emitters().map(|(_, parent)| parent).filter(|parent| parent.group == *of);
        let reason = match emitter.born {
            Born::Here | Born::Outline | Born::Wire if no_rate && !is_ever(&emitter.burst, |&count| count >= 0.5) => {
                "its rate and its burst are both 0"
            }
            Born::Here | Born::Outline => return self.birthplace(element, emitter).map(String::from),
            Born::Death | Born::Impact if no_burst => "its burst is 0",
            Born::Trail | Born::Spray | Born::Bubbles if no_rate => "its rate is 0",
            Born::Death | Born::Impact | Born::Trail if of.is_empty() => "it names no group to be born of",
            Born::Death | Born::Impact | Born::Trail if parents.clone().next().is_none() => {
                return Some(format!("no emitter has the group {of:?}"));
            }
            Born::Death if parents.all(|parent| parent.life.is_none() && parent.dies == Dies::OfAge) => {
                return Some(format!("the particles of {of:?} never die; give them a life"));
            }
            Born::Spray | Born::Bubbles if self.makers(element).all(|it| self.is_gas(it)) => {
                "nothing makes liquid for it"
            }
            Born::Wire | Born::Death | Born::Impact | Born::Trail | Born::Spray | Born::Bubbles => return None,
        };
        Some(reason.into())
    }

    fn birthplace(&self, element: Posed, emitter: &Emitter) -> Option<&'static str> {
        let births = |placed: Placed| -> Vec<Vec2> {
            let along = placed.lines().into_iter().flat_map(|line| line.resampled(PROBES));
            along.chain([placed.swept_bounds().center()]).map(narrow).collect()
        };
        let is_buried =
            |placed: Placed| births(placed).into_iter().all(|at| self.space.contains(at) && !placed.is_open(at));
        let is_pushed = self.elements().any(|other| matches!(other.kind, Kind::Force(_) | Kind::Stroke(_)));
        let flies_straight = [&emitter.outward, &emitter.spread, &emitter.inherit].into_iter().all(is_always_zero)
            && emitter.behaviour == Behaviour::Free
            && !is_ever(&emitter.heaviness, |&heaviness| heaviness < 0.0);
        // A wall puts a solid particle that is born behind it back inside.
        let is_lost = |placed: Placed| {
            let velocity = placed.turn().rotate(self.space.vector(placed.value(&emitter.velocity)));
            self.is_lost(placed, velocity)
                && (!emitter.solid || births(placed).into_iter().all(|at| self.space.to_walls(at) > 0.0))
        };
        if !is_always_zero(&emitter.scatter) {
            None
        } else if emitter.solid && self.always(element, is_buried) {
            Some(IN_SOLID)
        } else {
            (flies_straight && !is_pushed && self.always(element, is_lost))
                .then_some("it is off the canvas, and its particles never come into the picture")
        }
    }

    pub(super) fn force(&self, force: &Force) -> Option<String> {
        let group = &force.group;
        let mut subjects = self.emitters().map(|(_, it)| it).filter(|it| group.is_empty() || it.group == *group);
        let has_gas = self.elements().any(|it| self.makes_gas(it));
        let reason = match force.effect {
            _ if !has_gas && self.emitters().next().is_none() => {
                "forces move particles, smoke and fire, and there are none"
            }
            _ if !group.is_empty() && subjects.clone().next().is_none() => {
                return Some(format!("no emitter has the group {group:?}"));
            }
            Effect::Attract | Effect::Repel if is_always_zero(&force.acceleration) => "its acceleration is 0",
            Effect::Wind | Effect::Drag if is_always_zero(&force.grip) => "its grip is 0",
            Effect::Vortex if is_always_zero(&force.grip) && is_always_zero(&force.spin) => "its grip and spin are 0",
            Effect::Goal
                if !subjects.any(|it| matches!(it.behaviour, Behaviour::Crowd(_)) || it.dies == Dies::AtGoal) =>
            {
                "no crowd walks to it"
            }
            Effect::Attract | Effect::Repel | Effect::Wind | Effect::Drag | Effect::Vortex | Effect::Goal => {
                return None;
            }
        };
        Some(reason.into())
    }
}
