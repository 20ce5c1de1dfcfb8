//! Sorts particles by tile, and finds the tiles that they touch.

use rayon::prelude::*;

use super::particles::{Duty, Motion, Particles, Tag};
use super::region::{LANES, Region};
use crate::stage::space::Space;

/// Particles to a task.
pub const GRAIN: usize = 2048;

#[derive(Default)]
pub struct Sorter {
    /// The index of the first particle in each row of cells, and then their number.
    pub row_starts: Vec<usize>,
    cells: Vec<u32>,
    counts: Vec<u32>,
    /// For each tile, a bit for each cell with a particle in it.
    occupied: Vec<u8>,
    order: Vec<u32>,
    motions: Vec<Motion>,
    tags: Vec<Tag>,
}

const GONE: u32 = u32::MAX;

impl Sorter {
    /// A stable counting sort, which drops the particles that have gone. Returns the tiles within `reach` cells of any.
    pub fn sort(&mut self, particles: &mut Particles, space: &Space, reach: usize) -> Region {
        let Particles { motions, tags, .. } = particles;
        let cell = |(motion, tag): (&Motion, &Tag)| match tag.duty {
            Duty::Gone => GONE,
            _ => space.cell_at(motion.position) as u32,
        };
        motions.par_iter().zip(&*tags).with_min_len(4 * GRAIN).map(cell).collect_into_vec(&mut self.cells);

        let tiles = space.cells() / LANES;
        self.counts.resize(tiles, 0);
        self.occupied.resize(tiles, 0);
        let mut held = Vec::new();
        for &cell in self.cells.iter().filter(|&&cell| cell != GONE) {
            let tile = cell as usize / LANES;
            if self.counts[tile] == 0 {
                held.push(tile);
            }
            self.counts[tile] += 1;
            self.occupied[tile] |= 1 << (cell as usize % LANES);
        }
        held.sort_unstable();

        self.row_starts.clear();
        let mut total = 0;
        for &tile in &held {
            self.row_starts.resize(tile * LANES / space.columns + 1, total as usize);
            total += std::mem::replace(&mut self.counts[tile], total);
        }
        self.row_starts.resize(space.rows + 1, total as usize);

        self.order.resize(total as usize, 0);
        for (index, &cell) in self.cells.iter().enumerate().filter(|(_, cell)| **cell != GONE) {
            let next = &mut self.counts[cell as usize / LANES];
            self.order[*next as usize] = index as u32;
            *next += 1;
        }
        rayon::join(|| reorder(motions, &mut self.motions, &self.order), || reorder(tags, &mut self.tags, &self.order));
        self.dilate(&held, space.columns / LANES, reach)
    }

    /// Also leaves `counts` and `occupied` zeroed, touching only what was used: the size of the canvas costs nothing.
    fn dilate(&mut self, held: &[usize], tiles_in_row: usize, reach: usize) -> Region {
        let bits: Vec<u8> = held.iter().map(|&tile| std::mem::take(&mut self.occupied[tile])).collect();
        for (&tile, bits) in held.iter().zip(bits) {
            self.counts[tile] = 0;
            // One further to the right and below, where a cell's far faces are stored.
            let first = tile - usize::from((bits.trailing_zeros() as usize) < reach);
            let last = tile + usize::from(bits.leading_zeros() as usize <= reach);
            for row in 0..2 * reach + 2 {
                let start = first + row * tiles_in_row - reach * tiles_in_row;
                self.occupied[start..=start + last - first].iter_mut().for_each(|mark| *mark = 1);
            }
        }
        let margin = (reach + 1) * tiles_in_row + 1;
        let span = held.first().zip(held.last()).map_or(0..0, |(first, last)| first - margin..last + margin + 1);
        Region(
            span.filter(|&tile| std::mem::take(&mut self.occupied[tile]) != 0)
                .map(|tile| (tile * LANES) as u32)
                .collect(),
        )
    }
}

fn reorder<T: Copy + Send + Sync>(column: &mut Vec<T>, spare: &mut Vec<T>, order: &[u32]) {
    order.par_iter().with_min_len(4 * GRAIN).map(|&index| column[index as usize]).collect_into_vec(spare);
    std::mem::swap(column, spare);
}
