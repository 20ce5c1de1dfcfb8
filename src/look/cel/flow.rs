//! What the liquid is doing at each place, on a coarse lattice.

use std::ops::{Add, Mul};

use glam::{Vec4, vec4};
use kurbo::{Point, Vec2};

use super::dials::Dials;
use crate::geom::field::{Field, Lattice};
use crate::geom::fit::direction;
use crate::look::tuning::{Smoothstep, settings};
use crate::look::{cluster::Cluster, position};
use crate::take::record::Role;

/// The lattice's step, in those of the density's.
const STEP: f64 = 4.0;
/// A particle counts for 1 + this × its layer², since where strands cross, the upper one is what shows.
const LAYER_WEIGHT: f32 = 30.0;
/// One that has faded away still counts this much, for the shapes that are drawn in its place.
const FADED_WEIGHT: f32 = 0.02;
const MIN_WEIGHT: f32 = 1e-6;

settings! {
    STREAMLINE: StreamlineSettings {
        /// How far it follows the flow, rather than run straight on: by the coverage, and by the cosine of the turn,
        /// which is sharp at a crossing.
        covered: Smoothstep = Smoothstep(0.0, 0.2),
        smooth: Smoothstep = Smoothstep(0.3, 0.8),
        /// A stream's width is measured at this many places either side, this far apart.
        probes: i32 = 5,
        probe: f64 = 24.0,
    }
}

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
    /// The fraction that a target or a pose holds.
    pub gathered: f64,
    /// The fraction that a stroke has thrown off.
    pub thrown: f64,
    /// In seconds, up to 1.
    pub age: f64,
}

/// One place on a streamline.
pub struct Step {
    pub at: Point,
    /// Downstream, at length 1.
    pub heading: Vec2,
    /// Half a stride back towards where the streamline was started.
    pub flow: FlowSample,
}

/// A smooth line upstream from some place.
pub struct Course(Vec<Point>);

impl Course {
    /// From its start at 0 to its end at 1, by a quadratic B-spline.
    pub fn at(&self, fraction: f64) -> Point {
        let (points, last) = (&self.0, self.0.len() - 1);
        let middle = ((fraction * last as f64).round() as usize).clamp(1, last - 1);
        let [before, at, after] = [middle - 1, middle, middle + 1].map(|index| points[index].to_vec2());
        let t = fraction * last as f64 - middle as f64 + 0.5;
        let inside = t.clamp(0.0, 1.0);
        let (leaving, arriving) = (at - before, after - at);
        (at - leaving * (0.5 * (1.0 - inside).powi(2) - t.min(0.0))
            + arriving * (0.5 * inside * inside + (t - 1.0).max(0.0)))
        .to_point()
    }
}

/// A stream's section through some place.
pub struct Across {
    /// As far as the probes reach.
    pub width: f64,
    /// Towards the nearer edge, at length 1 there and 0 in the middle.
    pub outwards: Vec2,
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
            let roles =
                vec4(is(Role::Strand), is(Role::Gathered) + is(Role::Posed), is(Role::Gob), particle.age.min(1.0));
            sums.deposit(position(particle), Sums(vec4(1.0, x, y, particle.impact), roles) * weight);
        }
        Self { sums, share: (dials.spacing / step).powi(2) as f32 }
    }

    pub fn lattice(&self) -> Lattice {
        self.sums.lattice
    }

    /// The streamline that leads to `from`, where the liquid has `velocity`, by the midpoint rule. It runs straight on
    /// past the liquid, and downstream if `stride` is negative.
    pub fn upstream(&self, from: Point, velocity: Vec2, stride: f64) -> impl Iterator<Item = Step> {
        let (mut at, mut heading) = (from, direction(velocity));
        std::iter::repeat_with(move || {
            let flow = self.at(at - heading * (0.5 * stride));
            let found = direction(flow.velocity);
            let followed = STREAMLINE.covered.at(flow.coverage) * STREAMLINE.smooth.at(found.dot(heading));
            heading = direction(heading.lerp(found, followed));
            at -= heading * stride;
            Step { at, heading, flow }
        })
    }

    /// The same for `length`, in at least two `strides`.
    pub fn course(&self, from: Point, velocity: Vec2, length: f64, strides: usize) -> Course {
        let steps = self.upstream(from, velocity, length / strides as f64).take(strides);
        Course([from].into_iter().chain(steps.map(|step| step.at)).collect())
    }

    pub fn across(&self, at: Point, heading: Vec2, unit: f64) -> Across {
        let probe = heading.turn_90() * (STREAMLINE.probe * unit);
        let coverage = |index: i32| f64::from((self.sums.at(at + probe * f64::from(index)).0.x * self.share).min(1.0));
        let own = 0.5 * coverage(0);
        let [left, right] = [-1, 1].map(|way| own + (1..=STREAMLINE.probes).map(|it| coverage(way * it)).sum::<f64>());
        let lopsided = (left - right) / (left + right).max(f64::EPSILON);
        Across { width: (left + right) * STREAMLINE.probe * unit, outwards: heading.turn_90() * lopsided }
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
