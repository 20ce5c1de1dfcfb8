//! Floats in the pressure solve (Batty, Bertails and Bridson 2007). Their answer to pressure is part of the matrix,
//! three ranks for each, so one that is lighter than the liquid it must shove aside is as steady as any.

use glam::{Mat3, Vec2, Vec3};

use crate::liquid::conjugate::System;
use crate::liquid::grid::{Grid, VISCOSITY, WET};
use crate::liquid::walls;
use crate::stage::Stage;
use crate::stage::solid::Inertia;
use crate::stage::space::Space;

/// The coefficient of skin friction. The grid's walls are slippery, and without it a ball would spin for ever.
const SKIN: f32 = 0.04;
/// The same for slow liquid, as a speed in pixels a second.
const CREEP: f64 = 12.0;

#[derive(Default)]
pub struct Coupling(Vec<Wetted>);

struct Wetted {
    inertia: Inertia,
    /// Each liquid cell that it cuts, and the flow into that cell for each part of its velocity.
    cells: Vec<(usize, Vec3)>,
}

impl Coupling {
    pub fn new(grid: &Grid, stage: &Stage, space: &Space) -> Self {
        let floats = stage.obstacles.moving.iter().filter_map(|solid| Some((solid, solid.inertia?)));
        let wetted = floats.map(|(solid, inertia)| {
            let inflow = |(cell, corner): (usize, Vec2)| {
                let ways = [Vec2::X, Vec2::NEG_X, Vec2::NEG_Y, Vec2::Y];
                let through = grid.walls.sides(cell).into_iter().zip(ways).map(|((axis, face, _), inward)| {
                    let (closed, middle) = (1.0 - grid.walls.open[axis][face], corner + 0.5 - 0.5 * inward);
                    let owner = || walls::mover_at(&stage.obstacles, middle, space);
                    let is_ours = closed > 0.0 && owner().is_some_and(|owner| std::ptr::eq(owner, solid));
                    if is_ours { inertia.leverage(middle, inward) * closed } else { Vec3::ZERO }
                });
                Some((cell, through.sum::<Vec3>())).filter(|(_, inflow)| *inflow != Vec3::ZERO)
            };
            let touched = |&(cell, _): &(usize, Vec2)| grid.fill[cell] > WET && grid.walls.share[cell] < 1.0;
            Wetted { inertia, cells: space.cells_within(solid.reach).filter(touched).filter_map(inflow).collect() }
        });
        Self(wetted.collect())
    }

    /// The change that `pressure` makes in each float's velocity.
    pub fn kicks(&self, pressure: &[f32]) -> impl Iterator<Item = Vec3> {
        self.0.iter().map(|float| {
            -float.cells.iter().map(|&(cell, inflow)| inflow * pressure[cell]).sum::<Vec3>() / float.inertia.mass
        })
    }

    /// Adds the flow into each cell that `kicks` make.
    pub fn add_inflow(&self, kicks: &[Vec3], right: &mut [f32]) {
        for (float, kick) in self.0.iter().zip(kicks) {
            float.cells.iter().for_each(|&(cell, inflow)| right[cell] += inflow.dot(*kick));
        }
    }

    /// Adds to `kicks` the drag of the liquid that slides past, taken implicitly so that any viscosity is stable.
    pub fn drag(&self, grid: &Grid, dt: f32, space: &Space, kicks: &mut [Vec3]) {
        for (Wetted { inertia, cells }, kick) in self.0.iter().zip(kicks) {
            let (mut resistance, mut impulse) = (Mat3::from_diagonal(inertia.mass), Vec3::ZERO);
            for &(cell, inflow) in cells {
                let (length, along) = (inflow.truncate().length(), inflow.truncate().normalize_or_zero().perp());
                let leverage = inertia.leverage(space.corner(cell) + 0.5, along);
                let own = leverage.dot(inertia.velocity + *kick);
                let Some(flow) = flow_in(grid, cell) else { continue };
                let slip = flow.dot(along) - own;
                let viscosity = grid.sums[cell][VISCOSITY] / grid.density[cell].max(0.1);
                let grip = leverage * (length * dt * (2.0 * viscosity + SKIN * slip.abs() + space.length(CREEP)));
                resistance += Mat3::from_cols(grip * leverage.x, grip * leverage.y, grip * leverage.z);
                impulse += grip * slip;
            }
            *kick += resistance.inverse() * impulse;
        }
    }

    /// `system`, with the floats giving way to pressure.
    pub fn around<'a>(&'a self, system: impl System<1> + 'a) -> impl System<1> + 'a {
        Coupled(self, system)
    }
}

/// The mean velocity on a cell's open faces.
fn flow_in(grid: &Grid, cell: usize) -> Option<Vec2> {
    let (mut sum, mut total) = (Vec2::ZERO, Vec2::ZERO);
    for (axis, face, _) in grid.walls.sides(cell) {
        sum[axis] += grid.walls.open[axis][face] * grid.velocity[axis][face];
        total[axis] += grid.walls.open[axis][face];
    }
    (total.min_element() > 0.0).then(|| sum / total)
}

struct Coupled<'a, T>(&'a Coupling, T);

impl<T: System<1>> System<1> for Coupled<'_, T> {
    fn multiply(&mut self, vector: &[Vec<f32>; 1], product: &mut [Vec<f32>; 1]) -> f64 {
        let mut dot = self.1.multiply(vector, product);
        for (float, kick) in self.0.0.iter().zip(self.0.kicks(&vector[0])) {
            float.cells.iter().for_each(|&(cell, inflow)| product[0][cell] -= inflow.dot(kick));
            dot += f64::from(kick.dot(kick * float.inertia.mass));
        }
        dot
    }

    fn precondition(&mut self, residual: &[Vec<f32>; 1], estimate: &mut [Vec<f32>; 1]) -> f64 {
        self.1.precondition(residual, estimate)
    }
}
