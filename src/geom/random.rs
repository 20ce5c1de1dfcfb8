//! Randomness as a pure function of keys, so that no result depends on what was drawn before it.

/// Folds `value` into `key` with the SplitMix64 finaliser (Steele, Lea and Flood 2014).
#[inline]
pub fn mix(key: u64, value: u64) -> u64 {
    let mut z = (key.rotate_left(23) ^ value).wrapping_add(0x9e37_79b9_7f4a_7c15);
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// A hash that stays the same across releases, which the standard library's does not promise.
pub fn hash_bytes(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |key, &byte| mix(key, byte.into()))
}

/// Uniform in `0..1`.
#[inline]
pub fn unit(key: u64, value: u64) -> f32 {
    (mix(key, value) >> 40) as f32 / (1 << 24) as f32
}

/// The same number as `unit`, for arithmetic in `f64`.
#[inline]
pub fn chance(key: u64, value: u64) -> f64 {
    unit(key, value).into()
}

/// Uniform in `-1..1`.
#[inline]
pub fn signed(key: u64, value: u64) -> f32 {
    2.0 * unit(key, value) - 1.0
}
