//! The records that an export draws from: the take as it is simulated, or a loop made from it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::pipeline::Meter;
use super::{ExportError, Result};
use crate::scene::frames::Frames;
use crate::scene::{Frame, Scene};
use crate::take::cycle::Cycle;
use crate::take::record::Record;
use crate::take::{Simulation, piece};

/// Records are kept for later drawings within this. Past it, time that runs backwards is simulated again.
const BUDGET_BYTES: usize = 1 << 30;

pub struct Playback<'a> {
    reel: Reel<'a>,
    cycle: Option<Cycle>,
    shelf: Shelf,
}

impl<'a> Playback<'a> {
    /// `looped` are frames of the output.
    pub fn new(scene: &Arc<Scene>, looped: Option<&Frames>, meter: &'a Meter<'a>) -> Result<Self> {
        let mut reel = Reel { scene: scene.clone(), simulation: None, stale: BTreeSet::new(), meter };
        let close = |frames| Cycle::close(scene.lap(frames), scene.canvas.fps, |frame| reel.record(frame, None));
        let cycle = looped.map(close).transpose()?;
        Ok(Self { reel, cycle, shelf: Shelf { room: BUDGET_BYTES, ..Shelf::default() } })
    }

    /// Says which windows will be asked for, in order, so that a record is kept for as long as it is wanted.
    pub fn expect(&mut self, windows: impl Iterator<Item = RangeInclusive<Frame>>) {
        for (turn, frame) in windows.flatten().enumerate() {
            self.shelf.turns.entry(frame).or_default().push_back(turn);
        }
    }

    pub fn records(&mut self, window: RangeInclusive<Frame>) -> Result<Vec<Arc<Record>>> {
        let Self { reel, cycle, shelf } = self;
        let record = |frame| match cycle.as_ref().map(|cycle| cycle.record(frame)).or_else(|| shelf.take(frame)) {
            Some(record) => Ok(record),
            None => reel.record(frame, Some(&mut *shelf)).inspect(|record| shelf.put(record.clone())),
        };
        window.map(record).collect()
    }

    /// A notice for each hidden piece that the take has shown to be stale.
    pub fn notices(&self) -> impl Iterator<Item = String> {
        self.reel.stale.iter().map(|&index| self.reel.scene.notes.hidden[index].stale_notice())
    }
}

/// A simulation that runs forwards, and starts again to go back.
struct Reel<'a> {
    scene: Arc<Scene>,
    simulation: Option<Simulation>,
    /// Indices among the scene's hidden pieces.
    stale: BTreeSet<usize>,
    meter: &'a Meter<'a>,
}

impl Reel<'_> {
    /// The frames that it passes on the way go on the shelf, if they are wanted there.
    fn record(&mut self, frame: Frame, mut shelf: Option<&mut Shelf>) -> Result<Arc<Record>> {
        let Self { scene, simulation, stale, meter } = self;
        let running = simulation.take().filter(|simulation| simulation.frame() <= frame);
        let simulation = simulation.insert(running.map_or_else(|| Simulation::new(scene.clone()), Ok)?);
        let hidden = &scene.notes.hidden;
        loop {
            let now = simulation.frame();
            let chosen = (0..hidden.len()).filter(|&index| hidden[index].frame == now);
            stale.extend(chosen.filter(|&index| piece::is_stale(&hidden[index], &simulation.record())));
            let shown = || piece::without(hidden, Arc::new(simulation.record()));
            match &mut shelf {
                _ if now >= frame => return Ok(shown()),
                Some(shelf) if shelf.lacks(now) => shelf.put(shown()),
                _ => {}
            }
            if !simulation.advance_unless(meter.watcher.cancelled)? {
                return Err(ExportError::Cancelled);
            }
            meter.step()?;
        }
    }
}

/// Records that will be wanted again. When it is full, the one wanted last goes (Belady 1966).
#[derive(Default)]
struct Shelf {
    /// For each frame, the turns on which it is yet to be asked for.
    turns: BTreeMap<Frame, VecDeque<usize>>,
    /// By their next turn.
    kept: BTreeMap<usize, Arc<Record>>,
    /// In bytes.
    room: usize,
    used: usize,
}

impl Shelf {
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
        while self.used > self.room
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

    /// The records of frames 8 down to 1 with room for `room` of them, and how many frames were simulated.
    fn backwards(room: usize) -> (Vec<Arc<Record>>, usize) {
        let json = r#"{ "format": 1, "canvas": { "width": 100, "height": 100 },
                        "elements": [{ "kind": "body", "path": "M30 10 h30 v30 h-30 z" }] }"#;
        let (scene, steps) = (Arc::new(Scene::from_json(json, "test".as_ref()).unwrap()), AtomicUsize::new(0));
        let watcher = Watcher { progress: &|_| _ = steps.fetch_add(1, Ordering::Relaxed), cancelled: &|| false };
        let meter = Meter::new(watcher, &scene, &Frames::between(1, 8), 0);
        let mut playback = Playback::new(&scene, None, &meter).unwrap();
        playback.shelf.room = room * Simulation::new(scene.clone()).unwrap().record().bytes();
        let windows = || (1..=8).rev().map(|frame| frame..=frame);
        playback.expect(windows());
        let records = windows().flat_map(|window| playback.records(window).unwrap()).collect();
        assert_eq!(playback.shelf.used, 0);
        (records, steps.load(Ordering::Relaxed))
    }

    #[test]
    fn time_runs_backwards_in_one_pass_or_with_too_little_memory_in_several() {
        let ((roomy, once), (cramped, again)) = (backwards(8), backwards(2));
        assert!(roomy.iter().map(|record| record.frame).eq((1..=8).rev()) && roomy == cramped);
        assert_eq!((once, again), (7, 7 + 4 + 1));
    }
}
