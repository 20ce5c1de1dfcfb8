//! Moves a marker through a sub-step: with the air, along strokes, with moulds, round solids and into sinks.

use super::marker::Role;
use super::shaping::Moulds;
use super::step::{Parcel, Step};
use super::{billows, blast, flames, steering};
use crate::stage::solid::CLEARANCE;

pub fn carry(parcel: &mut Parcel, moulds: &Moulds, step: &Step) {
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
    let (free, is_seated) = (moulds.steer(parcel, free, step), parcel.bond.seat().is_some());
    let velocity = if is_seated { free } else { steering::steer(parcel, free, step) };
    let marker = &mut parcel.marker;
    let (from, [low, high]) = (marker.position, step.space.walls);
    let mut to = from + velocity * dt;
    // A seat that passes through a solid takes its marker along, or the shape would tear.
    if !is_seated {
        to = step.stage.obstacles.stop(from, to);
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
