//! The flow that moves an outline and keeps its volume (after Shi and Yu 2005).
//!
//! The velocities of the outline are spread over its inside. The gradient of a potential is then added, which runs
//! along the surface and removes the divergence. The potential is tied to zero, firmly in the pool and slightly
//! elsewhere, and material is made or lost where those ties pull: in the pool if there is a way to it, and else
//! throughout.

use glam::{Vec2, Vec3};

use super::outline::Outline;
use super::region::{HOLD, Region};
use crate::geom::field::{Field, Lattice};
use crate::numerics::network::Network;
use crate::stage::space::narrow;

/// It is found on about this many nodes, and on no more than there are cells.
const NODES: f32 = 1200.0;
/// How far material is drawn from the pool before it is rather made on the spot, in the outline's sizes.
const DRAWN: f32 = 2.0;
/// Nodes this many steps outside take part, with this much weight, so that the flow has no edge at the surface.
const FRINGE: (f32, f32) = (1.5, 0.02);

/// `draining` is the fraction of the material at a tip that runs out of it each second.
pub fn inside(outline: &Outline, region: &Region, draining: f32) -> Field<Vec2> {
    let held = region
        .distance
        .values
        .iter()
        .zip(&region.hold.values)
        .filter(|&(&distance, &hold)| distance < 0.0 && hold > 0.0);
    let step = (held.count() as f32 / NODES).sqrt().clamp(1.0, HOLD[1] / FRINGE.0 - 0.5);
    let lattice = Lattice::covering(region.distance.lattice.bounds(), step.into());
    let distance = Field::from_fn(lattice, |node| region.distance.at(node) / step);
    let wetness = |distance: f32| (0.5 - distance).clamp(FRINGE.1, 1.0);

    let edges = Vec::from_iter((0..outline.len()).map(|index| {
        let vertex = outline.0[index].lerp(outline.0[(index + 1) % outline.len()], 0.5);
        (vertex.at, outline.edge(index).length() + 1e-6, vertex.velocity.extend(vertex.tip))
    }));
    let (mut numbers, mut nodes, mut ties) = (vec![None; distance.values.len()], Vec::new(), Vec::new());
    let (nearby, far) = (HOLD[1] - HOLD[0], DRAWN * outline.size());
    let near_hold = |node| {
        [-1.0, 1.0].into_iter().any(|side: f64| region.hold.at(node + kurbo::Vec2::new(0.0, side * lattice.step)) > 0.0)
    };
    for (index, node) in
        lattice.nodes().enumerate().filter(|&(index, node)| distance.values[index] < FRINGE.0 && near_hold(node))
    {
        numbers[index] = Some(nodes.len());
        nodes.push((index, spread(&edges, narrow(node), step)));
        let firmness = 1.0 / (far * far) + (1.0 - region.hold.at(node)) * 8.0 / (nearby * nearby);
        ties.push(f64::from(wetness(distance.values[index]) * firmness * step * step));
    }

    let mut network = Network::new(ties);
    let drain = |&(index, spread): &(usize, Vec3)| wetness(distance.values[index]) * draining * spread.z * step * step;
    let mut loads = Vec::from_iter(nodes.iter().map(|node| f64::from(drain(node))));
    let mut faces = Vec::new();
    for (one, &(index, here)) in nodes.iter().enumerate() {
        let has_right = (index + 1) % lattice.width > 0;
        for (axis, next) in [(0, index + 1), (1, index + lattice.width)].into_iter().skip(usize::from(!has_right)) {
            let Some(other) = numbers.get(next).copied().flatten() else { continue };
            let open = wetness(0.5 * (distance.values[index] + distance.values[next]));
            let parting = f64::from(0.5 * open * step * (nodes[other].1[axis] - here[axis]));
            (loads[one], loads[other]) = (loads[one] + parting, loads[other] + parting);
            network.link(one, other, open.into());
            faces.push((axis, [one, other], open));
        }
    }
    let potential = network.solve(loads);

    let mut slopes = vec![(Vec2::ZERO, Vec2::splat(1e-6)); nodes.len()];
    for (axis, ends, open) in faces {
        for end in ends {
            slopes[end].0[axis] += open * (potential[ends[1]] - potential[ends[0]]) as f32 / step;
            slopes[end].1[axis] += open;
        }
    }
    let mut flow = Field::filled(lattice, Vec2::ZERO);
    for ((index, spread), (sum, weight)) in nodes.into_iter().zip(slopes) {
        flow.values[index] = spread.truncate() + sum / weight;
    }
    flow
}

/// The mean of what the edges carry, by inverse distance (Shepard 1968). Each has its middle and its length.
fn spread(edges: &[(Vec2, f32, Vec3)], at: Vec2, step: f32) -> Vec3 {
    let (mut sum, mut total) = (Vec3::ZERO, 0.0);
    for &(middle, length, carried) in edges {
        let squared = middle.distance_squared(at) + step * step;
        let weight = length / (squared * squared);
        (sum, total) = (sum + carried * weight, total + weight);
    }
    sum / total
}
