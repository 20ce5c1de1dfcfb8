//! What the liquid is doing at each place, on a coarse lattice.

use std::ops::{Add, Mul};

use glam::{Vec4, vec4};
use kurbo::{Point, Vec2};

use super::dials::Dials;
use crate::geom::field::{Field, Lattice};
use crate::look::{cluster::Cluster, position};
use crate::take::record::Role;

/// The lattice's step, in those of the density's.
const STEP: f64 = 4.0;
/// A particle counts for 1 + this × its layer², since where strands cross, the upper one is what shows.
const LAYER_WEIGHT: f32 = 30.0;
/// One that has faded away still counts this much, for the shapes that are drawn in its place.
const FADED_WEIGHT: f32 = 0.02;
const MIN_WEIGHT: f32 = 1e-6;

/// Sums over particles: their weight, then what `FlowSample` lists.
#[derive(Clone, Copy, Default)]
struct Sums(Vec4, Vec4);

impl Add for Sums {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Mul<f32> for Sums {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}

/// Means over the particles near a place.
#[derive(Clone, Copy, Default)]
pub struct FlowSample {
    /// The fraction of the plane that they cover. Unlike an outline's length, it doesn't jump as a piece breaks off.
    pub coverage: f64,
    pub velocity: Vec2,
    pub impact: f64,
    /// The fraction that a stroke carries.
    pub carried: f64,
    /// The fraction that a target holds.
    pub gathered: f64,
    /// The fraction that a stroke has thrown off.
    pub thrown: f64,
    /// In seconds, up to 1.
    pub age: f64,
}

pub struct FlowField {
    sums: Field<Sums>,
    /// The fraction of a node's square that one particle covers.
    share: f32,
}

impl FlowField {
    pub fn of(cluster: &Cluster, dials: &Dials) -> Self {
        let step = STEP * dials.kernel().step;
        let mut sums = Field::filled(Lattice::covering(cluster.bounds.inset(step), step), Sums::default());
        for particle in &cluster.particles {
            let [x, y] = particle.velocity;
            let is = |role| f32::from(particle.role == role);
            let weight = particle.weight.max(FADED_WEIGHT) * (1.0 + LAYER_WEIGHT * f32::from(particle.layer).powi(2));
            let roles = vec4(is(Role::Strand), is(Role::Gathered), is(Role::Gob), particle.age.min(1.0));
            sums.deposit(position(particle), Sums(vec4(1.0, x, y, particle.impact), roles) * weight);
        }
        Self { sums, share: (dials.spacing / step).powi(2) as f32 }
    }

    pub fn lattice(&self) -> Lattice {
        self.sums.lattice
    }

    pub fn at(&self, point: Point) -> FlowSample {
        let sums = self.sums.at(point);
        let Sums(motion, roles) = sums * sums.0.x.max(MIN_WEIGHT).recip();
        FlowSample {
            coverage: (sums.0.x * self.share).min(1.0).into(),
            velocity: Vec2::new(motion.y.into(), motion.z.into()),
            impact: motion.w.into(),
            carried: roles.x.into(),
            gathered: roles.y.into(),
            thrown: roles.z.into(),
            age: roles.w.into(),
        }
    }
}
