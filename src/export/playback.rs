//! The records that an export draws from: the take as it is simulated, or a loop made from it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use super::pipeline::Progress;
use super::{ExportError, Result};
use crate::render::splashes::noted;
use crate::render::{self, Records, pick};
use crate::scene::frames::Frames;
use crate::scene::{Frame, Scene};
use crate::take::Simulation;
use crate::take::cycle::{self, Cycle};
use crate::take::record::Record;

/// Records are kept for later drawings within this. Past it, time that runs backwards is simulated again.
const BUDGET_BYTES: usize = 1 << 30;

pub struct Playback<'a> {
    runner: Runner<'a>,
    cycle: Option<Cycle>,
    cache: RecordCache,
}

impl<'a> Playback<'a> {
    /// `looped` are frames of the output.
    pub fn new(scene: &Arc<Scene>, looped: Option<&Frames>, progress: &'a Progress<'a>) -> Result<Self> {
        let mut runner = Runner {
            scene: scene.clone(),
            simulation: None,
            stale: BTreeSet::new(),
            stale_splashes: BTreeSet::new(),
            progress,
        };
        let close = |frames| render::close_loop(scene, frames, |frame| runner.record(frame, None));
        let cycle = looped.map(close).transpose()?;
        Ok(Self { runner, cycle, cache: RecordCache { capacity: BUDGET_BYTES, ..RecordCache::default() } })
    }

    /// Says which windows will be asked for, in order, so that a record is kept for as long as it is wanted.
    pub fn expect(&mut self, windows: impl Iterator<Item = impl IntoIterator<Item = Frame>>) {
        for (turn, frame) in windows.flatten().enumerate() {
            self.cache.turns.entry(frame).or_default().push_back(turn);
        }
    }

    pub fn records(&mut self, frames: Vec<Frame>) -> Result<Records> {
        Ok(match &self.cycle {
            Some(cycle) => Records::looped(cycle),
            None => Records::Take(frames.into_iter().map(|frame| self.simulated(frame)).collect::<Result<_>>()?),
        })
    }

    pub fn simulated(&mut self, frame: Frame) -> Result<Arc<Record>> {
        let Self { runner, cache, .. } = self;
        match cache.take(frame) {
            Some(record) => Ok(record),
            None => runner.record(frame, Some(&mut *cache)).inspect(|record| cache.put(record.clone())),
        }
    }

    /// A notice for each hidden piece and each note on a splash that the take has shown to be stale, and for what a loop can't close.
    pub fn notices(&self) -> impl Iterator<Item = String> {
        let Runner { scene, stale, stale_splashes, .. } = &self.runner;
        let unclosed = self.cycle.iter().flat_map(|closed| cycle::unclosed(scene, closed.ends()));
        let splashes = stale_splashes.iter().map(|&index| scene.notes.splashes[index].stale_notice());
        stale.iter().map(|&index| scene.notes.hidden[index].stale_notice()).chain(splashes).chain(unclosed)
    }
}

/// A simulation that runs forwards, and starts again to go back.
struct Runner<'a> {
    scene: Arc<Scene>,
    simulation: Option<Simulation>,
    /// Indices among the scene's hidden pieces, and among its notes on splashes.
    stale: BTreeSet<usize>,
    stale_splashes: BTreeSet<usize>,
    progress: &'a Progress<'a>,
}

impl Runner<'_> {
    /// The frames that it passes on the way are cached, if they will be wanted.
    fn record(&mut self, frame: Frame, mut cache: Option<&mut RecordCache>) -> Result<Arc<Record>> {
        let Self { scene, simulation, stale, stale_splashes, progress } = self;
        let running = simulation.take().filter(|simulation| simulation.frame() <= frame);
        let simulation = simulation.insert(running.map_or_else(|| Simulation::new(scene.clone()), Ok)?);
        let (hidden, splashes) = (&scene.notes.hidden, &scene.notes.splashes);
        loop {
            let now = simulation.frame();
            let chosen = (0..hidden.len()).filter(|&index| hidden[index].frame == now);
            stale.extend(chosen.filter(|&index| pick::is_stale(scene, &hidden[index], &Arc::new(simulation.record()))));
            let record = || Arc::new(simulation.record());
            let due = (0..splashes.len()).filter(|&index| noted::checked_on(scene, &splashes[index]) == now);
            stale_splashes.extend(due.filter(|&index| noted::is_stale(scene, &splashes[index], &record())));
            match &mut cache {
                _ if now >= frame => return Ok(record()),
                Some(cache) if cache.lacks(now) => cache.put(record()),
                _ => {}
            }
            if !simulation.advance_unless(progress.watcher.cancelled)? {
                return Err(ExportError::Cancelled);
            }
            progress.step()?;
        }
    }
}

/// Records that will be wanted again. When it is full, the one wanted last goes (Belady 1966).
#[derive(Default)]
struct RecordCache {
    /// For each frame, the turns on which it is yet to be asked for.
    turns: BTreeMap<Frame, VecDeque<usize>>,
    /// By their next turn.
    kept: BTreeMap<usize, Arc<Record>>,
    /// In bytes.
    capacity: usize,
    used: usize,
}

impl RecordCache {
    fn next_turn(&self, frame: Frame) -> Option<usize> {
        self.turns.get(&frame)?.front().copied()
    }

    fn lacks(&self, frame: Frame) -> bool {
        self.next_turn(frame).is_some_and(|turn| !self.kept.contains_key(&turn))
    }

    /// Uses up one of the frame's turns.
    fn take(&mut self, frame: Frame) -> Option<Arc<Record>> {
        let record = self.kept.remove(&self.turns.get_mut(&frame)?.pop_front()?)?;
        self.used -= record.bytes();
        self.put(record.clone());
        Some(record)
    }

    fn put(&mut self, record: Arc<Record>) {
        let Some(turn) = self.next_turn(record.frame) else { return };
        self.used += record.bytes();
        self.kept.insert(turn, record);
        while self.used > self.capacity
            && let Some((_, dropped)) = self.kept.pop_last()
        {
            self.used -= dropped.bytes();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;
    use crate::export::Watcher;

    /// The records of frames 8 down to 1 with a cache for `capacity` of them, and how many frames were simulated.
    fn backwards(capacity: usize) -> (Vec<Arc<Record>>, usize) {
        // It falls too slowly to land, so no impact makes one record larger than another.
        let json = r#"{ "format": 1, "canvas": { "width": 100, "height": 100 }, "world": { "gravity": [0, 200] },
                        "elements": [{ "kind": "body", "path": "M30 10 h30 v30 h-30 z" }] }"#;
        let (scene, steps) = (Arc::new(Scene::from_json(json, "test".as_ref()).unwrap()), AtomicUsize::new(0));
        let watcher = Watcher { progress: &|_| _ = steps.fetch_add(1, Ordering::Relaxed), cancelled: &|| false };
        let progress = Progress::new(watcher, &scene, 8, 0);
        let mut playback = Playback::new(&scene, None, &progress).unwrap();
        playback.cache.capacity = capacity * Simulation::new(scene.clone()).unwrap().record().bytes();
        let windows = || (1..=8).rev().map(|frame| frame..=frame);
        playback.expect(windows());
        let records = windows().flatten().map(|frame| playback.simulated(frame).unwrap()).collect();
        assert_eq!(playback.cache.used, 0);
        (records, steps.load(Ordering::Relaxed))
    }

    #[test]
    fn time_runs_backwards_in_one_pass_or_with_too_little_memory_in_several() {
        let ((roomy, once), (cramped, again)) = (backwards(8), backwards(2));
        assert!(roomy.iter().map(|record| record.frame).eq((1..=8).rev()) && roomy == cramped);
        assert_eq!((once, again), (7, 7 + 4 + 1));
    }
}
