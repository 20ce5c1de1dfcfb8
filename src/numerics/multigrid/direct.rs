//! Solves one level exactly, by sparse Cholesky factors.

use nalgebra::DVector;
use nalgebra_sparse::factorization::CscCholesky;
use nalgebra_sparse::{CooMatrix, CscMatrix};

use super::level::Level;

/// The matrix is not positive definite.
#[derive(Debug)]
pub struct Singular;

pub struct Direct {
    cells: Vec<usize>,
    factors: CscCholesky<f64>,
}

impl Direct {
    pub fn new(level: &Level) -> Result<Self, Singular> {
        let cells: Vec<usize> = level.unknowns().collect();
        let mut matrix = CooMatrix::new(cells.len(), cells.len());
        for (row, &cell) in cells.iter().enumerate() {
            matrix.push(row, row, f64::from(level.leak[cell]) + 1e-9);
            for (links, step) in level.links.iter().zip([1, level.stride]).filter(|(links, _)| links[cell] > 0.0) {
                let (link, column) = (f64::from(links[cell]), cells.partition_point(|&other| other < cell - step));
                for (row, column, value) in
                    [(row, row, link), (column, column, link), (row, column, -link), (column, row, -link)]
                {
                    matrix.push(row, column, value);
                }
            }
        }
        let factors = CscCholesky::factor(&CscMatrix::from(&matrix)).map_err(|_| Singular)?;
        Ok(Self { cells, factors })
    }

    /// Returns the dot product of the right side and the solution.
    pub fn solve(&self, level: &Level, right: &[f32], solution: &mut [f32]) -> f64 {
        let right = DVector::from_iterator(self.cells.len(), self.cells.iter().map(|&cell| f64::from(right[cell])));
        let solved = self.factors.solve(&right);
        level.region.clear(solution);
        self.cells.iter().zip(&solved).for_each(|(&cell, &value)| solution[cell] = value as f32);
        right.iter().zip(&solved).map(|(right, solved)| right * solved).sum()
    }
}
