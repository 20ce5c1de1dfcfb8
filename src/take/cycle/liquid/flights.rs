//! Follows liquid while it is outside the basin, and sorts what passes through from what only splashes.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::basin::Basin;
use super::movers::Movers;
use crate::take::cycle::Lap;
use crate::take::cycle::lap::AgeLimit;
use crate::take::record::{Particle, Record};

/// Liquid that lands this many times older than new liquid does has been in the basin before.
const SECOND_LANDING: f32 = 1.25;

/// One unbroken time that a particle spends outside the basin.
struct Flight {
    origin: FlightStart,
    /// In frames from the start of the lap.
    start: usize,
    /// The particle on each frame.
    trail: Vec<Particle>,
}

#[derive(Clone, Copy, PartialEq)]
enum FlightStart {
    /// Already under way when the lap starts.
    Unknown,
    Born,
    Basin,
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Landed,
    Gone,
    Unfinished,
}

pub struct Flights {
    basin: Basin,
    /// The lap's length. Flights that begin after it aren't followed.
    length: usize,
    /// For each element that makes liquid during the lap.
    limits: HashMap<u64, AgeLimit>,
    in_basin: HashSet<u64>,
    under_way: BTreeMap<u64, Flight>,
    over: Vec<(Flight, Fate)>,
    /// The length of all the trails together.
    pub size: usize,
}

pub struct Sorted {
    pub basin: Basin,
    /// For each frame of the lap, the liquid that passes through, at all its ages.
    pub passing: Vec<Vec<Particle>>,
    /// For each frame of the lap and the one after, the ids outside the basin that are still part of it.
    pub splashing: Vec<HashSet<u64>>,
}

impl Flights {
    pub fn new(basin: Basin, lap: &Lap) -> Self {
        let known: HashSet<u64> = lap.records[0].liquid.particles.iter().map(|one| one.id).collect();
        let particles = || lap.records.iter().flat_map(|record| &record.liquid.particles);
        let born = particles().filter(|one| !known.contains(&one.id));
        let mut limits: HashMap<u64, AgeLimit> = born.map(|one| (one.maker(), AgeLimit::default())).collect();
        for particle in particles() {
            limits.entry(particle.maker()).and_modify(|limit| limit.oldest = limit.oldest.max(particle.age));
        }
        let (in_basin, under_way, over) = Default::default();
        Self { basin, length: lap.clock.length, limits, in_basin, under_way, over, size: 0 }
    }

    /// Takes in the record `time` frames after the lap's first.
    pub fn follow(&mut self, time: usize, record: &Record) {
        let (standing, aloft): (Vec<&Particle>, _) =
            record.liquid.particles.iter().partition(|one| self.basin.holds(one));
        let was_in_basin = std::mem::replace(&mut self.in_basin, standing.iter().map(|one| one.id).collect());
        let mut earlier = std::mem::take(&mut self.under_way);
        for particle in aloft {
            let beginning = (time <= self.length).then(|| {
                let known = if was_in_basin.contains(&particle.id) { FlightStart::Basin } else { FlightStart::Born };
                Flight { origin: if time == 0 { FlightStart::Unknown } else { known }, start: time, trail: Vec::new() }
            });
            let Some(mut flight) = earlier.remove(&particle.id).or(beginning) else { continue };
            flight.trail.push(*particle);
            self.size += 1;
            if time >= self.length && self.has_lingered(&flight) {
                self.over.push((flight, Fate::Unfinished));
            } else {
                self.under_way.insert(particle.id, flight);
            }
        }
        let fate = |id| if self.in_basin.contains(&id) { Fate::Landed } else { Fate::Gone };
        self.over.extend(earlier.into_iter().map(|(id, flight)| (flight, fate(id))));
    }

    fn has_lingered(&self, flight: &Flight) -> bool {
        let last = flight.last();
        self.limits.get(&last.maker()).is_some_and(|limit| last.age > limit.longest_flight())
    }

    /// How many that began in the lap are still under way.
    pub fn pending(&self) -> usize {
        self.under_way.values().filter(|flight| flight.origin != FlightStart::Unknown).count()
    }

    /// Passing liquid whose flight is unfinished shrinks away, over its last `shrinking` frames at the least.
    pub fn sort(mut self, movers: &[Movers], shrinking: usize) -> Sorted {
        self.over.extend(std::mem::take(&mut self.under_way).into_values().map(|flight| (flight, Fate::Unfinished)));
        let arrivals =
            self.over.iter().filter(|(flight, fate)| flight.origin == FlightStart::Born && *fate == Fate::Landed);
        let mut ages: Vec<f32> = arrivals.map(|(flight, _)| flight.last().age).collect();
        ages.sort_by(f32::total_cmp);
        let oldest_arrival = ages.get(ages.len() * 9 / 10).map_or(-1.0, |age| SECOND_LANDING * age);
        let (mut passing, mut splashing) = (vec![Vec::new(); self.length], vec![HashSet::new(); self.length + 1]);
        for (flight, fate) in &self.over {
            let limit = self.limits.get(&flight.last().maker());
            let stays = match (flight.origin, fate) {
                (FlightStart::Born, _) | (_, Fate::Gone) => false,
                (FlightStart::Unknown, Fate::Landed) => flight.last().age > oldest_arrival,
                // The lap's own births stand in for it.
                (FlightStart::Unknown, Fate::Unfinished) => limit.is_none(),
                (FlightStart::Basin, _) => true,
            };
            let (trail, end) = ((flight.start..).zip(&flight.trail), flight.start + flight.trail.len());
            if stays {
                for (time, particle) in trail.take_while(|&(time, _)| time <= self.length) {
                    splashing[time].insert(particle.id);
                }
            } else if flight.origin != FlightStart::Unknown {
                for (time, particle) in trail {
                    let by_age = limit.map_or(1.0, |limit| limit.size_at(particle.age));
                    let size = match fate {
                        Fate::Unfinished => by_age.min((end - time) as f32 / shrinking as f32),
                        Fate::Landed | Fate::Gone => 1.0,
                    };
                    let position = movers[time.min(self.length)].bend(particle.position.into());
                    let shown = Particle { position: position.into(), weight: particle.weight * size, ..*particle };
                    passing[time % self.length].extend((size > 0.0).then_some(shown));
                }
            }
        }
        Sorted { basin: self.basin, passing, splashing }
    }
}

impl Flight {
    fn last(&self) -> &Particle {
        &self.trail[self.trail.len() - 1]
    }
}
