//! The dissolve: liquid tears along its motion into slivers, which break into drops that shrink to nothing.
//!
//! Each particle is given the amount of dissolve that it lasts until. Slits open round particles picked by their ids,
//! and drops remain round others, so both travel with the liquid.

pub mod gas;
mod slits;

use std::collections::HashMap;

use glam::{IVec2, Vec2};
use kurbo::Point;
use rayon::prelude::*;

use crate::geom::ease::smoothstep_between;
use crate::geom::field::{Field, Lattice};
use crate::geom::random;
use crate::look::position;
use crate::look::tuning::{mark_scale, settings};
use crate::scene::Scene;
use crate::scene::kinds::Kind;
use crate::take::record::{Particle, Record};
use slits::Course;

settings! {
    /// Lengths are in grains: about the distance between slits. Amounts are of the dissolve, from 0 to 1.
    LACE: LaceSettings {
        /// A grain in pixels on a film frame, and the fewest particle spacings that it may span.
        grain: f32 = 90.0,
        min_grain: f32 = 12.0,
        /// The step of the lattice that slits are measured on, and the most steps to a side.
        slit_step: f32 = 0.04,
        max_slit_steps: f64 = 1024.0,
        /// Liquid lasts no longer than the first of these, plus the second times the square of its bulk.
        by_bulk: [f32; 2] = [0.4, 0.5],
        /// The blur that bulk is measured over, its lattice's steps to one deviation, and the most to a side.
        bulk_sigma: f32 = 0.2,
        steps_per_sigma: f32 = 1.5,
        max_steps: f64 = 512.0,
        /// A smoothstep by the most bulk there or this far to either side, since the edge of deep liquid is not thin.
        thin: [f32; 2] = [0.95, 0.7],
        thin_reach: f32 = 0.25,
        /// A particle's weight falls to nothing over this amount.
        softness: f32 = 0.08,
        /// Artwork has gone by this amount.
        artwork_gone: f64 = 0.24,
    }
}

settings! {
    /// The drops that are left when the lace has gone.
    BEAD: BeadSettings {
        spacing: f32 = 0.42,
        /// The furthest along the motion that one keeps liquid.
        reach: f32 = 0.8,
        /// A smoothstep by the amount at which a slit reaches it: in deep liquid a drop is what is left of a sliver.
        in_lace: [f32; 2] = [0.45, 0.7],
        /// Distances along the motion count this many times less.
        stretch: f32 = 2.5,
        /// The least amount that a whole drop lasts until; the rest is random.
        min_life: f32 = 0.75,
        /// Liquid at a distance d from a drop goes sooner than it by this times d².
        falloff: f32 = 10.0,
        /// Thin liquid is drawn up to this fraction of the way to its drop, in smoothsteps by the amount and by its
        /// distance over `reach`.
        pull: f32 = 0.5,
        /// Along the motion it is drawn this fraction as far.
        pull_along: f32 = 0.3,
        pulling: [f32; 2] = [0.15, 0.6],
        in_reach: [f32; 2] = [1.0, 0.7],
        /// Liquid is wholly spray once it has flown alone for this many seconds. Spray lasts until the first of these,
        /// plus a random part of the second.
        spray_seconds: f32 = 0.25,
        spray_life: [f32; 2] = [0.3, 0.6],
    }
}

/// The record with `amount` of its liquid and its gas dissolved.
pub fn dissolved(record: &Record, scene: &Scene, amount: f32) -> Record {
    let grain = LACE.grain * mark_scale(&scene.canvas) as f32;
    let grain = grain.max(LACE.min_grain * record.liquid.spacing) * scene.notes.hole_size as f32;
    let key = random::mix(scene.world.seed, random::hash_bytes(b"dissolve"));
    let (bulk, world) = (bulk(record, scene, LACE.bulk_sigma * grain), scene.world_bounds());
    let gravity = scene.world.gravity.at(record.frame.into()).map(|part| part as f32);
    let course = Course::of(record, &bulk, grain, gravity.into());
    let step = f64::from(LACE.slit_step * grain).max(world.size().max_side() / LACE.max_slit_steps);
    let slits = slits::reached(record, &course, Lattice::covering(world, step), key, grain);
    let bulk = |at: Vec2| bulk.at(point(at)).min(1.0);
    let thinness = |at: Vec2| {
        let aside = course.at(at).perp() * LACE.thin_reach * grain;
        eased(LACE.thin, bulk(at).max(bulk(at + aside)).max(bulk(at - aside)))
    };
    let mut drops = Seeds::among(record, !key, BEAD.spacing * grain, BEAD.reach * grain);
    for seed in drops.squares.values_mut().flatten() {
        let stays = eased(BEAD.in_lace, slits.at(point(seed.at))).max(thinness(seed.at));
        seed.value = stays * (BEAD.min_life + (1.0 - BEAD.min_life) * seed.value);
    }
    let beading = BEAD.pull * eased(BEAD.pulling, amount);
    let thin = |particle: &Particle| {
        let at = Vec2::from(particle.drawn_position());
        let in_lace = slits.at(point(at)).min(LACE.by_bulk[0] + LACE.by_bulk[1] * bulk(at).powi(2));
        // It is drawn towards the drop that keeps it longest, as surface tension would draw it.
        let pull = beading * thinness(at);
        let along = course.at(at);
        let squashed = |seed: &Seed, by: f32| seed.at - at - along * along.dot(seed.at - at) * (1.0 - by);
        let in_reach = |seed: &Seed| eased(BEAD.in_reach, seed.at.distance(at) / drops.reach);
        let kept = |seed: &Seed| {
            let gap = squashed(seed, BEAD.stretch.recip()).length() * (1.0 - pull) / grain;
            (seed.value - BEAD.falloff * gap * gap) * in_reach(seed)
        };
        let bead = drops.near(at).max_by(|one, other| kept(one).total_cmp(&kept(other)));
        let towards = |seed: &Seed| squashed(seed, BEAD.pull_along) * pull * in_reach(seed);
        let spray_life = BEAD.spray_life[0] + BEAD.spray_life[1] * random::unit(key, particle.id);
        let as_spray = (particle.alone / BEAD.spray_seconds).min(1.0) * spray_life;
        let lasts = bead.map_or(0.0, kept).max(in_lace).max(as_spray).clamp(LACE.softness, 1.0);
        let left = ((lasts - amount) / LACE.softness).min(1.0);
        let shift = Vec2::from(particle.shift) + bead.map_or(Vec2::ZERO, towards);
        (left > 0.0).then_some(Particle { weight: particle.weight * left, shift: shift.into(), ..*particle })
    };
    let mut record = record.with_particles(record.liquid.particles.par_iter().filter_map(thin).collect());
    gas::wear(&mut record.gas.markers, scene, amount);
    record
}

/// Takes away artwork. It is not drawn from particles, so it would stay whole.
pub fn withdraw_artwork(scene: &mut Scene, amount: f64) {
    let left = |value: &f64| value * (1.0 - amount / LACE.artwork_gone).max(0.0);
    for element in &mut scene.elements {
        if let Kind::Target(target) = &mut element.kind {
            target.artwork.iter_mut().for_each(|artwork| artwork.reveal.change_all(left));
        }
    }
}

fn point(at: Vec2) -> Point {
    Point::new(at.x.into(), at.y.into())
}

/// A smoothstep from 0 at `from` to 1 at `to`.
fn eased([from, to]: [f32; 2], x: f32) -> f32 {
    smoothstep_between::<f64>(from.into(), to.into(), x.into()) as f32
}

/// The fraction of the plane that liquid covers within about `sigma`: a half on an edge, and less in anything thin.
fn bulk(record: &Record, scene: &Scene, sigma: f32) -> Field {
    let world = scene.world_bounds();
    let step = f64::from(sigma / LACE.steps_per_sigma).max(world.size().max_side() / LACE.max_steps);
    let lattice = Lattice::covering(world.inset(step), step);
    let open = Field::from_fn(lattice, |node| f32::from(world.contains(node)));
    let mut bulk = Field::filled(lattice, 0.0);
    let coverage = (record.liquid.spacing / step as f32).powi(2);
    record.liquid.particles.iter().for_each(|particle| bulk.deposit(position(particle), coverage * particle.weight));
    bulk.values.iter_mut().zip(&open.values).for_each(|(value, open)| *value *= open);
    bulk.blur(sigma.into(), &open);
    // Liquid goes on past the world's edge, so that a pool thins from its surface and not from its walls.
    let inside = world.inset(-step.min(0.5 * world.size().min_side()));
    Field::from_fn(lattice, |node| {
        bulk.at((node.x.clamp(inside.x0, inside.x1), node.y.clamp(inside.y0, inside.y1)).into())
    })
}

struct Seed {
    at: Vec2,
    /// A random number in `0..1` that is the same for life. A drop's becomes the amount that it lasts until.
    value: f32,
}

/// Particles picked by their ids, filed by place in squares `reach` wide.
struct Seeds {
    squares: HashMap<IVec2, Vec<Seed>>,
    reach: f32,
}

impl Seeds {
    fn among(record: &Record, key: u64, apart: f32, reach: f32) -> Self {
        let (mut squares, chance) = (HashMap::<_, Vec<_>>::new(), (record.liquid.spacing / apart).powi(2));
        for particle in &record.liquid.particles {
            let (at, value) = (Vec2::from(particle.drawn_position()), random::unit(key, particle.id) / chance);
            if value < 1.0 {
                squares.entry((at / reach).floor().as_ivec2()).or_default().push(Seed { at, value });
            }
        }
        Self { squares, reach }
    }

    /// All that are within `reach`, and some more.
    fn near(&self, at: Vec2) -> impl Iterator<Item = &Seed> {
        let corner = (at / self.reach).floor().as_ivec2() - 1;
        (0..9).filter_map(move |index| self.squares.get(&(corner + IVec2::new(index % 3, index / 3)))).flatten()
    }
}
