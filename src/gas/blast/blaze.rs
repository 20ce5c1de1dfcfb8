//! The fire in one lump of an explosion, and how the lump flies out, rolls over and cools.

use glam::{FloatExt, Vec2};
use serde::{Deserialize, Serialize};

use super::bounds::confine;
use crate::gas::billows::{Puff, lift};
use crate::gas::marker::Marker;
use crate::gas::step::Step;
use crate::geom::ease::{approach, smoothstep, smoothstep_between};

/// A fireball has the lift of a puff of this much of its radius.
const LIFT: f32 = 0.3;
/// A fireball starts at this much of its size. It gains the second share in one bound, and the third ever more slowly.
const GROWTH: [f32; 3] = [0.08, 0.62, 0.36];
/// The seconds that the bound takes, and the first part of the creep.
const BOUND: f32 = 0.072;
const CREEP: f32 = 0.16;
/// Lumps swell by this power of the rate at which they part, once the bound is over. So they come apart at last.
const SWELLING: f32 = 0.82;
/// It rises at this much of its lift, and turns over at this much. Both take so many seconds to set in.
const RISE: f32 = 0.65;
const ROLL: f32 = 0.5;
const ONSET: f32 = 0.3;
/// As it turns over, its crown swells and its foot dwindles by this much for each radius of the roll.
const MUSHROOMING: f32 = 0.25;
/// A fresh lump spins at this many radians a second, and a cold one at this many.
const SPIN: [f32; 2] = [2.0, 1.5];
/// It spreads sideways by this much of its width each second, and comes to rest between these seconds.
const SPREAD: f32 = 0.3;
const SPENT: [f32; 2] = [0.6, 1.2];
/// The heat that an ordinary lump loses each second, for each unit of the fire's cooling.
const COOLING: f32 = 0.5;
/// Even with no cooling it loses this much, at this rate each second, or it would stay a blank white.
const MELLOWING: [f32; 2] = [0.26, 3.0];

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Blaze {
    /// From 1 while it is white hot to 0 once it is all soot.
    pub heat: f32,
    /// From the heart of its fireball to it, in radii of that.
    pub outward: Vec2,
    /// It shrinks away with no cap of soot.
    pub is_core: bool,
    /// Points away from a second solid that it meets. Its length is its scale over the distance to that.
    pub cornered: Vec2,
    /// Its share of the rise and the roll.
    pub(super) freedom: f32,
    /// The radius of its fireball, in scales.
    pub breadth: f32,
    /// A factor on how fast it cools.
    pub(super) chill: f32,
    /// Its explosion's. It is 0 for a puff of a trail, which is not thrown out.
    pub(super) pace: f32,
}

/// A fireball's size at an age.
pub fn grown(age: f32) -> f32 {
    let age = age.max(0.0);
    GROWTH[0] + GROWTH[1] * approach(1.0, (age / BOUND).powi(3)) + GROWTH[2] * libm::log1pf(age / CREEP)
}

impl Blaze {
    pub fn mix(self, later: Self, t: f32) -> Self {
        Self { heat: self.heat.lerp(later.heat, t), outward: self.outward.lerp(later.outward, t), ..self }
    }

    /// By what factor its fireball grows in the sub-step that starts at `age`.
    fn growth(&self, age: f32, dt: f32) -> f32 {
        grown(self.pace * (age + dt)) / grown(self.pace * age)
    }

    /// Its velocity in the spherical vortex of Hill 1894: up through the middle, out over the top and down the sides.
    fn roll(&self, lift: Vec2, age: f32) -> Vec2 {
        let (up, place) = (lift.normalize_or_zero(), self.outward / grown(self.pace * age).max(1.0));
        let [across, height] = [up.perp(), up].map(|way| place.clamp_length_max(0.9).dot(way));
        (lift.perp() * (2.0 * across * height) + lift * (0.7 - 2.0 * across * across - height * height))
            * (ROLL * self.freedom * smoothstep(age / ONSET))
    }
}

/// What it adds to a puff's own.
pub fn velocity(puff: &Puff, marker: &Marker, step: &Step) -> Vec2 {
    let Some(blaze) = puff.blaze.filter(|_| !puff.is_sunk) else { return Vec2::ZERO };
    let (dt, radius) = (step.stage.dt, blaze.breadth * marker.scale);
    let lift = lift(marker.material, LIFT * radius, step);
    let (middle, parting) = (marker.age + 0.5 * dt, (blaze.growth(marker.age, dt) - 1.0) / dt);
    let carried =
        (RISE * blaze.freedom * lift + step.air.wind()) * smoothstep(middle / ONSET) * (1.0 - puff.settled(marker));
    let vigour = smoothstep(middle / ONSET) * smoothstep_between(SPENT[1], SPENT[0], blaze.pace * middle);
    let aside = blaze.outward - lift.normalize_or_zero() * blaze.outward.dot(lift.normalize_or_zero());
    let spread = aside.clamp_length_max(1.0) * (SPREAD * blaze.pace * vigour);
    (blaze.outward * parting + spread) * radius + blaze.roll(lift, middle) + carried
}

pub fn tend(mut puff: Puff, marker: &mut Marker, step: &Step) -> Puff {
    let Some(blaze) = &mut puff.blaze else { return puff };
    let (dt, radius) = (step.stage.dt, blaze.breadth * marker.scale);
    let lift = lift(marker.material, LIFT * radius, step);
    let (growth, middle) = (blaze.growth(marker.age - dt, dt), marker.age - 0.5 * dt);
    blaze.outward = blaze.outward * growth + blaze.roll(lift, middle) * (dt / radius);
    let hottest = 1.0 - MELLOWING[0] * approach(MELLOWING[1], marker.age);
    blaze.heat = (blaze.heat - COOLING * blaze.chill * step.gas(marker.material).cooling * dt).clamp(0.0, hottest);

    let crowning = blaze.outward.clamp_length_max(1.0).dot(lift) / radius;
    let swelling = 1.0.lerp(SWELLING, smoothstep(blaze.pace * middle / (3.0 * BOUND)));
    marker.radius *= libm::powf(growth, swelling) * libm::expf(MUSHROOMING * ROLL * crowning * dt);
    // It erodes from behind, so the cloud hollows from its heart.
    puff.heading = blaze.outward.normalize_or(puff.heading);
    marker.angle += SPIN[1].lerp(SPIN[0], blaze.heat) * dt * puff.hand();
    confine(&mut puff, marker, step);
    puff
}
