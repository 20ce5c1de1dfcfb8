//! What a liquid's dials mean.

use super::space::Space;
use crate::scene::{Frame, Liquid};

/// The dial up to which viscosity is only the transfer's damping.
const THICK: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
pub struct Material {
    /// The share of a particle's own velocity, beyond the grid's, that it keeps through the sub-step (FLIP).
    pub flip: f32,
    /// The share of its rate of strain that it keeps. Its rate of turning is never damped.
    pub strain_kept: f32,
    /// Cells² a second.
    pub viscosity: f32,
    /// Surface tension over density, in cells³ a second².
    pub tension: f32,
}

impl Material {
    /// Damping is a rate in time, not a share of each step, so that a shot is alike on any grid and frame rate.
    pub(super) fn pose(liquid: &Liquid, frame: Frame, share: f64, dt: f64, space: &Space) -> Self {
        let (dial, tension) = (liquid.viscosity.within(frame, share).max(0.0), liquid.tension.within(frame, share));
        let damping = dial.min(THICK);
        let strain_damping = 4.0 * (damping - 1.0).max(0.0) * (damping - 1.0);
        Self {
            flip: libm::exp(-dt * (5.0 + 28.0 * damping * damping)) as f32,
            strain_kept: libm::exp(-dt * strain_damping) as f32,
            viscosity: (100.0 * (libm::pow(4.0, dial - THICK) - 1.0).max(0.0) / (space.cell * space.cell)) as f32,
            tension: (20_000.0 * tension * tension / (space.cell * space.cell * space.cell)) as f32,
        }
    }
}
