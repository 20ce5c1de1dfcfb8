//! Lets liquid part from solids. A plain solve holds it there by suction, so that it hangs from ceilings.

use fearless_simd::prelude::*;

use super::Pressure;
use super::matrix::Matrix;
use crate::liquid::grid::Grid;
use crate::numerics::region::load;
use crate::stage::Stage;
use crate::stage::space::Space;

/// A solid pulls on a cell whose pressure is below zero by this many cells of depth, and this many tolerances.
const SUCTION_DEPTH: f32 = 0.25;
const SUCTION_TOLERANCES: f32 = 20.0;
/// A fully wet solid holds on against this many more cells of depth.
const CLINGING_DEPTH: f32 = 16.0;
/// A wall is a ceiling if its normal points down by more than this.
const OVERHANG: f32 = 0.1;

/// The cells that a solid pulls on, which should be air. Thick liquid clings, and the canvas's floor and sides are left
/// out: liquid seldom leaves them, and each release costs a second solve.
pub fn released<S: Simd>(
    simd: S,
    solved: &Pressure,
    grid: &Grid,
    matrix: &Matrix,
    stage: &Stage,
    space: &Space,
) -> Vec<usize> {
    let (pressure, walls, down) = (solved.solve.solution(), &grid.walls, stage.gravity.normalize_or_zero());
    let suction = -SUCTION_DEPTH * stage.gravity.length() * stage.dt - SUCTION_TOLERANCES * solved.tolerance;
    let is_sucked = |cell: usize| (pressure[cell] < suction) & (walls.open_fraction[cell] < 1.0);
    let lets_go = |cell: usize| {
        let touches = walls.sides(cell).into_iter().any(|(axis, face, _)| walls.open[axis][face] < 1.0);
        let on_obstacle = || stage.obstacles.iter().any(|solid| solid.distance(space.corner(cell) + 0.5) < 1.0);
        let wetness = stage.obstacles.finish_at(space.corner(cell) + 0.5, 1.0).unwrap_or_default().wetness;
        let clings = pressure[cell] > suction - wetness * CLINGING_DEPTH * stage.gravity.length() * stage.dt;
        touches && !clings && grid.viscosity[cell] == 0.0 && (walls.outward(cell).dot(down) > OVERHANG || on_obstacle())
    };
    let tiles = matrix.wet().with_any(
        simd,
        #[inline(always)]
        |at| load(simd, pressure, at).simd_lt(suction) & load(simd, &walls.open_fraction, at).simd_lt(1.0),
    );
    let mut released: Vec<usize> = tiles.cells().filter(|&cell| is_sucked(cell) && lets_go(cell)).collect();
    if !released.is_empty() {
        // In a sealed body only differences of pressure mean anything.
        let mut sealed: Vec<usize> = matrix.sealed.cells().collect();
        sealed.sort_unstable();
        released.retain(|cell| sealed.binary_search(cell).is_err());
    }
    released
}
