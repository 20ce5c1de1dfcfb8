//! The pressure that viscous stress calls for, carried from one sub-step to the next: the rotational incremental
//! scheme of Timmermans, Minev and van de Vosse 1996.
//!
//! Viscosity is solved between two projections. If it knew nothing of pressure, liquid would seem to soak through a
//! layer √(ν · dt) thick round every solid, and drag would depend on the length of the sub-step.

use fearless_simd::Simd;

use super::{LastPressure, Projector};
use crate::interrupt::Interrupt;
use crate::liquid::grid::{Grid, WET};
use crate::liquid::viscosity::Viscosity;
use crate::numerics::region::LANES;

impl Projector {
    /// Pushes the liquid and the floats by the `last` sub-step's viscous pressure.
    pub fn push_by_viscous_pressure(&mut self, grid: &mut Grid, viscosity: &Viscosity, last: &LastPressure, dt: f32) {
        let impulse = &mut self.viscous;
        // A stored take may come from anywhere, so its tiles are not trusted.
        for (tile, pressures) in last.iter().filter(|(tile, _)| *tile as usize + LANES <= grid.fill.len()) {
            for (cell, pressure) in (*tile as usize..).zip(pressures).filter(|&(cell, _)| bears(grid, viscosity, cell))
            {
                impulse[cell] = pressure * dt;
            }
        }
        for (axis, step) in grid.steps().into_iter().enumerate() {
            for face in grid.region.cells().filter(|&face| viscosity.mass(axis, face) > 0.0) {
                // This pressure was not found for today's surface, so a face at that surface must not magnify it.
                let coefficient =
                    grid.coefficient[axis][face].min(grid.walls.open[axis][face] / viscosity.mass(axis, face));
                grid.velocity[axis][face] += coefficient * (impulse[face - step] - impulse[face]);
            }
        }
        self.pressure.coupling.kick(&mut self.pressure.kicks, impulse);
    }

    /// Projects once more, after viscosity has disturbed the velocity, and brings the viscous pressure up to date:
    /// p += φ / dt − μ ∇·u, where φ is the projection's potential and u the velocity before it.
    pub fn project_again<S: Simd>(
        &mut self,
        simd: S,
        grid: &mut Grid,
        viscosity: &Viscosity,
        (last, dt): (&mut LastPressure, f32),
        interrupt: &Interrupt,
    ) {
        let (Self { matrix, pressure, viscous: impulse, .. }, wet) =
            (self, |cell: &usize| bears(grid, viscosity, *cell));
        pressure.start_from(simd, grid, matrix, &Vec::new());
        pressure.measure_divergence(simd, grid, matrix, false);
        let [inflow] = &pressure.solve.vectors.residual;
        matrix.wet().cells().filter(wet).for_each(|cell| impulse[cell] += viscosity.of_cell(cell) * inflow[cell]);
        pressure.converge(simd, matrix, interrupt);

        let potential = pressure.solve.solution();
        let updated = |cell: usize| if wet(&cell) { (impulse[cell] + potential[cell]) / dt } else { 0.0 };
        last.clear();
        last.extend(matrix.wet().tiles().map(|tile| (tile as u32, std::array::from_fn(|lane| updated(tile + lane)))));
        matrix.wet().clear(impulse);
        pressure.apply(simd, grid, false, false);
    }
}

fn bears(grid: &Grid, viscosity: &Viscosity, cell: usize) -> bool {
    grid.fill[cell] > WET && viscosity.of_cell(cell) > 0.0
}
