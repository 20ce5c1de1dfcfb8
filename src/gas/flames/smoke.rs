//! The smoke that dying tongues leave.

use glam::Vec2;

use super::{Kind, Part};
use crate::gas::billows::{NewPuff, between};
use crate::gas::step::{Emitted, Parcel, Step};
use crate::geom::random;

const SALT: u64 = 0x6675_6d65;
/// A marker leaves its puff as it is burnt this far, which is about where the tip of its tongue is.
const BURNT: f32 = 0.66;
/// With the most smoke, the share of the markers of a trunk, and of a side tongue, that leave one.
const SHARES: [f32; 2] = [0.3, 0.1];
/// The radius of the least puff and of the largest in scales, and the share of that with hardly any smoke.
const RADII: [f32; 2] = [0.25, 0.85];
const THINNEST: f32 = 0.55;
/// How long the least puff lasts and the largest, in the fire's lives.
const LIVES: [f32; 2] = [1.1, 2.2];

pub fn step(parcel: &mut Parcel, step: &Step, emitted: &mut Emitted) {
    let (marker, gas) = (&parcel.marker, step.gas(parcel.marker.material));
    let Some(part) = Part::of(marker).filter(|part| part.burnt(marker) > BURNT && !parcel.flight.has_smoked) else {
        return;
    };
    parcel.flight.has_smoked = true;
    let share = match part.kind {
        Kind::Trunk => SHARES[0],
        Kind::Tongue | Kind::Fringe | Kind::Curl => SHARES[1],
        _ => return,
    };
    let key = random::mix(marker.id, SALT);
    if random::unit(key, 0) >= share * gas.smoke.sqrt() * marker.weight {
        return;
    }
    let size = random::unit(key, 4);
    let radius =
        between(RADII, key, 4) * marker.scale.min(2.0 * marker.radius) * (THINNEST + (1.0 - THINNEST) * gas.smoke);
    let (material, at, life) = (marker.material, marker.position, between(LIVES, key, 4) * gas.life);
    let puff = NewPuff { key, material, at, velocity: Vec2::ZERO, radius, life, ..NewPuff::default() };
    emitted.parcels.push(puff.shaped(|own, puff| (own.trail, puff.size) = (marker.trail, size)));
}
