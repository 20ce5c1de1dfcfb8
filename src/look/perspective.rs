//! The view from above: where a place in front of the simulated slice, or behind it, is drawn.
//!
//! It is the perspective of a background painter. A level plane has its horizon a fixed way above its line in the
//! slice, and a thing on it is drawn in proportion to how far it is below that horizon. Nothing moves sideways with
//! depth, and a level circle is the same shape of ellipse wherever it lies.

use kurbo::{Point, Vec2};

use super::tuning::Smoothstep;
use crate::scene::{Frame, Scene};

/// The depth over which things grow by a factor of e, in lengths of the canvas's longer side.
const DISTANCE: f64 = 0.8;
/// Nothing is drawn more than this many times its size, or less than one over it.
const MAX_SCALE: f64 = 16.0;
/// By `squash`.
const SIDE_ON: Smoothstep = Smoothstep(0.07, 0.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Perspective {
    /// The height of a level circle's ellipse, over its width. It is 0 from the side.
    pub squash: f64,
    distance: f64,
}

impl Perspective {
    pub fn of(scene: &Scene, _frame: Frame) -> Self {
        Self::new(scene.canvas.tilt, scene.canvas.bounds().size().max_side())
    }

    /// From `tilt` degrees above, on a canvas whose longer side is `side`.
    pub fn new(tilt: f64, side: f64) -> Self {
        Self { squash: libm::sin(tilt.to_radians()), distance: DISTANCE * side }
    }

    pub fn is_side_view(self) -> bool {
        self.squash <= 0.0
    }

    /// 1 from the side, and 0 once the planes hide how the slice heaves.
    pub fn side_on(self) -> f64 {
        SIDE_ON.at(self.squash)
    }

    /// Where `at` is drawn when it lies `depth` pixels towards the viewer.
    pub fn project(self, at: Point, depth: f64) -> Point {
        at + Vec2::new(0.0, self.horizon() * (self.scale(depth) - 1.0))
    }

    /// How large a thing is drawn at `depth`.
    pub fn scale(self, depth: f64) -> f64 {
        libm::exp(depth / self.distance).clamp(MAX_SCALE.recip(), MAX_SCALE)
    }

    /// The depth over which things grow by a factor of e.
    pub fn distance(self) -> f64 {
        self.distance
    }

    /// How far a level plane's horizon is drawn above its line in the slice.
    pub fn horizon(self) -> f64 {
        self.squash * self.distance
    }

    /// The depth of what is drawn `below` pixels under its place in the slice. From the side it is 0.
    pub fn depth_at(self, below: f64) -> f64 {
        if self.is_side_view() {
            return 0.0;
        }
        self.distance * libm::log((1.0 + below / self.horizon()).clamp(MAX_SCALE.recip(), MAX_SCALE))
    }
}

/// From the side, on a 1080p canvas.
impl Default for Perspective {
    fn default() -> Self {
        Self::new(0.0, 1920.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_level_circle_is_as_tall_as_the_tilt_says_at_any_depth() {
        let view = Perspective::new(30.0, 1920.0);
        for depth in [-900.0, 0.0, 500.0] {
            let tall = view.project(Point::ZERO, depth + 1.0).y - view.project(Point::ZERO, depth - 1.0).y;
            assert!((tall / (2.0 * view.scale(depth)) - 0.5).abs() < 1e-4);
            assert!((view.depth_at(view.project(Point::ZERO, depth).y) - depth).abs() < 1e-6);
        }
        assert!(view.scale(-500.0) < 1.0 && view.scale(0.0) == 1.0);
    }
}
