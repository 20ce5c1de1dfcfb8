//! Coarse grids over the liquid, in canvas pixels.

use std::ops::Add;

use glam::{IVec2, Vec2};
use kurbo::Rect;

use crate::geom::field::{Field, Lattice};
use crate::stage::space::{narrow, rect};

/// More squares than a picture has across it.
const FAR: f32 = 4096.0;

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
            .then(|| at.y as i32 as usize * self.width + at.x as i32 as usize)
    }

    /// As `Field::at`, in single precision.
    #[inline]
    pub fn sample(&self, values: &[f32], at: Vec2) -> f32 {
        let at = ((at - self.corner) * self.per_step - 0.5).max(Vec2::ZERO).min(self.size - 1.0);
        let first = at.min(self.size - 2.0).as_ivec2();
        let (Vec2 { x, y }, above) = (at - first.as_vec2(), first.y as usize * self.width + first.x as usize);
        let [top, bottom] =
            [above, above + self.width].map(|left| values[left] + (values[left + 1] - values[left]) * x);
        top + (bottom - top) * y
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
pub fn blurred<T: Copy + Add<Output = T>>(field: &Field<T>) -> Field<T> {
    let blur = |values: &[T], stride: usize| {
        let mut sums = Vec::from_iter(values.iter().map(|&value| value + value));
        sums.iter_mut().zip(&values[stride..]).for_each(|(sum, &after)| *sum = *sum + after);
        sums[stride..].iter_mut().zip(values).for_each(|(sum, &before)| *sum = *sum + before);
        sums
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
            let start = row * lattice.width;
            for near in start + column.saturating_sub(1)..start + (column + 2).min(lattice.width) {
                if enter(near) {
                    found.push(near);
                }
            }
        }
        next += 1;
    }
    found
}

/// The mean of a field over any square, in constant time: the summed-area table of Crow 1984.
pub struct Means {
    sums: Vec<f32>,
    lattice: Lattice,
    places: Squares,
    /// A square is cut to this, so that a pool is no shallower at the world's edge.
    within: [Vec2; 2],
}

impl Means {
    pub fn of(field: &Field, within: Rect) -> Self {
        let (lattice, mut sums) = (field.lattice, field.values.clone());
        let mut above = &vec![0.0; lattice.width][..];
        for row in sums.chunks_exact_mut(lattice.width) {
            let mut along = 0.0;
            for (value, above) in row.iter_mut().zip(above) {
                along += *value;
                *value = along + above;
            }
            above = row;
        }
        let within = [(within.x0, within.y0), (within.x1, within.y1)].map(|corner| narrow(corner.into()));
        Self { sums, lattice, places: Squares::of(lattice), within }
    }

    /// Within `reach` of `at` along each axis.
    pub fn at(&self, at: Vec2, reach: f32) -> f32 {
        let step = self.lattice.step as f32;
        let [low, high] = self.cut(at, Vec2::splat(reach));
        // A node's sum runs to the far corner of its square.
        let sum = |x: f32, y: f32| self.places.sample(&self.sums, Vec2::new(x, y) - 0.5 * step);
        let total = (sum(high.x, high.y) - sum(low.x, high.y)) - (sum(high.x, low.y) - sum(low.x, low.y));
        total / ((high - low) / step).element_product().max(1.0)
    }

    /// The sum over the whole squares that come nearest to making up a box, and how many they are. It is far quicker.
    #[inline]
    pub fn roughly(&self, at: Vec2, reach: Vec2) -> (f32, f32) {
        let Squares { corner, per_step, size, width } = self.places;
        // Counted from well before the lattice, so that cutting off the fraction rounds down.
        let edge = |at: Vec2| ((at - corner) * per_step + (FAR + 0.5)).as_ivec2() - IVec2::splat(FAR as i32);
        let [low, high] = self.cut(at, reach).map(edge);
        let [first, last] = [low, high].map(|edge| (edge - 1).min(size.as_ivec2() - 1));
        let sum = |x: i32, y: i32| if x < 0 || y < 0 { 0.0 } else { self.sums[y as usize * width + x as usize] };
        let total = (sum(last.x, last.y) - sum(first.x, last.y)) - (sum(last.x, first.y) - sum(first.x, first.y));
        (total, (high - low).as_vec2().element_product().max(1.0))
    }

    #[inline]
    fn cut(&self, at: Vec2, reach: Vec2) -> [Vec2; 2] {
        [at - reach, at + reach].map(|corner| corner.max(self.within[0]).min(self.within[1]))
    }

    /// The way in which the mean falls, at length 1.
    pub fn outward(&self, at: Vec2, reach: f32) -> Option<Vec2> {
        let fall = |axis: Vec2| self.at(at - 0.5 * reach * axis, reach) - self.at(at + 0.5 * reach * axis, reach);
        Vec2::from(Vec2::AXES.map(fall)).try_normalize()
    }
}
