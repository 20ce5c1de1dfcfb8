//! The view from above: where a place in front of the simulated slice, or behind it, is drawn.

use kurbo::{Point, Vec2};

use crate::scene::{Frame, Scene};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Perspective {
    /// The height of a level circle's ellipse, over its width. It is 0 from the side.
    pub squash: f64,
}

impl Perspective {
    pub fn of(_scene: &Scene, _frame: Frame) -> Self {
        Self::default()
    }

    /// Where `at` is drawn when it lies `depth` pixels towards the viewer.
    pub fn project(self, at: Point, depth: f64) -> Point {
        at + Vec2::new(0.0, self.squash * depth)
    }

    /// How large a thing is drawn at `depth`.
    pub fn scale(self, _depth: f64) -> f64 {
        1.0
    }
}
