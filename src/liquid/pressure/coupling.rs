//! Floats in the pressure solve (Batty, Bertails and Bridson 2007). Their answer to pressure is part of the matrix,
//! three ranks for each, so one that is lighter than the liquid it must shove aside is as steady as any.

use std::f32::consts::PI;

use glam::{Mat3, Vec2, Vec3};

use crate::liquid::conjugate::System;
use crate::liquid::grid::{Grid, WET};
use crate::liquid::plane::Plane;
use crate::stage::Stage;
use crate::stage::barriers::Nearby;
use crate::stage::solid::{Inertia, Solid};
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
    /// How many of them it really cuts. The rest seep under it, and the walls know nothing of that.
    cut: usize,
    /// The change that drag makes in its velocity, before pressure shares it with the liquid round about.
    drag: Vec3,
}

impl Coupling {
    pub fn new(grid: &Grid, stage: &Stage, space: &Space) -> Self {
        let floats = stage.obstacles.moving.iter().filter_map(|solid| Some((solid, solid.inertia?)));
        let wetted = floats.map(|(solid, inertia)| {
            let nearby = stage.obstacles.near([solid.reach[0] - 2.0, solid.reach[1] + 2.0]);
            let inflow = |(cell, corner): (usize, Vec2)| {
                let ways = [Vec2::X, Vec2::NEG_X, Vec2::NEG_Y, Vec2::Y];
                let through = grid.walls.sides(cell).into_iter().zip(ways).map(|((axis, face, _), inward)| {
                    let (closed, middle) = (1.0 - grid.walls.open[axis][face], corner + 0.5 - 0.5 * inward);
                    let owner = || nearby.mover_at(middle, space);
                    let is_ours = closed > 0.0 && owner().is_some_and(|owner| std::ptr::eq(owner, solid));
                    if is_ours { inertia.leverage(middle, inward) * closed } else { Vec3::ZERO }
                });
                Some((cell, through.sum::<Vec3>())).filter(|(_, inflow)| *inflow != Vec3::ZERO)
            };
            let touched = |&(cell, _): &(usize, Vec2)| grid.fill[cell] > WET && grid.walls.share[cell] < 1.0;
            let mut cells: Vec<_> = space.cells_within(solid.reach).filter(touched).filter_map(inflow).collect();
            let drag = drag(&inertia, &cells, grid, stage.dt, space);
            let cut = cells.len();
            seep(solid, &inertia, &mut cells, grid, &nearby, space);
            Wetted { inertia, cells, cut, drag }
        });
        Self(wetted.collect())
    }

    /// The change that `pressure` makes in each float's velocity.
    pub fn kicks(&self, pressure: &[f32]) -> impl Iterator<Item = Vec3> {
        self.0.iter().map(|float| {
            -float.cells.iter().map(|&(cell, inflow)| inflow * pressure[cell]).sum::<Vec3>() / float.inertia.mass
        })
    }

    /// Adds the flow into each cell that `kicks` make, and that seeps.
    pub fn add_inflow(&self, kicks: &[Vec3], right: &mut [f32]) {
        for (float, kick) in self.0.iter().zip(kicks) {
            float.cells.iter().for_each(|&(cell, inflow)| right[cell] += inflow.dot(*kick));
            float.cells[float.cut..]
                .iter()
                .for_each(|&(cell, inflow)| right[cell] += inflow.dot(float.inertia.velocity));
        }
    }

    pub fn drags(&self) -> Vec<Vec3> {
        self.0.iter().map(|float| float.drag).collect()
    }

    /// `system`, with the floats giving way to pressure.
    pub fn around<'a>(&'a self, system: impl System<1> + 'a) -> impl System<1> + 'a {
        Coupled(self, system)
    }
}

/// Of the liquid that slides past. It is taken implicitly, so that any viscosity is stable.
fn drag(inertia: &Inertia, cells: &[(usize, Vec3)], grid: &Grid, dt: f32, space: &Space) -> Vec3 {
    // Half the added mass of a disc with this much wet outline: seldom more than the float really has.
    let wet: f32 = cells.iter().map(|(_, inflow)| inflow.truncate().length()).sum();
    let mass = inertia.mass + Vec2::splat(wet * wet / (8.0 * PI)).extend(0.0);
    let (mut resistance, mut impulse) = (Mat3::from_diagonal(mass), Vec3::ZERO);
    for &(cell, inflow) in cells {
        let Some(flow) = flow_in(grid, cell) else { continue };
        let (length, along) = (inflow.truncate().length(), inflow.truncate().normalize_or_zero().perp());
        let leverage = inertia.leverage(space.corner(cell) + 0.5, along);
        let slip = flow.dot(along) - leverage.dot(inertia.before);
        let viscosity = grid.viscosity[cell] / grid.density[cell].max(0.1);
        let grip = leverage * (length * dt * (2.0 * viscosity + SKIN * slip.abs() + space.length(CREEP)));
        resistance += Mat3::from_cols(grip * leverage.x, grip * leverage.y, grip * leverage.z);
        impulse += grip * slip;
    }
    resistance.inverse() * impulse * mass / inertia.mass
}

/// Gives the dry part of a float that lies against another solid to the nearest liquid at the seam, as if that had
/// seeped in. Otherwise a cork on the floor of a pool would be held there by the weight above it.
fn seep(solid: &Solid, inertia: &Inertia, cells: &mut Vec<(usize, Vec3)>, grid: &Grid, nearby: &Nearby, space: &Space) {
    let room = |at: Vec2| {
        let others = nearby.iter().filter(|other| !std::ptr::eq(*other, solid));
        others.fold(space.to_walls(at), |nearest, other| nearest.min(other.distance(at)))
    };
    let centres = cells.iter().map(|&(cell, _)| (cell, space.corner(cell) + 0.5));
    let seam: Vec<(usize, Vec2)> = centres.filter(|&(_, centre)| room(centre) < 2.0).collect();
    for ([start, end], _) in solid.edges().filter(|_| !seam.is_empty()) {
        let pieces = start.distance(end).ceil().max(1.0);
        for piece in 0..pieces as u32 {
            let (at, across) = (start.lerp(end, (piece as f32 + 0.5) / pieces), (end - start).perp() / pieces);
            let side = 0.25 * across.normalize_or_zero();
            let way = (solid.distance(at + side) - solid.distance(at - side)).signum();
            let is_dry = [0.0, way].iter().all(|&way| grid.fill[space.cell_at(at + side * way)] <= WET);
            let nearest = || seam.iter().min_by(|a, b| a.1.distance_squared(at).total_cmp(&b.1.distance_squared(at)));
            if is_dry && room(at) < 1.5 {
                cells.extend(nearest().map(|&(cell, _)| (cell, inertia.leverage(at, across * way))));
            }
        }
    }
}

/// The mean velocity on a cell's open faces.
fn flow_in(grid: &Grid, cell: usize) -> Option<Vec2> {
    let (mut sum, mut total) = (Vec2::ZERO, Vec2::ZERO);
    for (axis, face, _) in grid.walls.sides(cell) {
        sum[axis] += grid.walls.open[axis][face] * grid.before[axis][face];
        total[axis] += grid.walls.open[axis][face];
    }
    (total.min_element() > 0.0).then(|| sum / total)
}

struct Coupled<'a, T>(&'a Coupling, T);

impl<T: System<1>> System<1> for Coupled<'_, T> {
    fn multiply(&mut self, vector: &[Plane; 1], product: &mut [Plane; 1]) -> f64 {
        let mut dot = self.1.multiply(vector, product);
        for (float, kick) in self.0.0.iter().zip(self.0.kicks(&vector[0])) {
            float.cells.iter().for_each(|&(cell, inflow)| product[0][cell] -= inflow.dot(kick));
            dot += f64::from(kick.dot(kick * float.inertia.mass));
        }
        dot
    }

    fn precondition(&mut self, residual: &[Plane; 1], estimate: &mut [Plane; 1]) -> f64 {
        self.1.precondition(residual, estimate)
    }
}
