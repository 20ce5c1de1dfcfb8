//! Loops particle systems. A stream of them passes through, as a jet does. A flock stays, as a pool does.

use std::collections::{HashMap, HashSet};

use super::lap::{AgeLimit, LapClock};
use super::pairing::pair_by_halves;
use super::{LEAST_RENEWAL, Lap, Looper};
use crate::geom::random;
use crate::sketch::particles::{self, ParticleSnapshot, Swarm};
use crate::take::record::Record;

/// The slack, in frames, with which a birth counts as on a frame, since ages are sums of rounded steps.
const BIRTH_SLACK: f32 = 0.01;

pub struct ParticleLoop {
    clock: LapClock,
    /// For each emitter. A take's list of them only ever grows.
    streams: Vec<Stream>,
}

/// What one emitter bears during the lap.
struct Stream {
    limit: AgeLimit,
    /// Each particle on each frame of its life, with the time from the start of the lap.
    sightings: Vec<(usize, ParticleSnapshot)>,
    /// Those that were in the last record, and are still followed.
    living: Vec<u64>,
    /// Those that lived too long to be shown whole.
    lingering: HashSet<u64>,
}

fn swarm(record: &Record, emitter: usize) -> &[ParticleSnapshot] {
    record.particle_systems.swarms.get(emitter).map_or(&[], |swarm| &swarm.particles)
}

impl Looper for ParticleLoop {
    type Snapshot = particles::Record;

    fn new(lap: &Lap) -> Self {
        let stream = |emitter: usize| {
            let ages = lap.records.iter().flat_map(|record| swarm(record, emitter)).map(|one| one.age);
            let limit = AgeLimit { oldest: ages.fold(0.0, f32::max) };
            Stream { limit, sightings: Vec::new(), living: Vec::new(), lingering: HashSet::new() }
        };
        let emitters = lap.ends()[1].particle_systems.swarms.len();
        Self { clock: lap.clock, streams: (0..emitters).map(stream).collect() }
    }

    fn follow(&mut self, time: usize, record: &Record) {
        let LapClock { length, fps } = self.clock;
        let is_of_lap =
            |one: &&ParticleSnapshot| (0.0..length as f32).contains(&(time as f32 - one.age * fps + BIRTH_SLACK));
        for (emitter, stream) in self.streams.iter_mut().enumerate() {
            stream.living.clear();
            // A burst that is under way as the lap ends may play out over the next.
            let longest = stream.limit.longest_flight().max(2.0 * self.clock.seconds());
            for one in swarm(record, emitter).iter().filter(is_of_lap) {
                if one.age > longest {
                    stream.lingering.insert(one.id);
                } else {
                    stream.sightings.push((time, *one));
                    stream.living.push(one.id);
                }
            }
        }
    }

    fn is_pending(&self) -> bool {
        self.streams.iter().any(|stream| !stream.living.is_empty())
    }

    fn size(&self) -> usize {
        self.streams.iter().map(|stream| stream.sightings.len()).sum()
    }

    fn close(self, lap: &Lap) -> Vec<particles::Record> {
        let own = lap.records[..self.clock.length].iter().map(|record| &record.particle_systems);
        let mut closed: Vec<_> = own.map(|own| particles::Record { swarms: Vec::new(), ..own.clone() }).collect();
        for (index, (stream, last)) in self.streams.into_iter().zip(&lap.ends()[1].particle_systems.swarms).enumerate()
        {
            let shown: usize = lap.records[..self.clock.length].iter().map(|record| swarm(record, index).len()).sum();
            // A flock that is born on the lap's first frame is there at both ends, like any other.
            let at_end: HashSet<u64> = last.particles.iter().map(|one| one.id).collect();
            let lasting = swarm(&lap.records[0], index).iter().filter(|one| at_end.contains(&one.id));
            let lingering = lasting.filter(|one| stream.lingering.contains(&one.id)).count();
            let passing = stream.passing(self.clock);
            let renewed: usize = passing.iter().map(Vec::len).sum();
            let passes = renewed as f32 >= LEAST_RENEWAL * shown as f32 && 2 * lingering <= at_end.len();
            let frames = if passes { passing } else { staying(lap, index) };
            for (record, particles) in closed.iter_mut().zip(frames) {
                record.swarms.push(Swarm { emitter: last.emitter.clone(), particles });
            }
        }
        closed
    }
}

impl Stream {
    /// For each frame of the lap, its particles at all their ages.
    fn passing(mut self, clock: LapClock) -> Vec<Vec<ParticleSnapshot>> {
        self.lingering.extend(self.living);
        let mut frames = vec![Vec::new(); clock.length];
        for (time, one) in self.sightings {
            let size = if self.lingering.contains(&one.id) { self.limit.size_at(one.age) } else { 1.0 };
            frames[time % clock.length]
                .extend((size > 0.0).then_some(ParticleSnapshot { radius: one.radius * size, ..one }));
        }
        frames
    }
}

/// For each frame of the lap, an emitter's own particles, each eased so as to end where one near it began.
fn staying(lap: &Lap, emitter: usize) -> Vec<Vec<ParticleSnapshot>> {
    let clock = lap.clock;
    let [mut starts, mut ends] = lap.ends().map(|record| swarm(record, emitter).to_vec());
    // By the id of an end, the start that it becomes; and by the id of that start, the end.
    let (mut successors, mut predecessors) = (HashMap::new(), HashMap::new());
    pair_by_halves(&mut ends, &mut starts, &|one| one.position, &mut |ends, starts| {
        if let ([end, ..], [start, ..]) = (ends, starts) {
            successors.insert(end.id, [*end, *start]);
            predecessors.insert(start.id, *end);
        }
    });
    let [started, ended] = [&starts, &ends].map(|all| all.iter().map(|one| one.id).collect::<HashSet<u64>>());
    let ease = |time: usize, mut one: ParticleSnapshot| {
        let (id, progress) = (one.id, clock.progress(time));
        if let Some([end, start]) = successors.get(&id) {
            let gaps = [start.position - end.position, start.velocity - end.velocity];
            let [shift, boost] = clock.correction(time, gaps);
            let turn = end.facing.angle_to(start.facing) * progress * progress;
            (one.position, one.velocity) = (one.position + shift, one.velocity + boost);
            one.facing = one.facing.rotate_angle(turn);
            one.radius = (one.radius + (start.radius - end.radius) * progress).max(0.0);
        } else if ended.contains(&id) {
            one.radius *= clock.handed_over(clock.length - 1 - time);
        }
        match predecessors.get(&id) {
            // Colours and wingbeats ride on ids and ages. Each changes at a moment of its own, and not all at the seam.
            Some(end) if progress < 0.5 * random::unit(id, 0) => {
                let age = (end.age + time as f32 / clock.fps).min(end.life);
                (one.id, one.family, one.life, one.age) = (end.id, end.family, end.life, age);
            }
            None if started.contains(&id) => one.radius *= clock.handed_over(time),
            _ => {}
        }
        one
    };
    let frame = |time: usize| swarm(&lap.records[time], emitter).iter().map(|&one| ease(time, one)).collect();
    (0..clock.length).map(frame).collect()
}
