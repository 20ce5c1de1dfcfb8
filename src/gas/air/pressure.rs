//! Gives the air the divergence that it is to have, by the variational projection of Batty, Bertails and Bridson 2007.
//!
//! Pressure is zero round the blocks that are solved, so air passes freely in and out of them.

use fearless_simd::{f32x8, prelude::*};
use glam::IVec2;

use super::blocks::{Blocks, SIDE, cells_of};
use super::solids::Solids;
use super::stages::MAX_SPEED;
use crate::interrupt::Interrupt;
use crate::numerics::conjugate::StoppingCriteria;
use crate::numerics::grid_system::GridVectors;
use crate::numerics::multigrid::level::Level;
use crate::numerics::multigrid::sealed::Sealed;
use crate::numerics::multigrid::{Multigrid, Workspace};
use crate::numerics::plane::Plane;
use crate::numerics::region::{Faces, LANES, Region, above, load, slices};

/// The error that may be left in the velocity, as a root mean square, in cells a second.
const TOLERANCE: f64 = 0.005;
const MAX_ITERATIONS: u32 = 40;

pub struct Projector {
    /// 1 in each cell whose four faces are all in the blocks.
    inside: Plane,
    multigrid: Multigrid,
    sealed: Sealed,
    is_definite: bool,
    vectors: GridVectors<1>,
    workspace: Workspace,
    stride: usize,
}

impl Projector {
    pub fn new(stride: usize, cells: usize) -> Self {
        let (multigrid, vectors) = (Multigrid::new(Level::new(stride, cells)), GridVectors::new(cells));
        let (sealed, workspace) = Default::default();
        Self { inside: Plane::zeroed(cells), multigrid, sealed, is_definite: false, vectors, workspace, stride }
    }

    /// Times the sub-step. A solve starts from what it finds here.
    pub fn pressure(&mut self) -> &mut [f32] {
        &mut self.vectors.solution[0]
    }

    /// Works on `region`, the tiles of `blocks`, from now on.
    pub fn move_to(&mut self, blocks: &Blocks, region: &Region) {
        let left = self.multigrid.levels[0].move_to(region.clone());
        self.vectors.clear(&left);
        left.clear(&mut self.inside);
        for block in blocks.iter() {
            let [columns, rows] = [IVec2::X, IVec2::Y].map(|way| SIDE - usize::from(!blocks.contains(block + way)));
            cells_of(block, self.stride)
                .for_each(|(cell, [x, y])| self.inside[cell] = f32::from(x < columns && y < rows));
        }
    }

    pub fn assemble<S: Simd>(&mut self, simd: S, Solids { open, .. }: &Solids) {
        let (level, inside, stride) = (&mut self.multigrid.levels[0], &self.inside[..], self.stride);
        let [link_left, link_up] = &mut level.links;
        level.region.map(
            simd,
            [link_left, link_up, &mut level.leak],
            #[inline(always)]
            move |at, _| {
                let here = load(simd, inside, at);
                let (mut links, mut leak) = ([here; 2], f32x8::splat(simd, 0.0));
                for (axis, step) in [(0, 1), (1, stride)] {
                    let (near, before) = (load(simd, &open[axis], at), load(simd, inside, at - step));
                    links[axis] *= near * before;
                    leak += near * (1.0 - before)
                        + load(simd, &open[axis], at + step) * (1.0 - load(simd, inside, at + step));
                }
                [links[0], links[1], leak * here]
            },
        );
        let roofed = level.region.cells_where(
            simd,
            #[inline(always)]
            |at| {
                let sides = load(simd, &open[0], at) + load(simd, &open[0], at + 1) + load(simd, &open[1], at + stride);
                load(simd, &open[1], at).simd_eq(0.0) & (sides * load(simd, inside, at)).simd_gt(0.0)
            },
        );
        self.sealed.pin(level, roofed.into_iter());
        level.find_diagonal(simd);
        self.is_definite = self.multigrid.coarsen(simd).is_ok();
    }

    /// A sealed room can't swell, so there the air is squeezed evenly instead.
    pub fn project<S: Simd>(
        &mut self,
        simd: S,
        velocity: &mut Faces,
        solids: &Solids,
        swelling: &[f32],
        interrupt: &Interrupt,
    ) {
        self.measure_divergence(simd, velocity, solids, swelling);
        self.sealed.balance(&mut self.vectors.residual[0], &[]);
        let region = &self.multigrid.levels[0].region;
        if self.is_definite {
            // The energy norm of the pressure's error is the velocity's error, and an iteration removes most of it.
            let min_energy_drop = 10.0 * TOLERANCE * TOLERANCE * (region.0.len() * LANES) as f64;
            let stop = StoppingCriteria { min_energy_drop, ..StoppingCriteria::after(MAX_ITERATIONS) };
            self.vectors.solve(simd, region, &mut self.multigrid.system(simd, &mut self.workspace), stop, interrupt);
        }
        let (pressure, stride) = (&self.vectors.solution[0][..], self.stride);
        region.map(
            simd,
            slices(velocity),
            #[inline(always)]
            move |at, mut velocity| {
                for (axis, step) in [(0, 1), (1, stride)] {
                    let pushed = velocity[axis] - (load(simd, pressure, at) - load(simd, pressure, at - step));
                    let (open, solid) = (load(simd, &solids.open[axis], at), load(simd, &solids.velocity[axis], at));
                    velocity[axis] = open.simd_gt(0.0).select(pushed.max(-MAX_SPEED).min(MAX_SPEED), solid);
                }
                velocity
            },
        );
    }

    fn measure_divergence<S: Simd>(&mut self, simd: S, velocity: &Faces, solids: &Solids, swelling: &[f32]) {
        let (level, stride) = (&self.multigrid.levels[0], self.stride);
        level.region.map(
            simd,
            [&mut self.vectors.residual[0], &mut self.vectors.solution[0]],
            #[inline(always)]
            move |at, [_, guess]| {
                let mut wanting = load(simd, swelling, at) * above(solids.distance(simd, at), 0.0);
                for (axis, face, sign) in [(0, at, 1.0), (0, at + 1, -1.0), (1, at, 1.0), (1, at + stride, -1.0)] {
                    wanting += solids.flux(simd, velocity, axis, face) * sign;
                }
                let is_unknown = above(load(simd, &level.inverse, at), 0.0);
                [wanting * is_unknown, guess * is_unknown]
            },
        );
    }
}
