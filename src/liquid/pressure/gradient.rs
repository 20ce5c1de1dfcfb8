//! Applies a solved pressure to the faces.

use fearless_simd::prelude::*;

use crate::liquid::grid::Grid;
use crate::liquid::region::{Faces, above, around, load, ratio};

/// Each is 0 or 1.
#[derive(Clone, Copy)]
pub struct Push {
    /// Whether the jumps of surface tension count.
    pub tension: f32,
    /// Whether a face just outside the liquid takes its neighbours' value, and not only their change.
    pub cling: f32,
}

/// Takes the gradient of `potential` from `faces`, and carries the result one face out into air and solid.
pub fn push<S: Simd>(simd: S, grid: &mut Grid, potential: &[f32], how: Push, faces: &mut Faces) {
    let steps = grid.steps();
    let Grid { region, spare: [change, offered, solved], stride, .. } = grid;
    for (axis, values) in faces.iter_mut().enumerate() {
        let (gain, jump, step) = (&grid.gain[axis], &grid.jump[axis], steps[axis]);
        region.map(
            simd,
            [change, offered, solved],
            #[inline(always)]
            |at, _| {
                let (gain, rise) = (load(simd, gain, at), load(simd, potential, at) - load(simd, potential, at - step));
                let (change, solved) = (-gain * (rise + load(simd, jump, at) * how.tension), above(gain, 0.0));
                [change, change + load(simd, values, at) * solved * how.cling, solved]
            },
        );
        region.map(
            simd,
            [values],
            #[inline(always)]
            |at, [old]| {
                let donors = around(simd, solved, at, *stride);
                let borrowed = ratio(around(simd, offered, at, *stride), donors) - old * above(donors, 0.0) * how.cling;
                [old + load(simd, solved, at).simd_gt(0.0).select(load(simd, change, at), borrowed)]
            },
        );
    }
}
