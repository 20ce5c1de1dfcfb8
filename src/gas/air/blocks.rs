//! Sets of square blocks of cells. Air is solved and stored only in those near gas.

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::numerics::region::{LANES, Region};

/// A block's row is one tile.
pub const SIDE: usize = LANES;
const CELLS: usize = SIDE * SIDE;
const ABSENT: u32 = u32::MAX;

/// A field on a set is packed: the cells of each of its blocks in turn. It is zero everywhere else.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Blocks {
    /// The box round them.
    low: IVec2,
    size: IVec2,
    /// For each block of the box, its number among those in the set.
    slots: Vec<u32>,
}

impl FromIterator<IVec2> for Blocks {
    fn from_iter<I: IntoIterator<Item = IVec2>>(blocks: I) -> Self {
        let blocks = Vec::from_iter(blocks);
        let (low, high) = blocks.iter().fold((IVec2::MAX, IVec2::MIN), |(low, high), &it| (low.min(it), high.max(it)));
        Self::of_runs([low, high], blocks.into_iter().map(|block| (block.y, [block.x; 2])))
    }
}

impl Blocks {
    /// Each run is a row, with its first and last column.
    fn of_runs([low, high]: [IVec2; 2], runs: impl Iterator<Item = (i32, [i32; 2])>) -> Self {
        if low.cmpgt(high).any() {
            return Self::default();
        }
        let size = high - low + 1;
        let mut slots = vec![ABSENT; size.element_product() as usize];
        for (row, [first, last]) in runs.filter(|(row, _)| (low.y..=high.y).contains(row)) {
            let index = |column: i32| ((row - low.y) * size.x + column - low.x) as usize;
            slots[index(first.max(low.x))..=index(last.min(high.x))].fill(0);
        }
        slots.iter_mut().filter(|slot| **slot != ABSENT).zip(0..).for_each(|(slot, number)| *slot = number);
        Self { low, size, slots }
    }

    /// With every block between `limits` that is within about `reach` blocks of one of these.
    pub fn grown(&self, reach: i32, limits: [IVec2; 2]) -> Self {
        let Some([low, high]) = self.corners() else { return Self::default() };
        // Run by run, since the reach grows with the cloud. Block by block, the cost would be the square of its area.
        let widened = |run: &[IVec2]| {
            let (first, last) = (run[0], run[run.len() - 1]);
            (-reach..=reach).map(move |down| {
                let across = (reach * (reach + 1) - down * down).isqrt();
                (first.y + down, [first.x - across, last.x + across])
            })
        };
        let blocks = Vec::from_iter(self.iter());
        let runs = blocks.chunk_by(|one, next| *next == one + IVec2::X).flat_map(widened);
        Self::of_runs([(low - reach).max(limits[0]), (high + reach).min(limits[1])], runs)
    }

    /// The first and the last block of the box round them.
    pub fn corners(&self) -> Option<[IVec2; 2]> {
        (!self.is_empty()).then(|| [self.low, self.low.wrapping_add(self.size - 1)])
    }

    /// A stored take may come from anywhere, so its sets are not trusted.
    pub fn lies_within(&self, [low, high]: [IVec2; 2]) -> bool {
        let is_inside = || self.low.cmpge(low).all() && self.size.cmple(high - self.low + 1).all();
        self.is_empty()
            || (self.size.min_element() > 0 && is_inside() && self.slots.len() <= self.size.element_product() as usize)
    }

    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
    }

    /// Row by row.
    pub fn iter(&self) -> impl Iterator<Item = IVec2> + Clone {
        let present = (0..).zip(&self.slots).filter(|(_, slot)| **slot != ABSENT);
        present.map(|(index, _)| self.low + IVec2::new(index % self.size.x, index / self.size.x))
    }

    pub fn contains(&self, block: IVec2) -> bool {
        self.slot(block) != ABSENT
    }

    #[inline]
    fn slot(&self, block: IVec2) -> u32 {
        let (within, size) = (block.wrapping_sub(self.low).as_uvec2(), self.size.as_uvec2());
        let index = within.cmplt(size).all().then(|| within.y as usize * size.x as usize + within.x as usize);
        index.and_then(|index| self.slots.get(index)).map_or(ABSENT, |&slot| slot)
    }

    pub fn region(&self, stride: usize) -> Region {
        let (blocks, mut tiles) = (Vec::from_iter(self.iter()), Vec::new());
        for row in blocks.chunk_by(|one, other| one.y == other.y) {
            for line in 0..SIDE {
                tiles.extend(row.iter().map(|&block| (first_cell(block, stride) + line * stride) as u32));
            }
        }
        Region(tiles)
    }

    pub fn pack(&self, plane: &[f32], stride: usize) -> Vec<f32> {
        let (tiles, mut packed) = (plane.as_chunks::<SIDE>().0, Vec::with_capacity(self.slots.len()));
        for block in self.iter() {
            let first = first_cell(block, stride);
            let mut rows: [[f32; SIDE]; SIDE] = std::array::from_fn(|line| tiles[(first + line * stride) / SIDE]);
            // Adding zero turns -0 into 0, since its sign can depend on the instruction set.
            rows.as_flattened_mut().iter_mut().for_each(|value| *value += 0.0);
            packed.push(rows);
        }
        packed.into_flattened().into_flattened()
    }

    /// Writes those of its blocks that are also in `kept`.
    pub fn unpack(&self, packed: &[f32], kept: &Self, plane: &mut [f32], stride: usize) {
        for (block, values) in self.iter().zip(packed.as_chunks::<CELLS>().0).filter(|(block, _)| kept.contains(*block))
        {
            let (first, rows) = (first_cell(block, stride), values.as_chunks::<SIDE>().0);
            (0..SIDE).for_each(|line| plane.as_chunks_mut().0[(first + line * stride) / SIDE] = rows[line]);
        }
    }

    #[inline]
    pub fn value(&self, packed: &[f32], cell: IVec2) -> f32 {
        packed.get(self.index(cell)).map_or(0.0, |&value| value)
    }

    #[inline]
    fn index(&self, cell: IVec2) -> usize {
        let (block, within) = (cell >> SIDE.ilog2(), (cell & (SIDE as i32 - 1)).as_uvec2());
        self.slot(block) as usize * CELLS + within.y as usize * SIDE + within.x as usize
    }

    /// Blends the four values round `at`, where the value of the first cell of the grid is at the origin.
    #[inline]
    pub fn sample(&self, packed: &[f32], at: Vec2) -> f32 {
        let cell = at.as_ivec2();
        let (fraction, is_in_one_block) =
            (at - cell.as_vec2(), (cell & (SIDE as i32 - 1)).max_element() < SIDE as i32 - 1);
        let [a, b, c, d] = match packed.get(self.index(cell)..).and_then(<[f32]>::first_chunk::<{ SIDE + 2 }>) {
            Some(values) if is_in_one_block => [values[0], values[1], values[SIDE], values[SIDE + 1]],
            _ => [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| self.value(packed, cell.wrapping_add(step))),
        };
        let (top, bottom) = (a + (b - a) * fraction.x, c + (d - c) * fraction.x);
        top + (bottom - top) * fraction.y
    }
}

fn first_cell(block: IVec2, stride: usize) -> usize {
    (block.y as usize * stride + block.x as usize) * SIDE
}

/// The first cell of each of a block's rows.
pub fn tiles_of(block: IVec2, stride: usize) -> impl Iterator<Item = usize> {
    (0..SIDE).map(move |line| first_cell(block, stride) + line * stride)
}

/// Each cell of a block, with its column and row there.
pub fn cells_of(block: IVec2, stride: usize) -> impl Iterator<Item = (usize, [usize; 2])> {
    tiles_of(block, stride).enumerate().flat_map(|(y, tile)| (0..SIDE).map(move |x| (tile + x, [x, y])))
}

/// A block's top left corner, in cells.
pub fn corner(block: IVec2) -> Vec2 {
    block.as_vec2() * SIDE as f32
}

/// All that lies between two corners, both included.
pub fn between([low, high]: [IVec2; 2]) -> impl Iterator<Item = IVec2> {
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geom::random;

    #[test]
    fn a_grown_set_has_just_the_blocks_within_reach() {
        let limits = [IVec2::ONE, IVec2::new(24, 15)];
        for seed in 0..40 {
            let (share, reach) = (random::unit(seed, 0).powi(3), seed as i32 % 5);
            let picked = between(limits).zip(1..).filter(|&(_, salt)| random::unit(seed, salt) < share);
            let blocks = Blocks::from_iter(picked.map(|(block, _)| block));
            let is_near = |block: &IVec2| blocks.iter().any(|it| it.distance_squared(*block) <= reach * (reach + 1));
            assert!(blocks.grown(reach, limits).iter().eq(between(limits).filter(is_near)), "{seed}");
        }
    }
}
