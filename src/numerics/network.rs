//! A small system on a graph: springs between nodes, and from each node to zero.

use super::conjugate::{self, Problem, StoppingCriteria};
use crate::interrupt::Interrupt;

/// A solve ends when its residual is this fraction of the first.
const TOLERANCE: f64 = 1e-3;
const MAX_ITERATIONS: u32 = 400;

pub struct Network {
    /// The stiffness that ties each node to zero. Every connected part needs some.
    ties: Vec<f64>,
    links: Vec<(usize, usize, f64)>,
    diagonal: Vec<f64>,
}

impl Network {
    pub fn new(ties: Vec<f64>) -> Self {
        Self { diagonal: ties.clone(), ties, links: Vec::new() }
    }

    pub fn link(&mut self, one: usize, other: usize, stiffness: f64) {
        self.links.push((one, other, stiffness));
        self.diagonal[one] += stiffness;
        self.diagonal[other] += stiffness;
    }

    /// Where the nodes rest under `loads`.
    pub fn solve(&self, loads: Vec<f64>) -> Vec<f64> {
        let zeros = || vec![0.0; loads.len()];
        let mut problem =
            Solve { network: self, solution: zeros(), direction: zeros(), work: zeros(), residual: loads };
        let min_residual = (TOLERANCE * TOLERANCE * problem.precondition()).max(conjugate::NEGLIGIBLE);
        let stop = StoppingCriteria { min_residual, ..StoppingCriteria::after(MAX_ITERATIONS) };
        conjugate::solve(&mut problem, stop, &Interrupt::never());
        problem.solution
    }
}

struct Solve<'a> {
    network: &'a Network,
    solution: Vec<f64>,
    residual: Vec<f64>,
    direction: Vec<f64>,
    work: Vec<f64>,
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

impl Problem for Solve<'_> {
    fn precondition(&mut self) -> f64 {
        for ((work, residual), diagonal) in self.work.iter_mut().zip(&self.residual).zip(&self.network.diagonal) {
            *work = residual / diagonal;
        }
        dot(&self.work, &self.residual)
    }

    fn redirect(&mut self, beta: f64) {
        self.direction.iter_mut().zip(&self.work).for_each(|(direction, work)| *direction = work + beta * *direction);
    }

    fn multiply(&mut self) -> f64 {
        for ((work, direction), tie) in self.work.iter_mut().zip(&self.direction).zip(&self.network.ties) {
            *work = tie * direction;
        }
        for &(one, other, stiffness) in &self.network.links {
            let pull = stiffness * (self.direction[one] - self.direction[other]);
            self.work[one] += pull;
            self.work[other] -= pull;
        }
        dot(&self.direction, &self.work)
    }

    fn advance(&mut self, alpha: f64) {
        self.solution.iter_mut().zip(&self.direction).for_each(|(solution, direction)| *solution += alpha * direction);
        self.residual.iter_mut().zip(&self.work).for_each(|(residual, work)| *residual -= alpha * work);
    }
}
