//! The waves that roll in, by Airy's linear theory (Dean and Dalrymple 1991, chapter 3).

use std::f32::consts::TAU;

use glam::Vec2;

use super::Sea;
use crate::scene::{self, Frame, Side};
use crate::stage::space::Space;

/// The greatest height, as a fraction of the wavelength in deep water. Waves break at 0.142 (Miche 1944).
const STEEPEST: f32 = 0.1;

/// The swell that the scene asks for, in cells and seconds.
#[derive(Clone, Copy)]
pub struct Swell {
    /// Towards the side that it comes from.
    pub out: Vec2,
    pub height: f32,
    pub period: f32,
}

/// A train of waves on one sea, at one moment.
#[derive(Clone, Copy)]
pub struct Waves {
    amplitude: f32,
    /// Radians a second, and radians a cell.
    frequency: f32,
    wavenumber: f32,
    /// At the canvas's edge.
    phase: f32,
    /// Of the sea at rest.
    depth: f32,
}

impl Swell {
    pub(in crate::stage) fn pose(swell: &scene::Swell, frame: Frame, t: f64, space: &Space) -> Self {
        let out = match swell.from {
            Side::Left => Vec2::NEG_X,
            Side::Right => Vec2::X,
        };
        Self { out, height: space.length(swell.height.within(frame, t)), period: swell.period.within(frame, t) as f32 }
    }

    /// Its waves once it has run for so many `cycles`. They grow over the first half of one.
    pub fn waves(&self, sea: &Sea, gravity: f32, cycles: f64) -> Waves {
        let (frequency, depth) = (TAU / self.period, sea.bed - sea.top().level);
        let wavenumber = wavenumber(frequency, gravity, depth);
        let highest = STEEPEST * TAU / wavenumber * libm::tanhf(wavenumber * depth);
        let amplitude = 0.5 * self.height.min(highest) * (2.0 * cycles).min(1.0) as f32;
        Waves { amplitude, frequency, wavenumber, phase: TAU * cycles.fract() as f32, depth }
    }
}

impl Waves {
    /// How far the surface is above its level.
    pub fn elevation(&self, offshore: f32) -> f32 {
        self.amplitude * libm::sinf(self.phase + self.wavenumber * offshore)
    }

    /// Inshore and upwards, at `height` above the bed. The profile is stretched to the surface (Wheeler 1970).
    pub fn velocity(&self, offshore: f32, height: f32) -> Vec2 {
        let Self { amplitude, frequency, wavenumber, phase, depth } = *self;
        let (sin, cos) = libm::sincosf(phase + wavenumber * offshore);
        let height = (height / (depth + amplitude * sin)).clamp(0.0, 1.0) * depth;
        // Cosh and sinh over sinh, in a form that can't overflow.
        let [direct, reflected, whole] =
            [height - depth, -height - depth, -2.0 * depth].map(|z| libm::expf(wavenumber * z));
        Vec2::new((direct + reflected) * sin, (direct - reflected) * cos) * (amplitude * frequency / (1.0 - whole))
    }
}

/// Solves ω² = g k tanh(k h) by Newton's method, from Eckart's estimate.
fn wavenumber(frequency: f32, gravity: f32, depth: f32) -> f32 {
    let deep = frequency * frequency * depth / gravity;
    let step = |x: f32, _| {
        let tanh = libm::tanhf(x);
        x - (x * tanh - deep) / (tanh + x * (1.0 - tanh * tanh))
    };
    (0..3).fold(deep / libm::tanhf(deep).sqrt(), step) / depth
}
