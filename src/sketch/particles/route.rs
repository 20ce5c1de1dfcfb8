//! The way to the nearest goal from everywhere, round the obstacles, by fast marching (Sethian 1996).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec2;
use kurbo::Rect;

use super::solids::Solids;
use crate::geom::field::{Field, Lattice};
use crate::stage::space::{narrow, widen};

/// The lattice's step is this many of the liquid's cells, but a side has no more nodes than this.
const STEP: f64 = 1.5;
const MOST_NODES: f64 = 320.0;
/// How much longer a path counts where a walker would brush a wall.
const BRUSHING: f32 = 6.0;
/// A walker brushes a wall within this many radii of it.
const CLEARANCE: f32 = 1.3;

pub struct Route(Field<Vec2>);

impl Route {
    /// To any of the `goals`, each a centre and a radius, for walkers of `radius`.
    pub fn new(goals: &[(Vec2, f32)], radius: f32, solids: &Solids, world: Rect, cell: f64) -> Self {
        let lattice = Lattice::covering(world, (STEP * cell).max(world.size().max_side() / MOST_NODES));
        let (step, clearance) = (lattice.step as f32, (CLEARANCE * radius).min(solids.horizon()));
        let costs = Field::from_fn(lattice, |node| match solids.distance(narrow(node)) {
            // Half a step, so that no thin wall slips between two nodes.
            distance if distance < (0.5 * step).min(solids.horizon()) => f32::INFINITY,
            distance => step * (1.0 + BRUSHING * (1.0 - distance / clearance).max(0.0)),
        });
        let starts = goals.iter().flat_map(|&(goal, radius)| {
            // A goal outside the world is reached at the world's edge.
            let centre = goal.clamp(narrow(world.origin()), narrow((world.x1, world.y1).into()));
            let reach = radius.max(step);
            let square = Rect::from_points(widen(centre - reach), widen(centre + reach));
            let distances = lattice.nodes_in(square).map(move |(index, node)| (index, narrow(node).distance(centre)));
            distances.filter(move |&(_, distance)| distance <= reach)
        });
        let times = march(&costs, starts);
        let downhill = |index: usize| {
            let [left, right, up, down] =
                around(lattice, index).map(|node| node.map_or(f32::INFINITY, |node| times[node]));
            let fall = |before: f32, after: f32| (times[index] - before.min(after)).max(0.0).copysign(before - after);
            Vec2::new(fall(left, right), fall(up, down)).normalize_or_zero()
        };
        Self(Field { lattice, values: (0..times.len()).map(downhill).collect() })
    }

    /// A unit vector, or zero where no goal can be reached.
    pub fn heading(&self, at: Vec2) -> Vec2 {
        self.0.at(widen(at)).normalize_or_zero()
    }
}

/// The nodes to the left, to the right, above and below.
fn around(Lattice { width, height, .. }: Lattice, index: usize) -> [Option<usize>; 4] {
    let (column, row) = (index % width, index / width);
    let beside =
        [(column > 0, -1), (column + 1 < width, 1), (row > 0, -(width as isize)), (row + 1 < height, width as isize)];
    beside.map(|(exists, by)| exists.then(|| index.wrapping_add_signed(by)))
}

/// The least cost from each node to a start.
fn march(costs: &Field, starts: impl Iterator<Item = (usize, f32)>) -> Vec<f32> {
    let mut times = vec![f32::INFINITY; costs.values.len()];
    // The bits of positive floats sort as they do.
    let mut front: BinaryHeap<_> = starts.map(|(index, time)| Reverse((time.to_bits(), index))).collect();
    while let Some(Reverse((bits, index))) = front.pop() {
        if times[index].is_finite() {
            continue;
        }
        times[index] = f32::from_bits(bits);
        for next in around(costs.lattice, index).into_iter().flatten() {
            let cost = costs.values[next];
            if times[next].is_finite() || cost.is_infinite() {
                continue;
            }
            let [left, right, up, down] =
                around(costs.lattice, next).map(|node| node.map_or(f32::INFINITY, |node| times[node]));
            let (a, b) = (left.min(right), up.min(down));
            let slant = (a - b).abs();
            let time =
                if slant < cost { 0.5 * (a + b + (2.0 * cost * cost - slant * slant).sqrt()) } else { a.min(b) + cost };
            front.push(Reverse((time.to_bits(), next)));
        }
    }
    times
}
