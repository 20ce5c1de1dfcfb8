//! An effect where it is placed: another scene, played with its own take.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scene::channel::{Spec, channels};
use crate::scene::defaults::{is_default, is_one, one};
use crate::scene::depth::Depth;
use crate::scene::fields::{Fields, Mirror};
use crate::scene::keys::Keyed;
use crate::scene::limits::{Fault, in_range};
use crate::scene::notes::TAKE_TIMES;

pub const SPEEDS: RangeInclusive<f64> = 0.01..=100.0;

/// Its top left is the canvas's, and is its pivot unless it is given one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlacedEffect {
    /// Its name in the scene's `effects`.
    pub of: String,
    /// Left to right, about the pivot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mirror: bool,
    /// The effect's frame that is shown first.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub start: f64,
    /// 2 plays it twice as fast.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub speed: f64,
    /// The effect's frame for each of the shot's, in place of `start` and `speed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retime: Option<Keyed<f64>>,
    /// Another number gives another take of the same effect.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seed: u32,
    /// From a range, its id and seed pick one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub depth: Depth,
    /// Without it, it is in front, unless its depth takes it behind the slice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub behind: Option<Behind>,
}

/// How far back it lies. Each is behind all those that are listed before it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Behind {
    Nothing,
    /// Obstacles, floats, particles, and the rigs that are drawn in front of the liquid.
    Solids,
    Liquid,
    /// All rigs, and cloth.
    Rigs,
    /// The reference.
    Character,
}

impl Behind {
    pub const ALL: [Self; 5] = [Self::Nothing, Self::Solids, Self::Liquid, Self::Rigs, Self::Character];

    pub fn name(self) -> &'static str {
        match self {
            Self::Nothing => "nothing",
            Self::Solids => "solids",
            Self::Liquid => "liquid",
            Self::Rigs => "rigs",
            Self::Character => "character",
        }
    }
}

impl PlacedEffect {
    pub fn new(of: impl Into<String>) -> Self {
        let (mirror, retime, seed, depth, behind) = Default::default();
        Self { of: of.into(), mirror, start: 1.0, speed: 1.0, retime, seed, depth, behind }
    }
}

channels! {
    PlacedEffect {
        retime => Spec::new("Effect's frame", TAKE_TIMES).slider(1.0..=100.0)
            .tooltip("The moment of the effect that this frame shows. Shape the curve in the graph."),
    }
}

impl Fields for PlacedEffect {
    fn acts(&self) -> bool {
        false
    }

    fn mirror(&mut self, _: Mirror) {
        self.mirror = !self.mirror;
    }

    fn check(&self) -> Result<(), Fault> {
        in_range("start", self.start, &TAKE_TIMES)?;
        in_range("speed", self.speed, &SPEEDS)?;
        self.depth.validate()
    }
}
