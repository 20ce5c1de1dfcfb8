//! The pointed ends of a strand.

use super::ease::smoothstep;

/// A stroke that feeds itself reaches its full width over this many half-widths.
const MOUTH_LENGTH: f32 = 2.0;
/// The width of a tip, as a fraction of the full width.
const TIP_WIDTH: f32 = 0.08;

/// The width of a pointed end as a fraction of the full width, `t` of the way from its tip to where it is full.
pub fn point(t: f32) -> f32 {
    (2.0 * smoothstep(0.5 + 0.5 * t.max(0.0).sqrt()) - 1.0).max(TIP_WIDTH)
}

/// The same at `distance` from the start of a stroke that feeds itself, and whose half-width is `radius`.
pub fn mouth(distance: f32, radius: f32) -> f32 {
    point(distance / (MOUTH_LENGTH * radius))
}
