//! Puts the particles in the order of their tiles, so that neighbours in space are neighbours in memory.

use rayon::prelude::*;

use super::particles::{Motion, ParticleState, Particles, Tag};
use crate::numerics::region::LANES;
use crate::stage::space::Space;

/// Particles to a task.
pub const GRAIN: usize = 2048;
const GONE: u32 = u32::MAX;

#[derive(Default)]
pub struct Sorter {
    tiles: Vec<u32>,
    counts: Vec<u32>,
    order: Vec<u32>,
    motions: Vec<Motion>,
    tags: Vec<Tag>,
}

impl Sorter {
    /// A stable counting sort, which drops the particles that have gone.
    pub fn sort(&mut self, particles: &mut Particles, space: &Space) {
        let Particles { motions, tags, .. } = particles;
        let tile = |(motion, tag): (&Motion, &Tag)| match tag.state {
            ParticleState::Gone => GONE,
            _ => (space.cell_at(motion.position) / LANES) as u32,
        };
        motions.par_iter().zip(&*tags).with_min_len(4 * GRAIN).map(tile).collect_into_vec(&mut self.tiles);

        self.counts.clear();
        self.counts.resize(space.cells() / LANES, 0);
        let living = self.tiles.iter().enumerate().filter(|(_, tile)| **tile != GONE);
        living.clone().for_each(|(_, &tile)| self.counts[tile as usize] += 1);
        let mut total = 0;
        self.counts.iter_mut().for_each(|count| total += std::mem::replace(count, total));
        self.order.resize(total as usize, 0);
        for (index, &tile) in living {
            let next = &mut self.counts[tile as usize];
            self.order[*next as usize] = index as u32;
            *next += 1;
        }
        rayon::join(|| reorder(motions, &mut self.motions, &self.order), || reorder(tags, &mut self.tags, &self.order));
    }
}

fn reorder<T: Copy + Send + Sync>(column: &mut Vec<T>, spare: &mut Vec<T>, order: &[u32]) {
    order.par_iter().with_min_len(4 * GRAIN).map(|&index| column[index as usize]).collect_into_vec(spare);
    std::mem::swap(column, spare);
}
