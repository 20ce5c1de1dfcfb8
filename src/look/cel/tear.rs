//! Fast liquid tears: its edge into hooks and scallops, and its thin sheets into holes.

use super::Body;
use super::brush::{self, Shape, Teardrop};
use super::dials::{Dials, mix, ramp};
use super::edge::{Spot, Vertex};
use super::riders::{Kind, Rider};
use crate::geom::fit::direction;

/// A row of points along an edge, with hollow curves between them.
#[derive(Clone, Copy, Default)]
pub struct Scallop {
    /// 1 at the highest points, and 0 in the hollows.
    pub height: f64,
    /// How far it is swept along the edge, against the flow.
    pub sweep: f64,
}

/// For each vertex of each edge, its part in scallops about `length` units long that travel with the liquid.
/// Only `share` of their points are kept.
pub fn scallops(body: &Body, dials: &Dials, kind: Kind, length: f64, share: f64) -> Vec<Vec<Scallop>> {
    let (surface, unit) = (&body.surface, dials.unit);
    let mut rows: Vec<_> = surface.edges.iter().map(|edge| vec![Scallop::default(); edge.vertices.len()]).collect();
    let near_the_edge = |rider: &Rider, spot: Spot| {
        ramp(spot.depth.abs() / unit, 24.0, 16.0) * ramp(share - 0.9 * rider.lot(1), 0.0, 0.1)
    };
    for (rider, spot) in body.riders.under(surface, (kind, 7.0 * length), 0.55 * length * unit, near_the_edge) {
        let edge = &surface.edges[spot.edge];
        let lean = (rider.velocity().dot(surface.vertex(spot).tangent()) / (600.0 * unit)).clamp(-1.0, 1.0);
        let scale = mix(0.6, 1.15, rider.lot(0));
        let reach = length * unit * scale;
        for (index, distance) in edge.around(spot.index, 1.5 * reach) {
            // A long back on the side that it moves towards, and a short hollow under the hook.
            let run = reach * (0.95 + 0.3 * lean * distance.signum());
            let left = (1.0 - distance.abs() / run).max(0.0);
            let height = ramp(rider.size, 0.2, 0.9) * scale * (0.55 * left + 0.45 * left * left * left) * left;
            let scallop = &mut rows[spot.edge][index];
            let total = scallop.height + height;
            *scallop = Scallop { height: total, sweep: scallop.sweep - lean * height * height };
        }
    }
    rows
}

/// How far liquid tears here, from 0 to 1.
fn wildness(vertex: &Vertex, dials: &Dials) -> f64 {
    let motion = vertex.motion;
    let thin = ramp(vertex.girth / dials.unit, 69.0, 45.0);
    // A stream leaves its nozzle smooth, and falls more quietly than one that is flung.
    let rising = ramp(motion.velocity.dot(dials.up()) / dials.unit, 0.0, 400.0);
    let free = mix(0.45 * ramp(motion.impact / dials.unit, 300.0, 100.0), 1.1, rising) * ramp(motion.age, 0.1, 0.6);
    let flung = mix(free, 1.0, motion.carried + motion.thrown);
    dials.pace(motion.velocity, 150.0, 700.0) * thin * flung * (1.0 - motion.gathered)
}

/// Tears the edges, and gives the drops that fly from the longest hooks.
pub fn tear_edges(body: &mut Body, dials: &Dials) -> Vec<Teardrop> {
    let rows = scallops(body, dials, Kind::Hook, 160.0, 2.0 * dials.tear * dials.tear.sqrt());
    let mut drops = Vec::new();
    for (edge, row) in body.surface.edges.iter_mut().zip(rows) {
        let count = edge.vertices.len();
        let long_enough = ramp(edge.length() / dials.unit, 300.0, 700.0);
        let depth = |(index, vertex): (usize, &Vertex)| {
            let from_wall = if edge.closed { f64::MAX } else { index.min(count - 1 - index) as f64 * edge.stride };
            let free = ramp(from_wall / dials.unit, 20.0, 80.0) * (1.0 - body.crossings.nearness(vertex.at));
            let depth = wildness(vertex, dials) * long_enough * free * (70.0 * dials.unit).min(2.6 * vertex.girth);
            // On the inside of a bend, a hook would fold onto the edge.
            let bend = edge.between(index, 60.0 * dials.unit).map_or(0.0, |next| vertex.normal.cross(next.normal));
            let depth = depth * mix(0.45, 0.75, dials.tear) * ramp(bend, -0.45, -0.1) * ramp(dials.tear, 0.0, 0.1);
            // A shallow one would be only a kink.
            depth * ramp(depth / dials.unit, 12.0, 24.0)
        };
        let depths = edge.evened(edge.vertices.iter().enumerate().map(depth).collect(), 20.0 * dials.unit);
        for ((vertex, scallop), depth) in edge.vertices.iter_mut().zip(&row).zip(&depths) {
            vertex.torn = (vertex.normal * (scallop.height - 0.16) + vertex.tangent() * 1.9 * scallop.sweep) * *depth;
        }
        for index in
            (1..count.max(1) - 1).filter(|&index| row[index].height > row[index - 1].height.max(row[index + 1].height))
        {
            let (tip, reach) = (edge.vertices[index], row[index].height * depths[index] / dials.unit);
            let radius = 0.17 * reach * dials.unit * ramp(reach, 18.0, 30.0) * ramp(dials.drops, 0.0, 0.4);
            let away = direction(tip.torn + tip.normal * 0.3 * tip.torn.length());
            drops.push(Teardrop::straight(tip.drawn() + away * 4.5 * radius, radius, -away * 2.6 * radius));
        }
    }
    drops
}

/// Holes in thin, fast sheets. They run anticlockwise, and lie clear of the edge and of each other.
pub fn holes(body: &Body, dials: &Dials) -> Vec<Shape> {
    let (surface, unit) = (&body.surface, dials.unit);
    let openness = |rider: &Rider, spot: Spot| {
        let vertex = surface.vertex(spot);
        let sheet = ramp(vertex.girth / unit, 55.0, 40.0) * ramp(vertex.girth / unit, 10.0, 18.0);
        // A sheet has air on its far side too: not more liquid, and not the floor.
        let beyond = vertex.inset(2.0 * vertex.girth + 14.0 * unit);
        let in_air =
            ramp(body.density.field.at(beyond).into(), 0.6, 0.2) * ramp(body.clearance(beyond) / unit, 0.0, 8.0);
        let sheet = sheet * in_air * surface.edges[spot.edge].straightness(spot.index, 45.0 * unit);
        let room = ramp(spot.depth / vertex.girth, 0.4, 0.65) * ramp(body.clearance(rider.at) / unit, 8.0, 16.0);
        let wanted = ramp(dials.tear - 0.8 * rider.lot(0), 0.0, 0.2) * (1.0 - body.crossings.nearness(rider.at));
        dials.pace(rider.velocity(), 350.0, 800.0)
            * sheet
            * room
            * wanted
            * (1.0 - vertex.motion.gathered)
            * ramp(rider.particle.age.into(), 0.1, 0.4)
    };
    let hole = |(rider, spot): (Rider, Spot)| {
        let vertex = surface.vertex(spot);
        let (middle, forwards) =
            ((spot.depth / vertex.girth).min(1.0), rider.velocity().dot(vertex.tangent()).signum());
        let width = rider.size * middle * mix(0.25, 0.5, rider.lot(1));
        let length = (width * vertex.girth * mix(5.0, 8.0, rider.lot(2))).min(80.0 * unit);
        let mut shape = brush::along(&surface.edges[spot.edge], spot, length, |vertex, place| {
            let half = width * (1.0 - place * place).max(0.0).sqrt() * (1.0 + 0.35 * place * forwards);
            [middle - half, middle + half].map(|share| share * vertex.girth)
        });
        shape.reverse();
        (width * vertex.girth > 2.0 * unit).then_some(shape)
    };
    body.riders.under(surface, (Kind::Hole, 4500.0), 120.0 * unit, openness).into_iter().filter_map(hole).collect()
}
