//! Decides which cells are liquid, and where between their centres the surface lies.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::grid::{Grid, WET};
use crate::numerics::region::{above, around, load, ratio};
use crate::stage::walls::Walls;

/// A cell whose tent is less open than this is on a bank.
const CLEAR: f32 = 0.95;
/// The nearest that the surface is taken to be to a liquid cell's centre. Much more, and a pool never quite rests.
/// Much less, and rounding makes a surface that runs through the centres spit.
const NEAREST: f32 = 5e-4;
/// A cell less full than this is at the surface.
const DEEP: f32 = 0.96;
/// A thin cell among neighbours this full is a gap between particles, not a bubble.
const ENCLOSED: f32 = 0.62;
/// A bank cell that is more open than this sees enough particles of its own.
const SELF_JUDGING: f32 = 0.6;
/// A bank takes the fill of a clear cell up to this many cells away, unless the two differ by more than this.
const LEVEL_REACH: usize = 6;
const FILM_CONTRAST: f32 = 0.45;

/// Sets each cell's fill from the density of particles.
pub fn find_fill<S: Simd>(simd: S, grid: &mut Grid, gravity: Vec2) {
    let stride = grid.stride;
    let Grid { region, fill, density, walls, .. } = grid;
    let level = if gravity == Vec2::ZERO { None } else { Some(usize::from(gravity.x.abs() > gravity.y.abs())) };
    region.update(
        simd,
        fill,
        #[inline(always)]
        |at, fills| {
            let open_fraction = load(simd, &walls.open_fraction, at);
            let (own, near) = (ratio(load(simd, density, at), open_fraction), around(simd, density, at, stride) * 0.25);
            (own.simd_le(WET) & near.simd_gt(ENCLOSED)).select(near, own).min(1.0).store_slice(fills);
            if open_fraction.simd_lt(CLEAR).any_true() {
                for (cell, fill) in (at..).zip(fills).filter(|(cell, _)| walls.open_fraction[*cell] < CLEAR) {
                    *fill = bank_fill(cell, density, walls, level);
                }
            }
        },
    );
}

/// A cell beside a solid sees too few particles to judge by, so it asks its neighbours, but only through open faces.
fn bank_fill(cell: usize, density: &[f32], walls: &Walls, level: Option<usize>) -> f32 {
    let (mut near, mut near_open_fraction, mut is_open) = (0.0, 0.0, false);
    for (axis, face, beyond) in walls.sides(cell).into_iter().filter(|&(axis, face, _)| walls.open[axis][face] > 0.0) {
        let open = walls.open[axis][face];
        (near, near_open_fraction, is_open) =
            (near + open * density[beyond], near_open_fraction + open * walls.open_fraction[beyond], true);
    }
    if !is_open || near + density[cell] == 0.0 {
        return 0.0;
    }
    let open_fraction = walls.open_fraction[cell];
    let own = if open_fraction > SELF_JUDGING {
        density[cell] / open_fraction
    } else {
        (density[cell] + near) / (open_fraction + near_open_fraction).max(1e-6)
    };
    // At rest the surface is level, so the nearest clear cell across gravity knows where it is.
    let beside = level
        .and_then(|axis| clear_cell_beside(cell, axis, walls))
        .map(|clear| density[clear] / walls.open_fraction[clear]);
    // A film that runs down the bank has air beside it, and is liquid all the same.
    beside.filter(|beside| (beside.min(1.0) - own.min(1.0)).abs() < FILM_CONTRAST).unwrap_or(own).min(1.0)
}

fn clear_cell_beside(cell: usize, axis: usize, walls: &Walls) -> Option<usize> {
    let mut fronts = [Some(cell); 2];
    for _ in 0..LEVEL_REACH {
        for (way, front) in fronts.iter_mut().enumerate() {
            *front = front
                .map(|cell| walls.sides(cell)[2 * axis + way])
                .filter(|&(_, face, _)| walls.open[axis][face] > 0.0)
                .map(|side| side.2);
            if front.is_some_and(|cell| walls.open_fraction[cell] >= CLEAR) {
                return *front;
            }
        }
    }
    None
}

/// Sets each face's coefficient by the ghost fluid method (Gibou et al. 2002): pressure is zero on the surface itself.
/// Also sets each cell's depth.
pub fn find_coefficients<S: Simd>(simd: S, grid: &mut Grid) {
    let ([mut left, mut top], mut depth) = (std::mem::take(&mut grid.coefficient), std::mem::take(&mut grid.depth));
    let (fill, steps) = (&grid.fill[..], grid.steps());
    grid.region.map(
        simd,
        [&mut left, &mut top, &mut depth],
        #[inline(always)]
        |at, mut outputs| {
            let here = load(simd, fill, at);
            let mut fullest = here;
            for (axis, step) in steps.into_iter().enumerate() {
                let there = load(simd, fill, at - step);
                let (wetter, drier) = (here.max(there), here.min(there));
                let coefficient = ((wetter - drier) / (wetter - WET).max(1e-9)).max(1.0).min(1.0 / NEAREST);
                let coefficient = if grid.mass_density.is_empty() {
                    coefficient
                } else {
                    coefficient / grid.face_density(simd, at, step)
                };
                outputs[axis] = coefficient * above(wetter, WET) * above(load(simd, &grid.walls.open[axis], at), 0.0);
                fullest = fullest.max(there).max(load(simd, fill, at + step));
            }
            outputs[2] = above(fullest, WET) + above(here, DEEP);
            outputs
        },
    );
    (grid.coefficient, grid.depth) = ([left, top], depth);
}
