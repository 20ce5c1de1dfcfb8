//! Implicit viscosity with the full stress tensor (Batty and Bridson 2008), so that thick liquid still turns and folds.

use fearless_simd::{f32x8, prelude::*};

use super::Precision;
use super::conjugate::{Conjugate, Patience, System};
use super::grid::Grid;
use super::plane::Plane;
use super::region::{Faces, Region, above, load, ratio, slices, zeroed};

/// A face with less mass than this is left to itself.
const LIGHTEST: f32 = 0.02;

pub struct Viscosity {
    matrix: Matrix,
    vectors: Conjugate<2>,
}

/// Every grid is zero outside `region`.
struct Matrix {
    region: Region,
    stride: usize,
    /// The mass of each face that is an unknown.
    mass: Faces,
    inverse_diagonal: Faces,
    /// Viscosity times volume times the sub-step, for stretching at cell centres and for shear at their corners.
    stiffness: [Plane; 2],
    /// Stretching along each axis, and shear.
    stress: [Plane; 3],
}

impl Viscosity {
    pub fn new(stride: usize, cells: usize) -> Self {
        let (mass, inverse_diagonal, stiffness, stress) = (zeroed(cells), zeroed(cells), zeroed(cells), zeroed(cells));
        let matrix = Matrix { region: Region::default(), stride, mass, inverse_diagonal, stiffness, stress };
        Self { matrix, vectors: Conjugate::new(cells) }
    }

    /// Solves for the change of velocity. `tolerance` is the error that may be left in it.
    pub(super) fn diffuse<S: Simd>(
        &mut self,
        simd: S,
        grid: &mut Grid,
        dt: f32,
        Precision { tolerance, interrupt }: Precision,
    ) {
        let left = std::mem::replace(&mut self.matrix.region, grid.region.clone()).without(&grid.region);
        let Matrix { mass, stiffness, stress, .. } = &mut self.matrix;
        mass.iter_mut().chain(stiffness).chain(stress).for_each(|values| left.clear(values));
        self.vectors.clear(&left);
        self.matrix.assemble(simd, grid, dt);

        // The right side is the viscous force on the flow as it stands, with closed faces moving as their walls do.
        for axis in 0..2 {
            let (open, solid, velocity) = (&grid.walls.open[axis], &grid.walls.velocity[axis], &grid.velocity[axis]);
            grid.region.map(
                simd,
                [&mut self.vectors.solution[axis]],
                #[inline(always)]
                |at, _| [load(simd, open, at).simd_gt(0.0).select(load(simd, velocity, at), load(simd, solid, at))],
            );
        }
        self.matrix.apply(simd, &self.vectors.solution, &mut self.vectors.residual, [0.0, -1.0]);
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
        let patience = Patience { least_gain: 0.1 * f64::from(tolerance * tolerance) * mass, most_iterations: 1000 };
        self.vectors.solve(simd, &grid.region, &mut (simd, &mut self.matrix), patience, interrupt);
        for (velocity, change) in grid.velocity.iter_mut().zip(&self.vectors.solution) {
            grid.region.map(
                simd,
                [velocity],
                #[inline(always)]
                |at, [velocity]| [velocity + load(simd, change, at)],
            );
        }
    }
}

impl Matrix {
    fn assemble<S: Simd>(&mut self, simd: S, grid: &Grid, dt: f32) {
        let (stride, open) = (self.stride, &grid.walls.open);
        for ((unknown, mass), open) in self.mass.iter_mut().zip(&grid.mass).zip(open) {
            self.region.map(
                simd,
                [unknown],
                #[inline(always)]
                |at, _| {
                    let mass = load(simd, mass, at);
                    [mass * above(mass, LIGHTEST) * above(load(simd, open, at), 0.0)]
                },
            );
        }
        // So heavy that nothing moves it.
        grid.pins.iter().for_each(|pin| self.mass[pin.axis][pin.face] = 1e6);
        // A stress counts only where each of its faces is liquid or wall: air can't pull.
        let counts = |(axis, face): (usize, usize)| self.mass[axis][face] > 0.0 || open[axis][face] == 0.0;
        let thickness = |cell: usize| grid.viscosity[cell] * dt;
        let [stretch, shear] = &mut self.stiffness;
        self.region.update(simd, stretch, |at, values| {
            for (cell, value) in (at..).zip(values) {
                let faces = [(0, cell), (0, cell + 1), (1, cell), (1, cell + stride)];
                *value = if faces.into_iter().all(counts) { 2.0 * thickness(cell) } else { 0.0 };
            }
        });
        self.region.update(simd, shear, |at, values| {
            for (cell, value) in (at..).zip(values) {
                let faces = [(0, cell), (0, cell - stride), (1, cell), (1, cell - 1)];
                let mean =
                    0.25 * [cell, cell - 1, cell - stride, cell - stride - 1].into_iter().map(thickness).sum::<f32>();
                // A wall is half a cell from the face beside it, which doubles the rate of shear.
                let weight = if faces.into_iter().any(|(axis, face)| open[axis][face] == 0.0) { 4.0 } else { 1.0 };
                *value = if faces.into_iter().all(counts) { weight * mean } else { 0.0 };
            }
        });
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

    /// Sets `product` to the mass and the resistance to `flow`, each times its weight. Returns their dot product.
    fn apply<S: Simd>(
        &mut self,
        simd: S,
        flow: &Faces,
        product: &mut Faces,
        [of_mass, of_resistance]: [f32; 2],
    ) -> f64 {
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
        let (stress, mass) = (&self.stress, &self.mass);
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

impl<S: Simd> System<2> for (S, &mut Matrix) {
    fn multiply(&mut self, vector: &Faces, product: &mut Faces) -> f64 {
        self.1.apply(self.0, vector, product, [1.0, 1.0])
    }

    fn precondition(&mut self, residual: &Faces, estimate: &mut Faces) -> f64 {
        let (simd, Matrix { region, inverse_diagonal, .. }) = (self.0, &*self.1);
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
