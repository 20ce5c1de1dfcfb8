//! Particle sketches, in canvas pixels and seconds. Those of one behaviour form a system, which takes its own steps.

mod birth;
mod breed;
mod clump;
mod contact;
mod crowd;
mod flock;
mod forces;
mod integrate;
mod mote;
mod neighbours;
mod offspring;
mod pairs;
mod place;
mod record;
mod route;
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
use crate::stage::poser::Poser;
use birth::{Brood, Nursery};
use breed::{Breed, Class};
pub use record::{Energy, Record, Speck, Swarm};
use system::System;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct State {
    /// One for each emitter that has begun, in the order in which they did.
    broods: Vec<Brood>,
    /// One for each `Class`.
    #[serde(with = "by_class")]
    systems: [System; Class::ALL.len()],
}

/// Stores the systems by name, so that classes can be added or reordered.
mod by_class {
    use std::collections::BTreeMap;

    use serde::{Deserialize, Deserializer, Serializer};

    use super::{Class, System};

    pub fn serialize<S: Serializer>(systems: &[System; Class::ALL.len()], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(Class::ALL.iter().zip(systems))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[System; Class::ALL.len()], D::Error> {
        let mut systems = BTreeMap::<Class, System>::deserialize(deserializer)?;
        Ok(Class::ALL.map(|class| systems.remove(&class).unwrap_or_default()))
    }
}

impl State {
    /// Takes in the emitters that begin on this frame, with their first bursts.
    pub fn appear(&mut self, around: &mut Surroundings) -> Result<(), String> {
        let (scene, frame, known) = (&around.poser.scene, around.frame, self.broods.len());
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
        self.broods.extend(ids.into_iter().map(Brood::new));
        let breeds = Breed::all(&self.broods, scene, frame);
        let mut nursery = Nursery { living: self.count(), broods: &mut self.broods, scene, frame };
        for breed in &breeds[known..] {
            nursery.burst(breed, &mut self.systems[breed.class as usize].motes)?;
        }
        Ok(())
    }

    pub fn advance(&mut self, around: &mut Surroundings) -> Result<(), String> {
        if self.broods.is_empty() {
            return Ok(());
        }
        let (scene, frame) = (around.poser.scene.clone(), around.frame);
        let breeds = Breed::all(&self.broods, &scene, frame);
        let current = breeds.iter().any(Breed::feels_liquid).then(|| Current::of(around.liquid, &around.poser.space));
        let mut nursery = Nursery { living: self.count(), broods: &mut self.broods, scene: &scene, frame };
        let mut events = Vec::new();
        for (class, system) in Class::ALL.into_iter().zip(&mut self.systems) {
            events.extend(system.advance(class, &breeds, around, current.as_ref(), &mut nursery)?);
        }
        let parents = offspring::Parents { events: &events, systems: &self.systems, breeds: &breeds };
        let young = parents.bear(around, current.as_ref(), &mut nursery)?;
        for mote in young {
            self.systems[mote.breed(&breeds).class as usize].motes.push(mote);
        }
        Ok(())
    }

    pub fn record(&self, _: &Poser) -> Record {
        Record::of(&self.broods, &self.systems)
    }

    fn count(&self) -> usize {
        self.systems.iter().map(|system| system.motes.len()).sum()
    }

    pub fn bytes(&self) -> usize {
        self.count() * size_of::<mote::Mote>()
    }
}
