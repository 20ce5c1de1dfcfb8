//! A multigrid V-cycle as the preconditioner of conjugate gradients (McAdams, Sifakis and Teran 2010).

pub mod direct;
pub mod level;
pub mod sealed;

use fearless_simd::{f32x4, prelude::*};

use crate::numerics::grid_system::GridSystem;
use crate::numerics::plane::Plane;
use crate::numerics::region::{above, load, zeroed};
use direct::{Direct, Singular};
use level::{Level, split};

/// A level with no more tiles than this is solved exactly.
const COARSEST: usize = 16;
/// Two Jacobi sweeps with these weights are the Chebyshev polynomial that best damps the upper three quarters of
/// the spectrum. They smooth as well as red-black Gauss-Seidel, and no cell waits for another.
const WEIGHTS: [f32; 2] = [0.5617, 1.3895];

pub struct Multigrid {
    /// The finest first. Those past `depth` are not in use.
    pub levels: Vec<Level>,
    depth: usize,
    direct: Option<Direct>,
}

impl Multigrid {
    pub fn new(finest: Level) -> Self {
        Self { levels: vec![finest], depth: 1, direct: None }
    }

    /// Derives the coarser levels from the finest.
    pub fn coarsen<S: Simd>(&mut self, simd: S) -> Result<(), Singular> {
        self.depth = 1;
        while self.levels[self.depth - 1].region.0.len() > COARSEST {
            if self.depth == self.levels.len() {
                self.levels.push(self.levels[self.depth - 1].halved());
            }
            let (finer, coarser) = self.levels.split_at_mut(self.depth);
            coarser[0].coarsen(simd, &finer[self.depth - 1]);
            self.depth += 1;
        }
        self.direct = Some(Direct::new(&self.levels[self.depth - 1])?);
        Ok(())
    }

    /// The finest level as a system to solve, working in `workspace`. Several solves can share one multigrid at once.
    pub fn system<'a, S: Simd>(&'a self, simd: S, workspace: &'a mut Workspace) -> impl GridSystem<1> + 'a {
        let lacking = self.levels.iter().skip(workspace.0.len());
        workspace.0.extend(lacking.map(|level| zeroed(level.leak.len())));
        VCycle { simd, multigrid: self, workspace }
    }
}

/// For each level: a spare grid, a right side and a solution.
#[derive(Default)]
pub struct Workspace(Vec<[Plane; 3]>);

struct VCycle<'a, S> {
    simd: S,
    multigrid: &'a Multigrid,
    workspace: &'a mut Workspace,
}

impl<S: Simd> GridSystem<1> for VCycle<'_, S> {
    fn multiply(&mut self, [vector]: &[Plane; 1], [product]: &mut [Plane; 1]) -> f64 {
        let (simd, level) = (self.simd, &self.multigrid.levels[0]);
        let (matrix, vector) = (level.times(vector), &vector[..]);
        level.region.sum(
            simd,
            [product],
            #[inline(always)]
            move |at, _| {
                let product = matrix.at(simd, at);
                ([product], product * load(simd, vector, at))
            },
        )
    }

    fn precondition(&mut self, [residual]: &[Plane; 1], [estimate]: &mut [Plane; 1]) -> f64 {
        let ([[spare, ..]], coarser) =
            self.workspace.0.split_first_chunk_mut().expect("the finest level has a workspace");
        cycle(self.simd, self.multigrid, 0, residual, estimate, spare, coarser)
    }
}

/// Returns the dot product of the right side and the solution.
fn cycle<S: Simd>(
    simd: S,
    multigrid: &Multigrid,
    depth: usize,
    right: &[f32],
    solution: &mut [f32],
    spare: &mut [f32],
    coarser: &mut [[Plane; 3]],
) -> f64 {
    let level = &multigrid.levels[depth];
    let Some(([coarse_spare, coarse_right, coarse_solution], coarser)) =
        coarser.split_first_mut().filter(|_| depth + 1 < multigrid.depth)
    else {
        return multigrid.direct.as_ref().map_or(0.0, |direct| direct.solve(level, right, solution));
    };
    let (coarse, inverse) = (&multigrid.levels[depth + 1], &level.inverse[..]);
    level.region.map(
        simd,
        [spare],
        #[inline(always)]
        move |at, _| [load(simd, inverse, at) * load(simd, right, at) * WEIGHTS[0]],
    );
    smooth(simd, level, right, spare, solution, WEIGHTS[1]);
    restrict(simd, [level, coarse], right, solution, spare, coarse_right);
    cycle(simd, multigrid, depth + 1, coarse_right, coarse_solution, coarse_spare, coarser);
    prolong(simd, [level, coarse], coarse_solution, solution);
    smooth(simd, level, right, solution, spare, WEIGHTS[1]);
    smooth(simd, level, right, spare, solution, WEIGHTS[0])
}

fn smooth<S: Simd>(simd: S, level: &Level, right: &[f32], old: &[f32], new: &mut [f32], weight: f32) -> f64 {
    let (matrix, inverse) = (level.times(old), &level.inverse[..]);
    level.region.sum(
        simd,
        [new],
        #[inline(always)]
        move |at, _| {
            let right = load(simd, right, at);
            let new = load(simd, old, at) + (right - matrix.at(simd, at)) * load(simd, inverse, at) * weight;
            ([new], new * right)
        },
    )
}

fn restrict<S: Simd>(
    simd: S,
    [fine, coarse]: [&Level; 2],
    right: &[f32],
    solution: &[f32],
    residual: &mut [f32],
    coarse_right: &mut [f32],
) {
    let matrix = fine.times(solution);
    fine.region.map(
        simd,
        [residual],
        #[inline(always)]
        move |at, _| [load(simd, right, at) - matrix.at(simd, at)],
    );
    coarse.region.map(
        simd,
        [coarse_right],
        #[inline(always)]
        |at, _| {
            let top = fine.first_child(at, coarse);
            let mut sum = fearless_simd::f32x8::splat(simd, 0.0);
            for row in [top, top + fine.stride] {
                // Outside the region the residual is stale.
                let (values, unknown) = (split(simd, residual, row), split(simd, &fine.inverse, row));
                sum += values.0 * above(unknown.0, 0.0) + values.1 * above(unknown.1, 0.0);
            }
            [sum]
        },
    );
}

fn prolong<S: Simd>(simd: S, [fine, coarse]: [&Level; 2], coarse_solution: &[f32], solution: &mut [f32]) {
    fine.region.map(
        simd,
        [solution],
        #[inline(always)]
        |at, [old]| {
            let parents = f32x4::from_slice(simd, &coarse_solution[fine.parent(at, coarse)..][..4]);
            [old + parents.zip_low(parents).combine(parents.zip_high(parents))
                * above(load(simd, &fine.inverse, at), 0.0)]
        },
    );
}
