//! Liquid in groups too far apart to touch, each with fields of its own, so that cost follows the liquid.

use kurbo::{Point, Rect, Vec2};

use super::solids::SolidField;
use super::{Subject, position};
use crate::geom::field::{Field, Lattice};
use crate::take::record::Particle;

/// Particles are grouped in at most this many bins to a side.
const MAX_BINS: f64 = 128.0;
/// Solids are measured to at least this many of the lattice's steps.
const SOLID_REACH: f64 = 3.0;
/// A smeared particle is deposited this many times for each deviation of its half-length, and twice more.
const SMEAR_SAMPLES: f64 = 0.8;
/// Particles keep this many spacings clear of a solid.
const SOLID_GAP: f32 = 0.2;
/// A node that is nearer a solid than that counts as this many steps of its tent lost, at the most.
const MAX_LOST_TENT: f32 = 1.1;

pub struct Cluster<'a> {
    pub particles: Vec<&'a Particle>,
    /// Everything that they can reach.
    pub bounds: Rect,
}

/// Groups particles that each affect the picture up to `reach` away. Any further than that outside `area` are
/// left out.
pub fn clusters<'a>(particles: impl Iterator<Item = &'a Particle>, area: Rect, reach: f64) -> Vec<Cluster<'a>> {
    let side = (2.0 * reach).max(area.size().max_side() / MAX_BINS);
    let [columns, rows] = [area.width(), area.height()].map(|length| (length / side) as u32);
    // With an empty bin on every side, each occupied one has eight neighbours.
    let width = columns as usize + 3;
    let mut bins = vec![Bin::EMPTY; width * (rows as usize + 3)];
    let bin_of = |particle: &'a Particle| {
        let (at, offset) = (particle.drawn_position().into(), (position(particle) - area.origin()) * side.recip());
        let index = ((offset.y as u32).min(rows) as usize + 1) * width + (offset.x as u32).min(columns) as usize + 1;
        bins[index].merge(Bin { count: 1, low: at, high: at });
        (particle, index)
    };
    let binned: Vec<_> =
        particles.filter(|particle| area.inset(reach).contains(position(particle))).map(bin_of).collect();

    let (mut clusters, mut cluster_of) = (Vec::new(), vec![0; bins.len()]);
    for seed in 0..bins.len() {
        if bins[seed].count == 0 {
            continue;
        }
        let (mut front, mut all) = (vec![seed], Bin::EMPTY);
        while let Some(here) = front.pop() {
            if bins[here].count > 0 {
                all.merge(std::mem::replace(&mut bins[here], Bin::EMPTY));
                cluster_of[here] = clusters.len();
                front.extend([here - width, here, here + width].into_iter().flat_map(|row| row - 1..=row + 1));
            }
        }
        let bounds = Rect::new(all.low.x.into(), all.low.y.into(), all.high.x.into(), all.high.y.into());
        clusters.push(Cluster { particles: Vec::with_capacity(all.count), bounds: bounds.inset(reach) });
    }
    binned.into_iter().for_each(|(particle, index)| clusters[cluster_of[index]].particles.push(particle));
    clusters
}

/// The number and the bounds of some particles.
#[derive(Clone, Copy)]
struct Bin {
    count: usize,
    low: glam::Vec2,
    high: glam::Vec2,
}

impl Bin {
    const EMPTY: Self = Self { count: 0, low: glam::Vec2::MAX, high: glam::Vec2::MIN };

    #[inline]
    fn merge(&mut self, other: Self) {
        *self = Self { count: self.count + other.count, low: self.low.min(other.low), high: self.high.max(other.high) };
    }
}

/// How particles are spread into a density.
#[derive(Clone, Copy)]
pub struct Kernel {
    /// The lattice's step.
    pub step: f64,
    /// The Gaussian's deviation.
    pub sigma: f64,
    /// The furthest that a particle is smeared either way.
    pub smear: f64,
}

impl Kernel {
    pub fn reach(&self) -> f64 {
        self.smear + 2.0 * self.sigma + 2.0 * self.step
    }
}

/// The fraction of the plane that a cluster's liquid covers: about 1 inside it, right up to a wall.
pub struct Density {
    pub field: Field,
    pub walls: SolidField,
}

impl Density {
    /// `spread` gives a particle's weight, and how far it is smeared forwards and back.
    pub fn of(cluster: &Cluster, subject: &Subject, kernel: Kernel, spread: impl Fn(&Particle) -> (f32, Vec2)) -> Self {
        let Kernel { step, sigma, smear } = kernel;
        let lattice = Lattice::covering(cluster.bounds, step);
        let walls = subject.solids.on(lattice, smear.max(SOLID_REACH * step));
        let mut field = Field::filled(lattice, 0.0);
        let coverage = (subject.spacing() / step).powi(2) as f32;
        for &particle in &cluster.particles {
            let (at, (weight, half)) = (position(particle), spread(particle));
            if half.hypot2() < step * step {
                field.deposit(at, coverage * weight);
            } else {
                // Never through a wall.
                let length = half.length();
                let clear = f64::from(walls.clearance.at(at)).min(smear).min(length);
                deposit_along(
                    &mut field,
                    at,
                    half * (clear / length),
                    (SMEAR_SAMPLES * clear / sigma) as u32 + 2,
                    coverage * weight,
                );
            }
        }
        // A node gathers particles by a tent one step in radius. A wall that cuts x steps off it takes x²/2 of them.
        let gap = SOLID_GAP * subject.spacing() as f32;
        for ((value, &clearance), open) in field.values.iter_mut().zip(&walls.clearance.values).zip(&walls.open.values)
        {
            let lost = (1.0 - (clearance - gap) / step as f32).clamp(0.0, MAX_LOST_TENT);
            *value *= open / (1.0 - 0.5 * lost * lost);
        }
        // The tent has spread them by a variance of a sixth of a step squared already.
        field.blur((sigma * sigma - step * step / 6.0).max(0.0).sqrt(), &walls.open);
        Self { field, walls }
    }
}

fn deposit_along(field: &mut Field, middle: Point, half: Vec2, count: u32, amount: f32) {
    let stride = half * (2.0 / f64::from(count));
    let first = middle - half + 0.5 * stride;
    (0..count).for_each(|index| field.deposit(first + stride * f64::from(index), amount / count as f32));
}
