//! A style's dials as they stand on one frame, and the measures that follow from them.

use kurbo::{Circle, Point, Vec2};

use crate::geom::{fit::direction, random};
use crate::look::Subject;
use crate::look::patch::Kernel;
use crate::scene::style::Style;

pub struct Dials {
    /// The length that the look's constants count in: a pixel at 1080p, and less on a small canvas.
    pub unit: f64,
    /// The side of the square that one particle stands for.
    pub spacing: f64,
    pub seed: u64,
    pub gravity: Vec2,
    light: Point,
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
        // By the root, since a sprite wants bolder marks than a film frame shrunk to its size.
        let scale = canvas.size().max_side() / 1920.0;
        let scale = scale.max(scale.sqrt());
        let ([x, y], [across, down]) = (subject.scene.world.gravity.at(frame), style.light.at(frame));
        // Thick liquid neither tears nor froths, whatever its style.
        let runny = ramp(subject.scene.materials[usize::from(subject.liquid)].viscosity.at(frame), 8.0, 4.0);
        Self {
            unit: scale * style.size.at(frame),
            spacing: subject.spacing(),
            seed: random::mix(subject.scene.world.seed, subject.liquid.into()),
            gravity: Vec2::new(x, y),
            light: Point::new(across * canvas.width(), down * canvas.height()),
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
            crown: runny * style.crown.at(frame),
            boil: style.boil.at(frame),
            // Three tracings on twos, as a boil is drawn by hand.
            tracing: (subject.frame - 1).div_euclid(2).rem_euclid(3) as u64,
            pixel: super::pixels::side(style, subject.frame),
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

    /// From 0 at the speed `slow` to 1 at `fast`, both in units a second.
    pub fn pace(&self, velocity: Vec2, slow: f64, fast: f64) -> f64 {
        ramp(velocity.length() / self.unit, slow, fast)
    }

    pub fn kernel(&self) -> Kernel {
        let sigma = (5.0 * self.unit).max(self.spacing);
        Kernel { step: sigma / 1.4, sigma, smear: 30.0 * self.unit * self.stretch }
    }

    /// The distance between the points of an outline.
    pub fn stride(&self) -> f64 {
        1.25 * self.kernel().step
    }
}

/// Eases from 0 where `value` is `from` to 1 where it is `to`. Every mark comes and goes along one of these, so
/// that nothing pops.
#[inline]
pub fn ramp(value: f64, from: f64, to: f64) -> f64 {
    crate::geom::ease::smoothstep_between(from, to, value)
}

#[inline]
pub fn mix(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share
}

/// Smooth noise in `-1..1`, with features about `size` across.
pub fn noise(key: u64, at: Point, size: f64) -> f64 {
    let (x, y) = (at.x / size, at.y / size);
    let corner = |right: i64, down: i64| {
        f64::from(random::signed(random::mix(key, (x.floor() as i64 + right) as u64), (y.floor() as i64 + down) as u64))
    };
    let row = |down| mix(corner(0, down), corner(1, down), ramp(x - x.floor(), 0.0, 1.0));
    mix(row(0), row(1), ramp(y - y.floor(), 0.0, 1.0))
}
