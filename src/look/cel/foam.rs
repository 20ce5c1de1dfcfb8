//! White water: a cap of round puffs where liquid has been struck and on crests, with bubbles in it and under it.

use kurbo::Vec2;

use super::Body;
use super::brush::{self, Shape};
use super::dials::{Dials, mix, ramp};
use super::edge::{Edge, Spot, Vertex};
use super::flow::Flow;
use super::riders::{Kind, Rider};
use super::tones::band;

/// The shapes of the foam. Where it is thick, its puffs also billow out of the surface.
pub fn whip_up(body: &mut Body, dials: &Dials) -> Vec<Shape> {
    let (surface, unit) = (&body.surface, dials.unit);
    let cap = |edge: &Edge| {
        // Gobs and specks on a wall stay clear.
        let large = ramp(edge.length() / unit, 200.0, 500.0);
        edge.evened(
            edge.vertices.iter().map(|vertex| large * cap_depth(vertex, &body.flow, dials)).collect(),
            40.0 * unit,
        )
    };
    let caps: Vec<Vec<f64>> = surface.edges.iter().map(cap).collect();
    let cap_at = |spot: Spot| caps[spot.edge][spot.index];

    // Each puff is half an oval that hangs from the surface.
    let mut depths: Vec<Vec<f64>> = caps.iter().map(|cap| cap.iter().map(|depth| 0.5 * depth).collect()).collect();
    let mut billows: Vec<Vec<f64>> = caps.iter().map(|cap| vec![0.0; cap.len()]).collect();
    let puffy = |_: &Rider, spot: Spot| ramp(spot.depth.abs() / unit, 26.0, 14.0) * ramp(cap_at(spot) / unit, 1.0, 6.0);
    for (rider, spot) in body.riders.under(surface, (Kind::Puff, 200.0), 30.0 * unit, puffy) {
        let radius = mix(19.0, 38.0, rider.lot(0)) * unit * rider.size.sqrt();
        let height = radius.min(0.8 * cap_at(spot)) * rider.size;
        for (index, distance) in surface.edges[spot.edge].around(spot.index, radius) {
            let round = (1.0 - ((distance - spot.along) / radius).powi(2)).max(0.0).sqrt();
            let depth = &mut depths[spot.edge][index];
            *depth = depth.max(0.5 * caps[spot.edge][index] + height * round);
            let billow = &mut billows[spot.edge][index];
            *billow = billow.max(0.8 * height * round * ramp(cap_at(spot) / unit, 13.0, 26.0));
        }
    }
    for (edge, billows) in body.surface.edges.iter_mut().zip(billows) {
        edge.vertices.iter_mut().zip(billows).for_each(|(vertex, billow)| vertex.torn += vertex.normal * billow);
    }
    let surface = &body.surface;
    let edge_bands = |(edge, depths): (&Edge, &Vec<f64>)| {
        let inner = |(vertex, &depth): (&Vertex, &f64)| {
            (depth > 0.5 * unit).then(|| vertex.inset(depth) + vertex.torn * ramp(depth / unit, 14.0, 0.0))
        };
        band(edge, &edge.vertices.iter().zip(depths).map(inner).collect::<Vec<_>>(), unit)
    };
    let mut shapes: Vec<Shape> = surface.edges.iter().zip(&depths).flat_map(edge_bands).collect();

    // A bubble is a hole in the cap and a white fleck under it, and shrinks away between the two.
    let under_cap = |spot: Spot| spot.depth - depths[spot.edge][spot.index];
    let radius = |rider: &Rider| mix(3.0, 7.5, rider.lot(0).powi(2)) * unit;
    let bubbly = |rider: &Rider, spot: Spot| {
        let clear = ramp(under_cap(spot).abs().min(spot.depth) / radius(rider), 0.6, 1.8);
        clear
            * ramp(cap_at(spot) / unit, 6.0, 20.0)
            * ramp(under_cap(spot), 1.3 * cap_at(spot) + unit, 0.3 * cap_at(spot))
    };
    for (rider, spot) in body.riders.under(surface, (Kind::Bubble, 350.0), 18.0 * unit, bubbly) {
        let radius = radius(&rider) * rider.size;
        let mut bubble = brush::oval(rider.at, Vec2::new(radius, 0.0), radius);
        if under_cap(spot) < 0.0 {
            bubble.reverse();
        }
        shapes.extend((radius > 1.5 * unit).then_some(bubble));
    }
    shapes
}

/// Never the whole thickness, or thin liquid would lose its colour.
fn cap_depth(vertex: &Vertex, flow: &Flow, dials: &Dials) -> f64 {
    let (motion, unit) = (vertex.motion, dials.unit);
    let struck = ramp(motion.impact.max(flow.at(vertex.inset(vertex.girth)).impact) / unit, 90.0, 550.0);
    let rising = ramp(motion.velocity.dot(dials.up()) / unit, 0.0, 300.0) * (1.0 - motion.thrown);
    let crest = 0.6 * rising * ramp(vertex.girth / unit, 45.0, 15.0);
    let on_top = ramp(vertex.normal.dot(dials.up()), -0.9, 0.3);
    let free = 1.0 - motion.carried.max(motion.gathered);
    let froth = 1.8 * dials.foam * struck.max(crest) * on_top * free;
    (froth * (1.2 * vertex.girth).min(52.0 * unit)).min(0.9 * vertex.girth)
}
