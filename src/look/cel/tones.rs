//! Flat tones: a shadow on the side away from the light, a rim towards it, and the dark of deep liquid.

use kurbo::{Point, Rect};

use super::Body;
use super::brush::{self, Shape};
use super::dials::{Dials, mix, ramp};
use super::edge::{Edge, Vertex, normals};
use super::riders::Kind;
use super::tear::{Scallop, scallops};
use crate::geom::{contour, field::Field, fit::direction, polyline::Polyline};
use crate::look::outline;

pub fn shadows(body: &Body, dials: &Dials) -> Vec<Shape> {
    let depth = |vertex: &Vertex| {
        let away = ramp(-vertex.normal.dot(dials.towards_light(vertex.at)), -0.3, 0.7);
        dials.shadow * away * (1.05 * vertex.girth).min(45.0 * dials.unit)
    };
    bands(body, dials, scallops(body, dials, Kind::Shadow, 130.0), depth)
}

pub fn rims(body: &Body, dials: &Dials) -> Vec<Shape> {
    let depth = |vertex: &Vertex| {
        let towards = ramp(vertex.normal.dot(dials.towards_light(vertex.at)), -0.05, 0.75);
        dials.rim * towards * (0.65 * vertex.girth).min(30.0 * dials.unit)
    };
    bands(body, dials, scallops(body, dials, Kind::Rim, 190.0), depth)
}

fn bands(body: &Body, dials: &Dials, rows: Vec<Vec<Scallop>>, depth: impl Fn(&Vertex) -> f64) -> Vec<Shape> {
    let edge_bands = |(edge, row): (&Edge, Vec<Scallop>)| {
        let depths = edge.evened(edge.vertices.iter().map(&depth).collect(), 16.0 * dials.unit);
        let inner = edge.vertices.iter().zip(depths).zip(row).map(|((vertex, depth), scallop)| {
            let broken = ramp(vertex.girth / dials.unit, 8.0, 24.0) * mix(0.5, 1.0, dials.tear);
            let reach = depth * mix(1.0, 0.6 + 1.2 * scallop.height, broken);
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

/// The liquid that lies far from any surface. Its edge is pushed about by patches that drift with the flow.
pub fn deeps(body: &Body, dials: &Dials) -> Vec<Shape> {
    let (lattice, unit) = (body.flow.lattice(), dials.unit);
    if dials.shadow == 0.0
        || !body.surface.edges.iter().flat_map(|edge| &edge.vertices).any(|vertex| vertex.girth > 40.0 * unit)
    {
        return Vec::new();
    }
    let start = mix(190.0, 50.0, dials.shadow.sqrt()) * unit / ramp(dials.shadow, -0.1, 0.2);
    let mut depth = Field::from_fn(lattice, |node| {
        let depth = body.surface.depth(node).abs().min(4.0 * start);
        (if body.is_air(node) { -depth } else { depth } - start) as f32
    });
    for rider in body.riders.pick(Kind::Deep, 5000.0) {
        let level = if dials.up().hypot2() > 0.0 { dials.up().turn_90() } else { (1.0, 0.0).into() };
        let heading = direction(rider.velocity() + level * (250.0 * unit).copysign(rider.velocity().dot(level)));
        let heading =
            direction(level.lerp(heading * heading.dot(level).signum(), ramp(heading.dot(level).abs(), 0.0, 0.5)));
        let (long, short) = (mix(110.0, 220.0, rider.lot(0)) * unit, mix(26.0, 40.0, rider.lot(1)) * unit);
        let push = 0.45 * start * if rider.lot(2) < 0.5 { -1.0 } else { 1.0 };
        let reach = (heading.x.abs() * long + short, heading.y.abs() * long + short);
        lattice.nodes_in(Rect::from_points(rider.at(), rider.at()).inflate(reach.0, reach.1)).for_each(
            |(index, node)| {
                let offset = node - rider.at();
                let inside = 1.0 - (offset.dot(heading) / long).powi(2) - (offset.cross(heading) / short).powi(2);
                depth.values[index] += (push * inside.max(0.0).powi(2)) as f32;
            },
        );
    }
    let smoothed = |contour: Vec<contour::Crossing>| {
        let mut line = Polyline::new(contour.into_iter().map(|crossing| crossing.at).collect(), true);
        outline::smooth(&mut line, 0.5 * lattice.step, 0.6 * lattice.step);
        line.points
    };
    contour::trace(&depth, 0.0).into_iter().map(smoothed).collect()
}
