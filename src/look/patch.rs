//! Liquid in groups too far apart to touch, each with fields of its own, so that cost follows the liquid.

use kurbo::{Point, Rect, Vec2};

use super::solids::Walls;
use super::{Subject, place};
use crate::geom::field::{Field, Lattice};
use crate::take::record::Particle;

pub struct Patch<'a> {
    pub particles: Vec<&'a Particle>,
    /// Everything that they can reach.
    pub bounds: Rect,
}

/// Groups particles that each affect the picture up to `reach` away. Any further than that outside `area` are
/// left out.
pub fn patches<'a>(particles: impl Iterator<Item = &'a Particle>, area: Rect, reach: f64) -> Vec<Patch<'a>> {
    let side = (2.0 * reach).max(area.size().max_side() / 128.0);
    let [columns, rows] = [area.width(), area.height()].map(|length| (length / side) as u32);
    // With an empty tile on every side, each occupied one has eight neighbours.
    let width = columns as usize + 3;
    let mut tiles = vec![Tile::EMPTY; width * (rows as usize + 3)];
    let file = |particle: &'a Particle| {
        let (at, offset) = (particle.drawn_position().into(), (place(particle) - area.origin()) * side.recip());
        let index = ((offset.y as u32).min(rows) as usize + 1) * width + (offset.x as u32).min(columns) as usize + 1;
        tiles[index].take_in(Tile { count: 1, low: at, high: at });
        (particle, index)
    };
    let filed: Vec<_> = particles.filter(|particle| area.inset(reach).contains(place(particle))).map(file).collect();

    let (mut patches, mut patch_of) = (Vec::new(), vec![0; tiles.len()]);
    for seed in 0..tiles.len() {
        if tiles[seed].count == 0 {
            continue;
        }
        let (mut front, mut all) = (vec![seed], Tile::EMPTY);
        while let Some(here) = front.pop() {
            if tiles[here].count > 0 {
                all.take_in(std::mem::replace(&mut tiles[here], Tile::EMPTY));
                patch_of[here] = patches.len();
                front.extend([here - width, here, here + width].into_iter().flat_map(|row| row - 1..=row + 1));
            }
        }
        let bounds = Rect::new(all.low.x.into(), all.low.y.into(), all.high.x.into(), all.high.y.into());
        patches.push(Patch { particles: Vec::with_capacity(all.count), bounds: bounds.inset(reach) });
    }
    filed.into_iter().for_each(|(particle, index)| patches[patch_of[index]].particles.push(particle));
    patches
}

/// The number and the bounds of some particles.
#[derive(Clone, Copy)]
struct Tile {
    count: usize,
    low: glam::Vec2,
    high: glam::Vec2,
}

impl Tile {
    const EMPTY: Self = Self { count: 0, low: glam::Vec2::MAX, high: glam::Vec2::MIN };

    #[inline]
    fn take_in(&mut self, other: Self) {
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

/// The share of the plane that a patch's liquid covers: about 1 inside it, right up to a wall.
pub struct Density {
    pub field: Field,
    pub walls: Walls,
}

impl Density {
    /// `spread` gives a particle's weight, and how far it is smeared forwards and back.
    pub fn of(patch: &Patch, subject: &Subject, kernel: Kernel, spread: impl Fn(&Particle) -> (f32, Vec2)) -> Self {
        let Kernel { step, sigma, smear } = kernel;
        let lattice = Lattice::covering(patch.bounds, step);
        let walls = subject.solids.on(lattice, smear.max(3.0 * step));
        let mut field = Field::filled(lattice, 0.0);
        let share = (subject.spacing() / step).powi(2) as f32;
        for &particle in &patch.particles {
            let (at, (weight, half)) = (place(particle), spread(particle));
            if half.hypot2() < step * step {
                field.deposit(at, share * weight);
            } else {
                // Never through a wall.
                let length = half.length();
                let room = f64::from(walls.clearance.at(at)).min(smear).min(length);
                deposit_along(&mut field, at, half * (room / length), (0.8 * room / sigma) as u32 + 2, share * weight);
            }
        }
        // Beside a wall, only part of a node's tent can hold particles, which keep a little clear of it.
        let gap = 0.2 * subject.spacing() as f32;
        for ((value, &clearance), open) in field.values.iter_mut().zip(&walls.clearance.values).zip(&walls.open.values)
        {
            let covered = (1.0 - (clearance - gap) / step as f32).clamp(0.0, 1.1);
            *value *= open / (1.0 - 0.5 * covered * covered);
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
