//! The space that is simulated.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::channel::{Spec, channels};
use super::defaults::is_default;
use super::keys::{Keyed, Pair};
use super::kinds::particles::Stepping;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct World {
    /// The grid's spacing, in pixels.
    pub cell: f64,
    pub particles_per_cell: u32,
    pub gravity: Keyed<Pair>,
    pub seed: u64,
    /// How far the world goes on past an open edge, in pixels.
    pub margin: f64,
    pub edges: Edges,
    /// Frames simulated before frame 1.
    pub preroll: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub particles: Stepping,
}

channels! {
    World {
        gravity => Spec::new("Gravity", -100_000.0..=100_000.0)
            .tooltip("Rightwards and downwards, in pixels a second each second."),
    }
}

impl Default for World {
    fn default() -> Self {
        Self {
            cell: 6.0,
            particles_per_cell: 4,
            gravity: [0.0, 2000.0].into(),
            seed: 1,
            margin: 300.0,
            edges: Edges::default(),
            preroll: 0,
            particles: Stepping::default(),
        }
    }
}

impl World {
    /// The side of the square that one particle stands for, in pixels.
    pub fn spacing(&self) -> f64 {
        self.cell / f64::from(self.particles_per_cell).sqrt()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Edges {
    pub left: Edge,
    pub right: Edge,
    pub top: Edge,
    pub bottom: Edge,
}

impl Default for Edges {
    fn default() -> Self {
        Self { left: Edge::Wall, right: Edge::Wall, top: Edge::Open, bottom: Edge::Wall }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Edge {
    Wall,
    Open,
}
