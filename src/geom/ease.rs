//! The smoothstep, for `f32` and `f64`, and exponential easing.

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

/// The fraction of the way to a goal that is covered in `dt` at `rate` a second: 1 − exp(−rate · dt), with the
/// exponential's series cut after its cube.
#[inline]
pub fn approach(rate: f32, dt: f32) -> f32 {
    let x = rate * dt;
    1.0 - 1.0 / (1.0 + x * (1.0 + x * (0.5 + x / 6.0)))
}

/// Eases from 0 where `x` is `from` to 1 where it is `to`. Either may be the larger.
#[inline]
pub fn smoothstep_between<T: Real>(from: T, to: T, x: T) -> T {
    smoothstep((x - from) / (to - from))
}
