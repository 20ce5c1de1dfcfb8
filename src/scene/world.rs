//! The space that is simulated.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::channel::{Channels, Section, Spec, channels};
use super::defaults::is_default;
use super::keys::{Keyed, Pair};
use super::kinds::particles::Stepping;
use super::limits::{Fault, check_channels};

/// The sea goes on for at least this many cells past its edge, which it needs to swallow waves in.
const LEAST_SEA: f64 = 24.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct World {
    /// The grid's spacing, in pixels.
    pub cell: f64,
    pub particles_per_cell: u32,
    pub gravity: Keyed<Pair>,
    pub seed: u64,
    /// How far the world goes on past an edge that is not a wall, in pixels.
    pub margin: f64,
    pub edges: Edges,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub swell: Option<Swell>,
    /// Frames simulated before frame 1.
    pub preroll: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub particles: Stepping,
}

channels! {
    World {
        gravity => Spec::new("Gravity", -100_000.0..=100_000.0)
            .tooltip("Rightwards and downwards, in pixels a second each second."),
        swell,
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
            swell: None,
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

    /// How far the world goes on past an edge of this kind, in pixels.
    pub fn margin_past(&self, edge: Edge) -> f64 {
        match edge {
            Edge::Wall => 0.0,
            Edge::Open => self.margin,
            Edge::Sea => self.margin.max(LEAST_SEA * self.cell),
        }
    }

    pub(super) fn check_swell(&self) -> Result<(), Fault> {
        let Some(swell) = &self.swell else { return Ok(()) };
        if self.edges.at(swell.from) != Edge::Sea {
            return Err(Fault::new("swell.from", "a swell needs a sea to come from; make that edge \"sea\""));
        }
        check_channels(swell.channels()).map_err(|fault| fault.within("swell"))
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

impl Edges {
    pub fn at(&self, side: Side) -> Edge {
        match side {
            Side::Left => self.left,
            Side::Right => self.right,
        }
    }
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
    /// A pool that reaches it goes on for ever. To all else it is open.
    Sea,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Left,
    Right,
}

/// Waves that roll in from a sea edge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Swell {
    pub from: Side,
    /// From trough to crest, in pixels.
    pub height: Keyed<f64>,
    /// Seconds from one crest to the next.
    pub period: Keyed<f64>,
}

channels! {
    Swell {
        height => Spec::new("Swell height", 0.0..=10_000.0).slider(0.0..=300.0).under(Section::Swell)
            .tooltip("From trough to crest, in pixels. It is held to what the pool's depth and the period can carry."),
        period => Spec::new("Swell period", 0.1..=100.0).slider(0.5..=5.0).under(Section::Swell)
            .tooltip("Seconds from one crest to the next. A longer period makes longer, faster waves."),
    }
}

impl Default for Swell {
    fn default() -> Self {
        Self { from: Side::Left, height: 60.0.into(), period: 1.5.into() }
    }
}
