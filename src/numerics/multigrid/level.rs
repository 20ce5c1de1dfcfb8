//! The matrix at one resolution: a weighted five-point Laplacian.

use fearless_simd::{f32x8, prelude::*};

use crate::numerics::plane::Plane;
use crate::numerics::region::{Faces, LANES, Region, load, ratio, zeroed};

/// The most leak that a cell hands down. The smoother deals with a stiffer cell alone.
const STIFFEST: f32 = 8.0;

/// Every grid is zero outside `region`.
pub struct Level {
    pub stride: usize,
    pub region: Region,
    /// The weight of each face between two unknowns.
    pub links: Faces,
    /// The weight from each unknown to a boundary that is held at zero.
    pub leak: Plane,
    pub diagonal: Plane,
    /// One over the diagonal; 0 for a cell that is no unknown.
    pub inverse: Plane,
}

impl Level {
    pub fn new(stride: usize, cells: usize) -> Self {
        let [leak, diagonal, inverse] = zeroed(cells);
        Self { stride, region: Region::default(), links: zeroed(cells), leak, diagonal, inverse }
    }

    /// An empty level of half the resolution, with a spare row above and below.
    pub fn halved(&self) -> Self {
        let stride = (self.stride / 2).next_multiple_of(2 * LANES);
        Self::new(stride, stride * (self.leak.len() / self.stride / 2 + 4))
    }

    /// Returns the tiles that it has left.
    pub fn move_to(&mut self, region: Region) -> Region {
        let left = std::mem::replace(&mut self.region, region).without(&self.region);
        self.links
            .iter_mut()
            .chain([&mut self.leak, &mut self.diagonal, &mut self.inverse])
            .for_each(|values| left.clear(values));
        left
    }

    pub fn unknowns(&self) -> impl Iterator<Item = usize> {
        self.region.cells().filter(|&cell| self.inverse[cell] > 0.0)
    }

    /// The cell of `coarse` that covers `cell`.
    #[inline(always)]
    pub fn parent(&self, cell: usize, coarse: &Self) -> usize {
        let (row, column) = (cell as u32 / self.stride as u32, cell as u32 % self.stride as u32);
        (row as usize / 2 + 1) * coarse.stride + column as usize / 2
    }

    /// The first of the cells that `cell` of `coarse` covers.
    #[inline(always)]
    pub fn first_child(&self, cell: usize, coarse: &Self) -> usize {
        let (row, column) = (cell as u32 / coarse.stride as u32, cell as u32 % coarse.stride as u32);
        (row as usize - 1) * 2 * self.stride + 2 * column as usize
    }

    pub fn find_diagonal<S: Simd>(&mut self, simd: S) {
        let Self { region, links: [left, up], leak, stride, .. } = self;
        region.map(
            simd,
            [&mut self.diagonal, &mut self.inverse],
            #[inline(always)]
            |at, _| {
                let links =
                    load(simd, left, at) + load(simd, left, at + 1) + load(simd, up, at) + load(simd, up, at + *stride);
                let diagonal = links + load(simd, leak, at);
                [diagonal, ratio(f32x8::splat(simd, 1.0), diagonal)]
            },
        );
    }

    /// Joins each 2 x 2 cells of `fine` into one. Halving the Galerkin product makes up for the piecewise constant
    /// prolongation, as in the aggregation multigrid of Shao, Huang and Michels 2022.
    pub fn coarsen<S: Simd>(&mut self, simd: S, fine: &Self) {
        let mut tiles: Vec<u32> =
            fine.region.tiles().map(|tile| (fine.parent(tile, self) / LANES * LANES) as u32).collect();
        tiles.sort_unstable();
        tiles.dedup();
        self.move_to(Region(tiles));
        let (mut links, mut leak) = (std::mem::take(&mut self.links), std::mem::take(&mut self.leak));
        let [left, up] = &mut links;
        self.region.map(
            simd,
            [left, up, &mut leak],
            #[inline(always)]
            |at, _| {
                let child = fine.first_child(at, self);
                let (top, bottom) = (child, child + fine.stride);
                let left = split(simd, &fine.links[0], top).0 + split(simd, &fine.links[0], bottom).0;
                let up = split(simd, &fine.links[1], top);
                let leaks = [split(simd, &fine.leak, top), split(simd, &fine.leak, bottom)];
                let leak = (leaks[0].0.min(STIFFEST) + leaks[0].1.min(STIFFEST))
                    + (leaks[1].0.min(STIFFEST) + leaks[1].1.min(STIFFEST));
                [left * 0.5, (up.0 + up.1) * 0.5, leak * 0.5]
            },
        );
        (self.links, self.leak) = (links, leak);
        self.find_diagonal(simd);
    }

    /// The matrix, ready to multiply `vector`.
    pub fn times<'a>(&'a self, vector: &'a [f32]) -> Product<'a> {
        Product {
            left: &self.links[0],
            up: &self.links[1],
            diagonal: &self.diagonal,
            vector,
            stride: self.stride as u32,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Product<'a> {
    left: &'a [f32],
    up: &'a [f32],
    diagonal: &'a [f32],
    vector: &'a [f32],
    stride: u32,
}

impl Product<'_> {
    /// On the tile at `at`. One window on each plane takes one check of its bounds.
    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, at: usize) -> f32x8<S> {
        let (stride, above) = (self.stride as usize, (at as u32 - self.stride) as usize);
        let (left, up) = (&self.left[at..at + 1 + LANES], &self.up[at..at + stride + LANES]);
        let (column, row) = (&self.vector[above..above + 2 * stride + LANES], (at as u32 - 1) as usize);
        let row = &self.vector[row..row + 2 + LANES];
        let across = load(simd, left, 0) * load(simd, row, 0) + load(simd, left, 1) * load(simd, row, 2);
        let down = load(simd, up, 0) * load(simd, column, 0) + load(simd, up, stride) * load(simd, column, 2 * stride);
        load(simd, self.diagonal, at) * load(simd, row, 1) - (across + down)
    }
}

/// The even and the odd ones of the sixteen values from `at` on.
#[inline(always)]
pub fn split<S: Simd>(simd: S, values: &[f32], at: usize) -> (f32x8<S>, f32x8<S>) {
    load(simd, values, at).deinterleave(load(simd, values, at + LANES))
}
