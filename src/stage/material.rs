//! What a liquid's dials mean.

use super::space::Space;
use crate::scene::channel::DENSITY;
use crate::scene::{self, Frame};

/// The dial up to which viscosity is only the transfer's damping.
const THICK: f64 = 4.0;
/// The rate of the drag on slow liquid at 1 to 4 on the dial, each second.
const SETTLING_RATE: f64 = 1.4;
/// The damping of a tense surface, over the frequency of its shortest ripple.
const RIPPLE_DAMPING: f64 = 4.0;
/// Surface tension over density at 1 on its dial, in px³/s². It grows with the dial squared.
const UNIT_TENSION: f64 = 20_000.0;
/// Above `THICK`, viscosity is `UNIT_VISCOSITY` · (`VISCOSITY_BASE`^(dial − `THICK`) − 1) px²/s.
const UNIT_VISCOSITY: f64 = 100.0;
const VISCOSITY_BASE: f64 = 4.0;
/// The rate at which FLIP's own velocity is lost, each second: at 0 on the dial, and more for the dial squared.
const FLIP_DAMPING: [f64; 2] = [5.0, 28.0];
/// The rate at which strain is lost, for (dial − 1) squared.
const STRAIN_DAMPING: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
pub struct LiquidParameters {
    /// Deep in the liquid, and at its surface.
    pub kept: [Kept; 2],
    /// The fraction of its velocity that slow liquid loses to its bed.
    pub settling: f32,
    /// 1 for liquid whose eddies break up and whose blows spread in depth, and 0 for an ideal one.
    pub turbulence: f32,
    /// Cells² a second.
    pub viscosity: f32,
    /// Surface tension over density, in cells³ a second².
    pub tension: f32,
    /// Relative to water.
    pub density: f32,
}

/// The fractions of its motion that a particle keeps through the sub-step. Its rate of turning is never damped.
#[derive(Clone, Copy, Debug)]
pub struct Kept {
    /// Of its own velocity, beyond the grid's (FLIP).
    pub flip: f32,
    /// Of its rate of strain.
    pub strain: f32,
}

impl LiquidParameters {
    /// Damping is a rate in time, not a fraction of each step, so that a shot is alike on any grid and frame rate.
    pub(super) fn pose(liquid: &scene::Material, frame: Frame, t: f64, dt: f64, space: &Space) -> Self {
        let (dial, tension) = (liquid.viscosity.within(frame, t).max(0.0), liquid.tension.within(frame, t));
        let (damping, tension) =
            (dial.min(THICK), UNIT_TENSION * tension * tension / (space.cell * space.cell * space.cell));
        let left = |rate: f64| libm::exp(-dt * rate) as f32;
        let kept = |more: f64| Kept {
            flip: left(more + FLIP_DAMPING[0] + FLIP_DAMPING[1] * damping * damping),
            strain: left(more + STRAIN_DAMPING * (damping - 1.0).max(0.0) * (damping - 1.0)),
        };
        Self {
            // Tension feeds ripples too short for the grid to see, and undamped they make a drop boil.
            kept: [0.0, RIPPLE_DAMPING * tension.sqrt()].map(kept),
            settling: if dial > THICK { 0.0 } else { 1.0 - left(SETTLING_RATE * dial.min(1.0)) },
            turbulence: dial.min(1.0) as f32,
            viscosity: (UNIT_VISCOSITY * (libm::pow(VISCOSITY_BASE, dial - THICK) - 1.0).max(0.0)
                / (space.cell * space.cell)) as f32,
            tension: tension as f32,
            density: liquid.density.within(frame, t).max(*DENSITY.start()) as f32,
        }
    }
}
