//! What is kept of the effects' takes, and which scenes they belong to.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::recent::Recent;
use crate::evaluated::invalidation::first_invalidated;
use crate::scene::effects::MAX_EFFECTS;
use crate::scene::{Frame, Scene};
use crate::take::cycle::Cycle;
use crate::take::record::Record;
use crate::take::{Checkpoint, Simulation};

const USUAL_BUDGET: usize = 512 << 20;
/// Of the budget. Records have the rest.
const CHECKPOINT_SHARE: f64 = 0.25;
const CYCLE_SHARE: f64 = 0.25;
const CHECKPOINT_SPACING: Frame = 8;
/// A simulation that is kept running holds its grids, so the others are put away as checkpoints.
const MAX_RUNNING: usize = 4;
/// Scenes of one seed are told apart by comparing them. Past this many, the oldest is forgotten.
const MAX_ALIKE: usize = 2 * MAX_EFFECTS;

pub type TakeId = usize;
type Known = (TakeId, Arc<Scene>);

/// The quickest way to a frame.
pub enum Resumption {
    Done(Arc<Record>),
    Running(Box<Simulation>),
    From(Arc<Checkpoint>),
    Start,
}

pub struct Shelf {
    /// The scene of each take, from the one that was used longest ago. They are grouped by their seed and by the
    /// checksum of their frozen frames, since takes that differ in either have no frame in common.
    scenes: BTreeMap<(u64, Option<u32>), Vec<Known>>,
    takes: TakeId,
    records: Recent<(TakeId, Frame), Arc<Record>>,
    checkpoints: Recent<(TakeId, Frame), Arc<Checkpoint>>,
    cycles: Recent<(TakeId, u64), Arc<Cycle>>,
    running: Recent<(TakeId, Frame), Box<Simulation>>,
    budget: usize,
    pub frames_made: usize,
}

impl Default for Shelf {
    fn default() -> Self {
        let (scenes, records, checkpoints, cycles, running) = Default::default();
        Self { scenes, takes: 0, records, checkpoints, cycles, running, budget: USUAL_BUDGET, frames_made: 0 }
    }
}

fn through(id: TakeId, last: Frame) -> RangeInclusive<(TakeId, Frame)> {
    (id, Frame::MIN)..=(id, last)
}

fn bytes(record: &Record) -> usize {
    size_of::<Record>() + record.bytes()
}

impl Shelf {
    pub fn set_budget(&mut self, budget: usize) {
        self.budget = budget;
        self.trim();
    }

    pub fn bytes(&self) -> usize {
        self.records.size() + self.checkpoints.size() + self.cycles.size()
    }

    /// A new take begins with the frames that it has in common with any other.
    pub fn identify(&mut self, scene: &Arc<Scene>, frozen: Option<u32>) -> TakeId {
        let alike = self.scenes.entry((scene.world.seed, frozen)).or_default();
        let parts_on = |index: usize| first_invalidated(&alike[index].1, scene).unwrap_or(Frame::MAX);
        let same = alike.iter().position(|(_, known)| Arc::ptr_eq(known, scene)).map(|index| (Frame::MAX, index));
        let closest = same.or_else(|| (0..alike.len()).map(|index| (parts_on(index), index)).max());
        let (id, shared) = match closest {
            Some((Frame::MAX, index)) => (alike.remove(index).0, None),
            _ => {
                self.takes += 1;
                (self.takes, closest.map(|(parting, index)| through(alike[index].0, parting - 1)))
            }
        };
        alike.push((id, scene.clone()));
        alike.drain(..alike.len().saturating_sub(MAX_ALIKE));
        if let Some(shared) = shared {
            let records = Vec::from_iter(self.records.range(shared.clone()).map(|(_, record)| record.clone()));
            let checkpoints = Vec::from_iter(self.checkpoints.range(shared).map(|(_, it)| it.clone()));
            records.into_iter().for_each(|record| self.keep_record(id, record));
            checkpoints.into_iter().for_each(|checkpoint| self.keep_checkpoint(id, checkpoint));
        }
        id
    }

    /// A running simulation is handed over, and is no longer here.
    pub fn nearest(&mut self, id: TakeId, frame: Frame) -> Resumption {
        if let Some(record) = self.records.get((id, frame)) {
            return Resumption::Done(record.clone());
        }
        let running = self.running.range(through(id, frame)).next_back().map(|(key, _)| key);
        let stored = self.checkpoints.range(through(id, frame)).next_back().map(|(key, _)| key);
        match running.filter(|_| running >= stored).and_then(|key| self.running.remove(key)) {
            Some(simulation) => Resumption::Running(simulation),
            None => {
                stored.and_then(|key| self.checkpoints.get(key)).cloned().map_or(Resumption::Start, Resumption::From)
            }
        }
    }

    pub fn wants_checkpoint(frame: Frame) -> bool {
        frame.rem_euclid(CHECKPOINT_SPACING) == 1
    }

    /// Keeps a record that has just been made.
    pub fn keep_new(&mut self, id: TakeId, record: Arc<Record>) {
        self.frames_made += 1;
        self.keep_record(id, record);
    }

    fn keep_record(&mut self, id: TakeId, record: Arc<Record>) {
        self.records.insert((id, record.frame), record.clone(), bytes(&record));
        self.trim();
    }

    pub fn keep_checkpoint(&mut self, id: TakeId, checkpoint: Arc<Checkpoint>) {
        self.checkpoints.insert((id, checkpoint.frame()), checkpoint.clone(), checkpoint.bytes());
        self.trim();
    }

    pub fn park(&mut self, id: TakeId, simulation: Box<Simulation>) {
        self.running.insert((id, simulation.frame()), simulation, 1);
        for ((id, _), idle) in self.running.trim(MAX_RUNNING) {
            self.keep_checkpoint(id, Arc::new(idle.checkpoint()));
        }
    }

    pub fn cycle(&mut self, key: (TakeId, u64)) -> Option<Arc<Cycle>> {
        self.cycles.get(key).cloned()
    }

    pub fn keep_cycle(&mut self, key: (TakeId, u64), cycle: Arc<Cycle>) {
        let [first, end] = cycle.ends();
        let size = (first..end).map(|frame| bytes(&cycle.record(frame))).sum();
        self.cycles.insert(key, cycle, size);
        self.trim();
    }

    fn trim(&mut self) {
        let share = |share: f64| (self.budget as f64 * share) as usize;
        let (for_checkpoints, for_cycles) = (share(CHECKPOINT_SHARE), share(CYCLE_SHARE));
        self.checkpoints.trim(for_checkpoints);
        self.cycles.trim(for_cycles);
        self.records.trim(self.budget - for_checkpoints - self.cycles.size().min(for_cycles));
    }
}
