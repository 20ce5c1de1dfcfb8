//! What a liquid's dials mean.

use super::space::Space;
use crate::scene::channel::DENSITY;
use crate::scene::{self, Frame};

/// The dial up to which viscosity is only the transfer's damping.
const THICK: f64 = 4.0;
/// A second, for slow liquid at 1 to 4 on the dial.
const SETTLING_RATE: f64 = 1.4;
/// The damping of a tense surface, over the frequency of its shortest ripple.
const RIPPLE_DAMPING: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
pub struct Material {
    /// Deep in the liquid, and at its surface.
    pub kept: [Kept; 2],
    /// The share of its velocity that slow liquid loses to its bed.
    pub settling: f32,
    /// Cells² a second.
    pub viscosity: f32,
    /// Surface tension over density, in cells³ a second².
    pub tension: f32,
    /// Relative to water.
    pub density: f32,
}

/// The shares of its motion that a particle keeps through the sub-step. Its rate of turning is never damped.
#[derive(Clone, Copy, Debug)]
pub struct Kept {
    /// Of its own velocity, beyond the grid's (FLIP).
    pub flip: f32,
    /// Of its rate of strain.
    pub strain: f32,
}

impl Material {
    /// Damping is a rate in time, not a share of each step, so that a shot is alike on any grid and frame rate.
    pub(super) fn pose(liquid: &scene::Material, frame: Frame, share: f64, dt: f64, space: &Space) -> Self {
        let (dial, tension) = (liquid.viscosity.within(frame, share).max(0.0), liquid.tension.within(frame, share));
        let (damping, tension) =
            (dial.min(THICK), 20_000.0 * tension * tension / (space.cell * space.cell * space.cell));
        let left = |rate: f64| libm::exp(-dt * rate) as f32;
        let kept = |more: f64| Kept {
            flip: left(more + 5.0 + 28.0 * damping * damping),
            strain: left(more + 4.0 * (damping - 1.0).max(0.0) * (damping - 1.0)),
        };
        Self {
            // Tension feeds ripples too short for the grid to see, and undamped they make a drop boil.
            kept: [0.0, RIPPLE_DAMPING * tension.sqrt()].map(kept),
            settling: if dial > THICK { 0.0 } else { 1.0 - left(SETTLING_RATE * dial.min(1.0)) },
            viscosity: (100.0 * (libm::pow(4.0, dial - THICK) - 1.0).max(0.0) / (space.cell * space.cell)) as f32,
            tension: tension as f32,
            density: liquid.density.within(frame, share).max(*DENSITY.start()) as f32,
        }
    }
}
