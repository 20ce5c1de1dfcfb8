//! Particles and cloth. They step once a frame, after the liquid, which they feel but don't move.

pub mod cloth;
pub mod current;
pub mod particles;

use serde::{Deserialize, Serialize};

use crate::interrupt::Interrupt;
use crate::liquid::Liquid;
use crate::scene::Frame;
use crate::stage::poser::Poser;
use crate::stage::solid::Solid;

/// What a sketch can see as it goes from `frame` to the next.
pub struct Surroundings<'a> {
    pub frame: Frame,
    pub poser: &'a mut Poser,
    /// Already on the next frame.
    pub liquid: &'a Liquid,
    /// Each as it moves through the whole frame.
    pub floats: &'a [Solid],
    pub interrupt: &'a Interrupt<'a>,
}

/// All that one frame hands to the next.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Sketches {
    particles: particles::State,
    cloth: cloth::State,
}

/// The sketches on one frame, as the looks read them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SketchRecord {
    pub particles: particles::Record,
    pub cloth: cloth::Record,
}

impl Sketches {
    /// Adds what appears on `around.frame`. An error says what went wrong and the way out.
    pub fn appear(&mut self, around: &mut Surroundings) -> Result<(), String> {
        self.particles.appear(around)?;
        self.cloth.appear(around)
    }

    pub fn advance(&mut self, around: &mut Surroundings) -> Result<(), String> {
        self.particles.advance(around)?;
        self.cloth.advance(around)
    }

    pub fn record(&self, poser: &Poser) -> SketchRecord {
        SketchRecord { particles: self.particles.record(poser), cloth: self.cloth.record(poser) }
    }

    pub fn bytes(&self) -> usize {
        self.particles.bytes() + self.cloth.bytes()
    }
}

impl SketchRecord {
    pub fn bytes(&self) -> usize {
        self.particles.bytes() + self.cloth.bytes()
    }
}
