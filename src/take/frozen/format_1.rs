//! Reads the blocks of a frozen take of format 1, which had a place for each medium rather than a list of them.

use std::sync::Arc;

use ciborium::Value;
use serde::Deserialize;

use super::Columns;
use crate::floats::Floats;
use crate::liquid::Liquid;
use crate::sketch::{cloth, particles};
use crate::take::media::{States, StoredRecord};
use crate::take::record::FloatPose;

/// The particle systems were stored by position, in this order.
const SYSTEMS: [&str; 7] = ["free", "balls", "beads", "gravity", "clump", "flock", "crowd"];

#[derive(Deserialize)]
pub struct OldFrame {
    particles: Columns,
    rest: OldRecord,
}

#[derive(Deserialize)]
struct OldRecord {
    spacing: f32,
    held: Vec<(u64, u32)>,
    floats: Vec<FloatPose>,
    sketches: OldSketches<particles::Record, cloth::Record>,
}

#[derive(Deserialize)]
struct OldSketches<P, C> {
    particles: P,
    cloth: C,
}

#[derive(Deserialize)]
pub struct OldStates {
    liquid: Arc<Liquid>,
    floats: Arc<Floats>,
    sketches: OldSketches<OldParticles, Arc<cloth::State>>,
}

#[derive(Deserialize)]
struct OldParticles {
    broods: Value,
    systems: Vec<Value>,
}

impl OldFrame {
    pub fn upgrade(self) -> StoredRecord {
        let OldRecord { spacing, held, floats, sketches: OldSketches { particles, cloth } } = self.rest;
        let mut record = StoredRecord::default();
        (record.floats, record.particle_systems, record.cloth) = (floats, particles, cloth);
        (record.liquid.spacing, record.liquid.particles, record.liquid.held) = (spacing, self.particles, held);
        record
    }
}

impl OldStates {
    pub fn upgrade(self) -> Result<States, ciborium::value::Error> {
        let OldSketches { particles: OldParticles { broods, systems }, cloth } = self.sketches;
        let systems = Value::Map(SYSTEMS.into_iter().map(Value::from).zip(systems).collect());
        let particles = Value::Map(vec![("broods".into(), broods), ("systems".into(), systems)]).deserialized()?;
        let mut states = States::default();
        (states.liquid, states.floats) = (self.liquid, self.floats);
        (states.particle_systems, states.cloth) = (particles, cloth);
        Ok(states)
    }
}
