//! Preconditioned conjugate gradients (Hestenes and Stiefel 1952), for A x = b with A symmetric and positive definite.

use crate::interrupt::Interrupt;

/// A product this small is rounding, and is not divided by.
pub const NEGLIGIBLE: f64 = 1e-30;

/// A system with its vectors, stored in whatever way suits it: the solution x, the residual r = b − A x, the
/// direction d, and one more for z and q in turn.
pub trait Problem {
    /// z ← M⁻¹ r. Returns r · z.
    fn precondition(&mut self) -> f64;
    /// d ← z + β d.
    fn redirect(&mut self, beta: f64);
    /// q ← A d. Returns d · q.
    fn multiply(&mut self) -> f64;
    /// x ← x + α d, and r ← r − α q.
    fn advance(&mut self, alpha: f64);
}

/// Any one of them ends a solve.
#[derive(Clone, Copy)]
pub struct StoppingCriteria {
    /// Of r · z.
    pub min_residual: f64,
    /// By which an iteration lowers the squared energy norm of the error.
    pub min_energy_drop: f64,
    pub max_iterations: u32,
}

impl StoppingCriteria {
    pub const fn after(max_iterations: u32) -> Self {
        Self { min_residual: NEGLIGIBLE, min_energy_drop: 0.0, max_iterations }
    }
}

/// Improves the solution that `problem` holds. Returns the number of iterations.
pub fn solve(problem: &mut impl Problem, stop: StoppingCriteria, interrupt: &Interrupt) -> u32 {
    let mut last_residual = f64::INFINITY;
    for iteration in 0..stop.max_iterations {
        let residual = problem.precondition();
        if residual <= stop.min_residual || residual.is_nan() {
            return iteration;
        }
        problem.redirect(residual / last_residual);
        let curvature = problem.multiply();
        if curvature <= NEGLIGIBLE || curvature.is_nan() {
            return iteration;
        }
        problem.advance(residual / curvature);
        if residual * residual / curvature < stop.min_energy_drop || interrupt.poll() {
            return iteration + 1;
        }
        last_residual = residual;
    }
    stop.max_iterations
}

#[cfg(test)]
mod tests {
    use nalgebra::{DMatrix, DVector};

    use super::*;

    /// With no preconditioner.
    struct Dense {
        matrix: DMatrix<f64>,
        solution: DVector<f64>,
        residual: DVector<f64>,
        direction: DVector<f64>,
    }

    impl Problem for Dense {
        fn precondition(&mut self) -> f64 {
            self.residual.norm_squared()
        }

        fn redirect(&mut self, beta: f64) {
            self.direction.axpy(1.0, &self.residual, beta);
        }

        fn multiply(&mut self) -> f64 {
            self.direction.dot(&(&self.matrix * &self.direction))
        }

        fn advance(&mut self, alpha: f64) {
            self.solution += alpha * &self.direction;
            self.residual -= alpha * &self.matrix * &self.direction;
        }
    }

    /// −x″ = 2 on 15 nodes, with x = 0 just outside them.
    fn string() -> Dense {
        let matrix = DMatrix::from_fn(15, 15, |row, column| [2.0, -1.0, 0.0][row.abs_diff(column).min(2)]);
        let [solution, residual, direction] = [0.0, 2.0, 0.0].map(|value| DVector::repeat(15, value));
        Dense { matrix, solution, residual, direction }
    }

    #[test]
    fn it_is_exact_after_one_iteration_for_each_mode_of_the_right_side() {
        let (mut string, stop) = (string(), StoppingCriteria { min_residual: 1e-18, ..StoppingCriteria::after(100) });
        assert_eq!(solve(&mut string, stop, &Interrupt::never()), 8);
        for (node, found) in (1..).zip(&string.solution) {
            assert!((found - f64::from(node * (16 - node))).abs() < 1e-9);
        }
    }

    #[test]
    fn it_stops_when_it_is_interrupted() {
        assert_eq!(solve(&mut string(), StoppingCriteria::after(100), &Interrupt::new(&|| true)), 1);
    }
}
