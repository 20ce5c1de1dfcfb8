//! What the liquid is doing at each place, on a coarse lattice.

use std::ops::{Add, Mul};

use kurbo::{Point, Vec2};

use super::dials::Dials;
use crate::geom::field::{Field, Lattice};
use crate::look::{patch::Patch, place};
use crate::take::record::Role;

/// Sums over particles: their count, then what `Motion` lists.
#[derive(Clone, Copy, Default)]
struct Sums([f32; 8]);

impl Add for Sums {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] + other.0[index]))
    }
}

impl Mul<f32> for Sums {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self(self.0.map(|sum| sum * factor))
    }
}

/// Means over the particles near a place.
#[derive(Clone, Copy, Default)]
pub struct Motion {
    pub velocity: Vec2,
    pub impact: f64,
    /// The share that a stroke carries.
    pub carried: f64,
    /// The share that a target holds.
    pub gathered: f64,
}

pub struct Flow(Field<Sums>);

impl Flow {
    pub fn of(patch: &Patch, dials: &Dials) -> Self {
        let step = 4.0 * dials.kernel().step;
        let mut sums = Field::filled(Lattice::covering(patch.bounds.inset(step), step), Sums::default());
        for particle in &patch.particles {
            let [x, y] = particle.velocity;
            let [carried, gathered] = [Role::Strand, Role::Gathered].map(|role| f32::from(particle.role == role));
            // Where strands cross, the one on top is the one that shows.
            let weight = 1.0 + 30.0 * f32::from(particle.layer).powi(2);
            sums.deposit(place(particle), Sums([1.0, x, y, particle.impact, carried, gathered, 0.0, 0.0]) * weight);
        }
        Self(sums)
    }

    pub fn lattice(&self) -> Lattice {
        self.0.lattice
    }

    pub fn at(&self, point: Point) -> Motion {
        let sums = self.0.at(point);
        let [_, x, y, impact, carried, gathered, ..] = (sums * sums.0[0].max(1e-6).recip()).0.map(f64::from);
        Motion { velocity: Vec2::new(x, y), impact, carried, gathered }
    }
}
