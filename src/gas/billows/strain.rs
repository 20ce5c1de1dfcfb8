//! How a shape has been drawn out, with no change in its area.

use std::ops::{Add, Mul};

use glam::{Mat2, Vec2};
use serde::{Deserialize, Serialize};

/// A logarithmic (Hencky) strain. It is symmetric and has no trace, so its first row is all of it. That is as long as the
/// logarithm of the stretch, and lies at twice the angle of its axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Strain(Vec2);

impl Strain {
    /// It stretches by e to the power of `amount` along a unit vector.
    pub fn along(axis: Vec2, amount: f32) -> Self {
        Self(axis.rotate(axis) * amount)
    }

    /// What a velocity gradient adds in a second.
    pub fn rate(Mat2 { x_axis, y_axis }: Mat2) -> Self {
        Self(0.5 * Vec2::new(x_axis.x - y_axis.y, x_axis.y + y_axis.x))
    }

    pub fn amount(self) -> f32 {
        self.0.length()
    }

    pub fn matrix(self) -> Mat2 {
        let (Vec2 { x, y }, amount) = (self.0.normalize_or_zero(), self.amount());
        Mat2::IDENTITY * amount.cosh() + Mat2::from_cols_array(&[x, y, y, -x]) * amount.sinh()
    }

    /// Turned by a small angle, in radians.
    pub fn turned(self, angle: f32) -> Self {
        Self(Vec2::new(1.0, 2.0 * angle).normalize().rotate(self.0))
    }

    pub fn at_most(self, amount: f32) -> Self {
        Self(self.0.clamp_length_max(amount))
    }

    pub fn lerp(self, other: Self, t: f32) -> Self {
        Self(self.0.lerp(other.0, t))
    }
}

impl Add for Strain {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Mul<f32> for Strain {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self(self.0 * factor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_steady_pure_strain_stretches_exponentially_and_keeps_area() {
        let axis = Vec2::from_angle(0.7);
        let velocity = |at: Vec2| 0.5 * (axis * at.dot(axis) - axis.perp() * at.dot(axis.perp()));
        let matrix = (Strain::rate(Mat2::from_cols(velocity(Vec2::X), velocity(Vec2::Y))) * 2.0).matrix();
        assert!(
            (matrix * axis).distance(axis * std::f32::consts::E) < 1e-4 && (matrix.determinant() - 1.0).abs() < 1e-4
        );
    }
}
