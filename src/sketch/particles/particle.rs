//! One particle, as it is simulated.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::integrate::Phase;
use super::settings::EmitterSettings;
use crate::geom::random;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Particle {
    pub phase: Phase,
    /// A hash of the seed, its emitter and its number there. All its random numbers come from this.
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
    /// Its emitter's index among those that have begun.
    #[serde(rename = "brood")]
    pub emitter_index: u16,
    /// A random number that all the children of one parent share.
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

impl Particle {
    #[inline]
    pub fn settings<'a, 'b>(&self, emitters: &'a [EmitterSettings<'b>]) -> &'a EmitterSettings<'b> {
        &emitters[usize::from(self.emitter_index)]
    }

    /// From -1 to 1, and the same all its life.
    #[inline]
    pub fn random(&self, salt: Salt) -> f32 {
        random::signed(self.id, salt as u64)
    }
}

/// Tells a particle's random numbers apart. Their order is part of every take.
#[derive(Clone, Copy)]
pub enum Salt {
    Bearing,
    Stray,
    StrayBearing,
    Fan,
    Speed,
    Life,
    Radius,
    Pace,
    Wander,
    Separation,
}

/// The forces that are worked out once a step and held through it: a = push - drag · v.
#[derive(Clone, Copy, Default)]
pub struct Forcing {
    pub push: Vec2,
    pub drag: f32,
}

impl Forcing {
    /// Adds a pull towards `velocity`, at `rate` each second.
    #[inline]
    pub fn towards(&mut self, velocity: Vec2, rate: f32) {
        self.push += velocity * rate;
        self.drag += rate;
    }
}

/// The unit vector at a fraction of a full turn.
pub fn bearing(turns: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(turns * std::f32::consts::TAU);
    Vec2::new(cos, sin)
}
