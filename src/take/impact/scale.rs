//! What counts as large, fast or long in a scene, whatever its canvas, cell and frame rate.

use glam::{DVec2, Vec2};
use kurbo::Rect;

use crate::scene::{Frame, Scene};

/// Tunables are given for a canvas whose longer side is this many pixels, under this gravity in px/s².
const FILM_SIDE: f64 = 1920.0;
const FILM_GRAVITY: f32 = 2000.0;
/// Under weaker gravity, or none, speeds are judged as if it were this strong.
const LEAST_PULL: f32 = 700.0;
/// The least side of a grid's square: in pixels, and in particle spacings.
const LEAST_STEP: (f32, f32) = (10.0, 3.0);
/// How far past the canvas liquid is watched, over the canvas's longer side.
const MARGIN: f64 = 0.2;

#[derive(Clone, Copy)]
pub struct Scale {
    /// The length, time and speed that stand for one pixel, one second and one px/s of a tunable.
    pub length: f32,
    pub time: f32,
    pub speed: f32,
    pub gravity: Vec2,
    /// The strength of gravity, or `LEAST_PULL`.
    pub pull: f32,
    /// Against gravity, at length 1, or nil without any.
    pub up: Vec2,
    /// The length of a frame.
    pub seconds: f32,
    pub spacing: f32,
    /// The side of a grid's square. It is a whole number of spacings, so that still liquid fills each alike.
    pub step: f32,
    pub canvas: Rect,
    pub watched: Rect,
}

impl Scale {
    /// For the time from the frame before `frame` up to it.
    pub fn of(scene: &Scene, frame: Frame) -> Self {
        let (canvas, spacing) = (scene.canvas.bounds(), scene.world.spacing() as f32);
        let side = canvas.size().max_side();
        let length = (side / FILM_SIDE) as f32;
        let gravity = DVec2::from(scene.world.gravity.within(frame - 1, 0.5)).as_vec2();
        let pull = gravity.length().max(LEAST_PULL * length);
        let time = (FILM_GRAVITY * length / pull).sqrt();
        Self {
            length,
            time,
            speed: length / time,
            gravity,
            pull,
            up: -gravity.normalize_or_zero(),
            seconds: scene.canvas.fps.recip() as f32,
            spacing,
            step: spacing * (LEAST_STEP.0 * length / spacing).max(LEAST_STEP.1).ceil(),
            canvas,
            watched: scene.world_bounds().intersect(canvas.inset(MARGIN * side)),
        }
    }

    /// Whether a surface that faces this way is too steep for liquid to stand on. Without gravity, none is.
    pub fn is_steep(&self, normal: Vec2) -> bool {
        normal.dot(self.up) < 0.5 * self.up.length()
    }

    /// About how high a blow throws its splash.
    pub fn height(&self, width: f32, speed: f32) -> f32 {
        1.25 * libm::powf(width, 0.6) * libm::powf(speed * speed / self.pull, 0.4)
    }
}
