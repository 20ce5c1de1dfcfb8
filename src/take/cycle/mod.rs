//! Seamless loops, made from a take's records with no cross-fade of pictures.
//!
//! What passes through is taken from one lap: every flight that begins in it is shown at all its ages at once, modulo
//! the lap, so shapes stay whole. What stays is the take's own, less its drift, so that it ends where it began.

mod cloth;
mod floats;
mod gas;
mod impacts;
mod keys;
mod lap;
mod liquid;
mod pairing;
mod particles;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::media::{Loopers, Record};
use crate::evaluated::Evaluated;
use crate::scene::{Frame, Scene};
pub use cloth::ClothLoop;
pub use floats::FloatLoop;
pub use gas::GasLoop;
pub use impacts::ImpactLoop;
pub use lap::Lap;
use lap::LapClock;
pub use liquid::LiquidLoop;
pub use particles::ParticleLoop;

/// How long after the lap its flights are followed, at most.
const RUN_ON_SECONDS: f64 = 10.0;
/// Particles or a gas pass through if the lap's births, at all their ages, make this much of what the lap shows.
const LEAST_RENEWAL: f32 = 0.5;
const MAX_PARTICLES: usize = 20_000_000;

#[derive(Debug, thiserror::Error)]
#[error("a loop may hold {MAX_PARTICLES} particles over all its frames; loop fewer frames, or use a larger cell")]
pub struct LoopTooLarge;

/// Closes the loop of one medium.
pub trait Looper {
    type Snapshot;

    fn new(lap: &Lap) -> Self;

    /// Takes in the take's record `time` frames after the lap's first. It is given each in turn.
    fn follow(&mut self, _time: usize, _record: &Record) {}

    /// Whether it needs another record, once the lap is over.
    fn is_pending(&self) -> bool {
        false
    }

    /// How many particles it holds.
    fn size(&self) -> usize {
        0
    }

    /// A snapshot for each frame of the lap.
    fn close(self, lap: &Lap) -> Vec<Self::Snapshot>;
}

/// The records of a loop. One id may appear several times in each, at different ages.
pub struct Cycle {
    first: Frame,
    records: Vec<Arc<Record>>,
}

impl Cycle {
    /// The frames of the take that closing `frames` may ask for.
    pub fn reach(frames: &RangeInclusive<Frame>, fps: f64) -> RangeInclusive<Frame> {
        *frames.start()..=frames.end() + 1 + (RUN_ON_SECONDS * fps).ceil() as Frame
    }

    /// Asks `take` for each record once, in order, from the first of `frames` until the lap's flights are over.
    pub fn close<E: From<LoopTooLarge>>(
        scene: &Arc<Scene>,
        frames: RangeInclusive<Frame>,
        mut take: impl FnMut(Frame) -> Result<Arc<Record>, E>,
    ) -> Result<Self, E> {
        let (first, end) = (*frames.start(), frames.end() + 1);
        let clock = LapClock { length: frames.clone().count(), fps: scene.canvas.fps as f32 };
        let (mut records, mut held) = (Vec::new(), 0);
        for frame in first..=end {
            let record = take(frame)?;
            let count = record.population();
            // Judged as if the frames to come were like this one, so that a refusal need not wait for them.
            check_size(held + count * (frame..=end).count())?;
            held += count;
            records.push(record);
        }
        let later = (end + 1..).take(clock.handover_frames() - 1).map(&mut take);
        let after = [Ok(records[clock.length].clone())].into_iter().chain(later).collect::<Result<_, E>>()?;
        let eased = eased(scene, [first, end]).map_or_else(|| scene.clone(), Arc::new);
        let (simulated, eased, floats) =
            (Evaluated::new(scene.clone()), Evaluated::new(eased), vec![records[0].floats.clone()]);
        let mut lap = Lap { records, after, scene: simulated, clock, first, eased, floats };
        // Every other medium is fitted to the floats.
        lap.floats = floats::eased(&lap);

        let mut loopers = Loopers::new(&lap);
        for (time, frame) in Self::reach(&frames, scene.canvas.fps).enumerate() {
            if frame > end && !loopers.is_pending() {
                break;
            }
            loopers.follow(time, &*lap.with_handover().nth(time).cloned().map_or_else(|| take(frame), Ok)?);
            check_size(loopers.size())?;
        }
        Ok(Self { first, records: loopers.close(&lap).into_iter().map(Arc::new).collect() })
    }

    /// The record shown on `frame`, which wraps round.
    pub fn record(&self, frame: Frame) -> Arc<Record> {
        self.records[(frame - self.first).rem_euclid(self.records.len() as Frame) as usize].clone()
    }

    /// The lap's first frame, and the one after its last.
    pub fn ends(&self) -> [Frame; 2] {
        [self.first, self.first + self.records.len() as Frame]
    }
}

/// The scene to draw a loop's records with, if any of its keys must be eased to close between the loop's `ends`.
pub fn eased(scene: &Scene, ends: [Frame; 2]) -> Option<Scene> {
    keys::close(scene, ends).scene
}

/// A sentence for each reason that something still jumps at the seam of a loop between these `ends`.
pub fn unclosed(scene: &Scene, ends: [Frame; 2]) -> Vec<String> {
    keys::close(scene, ends).unclosed
}

fn check_size(particles: usize) -> Result<(), LoopTooLarge> {
    if particles <= MAX_PARTICLES { Ok(()) } else { Err(LoopTooLarge) }
}
