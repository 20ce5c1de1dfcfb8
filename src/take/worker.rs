//! Simulates in the background, and keeps the take in step with the scene as it is edited.

use std::any::Any;
use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::fork::Fork;
use super::record::Record;
use super::store::{Demand, Store};
use super::{Checkpoint, Simulation, TakeError};
use crate::evaluated::invalidation::first_invalidated;
use crate::scene::{Frame, Scene};

/// No method waits for the simulation: the lock is held only to look at the store or to add to it.
pub struct Worker(Arc<Shared>);

struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    scene: Arc<Scene>,
    /// Counts the edits that invalidated frames, so that work begun before one is never kept.
    revision: u64,
    demand: Demand,
    store: Store,
    failure: Option<Failure>,
    closed: bool,
}

/// Why the take stops short of `frame`.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub frame: Frame,
    pub message: String,
}

impl Worker {
    /// `on_news` is called, from another thread, after each new frame and after a failure.
    pub fn start(scene: Arc<Scene>, demand: Demand, on_news: impl Fn() + Send + 'static) -> Self {
        let state = State { scene, revision: 0, demand, store: Store::default(), failure: None, closed: false };
        let shared = Arc::new(Shared { state: Mutex::new(state), changed: Condvar::new() });
        let worker = Self(shared.clone());
        std::thread::spawn(move || shared.work(on_news));
        worker
    }

    pub fn set_scene(&self, scene: &Arc<Scene>) {
        let mut state = self.0.lock();
        if !Arc::ptr_eq(&state.scene, scene) {
            if let Some(invalidated) = first_unshared(&state.scene, scene) {
                state.store.forget_from(invalidated);
                state.failure.take_if(|failure| failure.frame >= invalidated);
                state.revision += 1;
            }
            state.scene = scene.clone();
            self.0.changed.notify_one();
        }
    }

    pub fn set_demand(&self, demand: Demand) {
        let state = &mut *self.0.lock();
        if state.demand != demand {
            state.store.trim(&demand);
            state.demand = demand;
            self.0.changed.notify_one();
        }
    }

    /// The records of all these frames, or `None` while one is missing.
    pub fn records(&self, frames: RangeInclusive<Frame>) -> Option<Vec<Arc<Record>>> {
        let state = self.0.lock();
        frames.map(|frame| state.store.record(frame).cloned()).collect()
    }

    /// The runs of frames that are in memory.
    pub fn simulated(&self) -> Vec<[Frame; 2]> {
        let frames: Vec<Frame> = self.0.lock().store.records().map(|record| record.frame).collect();
        frames.chunk_by(|a, b| a + 1 == *b).map(|run| [run[0], run[run.len() - 1]]).collect()
    }

    pub fn bytes(&self) -> usize {
        self.0.lock().store.bytes()
    }

    pub fn is_busy(&self) -> bool {
        self.0.lock().goal().is_some()
    }

    pub fn failure(&self) -> Option<Failure> {
        self.0.lock().failure.clone()
    }

    /// The take of another scene, from the last checkpoint on or before `frame` that the two have in common.
    pub fn fork(&self, scene: Arc<Scene>, frame: Frame) -> Fork {
        let state = self.0.lock();
        let shared_until = first_unshared(&state.scene, &scene).map_or(frame, |invalidated| frame.min(invalidated - 1));
        Fork { scene, checkpoint: state.store.checkpoint(shared_until).cloned() }
    }
}

/// Frozen frames may come from another version's solver, so they are never mixed with simulated ones.
fn first_unshared(one: &Scene, other: &Scene) -> Option<Frame> {
    let store = |scene: &Scene| scene.frozen.as_ref().map(|frozen| frozen.checksum);
    if store(one) == store(other) { first_invalidated(one, other) } else { Some(one.start().min(other.start())) }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.0.lock().closed = true;
        self.0.changed.notify_one();
    }
}

impl State {
    fn goal(&self) -> Option<Frame> {
        let last = self.failure.as_ref().map_or(Frame::MAX, |failure| failure.frame - 1);
        self.store.next_goal(&self.demand, self.scene.start()..=last)
    }

    /// Whether going on with `run` is the shortest way to `goal`.
    fn is_served_by(&self, run: &Run, goal: Frame) -> bool {
        let shortcut = self.store.checkpoint(goal).map_or(Frame::MIN, |checkpoint| checkpoint.frame());
        run.revision == self.revision && (shortcut..goal).contains(&run.frame)
    }
}

/// Where a simulation stands.
#[derive(Clone, Copy)]
struct Run {
    revision: u64,
    frame: Frame,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self, on_news: impl Fn()) {
        let mut running: Option<(Run, Simulation)> = None;
        loop {
            let waited = self.changed.wait_while(self.lock(), |state| !state.closed && state.goal().is_none());
            let state = waited.unwrap_or_else(PoisonError::into_inner);
            let Some(goal) = state.goal().filter(|_| !state.closed) else { return };
            let useful = running.take_if(|(run, _)| state.is_served_by(run, goal));
            let fork = Fork { scene: state.scene.clone(), checkpoint: state.store.checkpoint(goal).cloned() };
            let attempt = useful.as_ref().map_or(fork.frame(), |(run, _)| run.frame + 1);
            let revision = state.revision;
            drop(state);

            running = None;
            // A bug in the solver must not take the animator's scene down with it.
            let outcome = catch_unwind(AssertUnwindSafe(|| self.step(useful, &fork, revision)));
            match outcome.map_err(describe_panic).and_then(|stepped| stepped.map_err(|error| error.to_string())) {
                Ok(stepped) => running = stepped,
                Err(message) => {
                    let mut state = self.lock();
                    if state.revision == revision {
                        state.failure = Some(Failure { frame: attempt, message });
                    }
                }
            }
            on_news();
        }
    }

    /// Reaches one more frame, by going on or by starting from `fork`, and keeps what is wanted of it. `None` if that
    /// became pointless on the way.
    fn step(
        &self,
        running: Option<(Run, Simulation)>,
        fork: &Fork,
        revision: u64,
    ) -> Result<Option<(Run, Simulation)>, TakeError> {
        let simulation = match running {
            Some((run, mut simulation)) => {
                let is_pointless = || {
                    let state = self.lock();
                    state.closed || !state.goal().is_some_and(|goal| state.is_served_by(&run, goal))
                };
                if !simulation.advance_unless(&is_pointless)? {
                    return Ok(None);
                }
                simulation
            }
            None => fork.begin()?,
        };
        let run = Run { revision, frame: simulation.frame() };
        let (wants_record, wants_checkpoint) = {
            let state = self.lock();
            (state.store.record(run.frame).is_none(), state.store.wants_checkpoint(run.frame, &state.demand))
        };
        self.keep(
            revision,
            wants_record.then(|| simulation.shared_record()),
            wants_checkpoint.then(|| simulation.checkpoint()),
        );
        Ok(Some((run, simulation)))
    }

    fn keep(&self, revision: u64, record: Option<Arc<Record>>, checkpoint: Option<Checkpoint>) {
        let state = &mut *self.lock();
        if state.revision == revision {
            record.into_iter().for_each(|record| state.store.keep_record(record));
            checkpoint.into_iter().for_each(|checkpoint| state.store.keep_checkpoint(checkpoint));
            state.store.trim(&state.demand);
        }
    }
}

pub fn describe_panic(panic: Box<dyn Any + Send>) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    format!("a bug in Plash ({})", text.unwrap_or("no details"))
}

#[cfg(test)]
mod tests;
