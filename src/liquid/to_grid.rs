//! Particles to grid, with the affine transfer of Jiang et al. 2015 (APIC).

use fearless_simd::{f32x4, f32x8, i32x4, prelude::*};
use glam::Vec2;
use rayon::prelude::*;

use super::grid::{Grid, Sums};
use super::particles::{Duty, Motion, Particles, Tag};
use super::region::{LANES, around, load, ratio};
use crate::stage::material::Material;

/// Rows of particles to a task. A particle reaches one row up and down, so every other band can run at once.
const BAND: usize = 4;

/// Where a particle stands among the left faces and among the top faces.
pub struct Footing {
    /// The column and row of the left face before it, and those of the top face.
    pub corners: [i32; 4],
    /// How far past each it is.
    pub shares: [f32; 4],
}

impl Footing {
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, at: Vec2) -> Self {
        let at = f32x4::load_array(simd, [at.x, at.y, at.x, at.y]) - f32x4::load_array(simd, [0.0, 0.5, 0.5, 0.0]);
        let corners: i32x4<S> = at.to_int();
        Self { corners: corners.to_array(), shares: (at - corners.to_float::<f32x4<S>>()).to_array() }
    }
}

/// Adds every particle that is not a ghost to the grid's sums. They must be sorted, and `mass` is that of one.
pub fn scatter<S: Simd>(
    simd: S,
    grid: &mut Grid,
    particles: &Particles,
    row_starts: &[usize],
    materials: &[Material],
    mass: f32,
) {
    let stride = grid.stride;
    let centres: Vec<[f32; 4]> = materials
        .iter()
        .map(|material| [1.0, 1.0, material.viscosity, material.tension].map(|lane| lane * mass))
        .collect();
    for first_row in [BAND, 2 * BAND] {
        let bands = grid.sums[(first_row - 1) * stride..]
            .chunks_exact_mut(2 * BAND * stride)
            .zip((first_row..).step_by(2 * BAND));
        let bands: Vec<_> = bands.filter(|(_, row)| row_starts[*row] < row_starts[row + BAND]).collect();
        bands.into_par_iter().with_max_len(1).for_each(|(sums, row)| {
            let range = row_starts[row]..row_starts[row + BAND];
            let band = particles.motions[range.clone()].iter().zip(&particles.tags[range]);
            simd.vectorize(
                #[inline(always)]
                || {
                    for (motion, tag) in band {
                        if !tag.duty.is_ghost() {
                            deposit(simd, sums, row - 1, stride, (motion, tag), centres[usize::from(tag.liquid)]);
                        }
                    }
                },
            );
        });
    }
}

#[inline(always)]
fn deposit<S: Simd>(
    simd: S,
    sums: &mut [Sums],
    top: usize,
    stride: usize,
    (motion, tag): (&Motion, &Tag),
    mut centre: [f32; 4],
) {
    let vector = |lanes: [f32; 4]| f32x4::load_array(simd, lanes);
    let Footing { corners, shares: [ux, uy, vx, vy] } = Footing::of(simd, motion.position);
    let index = |column: i32, row: i32| (row as usize - top) * stride + column as usize;
    let (left, above, middle) =
        (index(corners[0], corners[1]), index(corners[2], corners[3]), index(corners[2], corners[1]));

    // Both components at once, in the lanes: momentum and mass of the left faces, and then of the top faces.
    let ([du, dv], mass) = (motion.gradients, centre[0]);
    let (across, down) = (vector([ux, ux, vx, vx]), vector([uy, uy, vy, vy]));
    let (per_column, per_row) = (vector([du.x, 0.0, dv.x, 0.0]), vector([du.y, 0.0, dv.y, 0.0]));
    let first = vector([motion.velocity.x, 1.0, motion.velocity.y, 1.0]) - per_column * across - per_row * down;
    let lower = down * mass;
    for (step, weight, value) in [(0, mass - lower, first), (stride, lower, first + per_row)] {
        let right = weight * across;
        let pair = [((weight - right) * value).to_array(), (right * (value + per_column)).to_array()];
        for (cell, lanes) in sums[left + step..][..2].iter_mut().zip(pair) {
            (cell[0], cell[1]) = (cell[0] + lanes[0], cell[1] + lanes[1]);
        }
        for (cell, lanes) in sums[above + step..][..2].iter_mut().zip(pair) {
            (cell[2], cell[3]) = (cell[2] + lanes[2], cell[3] + lanes[3]);
        }
    }

    if !matches!(tag.duty, Duty::Free) {
        centre[1] = 0.0;
    }
    let lower = vector(centre) * uy;
    for (step, value) in [(0, vector(centre) - lower), (stride, lower)] {
        let right = value * vx;
        for (cell, value) in sums[middle + step..][..2].iter_mut().zip([value - right, right]) {
            (f32x4::from_slice(simd, &cell[4..]) + value).store_slice(&mut cell[4..]);
        }
    }
}

/// Turns the sums into velocities, and adds `kick` to them. A face with no mass borrows from its neighbours.
pub fn normalise<S: Simd>(simd: S, grid: &mut Grid, kick: Vec2) {
    let Grid { region, sums, mass: [mass_u, mass_v], spare: [momentum_u, momentum_v, _], density, stride, .. } = grid;
    region.map(
        simd,
        [momentum_u, mass_u, momentum_v, mass_v, density],
        #[inline(always)]
        |at, _| {
            let mut rows = [f32x8::splat(simd, 0.0); LANES];
            for (row, cell) in rows.iter_mut().zip(&sums[at..at + LANES]) {
                *row = f32x8::load_array_ref(simd, cell);
            }
            let [momentum_u, mass_u, momentum_v, mass_v, density, ..] = transpose(rows);
            [momentum_u, mass_u, momentum_v, mass_v, density]
        },
    );
    for axis in 0..2 {
        let (momentum, mass, stride) = (&grid.spare[axis], &grid.mass[axis], *stride);
        region.map(
            simd,
            [&mut grid.before[axis], &mut grid.velocity[axis]],
            #[inline(always)]
            |at, _| {
                let own = load(simd, mass, at);
                let has_mass = own.simd_gt(1e-12);
                let momentum = has_mass.select(load(simd, momentum, at), around(simd, momentum, at, stride));
                let before = ratio(momentum, has_mass.select(own, around(simd, mass, at, stride)));
                [before, before + kick[axis]]
            },
        );
    }
}

/// Swaps the rows and columns of an 8 x 8 block, by three perfect shuffles.
#[inline(always)]
pub fn transpose<S: Simd>(mut rows: [f32x8<S>; 8]) -> [f32x8<S>; 8] {
    for _ in 0..3 {
        let old = rows;
        for pair in 0..4 {
            (rows[2 * pair], rows[2 * pair + 1]) = old[pair].interleave(old[pair + 4]);
        }
    }
    rows
}
