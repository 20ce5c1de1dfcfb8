//! Lets a falling stream spread in depth where it lands. A stream is round, so its momentum is soon shared with the
//! liquid before and behind the slice. Kept in the slice, it would dig a pit and throw the pool up the sides of its glass.

use fearless_simd::prelude::*;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::grid::{Grid, WET};
use crate::numerics::region::load;
use crate::stage::Stage;
use crate::stage::space::{Space, downward};
use crate::stage::walls::{HALF_OPEN, side_towards};

/// Liquid is a stream if it has the speed of a fall of this many of its widths, and is this many widths long.
const FALL: f32 = 3.0;
const LENGTH: f32 = 4.0;
/// Round its foot, within this many widths, liquid loses its speed over this many.
const REACH: f32 = 6.0;
const STOPPING: f32 = 0.6;
/// A foot outlasts its stream by this fraction of the time that it fell for, since the tail is too short to be found.
const LINGERING: f32 = 0.35;
/// In seconds. Under weak gravity a stream's speed is its source's, and says nothing of its fall.
const LONGEST_FALL: f32 = 1.5;

/// A stream, cut across gravity.
struct Section {
    middle: usize,
    /// In cells, square to its motion.
    width: f32,
    velocity: Vec2,
}

/// Where a stream lands.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Foot {
    at: Vec2,
    width: f32,
    /// The velocity of the solid under it.
    ground: Vec2,
    seconds_left: f32,
}

/// Brings `feet` up to date, and slows the liquid round each.
pub fn spread<S: Simd>(simd: S, grid: &mut Grid, feet: &mut Vec<Foot>, stage: &Stage, space: &Space) {
    let Some(down) = downward(stage.gravity).filter(|_| stage.turbulence() > 0.0) else { return feet.clear() };
    let [mut in_stream, mut drag, mut supported] = std::mem::take(&mut grid.spare);
    grid.region.clear(&mut in_stream);
    let sections = find_sections(simd, grid, down, stage.gravity.length(), &mut in_stream);
    let found = Vec::from_iter(sections.iter().filter_map(|section| foot_of(section, grid, &in_stream, stage, space)));
    feet.retain_mut(|foot| {
        (foot.at, foot.seconds_left) = (foot.at + foot.ground * stage.dt, foot.seconds_left - stage.dt);
        foot.seconds_left > 0.0 && found.iter().all(|new| new.at.distance(foot.at) > 0.5 * REACH * new.width)
    });
    feet.extend(found);
    if !feet.is_empty() {
        [&mut drag, &mut supported].into_iter().for_each(|values| grid.region.clear(values));
        let is_slowed = |cell: usize| in_stream[cell] == 0.0 && is_supported(cell, grid, down, &mut supported);
        let changes = slow(grid, feet, is_slowed, &mut drag, stage, space);
        grid.accelerate(&changes);
    }
    grid.spare = [in_stream, drag, supported];
}

/// A quadratic drag against the ground. A cell feels the strongest of the feet.
fn slow(
    grid: &Grid,
    feet: &[Foot],
    mut is_slowed: impl FnMut(usize) -> bool,
    drag: &mut [f32],
    stage: &Stage,
    space: &Space,
) -> Vec<(usize, Vec2)> {
    let mut slowed = Vec::new();
    for foot in feet {
        let (reach, top_drag) = (REACH * foot.width, stage.turbulence() / (STOPPING * foot.width));
        for (cell, corner) in space.cells_near(foot.at, reach) {
            let nearness = 1.0 - (corner + 0.5).distance_squared(foot.at) / (reach * reach);
            if nearness > 0.0 && grid.free[cell] > 0.0 && is_slowed(cell) {
                let own = top_drag * nearness * nearness * grid.free[cell] / grid.density[cell];
                slowed.extend((drag[cell] == 0.0 && own > 0.0).then_some((cell, foot.ground)));
                drag[cell] = drag[cell].max(own);
            }
        }
    }
    let change = |(cell, ground): (usize, Vec2)| {
        let velocity = grid.at_centre(&grid.before, cell) - ground;
        let decay = drag[cell] * velocity.length() * stage.dt;
        (cell, -velocity * decay / (1.0 + decay))
    };
    slowed.into_iter().map(change).collect()
}

/// Whether there is only liquid between a cell and a solid under it. Each answer is kept in `known`, as 1 or -1.
fn is_supported(cell: usize, grid: &Grid, down: Vec2, known: &mut [f32]) -> bool {
    let under = |cell: usize| grid.walls.sides(cell)[side_towards(down)];
    let mut last = cell;
    while known[last] == 0.0 {
        let (axis, face, next) = under(last);
        if grid.walls.open[axis][face] < HALF_OPEN {
            known[last] = 1.0;
        } else if grid.fill[next] <= WET {
            known[last] = -1.0;
        } else {
            last = next;
        }
    }
    let (answer, between) = (known[last], std::iter::successors(Some(cell), |&cell| Some(under(cell).2)));
    between.take_while(|&cell| cell != last).for_each(|cell| known[cell] = answer);
    answer > 0.0
}

/// Also marks their cells with 1.
fn find_sections<S: Simd>(simd: S, grid: &Grid, down: Vec2, gravity: f32, in_stream: &mut [f32]) -> Vec<Section> {
    let axis = usize::from(down.x == 0.0);
    let (falling, across, step) = (&grid.before[axis], 1 - axis, grid.steps()[1 - axis]);
    let speed_for = |width: f32| (2.0 * gravity * FALL * width).sqrt();
    let (fill, slowest) = (&grid.fill, speed_for(1.0));
    let left_sides = grid.region.cells_where(
        simd,
        #[inline(always)]
        |at| {
            (load(simd, falling, at) * down[axis]).simd_gt(slowest)
                & load(simd, fill, at).simd_gt(WET)
                & load(simd, fill, at - step).simd_le(WET)
        },
    );
    let section = |first: usize| {
        let is_joined = |&cell: &usize| fill[cell] > WET && (cell == first || grid.walls.open[across][cell] > 0.0);
        let cells = (first..).step_by(step).take_while(is_joined);
        let (mut count, mut velocity) = (0, Vec2::ZERO);
        for cell in cells.clone() {
            if falling[cell] * down[axis] < slowest || grid.free[cell] < 0.5 * grid.density[cell] {
                return None;
            }
            (count, velocity) = (count + 1, velocity + grid.at_centre(&grid.before, cell));
        }
        let velocity = velocity / count as f32;
        let width = (count as f32 * velocity.normalize_or_zero().dot(down)).max(1.0);
        (velocity.dot(down) > speed_for(width)).then(|| {
            cells.for_each(|cell| in_stream[cell] = 1.0);
            Section { middle: first + count / 2 * step, width, velocity }
        })
    };
    left_sides.into_iter().filter_map(section).collect()
}

/// Its foot, if this is where a long stream meets a solid, or liquid that lies on one.
fn foot_of(section: &Section, grid: &Grid, in_stream: &[f32], stage: &Stage, space: &Space) -> Option<Foot> {
    let (mut cell, down) = (section.middle, downward(stage.gravity)?);
    let ground = loop {
        let (axis, face, next) = grid.walls.sides(cell)[side_towards(down)];
        if grid.walls.open[axis][face] == 0.0 {
            break Vec2::from([0, 1].map(|axis| grid.walls.velocity[axis][cell]));
        } else if (grid.fill[next] <= WET && grid.walls.open_fraction[next] > WET) || in_stream[next] > 0.0 {
            return None;
        }
        cell = next;
    };
    let (middle, upstream) = (space.corner(section.middle) + 0.5, -section.velocity.normalize() * section.width);
    let is_stream =
        |widths: f32| space.cells_near(middle + upstream * widths, 1.0).any(|(cell, _)| in_stream[cell] > 0.0);
    let seconds_left = LINGERING * (section.velocity.dot(down) / stage.gravity.length()).min(LONGEST_FALL);
    [0.5 * LENGTH, LENGTH].into_iter().all(is_stream).then_some(Foot {
        at: middle,
        width: section.width,
        ground,
        seconds_left,
    })
}
