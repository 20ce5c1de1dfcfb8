//! The scene posed for one sub-step, in cells and seconds. Solvers read only this.

pub mod arrival;
pub mod barriers;
pub mod burst;
pub mod centreline;
pub mod emitters;
pub mod evaluator;
pub mod forces;
pub mod gas;
pub mod guide;
pub mod inert;
mod layers;
pub mod material;
mod memo;
mod placed;
pub mod pose;
pub mod sdf;
pub mod sea;
pub mod solid;
pub mod space;
pub mod target;
pub mod walls;

use glam::Vec2;

use barriers::Barriers;
use emitters::Nozzle;
use forces::ForceField;
use gas::GasParameters;
use guide::Guide;
use material::LiquidParameters;
use pose::Cue;
use sea::Seas;
use sea::swell::Swell;
use target::{TargetShape, TargetSlots};

pub struct Stage {
    pub dt: f32,
    /// Seconds since frame 1, as the sub-step starts.
    pub time: f64,
    pub seed: u64,
    pub gravity: Vec2,
    /// Both have an entry for each of the scene's materials.
    pub materials: Vec<LiquidParameters>,
    pub gases: Vec<GasParameters>,
    /// How many of those are liquids that have had their debut. The rest of `materials` only stand in.
    pub liquids: usize,
    pub obstacles: Barriers,
    pub sinks: Barriers,
    pub seas: Seas,
    pub swell: Option<Swell>,
    pub nozzles: Vec<Nozzle>,
    /// From the lowest layer up.
    pub guides: Vec<Guide>,
    /// Its targets: the liquid's stage has the first, and the gas's the second.
    pub targets: Vec<TargetSlots>,
    pub shapes: Vec<TargetShape>,
    pub poses: Vec<Cue>,
    /// Those that act on gas. The liquid's stage has none.
    pub forces: Vec<ForceField>,
}

impl Stage {
    /// How much of the losses to the third dimension the liquid has, from 0 to 1.
    pub fn turbulence(&self) -> f32 {
        self.materials.iter().map(|material| material.turbulence).fold(0.0, f32::max)
    }

    pub fn is_thick(&self) -> bool {
        self.materials.iter().any(|material| material.viscosity > 0.0)
    }

    /// Whether the solver must know which liquid is where.
    pub fn is_mixed(&self) -> bool {
        self.materials.iter().any(|material| material.density != 1.0) || (self.liquids > 1 && self.is_tense())
    }

    pub fn is_tense(&self) -> bool {
        self.materials.iter().any(|material| material.tension > 0.0)
    }
}
