//! Surface tension, as a jump of pressure across the surface (Kang, Fedkiw and Liu 2000).

use fearless_simd::{f32x8, prelude::*};

use super::grid::{Grid, WET};
use crate::numerics::region::{Region, above, load, ratio};
use crate::stage::walls::Walls;

/// How far from particles the grid must reach for the blurs, in cells.
pub const REACH: usize = 5;
/// Curvature is a second derivative, so it needs a smoother field than the surface does.
pub const CURVATURE_BLURS: usize = 4;
/// Strays too sparse to count as liquid have no surface, so they are drawn up the slope of the smooth fill instead,
/// by this times the tension. It keeps a small drop from boiling away.
const COHESION: f32 = 3.0;

/// Smooths the fill, and sets the jump at each face that the surface crosses.
pub fn find_jumps<S: Simd>(simd: S, grid: &mut Grid, dt: f32) {
    let steps = grid.steps();
    let Grid { region, walls, fill, spare: [smooth, first, second], jump, tension, density, velocity, .. } = grid;
    blur(simd, region, walls, steps, fill, first);
    region.copy(fill, smooth);
    for _ in 0..CURVATURE_BLURS {
        blur(simd, region, walls, steps, smooth, first);
    }
    find_normals(simd, region, walls, steps, smooth, [first, second]);
    for (axis, velocity) in velocity.iter_mut().enumerate() {
        let step = steps[axis];
        region.update(simd, velocity, |at, velocities| {
            for (face, velocity) in (at..).zip(velocities).filter(|(face, _)| fill[*face].max(fill[face - step]) <= WET)
            {
                let tension = (tension[face] + tension[face - step]) / (density[face] + density[face - step]).max(1e-6);
                *velocity += COHESION * dt * tension * (smooth[face] - smooth[face - step]) * walls.open[axis][face];
            }
        });
    }
    let curvature = smooth;
    find_curvature(simd, region, steps, [first, second], curvature);
    for (jump, step) in jump.iter_mut().zip(steps) {
        region.update(simd, jump, |at, jumps| {
            for (cell, jump) in (at..).zip(jumps) {
                let (wet, dry, sign) = match (fill[cell - step] > WET, fill[cell] > WET) {
                    (true, false) => (cell - step, cell, 1.0),
                    (false, true) => (cell, cell - step, -1.0),
                    _ => {
                        *jump = 0.0;
                        continue;
                    }
                };
                let fraction = (fill[wet] - WET) / (fill[wet] - fill[dry]);
                let curvature = curvature[wet] + (curvature[dry] - curvature[wet]) * fraction;
                *jump = sign * dt * curvature.clamp(-1.0, 1.0) * tension[wet] / density[wet].max(1e-6);
            }
        });
    }
}

/// [1 2 1] along each axis, as a flow through open faces, so that nothing blurs into a wall or across it.
pub fn blur<S: Simd>(
    simd: S,
    region: &Region,
    walls: &Walls,
    steps: [usize; 2],
    values: &mut [f32],
    spare: &mut [f32],
) {
    let along = |axis: usize, from: &[f32], to: &mut [f32]| {
        let (open, step) = (&walls.open[axis], steps[axis]);
        region.map(
            simd,
            [to],
            #[inline(always)]
            |at, _| {
                [load(simd, from, at)
                    + (rise(simd, open, from, at + step, step) - rise(simd, open, from, at, step)) * 0.25]
            },
        );
    };
    along(0, values, spare);
    along(1, spare, values);
}

/// The part of the inward unit normal that crosses each face. It is 0 on a wall, so the surface meets walls squarely.
pub fn find_normals<S: Simd>(
    simd: S,
    region: &Region,
    walls: &Walls,
    steps: [usize; 2],
    field: &[f32],
    normals: [&mut [f32]; 2],
) {
    region.map(
        simd,
        normals,
        #[inline(always)]
        |at, mut normals| {
            for (axis, other) in [(0, 1), (1, 0)] {
                let through = rise(simd, &walls.open[axis], field, at, steps[axis]);
                let mut along = f32x8::splat(simd, 0.0);
                for face in [at, at + steps[other], at - steps[axis], at - steps[axis] + steps[other]] {
                    along += rise(simd, &walls.open[other], field, face, steps[other]) * 0.25;
                }
                normals[axis] = ratio(through, (through * through + along * along + 1e-6).sqrt());
            }
            normals
        },
    );
}

pub fn find_curvature<S: Simd>(
    simd: S,
    region: &Region,
    steps: [usize; 2],
    [first, second]: [&[f32]; 2],
    curvature: &mut [f32],
) {
    region.map(
        simd,
        [curvature],
        #[inline(always)]
        |at, _| {
            [(load(simd, first, at) - load(simd, first, at + 1))
                + (load(simd, second, at) - load(simd, second, at + steps[1]))]
        },
    );
}

/// How much `values` rises across the faces from `at` on, where they are open.
#[inline(always)]
fn rise<S: Simd>(simd: S, open: &[f32], values: &[f32], at: usize, step: usize) -> f32x8<S> {
    (load(simd, values, at) - load(simd, values, at - step)) * above(load(simd, open, at), 0.0)
}
