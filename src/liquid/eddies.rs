//! Lets eddies break up, as they do in three dimensions and never in two.
//!
//! Let P give the rotational part of a flow: the curl of a stream function that is zero on every surface and solid. The
//! velocity loses P α P u, where α grows with the rate of strain as in Smagorinsky's model (1963). That moves no
//! surface, keeps momentum, and can only take energy away. Waves and falling liquid have no rotational part and rigid
//! spin has no strain, so they are left alone.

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

/// The rate at which an eddy loses its speed, over its rate of strain. So it lasts for about one turn (Kolmogorov 1941).
const DECAY: f32 = 0.8;
/// Strain counts only beyond this fraction of the vorticity (Weiss 1991), or a spin's least wobble would grow to stop it.
const SPIN_SHELTER: f32 = 0.6;
/// They change slowly beside a sub-step, so they are damped only this often, in seconds.
const INTERVAL: f32 = 1.0 / 32.0;
/// What is left is seen again next time, so the solves can be rough.
const STOP: StoppingCriteria = StoppingCriteria::after(1);
/// A loss of vorticity under this, in radians a second each second, is not worth solving for.
const FAINTEST: f32 = 4.0;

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
        let seconds = std::mem::take(undamped);
        let [mut inside, mut lost, other] = std::mem::take(&mut grid.spare);
        find_inside(simd, grid, &mut inside);
        if self.measure(simd, grid, &inside, &mut lost, DECAY * stage.turbulence(), seconds) {
            self.assemble(simd, &inside)?;
            self.solve(simd);
            self.weigh(simd, &inside, &lost);
            self.solve(simd);
            subtract_curl(simd, grid, &self.vectors.solution[0]);
            self.vectors.clear(&self.multigrid.levels[0].region);
        }
        grid.spare = [inside, lost, other];
        Ok(())
    }

    /// Sets the right side to the vorticity, and `lost` to α. Returns whether there is any eddy to speak of.
    fn measure<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        inside: &[f32],
        lost: &mut [f32],
        decay: f32,
        seconds: f32,
    ) -> bool {
        let (stride, [u, v]) = (grid.stride, &grid.before);
        let counted = grid.region.sum(
            simd,
            [&mut self.vectors.residual[0], lost],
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
                let counts = (1.0 - ratio(all - free, all)) * load(simd, inside, at);
                let vorticity = (dv_dx - du_dy) * counts;
                // At the very surface, strain is mostly the particles' grain.
                let is_deep = above(around(simd, inside, at, stride), 3.5);
                let decay = (strain - vorticity.abs() * SPIN_SHELTER).max(0.0) * (decay * seconds) * counts * is_deep;
                let lost = decay / (decay + 1.0);
                ([vorticity, lost], above(vorticity.abs() * lost, FAINTEST * seconds))
            },
        );
        self.multigrid.levels[0].move_to(grid.region.with_any(
            simd,
            #[inline(always)]
            |at| load(simd, inside, at).simd_gt(0.0),
        ));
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

    /// Finds the stream function whose vorticity is the right side.
    fn solve<S: Simd>(&mut self, simd: S) {
        let region = &self.multigrid.levels[0].region;
        self.vectors.clear(region);
        let mut system = self.multigrid.system(simd, &mut self.workspace);
        self.vectors.solve(simd, region, &mut system, STOP, &Interrupt::never());
    }

    /// Sets the right side to the vorticity of the part of the solved flow that is lost.
    fn weigh<S: Simd>(&mut self, simd: S, inside: &[f32], lost: &[f32]) {
        let (level, [stream]) = (&self.multigrid.levels[0], &self.vectors.solution);
        level.region.map(
            simd,
            [&mut self.vectors.residual[0]],
            #[inline(always)]
            |at, _| {
                let mut circulation = f32x8::splat(simd, 0.0);
                for near in [at - 1, at + 1, at - level.stride, at + level.stride] {
                    let flow = load(simd, stream, at) - load(simd, stream, near);
                    circulation += flow * (load(simd, lost, at) + load(simd, lost, near)) * 0.5;
                }
                [circulation * load(simd, inside, at)]
            },
        );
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
