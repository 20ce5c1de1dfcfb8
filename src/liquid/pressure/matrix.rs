//! What the pressure solve and the crowding solve share.

use fearless_simd::{f32x8, prelude::*};

use crate::liquid::SolveError;
use crate::liquid::grid::{Grid, WET};
use crate::numerics::multigrid::Multigrid;
use crate::numerics::multigrid::level::Level;
use crate::numerics::multigrid::sealed::Sealed;
use crate::numerics::region::{Region, above, load};
use crate::stage::space::Space;

pub struct Matrix {
    pub multigrid: Multigrid,
    pub sealed: Sealed,
}

impl Matrix {
    pub fn new(space: &Space) -> Self {
        Self { multigrid: Multigrid::new(Level::new(space.columns, space.cells())), sealed: Sealed::default() }
    }

    pub fn finest(&self) -> &Level {
        &self.multigrid.levels[0]
    }

    /// The tiles with liquid in them.
    pub fn wet(&self) -> &Region {
        &self.finest().region
    }

    /// Returns the tiles that are no longer wet.
    pub fn assemble<S: Simd>(&mut self, simd: S, grid: &Grid) -> Result<Region, SolveError> {
        let (level, Grid { fill, coefficient, walls, stride, .. }) = (&mut self.multigrid.levels[0], grid);
        let left = level.move_to(grid.region.with_any(
            simd,
            #[inline(always)]
            |at| load(simd, fill, at).simd_gt(WET),
        ));
        let [link_left, link_up] = &mut level.links;
        level.region.map(
            simd,
            [link_left, link_up, &mut level.leak],
            #[inline(always)]
            |at, _| {
                let wet = above(load(simd, fill, at), WET);
                let (mut links, mut leak) = ([wet; 2], f32x8::splat(simd, 0.0));
                for (axis, step) in [(0, 1), (1, *stride)] {
                    let near = load(simd, &walls.open[axis], at) * load(simd, &coefficient[axis], at);
                    let far = load(simd, &walls.open[axis], at + step) * load(simd, &coefficient[axis], at + step);
                    let (wet_before, wet_after) =
                        (above(load(simd, fill, at - step), WET), above(load(simd, fill, at + step), WET));
                    links[axis] *= near * wet_before;
                    leak += near * (1.0 - wet_before) + far * (1.0 - wet_after);
                }
                [links[0], links[1], leak * wet]
            },
        );
        let roofed = level.region.with_any(
            simd,
            #[inline(always)]
            |at| load(simd, fill, at).simd_gt(WET) & load(simd, &coefficient[1], at).simd_eq(0.0),
        );
        self.sealed.pin(level, roofed.cells().filter(|&cell| fill[cell] > WET && coefficient[1][cell] == 0.0));
        level.find_diagonal(simd);
        self.multigrid.coarsen(simd).map_err(|_| SolveError::Diverged)?;
        Ok(left)
    }
}
