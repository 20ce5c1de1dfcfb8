//! Strokes carry markers. Each remembers how far along it is, since one cell can't hold both ways through a crossing.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::step::{Parcel, Step};
use super::{Role, flames};
use crate::directing::{self, Response, Trail, flow_velocity};
use crate::geom::ease::approach;
use crate::stage::guide::Guide;

/// The rate at which a marker is drawn back to its own place on the stroke, each second, at full pull.
const SPRING_RATE: f32 = 30.0;
/// A stroke sheds what is this many half-widths from its line, or from its own place on it.
const REACH: f32 = 4.0;
/// What keeps its own speed goes at least this many pixels a second.
const LEAST_PACE: f32 = 150.0;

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
        step.guide(*key)
    }

    /// The guide that has it, and its place on that.
    pub fn place<'a>(&self, step: &Step<'a>) -> Option<(&'a Guide, f32)> {
        let Self::Stroke { t, .. } = self else { return None };
        self.guide(step).map(|guide| (guide, t * guide.profile.centreline.end()))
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
        parcel.pace = 0.0;
        catch(parcel, step);
    }
    let Held::Stroke { key, t, across } = parcel.held else { return free };
    let Some(guide) = parcel.held.guide(step).filter(|guide| guide.strength > 0.0) else {
        parcel.held = Held::Shed { key };
        return free;
    };
    let (profile, dt) = (&guide.profile, step.stage.dt);
    let (end, from) = (profile.centreline.end(), t * profile.centreline.end());
    let (section, tangent) = (profile.section(from), profile.centreline.frame(from).1);
    // What the stroke doesn't bear drifts off it.
    let mut slip = Vec2::Y * free.dot(tangent.perp()) * (1.0 - guide.lift);
    if let Role::Flame(_) = parcel.marker.role {
        slip += flames::slip(parcel, guide, from, step);
    }
    let marker = &mut parcel.marker;
    let keeps_speed = guide.keep_speed && !guide.feed;
    // It is measured only once, since bends and the air that it stirs would feed back into it.
    if keeps_speed && parcel.pace == 0.0 {
        parcel.pace =
            (marker.velocity - guide.motion_at(from)).length().max(free.length()).max(step.pixels(LEAST_PACE));
    }
    let speed =
        if keeps_speed { parcel.pace / section.speed_factor } else { guide.speed + slip.x / section.speed_factor };
    let trip = section.trip + speed * dt;
    let place = profile.place_after(if guide.is_circuit() { trip % profile.trip() } else { trip });
    (marker.layer, marker.trail) = (guide.layer_at(place), Trail::new(guide.element_key, place / end));
    let (own_place, later) = (point_on(guide, from, across), across + slip.y * dt / section.radius);
    let strayed = (own_place - marker.position).length() / section.radius;
    if place >= end || strayed.max(later.abs()) > REACH {
        parcel.held = Held::Shed { key };
        return free.lerp(flow_velocity(guide, place, Response::FULL), guide.strength);
    }
    parcel.held = Held::Stroke { key, t: place / end, across: later };
    let spring = (own_place - marker.position) * approach(SPRING_RATE * guide.pull, dt);
    free.lerp((point_on(guide, place, later) - own_place + spring) / dt + guide.motion_at(place), guide.strength)
}

/// Has `guide` hold a new parcel at `place`, as the sub-step ends.
pub fn put(parcel: &mut Parcel, guide: &Guide, place: f32, across: f32, step: &Step) {
    let (t, marker) = (place / guide.profile.centreline.end(), &mut parcel.marker);
    marker.position = point_on(guide, place, across) + guide.motion_at(place) * step.stage.dt;
    (marker.layer, marker.trail) = (guide.layer_at(place), Trail::new(guide.element_key, t));
    parcel.held = Held::Stroke { key: guide.key, t, across };
}

fn catch(parcel: &mut Parcel, step: &Step) {
    let (marker, held) = (&parcel.marker, parcel.held);
    // A whip has all the fire that it needs, and what it took from another would pile up on it.
    let is_sated = |guide: &Guide| guide.feed && matches!(marker.role, Role::Flame(_));
    let may_catch = |guide: &&Guide| {
        guide.liquid.is_none_or(|it| it == marker.material) && held != Held::Shed { key: guide.key } && !is_sated(guide)
    };
    let caught = |guide: &Guide| {
        let (place, profile) = (directing::catch(guide, marker.position)?, &guide.profile);
        let (centre, tangent) = profile.centreline.frame(place);
        let across = (marker.position - centre).dot(tangent.perp()) / profile.section(place).radius;
        Some(Held::Stroke { key: guide.key, t: place / profile.centreline.end(), across })
    };
    parcel.held = step.stage.guides.iter().rev().filter(may_catch).find_map(caught).unwrap_or(held);
}
