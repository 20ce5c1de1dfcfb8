//! Keeps the volume, by a second solve that moves positions only (Kugelstadt et al. 2019).

use fearless_simd::{f32x8, prelude::*};

use super::Solve;
use super::coupling::Coupling;
use super::gradient::Push;
use super::matrix::Matrix;
use crate::interrupt::Interrupt;
use crate::liquid::grid::{Grid, WET};
use crate::numerics::conjugate::StoppingCriteria;
use crate::numerics::region::{above, load};
use crate::stage::Stage;
use crate::stage::space::Space;

/// Whatever is left is seen again in the next sub-step, so the solve can be rough.
const STOP: StoppingCriteria = StoppingCriteria::after(2);
/// The fraction of the error that one sub-step mends. All of it at once would keep a resting surface fidgeting.
const MENDED: f32 = 0.5;
/// The most error that counts, as a fraction of a full cell.
const MOST: f32 = 0.5;
/// Under a source, density beyond this is new liquid, which needs room.
const OVERFULL: f32 = 0.15;

/// Sets `shift` to what evens out the density. It leaves the surplus in `springs` to them.
pub(super) fn even_out<S: Simd>(
    simd: S,
    solve: &mut Solve,
    grid: &Grid,
    matrix: &Matrix,
    springs: &[(usize, f32)],
    shift: [&mut [f32]; 2],
) {
    let (level, [right], [guess]) = (matrix.finest(), &mut solve.vectors.residual, &mut solve.vectors.solution);
    level.region.map(
        simd,
        [right, guess],
        #[inline(always)]
        |at, _| {
            let zero = f32x8::splat(simd, 0.0);
            let excess = (load(simd, &grid.density, at) - load(simd, &grid.walls.open_fraction, at)).min(MOST);
            // Beside air a cell is rightly short of particles, so there it may only push.
            let mut air = load(simd, &level.leak, at);
            for corner in [at - grid.stride - 1, at - grid.stride + 1, at + grid.stride - 1, at + grid.stride + 1] {
                air += (1.0 - above(load(simd, &grid.fill, corner), WET))
                    * above(load(simd, &grid.walls.open_fraction, corner), 0.6);
            }
            let least = air.simd_gt(0.0).select(zero, zero - MOST);
            [excess.max(least) * above(load(simd, &level.inverse, at), 0.0) * MENDED, zero]
        },
    );
    for cavity in &grid.cavities {
        let unknowns = cavity.cells.iter().filter(|&&cell| level.inverse[cell] > 0.0);
        unknowns.for_each(|&cell| right[cell] = -cavity.closed * grid.walls.open_fraction[cell]);
    }
    // A pose keeps its own density.
    grid.sources.iter().for_each(|&(cell, _)| right[cell] = 0.0);
    springs.iter().for_each(|&(cell, _)| right[cell] = MENDED * OVERFULL);
    solve.run(simd, matrix, &Coupling::default(), STOP, &Interrupt::never());
    Push { potential: solve.solution(), faces: None, tension: false, cling: false }.apply(simd, grid, shift);
}

/// The overfull cells under sources, with the divergence that makes room in each. Made room for by velocity, new
/// liquid wells up as a spring does; by a shift it would only appear.
pub fn springs(grid: &Grid, matrix: &Matrix, stage: &Stage, space: &Space) -> Vec<(usize, f32)> {
    let mut cells = Vec::new();
    for nozzle in &stage.nozzles {
        let (at, reach) = (nozzle.at[0], nozzle.radius + 1.0);
        let under = space.cells_near(at, reach).filter(|(_, corner)| (*corner + 0.5).distance(at) < reach);
        cells.extend(under.map(|(cell, _)| cell).filter(|&cell| matrix.finest().inverse[cell] > 0.0));
    }
    cells.sort_unstable();
    cells.dedup();
    let surplus = |cell: usize| (grid.density[cell] - grid.walls.open_fraction[cell]).min(MOST) - OVERFULL;
    cells.into_iter().map(|cell| (cell, surplus(cell) / stage.dt)).filter(|&(_, rate)| rate > 0.0).collect()
}
