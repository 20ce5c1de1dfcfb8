//! Discs in which gas is given off and air is pushed.

use glam::{IVec2, Vec2};

use super::blocks::between;
use super::flow::FACES;
use super::grid::Grid;
use super::stages::{Conditions, MAX_SPEED};
use crate::numerics::region::Faces;

/// A smaller disc could fall between the centres of the cells.
const LEAST_RADIUS: f32 = 1.0;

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
    /// The air there is pushed by this, whatever its velocity.
    pub acceleration: Vec2,
    /// The rate at which the air there swells, each second.
    pub divergence: f32,
}

impl Inflow {
    pub(super) fn has_gas(&self) -> bool {
        self.density.max(self.heat).max(self.fuel) > 0.0
    }

    /// The same disc in a grid's own cells, if it touches the grid.
    pub(super) fn on(&self, grid: &Grid) -> Option<Self> {
        let (at, radius) = (grid.to_own(self.at), (self.radius / grid.cell).max(LEAST_RADIUS));
        let touches = at.distance(at.max(grid.bounds[0]).min(grid.bounds[1])) < radius;
        let velocity = (self.velocity / grid.cell).clamp_length_max(MAX_SPEED);
        let acceleration = self.acceleration / grid.cell;
        (touches && (velocity + acceleration + self.divergence).is_finite()).then_some(Self {
            at,
            radius,
            velocity,
            acceleration,
            ..*self
        })
    }

    /// The corners of the cells that it touches.
    fn corners(&self, grid: &Grid) -> [Vec2; 2] {
        let reach = self.radius + 1.0;
        [self.at - reach, self.at + reach].map(|corner| corner.max(grid.bounds[0]).min(grid.bounds[1]))
    }

    pub(super) fn blocks(&self, grid: &Grid) -> impl Iterator<Item = IVec2> + use<> {
        between(self.corners(grid).map(|corner| grid.block_at(corner)))
    }

    /// Calls `act` with each cell whose point at `within` it covers, and by how much. Its rim is a cell wide.
    pub(super) fn cover(&self, grid: &Grid, within: Vec2, mut act: impl FnMut(usize, f32)) {
        let stride = grid.stride();
        between(self.corners(grid).map(|corner| corner.as_ivec2())).for_each(|cell| {
            let cover = self.radius + 0.5 - (cell.as_vec2() + within).distance(self.at);
            if cover > 0.0 {
                act(cell.y as usize * stride + cell.x as usize, cover.min(1.0));
            }
        });
    }
}

/// Takes the air in each disc towards the disc's velocity, by the `share` that its grip gives.
pub fn push(velocity: &mut Faces, now: &Conditions, share: impl Fn(f32) -> f32) {
    for inflow in now.inflows.iter().filter(|inflow| inflow.grip > 0.0) {
        let (share, wanted) = (share(inflow.grip), inflow.velocity - now.wind);
        for (axis, part) in velocity.iter_mut().enumerate() {
            inflow
                .cover(&now.grid, FACES[axis], |face, cover| part[face] += (wanted[axis] - part[face]) * share * cover);
        }
    }
}

pub fn accelerate(acceleration: &mut Faces, now: &Conditions) {
    for inflow in now.inflows.iter().filter(|inflow| inflow.acceleration != Vec2::ZERO) {
        for (axis, part) in acceleration.iter_mut().enumerate() {
            inflow.cover(&now.grid, Vec2::splat(0.5), |cell, cover| part[cell] += inflow.acceleration[axis] * cover);
        }
    }
}

pub fn swell(swelling: &mut [f32], now: &Conditions) {
    for inflow in now.inflows.iter().filter(|inflow| inflow.divergence != 0.0) {
        inflow.cover(&now.grid, Vec2::splat(0.5), |cell, cover| swelling[cell] += inflow.divergence * cover);
    }
}
