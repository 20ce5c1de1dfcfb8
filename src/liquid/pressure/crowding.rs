//! Keeps the volume, by a second solve that moves positions only (Kugelstadt et al. 2019).

use fearless_simd::{f32x8, prelude::*};

use super::Projector;
use crate::liquid::conjugate::Patience;
use crate::liquid::grid::{Grid, WET};
use crate::liquid::region::{above, load};
use crate::stage::Stage;
use crate::stage::space::Space;

/// Whatever is left is seen again in the next sub-step, so the solve can be rough.
pub const PATIENCE: Patience = Patience { least_gain: 0.0, most_iterations: 2 };
/// The share of the error that one sub-step mends. All of it at once would keep a resting surface fidgeting.
const MENDED: f32 = 0.5;
/// The most error that counts, as a share of a full cell.
const MOST: f32 = 0.5;
/// Under a source, density beyond this is new liquid, which needs room.
const OVERFULL: f32 = 0.15;

impl Projector {
    /// Sets the crowding solve's right side, and the springs.
    pub(super) fn measure_crowding<S: Simd>(&mut self, simd: S, grid: &Grid, stage: &Stage, space: &Space) {
        let (level, vectors) = (&self.multigrid.levels[0], &mut self.crowding.vectors);
        let ([right], [guess]) = (&mut vectors.residual, &mut vectors.solution);

        level.region.map(
            simd,
            [right, guess],
            #[inline(always)]
            |at, _| {
                let zero = f32x8::splat(simd, 0.0);
                let excess = (load(simd, &grid.density, at) - load(simd, &grid.walls.share, at)).min(MOST);
                // Beside air a cell is rightly short of particles, so there it may only push.
                let mut air = load(simd, &level.leak, at);
                for corner in [at - grid.stride - 1, at - grid.stride + 1, at + grid.stride - 1, at + grid.stride + 1] {
                    air += (1.0 - above(load(simd, &grid.fill, corner), WET))
                        * above(load(simd, &grid.walls.share, corner), 0.6);
                }
                let least = air.simd_gt(0.0).select(zero, zero - MOST);
                [excess.max(least) * above(load(simd, &level.inverse, at), 0.0) * MENDED, zero]
            },
        );
        self.springs.clear();
        for nozzle in &stage.nozzles {
            let reach = nozzle.radius + 1.0;
            for (cell, _) in space
                .cells_near(nozzle.at[0], reach)
                .filter(|(_, corner)| (*corner + 0.5).distance(nozzle.at[0]) < reach)
            {
                // Made room for by velocity, it wells up as a spring does; by a shift it would only appear.
                if level.inverse[cell] > 0.0 && right[cell] > MENDED * OVERFULL {
                    self.springs.push((cell, (right[cell] / MENDED - OVERFULL) / stage.dt));
                    right[cell] = MENDED * OVERFULL;
                }
            }
        }
    }
}
