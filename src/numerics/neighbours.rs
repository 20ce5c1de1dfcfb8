//! A uniform grid, filled by a counting sort, that finds the particles near a place.

use std::ops::Range;

use glam::{UVec2, Vec2};

/// Cells grow past the reach rather than outnumber the particles by more than this.
const CELLS_A_PARTICLE: usize = 16;

pub struct Neighbours {
    origin: Vec2,
    per_cell: f32,
    size: UVec2,
    /// Where each cell's run begins in `sorted`, and then the end of the last.
    starts: Vec<u32>,
    /// Each particle's position and index, row by row, so that three cells abreast are one slice.
    sorted: Vec<(Vec2, u32)>,
    reach: f32,
}

impl Neighbours {
    pub fn new(positions: impl Iterator<Item = Vec2> + Clone, reach: f32) -> Self {
        let (low, high, count) = positions
            .clone()
            .fold((Vec2::MAX, Vec2::MIN, 0), |(low, high, count), at| (low.min(at), high.max(at), count + 1));
        let extent = (high - low).clamp(Vec2::ONE, Vec2::splat(1e6));
        let most_cells = (CELLS_A_PARTICLE * count + 1024) as f32;
        let side = reach.max((extent.x * extent.y / most_cells).sqrt()).max(extent.max_element() / most_cells);
        let size = (extent / side).as_uvec2() + 1;
        let (starts, sorted) = (vec![0; size.element_product() as usize + 1], vec![(Vec2::ZERO, 0); count]);
        let mut grid = Self { origin: low, per_cell: 1.0 / side, size, starts, sorted, reach };
        let cells: Vec<usize> =
            positions.clone().map(|at| grid.cell(at)).map(|cell| (cell.y * size.x + cell.x) as usize).collect();
        cells.iter().for_each(|&cell| grid.starts[cell + 1] += 1);
        (1..grid.starts.len()).for_each(|cell| grid.starts[cell] += grid.starts[cell - 1]);
        let mut free = grid.starts.clone();
        for (index, (at, cell)) in positions.zip(cells).enumerate() {
            grid.sorted[free[cell] as usize] = (at, index as u32);
            free[cell] += 1;
        }
        grid
    }

    #[inline]
    fn cell(&self, at: Vec2) -> UVec2 {
        ((at - self.origin) * self.per_cell).as_uvec2().min(self.size - 1)
    }

    #[inline]
    fn rows(&self, at: Vec2) -> [Range<usize>; 3] {
        let cell = self.cell(at);
        let (first, end) = (cell.x.saturating_sub(1), (cell.x + 2).min(self.size.x));
        let start = |row: u32, column: u32| self.starts[(row * self.size.x + column) as usize] as usize;
        let row = |row: u32| if row < self.size.y { start(row, first)..start(row, end) } else { 0..0 };
        [row(cell.y.wrapping_sub(1)), row(cell.y), row(cell.y + 1)]
    }

    /// The index of each particle within reach of `at`.
    pub fn within(&self, at: Vec2) -> impl Iterator<Item = usize> {
        let near = self.rows(at).into_iter().flat_map(|row| &self.sorted[row]);
        near.filter(move |(other, _)| other.distance_squared(at) < self.reach * self.reach)
            .map(|&(_, index)| index as usize)
    }

    /// Calls `visit` with the index of, and the way to, each particle within reach of `at` but for `own`. Where the
    /// cells round it hold over `most`, it looks at an even sample that `seed` picks, so no crush costs n² steps.
    #[inline]
    pub fn around(&self, own: usize, at: Vec2, most: usize, seed: u64, mut visit: impl FnMut(usize, Vec2)) {
        let rows = self.rows(at);
        let stride = rows.iter().map(Range::len).sum::<usize>().div_ceil(most).max(1);
        let mut skip = if stride == 1 { 0 } else { (seed as u32 % stride as u32) as usize };
        for row in rows {
            let row = &self.sorted[row];
            while let Some(&(other, index)) = row.get(skip) {
                let way = other - at;
                if way.length_squared() < self.reach * self.reach && index as usize != own {
                    visit(index as usize, way);
                }
                skip += stride;
            }
            skip -= row.len();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geom::random;

    fn cloud(count: u64, side: f32) -> Vec<Vec2> {
        (0..count).map(|index| side * Vec2::new(random::signed(1, index), random::signed(2, index))).collect()
    }

    #[test]
    fn it_finds_just_what_trying_all_pairs_finds() {
        for (points, reach) in [(cloud(600, 100.0), 17.0), (cloud(300, 4000.0), 90.0), (cloud(1, 5.0), 3.0)] {
            let grid = Neighbours::new(points.iter().copied(), reach);
            for (own, &at) in points.iter().enumerate() {
                let mut found = Vec::new();
                grid.around(own, at, usize::MAX, 0, |other, _| found.push(other));
                found.sort_unstable();
                let near = (0..points.len()).filter(|&other| other != own && points[other].distance(at) < reach);
                assert_eq!(found, near.collect::<Vec<_>>());
                let beside = at - 0.9 * reach;
                let near = points.iter().filter(|other| other.distance(beside) < reach);
                assert_eq!(grid.within(beside).count(), near.count());
            }
        }
    }

    #[test]
    fn a_crush_is_sampled_evenly() {
        let points = cloud(5000, 10.0);
        let grid = Neighbours::new(points.iter().copied(), 15.0);
        let (mut count, mut sum) = (0, Vec2::ZERO);
        grid.around(0, Vec2::ZERO, 200, 7, |_, way| (count, sum) = (count + 1, sum + way));
        assert!((190..=200).contains(&count) && sum.length() / 200.0 < 1.0, "{count} {sum}");
    }
}
