//! Transforms that turn, scale and shift, but neither shear nor mirror.

use kurbo::{Affine, Point, Vec2};

/// Turns clockwise by `radians` and scales by `scale`, about `pivot`.
pub fn about(pivot: Point, radians: f64, scale: f64) -> Affine {
    let (sin, cos) = libm::sincos(radians);
    let turn = Affine::new([cos * scale, sin * scale, -sin * scale, cos * scale, 0.0, 0.0]);
    turn.then_translate(pivot - turn * pivot)
}

/// What it does to a vector, which no shift affects.
pub fn apply(transform: Affine, vector: Vec2) -> Vec2 {
    (transform.with_translation(Vec2::ZERO) * vector.to_point()).to_vec2()
}

pub fn radians(transform: Affine) -> f64 {
    let [cos, sin, ..] = transform.as_coeffs();
    libm::atan2(sin, cos)
}

pub fn scale(transform: Affine) -> f64 {
    transform.determinant().sqrt()
}

/// The clockwise angle from one vector to another, within a half turn either way.
pub fn angle(from: Vec2, to: Vec2) -> f64 {
    libm::atan2(from.cross(to), from.dot(to))
}

/// `radians`, give or take whole turns, as near as can be to `near`.
pub fn unwound(radians: f64, near: f64) -> f64 {
    radians - std::f64::consts::TAU * ((radians - near) / std::f64::consts::TAU).round()
}

/// An angle in degrees, less its whole turns.
pub fn nearest_turn(degrees: f64) -> f64 {
    degrees - 360.0 * (degrees / 360.0).round()
}
