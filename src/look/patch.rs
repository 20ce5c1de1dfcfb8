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

/// Groups particles that each affect the picture up to `reach` away.
pub fn patches<'a>(particles: impl Iterator<Item = &'a Particle> + Clone, reach: f64) -> Vec<Patch<'a>> {
    let Some(bounds) = bounds_of(particles.clone()) else { return Vec::new() };
    let tile = (2.0 * reach).max(bounds.size().max_side() / 256.0);
    // With an empty tile on every side, each occupied one has eight neighbours.
    let [width, height] = [bounds.width(), bounds.height()].map(|side| (side / tile) as usize + 4);
    let tile_of = |particle: &Particle| {
        let offset = (place(particle) - bounds.origin()) * tile.recip();
        (offset.y as u32 as usize + 1) * width + offset.x as u32 as usize + 1
    };
    let mut counts = vec![0; width * height];
    particles.clone().for_each(|particle| counts[tile_of(particle)] += 1);

    let mut group_of = vec![usize::MAX; counts.len()];
    let mut groups = Vec::new();
    for seed in 0..counts.len() {
        if counts[seed] == 0 {
            continue;
        }
        let (mut front, mut size) = (vec![seed], 0);
        while let Some(here) = front.pop() {
            if counts[here] > 0 {
                size += std::mem::take(&mut counts[here]);
                group_of[here] = groups.len();
                front.extend([here - width, here, here + width].into_iter().flat_map(|row| row - 1..=row + 1));
            }
        }
        groups.push(Vec::with_capacity(size));
    }
    particles.for_each(|particle| groups[group_of[tile_of(particle)]].push(particle));
    let patch = |particles: Vec<&'a Particle>| {
        Some(Patch { bounds: bounds_of(particles.iter().copied())?.inset(reach), particles })
    };
    groups.into_iter().filter_map(patch).collect()
}

fn bounds_of<'a>(particles: impl Iterator<Item = &'a Particle>) -> Option<Rect> {
    let (mut low, mut high) = ([f32::MAX; 2], [f32::MIN; 2]);
    for at in particles.map(Particle::drawn_position) {
        for axis in 0..2 {
            low[axis] = if at[axis] < low[axis] { at[axis] } else { low[axis] };
            high[axis] = if at[axis] > high[axis] { at[axis] } else { high[axis] };
        }
    }
    (low[0] <= high[0]).then(|| Rect::new(low[0].into(), low[1].into(), high[0].into(), high[1].into()))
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
