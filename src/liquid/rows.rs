//! Lists the particles in each row of cells, and finds the tiles near them, without moving any.

use std::ops::Range;

use fearless_simd::{i32x8, prelude::*};
use rayon::prelude::*;

use super::flags::Flags;
use super::particles::{Motion, Particles};
use crate::numerics::lanes::gather;
use crate::numerics::region::{LANES, Region};
use crate::stage::space::Space;

/// Particles that are listed together. It is fixed, so that each row's order is the same on any number of threads.
const BATCH: usize = 8192;

#[derive(Default)]
pub struct Rows {
    pub all_flags: Vec<Flags>,
    batches: Vec<Batch>,
    /// For each tile of the rows in use, a bit for each cell with a particle in it; then whether one is in reach.
    occupied: Vec<u8>,
    reached: Vec<u8>,
}

#[derive(Default)]
struct Batch {
    rows: Range<usize>,
    /// Each particle's row, and in the low half its column.
    places: Vec<[u32; LANES]>,
    /// The indices row by row, and where each row ends.
    order: Vec<u32>,
    ends: Vec<u32>,
    occupied: Vec<u8>,
}

impl Rows {
    /// Lists the particles that take part in the grid. Returns the tiles within `reach` cells of any.
    pub fn list<S: Simd>(&mut self, simd: S, particles: &Particles, space: &Space, reach: usize) -> Region {
        self.batches.resize_with(particles.len().div_ceil(BATCH), Batch::default);
        let batches = particles.motions.par_chunks(BATCH).zip(particles.tags.par_chunks(BATCH)).enumerate();
        self.all_flags.resize(particles.len(), Flags::default());
        let lists = self.batches.par_iter_mut().zip(self.all_flags.par_chunks_mut(BATCH)).zip(batches);
        lists.for_each(|((batch, all_flags), (index, (motions, tags)))| {
            all_flags.iter_mut().zip(tags).for_each(|(flags, tag)| *flags = Flags::of(tag));
            simd.vectorize(
                #[inline(always)]
                || batch.place(simd, motions, space),
            );
            batch.list(index * BATCH, all_flags, space.columns / LANES);
        });
        self.dilate(space.columns / LANES, reach)
    }

    /// The particles in `row`, in rising order.
    pub fn of(&self, row: usize) -> impl Iterator<Item = &[u32]> {
        self.batches.iter().filter(move |batch| batch.rows.contains(&row)).map(move |batch| {
            let index = row - batch.rows.start;
            &batch.order[index.checked_sub(1).map_or(0, |above| batch.ends[above]) as usize..batch.ends[index] as usize]
        })
    }

    fn dilate(&mut self, width: usize, reach: usize) -> Region {
        let batches = self.batches.iter();
        let spans = batches.clone().map(|batch| (batch.rows.start, batch.rows.end));
        let Some((top, bottom)) = spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else { return Region::default() };
        let count = (bottom - top) * width;
        for (marks, length) in [(&mut self.occupied, count + 2), (&mut self.reached, count + 2 * reach * width)] {
            marks.clear();
            marks.resize(length, 0);
        }
        for batch in batches {
            let ours = &mut self.occupied[(batch.rows.start - top) * width + 1..];
            ours.iter_mut().zip(&batch.occupied).for_each(|(ours, theirs)| *ours |= theirs);
        }
        let (before, here, after) = (&self.occupied[..count], &self.occupied[1..], &self.occupied[2..]);
        let (first_cells, last_cells) = (!(u8::MAX << reach), !(u8::MAX >> reach));
        for row in 0..=2 * reach {
            for (((mark, before), here), after) in
                self.reached[row * width..].iter_mut().zip(before).zip(here).zip(after)
            {
                *mark |= (before & last_cells) | here | (after & first_cells);
            }
        }
        let tiles = ((top - reach) * width..).zip(&self.reached).filter(|(_, mark)| **mark != 0);
        Region(tiles.map(|(tile, _)| (tile * LANES) as u32).collect())
    }
}

impl Batch {
    #[inline(always)]
    fn place<S: Simd>(&mut self, simd: S, motions: &[Motion], space: &Space) {
        let [low, high] = space.world;
        let (mut top, mut bottom) = (i32x8::splat(simd, i32::MAX), i32x8::splat(simd, 0));
        self.places.resize(motions.len().div_ceil(LANES), [0; LANES]);
        for (places, motions) in self.places.iter_mut().zip(motions.chunks(LANES)) {
            let mut records: [&[f32]; LANES] = [motions[0].numbers(); LANES];
            for (record, motion) in records.iter_mut().zip(motions) {
                *record = motion.numbers();
            }
            let [x, y, ..] = gather(simd, records);
            let (column, row): (i32x8<S>, i32x8<S>) =
                (x.max(low.x).min(high.x).to_int(), y.max(low.y).min(high.y).to_int());
            (top, bottom) = (top.min(row), bottom.max(row));
            *places = ((row << 16) | column).cast_unsigned().to_array();
        }
        self.rows = top.reduce_min() as usize..bottom.reduce_max() as usize + 1;
    }

    /// A counting sort of indices, which start at `first`.
    fn list(&mut self, first: usize, all_flags: &[Flags], width: usize) {
        let top = self.rows.start;
        let places =
            (first as u32..).zip(self.places.as_flattened()).zip(all_flags).filter(|(_, flags)| flags.is_on_grid());
        let places =
            places.map(|((index, &place), _)| (index, (place >> 16) as usize - top, usize::from(place as u16)));
        self.ends.clear();
        self.ends.resize(self.rows.len(), 0);
        self.occupied.clear();
        self.occupied.resize(self.rows.len() * width, 0);
        self.order.resize(all_flags.len(), 0);
        let (ends, occupied, order) = (&mut self.ends[..], &mut self.occupied[..], &mut self.order[..]);
        for (_, row, column) in places.clone() {
            ends[row] += 1;
            occupied[row * width + column / LANES] |= 1 << (column % LANES);
        }
        let mut total = 0;
        ends.iter_mut().for_each(|count| total += std::mem::replace(count, total));
        for (index, row, _) in places {
            let next = &mut ends[row];
            order[*next as usize] = index;
            *next += 1;
        }
    }
}
