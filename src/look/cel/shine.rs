//! Marks that travel inside the liquid: glints on its lit side, ripples where it is calm, lines where it is fast.

use kurbo::Point;

use super::Body;
use super::brush::{self, Shape};
use super::dials::{Dials, mix, ramp};
use super::edge::{Edge, Spot, Vertex};
use super::riders::{Kind, Rider};
use crate::geom::{contour, fit::direction};

/// An island with a shorter edge than this, in units, has one glint of its own rather than riders'.
const SHORT_EDGE: f64 = 420.0;

/// Specular highlights: a long stroke and a dot, which follow the edge and so never cross it.
pub fn glints(body: &Body, dials: &Dials) -> Vec<Shape> {
    let (surface, unit) = (&body.surface, dials.unit);
    let lit = |vertex: &Vertex| vertex.normal.dot(dials.towards_light(vertex.at));
    let long = |edge: &Edge| {
        if edge.closed { ramp(edge.length() / unit, 0.7 * SHORT_EDGE, SHORT_EDGE) } else { 1.0 }
    };
    let size = |rider: &Rider, spot: Spot| {
        let wanted = ramp(dials.shine - 0.7 * rider.lot(0), 0.0, 0.3) * long(&surface.edges[spot.edge]);
        ramp(spot.depth / unit, 34.0, 18.0)
            * ramp(lit(surface.vertex(spot)), -0.1, 0.4)
            * wanted
            * (1.0 - body.crossings.nearness(rider.at))
            * surface.edges[spot.edge].straightness(spot.index, 25.0 * unit)
    };
    let mut shapes = Vec::new();
    for (rider, spot) in body.riders.under(surface, (Kind::Glint, 2200.0), 190.0 * unit, size) {
        let size = ramp(rider.size, 0.15, 0.8);
        let length = size * mix(60.0, 150.0, rider.lot(1)) * unit;
        shapes.extend(glint(&surface.edges[spot.edge], spot, length, size, dials));
    }
    for (index, edge) in surface.edges.iter().enumerate().filter(|(_, edge)| long(edge) < 1.0) {
        let score = |index: usize| lit(&edge.vertices[index]).max(0.0) * edge.vertices[index].girth.powi(2);
        let best = (0..edge.vertices.len()).max_by(|&one, &other| score(one).total_cmp(&score(other))).unwrap_or(0);
        let (girth, size) = (edge.vertices[best].girth, (1.0 - long(edge)) * ramp(dials.shine, 0.0, 0.4));
        if girth * size > 2.5 * unit && contour::area(&edge.drawn()) > 0.0 {
            let spot = Spot { edge: index, index: best, along: 0.0, depth: 0.0 };
            shapes.extend(glint(edge, spot, 2.0 * girth * size, size, dials).into_iter().take(1));
        }
    }
    shapes
}

fn glint(edge: &Edge, spot: Spot, length: f64, size: f64, dials: &Dials) -> [Shape; 2] {
    let depth = |vertex: &Vertex| (0.48 * vertex.girth).min(17.0 * dials.unit);
    let half = |vertex: &Vertex| size * depth(vertex) * mix(0.22, 0.42, dials.shine);
    let long = brush::along(edge, spot, length, |vertex, place| {
        let half = half(vertex) * (1.0 - place * place) * (1.0 + 0.5 * place);
        [depth(vertex) - half, depth(vertex) + half]
    });
    let dot = edge.between(spot.index, spot.along + 0.5 * length + 11.0 * size * dials.unit).map(|vertex| {
        brush::oval(vertex.inset(depth(&vertex)), vertex.tangent() * 1.2 * half(&vertex), 0.7 * half(&vertex))
    });
    [long, dot.unwrap_or_default()]
}

/// Level dashes under a calm surface.
pub fn ripples(body: &Body, dials: &Dials) -> Vec<Shape> {
    let (surface, unit) = (&body.surface, dials.unit);
    let size = |rider: &Rider, spot: Spot| {
        let vertex = surface.vertex(spot);
        let under = ramp(spot.depth / unit, 34.0, 44.0) * ramp(spot.depth / unit, 90.0, 50.0);
        let level = ramp(vertex.normal.dot(dials.up()), 0.9, 0.98) * ramp(vertex.girth / unit, 50.0, 68.0);
        let wanted = ramp(dials.flow_lines - 0.8 * rider.lot(0), 0.0, 0.2) * (1.0 - vertex.motion.gathered);
        under * level * wanted * (1.0 - dials.pace(rider.velocity(), 120.0, 320.0))
    };
    let ripple = |(rider, spot): (Rider, Spot)| {
        let (edge, length) = (&surface.edges[spot.edge], rider.size * mix(50.0, 190.0, rider.lot(1).powi(2)) * unit);
        let tangent = |distance| edge.between(spot.index, distance).unwrap_or(*surface.vertex(spot)).tangent();
        let along = direction(tangent(-30.0 * unit) + tangent(30.0 * unit));
        let place = |index: usize| index as f64 / 4.0 - 1.0;
        let spine: Vec<Point> = (0..=8).map(|index| rider.at + along * (0.5 * length * place(index))).collect();
        brush::stroke(&spine, |index| (0.02 * length + 2.5 * rider.size * unit) * (1.0 - place(index).powi(2)))
    };
    body.riders.under(surface, (Kind::Ripple, 3000.0), 110.0 * unit, size).into_iter().map(ripple).collect()
}

/// Thin strokes along the streamlines of fast liquid.
pub fn flow_lines(body: &Body, dials: &Dials) -> Vec<Shape> {
    const STEPS: usize = 8;
    let unit = dials.unit;
    let size = |rider: &Rider, spot: Spot| {
        let wanted = ramp(dials.flow_lines - 0.8 * rider.lot(0), 0.0, 0.2);
        let room = ramp(spot.depth / unit, 4.0, 10.0)
            * ramp(spot.depth / unit, mix(260.0, 80.0, rider.lot(3)), 60.0)
            * ramp(body.surface.vertex(spot).girth / unit, 6.0, 13.0);
        dials.pace(rider.velocity(), 220.0, 520.0) * room * wanted
    };
    let line = |(rider, _): (Rider, Spot)| {
        let length = rider.size.sqrt() * mix(100.0, 260.0, rider.lot(1)) * unit;
        let trace = |sign: f64| {
            let stride = sign * 0.5 * length / STEPS as f64;
            let next = |&(at, heading): &(Point, _)| {
                let onward = direction(body.flow.at(at + heading * 0.5 * stride).velocity);
                // It ends where another strand passes over, or the liquid does.
                let (agrees, to) = (onward.dot(heading) > 0.93, at + onward * stride);
                (agrees && body.surface.depth(to) > 4.0 * unit).then_some((to, onward))
            };
            let points = std::iter::successors(Some((rider.at, direction(rider.velocity()))), next);
            points.take(STEPS + 1).map(|(at, _)| at).collect::<Vec<Point>>()
        };
        let spine: Vec<Point> = trace(-1.0).into_iter().skip(1).rev().chain(trace(1.0)).collect();
        let last = spine.len().max(2) as f64 - 1.0;
        let width = rider.size * mix(3.0, 6.5, rider.lot(2)) * unit * (last / (2 * STEPS) as f64).sqrt();
        let swell = |share: f64| 4.0 * share * (1.0 - share) * (0.5 + share);
        (spine.len() > 6 && width > 1.4 * unit)
            .then(|| brush::stroke(&spine, |index| width * swell(index as f64 / last)))
    };
    body.riders.under(&body.surface, (Kind::FlowLine, 2200.0), 52.0 * unit, size).into_iter().filter_map(line).collect()
}
