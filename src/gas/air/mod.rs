//! The air that gases move in. So far it only rises.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Marker;
use crate::interrupt::Interrupt;
use crate::stage::Stage;
use crate::stage::evaluator::StepLimits;
use crate::stage::space::Space;

/// Places and velocities are in the world's cells, whatever the spacing of a material's own grid.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Air {
    updraft: Vec2,
}

/// A disc in which something acts on the air.
#[derive(Clone, Copy, Debug, Default)]
pub struct Inflow {
    pub material: u8,
    pub at: Vec2,
    pub radius: f32,
    /// The disc is held at no less than these, each from 0 to 1.
    pub density: f32,
    pub heat: f32,
    pub fuel: f32,
    /// The air there takes on `velocity` at the rate `grip`, each second. For a body that appears, it does so at once.
    pub velocity: Vec2,
    pub grip: f32,
    /// The rate at which the air there swells, each second.
    pub divergence: f32,
}

/// A material's density and heat on one frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Density {
    pub material: u8,
}

/// Room to work in.
#[derive(Default)]
pub struct Solver;

impl Air {
    pub fn velocity(&self, _material: u8, _at: Vec2) -> Vec2 {
        self.updraft
    }

    /// Twice the rate at which it turns, clockwise on the page.
    pub fn vorticity(&self, _material: u8, _at: Vec2) -> f32 {
        0.0
    }

    pub fn heat(&self, _material: u8, _at: Vec2) -> f32 {
        0.0
    }

    pub fn is_still(&self) -> bool {
        true
    }

    pub fn bytes(&self) -> usize {
        0
    }

    /// How many sub-steps a frame of `seconds` needs.
    pub fn sub_steps(&self, _limits: &StepLimits, _seconds: f64) -> f64 {
        2.0
    }

    pub fn densities(&self, _space: &Space) -> Vec<Density> {
        Vec::new()
    }
}

impl Solver {
    /// Adds the bodies that appear.
    pub fn add(&mut self, _air: &mut Air, _inflows: &[Inflow], _stage: &Stage, _space: &Space) {}

    /// The air is solved round the gas, and round the `watched` markers.
    pub fn step<'a>(
        &mut self,
        air: &mut Air,
        _inflows: &[Inflow],
        _watched: impl Iterator<Item = &'a Marker> + Clone,
        stage: &Stage,
        _space: &Space,
        _interrupt: &Interrupt,
    ) {
        air.updraft = stage.gases.iter().map(|gas| 0.25 * gas.buoyancy).sum();
    }
}
