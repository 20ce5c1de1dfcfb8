//! Lets eddies break up, as they do in three dimensions and never in two.
//!
//! Vorticity that is being strained is lost at a rate in proportion to the strain, as in Smagorinsky's model (1963).
//! The flow that it induced is taken away as the curl of a stream function that is zero on every surface and solid.
//! That moves no surface and keeps momentum. Waves and falling liquid have no vorticity and rigid spin has no strain, so
//! they are left alone.

use fearless_simd::{f32x8, prelude::*};

use super::SolveError;
use super::grid::{Grid, WET};
use crate::interrupt::Interrupt;
use crate::numerics::conjugate::StoppingCriteria;
use crate::numerics::grid_system::GridVectors;
use crate::numerics::multigrid::level::Level;
use crate::numerics::multigrid::{Multigrid, Workspace};
use crate::numerics::region::{above, around, load, ratio};
use crate::stage::Stage;
use crate::stage::space::Space;
use crate::stage::walls::HALF_OPEN;

/// The rate at which vorticity is lost, over the rate of strain.
const DECAY: f32 = 0.15;
/// They change slowly beside a sub-step, so they are damped only this often, in seconds.
const INTERVAL: f32 = 1.0 / 40.0;
/// What is left is seen again next time, so the solve can be rough.
const STOP: StoppingCriteria = StoppingCriteria::after(1);
/// A loss of vorticity under this, in radians a second each second, is not worth a solve.
const FAINTEST: f32 = 1.0;

/// Its unknowns are at the cells' top left corners.
pub struct Eddies {
    multigrid: Multigrid,
    workspace: Workspace,
    vectors: GridVectors<1>,
}

impl Eddies {
    pub fn new(space: &Space) -> Self {
        let multigrid = Multigrid::new(Level::new(space.columns, space.cells()));
        Self { multigrid, workspace: Workspace::default(), vectors: GridVectors::new(space.cells()) }
    }

    /// `undamped` is how many seconds have passed since they last were.
    pub fn damp<S: Simd>(
        &mut self,
        simd: S,
        grid: &mut Grid,
        stage: &Stage,
        undamped: &mut f32,
    ) -> Result<(), SolveError> {
        *undamped += stage.dt;
        if *undamped < INTERVAL {
            return Ok(());
        }
        let (seconds, turbulence) = (std::mem::take(undamped), stage.turbulence());
        let mut inside = std::mem::take(&mut grid.spare[0]);
        find_inside(simd, grid, &mut inside);
        let is_turbulent = self.measure_loss(simd, grid, &inside, turbulence * DECAY, seconds);
        if is_turbulent {
            self.assemble(simd, &inside)?;
        }
        grid.spare[0] = inside;
        if is_turbulent {
            let region = &self.multigrid.levels[0].region;
            let mut system = self.multigrid.system(simd, &mut self.workspace);
            self.vectors.solve(simd, region, &mut system, STOP, &Interrupt::never());
            subtract_curl(simd, grid, &self.vectors.solution[0]);
            self.vectors.clear(region);
        }
        Ok(())
    }

    /// Sets the right side to the vorticity that is lost, and returns whether any of it counts.
    fn measure_loss<S: Simd>(&mut self, simd: S, grid: &Grid, inside: &[f32], strength: f32, seconds: f32) -> bool {
        let (level, stride, [u, v]) = (&mut self.multigrid.levels[0], grid.stride, &grid.before);
        level.move_to(grid.region.with_any(
            simd,
            #[inline(always)]
            |at| load(simd, inside, at).simd_gt(0.0),
        ));
        let counted = level.region.sum(
            simd,
            [&mut self.vectors.residual[0]],
            #[inline(always)]
            |at, _| {
                let (du_dy, dv_dx) =
                    (load(simd, u, at) - load(simd, u, at - stride), load(simd, v, at) - load(simd, v, at - 1));
                let stretch = (load(simd, u, at + 1) - load(simd, u, at - 1) + load(simd, u, at + 1 - stride)
                    - load(simd, u, at - 1 - stride))
                    * 0.5;
                let strain = ((du_dy + dv_dx) * (du_dy + dv_dx) + stretch * stretch).sqrt();
                // What a stroke or a target holds goes as it is told.
                let (free, all) = (load(simd, &grid.free, at), load(simd, &grid.density, at));
                let decay = strain * (strength * seconds) * (1.0 - ratio(all - free, all));
                let loss = (dv_dx - du_dy) * decay / (decay + 1.0) * load(simd, inside, at);
                ([loss], above(loss.abs(), FAINTEST * seconds))
            },
        );
        counted > 0.0
    }

    fn assemble<S: Simd>(&mut self, simd: S, inside: &[f32]) -> Result<(), SolveError> {
        let level = &mut self.multigrid.levels[0];
        let ([left, up], stride) = (&mut level.links, level.stride);
        level.region.map(
            simd,
            [left, up, &mut level.leak],
            #[inline(always)]
            |at, _| {
                let here = load(simd, inside, at);
                let leak = here * (4.0 - around(simd, inside, at, stride));
                [here * load(simd, inside, at - 1), here * load(simd, inside, at - stride), leak]
            },
        );
        level.find_diagonal(simd);
        self.multigrid.coarsen(simd).map_err(|_| SolveError::Diverged)
    }
}

/// Marks with 1 each corner that has liquid and open faces all round it.
fn find_inside<S: Simd>(simd: S, grid: &Grid, inside: &mut [f32]) {
    let (fill, [left, top], stride) = (&grid.fill, &grid.walls.open, grid.stride);
    grid.region.map(
        simd,
        [inside],
        #[inline(always)]
        |at, _| {
            let least =
                |values: &[f32], one: usize, other: usize| load(simd, values, one).min(load(simd, values, other));
            let driest = least(fill, at, at - 1).min(least(fill, at - stride, at - stride - 1));
            let narrowest = least(left, at, at - stride).min(least(top, at, at - 1));
            [above(driest, WET) * above(narrowest, HALF_OPEN)]
        },
    );
}

fn subtract_curl<S: Simd>(simd: S, grid: &mut Grid, stream: &[f32]) {
    let ([u, v], stride) = (&mut grid.velocity, grid.stride);
    grid.region.map(
        simd,
        [u, v],
        #[inline(always)]
        |at, [u, v]: [f32x8<S>; 2]| {
            let here = load(simd, stream, at);
            [u - (load(simd, stream, at + stride) - here), v + (load(simd, stream, at + 1) - here)]
        },
    );
}
