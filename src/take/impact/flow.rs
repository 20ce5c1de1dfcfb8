//! One record's liquid on a coarse grid, as what stands in pools and what is loose.

use glam::Vec2;
use kurbo::Rect;

use super::grid::{Means, Squares, square};
use super::scale::Scale;
use super::solids::Solids;
use crate::geom::ease::smoothstep_between;
use crate::geom::field::{Field, Lattice};
use crate::geom::sites::extent;
use crate::stage::space::{rect, widen};
use crate::take::record::{Particle, Role};

/// Liquid comes loose as it flies from one of these times to the other. The crest of a wave is weightless for less.
const LOOSENING: [f32; 2] = [0.04, 0.14];
/// Liquid that is too young to have flown that long is loose if it is faster than this.
const LAUNCHED: f32 = 300.0;
/// Posed liquid comes loose as it dives at one of these speeds to the other, and so may splash.
const DIVING: [f32; 2] = [150.0, 300.0];

/// Liquid is deep where it fills this much of the square within `DEPTH` of a place.
const DEEP: f32 = 0.88;
const DEPTH: f32 = 36.0;
/// A place is in a hollow if deep liquid stands over it to both sides, within this distance.
const HOLLOW: f32 = 420.0;

/// Some of what is in a square.
#[derive(Clone, Copy, Default)]
pub struct Matter {
    /// The fraction of the square that it fills. The others are multiplied by this.
    pub fill: f32,
    pub moment: Vec2,
    pub momentum: Vec2,
}

impl Matter {
    #[inline]
    pub fn add(&mut self, fill: f32, at: Vec2, velocity: Vec2) {
        *self =
            Self { fill: self.fill + fill, moment: self.moment + at * fill, momentum: self.momentum + velocity * fill };
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            fill: self.fill + other.fill,
            moment: self.moment + other.moment,
            momentum: self.momentum + other.momentum,
        }
    }

    pub fn centre(&self) -> Vec2 {
        self.moment / self.fill.max(f32::EPSILON)
    }

    pub fn velocity(&self) -> Vec2 {
        self.momentum / self.fill.max(f32::EPSILON)
    }
}

/// Each number is summed over the square's particles, times the fraction of it that each fills.
#[derive(Clone, Copy, Default)]
pub struct Square {
    pub standing: Matter,
    pub loose: Matter,
    pub steered: f32,
    pub thrown: f32,
    /// Counts 1 for each that has been churned.
    pub churned: f32,
    pub impact: f32,
    /// That of any one of its particles.
    pub material: u8,
}

impl Square {
    pub fn all(&self) -> Matter {
        self.standing.join(self.loose)
    }
}

pub struct Flow {
    pub squares: Field<Square>,
    pub standing: Means,
}

/// The lattice round all of `places` that are watched, with an empty rim.
pub fn lattice_round(places: impl Iterator<Item = Vec2>, scale: &Scale) -> Lattice {
    let (low, high) = extent(places);
    let is_watched = low.cmple(high).all() && rect([low, high]).overlaps(scale.watched);
    let area = if is_watched { rect([low, high]).intersect(scale.watched) } else { Rect::ZERO };
    Lattice::covering(area.inset(f64::from(scale.step)), scale.step.into())
}

pub fn is_steered(particle: &Particle) -> bool {
    matches!(particle.role, Role::Strand | Role::Gathered | Role::Posed)
}

impl Flow {
    pub fn of(particles: &[Particle], lattice: Lattice, scale: &Scale) -> Self {
        let (mut squares, places) = (Field::filled(lattice, Square::default()), Squares::of(lattice));
        let (share, [early, late]) = ((scale.spacing / scale.step).powi(2), LOOSENING.map(|time| time * scale.time));
        for particle in particles {
            let (at, velocity) = (Vec2::from(particle.position), Vec2::from(particle.velocity));
            let Some(square) = places.index(at).map(|index| &mut squares.values[index]) else { continue };
            if particle.role == Role::Free && particle.flown <= early && particle.age >= late {
                square.standing.add(share, at, velocity);
            } else {
                let loose = match particle.role {
                    Role::Free if particle.age < late && velocity.length() > LAUNCHED * scale.speed => 1.0,
                    Role::Free => smoothstep_between(early, late, particle.flown),
                    Role::Strand | Role::Gob => 1.0,
                    Role::Posed => smoothstep_between(DIVING[0], DIVING[1], -velocity.dot(scale.up) / scale.speed),
                    Role::Gathered => 0.0,
                };
                let steered = f32::from(is_steered(particle));
                square.loose.add(share * loose, at, velocity);
                square.standing.add(share * (1.0 - loose) * (1.0 - steered), at, velocity);
                square.steered += share * steered;
            }
            square.thrown += share * particle.thrown;
            square.churned += if particle.churned > 0.0 { share } else { 0.0 };
            square.impact += share * particle.impact;
            square.material = particle.liquid;
        }
        Self { standing: Means::of(&squares.map(|square| square.standing.fill), scale.watched), squares }
    }

    /// Whether a place is well inside a pool. A film on a solid is nowhere deep.
    pub fn is_deep(&self, at: Vec2, scale: &Scale) -> bool {
        self.standing.at(at, (DEPTH * scale.length).max(1.5 * scale.step)) > DEEP
    }

    /// Whether a place is down in a trough or a cavity, where the liquid in front would hide a splash.
    pub fn is_sunken(&self, at: Vec2, solids: &Solids, scale: &Scale) -> bool {
        let is_banked = |side: Vec2| {
            let steps = (solids.room(at + scale.step * scale.up, side, HOLLOW * scale.length) / scale.step) as u32;
            (1..=steps).any(|steps| self.is_deep(at + side * (steps as f32 * scale.step), scale))
        };
        is_banked(scale.up.perp()) && is_banked(-scale.up.perp())
    }

    pub fn near(&self, at: Vec2, reach: f32) -> impl Iterator<Item = &Square> {
        self.squares.lattice.nodes_in(square(at, reach)).map(|(index, _)| &self.squares.values[index])
    }

    pub fn standing_near(&self, at: Vec2, reach: f32) -> Matter {
        self.near(at, reach).map(|square| square.standing).fold(Matter::default(), Matter::join)
    }

    /// The material of the standing liquid nearest to `at`, within `reach`.
    pub fn material_near(&self, at: Vec2, reach: f32) -> Option<u8> {
        let gap = |square: &&Square| widen(square.standing.centre()).distance(widen(at));
        let standing = self.near(at, reach).filter(|square| square.standing.fill > 0.5);
        standing.min_by(|one, other| gap(one).total_cmp(&gap(other))).map(|square| square.material)
    }
}
