//! How a body flies apart as it appears.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scene::channel::{FRACTION, VELOCITY};
use crate::scene::limits::{Fault, in_range};

/// The body leaves its pivot as a star, whose spikes the scene's seed places and sizes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Burst {
    /// Of the tip of a full-length spike, in px/s.
    pub speed: f64,
    pub spikes: u32,
    /// From spikes that are all alike (0) to a few long ones among short ones (1).
    pub unevenness: f64,
    /// The degrees that the spikes fan out over.
    pub spread: f64,
    /// The middle of the fan, in degrees clockwise from straight up. It turns with the body.
    pub direction: f64,
}

impl Default for Burst {
    fn default() -> Self {
        Self { speed: 600.0, spikes: 9, unevenness: 0.7, spread: 360.0, direction: 0.0 }
    }
}

impl Burst {
    pub const SPEEDS: RangeInclusive<f64> = 1.0..=*VELOCITY.end();
    pub const SPIKES: RangeInclusive<u32> = 3..=64;
    pub const SPREADS: RangeInclusive<f64> = 20.0..=360.0;
    pub const DIRECTIONS: RangeInclusive<f64> = -360.0..=360.0;

    pub fn validate(&self) -> Result<(), Fault> {
        in_range("speed", self.speed, &Self::SPEEDS)?;
        in_range("spikes", self.spikes, &Self::SPIKES)?;
        in_range("unevenness", self.unevenness, &FRACTION)?;
        in_range("spread", self.spread, &Self::SPREADS)?;
        in_range("direction", self.direction, &Self::DIRECTIONS)
    }

    /// Left to right, or else top to bottom.
    pub fn mirror(&mut self, sideways: bool) {
        self.direction = if sideways { 0.0 - self.direction } else { (180.0 - self.direction) % 360.0 };
    }
}
