//! Loops liquid. It stays where it stands in a basin, with its splashes, and passes through everywhere else.

mod basin;
mod drift;
mod easing;
mod flights;
mod movers;

use std::collections::HashSet;

use super::{Lap, Looper};
use crate::take::record::{LiquidSnapshot, Particle, Record};
use basin::Basin;
use drift::Drift;
use flights::{Flights, Sorted};
use movers::Movers;

/// Once no more than one flight in this many goes on, the rest shrink away, over `SHRINK_SECONDS`.
const STRAGGLERS: usize = 200;
const SHRINK_SECONDS: f32 = 0.25;

pub struct LiquidLoop {
    flights: Flights,
    length: usize,
    /// In frames.
    shrinking: usize,
    most_pending: usize,
    /// The time at which it stops following, and the next that it will be given.
    end: usize,
    next: usize,
}

impl Looper for LiquidLoop {
    type Snapshot = LiquidSnapshot;

    fn new(lap: &Lap) -> Self {
        let shrinking = (SHRINK_SECONDS * lap.clock.fps).ceil() as usize;
        let flights = Flights::new(Basin::of(lap), lap);
        Self { flights, length: lap.clock.length, shrinking, most_pending: 0, end: usize::MAX, next: 0 }
    }

    fn follow(&mut self, time: usize, record: &Record) {
        if time >= self.end {
            return;
        }
        self.flights.follow(time, record);
        let pending = self.flights.pending();
        (self.most_pending, self.next) = (self.most_pending.max(pending), time + 1);
        if time >= self.length && pending * STRAGGLERS <= self.most_pending {
            self.end = self.end.min(time + if pending > 0 { self.shrinking } else { 0 });
        }
    }

    fn is_pending(&self) -> bool {
        self.next < self.end
    }

    fn size(&self) -> usize {
        self.flights.size
    }

    fn close(self, lap: &Lap) -> Vec<LiquidSnapshot> {
        let records = Vec::from_iter(lap.with_handover());
        let movers = Vec::from_iter(records.iter().enumerate().map(|(time, record)| Movers::of(lap, time, record)));
        let Sorted { basin, passing, splashing } = self.flights.sort(&movers, self.shrinking);
        let stays = |one: &Particle, time: usize| basin.holds(one) || splashing[time].contains(&one.id);
        let at_end = lap.ends()[1].liquid.particles.iter().filter(|one| stays(one, self.length));
        let at_end: HashSet<u64> = at_end.map(|one| one.id).collect();
        let staying = records.iter().enumerate().map(|(time, record)| {
            let stays =
                |one: &&Particle| stays(one, time.min(self.length)) || time > self.length && at_end.contains(&one.id);
            record.liquid.particles.iter().filter(stays).copied().collect()
        });
        let frames =
            easing::close(lap, &movers, staying.collect()).into_iter().zip(passing).map(|(mut particles, passing)| {
                particles.extend(passing);
                particles.sort_by_key(|particle| basin.cell(particle));
                particles
            });
        frames.zip(&lap.records).map(|(particles, record)| record.liquid.with_particles(particles)).collect()
    }
}

/// Of all the liquid, whether it stays or not.
pub fn drift_of_all(lap: &Lap) -> Drift {
    let ends = [0, lap.clock.length].map(|time| (Movers::of(lap, time, &lap.records[time]), &lap.records[time]));
    easing::drift(lap, ends.each_ref().map(|(movers, record)| (movers, &record.liquid.particles[..])))
}
