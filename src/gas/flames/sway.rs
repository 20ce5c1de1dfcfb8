//! How far to the side of its fire's middle line a marker is at each age. Times are beats, and lengths are scales.

use serde::{Deserialize, Serialize};

use crate::geom::ease::{smoothstep, smoothstep_between};

/// Between these ages a marker that hung back comes out to its lane.
const UNTUCKING: [f32; 2] = [0.6, 2.6];
/// The age at which the shared wave has its full height.
const SWAYING: f32 = 2.6;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Sway {
    pub lane: f32,
    /// It is born at this share of its lane, and takes so long to get out to the rest.
    pub root: f32,
    pub peel: f32,
    /// The share by which it hangs back at first. A tail does, so a tongue is a branch before it is a flame of its own.
    pub tuck: f32,
    /// The height and the phase of the wave that all the flames of a burner share. Waves of their own would be lumps.
    pub height: f32,
    pub phase: f32,
    /// How fast that wave runs through the flames, in radians a beat.
    pub ripple: f32,
    /// The share of its height that it has at birth.
    pub wag: f32,
}

impl Sway {
    /// Without the shared wave.
    pub fn aside(&self, age: f32) -> f32 {
        let spread = self.root + (1.0 - self.root) * smoothstep(age / self.peel.max(f32::EPSILON));
        self.lane * spread * (1.0 - self.tuck * smoothstep_between(UNTUCKING[1], UNTUCKING[0], age))
    }

    pub fn at(&self, age: f32) -> f32 {
        let height = self.height * (self.wag + (1.0 - self.wag) * smoothstep(age / SWAYING));
        self.aside(age) + height * libm::sinf(self.phase + self.ripple * age)
    }
}
