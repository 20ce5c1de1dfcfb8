//! The smoothstep, for `f32` and `f64`.

use std::ops::{Div, Mul, Sub};

pub trait Real: Copy + PartialOrd + From<f32> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self> {}

impl Real for f32 {}
impl Real for f64 {}

/// 3t² − 2t³, with `t` clamped to `0..=1`.
#[inline]
pub fn smoothstep<T: Real>(t: T) -> T {
    let [zero, one, two, three] = [0.0, 1.0, 2.0, 3.0].map(T::from);
    let t = if t < zero { zero } else { t };
    let t = if t > one { one } else { t };
    t * t * (three - two * t)
}

/// Eases from 0 where `x` is `from` to 1 where it is `to`. Either may be the larger.
#[inline]
pub fn smoothstep_between<T: Real>(from: T, to: T, x: T) -> T {
    smoothstep((x - from) / (to - from))
}
