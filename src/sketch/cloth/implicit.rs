//! One linearised backward Euler step of the masses and springs (Baraff and Witkin 1998):
//! (M + dt² K) v′ = M v + dt f.

use glam::{DMat3, DVec3};
use nalgebra::DVector;
use nalgebra_sparse::CsrMatrix;
use nalgebra_sparse::factorization::CscCholesky;
use nalgebra_sparse::ops::Op;
use nalgebra_sparse::ops::serial::spmm_csr_dense;

use super::contact::Contact;
use super::fabric::{Bending, Fabric, Spring, Weight};
use super::piece::{Point, Problem};
use crate::interrupt::Interrupt;
use crate::numerics::conjugate::{self, StoppingCriteria};

/// A held point is this many times heavier, and so is one that touches a surface, along its normal.
const HELD: f64 = 1e8;
const TOUCHING: f64 = 1e4;
/// How often the step is solved again because points came to touch a surface, or left one.
const MOST_ROUNDS: usize = 4;
const MOST_ITERATIONS: u32 = 400;
/// Of the preconditioned residual, in px/s.
const TOLERANCE: f64 = 0.005;

/// Three rows for each point.
#[derive(Clone)]
struct SparseSystem {
    matrix: CsrMatrix<f64>,
    right: Vec<DVec3>,
}

pub fn solve(problem: &Problem, points: &mut [Point]) {
    let (Problem { fabric, contacts, held, .. }, dt) = (problem, problem.seconds);
    let kicked = points.iter().zip(&problem.loads).zip(held);
    let mut velocities: Vec<DVec3> =
        kicked.map(|((point, load), held)| held.unwrap_or_else(|| load.kick(dt)(point.velocity))).collect();
    let free = SparseSystem::assemble(problem, points, &velocities);
    let sinking = |contact: &Contact, velocities: &[DVec3]| {
        contact.depth(points[contact.point].at + velocities[contact.point] * dt, dt) / dt
    };
    let mut touching = Vec::new();
    for round in 0..MOST_ROUNDS {
        let now: Vec<usize> = (0..contacts.len()).filter(|&i| sinking(&contacts[i], &velocities) > 0.0).collect();
        if round > 0 && now == touching || problem.interrupt.poll() {
            break;
        }
        touching = now;
        let mut system = free.clone();
        for contact in touching.iter().map(|&index| &contacts[index]) {
            let (index, mass) = (contact.point, TOUCHING * fabric.masses[contact.point]);
            system.add(index, index, outer(contact.normal) * mass);
            system.right[index] += contact.normal * (mass * contact.depth(points[index].at, dt) / dt);
        }
        velocities = system.solve(problem, &velocities);
    }
    for (index, contact) in contacts.iter().enumerate() {
        let sinking = sinking(contact, &velocities).max(0.0);
        let pressed = if touching.binary_search(&index).is_ok() { TOUCHING * sinking } else { sinking };
        let braking = contact.braking(velocities[contact.point], pressed, problem.friction);
        velocities[contact.point] += contact.normal * sinking + braking;
    }
    for ((point, velocity), held) in points.iter_mut().zip(velocities).zip(held) {
        point.velocity = held.unwrap_or(velocity);
        point.at += point.velocity * dt;
    }
}

fn outer(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

fn column(vectors: &[DVec3]) -> DVector<f64> {
    DVector::from_column_slice(bytemuck::cast_slice(vectors))
}

fn vectors(column: &[f64]) -> &[DVec3] {
    bytemuck::cast_slice(column)
}

/// A matrix of zeros, with a block for each two points that share a spring or a bend.
fn pattern(fabric: &Fabric) -> CsrMatrix<f64> {
    let mut neighbours: Vec<Vec<u32>> = (0..fabric.masses.len() as u32).map(|point| vec![point]).collect();
    let groups = (fabric.threads.iter().chain(&fabric.diagonals).map(|spring| &spring.ends[..]))
        .chain(fabric.hinges.iter().map(|bend| &bend.points[..]))
        .chain(fabric.joints.iter().map(|bend| &bend.points[..]));
    groups.for_each(|group| group.iter().for_each(|&point| neighbours[point as usize].extend(group)));
    let (mut offsets, mut columns) = (vec![0], Vec::new());
    for mut points in neighbours {
        points.sort_unstable();
        points.dedup();
        for _ in 0..3 {
            columns.extend(points.iter().flat_map(|&point| [0, 1, 2].map(|axis| 3 * point as usize + axis)));
            offsets.push(columns.len());
        }
    }
    let (size, zeros) = (offsets.len() - 1, vec![0.0; columns.len()]);
    CsrMatrix::try_from_csr_data(size, size, offsets, columns, zeros).expect("each row is sorted, with no repeats")
}

impl SparseSystem {
    fn assemble(
        Problem { fabric, stiffness, seconds: dt, held, .. }: &Problem,
        points: &[Point],
        kicked: &[DVec3],
    ) -> Self {
        let mut system = Self { matrix: fabric.pattern.get_or_init(|| pattern(fabric)).clone(), right: kicked.into() };
        for (index, (mass, held)) in fabric.masses.iter().zip(held).enumerate() {
            let mass = if held.is_some() { HELD * mass } else { *mass };
            system.add(index, index, DMat3::IDENTITY * mass);
            system.right[index] *= mass;
        }
        fabric.threads.iter().for_each(|spring| system.add_spring(spring, stiffness.stretch, points, *dt));
        fabric.diagonals.iter().for_each(|spring| system.add_spring(spring, stiffness.shear, points, *dt));
        fabric.hinges.iter().for_each(|bend| system.add_bend(bend, stiffness.bend, points, *dt));
        fabric.joints.iter().for_each(|bend| system.add_bend(bend, stiffness.bend, points, *dt));
        system
    }

    fn add_spring(&mut self, spring: &Spring, stiffness: f64, points: &[Point], dt: f64) {
        let ([a, b], span, stiffness) =
            (spring.ends.map(|end| end as usize), spring.span(points), stiffness * spring.scale);
        let tautness = 1.0 - spring.length / span.length().max(1e-9);
        let (impulse, along) = (span * (stiffness * tautness * dt), outer(span.normalize_or_zero()));
        self.right[a] += impulse;
        self.right[b] -= impulse;
        // A squeezed spring's sideways term is negative. Leaving it out keeps the matrix definite (Choi and Ko 2002).
        let block = (along + (DMat3::IDENTITY - along) * tautness.max(0.0)) * (stiffness * dt * dt);
        for (row, column, block) in [(a, a, block), (b, b, block), (a, b, -block), (b, a, -block)] {
            self.add(row, column, block);
        }
    }

    fn add_bend<W: Weight, const N: usize>(&mut self, bend: &Bending<W, N>, stiffness: f64, points: &[Point], dt: f64) {
        let (stiffness, deflection) = (stiffness * bend.scale, bend.deflection(points));
        for (&row, weight) in bend.points.iter().zip(bend.weights.map(W::transposed)) {
            self.right[row as usize] -= weight.apply(deflection) * (stiffness * dt);
            for (&column, other) in bend.points.iter().zip(bend.weights) {
                self.add(row as usize, column as usize, weight.matrix() * other.matrix() * (stiffness * dt * dt));
            }
        }
    }

    /// Where each of the three rows of a block begins among the matrix's values.
    fn slots(&self, row: usize, column: usize) -> [usize; 3] {
        let along = self.matrix.pattern().lane(3 * row).partition_point(|&other| other < 3 * column);
        [0, 1, 2].map(|axis| self.matrix.row_offsets()[3 * row + axis] + along)
    }

    fn add(&mut self, row: usize, column: usize, block: DMat3) {
        for (axis, slot) in self.slots(row, column).into_iter().enumerate() {
            let values = &mut self.matrix.values_mut()[slot..slot + 3];
            (DVec3::from_slice(values) + block.row(axis)).write_to_slice(values);
        }
    }

    /// A strand's matrix is a narrow band, and is factored. A sheet's would fill in.
    fn solve(&self, Problem { fabric, interrupt, .. }: &Problem, guess: &[DVec3]) -> Vec<DVec3> {
        let factor = || CscCholesky::factor(&self.matrix.clone().transpose_as_csc()).ok();
        match fabric.hinges.is_empty().then(factor).flatten() {
            Some(factors) => vectors(factors.solve(&column(&self.right)).as_slice()).into(),
            None => {
                self.conjugate_gradients(guess, TOLERANCE * TOLERANCE * fabric.masses.iter().sum::<f64>(), interrupt)
            }
        }
    }

    fn conjugate_gradients(&self, guess: &[DVec3], enough: f64, interrupt: &Interrupt) -> Vec<DVec3> {
        let inverse = |point: usize| {
            let [x, y, z] = self.slots(point, point).map(|slot| DVec3::from_slice(&self.matrix.values()[slot..]));
            DMat3::from_cols(x, y, z).inverse()
        };
        let inverses: Vec<DMat3> = (0..guess.len()).map(inverse).collect();
        let (solution, mut residual) = (column(guess), column(&self.right));
        spmm_csr_dense(1.0, &mut residual, -1.0, Op::NoOp(&self.matrix), Op::NoOp(&solution));
        let [direction, work] = [(); 2].map(|()| DVector::zeros(solution.len()));
        let mut problem = BlockJacobi { matrix: &self.matrix, inverses, solution, residual, direction, work };
        let stop = StoppingCriteria { min_residual: enough, ..StoppingCriteria::after(MOST_ITERATIONS) };
        conjugate::solve(&mut problem, stop, interrupt);
        vectors(problem.solution.as_slice()).into()
    }
}

/// A sheet's system, preconditioned by the blocks on its diagonal.
struct BlockJacobi<'a> {
    matrix: &'a CsrMatrix<f64>,
    inverses: Vec<DMat3>,
    solution: DVector<f64>,
    residual: DVector<f64>,
    direction: DVector<f64>,
    work: DVector<f64>,
}

impl conjugate::Problem for BlockJacobi<'_> {
    fn precondition(&mut self) -> f64 {
        let estimates: &mut [DVec3] = bytemuck::cast_slice_mut(self.work.as_mut_slice());
        for ((estimate, inverse), residual) in
            estimates.iter_mut().zip(&self.inverses).zip(vectors(self.residual.as_slice()))
        {
            *estimate = *inverse * *residual;
        }
        self.residual.dot(&self.work)
    }

    fn redirect(&mut self, beta: f64) {
        self.direction.axpy(1.0, &self.work, beta);
    }

    fn multiply(&mut self) -> f64 {
        self.work = self.matrix * &self.direction;
        self.direction.dot(&self.work)
    }

    fn advance(&mut self, alpha: f64) {
        self.solution.axpy(alpha, &self.direction, 1.0);
        self.residual.axpy(-alpha, &self.work, 1.0);
    }
}
