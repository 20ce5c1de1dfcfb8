//! Makes the flow incompressible, by the variational projection of Batty, Bertails and Bridson 2007.

mod coupling;
mod crowding;
mod direct;
mod gradient;
mod level;
mod multigrid;
mod sealed;
mod suction;
#[cfg(test)]
mod tests;

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3;

use super::SolveError;
use super::conjugate::{Conjugate, Patience};
use super::grid::{Grid, WET};
use super::region::{LANES, Region, above, load};
use super::{mouth, surface};
use crate::stage::Stage;
use crate::stage::space::Space;
use coupling::Coupling;
use gradient::{Push, push};
use level::Level;
use multigrid::{Multigrid, Room};
use sealed::Sealed;

/// The pressure times the sub-step, tile by tile: the next solve starts from it.
pub type LastPressure = Vec<(u32, [f32; LANES])>;

pub struct Projector {
    multigrid: Multigrid,
    sealed: Sealed,
    coupling: Coupling,
    /// The change of each float's velocity so far in the sub-step.
    pub kicks: Vec<Vec3>,
    pressure: Solve,
    crowding: Solve,
    /// Cells under a source, and the divergence that makes room there.
    springs: Vec<(usize, f32)>,
    /// The error that may be left in the velocity, as a root mean square.
    tolerance: f32,
    pub iterations: u64,
}

struct Solve {
    vectors: Conjugate<1>,
    room: Room,
}

impl Solve {
    fn run<S: Simd>(
        &mut self,
        simd: S,
        multigrid: &Multigrid,
        sealed: &Sealed,
        coupling: &Coupling,
        patience: Patience,
    ) -> u32 {
        sealed.balance(&mut self.vectors.residual[0]);
        let mut system = coupling.around(multigrid.system(simd, &mut self.room));
        self.vectors.solve(simd, &multigrid.levels[0].region, &mut system, patience)
    }

    fn solution(&self) -> &[f32] {
        &self.vectors.solution[0]
    }
}

impl Projector {
    pub fn new(space: &Space) -> Self {
        let solve = || Solve { vectors: Conjugate::new(space.cells()), room: Room::default() };
        Self {
            multigrid: Multigrid::new(Level::new(space.columns, space.cells())),
            sealed: Sealed::default(),
            coupling: Coupling::default(),
            kicks: Vec::new(),
            pressure: solve(),
            crowding: solve(),
            springs: Vec::new(),
            tolerance: 0.0,
            iterations: 0,
        }
    }

    /// Projects the grid's velocity, and finds the shift that evens out density. The two solves share one matrix.
    pub fn project<S: Simd>(
        &mut self,
        simd: S,
        grid: &mut Grid,
        stage: &Stage,
        space: &Space,
        last: &mut LastPressure,
        tolerance: f32,
    ) -> Result<(), SolveError> {
        self.tolerance = tolerance;
        self.assemble(simd, grid, stage, space)?;
        self.start_from(grid, last);
        self.measure_crowding(simd, grid, stage, space);
        self.measure_divergence(simd, grid, true);
        let patience = self.patience();
        let Self { multigrid, sealed, coupling, pressure, crowding, .. } = self;
        let (iterations, _) = rayon::join(
            || pressure.run(simd, multigrid, sealed, coupling, patience),
            || crowding.run(simd, multigrid, sealed, &Coupling::default(), crowding::PATIENCE),
        );
        self.iterations += u64::from(iterations);
        grid.shift.iter_mut().for_each(|shift| grid.region.clear(shift));
        let mut shift = std::mem::take(&mut grid.shift);
        push(simd, grid, self.crowding.solution(), Push { tension: 0.0, cling: 0.0 }, &mut shift);
        grid.shift = shift;

        *last = self.keep_pressure();
        if self.let_go_of_walls(grid, stage, space) {
            surface::find_gains(simd, grid);
            mouth::hold(grid, stage, space);
            self.assemble(simd, grid, stage, space)?;
            self.start_from(grid, last);
            self.solve_again(simd, grid, true);
            *last = self.keep_pressure();
        }
        // Thick liquid is held together by its viscosity, and would lose its spin by clinging.
        let cling = if stage.is_thick() { 0.0 } else { 1.0 };
        self.apply(simd, grid, Push { tension: 1.0, cling });
        Ok(())
    }

    /// Projects once more in the same sub-step, after viscosity has disturbed the velocity.
    pub fn project_again<S: Simd>(&mut self, simd: S, grid: &mut Grid) {
        self.start_from(grid, &Vec::new());
        self.solve_again(simd, grid, false);
        self.apply(simd, grid, Push { tension: 0.0, cling: 0.0 });
    }

    fn solve_again<S: Simd>(&mut self, simd: S, grid: &Grid, with_tension: bool) {
        self.measure_divergence(simd, grid, with_tension);
        let patience = self.patience();
        self.iterations += u64::from(self.pressure.run(simd, &self.multigrid, &self.sealed, &self.coupling, patience));
    }

    fn apply<S: Simd>(&mut self, simd: S, grid: &mut Grid, how: Push) {
        let mut velocity = std::mem::take(&mut grid.velocity);
        push(simd, grid, self.pressure.solution(), how, &mut velocity);
        grid.velocity = velocity;
        mouth::restore(grid);
        self.kicks.iter_mut().zip(self.coupling.kicks(self.pressure.solution())).for_each(|(kick, more)| *kick += more);
    }

    /// The energy norm of the pressure's error is the velocity's error, and an iteration removes most of it.
    fn patience(&self) -> Patience {
        let cells = self.wet().0.len() * LANES;
        Patience { least_gain: 10.0 * f64::from(self.tolerance * self.tolerance) * cells as f64, most_iterations: 100 }
    }

    fn wet(&self) -> &Region {
        &self.multigrid.levels[0].region
    }

    fn assemble<S: Simd>(&mut self, simd: S, grid: &Grid, stage: &Stage, space: &Space) -> Result<(), SolveError> {
        self.coupling = Coupling::new(grid, stage, space);
        self.kicks = self.coupling.drags();
        let (level, Grid { fill, gain, walls, stride, .. }) = (&mut self.multigrid.levels[0], grid);
        let left = level.move_to(
            grid.region.filtered(|tile| fill[tile..tile + LANES].iter().fold(false, |any, &fill| any | (fill > WET))),
        );
        self.pressure.vectors.clear(&left);
        self.crowding.vectors.clear(&left);
        let [link_left, link_up] = &mut level.links;
        level.region.map(
            simd,
            [link_left, link_up, &mut level.leak],
            #[inline(always)]
            |at, _| {
                let wet = above(load(simd, fill, at), WET);
                let (mut links, mut leak) = ([wet; 2], f32x8::splat(simd, 0.0));
                for (axis, step) in [(0, 1), (1, *stride)] {
                    let near = load(simd, &walls.open[axis], at) * load(simd, &gain[axis], at);
                    let far = load(simd, &walls.open[axis], at + step) * load(simd, &gain[axis], at + step);
                    let (wet_before, wet_after) =
                        (above(load(simd, fill, at - step), WET), above(load(simd, fill, at + step), WET));
                    links[axis] *= near * wet_before;
                    leak += near * (1.0 - wet_before) + far * (1.0 - wet_after);
                }
                [links[0], links[1], leak * wet]
            },
        );
        let roofed = level.region.filtered(|tile| {
            fill[tile..tile + LANES]
                .iter()
                .zip(&gain[1][tile..tile + LANES])
                .fold(false, |any, (&fill, &gain)| any | ((fill > WET) & (gain == 0.0)))
        });
        self.sealed.pin(level, roofed.cells().filter(|&cell| fill[cell] > WET && gain[1][cell] == 0.0));
        level.find_diagonal(simd);
        self.multigrid.coarsen(simd)
    }

    fn start_from(&mut self, grid: &Grid, last: &LastPressure) {
        let (wet, [guess]) = (&self.multigrid.levels[0].region, &mut self.pressure.vectors.solution);
        wet.clear(guess);
        for (tile, pressure) in last {
            let at = *tile as usize;
            for ((guess, &fill), &pressure) in
                guess[at..at + LANES].iter_mut().zip(&grid.fill[at..at + LANES]).zip(pressure)
            {
                *guess = if fill > WET { pressure } else { 0.0 };
            }
        }
    }

    fn keep_pressure(&self) -> LastPressure {
        let pressure = self.pressure.solution();
        self.wet().0.iter().map(|&tile| (tile, std::array::from_fn(|lane| pressure[tile as usize + lane]))).collect()
    }

    fn measure_divergence<S: Simd>(&mut self, simd: S, grid: &Grid, with_tension: bool) {
        let (wet, [right]) = (&self.multigrid.levels[0].region, &mut self.pressure.vectors.residual);
        let tension = f32::from(u8::from(with_tension));
        wet.map(
            simd,
            [right],
            #[inline(always)]
            |at, _| {
                let mut inflow = f32x8::splat(simd, 0.0);
                for (axis, face, sign) in [(0, at, 1.0), (0, at + 1, -1.0), (1, at, 1.0), (1, at + grid.stride, -1.0)] {
                    let (open, solid) =
                        (load(simd, &grid.walls.open[axis], face), load(simd, &grid.walls.velocity[axis], face));
                    let squeeze = load(simd, &grid.jump[axis], face) * load(simd, &grid.gain[axis], face) * tension;
                    inflow += (solid + open * (load(simd, &grid.velocity[axis], face) - squeeze - solid)) * sign;
                }
                [inflow * above(load(simd, &grid.fill, at), WET)]
            },
        );
        self.springs.iter().filter(|(cell, _)| grid.fill[*cell] > WET).for_each(|&(cell, rate)| right[cell] += rate);
        self.coupling.add_inflow(&self.kicks, right);
    }
}
