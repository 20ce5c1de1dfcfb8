//! What the grid is told of posed liquid.

use glam::Vec2;

use super::firmness;
use crate::directing::posing::Stride;
use crate::liquid::grid::{Grid, WET};
use crate::stage::Stage;
use crate::stage::space::{Space, is_within};

/// A cell whose middle is within this many cells of a pose is part of it.
const INSIDE: f32 = 1.0;

/// Sets the velocity of each face in a pose, and lists the divergence that this gives each cell as its source.
///
/// Weight is borne by a gradient, which swaps the pressure of depth under the pool's level for that of depth under the
/// pose's own surface. So the pool has no wish to run into a trough or out from under a wave, and a float rides on top.
pub fn drive(strides: &[Stride], grid: &mut Grid, stage: &Stage, space: &Space) {
    let mut sources = Vec::new();
    for (index, stride) in strides.iter().enumerate() {
        let (region, datum) = (&stride.regions[0], stride.regions[0].datum());
        let owner = |at: Vec2| {
            strides.iter().map(|stride| &stride.regions[0]).position(|region| {
                is_within(region.bounds(), at) && region.hold(at) > 0.0 && region.distance(at) < INSIDE
            })
        };
        let weight = stage.gravity.length();
        let head = |at: Vec2| {
            stride.strength * region.hold(at) * (stage.gravity.dot(at - datum) + weight * region.distance(at))
        };
        let [low, high] = region.bounds();
        let inner = [low.max(space.world[0]), high.min(space.world[1])];
        for (cell, middle) in space.cells_within(inner).map(|(cell, corner)| (cell, corner + 0.5)) {
            if grid.fill[cell] <= WET || owner(middle) != Some(index) {
                continue;
            }
            // The flow passes through what stands still, but pushes on what can move.
            let is_pushing = stage.obstacles.moving.iter().any(|solid| is_within(solid.reach, middle));
            let mut source = 0.0;
            for (axis, step) in grid.steps().into_iter().enumerate() {
                for (side, face, next) in [(-1.0, cell, cell - step), (1.0, cell + step, cell + step)] {
                    let (way, is_wet) = (side * Vec2::AXES[axis], grid.fill[next] > WET);
                    if is_wet && owner(middle + way) != Some(index) {
                        continue;
                    }
                    let (flow, firmness) =
                        (stride.velocity(middle + 0.5 * way)[axis], firmness(stride, middle + 0.5 * way));
                    source += side * flow * firmness * if is_pushing { 1.0 } else { grid.walls.open[axis][face] };
                    // A face between two of its cells is the lower one's to set.
                    if side < 0.0 || !is_wet {
                        let lift = side * (head(middle + way) - head(middle)) * stage.dt;
                        grid.velocity[axis][face] += firmness * (flow - grid.before[axis][face]) - lift;
                    }
                }
            }
            sources.push((cell, source));
        }
    }
    grid.sources = sources;
}
