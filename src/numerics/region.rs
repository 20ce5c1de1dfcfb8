//! The part of a grid that is worked on, as tiles of one vector each: eight cells of a row.

use fearless_simd::{f32x8, mask32x8, prelude::*};

use super::lanes::set_bits;
use super::plane::Plane;

pub const LANES: usize = 8;

/// Tiles to a task. It is fixed, not set by the thread count, so that sums always run in one order.
const VECTOR_GRAIN: usize = 512;
const SCALAR_GRAIN: usize = 256;

/// The index of each tile's first cell, in rising order.
#[derive(Clone, Default)]
pub struct Region(pub Vec<u32>);

#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &[f32], at: usize) -> f32x8<S> {
    f32x8::from_slice(simd, &values[at..at + LANES])
}

/// 1 where `values` is above `threshold`, and 0 elsewhere.
#[inline(always)]
pub fn above<S: Simd>(values: f32x8<S>, threshold: f32) -> f32x8<S> {
    values.simd_gt(threshold).select(f32x8::splat(values.simd, 1.0), f32x8::splat(values.simd, 0.0))
}

/// The quotient, or 0 where the divisor is not positive.
#[inline(always)]
pub fn ratio<S: Simd>(dividend: f32x8<S>, divisor: f32x8<S>) -> f32x8<S> {
    divisor.simd_gt(1e-20).select(dividend / divisor, f32x8::splat(divisor.simd, 0.0))
}

/// The sum of the four neighbours of each cell from `at` on.
#[inline(always)]
pub fn around<S: Simd>(simd: S, values: &[f32], at: usize, stride: usize) -> f32x8<S> {
    (load(simd, values, at - 1) + load(simd, values, at + 1))
        + (load(simd, values, at - stride) + load(simd, values, at + stride))
}

impl Region {
    pub fn tiles(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|&tile| tile as usize)
    }

    pub fn cells(&self) -> impl Iterator<Item = usize> {
        self.tiles().flat_map(|tile| tile..tile + LANES)
    }

    pub fn filtered(&self, mut keep: impl FnMut(usize) -> bool) -> Self {
        Self(self.0.iter().copied().filter(|&tile| keep(tile as usize)).collect())
    }

    /// The tiles in which `test` holds for any cell.
    pub fn with_any<S: Simd>(&self, simd: S, test: impl Fn(usize) -> mask32x8<S>) -> Self {
        let (mut tiles, mut count) = (self.0.clone(), 0);
        simd.vectorize(
            #[inline(always)]
            || {
                for &tile in &self.0 {
                    tiles[count] = tile;
                    count += usize::from(test(tile as usize).any_true());
                }
            },
        );
        tiles.truncate(count);
        Self(tiles)
    }

    /// The cells in which `test` holds.
    pub fn cells_where<S: Simd>(&self, simd: S, test: impl Fn(usize) -> mask32x8<S>) -> Vec<usize> {
        let mut cells = Vec::new();
        simd.vectorize(
            #[inline(always)]
            || {
                for tile in self.tiles() {
                    for lane in set_bits(test(tile).to_bitmask()) {
                        cells.push(tile + lane);
                    }
                }
            },
        );
        cells
    }

    pub fn without(&self, other: &Self) -> Self {
        let mut others = other.tiles().peekable();
        self.filtered(|tile| {
            while others.next_if(|&other| other < tile).is_some() {}
            others.peek() != Some(&tile)
        })
    }

    pub fn clear<T: Copy + Default>(&self, values: &mut [T]) {
        let tiles = values.as_chunks_mut().0;
        self.tiles().for_each(|tile| tiles[tile / LANES] = [T::default(); LANES]);
    }

    pub fn copy(&self, from: &[f32], to: &mut [f32]) {
        self.tiles().for_each(|tile| to[tile..tile + LANES].copy_from_slice(&from[tile..tile + LANES]));
    }

    /// Sets each tile of the outputs to `kernel(first cell, their old values)`, and sums what it returns beside them.
    pub fn sum<S: Simd, const N: usize>(
        &self,
        simd: S,
        outputs: [&mut [f32]; N],
        kernel: impl Fn(usize, [f32x8<S>; N]) -> ([f32x8<S>; N], f32x8<S>) + Copy + Sync,
    ) -> f64 {
        divide(&self.0, 0, outputs, VECTOR_GRAIN, &|tiles, base, outputs| {
            simd.vectorize(
                #[inline(always)]
                || {
                    // Copies of its own, which the compiler can see that no store changes, stay in registers.
                    let (kernel, outputs, mut total) = (kernel, outputs, f32x8::splat(simd, 0.0));
                    for &tile in tiles {
                        let (at, mut old) = (tile as usize - base, [total; N]);
                        for i in 0..N {
                            old[i] = load(simd, outputs[i], at);
                        }
                        let (new, term) = kernel(tile as usize, old);
                        for i in 0..N {
                            new[i].store_slice(&mut outputs[i][at..at + LANES]);
                        }
                        total += term;
                    }
                    total.to_array().into_iter().map(f64::from).sum()
                },
            )
        })
    }

    /// As `sum`, with nothing to add up.
    pub fn map<S: Simd, const N: usize>(
        &self,
        simd: S,
        outputs: [&mut [f32]; N],
        kernel: impl Fn(usize, [f32x8<S>; N]) -> [f32x8<S>; N] + Copy + Sync,
    ) {
        self.sum(
            simd,
            outputs,
            #[inline(always)]
            move |at, old| (kernel(at, old), f32x8::splat(simd, 0.0)),
        );
    }

    /// Hands each tile of `output` to `kernel`, with the index of its first cell.
    pub fn update<S: Simd, T: Send>(&self, simd: S, output: &mut [T], kernel: impl Fn(usize, &mut [T]) + Sync) {
        divide(&self.0, 0, [output], SCALAR_GRAIN, &|tiles, base, [output]| {
            simd.vectorize(
                #[inline(always)]
                || {
                    for &tile in tiles {
                        kernel(tile as usize, &mut output[tile as usize - base..][..LANES]);
                    }
                },
            );
            0.0
        });
    }
}

/// Works on some tiles, given the outputs from the cell `base` on.
type Task<'a, T, const N: usize> = &'a (dyn Fn(&[u32], usize, [&mut [T]; N]) -> f64 + Sync);

fn divide<T: Send, const N: usize>(
    tiles: &[u32],
    base: usize,
    outputs: [&mut [T]; N],
    grain: usize,
    task: Task<T, N>,
) -> f64 {
    if tiles.len() < 2 * grain {
        return task(tiles, base, outputs);
    }
    let (early, late) = tiles.split_at(tiles.len() / 2);
    let cut = late[0] as usize;
    let mut halves = outputs.map(|output| output.split_at_mut(cut - base));
    let heads = halves.each_mut().map(|half| std::mem::take(&mut half.0));
    let tails = halves.map(|half| half.1);
    let (one, other) =
        rayon::join(|| divide(early, base, heads, grain, task), || divide(late, cut, tails, grain, task));
    one + other
}

/// A value for each face: those on the left of each cell, then those on its top.
pub type Faces = [Plane; 2];

pub fn zeroed<const N: usize>(cells: usize) -> [Plane; N] {
    std::array::from_fn(|_| Plane::zeroed(cells))
}

pub fn slices<const N: usize>(grids: &mut [Plane; N]) -> [&mut [f32]; N] {
    grids.each_mut().map(|grid| &mut grid[..])
}
