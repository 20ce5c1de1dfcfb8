//! Floats in the pressure solve (Batty, Bertails and Bridson 2007). Their answer to pressure is part of the matrix,
//! three ranks for each, so one that is lighter than the liquid it must shove aside is as steady as any.

use std::collections::HashSet;
use std::f32::consts::PI;

use glam::{Mat3, Vec2, Vec3};

use crate::liquid::grid::{Grid, WET};
use crate::numerics::grid_system::GridSystem;
use crate::numerics::multigrid::sealed::{PIN, Sealed};
use crate::numerics::plane::Plane;
use crate::stage::Stage;
use crate::stage::barriers::Nearby;
use crate::stage::solid::{Inertia, Solid};
use crate::stage::space::Space;

/// The coefficient of skin friction. The grid's walls are slippery, and without it a ball would spin for ever.
const SKIN: f32 = 0.04;
/// The same for slow liquid, as a speed in pixels a second.
const CREEP: f64 = 12.0;
/// Sealed liquid holds a float up only if it has this many cells. Less is a film that squeezes out from under it.
const LEAST_SEALED_CELLS: usize = 16;
/// A float is a piston if moving it by a cell changes the sealed liquid's volume by more than this many cells.
const LEAST_PISTON_AREA: f32 = 1.0;
/// The part of a pin that stays under a piston. Liquid that is sealed in on both sides of one still needs it.
const PIN_KEPT: f32 = 1e-5;
/// The rate, per second, at which a piston gives back the volume that rounding has taken from sealed liquid.
const RESTORING_RATE: f32 = 8.0;

#[derive(Default)]
pub struct Coupling {
    floats: Vec<Wetted>,
    /// The pinned cell of each sealed body that a float closes, like a piston. The float fixes its pressure instead.
    pistons: Vec<usize>,
    /// Each cell of those bodies, with the divergence that restores their volume.
    restoring: Vec<(usize, f32)>,
}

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
    pub fn new(grid: &Grid, sealed: &Sealed, stage: &Stage, space: &Space) -> Self {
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
            let touched = |&(cell, _): &(usize, Vec2)| grid.fill[cell] > WET && grid.walls.open_fraction[cell] < 1.0;
            let mut cells: Vec<_> = space.cells_within(solid.reach).filter(touched).filter_map(inflow).collect();
            let drag = drag(&inertia, &cells, grid, stage.dt, space);
            let cut = cells.len();
            seep(solid, &inertia, &mut cells, grid, &nearby, space);
            Wetted { inertia, cells, cut, drag }
        });
        let mut coupling = Self { floats: wetted.collect(), ..Self::default() };
        for cells in sealed.bodies.iter().filter(|cells| cells.len() >= LEAST_SEALED_CELLS) {
            if !coupling.floats.is_empty() && coupling.has_piston(&cells.iter().copied().collect()) {
                let excess: f32 = cells.iter().map(|&cell| grid.density[cell] - grid.walls.open_fraction[cell]).sum();
                coupling.pistons.push(cells[0]);
                coupling
                    .restoring
                    .extend(cells.iter().map(|&cell| (cell, RESTORING_RATE * excess / cells.len() as f32)));
            }
        }
        coupling
    }

    fn has_piston(&self, body: &HashSet<usize>) -> bool {
        self.floats.iter().any(|float| {
            let inflows =
                float.cells.iter().filter(|(cell, _)| body.contains(cell)).map(|(_, inflow)| inflow.truncate());
            inflows.sum::<Vec2>().length() > LEAST_PISTON_AREA
        })
    }

    pub fn pistons(&self) -> &[usize] {
        &self.pistons
    }

    /// Adds to `kicks` the change that `pressure` makes in each float's velocity.
    pub fn kick(&self, kicks: &mut [Vec3], pressure: &[f32]) {
        kicks.iter_mut().zip(self.kicks(pressure)).for_each(|(kick, more)| *kick += more);
    }

    fn kicks(&self, pressure: &[f32]) -> impl Iterator<Item = Vec3> {
        self.floats.iter().map(|float| {
            -float.cells.iter().map(|&(cell, inflow)| inflow * pressure[cell]).sum::<Vec3>() / float.inertia.mass
        })
    }

    /// Adds the flow into each cell that `kicks` make, and that seeps.
    pub fn add_inflow(&self, kicks: &[Vec3], right: &mut [f32]) {
        self.restoring.iter().for_each(|&(cell, rate)| right[cell] += rate);
        for (float, kick) in self.floats.iter().zip(kicks) {
            float.cells.iter().for_each(|&(cell, inflow)| right[cell] += inflow.dot(*kick));
            float.cells[float.cut..]
                .iter()
                .for_each(|&(cell, inflow)| right[cell] += inflow.dot(float.inertia.velocity));
        }
    }

    pub fn drags(&self) -> Vec<Vec3> {
        self.floats.iter().map(|float| float.drag).collect()
    }

    /// `system`, with the floats giving way to pressure.
    pub fn around<'a>(&'a self, system: impl GridSystem<1> + 'a) -> impl GridSystem<1> + 'a {
        Coupled(self, system)
    }
}

/// The skin friction of the liquid that slides past, taken implicitly. Thick liquid's grip is in the viscosity solve.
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
        let grip = leverage * (length * dt * (SKIN * slip.abs() + space.length(CREEP)));
        resistance += Mat3::from_cols(grip * leverage.x, grip * leverage.y, grip * leverage.z);
        impulse += grip * slip;
    }
    resistance.inverse() * impulse * mass / inertia.mass
}

/// Gives the dry part of a float that lies against another solid to the nearest liquid at the seam, as if that had
/// seeped in. Otherwise a cork on the floor of a pool would be held there by the weight above it.
fn seep(solid: &Solid, inertia: &Inertia, cells: &mut Vec<(usize, Vec3)>, grid: &Grid, nearby: &Nearby, space: &Space) {
    let gap = |at: Vec2| {
        let others = nearby.iter().filter(|other| !std::ptr::eq(*other, solid));
        others.fold(space.to_walls(at), |nearest, other| nearest.min(other.distance(at)))
    };
    let centres = cells.iter().map(|&(cell, _)| (cell, space.corner(cell) + 0.5));
    let seam: Vec<(usize, Vec2)> = centres.filter(|&(_, centre)| gap(centre) < 2.0).collect();
    for ([start, end], _) in solid.edges().filter(|_| !seam.is_empty()) {
        let pieces = start.distance(end).ceil().max(1.0);
        for piece in 0..pieces as u32 {
            let (at, across) = (start.lerp(end, (piece as f32 + 0.5) / pieces), (end - start).perp() / pieces);
            let side = 0.25 * across.normalize_or_zero();
            let way = (solid.distance(at + side) - solid.distance(at - side)).signum();
            let is_dry = [0.0, way].iter().all(|&way| grid.fill[space.cell_at(at + side * way)] <= WET);
            let nearest = || seam.iter().min_by(|a, b| a.1.distance_squared(at).total_cmp(&b.1.distance_squared(at)));
            if is_dry && gap(at) < 1.5 {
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

impl<T: GridSystem<1>> GridSystem<1> for Coupled<'_, T> {
    fn multiply(&mut self, vector: &[Plane; 1], product: &mut [Plane; 1]) -> f64 {
        let mut dot = self.1.multiply(vector, product);
        for (float, kick) in self.0.floats.iter().zip(self.0.kicks(&vector[0])) {
            float.cells.iter().for_each(|&(cell, inflow)| product[0][cell] -= inflow.dot(kick));
            dot += f64::from(kick.dot(kick * float.inertia.mass));
        }
        // The preconditioner keeps the pins, since it knows nothing of floats.
        for &cell in &self.0.pistons {
            let tie = PIN * (1.0 - PIN_KEPT) * vector[0][cell];
            product[0][cell] -= tie;
            dot -= f64::from(tie * vector[0][cell]);
        }
        dot
    }

    fn precondition(&mut self, residual: &[Plane; 1], estimate: &mut [Plane; 1]) -> f64 {
        self.1.precondition(residual, estimate)
    }
}
