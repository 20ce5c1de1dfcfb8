//! Holds the flow in a stream's mouth to the source's velocity. Left free, the liquid there would be dragged away by
//! what fell before it, and the stream would leave in pieces.

use glam::Vec2;

use super::grid::{Grid, WET};
use crate::stage::Stage;
use crate::stage::emitters::Emission;
use crate::stage::space::Space;

/// A face that pressure and viscosity must leave as it is.
pub struct FixedFace {
    pub axis: usize,
    pub face: usize,
    pub velocity: f32,
}

pub fn hold(grid: &mut Grid, stage: &Stage, space: &Space) {
    grid.fixed_faces.clear();
    for nozzle in stage.nozzles.iter().filter(|nozzle| matches!(nozzle.emission, Emission::Stream(rate) if rate > 0.0))
    {
        let (at, velocity) = (nozzle.at[0], nozzle.velocity[0]);
        let (heading, depth) = (velocity.normalize_or_zero(), velocity.length() * stage.dt + 1.0);
        // Under liquid the surroundings push back, so the source is only a spring.
        let is_submerged = grid.fill[space.cell_at(at - 2.0 * heading)] > WET;
        let half_width = nozzle.half_width(velocity).filter(|_| !is_submerged);
        let is_held = |offset: Vec2| match half_width {
            Some(half_width) => {
                (-1.0..depth).contains(&offset.dot(heading)) && offset.perp_dot(heading).abs() < half_width + 1.0
            }
            None => offset.length() < nozzle.radius,
        };
        for (cell, corner) in space.cells_near(at, nozzle.radius + depth + 2.0) {
            for (axis, middle) in [(0, Vec2::new(0.0, 0.5)), (1, Vec2::new(0.5, 0.0))] {
                if grid.mass[axis][cell] > 0.0 && grid.walls.open[axis][cell] > 0.0 && is_held(corner + middle - at) {
                    grid.velocity[axis][cell] = velocity[axis];
                    if half_width.is_some() && grid.walls.open_fraction[cell] == 1.0 {
                        grid.coefficient[axis][cell] = 0.0;
                        grid.fixed_faces.push(FixedFace { axis, face: cell, velocity: velocity[axis] });
                    }
                }
            }
        }
    }
}

/// Undoes whatever has been done to the pinned faces.
pub fn restore(grid: &mut Grid) {
    for &FixedFace { axis, face, velocity } in &grid.fixed_faces {
        (grid.velocity[axis][face], grid.shift[axis][face]) = (velocity, 0.0);
    }
}
