//! The takes of placed effects. Scenes that simulate alike share one, however often they are placed or edited.
//!
//! A frame is simulated by the thread that asks for it, with no lock held. So no thread ever waits for another here,
//! and none of rayon's can be caught waiting for itself. Two that ask for one frame at once both simulate it.

mod recent;
mod shelf;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Simulation;
use super::cycle::Cycle;
use super::fork::Stopped;
use super::frozen::{FrozenEffects, FrozenError, FrozenTake};
use super::record::Record;
use crate::geom::random::hash_bytes;
use crate::scene::frozen::Frozen;
use crate::scene::{Frame, Scene};
use shelf::{Resumption, Shelf, TakeId};

/// Records, checkpoints and loops within one budget of memory. Clones share their contents.
#[derive(Clone, Default)]
pub struct EffectTakes(Arc<Mutex<Contents>>);

#[derive(Default)]
struct Contents {
    shelf: Shelf,
    /// The frozen stores of the latest scene, and the effects in them.
    stores: Option<(Vec<Frozen>, Arc<FrozenEffects>)>,
}

impl fmt::Debug for EffectTakes {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("EffectTakes").field("bytes", &self.bytes()).finish_non_exhaustive()
    }
}

impl EffectTakes {
    /// In bytes. What was used least recently is dropped first, and simulated again if it is wanted.
    pub fn set_budget(&self, budget: usize) {
        self.lock().shelf.set_budget(budget);
    }

    pub fn bytes(&self) -> usize {
        self.lock().shelf.bytes()
    }

    /// How many frames have been simulated or read from a frozen store, in all.
    pub fn frames_made(&self) -> usize {
        self.lock().shelf.frames_made
    }

    /// The take of `effect`, as `shot` places it. It is the frozen one, if the shot was frozen with it as it is now.
    pub fn take_of(&self, shot: &Scene, effect: &Arc<Scene>) -> Result<EffectTake, FrozenError> {
        let frozen = self.frozen_effects(shot)?.take_of(effect)?;
        let id = self.lock().shelf.identify(effect, frozen.as_ref().map(|take| take.checksum()));
        Ok(EffectTake { takes: self.clone(), id, scene: effect.clone(), frozen })
    }

    fn frozen_effects(&self, shot: &Scene) -> Result<Arc<FrozenEffects>, FrozenError> {
        let stores = Vec::from_iter(FrozenEffects::stores(shot).cloned());
        if let Some((_, known)) = self.lock().stores.as_ref().filter(|(known, _)| *known == stores) {
            return Ok(known.clone());
        }
        let opened = Arc::new(FrozenEffects::open(shot)?);
        self.lock().stores = Some((stores, opened.clone()));
        Ok(opened)
    }

    fn lock(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct EffectTake {
    takes: EffectTakes,
    id: TakeId,
    scene: Arc<Scene>,
    frozen: Option<Arc<FrozenTake>>,
}

impl EffectTake {
    pub fn is_frozen(&self) -> bool {
        self.frozen.is_some()
    }

    /// Simulates as far as it must. If it is interrupted, only the frame that it was on is lost.
    pub fn record(&self, frame: Frame, interrupted: &(dyn Fn() -> bool + Sync)) -> Result<Arc<Record>, Stopped> {
        let (id, frame) = (self.id, frame.max(self.scene.start()));
        let resumption = self.takes.lock().shelf.nearest(id, frame);
        let mut simulation = match resumption {
            Resumption::Done(record) => return Ok(record),
            Resumption::Running(simulation) => *simulation,
            Resumption::From(checkpoint) => Simulation::resume(self.scene.clone(), &checkpoint),
            Resumption::Start => {
                let simulation = Simulation::reading(self.scene.clone(), self.frozen.clone())?;
                self.takes.lock().shelf.keep_new(id, simulation.shared_record());
                simulation
            }
        };
        while simulation.frame() < frame {
            let before = simulation.checkpoint();
            let arrived = !interrupted() && simulation.advance_unless(interrupted)?;
            let shelf = &mut self.takes.lock().shelf;
            if !arrived || Shelf::wants_checkpoint(before.frame()) {
                shelf.keep_checkpoint(id, Arc::new(before));
            }
            if !arrived {
                return Err(Stopped::Cancelled);
            }
            shelf.keep_new(id, simulation.shared_record());
        }
        let record = simulation.shared_record();
        self.takes.lock().shelf.park(id, Box::new(simulation));
        Ok(record)
    }

    /// The loop of these frames, which `close` makes unless it is remembered. Its hidden pieces are part of it.
    pub fn cycle<E>(
        &self,
        frames: RangeInclusive<Frame>,
        close: impl FnOnce() -> Result<Cycle, E>,
    ) -> Result<Arc<Cycle>, E> {
        let key = (self.id, hash_bytes(format!("{frames:?} {:?}", self.scene.notes.hidden).as_bytes()));
        if let Some(cycle) = self.takes.lock().shelf.cycle(key) {
            return Ok(cycle);
        }
        let cycle = Arc::new(close()?);
        self.takes.lock().shelf.keep_cycle(key, cycle.clone());
        Ok(cycle)
    }
}
