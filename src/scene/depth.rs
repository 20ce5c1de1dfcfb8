//! How far something lies in front of the simulated slice.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::limits::{Fault, in_range};

/// In pixels towards the viewer. The slice is at 0, and what is behind it is negative.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a depth is a number, or a range such as [-300, 200]")]
pub enum Depth {
    At(f64),
    /// Anywhere between the two, in either order.
    Between([f64; 2]),
}

impl Default for Depth {
    fn default() -> Self {
        Self::At(0.0)
    }
}

impl Depth {
    pub const RANGE: RangeInclusive<f64> = -100_000.0..=100_000.0;

    /// A single number if the two are the same.
    pub fn from_ends([one, other]: [f64; 2]) -> Self {
        if one == other { Self::At(one) } else { Self::Between([one, other]) }
    }

    pub fn ends(self) -> [f64; 2] {
        match self {
            Self::At(depth) => [depth; 2],
            Self::Between(ends) => ends,
        }
    }

    /// The depth that lies `fraction` of the way from the far end to the near one.
    pub fn at(self, fraction: f64) -> f64 {
        let [one, other] = self.ends();
        one.min(other) + (other - one).abs() * fraction
    }

    pub fn validate(self) -> Result<(), Fault> {
        self.ends().into_iter().try_for_each(|end| in_range("depth", end, &Self::RANGE))
    }
}
