//! Loops smoke and fire. Each shape that begins in the lap is shown at all its ages at once. A gas that is not renewed,
//! such as a cloud that hangs, wears away after the seam while its earlier self grows.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::lap::{AgeLimit, LapClock};
use super::{LEAST_RENEWAL, Lap, Looper, RUN_ON_SECONDS};
use crate::gas::air::Density;
use crate::gas::billows::Part;
use crate::gas::{self, Marker, Role};
use crate::geom::ease::smoothstep;
use crate::scene::kinds::Kind;
use crate::take::record::Record;

/// The slack, in frames, with which a birth counts as on a frame, since ages are sums of rounded steps.
const BIRTH_SLACK: f32 = 0.013;
/// A body's shapes are up to this many seconds old on the frame that they appear.
const HEAD_START: f32 = 0.1;
/// What outlives the run-on wears away over this many seconds before its end.
const LAST_SECONDS: f32 = 2.0;
/// A knot is at its ribbon's root for this much of its swelling, and roots within this many scales are of one emitter.
const ROOTED: f32 = 0.5;
const ONE_ROOT: f32 = 4.0;

pub struct GasLoop {
    clock: LapClock,
    /// By material.
    limits: HashMap<u8, AgeLimit>,
    /// Of every shape so far.
    fates: HashMap<u64, Fate>,
    /// Each marker that is shown on each frame of its life, with the time from the start of the lap.
    sightings: Vec<(usize, Marker)>,
    /// The shapes that were in the last record, and are still followed.
    living: HashSet<u64>,
    /// The roots of ribbons at emitters that have yet to begin one. A lap may be shorter than the time between two.
    unserved: Vec<Marker>,
    /// Those of the frames that follow the lap. It begins with these, and fades to its own.
    overrun: Vec<Vec<Density>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    /// It began before the lap.
    Earlier,
    Whole,
    /// It lives too long to be shown whole.
    Lingering,
    Later,
}

fn shapes(record: &Record) -> impl Iterator<Item = &Marker> {
    record.gas.markers.iter().filter(|marker| !matches!(marker.role, Role::Billow(Part::Spout(_) | Part::Eddy(_))))
}

fn is_knot(marker: &Marker) -> bool {
    matches!(marker.role, Role::Billow(Part::Knot(_)))
}

/// The length of a material's ribbons that `markers` show, in their own scales.
fn ribbon_length<'a>(markers: impl Iterator<Item = &'a Marker>, material: u8) -> f32 {
    let mut ends = BTreeMap::new();
    for marker in markers.filter(|marker| marker.material == material) {
        if let Role::Billow(Part::Knot(knot)) = marker.role {
            let [low, high] = ends.entry((marker.shape, marker.copy)).or_insert([knot.along; 2]);
            (*low, *high) = (knot.along.min(*low), knot.along.max(*high));
        }
    }
    ends.values().map(|[low, high]| high - low).sum()
}

/// A short lap repeats its ribbons more often than they were given off. They are made finer, or they would be one rope.
fn thin_ribbons(frames: &mut [Vec<Marker>], lap: &Lap) {
    for material in 0..lap.scene.materials.len() as u8 {
        let own: f32 = lap.records[..frames.len()].iter().map(|record| ribbon_length(shapes(record), material)).sum();
        let shown: f32 = frames.iter().map(|markers| ribbon_length(markers.iter(), material)).sum();
        let knots = frames.iter_mut().flatten().filter(|it| shown > own && it.material == material && is_knot(it));
        knots.for_each(|knot| knot.radius *= (own / shown).sqrt());
    }
}

fn is_root(marker: &&Marker) -> bool {
    matches!(marker.role, Role::Billow(Part::Knot(knot)) if marker.age < ROOTED * knot.swell)
}

fn is_beside(root: &Marker, other: &Marker) -> bool {
    root.material == other.material && root.position.distance(other.position) < ONE_ROOT * root.scale
}

impl Looper for GasLoop {
    type Snapshot = gas::Record;

    fn new(lap: &Lap) -> Self {
        let mut limits = HashMap::<u8, AgeLimit>::new();
        for marker in lap.records.iter().flat_map(|record| shapes(record)) {
            let limit = limits.entry(marker.material).or_default();
            limit.oldest = limit.oldest.max(marker.age);
        }
        let mut bodies = lap.scene.posed_elements().filter(|element| matches!(element.kind, Kind::Body(_)));
        let has_body = bodies.any(|body| body.is_active(lap.first) && !body.is_active(lap.first - 1));
        let newborn = (1.0 - BIRTH_SLACK) / lap.clock.fps;
        let newborn = if has_body || lap.first == lap.scene.start() { newborn.max(HEAD_START) } else { newborn };
        let [first, last] = lap.ends();
        Self {
            clock: lap.clock,
            limits,
            fates: shapes(first).filter(|it| it.age > newborn).map(|it| (it.shape, Fate::Earlier)).collect(),
            sightings: Vec::new(),
            living: HashSet::new(),
            unserved: shapes(last).filter(is_root).copied().collect(),
            overrun: Vec::new(),
        }
    }

    fn follow(&mut self, time: usize, record: &Record) {
        let length = self.clock.length;
        if time / length == 1 {
            self.overrun.push(record.gas.densities.clone());
        }
        self.living.clear();
        for marker in shapes(record) {
            let fate = self.fates.entry(marker.shape).or_insert_with(|| {
                let served = self.unserved.extract_if(.., |root| is_knot(marker) && is_beside(root, marker)).count();
                if time < length || served > 0 { Fate::Whole } else { Fate::Later }
            });
            let limit = self.limits.get(&marker.material).copied().unwrap_or_default();
            match fate {
                Fate::Earlier | Fate::Later => {}
                // A burst that is under way as the lap ends may play out over the next.
                _ if marker.age > limit.longest_flight().max(2.0 * self.clock.seconds()) => *fate = Fate::Lingering,
                Fate::Whole | Fate::Lingering => {
                    self.sightings.push((time, *marker));
                    self.living.insert(marker.shape);
                }
            }
        }
        if time > length {
            self.unserved.retain(|root| shapes(record).filter(is_root).any(|other| is_beside(root, other)));
        }
    }

    fn is_pending(&self) -> bool {
        !self.living.is_empty() || !self.unserved.is_empty()
    }

    fn size(&self) -> usize {
        self.sightings.len()
    }

    fn close(self, lap: &Lap) -> Vec<gas::Record> {
        let mut frames = vec![Vec::new(); self.clock.length];
        let mut show = |time: usize, marker: &Marker, left: f32| {
            let (copy, weight) = ((time / self.clock.length) as u8, marker.weight * left);
            frames[time % self.clock.length].extend((left > 0.0).then_some(Marker { copy, weight, ..*marker }));
        };
        // For each material, the markers that the loop shows less a share of those that the lap does.
        let mut surplus = HashMap::<u8, f32>::new();
        for (time, marker) in &self.sightings {
            show(*time, marker, self.left(*time, marker));
            *surplus.entry(marker.material).or_default() += self.left(*time, marker);
        }
        for marker in lap.records[..self.clock.length].iter().flat_map(|record| shapes(record)) {
            *surplus.entry(marker.material).or_default() -= LEAST_RENEWAL;
        }
        for (time, record) in lap.with_handover().enumerate() {
            let stays = |it: &&Marker| self.fates.get(&it.shape) == Some(&Fate::Earlier) && surplus[&it.material] < 0.0;
            let left = match time.checked_sub(self.clock.length) {
                None => self.clock.handed_over(time),
                Some(past) => 1.0 - self.clock.handed_over(past),
            };
            shapes(record).filter(stays).for_each(|marker| show(time, marker, left.sqrt()));
        }
        thin_ribbons(&mut frames, lap);
        let densities = |time: usize| {
            let (own, t) = (&lap.records[time].gas.densities, smoothstep(time as f32 / self.overrun.len() as f32));
            self.overrun.get(time).map_or_else(|| own.clone(), |later| Density::between(later, own, t))
        };
        frames
            .into_iter()
            .enumerate()
            .map(|(time, markers)| gas::Record { markers, densities: densities(time) })
            .collect()
    }
}

impl GasLoop {
    /// How much is shown of a marker that was sighted at `time`.
    fn left(&self, time: usize, marker: &Marker) -> f32 {
        let unfollowed = self.clock.seconds() + RUN_ON_SECONDS as f32 - time as f32 / self.clock.fps;
        let lasting = if self.living.contains(&marker.shape) { smoothstep(unfollowed / LAST_SECONDS) } else { 1.0 };
        match self.limits.get(&marker.material) {
            Some(limit) if self.fates[&marker.shape] == Fate::Lingering => lasting * limit.size_at(marker.age),
            _ => lasting,
        }
    }
}
