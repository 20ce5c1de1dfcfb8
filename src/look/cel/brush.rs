//! The few shapes that every mark is made from, as closed lines that run clockwise.

use std::f64::consts::{PI, TAU};

use kurbo::{Point, Vec2};

use super::edge::{Edge, Spot, Vertex, normals};
use crate::geom::{contour, fit::direction};

pub type Shape = Vec<Point>;

/// The shape between two sides that run the same way.
pub fn between(sides: impl Iterator<Item = [Point; 2]>) -> Shape {
    let (mut shape, back): (Shape, Shape) = sides.map(|[one, other]| (one, other)).unzip();
    shape.extend(back.into_iter().rev());
    if contour::area(&shape) < 0.0 {
        shape.reverse();
    }
    shape
}

/// A brush stroke along `spine`, as wide at each point as `width` says for its index.
pub fn stroke(spine: &[Point], width: impl Fn(usize) -> f64) -> Shape {
    let points = spine.iter().zip(normals(spine, false)).enumerate();
    between(points.map(|(index, (&at, normal))| {
        let half = normal * (0.5 * width(index));
        [at + half, at - half]
    }))
}

/// A shape that lies along an edge, `length` long, and round `spot`. For each vertex, and its place from -1 to 1,
/// `sides` gives the two depths between which the shape lies.
pub fn along(edge: &Edge, spot: Spot, length: f64, sides: impl Fn(&Vertex, f64) -> [f64; 2]) -> Shape {
    let pieces = (length / edge.stride).clamp(12.0, 24.0) as u32;
    // Closer together at the ends, which may be round.
    let places = (0..=pieces).map(|piece| -libm::cos(PI * f64::from(piece) / f64::from(pieces)));
    between(places.filter_map(|place| {
        let vertex = edge.between(spot.index, spot.along + 0.5 * length * place)?;
        Some(sides(&vertex, place).map(|depth| vertex.inset(depth)))
    }))
}

pub fn oval(centre: Point, major: Vec2, minor: f64) -> Shape {
    let across = direction(major).turn_90() * minor;
    let point = |(sin, cos): (f64, f64)| centre + major * cos + across * sin;
    (0..20).map(|index| point(libm::sincos(TAU * f64::from(index) / 20.0))).collect()
}

/// A round head with a tail that thins to a point.
pub struct Teardrop {
    pub head: Point,
    pub radius: f64,
    /// From the middle of the head to the tip, before it is bent.
    pub tail: Vec2,
    /// How far the tip is bent aside.
    pub bend: Vec2,
    /// How far the sides of a long tail are hollowed, from 0 to 1.
    pub pinch: f64,
}

impl Teardrop {
    pub fn straight(head: Point, radius: f64, tail: Vec2) -> Self {
        Self { head, radius, tail, bend: Vec2::ZERO, pinch: 0.7 }
    }

    /// It starts at the tip.
    pub fn shape(&self) -> Shape {
        let (back, length) = (direction(self.tail), self.tail.length().max(self.radius));
        let across = back.turn_90() * self.radius;
        // A short tail is the rest of a circle; a long one is drawn out thin.
        let drawn_out = (length / self.radius - 1.0).min(4.0);
        let power = 0.5 + 0.5 * drawn_out.min(1.0) + 0.3 * drawn_out * self.pinch;
        let side = |step: u32, sign: f64| {
            let t = libm::sin(0.5 * PI * f64::from(step) / 12.0);
            let width = libm::pow(1.0 - t, power) * libm::pow(1.0 + t * power.max(1.0), power.min(1.0));
            self.head + back * (length * t) + self.bend * (t * t) + across * (sign * width)
        };
        let round = (1..10).map(|step| libm::sincos(PI * f64::from(step) / 10.0));
        let head = round.map(|(sin, cos)| self.head + across * cos - back * (self.radius * sin));
        (0..=12).rev().map(|step| side(step, 1.0)).chain(head).chain((0..12).map(|step| side(step, -1.0))).collect()
    }
}
