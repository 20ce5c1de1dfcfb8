//! The few shapes that every mark is made from, as closed lines that run clockwise.

use std::f64::consts::{PI, TAU};

use kurbo::{Point, Vec2};

use super::surface::{SurfaceEdge, SurfacePoint, SurfaceVertex, normals};
use crate::geom::{contour, fit::direction};
use crate::look::tuning::settings;

/// The fewest and the most segments on each side of a shape along an edge.
const SIDE_SEGMENTS: [f64; 2] = [12.0, 24.0];
const OVAL_POINTS: u32 = 20;

settings! {
    /// A tail's half-width is (1 - t)^p (1 + t max(p, 1))^min(p, 1), from t = 0 at the head to 1 at the tip.
    /// With p = 0.5 that is the rest of a circle, and p rises to 1 as the tail grows by one radius.
    TEARDROP: TeardropSettings {
        /// At full pinch, p rises by this much more for each radius of growth, up to `max_growth` of them.
        hollowing: f64 = 0.3,
        max_growth: f64 = 4.0,
        /// That of a drop that is not a gob.
        pinch: f64 = 0.7,
        head_segments: u32 = 10,
        side_segments: u32 = 12,
    }
}

pub type Polygon = Vec<Point>;

/// The shape between two sides that run the same way.
pub fn between(sides: impl Iterator<Item = [Point; 2]>) -> Polygon {
    let (mut shape, back): (Polygon, Polygon) = sides.map(|[one, other]| (one, other)).unzip();
    shape.extend(back.into_iter().rev());
    if contour::area(&shape) < 0.0 {
        shape.reverse();
    }
    shape
}

/// A brush stroke along `spine`, as wide at each point as `width` says for its index.
pub fn stroke(spine: &[Point], width: impl Fn(usize) -> f64) -> Polygon {
    let points = spine.iter().zip(normals(spine, false)).enumerate();
    between(points.map(|(index, (&at, normal))| {
        let half = normal * (0.5 * width(index));
        [at + half, at - half]
    }))
}

/// A round head on the first point of `spine`, and a body along it with these `half_widths`. It starts at the tip.
pub fn comma(spine: &[Point], half_widths: impl IntoIterator<Item = f64>, head_segments: u32) -> Polygon {
    let sides = spine.iter().zip(normals(spine, false)).zip(half_widths);
    let (one, other): (Polygon, Polygon) =
        sides.map(|((&at, normal), half)| (at - normal * half, at + normal * half)).unzip();
    let aside = one[0] - spine[0];
    let head = (1..head_segments).map(|step| libm::sincos(PI * f64::from(step) / f64::from(head_segments)));
    let head = head.map(|(sin, cos)| spine[0] + aside * cos + aside.turn_90() * sin);
    one.into_iter().rev().chain(head).chain(other).collect()
}

/// A shape that lies along an edge, `length` long, and centred on `near`. For each vertex, and its place from -1 to 1,
/// `sides` gives the two depths between which the shape lies.
pub fn along(
    edge: &SurfaceEdge,
    near: SurfacePoint,
    length: f64,
    sides: impl Fn(&SurfaceVertex, f64) -> [f64; 2],
) -> Polygon {
    let pieces = (length / edge.stride).clamp(SIDE_SEGMENTS[0], SIDE_SEGMENTS[1]) as u32;
    // Closer together at the ends, which may be round.
    let places = (0..=pieces).map(|piece| -libm::cos(PI * f64::from(piece) / f64::from(pieces)));
    between(places.filter_map(|place| {
        let vertex = edge.interpolate(near.index, near.along + 0.5 * length * place)?;
        Some(sides(&vertex, place).map(|depth| vertex.inset(depth)))
    }))
}

pub fn oval(centre: Point, major: Vec2, minor: f64) -> Polygon {
    let across = direction(major).turn_90() * minor;
    let point = |(sin, cos): (f64, f64)| centre + major * cos + across * sin;
    (0..OVAL_POINTS).map(|index| point(libm::sincos(TAU * f64::from(index) / f64::from(OVAL_POINTS)))).collect()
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
        Self { head, radius, tail, bend: Vec2::ZERO, pinch: TEARDROP.pinch }
    }

    /// It starts at the tip.
    pub fn polygon(&self) -> Polygon {
        let (back, length) = (direction(self.tail), self.tail.length().max(self.radius));
        let across = back.turn_90() * self.radius;
        let TeardropSettings { head_segments, side_segments, .. } = TEARDROP;
        let growth = (length / self.radius - 1.0).min(TEARDROP.max_growth);
        let power = 0.5 + 0.5 * growth.min(1.0) + TEARDROP.hollowing * growth * self.pinch;
        let side = |step: u32, sign: f64| {
            let t = libm::sin(0.5 * PI * f64::from(step) / f64::from(side_segments));
            let width = libm::pow(1.0 - t, power) * libm::pow(1.0 + t * power.max(1.0), power.min(1.0));
            self.head + back * (length * t) + self.bend * (t * t) + across * (sign * width)
        };
        let round = (1..head_segments).map(|step| libm::sincos(PI * f64::from(step) / f64::from(head_segments)));
        let head = round.map(|(sin, cos)| self.head + across * cos - back * (self.radius * sin));
        let from_tip = (0..=side_segments).rev().map(|step| side(step, 1.0));
        from_tip.chain(head).chain((0..side_segments).map(|step| side(step, -1.0))).collect()
    }
}
