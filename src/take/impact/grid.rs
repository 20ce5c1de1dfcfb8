//! Coarse grids over the liquid, in canvas pixels.

use std::ops::Add;

use glam::Vec2;
use kurbo::Rect;

use crate::geom::field::{Field, Lattice};
use crate::stage::space::{narrow, rect, widen};

/// Finds the node whose square holds a place.
#[derive(Clone, Copy)]
pub struct Squares {
    corner: Vec2,
    per_step: f32,
    size: Vec2,
    width: usize,
}

impl Squares {
    pub fn of(lattice: Lattice) -> Self {
        let size = Vec2::new(lattice.width as f32, lattice.height as f32);
        Self {
            corner: narrow(lattice.bounds().origin()),
            per_step: lattice.step.recip() as f32,
            size,
            width: lattice.width,
        }
    }

    #[inline]
    pub fn index(&self, at: Vec2) -> Option<usize> {
        let at = (at - self.corner) * self.per_step;
        (at.cmpge(Vec2::ZERO) & at.cmplt(self.size))
            .all()
            .then(|| at.y as u32 as usize * self.width + at.x as u32 as usize)
    }
}

pub fn node(lattice: Lattice, index: usize) -> Vec2 {
    narrow(lattice.node(index % lattice.width, index / lattice.width))
}

pub fn square(at: Vec2, reach: f32) -> Rect {
    rect([at - reach, at + reach])
}

/// Each node summed with its eight neighbours, with binomial weights. It runs on from one row into the next, so the rim
/// should be empty.
pub fn blurred<T: Copy + Default + Add<Output = T>>(field: &Field<T>) -> Field<T> {
    let blur = |values: &[T], stride: usize| {
        let or_nil = |index: usize| values.get(index).copied().unwrap_or_default();
        let sum = |at: usize| (or_nil(at.wrapping_sub(stride)) + values[at]) + (values[at] + or_nil(at + stride));
        Vec::from_iter((0..values.len()).map(sum))
    };
    Field { lattice: field.lattice, values: blur(&blur(&field.values, 1), field.lattice.width) }
}

/// The nodes that can be reached from `seeds` by steps to any of the eight neighbours, through those that `enter` lets
/// in. It must let none in twice.
pub fn flood(
    lattice: Lattice,
    seeds: impl IntoIterator<Item = usize>,
    mut enter: impl FnMut(usize) -> bool,
) -> Vec<usize> {
    let mut found = Vec::from_iter(seeds.into_iter().filter(|&seed| enter(seed)));
    let mut next = 0;
    while let Some(&index) = found.get(next) {
        let (column, row) = (index % lattice.width, index / lattice.width);
        for row in row.saturating_sub(1)..(row + 2).min(lattice.height) {
            let columns = column.saturating_sub(1)..(column + 2).min(lattice.width);
            found.extend(columns.map(|column| row * lattice.width + column).filter(|&near| enter(near)));
        }
        next += 1;
    }
    found
}

/// The mean of a field over any square, in constant time: the summed-area table of Crow 1984.
pub struct Means {
    sums: Field,
    /// A square is cut to this, so that a pool is no shallower at the world's edge.
    within: [Vec2; 2],
}

impl Means {
    pub fn of(field: &Field, within: Rect) -> Self {
        let (mut sums, width) = (field.clone(), field.lattice.width);
        for row in 0..field.lattice.height {
            let mut along = 0.0;
            for index in row * width..(row + 1) * width {
                along += field.values[index];
                sums.values[index] = along + if row > 0 { sums.values[index - width] } else { 0.0 };
            }
        }
        Self { sums, within: [(within.x0, within.y0), (within.x1, within.y1)].map(|corner| narrow(corner.into())) }
    }

    /// Within `reach` of `at` along each axis.
    pub fn at(&self, at: Vec2, reach: f32) -> f32 {
        let step = self.sums.lattice.step as f32;
        let [low, high] = [at - reach, at + reach].map(|corner| corner.max(self.within[0]).min(self.within[1]));
        // A node's sum runs to the far corner of its square.
        let sum = |x: f32, y: f32| self.sums.at(widen(Vec2::new(x, y) - 0.5 * step));
        let total = (sum(high.x, high.y) - sum(low.x, high.y)) - (sum(high.x, low.y) - sum(low.x, low.y));
        total / ((high - low) / step).element_product().max(1.0)
    }

    /// The way in which the mean falls, at length 1.
    pub fn outward(&self, at: Vec2, reach: f32) -> Option<Vec2> {
        let fall = |axis: Vec2| self.at(at - 0.5 * reach * axis, reach) - self.at(at + 0.5 * reach * axis, reach);
        Vec2::from(Vec2::AXES.map(fall)).try_normalize()
    }
}
