//! Where liquid stands during a lap, rather than passing through.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::take::record::{Particle, Record};

/// A cell's side, in particle spacings.
const CELL: f32 = 4.0;
/// The mean speed of standing liquid, at most, in px/s.
const CALM: f32 = 150.0;
/// How many cells of churning liquid beside calm liquid count as part of it.
const CHURN: usize = 8;

/// Row, then column.
type Cell = [i32; 2];

pub struct Basin {
    side: f32,
    /// `None` is everywhere: no liquid comes or goes.
    cells: Option<HashSet<Cell>>,
}

impl Basin {
    pub fn of(lap: &[Arc<Record>]) -> Self {
        let everywhere = Self { side: CELL * lap[0].spacing, cells: None };
        let census =
            |record: &Record| record.particles.iter().fold(0, |sum: u64, particle| sum.wrapping_add(particle.id));
        if lap.iter().all(|record| census(record) == census(&lap[0])) {
            return everywhere;
        }
        let mut visits: HashMap<Cell, (f32, f32)> = HashMap::new();
        for particle in lap.iter().flat_map(|record| &record.particles) {
            let (count, speeds) = visits.entry(everywhere.cell(particle)).or_default();
            let [across, down] = particle.velocity;
            (*count, *speeds) = (*count + 1.0, *speeds + (across * across + down * down).sqrt());
        }
        let full = CELL * CELL * lap.len() as f32;
        let is_wet = |cell: &Cell| visits.get(cell).is_some_and(|&(count, _)| count > 0.5 * full);
        let is_calm = |cell: &Cell| is_wet(cell) && visits[cell].1 < CALM * visits[cell].0;
        // A film on a rock is too thin to have a calm cell among calm cells.
        let mut cells: HashSet<Cell> =
            visits.keys().copied().filter(|&cell| block(cell).all(|near| is_calm(&near))).collect();
        for _ in 0..CHURN {
            cells = cells.into_iter().flat_map(block).filter(is_wet).collect();
        }
        // One more takes in the ripples on the surface.
        Self { cells: Some(cells.into_iter().flat_map(block).collect()), ..everywhere }
    }

    pub fn holds(&self, particle: &Particle) -> bool {
        self.cells.as_ref().is_none_or(|cells| cells.contains(&self.cell(particle)))
    }

    pub fn cell(&self, particle: &Particle) -> Cell {
        [1, 0].map(|axis| (particle.position[axis] / self.side).floor() as i32)
    }
}

/// The cell and the eight around it.
fn block([row, column]: Cell) -> impl Iterator<Item = Cell> {
    (row - 1..=row + 1).flat_map(move |row| (column - 1..=column + 1).map(move |column| [row, column]))
}
