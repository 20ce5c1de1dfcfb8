//! Particle sketches, in canvas pixels and seconds. Those of one behaviour form a system, which takes its own steps.

mod birth;
mod clump;
mod contact;
mod crowd;
mod flock;
mod integrate;
mod landing;
mod offspring;
mod pairs;
mod particle;
mod place;
mod record;
mod route;
mod settings;
mod solids;
mod splash;
mod steer;
mod step;
mod system;
mod tree;
mod wire;

use serde::{Deserialize, Serialize};

use super::Surroundings;
use super::current::Current;
use crate::scene::kinds::Kind;
use crate::stage::evaluator::StageEvaluator;
use birth::{EmitterState, Spawner};
pub use landing::Landing;
pub use record::{Energy, ParticleSnapshot, Record, Swarm};
use settings::{Class, EmitterSettings};
use system::ParticleSystem;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct State {
    /// One for each emitter that has begun, in the order in which they did.
    #[serde(rename = "broods")]
    emitter_states: Vec<EmitterState>,
    /// One for each `Class`.
    #[serde(with = "by_class")]
    systems: [ParticleSystem; Class::ALL.len()],
}

/// Stores the systems by name, so that classes can be added or reordered.
mod by_class {
    use std::collections::BTreeMap;

    use serde::{Deserialize, Deserializer, Serializer};

    use super::{Class, ParticleSystem};

    pub fn serialize<S: Serializer>(
        systems: &[ParticleSystem; Class::ALL.len()],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_map(Class::ALL.iter().zip(systems))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<[ParticleSystem; Class::ALL.len()], D::Error> {
        let mut systems = BTreeMap::<Class, ParticleSystem>::deserialize(deserializer)?;
        Ok(Class::ALL.map(|class| systems.remove(&class).unwrap_or_default()))
    }
}

impl State {
    /// Takes in the emitters that begin on this frame, with their first bursts.
    pub fn appear(&mut self, around: &mut Surroundings) -> Result<(), String> {
        let (scene, frame, known) = (&around.evaluator.scene, around.frame, self.emitter_states.len());
        let beginning = scene.posed_elements().filter(|element| {
            matches!(element.kind, Kind::Emitter(_))
                && element.is_active(frame)
                && element.span(scene.start())[0] == frame
        });
        let mut ids: Vec<_> = beginning.map(|element| &element.original.id).collect();
        if ids.is_empty() {
            return Ok(());
        }
        ids.sort();
        self.emitter_states.extend(ids.into_iter().map(EmitterState::new));
        let emitters = EmitterSettings::all(&self.emitter_states, scene, frame);
        let mut spawner = Spawner { living: self.count(), emitter_states: &mut self.emitter_states, scene, frame };
        for settings in &emitters[known..] {
            spawner.burst(settings, &mut self.systems[settings.class as usize].particles)?;
        }
        Ok(())
    }

    pub fn advance(&mut self, around: &mut Surroundings) -> Result<(), String> {
        if self.emitter_states.is_empty() {
            return Ok(());
        }
        let (scene, frame) = (around.evaluator.scene.clone(), around.frame);
        let emitters = EmitterSettings::all(&self.emitter_states, &scene, frame);
        let current = emitters
            .iter()
            .any(EmitterSettings::feels_liquid)
            .then(|| Current::of(around.liquid, &around.evaluator.space));
        let mut spawner =
            Spawner { living: self.count(), emitter_states: &mut self.emitter_states, scene: &scene, frame };
        let mut events = Vec::new();
        for (class, system) in Class::ALL.into_iter().zip(&mut self.systems) {
            events.extend(system.advance(class, &emitters, around, current.as_ref(), &mut spawner)?);
        }
        let parents = offspring::Parents { events: &events, systems: &self.systems, emitters: &emitters };
        let young = parents.spawn(around, current.as_ref(), &mut spawner)?;
        for particle in young {
            self.systems[particle.settings(&emitters).class as usize].particles.push(particle);
        }
        Ok(())
    }

    pub fn record(&self, _: &StageEvaluator) -> Record {
        Record::of(&self.emitter_states, &self.systems)
    }

    fn count(&self) -> usize {
        self.systems.iter().map(|system| system.particles.len()).sum()
    }

    pub fn bytes(&self) -> usize {
        self.count() * size_of::<particle::Particle>()
    }
}
