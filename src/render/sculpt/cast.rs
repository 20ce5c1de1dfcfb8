//! All that a sculpt can hold on one frame, each thing with a key that it has on every frame.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use kurbo::{Point, Vec2};

use crate::geom::random::mix;
use crate::look::{self, Blur, Piece, position, velocity};
use crate::numerics::neighbours::Neighbours;
use crate::render::Records;
use crate::render::splashes::Instant;
use crate::scene::{Frame, Scene};
use crate::sketch::cloth::Drape;
use crate::take::record::{Particle, Record};

/// Added to a time of birth before it is rounded down, since those are often whole or half frames.
const OFF_BEAT: f64 = 0.37;
/// At the seam of a loop, a particle gives way to one within this many spacings.
const HANDOVER: f32 = 2.0;

/// A hash.
pub type Key = u64;
pub type ByKey<T> = HashMap<Key, T, BuildHasherDefault<KeyHasher>>;

#[derive(Default)]
pub struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.0 = mix(self.0, byte.into()));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Liquid,
    Comma,
    /// Liquid that a redrawn edge adds, and the points of that edge.
    Added,
    Guide,
    /// A particle of an emitter.
    Speck,
    /// A point of the drape at this index.
    Cloth(u16),
}

#[derive(Clone, Copy)]
pub struct Sample {
    pub key: Key,
    pub kind: Kind,
    /// With no sculpts.
    pub at: Point,
    /// That of a comma's head or of a speck.
    pub radius: f32,
    /// A particle's, where it shows.
    pub weight: f32,
    /// `None` for a sketch.
    pub material: Option<u8>,
}

impl Sample {
    /// Whether its outline is traced from it and its neighbours.
    pub fn is_bulk(&self) -> bool {
        matches!(self.kind, Kind::Liquid | Kind::Added)
    }
}

/// Names the things of one instant.
#[derive(Clone, Copy)]
pub struct Keys {
    instant: Instant,
    fps: f64,
}

impl Keys {
    pub fn new(scene: &Scene, instant: Instant) -> Self {
        Self { instant, fps: scene.canvas.fps }
    }

    /// A loop shows one id at several ages, so there the frame of its birth counts too.
    fn of(self, kind: u64, id: u64, age: f32) -> Key {
        let born = self.instant.lap.map_or(0.0, |_| (self.instant.time - f64::from(age) * self.fps + OFF_BEAT).floor());
        mix(mix(kind, born as i64 as u64), id)
    }

    pub fn liquid(self, particle: &Particle) -> Key {
        self.of(0, particle.id, particle.age)
    }

    pub fn comma(self, particle: &Particle) -> Key {
        self.of(1, particle.id, particle.age)
    }

    pub fn speck(self, id: u64, age: f32) -> Key {
        self.of(2, id, age)
    }

    /// Both sides of a tear keep the key of the point that they were torn from.
    pub fn cloth(drape: &Drape, mut index: usize) -> Key {
        while drape.weave.parents[index] as usize != index {
            index = drape.weave.parents[index] as usize;
        }
        mix(drape.id.key(), index as u64)
    }
}

pub struct Cast {
    pub time: f64,
    pub samples: Vec<Sample>,
    index: ByKey<u32>,
    pub spacing: f64,
    /// For each material.
    pub blurs: Vec<Blur>,
    /// The outline of each comma.
    pub commas: Vec<(Key, Vec<Point>)>,
}

impl Cast {
    /// What is drawn of `record`, which is that of `instant`.
    pub fn drawn(scene: &Scene, instant: Instant, record: &Record) -> Self {
        let (keys, mut commas) = (Keys::new(scene, instant), Vec::new());
        let mut samples = Vec::with_capacity(record.liquid.particles.len());
        let blurs = look::pieces(scene, instant.time.floor() as Frame, record, |piece| match piece {
            Piece::Particle(particle) => samples.push(liquid(keys, particle)),
            Piece::Comma(particle, head, outline) => {
                let (key, radius) = (keys.comma(particle), head.radius as f32);
                samples.push(Sample { key, kind: Kind::Comma, at: head.center, radius, ..liquid(keys, particle) });
                commas.push((key, outline));
            }
        });
        let sketch = |key, kind, at: glam::Vec2, radius| Sample {
            key,
            kind,
            at: widen(at),
            radius,
            weight: 1.0,
            material: None,
        };
        let specks = record.particle_systems.swarms.iter().flat_map(|swarm| &swarm.particles);
        samples.extend(specks.map(|it| sketch(keys.speck(it.id, it.age), Kind::Speck, it.position, it.radius)));
        for (drape, number) in record.cloth.drapes.iter().zip(0..) {
            let radius = drape.weave.spacing as f32;
            let point = |(index, at): (usize, &glam::Vec4)| {
                sketch(Keys::cloth(drape, index), Kind::Cloth(number), glam::Vec2::new(at.x, at.y), radius)
            };
            samples.extend(drape.points.iter().enumerate().map(point));
        }
        Self { blurs, commas, ..Self::of(instant.time, samples, record) }
    }

    /// Every particle of liquid, drawn or not.
    pub fn simulated(scene: &Scene, instant: Instant, record: &Record) -> Self {
        let keys = Keys::new(scene, instant);
        Self::of(instant.time, record.liquid.particles.iter().map(|particle| liquid(keys, particle)).collect(), record)
    }

    fn of(time: f64, samples: Vec<Sample>, record: &Record) -> Self {
        let index = samples.iter().map(|sample| sample.key).zip(0..).collect();
        Self { time, samples, index, spacing: record.liquid.spacing.into(), blurs: Vec::new(), commas: Vec::new() }
    }

    pub fn get(&self, key: Key) -> Option<&Sample> {
        self.index.get(&key).map(|&index| &self.samples[index as usize])
    }

    pub fn push(&mut self, sample: Sample) {
        self.index.insert(sample.key, self.samples.len() as u32);
        self.samples.push(sample);
    }

    /// If the seam of a loop lies between this frame and `time`, gives what stays in its basin the keys that it has on
    /// the far side: other particles take its place there.
    pub fn cross_seam(&mut self, scene: &Scene, records: &Records, time: f64) {
        let Some(lap @ [first, end]) = records.lap() else { return };
        let [own, other] = [self.time, time].map(|time| (time.floor() as Frame - first).div_euclid(end - first));
        if own == other {
            return;
        }
        let (seam, way) = (first + own.max(other) * (end - first), f64::from((other - own).signum()));
        let sides = if own < other { [seam - 1, seam] } else { [seam, seam - 1] };
        let [(Some(near), near_keys), (Some(far), far_keys)] =
            sides.map(|frame| (records.of(frame), Keys::new(scene, Instant { time: frame.into(), lap: Some(lap) })))
        else {
            return;
        };
        let [near_side, far_side] = [(near, near_keys), (far, far_keys)]
            .map(|(record, keys)| ByKey::from_iter(record.liquid.particles.iter().map(|it| (keys.liquid(it), it))));
        let heirs =
            Vec::from_iter(far.liquid.particles.iter().filter(|it| !near_side.contains_key(&far_keys.liquid(it))));
        let places = Neighbours::new(heirs.iter().map(|it| narrow(position(it))), HANDOVER * far.liquid.spacing);
        for sample in self.samples.iter_mut().filter(|sample| !far_side.contains_key(&sample.key)) {
            let Some(particle) = near_side.get(&sample.key) else { continue };
            let to: Point = position(particle) + velocity(particle) * (way / scene.canvas.fps);
            let gap = |index: &usize| position(heirs[*index]).distance_squared(to);
            let heir = places.within(narrow(to)).min_by(|one, other| gap(one).total_cmp(&gap(other)));
            sample.key = heir.map_or(sample.key, |index| far_keys.liquid(heirs[index]));
        }
        // Two may have one heir.
        self.index.clear();
        std::mem::take(&mut self.samples).into_iter().for_each(|sample| {
            if self.get(sample.key).is_none() {
                self.push(sample);
            }
        });
    }
}

fn liquid(keys: Keys, particle: &Particle) -> Sample {
    let (key, at, weight) = (keys.liquid(particle), position(particle), particle.shown_weight());
    Sample { key, kind: Kind::Liquid, at, radius: 0.0, weight, material: Some(particle.liquid) }
}

pub fn narrow(point: Point) -> glam::Vec2 {
    glam::Vec2::new(point.x as f32, point.y as f32)
}

pub fn widen(point: glam::Vec2) -> Point {
    Point::new(point.x.into(), point.y.into())
}

pub fn stored(Vec2 { x, y }: Vec2) -> [f32; 2] {
    [x as f32, y as f32]
}
