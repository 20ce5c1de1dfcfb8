//! Implicit viscosity with the full stress tensor (Batty and Bridson 2008), so that thick liquid still turns and folds.

mod coupling;

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3;

use super::Precision;
use super::grid::Grid;
use crate::numerics::conjugate::StoppingCriteria;
use crate::numerics::grid_system::{GridSystem, GridVectors};
use crate::numerics::plane::Plane;
use crate::numerics::region::{Faces, Region, above, load, ratio, slices, zeroed};
use crate::stage::Stage;
use crate::stage::space::Space;
use crate::stage::walls::HALF_OPEN;
use coupling::ViscousCoupling;

/// A face with less mass than this is left to itself.
const LIGHTEST: f32 = 0.02;
/// The least part of a cell that counts as open, so that a cell deep in a wall divides nothing by nothing.
const MIN_OPEN_FRACTION: f32 = 0.01;

pub struct Viscosity {
    matrix: ViscousMatrix,
    vectors: GridVectors<2>,
}

/// Every grid is zero outside `region`.
struct ViscousMatrix {
    region: Region,
    stride: usize,
    /// The mass of each face that is an unknown.
    mass: Faces,
    inverse_diagonal: Faces,
    /// Viscosity times volume times the sub-step, for stretching at cell centres and for shear at their corners.
    stiffness: [Plane; 2],
    /// Stretching along each axis, and shear.
    stress: [Plane; 3],
    floats: ViscousCoupling,
}

impl Viscosity {
    pub fn new(stride: usize, cells: usize) -> Self {
        let (mass, inverse_diagonal, stiffness, stress) = (zeroed(cells), zeroed(cells), zeroed(cells), zeroed(cells));
        let matrix = ViscousMatrix {
            region: Region::default(),
            stride,
            mass,
            inverse_diagonal,
            stiffness,
            stress,
            floats: ViscousCoupling::default(),
        };
        Self { matrix, vectors: GridVectors::new(cells) }
    }

    pub fn assemble<S: Simd>(&mut self, simd: S, grid: &Grid, stage: &Stage, space: &Space) {
        let left = std::mem::replace(&mut self.matrix.region, grid.region.clone()).without(&grid.region);
        let ViscousMatrix { mass, stiffness, stress, .. } = &mut self.matrix;
        mass.iter_mut().chain(stiffness).chain(stress).for_each(|values| left.clear(values));
        self.vectors.clear(&left);
        self.matrix.assemble(simd, grid, stage, space);
    }

    /// The mass of a face, or 0 if it is not solved for.
    pub fn mass(&self, axis: usize, face: usize) -> f32 {
        self.matrix.mass[axis][face]
    }

    /// Dynamic viscosity times the sub-step, or 0 in a cell that bears no stress.
    pub fn of_cell(&self, cell: usize) -> f32 {
        0.5 * self.matrix.stiffness[0][cell]
    }

    /// Solves for the change of velocity, of the liquid and of the floats, which have had these `kicks` so far.
    pub(super) fn diffuse<S: Simd>(&mut self, simd: S, grid: &mut Grid, kicks: &mut Vec<Vec3>, precision: Precision) {
        let Precision { tolerance, interrupt } = precision;
        // The right side is the viscous force on the flow as it stands.
        self.find_stress_of_flow(simd, grid, kicks);
        self.matrix.find_forces(simd, &self.vectors.solution, &mut self.vectors.residual, [0.0, -1.0]);
        // Creeping liquid ends a sub-step much as it began it, so undoing the sub-step so far is a good guess.
        for axis in 0..2 {
            let (mass, before, velocity) = (&self.matrix.mass[axis], &grid.before[axis], &grid.velocity[axis]);
            grid.region.map(
                simd,
                [&mut self.vectors.solution[axis]],
                #[inline(always)]
                |at, _| [(load(simd, before, at) - load(simd, velocity, at)) * above(load(simd, mass, at), 0.0)],
            );
        }

        let mass: f64 = grid.region.cells().map(|cell| f64::from(grid.density[cell])).sum();
        let stop = StoppingCriteria {
            min_energy_drop: 0.1 * f64::from(tolerance * tolerance) * mass,
            ..StoppingCriteria::after(1000)
        };
        self.vectors.solve(simd, &grid.region, &mut (simd, &mut self.matrix), stop, interrupt);
        for (velocity, change) in grid.velocity.iter_mut().zip(&self.vectors.solution) {
            grid.region.map(
                simd,
                [velocity],
                #[inline(always)]
                |at, [velocity]| [velocity + load(simd, change, at)],
            );
        }
        self.stick_to_walls(grid);
        if !self.matrix.floats.is_empty() {
            *kicks = self.find_stress_of_flow(simd, grid, kicks);
            self.matrix.floats.drag_along(grid, kicks);
        }
    }

    /// Thick liquid in a sliver of a face moves as the wall there does.
    fn stick_to_walls(&self, grid: &mut Grid) {
        for (axis, step) in grid.steps().into_iter().enumerate() {
            let is_sliver = |&face: &usize| is_sliver(grid.walls.open[axis][face], &grid.viscosity, face, step);
            for face in grid.region.cells().filter(is_sliver).filter(|&face| self.matrix.mass[axis][face] == 0.0) {
                grid.velocity[axis][face] = grid.walls.velocity[axis][face];
            }
        }
    }

    /// Of the grid's velocity, with faces in a wall moving as it does. Returns what is left of the floats' kicks.
    fn find_stress_of_flow<S: Simd>(&mut self, simd: S, grid: &Grid, kicks: &[Vec3]) -> Vec<Vec3> {
        for axis in 0..2 {
            let (open, solid, velocity) = (&grid.walls.open[axis], &grid.walls.velocity[axis], &grid.velocity[axis]);
            grid.region.map(
                simd,
                [&mut self.vectors.solution[axis]],
                #[inline(always)]
                |at, _| {
                    [load(simd, open, at).simd_gt(HALF_OPEN).select(load(simd, velocity, at), load(simd, solid, at))]
                },
            );
        }
        self.matrix.find_stress(simd, &self.vectors.solution, kicks)
    }
}

/// Whether a face that is this `open` is mostly in a wall, and has thick liquid in the rest of it.
fn is_sliver(open: f32, viscosity: &[f32], face: usize, step: usize) -> bool {
    open > 0.0 && open <= HALF_OPEN && viscosity[face] + viscosity[face - step] > 0.0
}

impl ViscousMatrix {
    fn assemble<S: Simd>(&mut self, simd: S, grid: &Grid, stage: &Stage, space: &Space) {
        let (stride, open, is_mixed) = (self.stride, &grid.walls.open, !grid.mass_density.is_empty());
        for (axis, unknown) in self.mass.iter_mut().enumerate() {
            let (mass, open, step) = (&grid.mass[axis], &open[axis], grid.steps()[axis]);
            self.region.map(
                simd,
                [unknown],
                #[inline(always)]
                |at, _| {
                    let mass = load(simd, mass, at);
                    let weighed = if is_mixed { mass * grid.face_density(simd, at, step) } else { mass };
                    [weighed * above(mass, LIGHTEST) * above(load(simd, open, at), HALF_OPEN)]
                },
            );
        }
        // So heavy that nothing moves it.
        grid.fixed_faces.iter().for_each(|pin| self.mass[pin.axis][pin.face] = 1e6);
        // A stress counts only where each of its faces is liquid or wall: air can't pull.
        let counts = |(axis, face): (usize, usize)| self.mass[axis][face] > 0.0 || open[axis][face] <= HALF_OPEN;
        let density = |cell: usize| if is_mixed { grid.mass_density[cell] / grid.density[cell].max(1e-9) } else { 1.0 };
        let thickness = |cell: usize| grid.viscosity[cell] * density(cell) * stage.dt;
        // Liquid beside a wall is no thinner for the room that the wall takes.
        let open_fraction =
            |cell: usize| grid.walls.open_fraction[cell].max(grid.density[cell].min(1.0)).max(MIN_OPEN_FRACTION);
        let [stretch, shear] = &mut self.stiffness;
        self.region.update(simd, stretch, |at, values| {
            for (cell, value) in (at..).zip(values) {
                let faces = [(0, cell), (0, cell + 1), (1, cell), (1, cell + stride)];
                *value = if faces.into_iter().all(counts) { 2.0 * thickness(cell) / open_fraction(cell) } else { 0.0 };
            }
        });
        self.region.update(simd, shear, |at, values| {
            for (cell, value) in (at..).zip(values) {
                let faces = [(0, cell), (0, cell - stride), (1, cell), (1, cell - 1)];
                let round = [cell, cell - 1, cell - stride, cell - stride - 1];
                let mean =
                    round.into_iter().map(thickness).sum::<f32>() / round.into_iter().map(open_fraction).sum::<f32>();
                // A wall is half a cell from the face beside it, which doubles the rate of shear.
                let weight =
                    if faces.into_iter().any(|(axis, face)| open[axis][face] <= HALF_OPEN) { 2.0 } else { 1.0 };
                *value = if faces.into_iter().all(counts) { weight * mean } else { 0.0 };
            }
        });
        self.floats = ViscousCoupling::new(grid, &mut self.stiffness, stage, space);
        let [stretch, shear] = &self.stiffness;
        for (axis, along, across) in [(0, 1, stride), (1, stride, 1)] {
            let mass = &self.mass[axis];
            self.region.map(
                simd,
                [&mut self.inverse_diagonal[axis]],
                #[inline(always)]
                |at, _| {
                    let stretch = load(simd, stretch, at) + load(simd, stretch, at - along);
                    let (mass, shear) = (load(simd, mass, at), load(simd, shear, at) + load(simd, shear, at + across));
                    [ratio(above(mass, 0.0), mass + stretch + shear)]
                },
            );
        }
    }

    /// Sets the stress of `flow`, to which the floats give way. Returns what is left of their `kicks`.
    fn find_stress<S: Simd>(&mut self, simd: S, flow: &Faces, kicks: &[Vec3]) -> Vec<Vec3> {
        let (stride, [u, v], [stretch, shear]) = (self.stride, flow, &self.stiffness);
        self.region.map(
            simd,
            slices(&mut self.stress),
            #[inline(always)]
            |at, _| {
                let (u_here, v_here, stretch) = (load(simd, u, at), load(simd, v, at), load(simd, stretch, at));
                let sliding = (u_here - load(simd, u, at - stride)) + (v_here - load(simd, v, at - 1));
                [
                    stretch * (load(simd, u, at + 1) - u_here),
                    stretch * (load(simd, v, at + stride) - v_here),
                    load(simd, shear, at) * sliding,
                ]
            },
        );
        self.floats.respond(&mut self.stress, kicks)
    }

    /// Sets `product` to the momentum of `flow` and the resistance of the stress, each times its weight. Returns the
    /// dot product of `flow` and `product`.
    fn find_forces<S: Simd>(
        &self,
        simd: S,
        flow: &Faces,
        product: &mut Faces,
        [of_mass, of_resistance]: [f32; 2],
    ) -> f64 {
        let (stride, stress, mass) = (self.stride, &self.stress, &self.mass);
        self.region.sum(
            simd,
            slices(product),
            #[inline(always)]
            |at, mut product| {
                let mut dot = f32x8::splat(simd, 0.0);
                for (axis, along, across) in [(0, 1, stride), (1, stride, 1)] {
                    let stretch = load(simd, &stress[axis], at - along) - load(simd, &stress[axis], at);
                    let resistance = stretch + (load(simd, &stress[2], at) - load(simd, &stress[2], at + across));
                    let (mass, flow) = (load(simd, &mass[axis], at), load(simd, &flow[axis], at));
                    product[axis] = mass * flow * of_mass + resistance * above(mass, 0.0) * of_resistance;
                    dot += product[axis] * flow;
                }
                (product, dot)
            },
        )
    }
}

impl<S: Simd> GridSystem<2> for (S, &mut ViscousMatrix) {
    fn multiply(&mut self, vector: &Faces, product: &mut Faces) -> f64 {
        self.1.find_stress(self.0, vector, &[]);
        self.1.find_forces(self.0, vector, product, [1.0, 1.0])
    }

    fn precondition(&mut self, residual: &Faces, estimate: &mut Faces) -> f64 {
        let (simd, ViscousMatrix { region, inverse_diagonal, .. }) = (self.0, &*self.1);
        region.sum(
            simd,
            slices(estimate),
            #[inline(always)]
            |at, _| {
                let (u, v) = (load(simd, &residual[0], at), load(simd, &residual[1], at));
                let estimate = [u * load(simd, &inverse_diagonal[0], at), v * load(simd, &inverse_diagonal[1], at)];
                (estimate, u * estimate[0] + v * estimate[1])
            },
        )
    }
}
