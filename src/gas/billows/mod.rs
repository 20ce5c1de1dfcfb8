//! What smoke is drawn with: puffs that roll, and ribbons that the air winds up. Both are always given off, since the
//! take can't know which of them a style will show.

mod cloud;
mod crowd;
mod draught;
pub(super) mod moulded;
mod puff;
mod ribbon;
mod roll;
pub(super) mod solids;
mod spout;
mod strain;
#[cfg(test)]
mod tests;
mod trail;
mod wake;

use glam::{Mat2, Vec2};
use serde::{Deserialize, Serialize};

use super::marker::{Marker, Role};
use super::step::{Emitted, Parcel, Step};
use crate::geom::ease::{approach, smoothstep};
use crate::geom::random;
pub(super) use cloud::fill;
use draught::Draught;
pub use puff::{NewPuff, Origin, Puff, Tint};
pub use ribbon::{Knot, curve_between};
pub(super) use solids::walk;
use spout::Spout;
pub use strain::Strain;
use wake::{Eddy, Swirl};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    Puff(Puff),
    Knot(Knot),
    Spout(Spout),
    Eddy(Eddy),
}

impl Part {
    pub fn mix(self, later: Self, t: f32) -> Self {
        match (self, later) {
            (Self::Puff(puff), Self::Puff(later)) => Self::Puff(puff.mix(later, t)),
            (Self::Knot(knot), Self::Knot(later)) => Self::Knot(knot.mix(later, t)),
            _ => self,
        }
    }
}

/// How one moves that no stroke holds, where the air moves at `air`.
pub(super) fn velocity(parcel: &Parcel, air: Vec2, step: &Step) -> Vec2 {
    match &parcel.marker.role {
        Role::Billow(Part::Puff(puff)) => puff.velocity(&parcel.marker, air, step),
        Role::Billow(Part::Knot(knot)) => ribbon::velocity(knot, parcel, air, step),
        Role::Billow(Part::Eddy(eddy)) => eddy.velocity(&parcel.marker, step),
        _ => air,
    }
}

/// Tends those that have just moved, and gives off new ones.
pub(super) fn step(parcels: &mut [Parcel], step: &Step, emitted: &mut Emitted) {
    for parcel in parcels.iter_mut() {
        parcel.marker.role = Role::Billow(match parcel.marker.role {
            Role::Billow(Part::Puff(puff)) => Part::Puff(puff.tend(parcel, step, emitted)),
            Role::Billow(Part::Knot(knot)) => Part::Knot(knot.tend(parcel, step)),
            _ => continue,
        });
    }
    crowd::jostle(parcels, step);
    wake::stir(parcels, step, emitted);
    ribbon::refine(parcels, step, emitted);
    spout::give_off(parcels, step, emitted);
}

/// The velocity at which a gas's heat alone would lift something of this radius. It sets the pace at every size.
pub(super) fn lift(material: u8, radius: f32, step: &Step) -> Vec2 {
    let buoyancy = step.gas(material).buoyancy;
    buoyancy.normalize_or_zero() * (buoyancy.length() * radius).sqrt()
}

/// A marker's own way up through `air`, as the first of `shares` of its lift, or the second where the air is idle. A
/// grid takes a second or so to get a plume going, and an animator wants it at once.
fn climb(marker: &Marker, air: Vec2, [least, most]: [f32; 2], step: &Step) -> Vec2 {
    let lift = lift(marker.material, marker.scale, step);
    let stirred = (air - step.air.wind()).length() / (2.5 * lift.length()).max(f32::EPSILON);
    let warmth = 1.0 - approach(0.5 * step.gas(marker.material).cooling, marker.age);
    lift * (least + (most - least) * warmth * smoothstep(1.0 - stirred))
}

/// The mean velocity of the air at `reach` round a marker, and its gradient. Smaller eddies cancel.
fn feel(marker: &Marker, reach: f32, step: &Step) -> (Vec2, Mat2) {
    let (reach, ways) = (reach.max(1.0), [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]);
    let [right, down, left, up] = ways.map(|way| step.air.velocity(marker.material, marker.position + way * reach));
    (0.25 * (right + down + left + up), Mat2::from_cols(right - left, down - up) * (0.5 / reach))
}

/// A number between two others, picked by a key and a salt.
pub(super) fn between([low, high]: [f32; 2], key: u64, salt: u64) -> f32 {
    low + (high - low) * random::unit(key, salt)
}
