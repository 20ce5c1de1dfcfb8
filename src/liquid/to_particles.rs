//! Grid to particles: new velocities by a blend of APIC and FLIP (Zhu and Bridson 2005), then the midpoint rule.

use fearless_simd::{f32x4, f32x8, prelude::*};
use glam::Vec2;
use rayon::prelude::*;

use super::collide::Surroundings;
use super::grid::{FREE_MASS, Grid, WET};
use super::particles::{Duty, Motion, Particles, Tag};
use super::sort::GRAIN;
use super::to_grid::Footing;
use crate::stage::Stage;
use crate::stage::space::Space;

/// No particle goes faster, in px/s: a crushed film could otherwise ask for endless sub-steps.
const SPEED_LIMIT: f64 = 60_000.0;
/// Spray has no pressure to resolve, so it may cross this many times more cells in a sub-step than the body.
const SPRAY_ALLOWANCE: f32 = 3.0;
/// Particles in one pass of each stage: few enough to stay in the nearest cache, and independent of each other, so
/// that the processor overlaps their loads.
const BATCH: usize = 64;
/// Liquid is slow if a fall of this many seconds would give it its speed.
const SLOW: f32 = 0.05;
/// A cell less full than this is at the surface.
const DEEP: f32 = 0.96;

/// Moves every particle through the sub-step. Returns the speed that the next one must be short enough for.
pub fn advect<S: Simd>(simd: S, particles: &mut Particles, grid: &Grid, stage: &Stage, space: &Space) -> f32 {
    let (surroundings, limit) = (Surroundings::of(stage, space), space.length(SPEED_LIMIT));
    let tasks = particles.motions.par_chunks_mut(GRAIN).zip(particles.tags.par_chunks_mut(GRAIN));
    let fastest = tasks.map(|(motions, tags)| {
        simd.vectorize(
            #[inline(always)]
            || {
                let (mut fastest, mut legs) = (0.0f32, [Leg::default(); BATCH]);
                for (motions, tags) in motions.chunks_mut(BATCH).zip(tags.chunks_mut(BATCH)) {
                    for ((motion, tag), leg) in motions.iter_mut().zip(&mut *tags).zip(&mut legs) {
                        *leg = if tag.duty.is_ghost() {
                            fly(motion, tag, grid, stage, space)
                        } else {
                            take_velocity(simd, motion, tag, grid, stage)
                        };
                    }
                    for ((motion, tag), leg) in motions.iter_mut().zip(tags).zip(&legs) {
                        let velocity = if leg.on_grid {
                            midpoint_velocity(simd, motion.position, leg.velocity, grid, stage.dt, space)
                        } else {
                            leg.velocity
                        };
                        surroundings.carry(motion, tag, motion.position + velocity * stage.dt + leg.shift);
                        let squared = motion.velocity.length_squared();
                        if squared > limit * limit {
                            motion.velocity *= limit / squared.sqrt();
                        }
                        let squared =
                            squared * if tag.immersed { 1.0 } else { 1.0 / (SPRAY_ALLOWANCE * SPRAY_ALLOWANCE) };
                        // Written so that a NaN comes through, to be reported.
                        fastest = if squared <= fastest { fastest } else { squared };
                    }
                }
                fastest
            },
        )
    });
    let fastest = fastest.reduce(|| 0.0, |a, b| if a.is_nan() || a > b { a } else { b }).sqrt();
    if fastest > limit { limit } else { fastest }
}

/// How a particle sets out.
#[derive(Clone, Copy, Default)]
struct Leg {
    velocity: Vec2,
    shift: Vec2,
    on_grid: bool,
}

#[inline(always)]
fn take_velocity<S: Simd>(simd: S, motion: &mut Motion, tag: &mut Tag, grid: &Grid, stage: &Stage) -> Leg {
    let footing = Footing::of(simd, motion.position);
    let cell = footing.corners[3] as usize * grid.stride + footing.corners[0] as usize;
    tag.immersed = grid.fill[cell] > WET
        || grid.fill[cell - 1]
            .max(grid.fill[cell + 1])
            .max(grid.fill[cell - grid.stride].max(grid.fill[cell + grid.stride]))
            > WET;

    let [value, per_column, per_row] = interpolate(simd, grid, &footing);
    let (value, per_column, per_row) = (value.to_array(), per_column.to_array(), per_row.to_array());
    let pair = |lanes: [f32; 8], lane: usize| Vec2::new(lanes[lane], lanes[lane + 4]);
    let (velocity, material) = (pair(value, 0), &stage.materials[usize::from(tag.liquid)]);
    let kept = material.kept[usize::from(grid.fill[cell] < DEEP)];
    motion.velocity = velocity + (motion.velocity + pair(value, 1) - velocity) * kept.flip;

    if matches!(tag.duty, Duty::Free) {
        motion.velocity *= 1.0 - material.settling * repose(velocity, pair(value, 1), stage);
    }

    let (along_x, along_y) = (pair(per_column, 0), pair(per_row, 0));
    let (shear, turn) = (0.5 * (along_x.y + along_y.x) * kept.strain, 0.5 * (along_x.y - along_y.x));
    motion.gradients =
        [Vec2::new(along_x.x * kept.strain, shear - turn), Vec2::new(shear + turn, along_y.y * kept.strain)];
    Leg { velocity, shift: pair(value, 2), on_grid: true }
}

/// Near 1 for liquid that is slow and held up against gravity, and 0 for liquid that is fast or falling. Eddies in
/// two dimensions last for ever, where real ones break up, so without a drag on these a pool would never rest.
#[inline(always)]
fn repose(velocity: Vec2, change: Vec2, stage: &Stage) -> f32 {
    let weight = stage.gravity.length_squared();
    let held_up = (weight - change.dot(stage.gravity) / stage.dt).min(weight).max(0.0);
    held_up / (weight + velocity.length_squared() / (SLOW * SLOW) + 1e-12)
}

/// Where the grid has no velocity half a step on, the particle's first one stands in.
#[inline(always)]
fn midpoint_velocity<S: Simd>(simd: S, from: Vec2, first: Vec2, grid: &Grid, dt: f32, space: &Space) -> Vec2 {
    let midpoint = (from + first * (0.5 * dt)).max(space.world[0]).min(space.world[1]);
    let lanes = interpolate(simd, grid, &Footing::of(simd, midpoint))[0].to_array();
    Vec2::new(lanes[0], lanes[4]) + first * (1.0 - Vec2::new(lanes[3], lanes[7]))
}

/// The bilinear blend of both faces' samples, and its slopes along each axis.
#[inline(always)]
fn interpolate<S: Simd>(simd: S, grid: &Grid, footing: &Footing) -> [f32x8<S>; 3] {
    let Footing { corners, shares } = footing;
    let left = corners[1] as usize * grid.stride + corners[0] as usize;
    let top = corners[3] as usize * grid.stride + corners[2] as usize;
    let mut rows = [[f32x8::splat(simd, 0.0); 2]; 2];
    for (row, step) in rows.iter_mut().zip([0, grid.stride]) {
        let (lefts, tops) = (&grid.samples[left + step..][..2], &grid.samples[top + step..][..2]);
        for column in 0..2 {
            row[column] =
                f32x4::from_slice(simd, &lefts[column][..4]).combine(f32x4::from_slice(simd, &tops[column][4..]));
        }
    }
    let across = f32x4::splat(simd, shares[0]).combine(f32x4::splat(simd, shares[2]));
    let down = f32x4::splat(simd, shares[1]).combine(f32x4::splat(simd, shares[3]));
    let slopes = [rows[0][1] - rows[0][0], rows[1][1] - rows[1][0]];
    let (upper, lower) = (rows[0][0] + slopes[0] * across, rows[1][0] + slopes[1] * across);
    [upper + (lower - upper) * down, slopes[0] + (slopes[1] - slopes[0]) * down, lower - upper]
}

/// A ghost feels only gravity. A gob is liquid like any other again once it has flown into some.
fn fly(motion: &mut Motion, tag: &mut Tag, grid: &Grid, stage: &Stage, space: &Space) -> Leg {
    motion.velocity += stage.gravity * stage.dt;
    motion.gradients = [Vec2::ZERO; 2];
    let mut leg = Leg { velocity: motion.velocity, shift: Vec2::ZERO, on_grid: false };
    tag.immersed = !matches!(tag.duty, Duty::Gob { .. });
    if let Duty::Gob { shaping, time_left } = &mut tag.duty {
        leg.shift = *shaping * time_left.min(stage.dt);
        *time_left = (*time_left - stage.dt).max(0.0);
        if grid.sums[space.cell_at(motion.position + leg.velocity * stage.dt)][FREE_MASS] > WET {
            tag.duty = Duty::Free;
        }
    }
    leg
}
