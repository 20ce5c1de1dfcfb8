//! Follows liquid while it is outside the basin, and sorts what passes through from what only splashes.

use std::collections::{BTreeMap, HashSet};

use super::basin::Basin;
use crate::take::record::{Particle, Record};

/// One unbroken time that a particle spends outside the basin.
struct Flight {
    origin: Origin,
    /// In frames from the start of the lap.
    start: usize,
    /// The particle on each frame.
    trail: Vec<Particle>,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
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

pub struct Flights<'a> {
    basin: &'a Basin,
    /// The lap's length. Flights that begin after it aren't followed.
    length: usize,
    time: usize,
    in_basin: HashSet<u64>,
    under_way: BTreeMap<u64, Flight>,
    over: Vec<(Flight, Fate)>,
    /// The length of all the trails together.
    pub size: usize,
}

pub struct Sorted {
    /// For each frame of the lap, the liquid that passes through, at all its ages.
    pub passing: Vec<Vec<Particle>>,
    /// For each frame of the lap and the one after, the ids outside the basin that are still part of it.
    pub splashing: Vec<HashSet<u64>>,
}

impl<'a> Flights<'a> {
    pub fn new(basin: &'a Basin, length: usize) -> Self {
        let (in_basin, under_way, over) = Default::default();
        Self { basin, length, time: 0, in_basin, under_way, over, size: 0 }
    }

    /// Takes in the next record.
    pub fn follow(&mut self, record: &Record) {
        let (standing, aloft): (Vec<&Particle>, _) = record.particles.iter().partition(|one| self.basin.holds(one));
        let was_in_basin = std::mem::replace(&mut self.in_basin, standing.iter().map(|one| one.id).collect());
        let mut earlier = std::mem::take(&mut self.under_way);
        for particle in aloft {
            let beginning = (self.time <= self.length).then(|| {
                let known = if was_in_basin.contains(&particle.id) { Origin::Basin } else { Origin::Born };
                Flight {
                    origin: if self.time == 0 { Origin::Unknown } else { known },
                    start: self.time,
                    trail: Vec::new(),
                }
            });
            if let Some(mut flight) = earlier.remove(&particle.id).or(beginning) {
                flight.trail.push(*particle);
                self.under_way.insert(particle.id, flight);
            }
        }
        let fate = |id| if self.in_basin.contains(&id) { Fate::Landed } else { Fate::Gone };
        self.over.extend(earlier.into_iter().map(|(id, flight)| (flight, fate(id))));
        (self.time, self.size) = (self.time + 1, self.size + self.under_way.len());
    }

    /// How many that began in the lap are still under way.
    pub fn pending(&self) -> usize {
        self.under_way.values().filter(|flight| flight.origin != Origin::Unknown).count()
    }

    /// Passing liquid whose flight is unfinished shrinks away over its last `shrinking` frames.
    pub fn sort(mut self, shrinking: usize) -> Sorted {
        self.over.extend(self.under_way.into_values().map(|flight| (flight, Fate::Unfinished)));
        let last_age = |flight: &Flight| flight.trail.last().map_or(0.0, |particle| particle.age);
        let arrivals = self.over.iter().filter(|(flight, fate)| flight.origin == Origin::Born && *fate == Fate::Landed);
        let mut ages: Vec<f32> = arrivals.map(|(flight, _)| last_age(flight)).collect();
        ages.sort_by(f32::total_cmp);
        // Liquid that lands much older than new liquid does has been in the basin before.
        let oldest_arrival = ages.get(ages.len() * 9 / 10).map_or(-1.0, |age| 1.25 * age);
        let mut sorted =
            Sorted { passing: vec![Vec::new(); self.length], splashing: vec![HashSet::new(); self.length + 1] };
        for (flight, fate) in &self.over {
            let splashes = match (flight.origin, fate) {
                (Origin::Born, _) | (_, Fate::Gone) => false,
                (Origin::Unknown, Fate::Landed) => last_age(flight) > oldest_arrival,
                _ => true,
            };
            let (trail, end) = ((flight.start..).zip(&flight.trail), flight.start + flight.trail.len());
            if splashes {
                trail
                    .take_while(|&(time, _)| time <= self.length)
                    .for_each(|(time, one)| _ = sorted.splashing[time].insert(one.id));
            } else if flight.origin != Origin::Unknown {
                for (time, particle) in trail {
                    let size =
                        if *fate == Fate::Unfinished { ((end - time) as f32 / shrinking as f32).min(1.0) } else { 1.0 };
                    sorted.passing[time % self.length].push(Particle { weight: particle.weight * size, ..*particle });
                }
            }
        }
        sorted
    }
}
