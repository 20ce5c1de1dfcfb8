//! A style's dials as they stand on one frame, and the measures that follow from them.

use kurbo::{Circle, Point, Vec2};

use crate::geom::ease::smoothstep;
use crate::geom::{fit::direction, random};
use crate::look::Subject;
use crate::look::cluster::Kernel;
use crate::look::tuning::{Lerp, Smoothstep, mark_scale, settings};
use crate::scene::style::Style;

/// By viscosity: thick liquid doesn't stretch, tear or foam, whatever its style.
const RUNNY: Smoothstep = Smoothstep(8.0, 4.0);
/// A boil is drawn by hand as this many tracings, each held for this many frames.
const BOIL_TRACINGS: i32 = 3;
const BOIL_HOLD: i32 = 2;

settings! {
    /// How particles are spread into the density whose contour is the outline.
    BLUR: BlurSettings {
        /// The Gaussian's deviation, unless the particles are further apart.
        sigma: f64 = 5.0,
        steps_per_sigma: f64 = 1.4,
        /// The furthest that a particle is smeared along its motion, at full `stretch`.
        smear: f64 = 30.0,
        /// The distance between an outline's points, in steps.
        stride: f64 = 1.25,
    }
}

pub struct Dials {
    /// The length that the look's settings count in: a pixel at 1080p, and less on a small canvas.
    pub unit: f64,
    /// The same without the style's `size`, which may be keyed.
    pub canvas_unit: f64,
    /// The side of the square that one particle stands for.
    pub spacing: f64,
    pub seed: u64,
    pub gravity: Vec2,
    light: Point,
    /// From 1 for water to 0 for thick liquid.
    pub runny: f64,
    pub smoothness: f64,
    pub stretch: f64,
    pub tear: f64,
    pub shadow: f64,
    pub rim: f64,
    pub shine: f64,
    /// In pixels.
    pub line: f64,
    pub foam: f64,
    pub flow_lines: f64,
    pub drops: f64,
    pub crown: f64,
    pub boil: f64,
    /// Which tracing of the line this frame shows, where it boils.
    pub tracing: u64,
    /// The side of a pixel of pixel art.
    pub pixel: Option<f64>,
    /// Where the drops lie that have been hidden, and that no particle stands for.
    pub hidden: Vec<Circle>,
}

impl Dials {
    pub fn of(style: &Style, subject: &Subject) -> Self {
        let (frame, canvas) = (f64::from(subject.frame), subject.scene.canvas.bounds());
        let scale = mark_scale(&subject.scene.canvas);
        let ([x, y], [across, down]) = (subject.scene.world.gravity.at(frame), style.light.at(frame));
        let runny = RUNNY.at(subject.scene.materials[usize::from(subject.material)].viscosity.at(frame));
        Self {
            unit: scale * style.size.at(frame),
            canvas_unit: scale,
            spacing: subject.spacing(),
            seed: random::mix(subject.scene.world.seed, subject.material.into()),
            gravity: Vec2::new(x, y),
            light: Point::new(across * canvas.width(), down * canvas.height()),
            runny,
            smoothness: style.smoothness.at(frame),
            stretch: runny * style.stretch.at(frame),
            tear: runny * style.tear.at(frame),
            shadow: style.shadow.at(frame),
            rim: style.rim.at(frame),
            shine: style.shine.at(frame),
            line: scale * style.line.at(frame),
            foam: runny * style.foam.at(frame),
            flow_lines: style.flow_lines.at(frame),
            drops: style.drops.at(frame),
            crown: style.crown.at(frame),
            boil: style.boil.at(frame),
            tracing: (subject.frame - 1).div_euclid(BOIL_HOLD).rem_euclid(BOIL_TRACINGS) as u64,
            pixel: super::pixels::side(&style.pixel, subject.frame)
                .map(|side| side / subject.scene.canvas.magnified.unwrap_or(1.0)),
            hidden: subject.scene.notes.hidden.iter().filter_map(|piece| piece.spot(subject.frame)).collect(),
        }
    }

    pub fn towards_light(&self, from: Point) -> Vec2 {
        direction(self.light - from)
    }

    /// Against gravity; zero where there is none.
    pub fn up(&self) -> Vec2 {
        direction(-self.gravity)
    }

    /// In units a second.
    pub fn speed(&self, velocity: Vec2) -> f64 {
        velocity.length() / self.unit
    }

    pub fn kernel(&self) -> Kernel {
        let sigma = (BLUR.sigma * self.unit).max(self.spacing);
        Kernel { step: sigma / BLUR.steps_per_sigma, sigma, smear: BLUR.smear * self.unit * self.stretch }
    }

    /// The distance between the points of an outline.
    pub fn stride(&self) -> f64 {
        BLUR.stride * self.kernel().step
    }
}

/// Value noise in `-1..1`, with features about `size` across.
pub fn noise(key: u64, at: Point, size: f64) -> f64 {
    let (x, y) = (at.x / size, at.y / size);
    let (left, top) = (x.floor(), y.floor());
    let column = |right: i64| random::mix(key, (left as i64 + right) as u64);
    let (one, other, across) = (column(0), column(1), smoothstep(x - left));
    let corner = |column: u64, down: i64| f64::from(random::signed(column, (top as i64 + down) as u64));
    let row = |down| Lerp(corner(one, down), corner(other, down)).at(across);
    Lerp(row(0), row(1)).at(smoothstep(y - top))
}
