//! Ready settings for an emitter, all but its place.

use std::fmt::Debug;

use crate::scene::kinds::particles::Emitter;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Recipe {
    Sparks,
    Snow,
    Balls,
    Rockets,
    Stars,
    Clumps,
    Flock,
    Crowd,
    Beads,
    Spray,
    Bubbles,
    Burst,
    Splash,
    Glitter,
}

impl Recipe {
    /// Those that need no parent.
    pub const PRIMARY: [Self; 11] = [
        Self::Sparks,
        Self::Snow,
        Self::Balls,
        Self::Rockets,
        Self::Stars,
        Self::Clumps,
        Self::Flock,
        Self::Crowd,
        Self::Beads,
        Self::Spray,
        Self::Bubbles,
    ];

    pub fn name(self) -> String {
        format!("{self:?}")
    }

    pub fn emitter(self) -> Emitter {
        let mut all: serde_json::Value = serde_json::from_str(include_str!("recipes.json")).expect("a test reads it");
        serde_json::from_value(all[self.name()].take()).expect("a test makes every recipe")
    }
}
