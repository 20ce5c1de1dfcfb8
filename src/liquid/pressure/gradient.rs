//! Applies a solved pressure to the faces.

use fearless_simd::{f32x8, prelude::*};

use crate::liquid::grid::Grid;
use crate::numerics::region::{Faces, above, load, ratio};

#[derive(Clone, Copy)]
pub struct Push<'a> {
    pub potential: &'a [f32],
    /// What it pushes on; without it, faces at rest.
    pub faces: Option<&'a Faces>,
    /// Whether the jumps of surface tension count.
    pub tension: bool,
    /// Whether a face just outside the liquid takes its neighbours' value, and not only their change.
    pub cling: bool,
}

impl Push<'_> {
    /// Takes the potential's gradient from the faces, and carries the result one face out into air and solid.
    pub fn apply<S: Simd>(self, simd: S, grid: &Grid, pushed: [&mut [f32]; 2]) {
        for (axis, pushed) in pushed.into_iter().enumerate() {
            let (coefficient, stride, step) = (&grid.coefficient[axis][..], grid.stride, grid.steps()[axis]);
            let (faces, jump) =
                (self.faces.map(|faces| &faces[axis][..]), self.tension.then_some(&grid.jump[axis][..]));
            let slope = Slope { potential: self.potential, coefficient, jump, step };
            grid.region.map(
                simd,
                [pushed],
                #[inline(always)]
                move |at, _| {
                    let (old, solved) = (or_zero(simd, faces, at), load(simd, coefficient, at).simd_gt(0.0));
                    if solved.all_true() {
                        return [old + slope.change(simd, at)];
                    }
                    let (mut donors, mut offered) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 0.0));
                    let neighbours = [at - 1, at + 1, at - stride, at + stride];
                    for near in neighbours {
                        donors += above(load(simd, coefficient, near), 0.0);
                    }
                    if (solved | donors.simd_gt(0.0)).all_false() {
                        return [old];
                    }
                    for near in neighbours {
                        offered += slope.change(simd, near);
                        if self.cling {
                            offered += (or_zero(simd, faces, near) - old) * above(load(simd, coefficient, near), 0.0);
                        }
                    }
                    [old + solved.select(slope.change(simd, at), ratio(offered, donors))]
                },
            );
        }
    }
}

#[derive(Clone, Copy)]
struct Slope<'a> {
    potential: &'a [f32],
    coefficient: &'a [f32],
    jump: Option<&'a [f32]>,
    step: usize,
}

impl Slope<'_> {
    #[inline(always)]
    fn change<S: Simd>(&self, simd: S, at: usize) -> f32x8<S> {
        let fall = load(simd, self.potential, at - self.step) - load(simd, self.potential, at);
        load(simd, self.coefficient, at) * (fall - or_zero(simd, self.jump, at))
    }
}

#[inline(always)]
fn or_zero<S: Simd>(simd: S, values: Option<&[f32]>, at: usize) -> f32x8<S> {
    match values {
        Some(values) => load(simd, values, at),
        None => f32x8::splat(simd, 0.0),
    }
}
