//! The simulated liquid of the instant that is drawn, as its sculpts have left it.

use kurbo::{Circle, Point, Vec2};
use rayon::prelude::*;

use super::cast::{ByKey, Key, Keys, Kind, Sample, stored};
use super::lines;
use super::stack::Stack;
use super::strain::Strains;
use crate::geom::field::{Field, Lattice};
use crate::geom::random::mix;
use crate::liquid::particles::Particles;
use crate::look::corrected::{Guide, LiquidWarp, Moved, Touched};
use crate::look::tuning::Smoothstep;
use crate::look::{position, velocity};
use crate::take::record::{Particle, Record};

/// How strongly a redrawn edge draws the outline, by its weight. Part of the way, the particles know better.
const GUIDING: Smoothstep = Smoothstep(0.35, 0.95);
/// How far liquid counts as reshaped, by its distortion. That is felt this many spacings away.
const RESHAPED: Smoothstep = Smoothstep(0.02, 0.3);
const RESHAPED_REACH: f64 = 5.0;
/// Particles that cover less than this are left out.
const FAINTEST: f64 = 0.01;

pub struct Liquid {
    stack: Stack,
    keys: Keys,
    strains: Strains,
    added: Vec<Particle>,
    /// For each material.
    guides: Vec<Vec<Guide>>,
    reshaped: Option<Field>,
    touched: Touched,
}

impl Liquid {
    /// `None` if nothing of it is moved. `now` is the record of the stack's first cast.
    pub fn new(stack: Stack, keys: Keys, now: &Record, materials: usize) -> Option<Self> {
        let (cast, touched) = (&stack.casts[0], Touched::default());
        let (own, added) = cast.samples.split_at(now.liquid.particles.len());
        let moved = own.par_iter().map(|sample| (sample, stack.moved(sample.key, cast.time))).collect();
        let is_unseen = |key: Key| stack.casts[1..].iter().any(|cast| cast.get(key).is_none());
        let strains = Strains::of(moved, cast.spacing, is_unseen);

        let mut hosts = ByKey::from_iter(stack.hosts.values().map(|&key| (key, None)));
        for (sample, particle) in own.iter().zip(&now.liquid.particles).filter(|_| !added.is_empty()) {
            hosts.entry(sample.key).and_modify(|host| *host = Some(particle));
        }
        let particle = |sample: &Sample| {
            let Sample { at, weight, material, key, .. } = stack.sculpted(cast, sample);
            let plain = Particle { weight: 1.0, liquid: material?, ..Particle::default() };
            let host = stack.hosts.get(&key).and_then(|host| hosts[host]).unwrap_or(&plain);
            let (id, position, weight) = (kin(host.id, key), stored(at.to_vec2()), weight * host.weight);
            (weight > 0.0).then_some(Particle { id, position, shift: [0.0; 2], weight, alone: 0.0, ..*host })
        };
        let added = Vec::from_iter(added.iter().filter(|sample| sample.kind == Kind::Added).filter_map(particle));
        touched.add_points(added.iter().map(position));

        let mut guides = vec![Vec::new(); materials];
        for line in &stack.lines {
            let points = line.keys.iter().filter_map(|&key| cast.get(key)).map(|sample| stack.sculpted(cast, sample));
            let points = Vec::from_iter(points.map(|point| (point.at, GUIDING.at(point.weight.into()))));
            if points.iter().any(|point| point.1 > 0.0) {
                touched.add_points(points.iter().map(|point| point.0));
                guides[usize::from(line.material)].push(Guide { points, reach: line.reach });
            }
        }
        let distorted = own.iter().filter_map(|sample| {
            let strain = strains.get(sample.key)?;
            Some((sample.at + strain.moved.by, RESHAPED.at(strain.distortion()) as f32))
        });
        let drawn = added.iter().map(|particle| (position(particle), particle.weight));
        let reshaped = spread(distorted.chain(drawn).filter(|it| it.1 > 0.0).collect(), cast.spacing);
        let commas = stack.casts[1..].iter().flat_map(|cast| &cast.commas);
        let moves_commas = commas.filter_map(|comma| stack.moved(comma.0, cast.time)).any(|it| it != Moved::default());
        let is_moved =
            moves_commas || !strains.is_empty() || !added.is_empty() || guides.iter().any(|it| !it.is_empty());
        is_moved.then_some(Self { stack, keys, strains, added, guides, reshaped, touched })
    }

    fn time(&self) -> f64 {
        self.stack.casts[0].time
    }
}

/// At each node, the greatest of the values near it.
fn spread(values: Vec<(Point, f32)>, spacing: f64) -> Option<Field> {
    let step = RESHAPED_REACH * spacing;
    let lattice = Lattice::covering(lines::bounds(values.iter().map(|it| it.0))?.inset(2.0 * step), step);
    let mut field = Field::filled(lattice, 0.0_f32);
    for (at, value) in values {
        for (index, weight) in lattice.corners(at) {
            field.values[index] = field.values[index].max(value * (4.0 * weight).min(1.0));
        }
    }
    Some(field)
}

/// A new id, of the same maker as `id`.
fn kin(id: u64, key: u64) -> u64 {
    id >> Particles::SERIAL_BITS << Particles::SERIAL_BITS | mix(id, key) >> (u64::BITS - Particles::SERIAL_BITS)
}

impl LiquidWarp for Liquid {
    fn particles(&self, particles: &mut dyn Iterator<Item = &Particle>, material: u8, joins: bool) -> Vec<Particle> {
        let (spacing, mut touched) = (self.stack.casts[0].spacing, Vec::<Point>::new());
        let mut all = Vec::with_capacity(self.stack.casts[0].samples.len());
        for particle in particles {
            let Some(strain) = self.strains.get(self.keys.liquid(particle)) else {
                all.push(*particle);
                continue;
            };
            let (moved, left) = (strain.moved, (1.0 + strain.moved.gain).max(0.0));
            let shifted = |offset: Vec2| {
                let shift = Vec2::new(particle.shift[0].into(), particle.shift[1].into()) + moved.by + offset;
                Particle { shift: stored(shift), velocity: stored(moved.turned(velocity(particle))), ..*particle }
            };
            touched.extend([position(particle), position(particle) + moved.by]);
            if !joins {
                all.extend((left > 0.5).then(|| shifted(Vec2::ZERO)));
                continue;
            }
            all.extend(strain.parts(spacing).filter(|part| part.2 * left > FAINTEST).map(|(cell, offset, share)| {
                let id =
                    if cell == [0; 2] { particle.id } else { kin(particle.id, mix(cell[0] as u64, cell[1] as u64)) };
                Particle { id, weight: particle.weight * (share * left) as f32, ..shifted(offset) }
            }));
        }
        all.extend(self.added.iter().filter(|it| it.liquid == material && (joins || it.weight > 0.5)));
        self.touched.add_points(touched);
        all
    }

    fn comma(&self, particle: &Particle, head: Circle, loose: bool) -> Moved {
        let key = self.keys.comma(particle);
        let of_liquid = |key: Key| self.strains.get(key).map(|strain| strain.moved).unwrap_or_default();
        if !loose {
            let own = self.stack.casts[0]
                .samples
                .iter()
                .filter(|it| it.kind == Kind::Liquid && it.material == Some(particle.liquid));
            let gap = |sample: &&Sample| sample.at.distance_squared(head.center);
            let Some(nearest) = own.min_by(|one, other| gap(one).total_cmp(&gap(other))) else {
                return Moved::default();
            };
            let (moved, offset) = (of_liquid(nearest.key), head.center - nearest.at);
            return Moved { by: moved.by + moved.turned(offset) * libm::exp(moved.growth) - offset, ..moved };
        }
        match self.stack.moved(key, self.time()) {
            Some(moved) => moved,
            None if self.stack.casts[1..].iter().any(|cast| cast.get(key).is_some()) => Moved::default(),
            None => of_liquid(self.keys.liquid(particle)),
        }
    }

    fn guides(&self, material: u8) -> &[Guide] {
        &self.guides[usize::from(material)]
    }

    fn reshaped(&self, at: Point) -> f64 {
        self.reshaped.as_ref().map_or(0.0, |field| field.at(at).into())
    }

    fn touched(&self) -> &Touched {
        &self.touched
    }
}
