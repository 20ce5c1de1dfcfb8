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

    #[inline]
    fn add(mut self, other: Self) -> Self {
        self.0.iter_mut().zip(&other.0).for_each(|(sum, other)| *sum += other);
        self
    }
}

impl Mul<f32> for Sums {
    type Output = Self;

    #[inline]
    fn mul(mut self, factor: f32) -> Self {
        self.0.iter_mut().for_each(|sum| *sum *= factor);
        self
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
    /// The share that a stroke has thrown off.
    pub thrown: f64,
    /// In seconds, up to 1.
    pub age: f64,
}

pub struct Flow(Field<Sums>);

impl Flow {
    pub fn of(patch: &Patch, dials: &Dials) -> Self {
        let step = 4.0 * dials.kernel().step;
        let mut sums = Field::filled(Lattice::covering(patch.bounds.inset(step), step), Sums::default());
        for particle in &patch.particles {
            let [x, y] = particle.velocity;
            let is = |role| f32::from(particle.role == role);
            // Where strands cross, the one on top is the one that shows.
            let weight = 1.0 + 30.0 * f32::from(particle.layer).powi(2);
            sums.deposit(
                place(particle),
                Sums([
                    1.0,
                    x,
                    y,
                    particle.impact,
                    is(Role::Strand),
                    is(Role::Gathered),
                    is(Role::Gob),
                    particle.age.min(1.0),
                ]) * weight,
            );
        }
        Self(sums)
    }

    pub fn lattice(&self) -> Lattice {
        self.0.lattice
    }

    pub fn at(&self, point: Point) -> Motion {
        let sums = self.0.at(point);
        let mean = |index: usize| f64::from(sums.0[index] / sums.0[0].max(1e-6));
        Motion {
            velocity: Vec2::new(mean(1), mean(2)),
            impact: mean(3),
            carried: mean(4),
            gathered: mean(5),
            thrown: mean(6),
            age: mean(7),
        }
    }
}
