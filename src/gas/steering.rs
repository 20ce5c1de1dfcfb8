//! Strokes carry markers. Each remembers how far along it is, since one cell can't hold both ways through a crossing.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::step::{Parcel, Step};
use crate::directing::{self, Response, Trail, flow_velocity};
use crate::geom::ease::approach;
use crate::stage::guide::Guide;

/// The rate at which a marker is drawn back to its own place on the stroke, each second, at full pull.
const SPRING_RATE: f32 = 30.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Held {
    #[default]
    Free,
    /// By the guide with this key, `t` of the way along and `across` half-widths to the side.
    Stroke { key: u64, t: f32, across: f32 },
    /// It has left the guide with this key, or was shed by it, and is not caught by it again.
    Shed { key: u64 },
}

impl Held {
    pub fn guide<'a>(&self, step: &Step<'a>) -> Option<&'a Guide> {
        let Self::Stroke { key, .. } = self else { return None };
        step.stage.guides.iter().find(|guide| guide.key == *key)
    }
}

/// The point of `guide` that is `across` half-widths to the side of `place`.
pub fn point_on(guide: &Guide, place: f32, across: f32) -> Vec2 {
    let (centre, tangent) = guide.profile.centreline.frame(place);
    centre + tangent.perp() * across * guide.profile.section(place).radius
}

/// The velocity of a parcel through the sub-step, given the one that it would have if it were `free`.
pub fn steer(parcel: &mut Parcel, free: Vec2, step: &Step) -> Vec2 {
    if !matches!(parcel.held, Held::Stroke { .. }) {
        catch(parcel, step);
    }
    let Held::Stroke { key, t, across } = parcel.held else { return free };
    let Some(guide) = parcel.held.guide(step).filter(|guide| guide.strength > 0.0) else {
        parcel.held = Held::Shed { key };
        return free;
    };
    let (profile, dt, marker) = (&guide.profile, step.stage.dt, &mut parcel.marker);
    let end = profile.centreline.end();
    let trip = profile.section(t * end).trip + guide.speed * dt;
    let place = profile.place_after(if guide.is_circuit() { trip % profile.trip() } else { trip });
    (marker.layer, marker.trail) = (guide.layer_at(place), Trail::new(guide.element_key, place / end));
    if place >= end {
        parcel.held = Held::Shed { key };
        return flow_velocity(guide, end, Response::FULL);
    }
    parcel.held = Held::Stroke { key, t: place / end, across };
    let [from, to] = [t * end, place].map(|place| point_on(guide, place, across));
    let spring = (from - marker.position) * approach(SPRING_RATE * guide.pull, dt);
    free.lerp((to - from + spring) / dt + guide.motion_at(place), guide.strength)
}

fn catch(parcel: &mut Parcel, step: &Step) {
    let (marker, held) = (&parcel.marker, parcel.held);
    let may_catch =
        |guide: &&Guide| guide.liquid.is_none_or(|it| it == marker.material) && held != Held::Shed { key: guide.key };
    let caught = |guide: &Guide| {
        let (place, profile) = (directing::catch(guide, marker.position)?, &guide.profile);
        let (centre, tangent) = profile.centreline.frame(place);
        let across = (marker.position - centre).dot(tangent.perp()) / profile.section(place).radius;
        Some(Held::Stroke { key: guide.key, t: place / profile.centreline.end(), across })
    };
    parcel.held = step.stage.guides.iter().rev().filter(may_catch).find_map(caught).unwrap_or(held);
}
