//! Moves a marker through a sub-step: with the air, along strokes, round solids and into sinks.

use super::marker::Role;
use super::step::{Parcel, Step};
use super::{billows, blast, flames, steering};
use crate::stage::solid::CLEARANCE;

pub fn carry(parcel: &mut Parcel, step: &Step) {
    let (marker, dt) = (&parcel.marker, step.stage.dt);
    // The midpoint rule, so that an eddy doesn't fling its markers outwards.
    let air = |at| step.air.velocity(marker.material, at);
    let air = || air(marker.position + air(marker.position) * (0.5 * dt));
    let free = match marker.role {
        Role::Tracer => air(),
        Role::Flame(_) => flames::velocity(parcel, step),
        Role::Billow(_) => billows::velocity(parcel, air(), step) + blast::velocity(marker, step),
        Role::Blast(_) => blast::velocity(marker, step),
    };
    let velocity = steering::steer(parcel, free, step);
    let (collides, marker) = (parcel.held.guide(step).is_none_or(|guide| guide.collide), &mut parcel.marker);
    let (from, [low, high]) = (marker.position, step.space.walls);
    let mut to = from + velocity * dt;
    if collides {
        to = step.stage.obstacles.iter().fold(to, |to, solid| solid.sweep(from, to).map_or(to, |hit| hit.at));
        to = to.max(low + CLEARANCE).min(high - CLEARANCE);
    }
    (marker.position, marker.velocity) = (to, (to - from) / dt);
    (marker.age, marker.shape_age) = (marker.age + dt, marker.shape_age + dt);
    if marker.role == Role::Tracer {
        let is_sunk = step.stage.sinks.iter().any(|sink| sink.sweep(from, to).is_some());
        if is_sunk || !step.space.contains(to) {
            marker.life = 0.0;
        }
    }
}
