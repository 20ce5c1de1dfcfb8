//! Flat tones: a shadow on the side away from the light, a rim towards it, and the dark of deep liquid.

use kurbo::{ParamCurve, Point, QuadBez};

use super::Body;
use super::brush::{self, Shape};
use super::dials::{Dials, mix, ramp};
use super::edge::{Edge, Spot, Vertex, normals};
use super::riders::{Kind, Rider};
use super::tear::{Scallop, scallops};
use crate::geom::field::{Field, Lattice};
use crate::geom::{contour, polyline::Polyline};
use crate::look::outline;

pub fn shadow_depth(vertex: &Vertex, dials: &Dials) -> f64 {
    let away = ramp(-vertex.normal.dot(dials.towards_light(vertex.at)), -0.3, 0.7);
    dials.shadow * away * (1.05 * vertex.girth).min(45.0 * dials.unit)
}

pub fn rim_depth(vertex: &Vertex, dials: &Dials) -> f64 {
    let towards = ramp(vertex.normal.dot(dials.towards_light(vertex.at)), -0.05, 0.75);
    dials.rim * towards * (0.65 * vertex.girth).min(34.0 * dials.unit)
}

pub fn shadows(body: &Body, dials: &Dials) -> Vec<Shape> {
    bands(body, dials, scallops(body, dials, Kind::Shadow, 150.0, 1.0), |vertex| shadow_depth(vertex, dials))
}

pub fn rims(body: &Body, dials: &Dials) -> Vec<Shape> {
    bands(body, dials, scallops(body, dials, Kind::Rim, 190.0, 1.0), |vertex| rim_depth(vertex, dials))
}

fn bands(body: &Body, dials: &Dials, rows: Vec<Vec<Scallop>>, depth: impl Fn(&Vertex) -> f64) -> Vec<Shape> {
    let edge_bands = |(edge, row): (&Edge, Vec<Scallop>)| {
        let depths = edge.evened(edge.vertices.iter().map(&depth).collect(), 24.0 * dials.unit);
        let inner = edge.vertices.iter().zip(depths).zip(row).map(|((vertex, depth), scallop)| {
            let broken = ramp(vertex.girth / dials.unit, 8.0, 24.0)
                * mix(0.4, 1.0, ramp(dials.tear, 0.0, 0.6))
                * (1.0 - body.crossings.nearness(vertex.at));
            let reach = depth * mix(1.0, 0.65 + 1.3 * scallop.height, broken);
            // Deep down, only an echo of the torn edge is left.
            let echo = mix(1.0, 0.3, ramp(depth / dials.unit, 0.0, 14.0));
            let inner =
                vertex.inset(reach) + vertex.torn * echo + vertex.tangent() * (1.5 * broken * depth * scallop.sweep);
            (depth > 0.3 * dials.unit).then_some(inner)
        });
        band(edge, &inner.collect::<Vec<_>>(), dials.unit)
    };
    body.surface.edges.iter().zip(rows).flat_map(edge_bands).collect()
}

/// The shapes between an edge and the `inner` points, one for each run of them. They overshoot the edge by `bleed`,
/// and its ends by more, for the clip to trim.
pub fn band(edge: &Edge, inner: &[Option<Point>], bleed: f64) -> Vec<Shape> {
    let drawn = edge.drawn();
    let outer = drawn.iter().zip(normals(&drawn, edge.closed)).map(|(&point, normal)| point + normal * bleed);
    let mut sides: Vec<_> = outer.zip(inner).map(|(outer, inner)| inner.map(|inner| [outer, inner])).collect();
    if edge.closed {
        let gap = sides.iter().position(Option::is_none);
        sides.rotate_left(gap.unwrap_or(0));
        sides.push(sides[0]);
    } else {
        let run_on = |end: usize, sign: f64| {
            let [outer, inner] = sides[end]?;
            Some([outer, inner].map(|side| side + edge.vertices[end].tangent() * sign * 2.0 * outer.distance(inner)))
        };
        let ends = [run_on(0, -1.0), run_on(sides.len() - 1, 1.0)];
        sides.insert(0, ends[0]);
        sides.push(ends[1]);
    }
    sides
        .split(Option::is_none)
        .filter(|run| run.len() > 2)
        .map(|run| brush::between(run.iter().flatten().copied()))
        .collect()
}

/// How far under a surface that faces the light the dark of deep liquid begins.
fn deep_start(dials: &Dials) -> f64 {
    mix(170.0, 80.0, dials.shadow.sqrt()) * dials.unit / ramp(dials.shadow, -0.1, 0.2)
}

/// The dark of deep liquid, and the light slivers that lie on it.
pub fn deeps(body: &Body, dials: &Dials) -> [Vec<Shape>; 2] {
    let [dark, light] = slivers(body, dials);
    [[far_from_the_surface(body, dials), dark].concat(), light]
}

fn far_from_the_surface(body: &Body, dials: &Dials) -> Vec<Shape> {
    let start = deep_start(dials);
    let mut vertices = body.surface.edges.iter().flat_map(|edge| &edge.vertices);
    if dials.shadow == 0.0 || !vertices.any(|vertex| vertex.girth > 40.0 * dials.unit) {
        return Vec::new();
    }
    let lattice = Lattice::covering(body.density.field.lattice.bounds(), 1.5 * body.flow.lattice().step);
    let depth = Field::from_fn(lattice, |node| {
        let depth = body.surface.depth(node).abs().min(2.0 * start);
        (if body.is_air(node) { -depth } else { depth }) as f32
    });
    let smoothed = |contour: Vec<contour::Crossing>| {
        let mut line = Polyline::new(contour.into_iter().map(|crossing| crossing.at).collect(), true);
        outline::smooth(&mut line, 0.5 * lattice.step, 1.2 * lattice.step);
        line.points
    };
    contour::trace(&depth, start as f32).into_iter().map(smoothed).collect()
}

/// Long slivers that drift along the edge of the deep: dark ones above it, and light ones below.
fn slivers(body: &Body, dials: &Dials) -> [Vec<Shape>; 2] {
    let (surface, unit, start) = (&body.surface, dials.unit, deep_start(dials));
    let is_dark = |rider: &Rider| rider.lot(0) < 0.45;
    let length = |rider: &Rider| mix(170.0, 420.0, rider.lot(1)) * unit;
    let size = |rider: &Rider, spot: Spot| {
        let beyond = (spot.depth - start) / unit * if is_dark(rider) { -1.0 } else { 1.0 };
        let near = ramp(beyond, -14.0, 0.0) * ramp(beyond, if is_dark(rider) { 45.0 } else { 90.0 }, 20.0);
        near * ramp(dials.shadow, 0.0, 0.2) * surface.edges[spot.edge].straightness(spot.index, 0.5 * length(rider))
    };
    let mut slivers = [Vec::new(), Vec::new()];
    for (rider, spot) in body.riders.under(surface, (Kind::Sliver, 3000.0), 75.0 * unit, size) {
        let (edge, half) = (&surface.edges[spot.edge], 0.5 * length(&rider) * rider.size.sqrt());
        // One bow through the rider, where following the surface would copy its every ripple.
        let middle = surface.vertex(spot);
        let chord = |way: f64| {
            edge.between(spot.index, way * half).map_or(middle.tangent() * way * half, |end| end.at - middle.at)
        };
        let bow =
            QuadBez::new(rider.at + chord(-1.0), rider.at - 0.5 * (chord(-1.0) + chord(1.0)), rider.at + chord(1.0));
        let spine: Vec<Point> = (0..=12).map(|step| bow.eval(f64::from(step) / 12.0)).collect();
        let width =
            |step: usize| 0.13 * half * ramp(rider.size, 0.0, 0.8).sqrt() * (1.0 - (step as f64 / 6.0 - 1.0).powi(2));
        slivers[usize::from(!is_dark(&rider))].push(brush::stroke(&spine, width));
    }
    slivers
}
