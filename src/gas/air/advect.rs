//! Carries a field with the air, by the MacCormack method of Selle et al. 2008: a semi-Lagrangian step (Stam 1999),
//! less half the error that is found by taking it back again. It is stable at any step.

use fearless_simd::{f32x8, i32x8, prelude::*};
use glam::Vec2;

use super::blocks::SIDE;
use super::solids::{BERTH, Solids};
use super::stages::Conditions;
use crate::numerics::lanes::gather;
use crate::numerics::plane::Plane;
use crate::numerics::region::{Faces, LANES, Region, load, slices, zeroed};

/// The furthest that anything is carried in a sub-step. Two spare blocks lie between one row's end and the next's start.
const MAX_TRAVEL: f32 = 2.0 * SIDE as f32 - 1.0;

/// For the place of each value of a field, the way to where its air was a sub-step ago, and to where it will be.
pub struct Paths {
    back: Faces,
    ahead: Faces,
}

/// Where in its cell a value is kept.
#[derive(Clone, Copy)]
pub enum Place {
    Centre,
    Face(usize),
}

impl Paths {
    pub fn new(cells: usize) -> Self {
        Self { back: zeroed(cells), ahead: zeroed(cells) }
    }

    pub fn trace<S: Simd>(&mut self, simd: S, region: &Region, velocity: &Faces, place: Place, now: &Conditions) {
        let (stride, wind, dt) = (now.grid.stride(), now.wind.to_array(), now.stage.dt);
        // Each part is the mean of four faces, some of them the same: those this far from the first.
        let faces = |axis: usize| {
            let (along, across) = if axis == 0 { (1, stride) } else { (stride, 1) };
            match place {
                Place::Centre => (0, [along, 0]),
                Place::Face(own) if own == axis => (0, [0, 0]),
                Place::Face(_) => (across, [along, across]),
            }
        };
        let (faces, velocity) = ([faces(0), faces(1)], [&velocity[0][..], &velocity[1][..]]);
        let ([back_x, back_y], [ahead_x, ahead_y]) = (slices(&mut self.back), slices(&mut self.ahead));
        region.map(
            simd,
            [back_x, back_y, ahead_x, ahead_y],
            #[inline(always)]
            move |at, mut ways| {
                for axis in 0..2 {
                    let (part, (before, [along, across])) = (velocity[axis], faces[axis]);
                    let first = at - before;
                    let sum = (load(simd, part, first) + load(simd, part, first + along))
                        + (load(simd, part, first + across) + load(simd, part, first + along + across));
                    let way = ((sum * 0.25 + wind[axis]) * dt).max(-MAX_TRAVEL).min(MAX_TRAVEL);
                    (ways[axis], ways[2 + axis]) = (-way, way);
                }
                ways
            },
        );
    }

    pub fn length(&self, cell: usize) -> f32 {
        Vec2::new(self.back[0][cell], self.back[1][cell]).length()
    }

    /// Bends the paths from cells' centres round solids, so that nothing is carried through a thin one.
    pub fn avoid<S: Simd>(&mut self, simd: S, region: &Region, solids: &Solids) {
        let [x, y] = &self.ahead;
        let at_risk = region.cells_where(
            simd,
            #[inline(always)]
            |at| {
                let (x, y) = (load(simd, x, at), load(simd, y, at));
                (x * x + y * y).sqrt().simd_gt(solids.distance(simd, at) - BERTH)
            },
        );
        for cell in at_risk {
            for [x, y] in [&mut self.back, &mut self.ahead] {
                let way = solids.walk(cell, Vec2::new(x[cell], y[cell]));
                [x[cell], y[cell]] = way.clamp(Vec2::splat(-MAX_TRAVEL), Vec2::splat(MAX_TRAVEL)).to_array();
            }
        }
    }
}

pub struct Advector {
    /// The semi-Lagrangian estimate, which is zero between uses, and the least and the most of what it blends.
    planes: [Plane; 3],
    stride: usize,
}

impl Advector {
    pub fn new(stride: usize, cells: usize) -> Self {
        Self { planes: zeroed(cells), stride }
    }

    /// `field` is zero outside `region`.
    pub fn carry<S: Simd>(&mut self, simd: S, region: &Region, paths: &Paths, field: &mut [f32]) {
        let (stride, old) = (self.stride, &*field);
        region.map(
            simd,
            slices(&mut self.planes),
            #[inline(always)]
            move |at, _| {
                let (estimate, [a, b, c, d]) = sample(simd, old, stride, at, &paths.back);
                [estimate, a.min(b).min(c.min(d)), a.max(b).max(c.max(d))]
            },
        );
        let [estimate, least, most] = self.planes.each_ref().map(|plane| &plane[..]);
        region.map(
            simd,
            [field],
            #[inline(always)]
            move |at, [old]| {
                let error = sample(simd, estimate, stride, at, &paths.ahead).0 - old;
                [(load(simd, estimate, at) - error * 0.5).max(load(simd, least, at)).min(load(simd, most, at))]
            },
        );
        region.clear(&mut self.planes[0]);
    }
}

/// The bilinear blend at the end of each way from the tile at `at`, and the four values that it blends.
#[inline(always)]
fn sample<S: Simd>(simd: S, field: &[f32], stride: usize, at: usize, ways: &Faces) -> (f32x8<S>, [f32x8<S>; 4]) {
    // With this added every way is positive, so that cutting off its fraction rounds it down.
    const BIAS: usize = MAX_TRAVEL as usize + 1;
    let (x, y) = (load(simd, &ways[0], at) + BIAS as f32, load(simd, &ways[1], at) + BIAS as f32);
    let (column, row): (i32x8<S>, i32x8<S>) = (x.to_int(), y.to_int());
    let (across, down) = (x - column.to_float::<f32x8<S>>(), y - row.to_float::<f32x8<S>>());
    let [a, b, c, d] =
        corners(simd, field, stride, at.wrapping_sub(BIAS * stride + BIAS), row * stride as i32 + column);
    let (top, bottom) = (a + (b - a) * across, c + (d - c) * across);
    (top + (bottom - top) * down, [a, b, c, d])
}

/// For each cell from `first` on, the square of four values that is its step further. What lies off the grid is read
/// from the last rows, which are zero.
#[inline(always)]
fn corners<S: Simd>(simd: S, field: &[f32], stride: usize, first: usize, steps: i32x8<S>) -> [f32x8<S>; 4] {
    let (each, last) = (steps.to_array(), field.len() - stride - 1 - LANES);
    // In smooth air a whole tile mostly takes the same step.
    if steps.simd_eq(each[0]).all_true() {
        let node = first.wrapping_add(each[0] as usize).min(last);
        let (top, bottom) = (&field[node..=node + LANES], &field[node + stride..=node + stride + LANES]);
        return [load(simd, top, 0), load(simd, top, 1), load(simd, bottom, 0), load(simd, bottom, 1)];
    }
    let (mut tops, mut bottoms) = ([field; LANES], [field; LANES]);
    for lane in 0..LANES {
        let node = first.wrapping_add(lane).wrapping_add(each[lane] as usize).min(last);
        (tops[lane], bottoms[lane]) = (&field[node..node + 4], &field[node + stride..node + stride + 4]);
    }
    let ([a, b, ..], [c, d, ..]) = (gather(simd, tops), gather(simd, bottoms));
    [a, b, c, d]
}
