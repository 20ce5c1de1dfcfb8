//! The dissolve: liquid thins, opens into lace, and breaks into drops that shrink to nothing.
//!
//! Each particle is given the amount of dissolve that it lasts until. Holes grow round particles picked by their ids,
//! as the cells of a cellular texture (Worley 1996), and drops remain round others, so both travel with the liquid.

use std::collections::HashMap;

use glam::{IVec2, Vec2};
use kurbo::Point;
use rayon::prelude::*;

use crate::geom::ease::smoothstep_between;
use crate::geom::field::{Field, Lattice};
use crate::geom::random;
use crate::look::place;
use crate::scene::Scene;
use crate::scene::kinds::Kind;
use crate::take::record::{Particle, Record};

/// The distance between holes on a film frame, in pixels, and the fewest particles that it may span.
const GRAIN: f32 = 90.0;
const FINEST_GRAIN: f32 = 12.0;
/// The amounts at which the first hole opens, and at which the last strand of lace snaps.
const LACE: [f32; 2] = [0.08, 0.68];
/// A particle's weight falls to nothing over this much dissolve.
const SOFTNESS: f32 = 0.08;

/// The record with `amount` of its liquid dissolved.
pub fn dissolved(record: &Record, scene: &Scene, amount: f32) -> Record {
    let scale = scene.canvas.bounds().size().max_side() as f32 / 1920.0;
    let grain = (GRAIN * scale.max(scale.sqrt())).max(FINEST_GRAIN * record.spacing) * scene.notes.hole_size as f32;
    let key = random::mix(scene.world.seed, random::hash_bytes(b"dissolve"));
    let (bulk, holes) = (bulk(record, scene, 0.2 * grain), Seeds::among(record, key, grain));
    let bulk = |at: Vec2| bulk.at(Point::new(at.x.into(), at.y.into())).min(1.0);
    let thinness = |at: Vec2| ramp(bulk(at), 0.95, 0.7);
    let mut drops = Seeds::among(record, !key, 0.4 * grain);
    // Thin liquid all beads up. In deep liquid, drops are what is left of the lace, so none stays in a hole.
    for seed in drops.squares.values_mut().flatten() {
        let stays = ramp(holes.webbing(seed.at), 0.6, 0.9).max(thinness(seed.at));
        seed.lot = stays * (0.75 + (1.0 - 0.75) * seed.lot);
    }
    let beading = 0.5 * ramp(amount, 0.15, 0.6);
    let thin = |particle: &Particle| {
        let at = Vec2::from(particle.drawn_position());
        let in_lace = (LACE[0] + (LACE[1] - LACE[0]) * holes.webbing(at).powi(2)).min(0.25 + 0.65 * bulk(at).powi(2));
        // It is drawn towards the drop that keeps it longest, as surface tension would draw it.
        let pull = beading * thinness(at);
        let kept = |seed: &Seed| seed.lot - 8.0 * ((1.0 - pull) * seed.at.distance(at) / grain).powi(2);
        let bead = drops.near(at).max_by(|one, other| kept(one).total_cmp(&kept(other)));
        let drawn_in =
            bead.map_or(Vec2::ZERO, |seed| (seed.at - at) * pull * ramp(seed.at.distance(at) / drops.apart, 1.0, 0.7));
        // Spray is drops already, and each goes in its own time.
        let as_spray = (4.0 * particle.alone).min(1.0) * (0.3 + 0.6 * random::unit(key, particle.id));
        let lasts = bead.map_or(0.0, kept).max(in_lace).max(as_spray).clamp(SOFTNESS, 1.0);
        let (left, shift) = (((lasts - amount) / SOFTNESS).min(1.0), Vec2::from(particle.shift) + drawn_in);
        (left > 0.0).then_some(Particle { weight: particle.weight * left, shift: shift.into(), ..*particle })
    };
    record.with_particles(record.particles.par_iter().filter_map(thin).collect())
}

/// Sinks what is drawn for the liquid but not from its particles, since that would stay whole.
pub fn withdraw_dressing(scene: &mut Scene, amount: f64) {
    let left = |value: &f64| value * (1.0 - amount / f64::from(3.0 * LACE[0])).max(0.0);
    scene.materials.iter_mut().for_each(|liquid| liquid.look.cel.crown.change_all(left));
    for element in &mut scene.elements {
        if let Kind::Target(target) = &mut element.kind {
            target.artwork.iter_mut().for_each(|artwork| artwork.reveal.change_all(left));
        }
    }
}

fn ramp(value: f32, from: f32, to: f32) -> f32 {
    smoothstep_between::<f64>(from.into(), to.into(), value.into()) as f32
}

/// The share of the plane that liquid covers within about `sigma`: a half on an edge, and less in anything thin.
fn bulk(record: &Record, scene: &Scene, sigma: f32) -> Field {
    let world = scene.world_bounds();
    let step = f64::from(sigma / 1.5).max(world.size().max_side() / 512.0);
    let lattice = Lattice::covering(world.inset(step), step);
    let open = Field::from_fn(lattice, |node| f32::from(world.contains(node)));
    let mut bulk = Field::filled(lattice, 0.0);
    let share = (record.spacing / step as f32).powi(2);
    record.particles.iter().for_each(|particle| bulk.deposit(place(particle), share * particle.weight));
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
    /// In `0..1`, and the same for life.
    lot: f32,
}

/// Particles picked by their ids to lie about `apart`, filed by place.
struct Seeds {
    squares: HashMap<IVec2, Vec<Seed>>,
    apart: f32,
}

impl Seeds {
    fn among(record: &Record, key: u64, apart: f32) -> Self {
        let (mut squares, chance) = (HashMap::<_, Vec<_>>::new(), (record.spacing / apart).powi(2));
        for particle in &record.particles {
            let (at, lot) = (Vec2::from(particle.drawn_position()), random::unit(key, particle.id) / chance);
            if lot < 1.0 {
                squares.entry((at / apart).floor().as_ivec2()).or_default().push(Seed { at, lot });
            }
        }
        Self { squares, apart }
    }

    /// From 0 on a seed to 1 midway between two, or far from any.
    fn webbing(&self, at: Vec2) -> f32 {
        // Holes of many sizes: a weak one counts as further off.
        let gaps = self.near(at).map(|seed| seed.at.distance(at) / self.apart + 0.25 * seed.lot);
        let [nearest, next] =
            gaps.fold([1.0_f32; 2], |[nearest, next], gap| [nearest.min(gap), next.min(gap.max(nearest))]);
        // Small holes are round, and large ones press against each other.
        (2.0 * nearest / (nearest + next).max(1e-6)).min(1.6 * nearest)
    }

    /// All that are within `apart`, and some more.
    fn near(&self, at: Vec2) -> impl Iterator<Item = &Seed> {
        let corner = (at / self.apart).floor().as_ivec2() - 1;
        (0..9).filter_map(move |index| self.squares.get(&(corner + IVec2::new(index % 3, index / 3)))).flatten()
    }
}
