//! One particle, as it is simulated.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::breed::Breed;
use super::integrate::Phase;
use crate::geom::random;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Mote {
    pub phase: Phase,
    /// A hash of the seed, its emitter and its number there. Its lots are drawn from this.
    pub id: u64,
    /// The way that it looks, which follows its velocity but holds when it stops.
    pub facing: Vec2,
    /// How fast `facing` turns, in radians a second.
    pub turn: f32,
    pub radius: f32,
    pub age: f32,
    pub life: f32,
    /// The stroke that carries it, or 0; for a bead, which piece of its wire it is on.
    pub holder: u32,
    /// How far along that it is, from 0 to 1.
    pub along: f32,
    /// Its index in the broods and the breeds.
    pub brood: u16,
    /// A lot that all the children of one parent share.
    pub family: u16,
    pub status: Status,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Status {
    /// It has yet to take a step.
    Newborn,
    Living,
    Gone,
}

impl Mote {
    #[inline]
    pub fn breed<'a, 'b>(&self, breeds: &'a [Breed<'b>]) -> &'a Breed<'b> {
        &breeds[usize::from(self.brood)]
    }

    /// From -1 to 1, and the same all its life.
    #[inline]
    pub fn lot(&self, lot: Lot) -> f32 {
        random::signed(self.id, lot as u64)
    }
}

/// What chance decides about a particle.
#[derive(Clone, Copy)]
pub enum Lot {
    Bearing,
    Stray,
    StrayBearing,
    Fan,
    Speed,
    Life,
    Radius,
    Pace,
    Whim,
    Room,
}

/// What a particle wants, decided once a step and held through it: a = push - drag · v.
#[derive(Clone, Copy, Default)]
pub struct Urge {
    pub push: Vec2,
    pub drag: f32,
}

impl Urge {
    /// Adds a pull towards `velocity`, at `rate` each second.
    #[inline]
    pub fn towards(&mut self, velocity: Vec2, rate: f32) {
        self.push += velocity * rate;
        self.drag += rate;
    }
}

/// The unit vector at a share of a full turn.
pub fn bearing(turns: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(turns * std::f32::consts::TAU);
    Vec2::new(cos, sin)
}
