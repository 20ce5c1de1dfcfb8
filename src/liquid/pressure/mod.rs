//! Makes the flow incompressible, by the variational projection of Batty, Bertails and Bridson 2007.

mod coupling;
mod crowding;
mod gradient;
mod matrix;
mod suction;
#[cfg(test)]
mod tests;
mod viscous;

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3;

use super::grid::{Grid, WET};
use super::{Precision, SolveError};
use super::{mouth, surface};
use crate::interrupt::Interrupt;
use crate::numerics::conjugate::StoppingCriteria;
use crate::numerics::grid_system::GridVectors;
use crate::numerics::multigrid::Workspace;
use crate::numerics::plane::Plane;
use crate::numerics::region::{LANES, above, load, slices};
use crate::stage::Stage;
use crate::stage::space::Space;
use coupling::Coupling;
use gradient::Push;
use matrix::Matrix;

/// The pressure times the sub-step, tile by tile: the next solve starts from it.
pub type LastPressure = Vec<(u32, [f32; LANES])>;

pub struct Projector {
    matrix: Matrix,
    pub pressure: Pressure,
    crowding: Solve,
    /// The viscous pressure times the sub-step, while it is in use. Otherwise zero.
    viscous: Plane,
}

pub struct Pressure {
    solve: Solve,
    coupling: Coupling,
    /// Cells under a source, and the divergence that makes room there.
    springs: Vec<(usize, f32)>,
    /// The error that may be left in the velocity, as a root mean square.
    tolerance: f32,
    /// The change of each float's velocity so far in the sub-step.
    pub kicks: Vec<Vec3>,
    pub iterations: u64,
}

struct Solve {
    vectors: GridVectors<1>,
    workspace: Workspace,
}

impl Solve {
    fn run<S: Simd>(
        &mut self,
        simd: S,
        matrix: &Matrix,
        coupling: &Coupling,
        stop: StoppingCriteria,
        interrupt: &Interrupt,
    ) -> u32 {
        matrix.sealed.balance(&mut self.vectors.residual[0], coupling.pistons());
        let mut system = coupling.around(matrix.multigrid.system(simd, &mut self.workspace));
        self.vectors.solve(simd, matrix.wet(), &mut system, stop, interrupt)
    }

    fn solution(&self) -> &[f32] {
        &self.vectors.solution[0]
    }
}

impl Projector {
    pub fn new(space: &Space) -> Self {
        let solve = || Solve { vectors: GridVectors::new(space.cells()), workspace: Workspace::default() };
        let (coupling, springs, kicks) = Default::default();
        let pressure = Pressure { solve: solve(), coupling, springs, tolerance: 0.0, kicks, iterations: 0 };
        Self { matrix: Matrix::new(space), pressure, crowding: solve(), viscous: Plane::zeroed(space.cells()) }
    }

    /// Projects the grid's velocity, and finds the shift that evens out density.
    pub(super) fn project<S: Simd>(
        &mut self,
        simd: S,
        grid: &mut Grid,
        stage: &Stage,
        space: &Space,
        last: &mut LastPressure,
        Precision { tolerance, interrupt }: Precision,
    ) -> Result<(), SolveError> {
        self.assemble(simd, grid, stage, space)?;
        let Self { matrix, pressure, crowding, .. } = self;
        (pressure.tolerance, pressure.springs) = (tolerance, crowding::springs(grid, matrix, stage, space));
        let (tension, springs, mut shift) =
            (stage.is_tense(), pressure.springs.clone(), std::mem::take(&mut grid.shift));
        // Each solve keeps to one thread, and so to one core's cache.
        let (released, ()) = rayon::join(
            || {
                pressure.find(simd, grid, matrix, last, tension, interrupt);
                suction::released(simd, pressure, grid, matrix, stage, space)
            },
            || crowding::even_out(simd, crowding, grid, matrix, &springs, slices(&mut shift)),
        );
        grid.shift = shift;
        if !released.is_empty() {
            released.into_iter().for_each(|cell| grid.fill[cell] = 0.0);
            surface::find_coefficients(simd, grid);
            mouth::hold(grid, stage, space);
            self.assemble(simd, grid, stage, space)?;
            self.pressure.find(simd, grid, &self.matrix, last, tension, interrupt);
        }
        // Thick liquid is held together by its viscosity, and would lose its spin by clinging.
        self.pressure.apply(simd, grid, tension, !stage.is_thick());
        Ok(())
    }

    fn assemble<S: Simd>(&mut self, simd: S, grid: &Grid, stage: &Stage, space: &Space) -> Result<(), SolveError> {
        let left = self.matrix.assemble(simd, grid)?;
        [&mut self.pressure.solve, &mut self.crowding].into_iter().for_each(|solve| solve.vectors.clear(&left));
        self.pressure.coupling = Coupling::new(grid, &self.matrix.sealed, stage, space);
        self.pressure.kicks = self.pressure.coupling.drags();
        Ok(())
    }
}

impl Pressure {
    /// Starts from `last`, and leaves the answer there.
    fn find<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        matrix: &Matrix,
        last: &mut LastPressure,
        tension: bool,
        interrupt: &Interrupt,
    ) {
        self.start_from(simd, grid, matrix, last);
        self.measure_divergence(simd, grid, matrix, tension);
        self.converge(simd, matrix, interrupt);
        let tiles = self.solve.solution().as_chunks().0;
        last.clear();
        last.extend(matrix.wet().0.iter().map(|&tile| (tile, tiles[tile as usize / LANES])));
    }

    fn converge<S: Simd>(&mut self, simd: S, matrix: &Matrix, interrupt: &Interrupt) {
        // The energy norm of the pressure's error is the velocity's error, and an iteration removes most of it.
        let min_energy_drop = 10.0 * f64::from(self.tolerance * self.tolerance) * (matrix.wet().0.len() * LANES) as f64;
        let stop = StoppingCriteria { min_energy_drop, ..StoppingCriteria::after(100) };
        self.iterations += u64::from(self.solve.run(simd, matrix, &self.coupling, stop, interrupt));
    }

    fn apply<S: Simd>(&mut self, simd: S, grid: &mut Grid, tension: bool, cling: bool) {
        let (potential, [mut u, mut v, spare]) = (self.solve.solution(), std::mem::take(&mut grid.spare));
        Push { potential, faces: Some(&grid.velocity), tension, cling }.apply(simd, grid, [&mut u, &mut v]);
        let [u, v] = std::mem::replace(&mut grid.velocity, [u, v]);
        grid.spare = [u, v, spare];
        mouth::restore(grid);
        self.coupling.kick(&mut self.kicks, potential);
    }

    fn start_from<S: Simd>(&mut self, simd: S, grid: &Grid, matrix: &Matrix, last: &LastPressure) {
        let [guess] = &mut self.solve.vectors.solution;
        matrix.wet().clear(guess);
        simd.vectorize(
            #[inline(always)]
            || {
                // A stored take may come from anywhere, so its tiles are not trusted.
                for (tile, pressure) in last.iter().filter(|(tile, _)| *tile as usize + LANES <= grid.fill.len()) {
                    let (at, pressure) = (*tile as usize, f32x8::load_array_ref(simd, pressure));
                    let is_wet = load(simd, &grid.fill, at).simd_gt(WET);
                    is_wet.select(pressure, f32x8::splat(simd, 0.0)).store_slice(&mut guess[at..at + LANES]);
                }
            },
        );
    }

    fn measure_divergence<S: Simd>(&mut self, simd: S, grid: &Grid, matrix: &Matrix, tension: bool) {
        let (wet, [right]) = (matrix.wet(), &mut self.solve.vectors.residual);
        wet.map(
            simd,
            [right],
            #[inline(always)]
            |at, _| {
                let mut inflow = f32x8::splat(simd, 0.0);
                for (axis, face, sign) in [(0, at, 1.0), (0, at + 1, -1.0), (1, at, 1.0), (1, at + grid.stride, -1.0)] {
                    let (open, solid) =
                        (load(simd, &grid.walls.open[axis], face), load(simd, &grid.walls.velocity[axis], face));
                    let mut velocity = load(simd, &grid.velocity[axis], face);
                    if tension {
                        velocity -= load(simd, &grid.jump[axis], face) * load(simd, &grid.coefficient[axis], face);
                    }
                    inflow += (solid + open * (velocity - solid)) * sign;
                }
                [inflow * above(load(simd, &grid.fill, at), WET)]
            },
        );
        let sources = self.springs.iter().chain(&grid.sources);
        sources.filter(|(cell, _)| grid.fill[*cell] > WET).for_each(|&(cell, rate)| right[cell] += rate);
        for cavity in &grid.cavities {
            cavity
                .cells
                .iter()
                .filter(|&&cell| grid.fill[cell] > WET)
                .for_each(|&cell| right[cell] -= cavity.contraction);
        }
        self.coupling.add_inflow(&self.kicks, right);
    }
}
