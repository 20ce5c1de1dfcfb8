//! Turns the records of eight particles or cells into one vector for each field, and back.

use fearless_simd::{f32x4, f32x8, i32x8, prelude::*};

use super::region::LANES;

/// Four numbers of each of eight records, as four vectors. A field that is not used costs nothing.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, records: [&[f32]; LANES]) -> [f32x8<S>; 4] {
    let mut rows = [f32x8::splat(simd, 0.0); 4];
    for (index, row) in rows.iter_mut().enumerate() {
        let first = f32x4::from_slice(simd, &records[index][..4]);
        *row = first.combine(f32x4::from_slice(simd, &records[index + 4][..4]));
    }
    transpose_halves(rows)
}

/// Eight records of eight numbers, as eight vectors.
#[inline(always)]
pub fn unpack<S: Simd>(simd: S, records: [&[f32; 8]; LANES]) -> [f32x8<S>; 8] {
    let (mut heads, mut tails): ([&[f32]; LANES], [&[f32]; LANES]) = ([&[]; LANES], [&[]; LANES]);
    for lane in 0..LANES {
        (heads[lane], tails[lane]) = records[lane].split_at(4);
    }
    let ([a, b, c, d], [e, f, g, h]) = (gather(simd, heads), gather(simd, tails));
    [a, b, c, d, e, f, g, h]
}

/// Eight vectors, as eight records of eight numbers.
#[inline(always)]
pub fn pack<S: Simd>([a, b, c, d, e, f, g, h]: [f32x8<S>; 8]) -> [f32x8<S>; LANES] {
    let (heads, tails, mut records) = (transpose_halves([a, b, c, d]), transpose_halves([e, f, g, h]), [a; LANES]);
    for index in 0..4 {
        let (head, tail) = (heads[index].split(), tails[index].split());
        (records[index], records[index + 4]) = (head.0.combine(tail.0), head.1.combine(tail.1));
    }
    records
}

/// Transposes the low halves and the high halves apart, which takes only the cheapest shuffles.
#[inline(always)]
fn transpose_halves<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let ((low_ac, high_ac), (low_bd, high_bd)) = (zip_halves(a, c), zip_halves(b, d));
    let ((first, second), (third, fourth)) = (zip_halves(low_ac, low_bd), zip_halves(high_ac, high_bd));
    [first, second, third, fourth]
}

#[inline(always)]
fn zip_halves<S: Simd>(one: f32x8<S>, other: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    // The portable form says the same, but compiles to twice the instructions.
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = one.simd.level().as_avx2() {
        let (low, high) = zip_halves_avx2(avx2, one.to_array(), other.to_array());
        return (f32x8::load_array(one.simd, low), f32x8::load_array(one.simd, high));
    }
    let (one, other) = (one.split(), other.split());
    (one.0.zip_low(other.0).combine(one.1.zip_low(other.1)), one.0.zip_high(other.0).combine(one.1.zip_high(other.1)))
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn zip_halves_avx2(_avx2: Avx2, one: [f32; 8], other: [f32; 8]) -> ([f32; 8], [f32; 8]) {
        use std::arch::x86_64::{_mm256_unpackhi_ps, _mm256_unpacklo_ps};
        let (one, other) = (bytemuck::cast(one), bytemuck::cast(other));
        (bytemuck::cast(_mm256_unpacklo_ps(one, other)), bytemuck::cast(_mm256_unpackhi_ps(one, other)))
    }
);

/// Where eight particles stand along one axis of a lattice.
#[derive(Clone, Copy)]
pub struct AxisWeights<S: Simd> {
    /// The node before each.
    pub node: i32x8<S>,
    /// How far past it each is.
    pub fraction: f32x8<S>,
}

impl<S: Simd> AxisWeights<S> {
    /// Among the lines of the grid, and among the centres of its cells. `at` must be on the grid.
    #[inline(always)]
    pub fn of(at: f32x8<S>) -> [Self; 2] {
        let (line, centre): (i32x8<S>, i32x8<S>) = (at.to_int(), (at - 0.5).to_int());
        [
            Self { node: line, fraction: at - line.to_float::<f32x8<S>>() },
            Self { node: centre, fraction: (at - 0.5) - centre.to_float::<f32x8<S>>() },
        ]
    }
}

/// The lanes that are set in a mask's bits.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
