//! Preconditioned conjugate gradients (Hestenes and Stiefel 1952), with no matrix, on `N` grids at once.

use fearless_simd::{f32x8, prelude::*};

use super::plane::Plane;
use super::region::{Region, load, slices, zeroed};
use crate::interrupt::Interrupt;

/// A symmetric positive definite system. Each method also returns the dot product of its input and its output.
pub trait System<const N: usize> {
    fn multiply(&mut self, vector: &[Plane; N], product: &mut [Plane; N]) -> f64;
    fn precondition(&mut self, residual: &[Plane; N], estimate: &mut [Plane; N]) -> f64;
}

pub struct Conjugate<const N: usize> {
    /// Before a solve, the right side.
    pub residual: [Plane; N],
    /// Before a solve, a guess at the solution's shape. Its size is found here, so a bad guess does no harm.
    pub solution: [Plane; N],
    direction: [Plane; N],
    work: [Plane; N],
}

/// When to stop.
#[derive(Clone, Copy)]
pub struct Patience {
    /// Once an iteration lowers the squared energy norm of the error by less than this.
    pub least_gain: f64,
    pub most_iterations: u32,
}

impl<const N: usize> Conjugate<N> {
    pub fn new(cells: usize) -> Self {
        Self { residual: zeroed(cells), solution: zeroed(cells), direction: zeroed(cells), work: zeroed(cells) }
    }

    /// Returns the number of iterations.
    pub fn solve<S: Simd>(
        &mut self,
        simd: S,
        region: &Region,
        system: &mut dyn System<N>,
        patience: Patience,
        interrupt: &Interrupt,
    ) -> u32 {
        std::mem::swap(&mut self.solution, &mut self.direction);
        let curvature = system.multiply(&self.direction, &mut self.work);
        let slope: f64 = (0..N).map(|i| dot(simd, region, &self.residual[i], &self.direction[i])).sum();
        self.advance(simd, region, if curvature > 1e-30 { slope / curvature } else { 0.0 }, 0.0);

        let mut last_alignment = f64::INFINITY;
        for iteration in 0..patience.most_iterations {
            let alignment = system.precondition(&self.residual, &mut self.work);
            let (work, keep) = (self.work.each_ref().map(|work| &work[..]), (alignment / last_alignment) as f32);
            region.map(
                simd,
                slices(&mut self.direction),
                #[inline(always)]
                move |at, mut direction| {
                    for (direction, work) in direction.iter_mut().zip(work) {
                        *direction = *direction * keep + load(simd, work, at);
                    }
                    direction
                },
            );
            let curvature = system.multiply(&self.direction, &mut self.work);
            if !(alignment > 1e-30 && curvature > 1e-30) {
                return iteration;
            }
            self.advance(simd, region, alignment / curvature, 1.0);
            if alignment * alignment / curvature < patience.least_gain || interrupt.poll() {
                return iteration + 1;
            }
            last_alignment = alignment;
        }
        patience.most_iterations
    }

    /// Moves `length` along the direction from `kept` times the solution.
    fn advance<S: Simd>(&mut self, simd: S, region: &Region, length: f64, kept: f32) {
        let length = length as f32;
        for i in 0..N {
            let (direction, product) = (&self.direction[i][..], &self.work[i][..]);
            region.map(
                simd,
                [&mut self.solution[i], &mut self.residual[i]],
                #[inline(always)]
                move |at, [solution, residual]| {
                    [solution * kept + load(simd, direction, at) * length, residual - load(simd, product, at) * length]
                },
            );
        }
    }

    /// Zeroes tiles that are no longer solved for.
    pub fn clear(&mut self, tiles: &Region) {
        self.solution.iter_mut().chain(&mut self.direction).for_each(|values| tiles.clear(values));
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
