//! Particle sketches: emitters, the forces on what they emit, and how it is all stepped.

mod behaviour;
mod emitter;
mod force;
mod look;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scene::limits::{Fault, in_range};
pub use behaviour::{Behaviour, Clump, Crowd, Flock, Gravity};
pub use emitter::{Born, Dies, Emitter};
pub use force::{Effect, Force};
pub use look::{ParticleLook, ParticleShape};

/// The most particles alive at once.
pub const MAX_PARTICLES: usize = 1_000_000;

/// How all the particles of a scene are stepped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Stepping {
    pub integrator: Integrator,
    /// Steps to a frame; without it, as many as the forces and contacts need.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<u32>,
}

impl Stepping {
    pub const MAX_STEPS: u32 = 1000;

    pub fn validate(&self) -> Result<(), Fault> {
        self.steps.map_or(Ok(()), |steps| in_range("steps", steps, &(1..=Self::MAX_STEPS)))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Integrator {
    ExplicitEuler,
    SymplecticEuler,
    ImplicitEuler,
    Midpoint,
    #[default]
    Verlet,
    Rk4,
    Adaptive,
}
