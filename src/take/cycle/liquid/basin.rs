//! Where liquid stands during a lap, rather than passing through.

use std::collections::{HashMap, HashSet};

use glam::Vec2;

use crate::take::cycle::Lap;
use crate::take::record::{Particle, Record};

/// A cell's side, in particle spacings.
const CELL: f32 = 4.0;
/// The mean speed of standing liquid, at most, in px/s.
const CALM: f32 = 150.0;
/// Liquid that runs into a puddle is part of it while its mean speed is less than this, in px/s.
const CREEP: f32 = 300.0;
/// How many cells of churning liquid beside calm liquid count as part of it.
const CHURN: usize = 8;
/// Liquid stands in a cell whose mean age grows by this many seconds a second. In a steady stream it does not grow.
const AGEING: f32 = 0.25;
/// The fewest particles that have a mean age worth going by.
const FEWEST: f32 = 4.0;

/// Row, then column.
pub type Cell = [i32; 2];

pub struct Basin {
    spacing: f32,
    /// `None` is everywhere: no liquid comes or goes.
    cells: Option<HashSet<Cell>>,
}

impl Basin {
    pub fn of(lap: &Lap) -> Self {
        let spacing = lap.records[0].liquid.spacing;
        let census = |record: &Record| record.liquid.particles.iter().fold(0, |sum: u64, one| sum.wrapping_add(one.id));
        if lap.records.iter().all(|record| census(record) == census(&lap.records[0])) {
            return Self { spacing, cells: None };
        }
        let speeds = wet_speeds(lap);
        let standing = pools(&speeds).into_iter().chain(with_shallows(puddles(lap), speeds));
        // One more cell all round takes in the ripples on the surface.
        Self { spacing, cells: Some(standing.flat_map(block).collect()) }
    }

    pub fn holds(&self, particle: &Particle) -> bool {
        self.cells.as_ref().is_none_or(|cells| cells.contains(&self.cell(particle)))
    }

    pub fn cell(&self, particle: &Particle) -> Cell {
        cell_of(particle, self.spacing)
    }
}

/// The mean speed in each cell that is mostly full over the lap.
fn wet_speeds(lap: &Lap) -> HashMap<Cell, f32> {
    let speeds = tally(lap.records.iter().map(|record| &**record), |one| Vec2::from(one.velocity).length());
    let full = CELL * CELL * lap.records.len() as f32;
    let wet = speeds.into_iter().filter(|&(_, (count, _))| count > 0.5 * full);
    wet.map(|(cell, (count, sum))| (cell, sum / count)).collect()
}

/// Where liquid is deep and calm, with the churning liquid beside that.
fn pools(speeds: &HashMap<Cell, f32>) -> HashSet<Cell> {
    let is_wet = |cell: &Cell| speeds.contains_key(cell);
    let is_calm = |cell: &Cell| speeds.get(cell).is_some_and(|&speed| speed < CALM);
    // A film on a rock is too thin to have a calm cell among calm cells.
    let calm = speeds.keys().copied().filter(|&cell| block(cell).all(|near| is_calm(&near))).collect();
    (0..CHURN).fold(calm, |cells: HashSet<Cell>, _| cells.into_iter().flat_map(block).filter(is_wet).collect())
}

/// Where liquid grows older over the lap, however shallow or restless it is.
fn puddles(lap: &Lap) -> Vec<Cell> {
    let [start, end] = lap.ends().map(|record| tally([record].into_iter(), |one| one.age));
    let mean = |&(count, ages): &(f32, f32)| (count >= FEWEST).then_some(ages / count);
    let growth = |cell: &Cell| Some(mean(end.get(cell)?)? - mean(&start[cell])?);
    start.keys().copied().filter(|cell| growth(cell).is_some_and(|by| by > AGEING * lap.clock.seconds())).collect()
}

/// The `puddles`, and the slow liquid that is joined to them. It takes ever longer to cross that as a puddle fills, so
/// if it counted as passing, the loop would have more of it than any frame of the lap.
fn with_shallows(mut puddles: Vec<Cell>, mut speeds: HashMap<Cell, f32>) -> Vec<Cell> {
    let mut next = 0;
    while let Some(&cell) = puddles.get(next) {
        puddles.extend(block(cell).filter(|near| speeds.remove(near).is_some_and(|speed| speed < CREEP)));
        next += 1;
    }
    puddles
}

/// For each cell, how many particles the records have in it, and the sum of `value` over them.
fn tally<'a>(records: impl Iterator<Item = &'a Record>, value: impl Fn(&Particle) -> f32) -> HashMap<Cell, (f32, f32)> {
    let mut cells: HashMap<Cell, (f32, f32)> = HashMap::new();
    for record in records {
        for particle in &record.liquid.particles {
            let (count, sum) = cells.entry(cell_of(particle, record.liquid.spacing)).or_default();
            (*count, *sum) = (*count + 1.0, *sum + value(particle));
        }
    }
    cells
}

pub fn cell_of(particle: &Particle, spacing: f32) -> Cell {
    [1, 0].map(|axis| (particle.position[axis] / (CELL * spacing)).floor() as i32)
}

/// The cell and the eight around it.
pub fn block([row, column]: Cell) -> impl Iterator<Item = Cell> {
    (row - 1..=row + 1).flat_map(move |row| (column - 1..=column + 1).map(move |column| [row, column]))
}
