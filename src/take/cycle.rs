//! Seamless loops, made from a take's records with no cross-fade.
//!
//! Liquid that passes through is taken from one lap: every flight that begins in it is shown at all its ages at once,
//! modulo the lap, so shapes stay whole. Liquid that stays is the take's own, eased so that it ends where it began.

mod basin;
mod closing;
mod drapes;
mod flights;
mod swarms;

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::record::{Particle, Record};
use crate::scene::Frame;
use basin::Basin;
use drapes::Drapes;
use flights::{Flights, Sorted};
use swarms::Swarms;

/// How long after the lap its flights are followed, at most.
const RUN_ON_SECONDS: f64 = 10.0;
/// Once no more than one flight in this many goes on, the rest shrink away, over `SHRINK_SECONDS`.
const STRAGGLERS: usize = 200;
const SHRINK_SECONDS: f64 = 0.25;
const MAX_PARTICLES: usize = 20_000_000;

#[derive(Debug, thiserror::Error)]
#[error("a loop may hold {MAX_PARTICLES} particles over all its frames; loop fewer frames, or use a larger cell")]
pub struct LoopTooLarge;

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
        frames: RangeInclusive<Frame>,
        fps: f64,
        mut take: impl FnMut(Frame) -> Result<Arc<Record>, E>,
    ) -> Result<Self, E> {
        let (first, length) = (*frames.start(), frames.clone().count());
        let mut lap = Vec::new();
        for frame in first..=frames.end() + 1 {
            lap.push(take(frame)?);
            check_size(lap.iter().map(|record| record.particles.len()).sum())?;
        }
        let basin = Basin::of(&lap);
        let mut flights = Flights::new(&basin, length);
        let (mut end, shrinking) = (Self::reach(&frames, fps).count(), (SHRINK_SECONDS * fps).ceil() as usize);
        let (mut time, mut most_pending) = (0, 0);
        let (mut swarms, reach) = (Swarms::new(length, fps), end);
        let mut drapes = Drapes::new(&lap[0].sketches.cloth, length, fps);
        while time < end || ((swarms.is_pending || drapes.is_pending()) && time < reach) {
            let record = lap.get(time).cloned().map_or_else(|| take(first + time as Frame), Ok)?;
            swarms.follow(&record.sketches.particles);
            drapes.follow(time, &record.sketches.cloth);
            if time < end {
                flights.follow(&record);
            }
            check_size(flights.size + swarms.size)?;
            let pending = flights.pending();
            most_pending = most_pending.max(pending);
            if time >= length && pending * STRAGGLERS <= most_pending {
                end = end.min(time + if pending > 0 { shrinking } else { 0 });
            }
            time += 1;
        }
        let Sorted { passing, splashing } = flights.sort(shrinking);
        let stays = |time: usize, particle: &Particle| basin.holds(particle) || splashing[time].contains(&particle.id);
        let records = closing::close(&lap, stays).zip(passing).zip(&lap).map(|((mut particles, passing), record)| {
            particles.extend(passing);
            particles.sort_by_key(|particle| basin.cell(particle));
            record.with_particles(particles)
        });
        let records = records.zip(swarms.frames()).enumerate().map(|(time, (mut record, swarms))| {
            record.sketches.cloth = drapes.closed(time, &record.sketches.cloth);
            record.sketches.particles.swarms = swarms;
            Arc::new(record)
        });
        Ok(Self { first, records: records.collect() })
    }

    /// The record shown on `frame`, which wraps round.
    pub fn record(&self, frame: Frame) -> Arc<Record> {
        self.records[(frame - self.first).rem_euclid(self.records.len() as Frame) as usize].clone()
    }
}

fn check_size(particles: usize) -> Result<(), LoopTooLarge> {
    if particles <= MAX_PARTICLES { Ok(()) } else { Err(LoopTooLarge) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FPS: f64 = 24.0;

    fn looped(frames: RangeInclusive<Frame>, particles: impl Fn(Frame) -> Vec<Particle>) -> Cycle {
        let record = |frame| Record { frame, spacing: 3.0, particles: particles(frame), ..Record::default() };
        Cycle::close(frames, FPS, |frame| Ok::<_, LoopTooLarge>(Arc::new(record(frame)))).unwrap()
    }

    /// A drop born on each frame, in a column of its own, that falls 20 pixels a frame for 30 frames.
    fn rain(frame: Frame) -> Vec<Particle> {
        let drop = |age: Frame| Particle {
            id: (1_000_000 + frame - age) as u64,
            position: [(frame - age) as f32, 20.0 * age as f32],
            velocity: [0.0, 480.0],
            weight: 1.0,
            ..Particle::default()
        };
        (0..30).map(drop).collect()
    }

    /// A pool 40 particles wide and 30 deep, whose surface is tilted by `tilt` pixels at each end.
    fn pool(tilt: f32) -> Vec<Particle> {
        let particle = |id: u64| {
            let (across, up) = ((id % 40) as f32, (id / 40) as f32);
            let position = [3.0 * across, 900.0 - up * (3.0 + tilt * (across / 19.5 - 1.0) / 29.0)];
            Particle { id, position, weight: 1.0, ..Particle::default() }
        };
        (0..1200).map(particle).collect()
    }

    /// How far the worst-placed particle of `one` is from any of `other`.
    fn gap(one: &Record, other: &Record) -> f32 {
        let distance =
            |a: &Particle, b: &Particle| (a.position[0] - b.position[0]).hypot(a.position[1] - b.position[1]);
        let nearest = |a| other.particles.iter().map(|b| distance(a, b)).fold(f32::MAX, f32::min);
        one.particles.iter().map(nearest).fold(0.0, f32::max)
    }

    #[test]
    fn every_drop_falls_on_across_the_seam_and_a_still_pool_stays_still() {
        let cycle = looped(50..=57, |frame| [rain(frame), pool(0.0)].concat());
        for frame in 50..=57 {
            let (now, next) = (cycle.record(frame), cycle.record(frame + 1));
            assert_eq!(now.particles.len(), 1230);
            for particle in now.particles.iter().filter(|particle| particle.position[1] != 580.0) {
                let [x, y] = particle.position;
                let expected = [x, y + particle.velocity[1] / FPS as f32];
                assert!(next.particles.iter().any(|later| later.id == particle.id && later.position == expected));
            }
        }
    }

    #[test]
    fn a_pool_that_sloshes_out_of_step_with_the_loop_ends_where_it_began() {
        let slosh = |frame: Frame| pool(20.0 * (frame as f32 * 0.1).cos());
        let cycle = looped(1..=24, slosh);
        let uncut = |frame| Record { particles: slosh(frame), ..Record::default() };
        assert!(gap(&uncut(24), &uncut(1)) > 25.0);
        for frame in 1..=24 {
            assert_eq!(cycle.record(frame).particles.len(), 1200);
            assert!(gap(&cycle.record(frame), &cycle.record(frame + 1)) < 3.0, "frame {frame}");
        }
    }
}
