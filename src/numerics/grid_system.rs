//! Linear systems whose unknowns are the cells of `N` grids, and which have no stored matrix.

use fearless_simd::{f32x8, prelude::*};

use super::conjugate::{self, NEGLIGIBLE, Problem, StoppingCriteria};
use super::plane::Plane;
use super::region::{Region, load, slices, zeroed};
use crate::interrupt::Interrupt;

/// A symmetric positive definite system. Each method also returns the dot product of its input and its output.
pub trait GridSystem<const N: usize> {
    fn multiply(&mut self, vector: &[Plane; N], product: &mut [Plane; N]) -> f64;
    fn precondition(&mut self, residual: &[Plane; N], estimate: &mut [Plane; N]) -> f64;
}

pub struct GridVectors<const N: usize> {
    /// Before a solve, the right side.
    pub residual: [Plane; N],
    /// Before a solve, a guess at the solution's shape. Its size is found here, so a bad guess does no harm.
    pub solution: [Plane; N],
    direction: [Plane; N],
    work: [Plane; N],
}

struct GridProblem<'a, S, const N: usize> {
    simd: S,
    region: &'a Region,
    system: &'a mut dyn GridSystem<N>,
    vectors: &'a mut GridVectors<N>,
}

impl<const N: usize> GridVectors<N> {
    pub fn new(cells: usize) -> Self {
        Self { residual: zeroed(cells), solution: zeroed(cells), direction: zeroed(cells), work: zeroed(cells) }
    }

    /// Returns the number of iterations.
    pub fn solve<S: Simd>(
        &mut self,
        simd: S,
        region: &Region,
        system: &mut dyn GridSystem<N>,
        stop: StoppingCriteria,
        interrupt: &Interrupt,
    ) -> u32 {
        let mut problem = GridProblem { simd, region, system, vectors: self };
        problem.scale_guess();
        conjugate::solve(&mut problem, stop, interrupt)
    }

    /// Zeroes tiles that are no longer solved for.
    pub fn clear(&mut self, tiles: &Region) {
        self.solution.iter_mut().chain(&mut self.direction).for_each(|values| tiles.clear(values));
    }
}

impl<S: Simd, const N: usize> GridProblem<'_, S, N> {
    /// A line search from zero along the guess.
    fn scale_guess(&mut self) {
        std::mem::swap(&mut self.vectors.solution, &mut self.vectors.direction);
        let curvature = self.multiply();
        let GridVectors { residual, direction, .. } = &*self.vectors;
        let slope: f64 = (0..N).map(|i| dot(self.simd, self.region, &residual[i], &direction[i])).sum();
        self.advance_from(0.0, if curvature > NEGLIGIBLE { slope / curvature } else { 0.0 });
    }

    /// x ← `kept` x + α d, and r ← r − α q.
    fn advance_from(&mut self, kept: f32, alpha: f64) {
        let (simd, alpha, vectors) = (self.simd, alpha as f32, &mut *self.vectors);
        for i in 0..N {
            let (direction, product) = (&vectors.direction[i][..], &vectors.work[i][..]);
            self.region.map(
                simd,
                [&mut vectors.solution[i], &mut vectors.residual[i]],
                #[inline(always)]
                move |at, [solution, residual]| {
                    [solution * kept + load(simd, direction, at) * alpha, residual - load(simd, product, at) * alpha]
                },
            );
        }
    }
}

impl<S: Simd, const N: usize> Problem for GridProblem<'_, S, N> {
    fn precondition(&mut self) -> f64 {
        self.system.precondition(&self.vectors.residual, &mut self.vectors.work)
    }

    fn redirect(&mut self, beta: f64) {
        let (simd, beta, work) = (self.simd, beta as f32, self.vectors.work.each_ref().map(|work| &work[..]));
        self.region.map(
            simd,
            slices(&mut self.vectors.direction),
            #[inline(always)]
            move |at, mut direction| {
                for i in 0..N {
                    direction[i] = direction[i] * beta + load(simd, work[i], at);
                }
                direction
            },
        );
    }

    fn multiply(&mut self) -> f64 {
        self.system.multiply(&self.vectors.direction, &mut self.vectors.work)
    }

    fn advance(&mut self, alpha: f64) {
        self.advance_from(1.0, alpha);
    }
}

fn dot<S: Simd>(simd: S, region: &Region, one: &[f32], other: &[f32]) -> f64 {
    region.sum(
        simd,
        [],
        #[inline(always)]
        |at, none: [f32x8<S>; 0]| (none, load(simd, one, at) * load(simd, other, at)),
    )
}
