//! The brush strokes that lie on a plane, and the layers that they are painted in.

use std::f64::consts::PI;
use std::sync::Arc;

use kurbo::{BezPath, Point, Vec2};

use crate::geom::{ease::smoothstep, fit, polyline::Polyline, random};
use crate::look::cel::TOLERANCE;
use crate::look::cel::brush::{self, Polygon};
use crate::look::tuning::Lerp;
use crate::look::{Layer, Mark, Pass};
use crate::scene::color::Color;

const LENS_SEGMENTS: u32 = 14;

/// One place along a stroke.
#[derive(Clone, Copy)]
pub struct Dab {
    pub at: Point,
    /// From its middle to one edge, at a pressure of 1.
    pub side: Vec2,
    /// The brush is off the page where this is 0 or less.
    pub pressure: f64,
}

/// A stroke for each stretch over which the brush is on the page. Each ends in points, so it grows from nothing.
pub fn strokes(dabs: impl IntoIterator<Item = Dab>) -> Vec<Polygon> {
    let (mut shapes, mut sides, mut last) = (Vec::new(), Vec::new(), None::<Dab>);
    for dab in dabs {
        if let Some(last) = last.filter(|last| (last.pressure > 0.0) != (dab.pressure > 0.0)) {
            sides.push([last.at.lerp(dab.at, last.pressure / (last.pressure - dab.pressure)); 2]);
        }
        if dab.pressure > 0.0 {
            sides.push([-1.0, 1.0].map(|side| dab.at + dab.side * (side * dab.pressure)));
        } else if !sides.is_empty() {
            shapes.push(brush::between(sides.drain(..)));
        }
        last = Some(dab);
    }
    shapes.extend((sides.len() > 1).then(|| brush::between(sides.into_iter())));
    shapes
}

/// A level stroke with two pointed ends, `size` long and thick. `key` gives it a belly and a slight wave of its own.
pub fn lens(centre: Point, size: Vec2, key: u64) -> Polygon {
    let [belly, wave, bow] = [0, 1, 2].map(|which| f64::from(random::signed(key, which)));
    brush::between((0..=LENS_SEGMENTS).map(|index| {
        let t = -libm::cos(PI * f64::from(index) / f64::from(LENS_SEGMENTS));
        let half = 0.5 * size.y * libm::pow(1.0 - t * t, 1.15) * (1.0 + 0.7 * belly * t);
        let spine = size.y * (0.4 * wave * libm::sin(PI * t) - 0.3 * bow * t * t);
        [-half, half].map(|side| centre + Vec2::new(0.5 * size.x * t, spine + side))
    }))
}

/// Smooth noise in `-1..1` along a line, with features about 1 long.
pub fn wobble(key: u64, along: f64) -> f64 {
    let knot = |offset: i64| f64::from(random::signed(key, (along.floor() as i64 + offset) as u64));
    Lerp(knot(0), knot(1)).at(smoothstep(along - along.floor()))
}

pub fn curves(shapes: &[Polygon], unit: f64) -> Arc<BezPath> {
    let mut path = BezPath::new();
    shapes.iter().for_each(|shape| fit::add_loop(&mut path, shape, TOLERANCE * unit));
    Arc::new(path)
}

/// For shapes whose points are too uneven to fit curves to.
pub fn straight(shapes: &[Polygon], unit: f64) -> Arc<BezPath> {
    let lines = shapes.iter().map(|shape| Polyline::new(Polyline::corners(shape, 0.3 * TOLERANCE * unit), true));
    Arc::new(lines.flat_map(|line| line.to_curves()).collect())
}

/// `None` if there is nothing to paint.
pub fn layer(name: &str, pass: Pass, color: Color, shape: Arc<BezPath>, clip: Option<&Arc<BezPath>>) -> Option<Layer> {
    (!shape.is_empty()).then(|| Layer { clip: clip.cloned(), ..Layer::new(name, pass, vec![Mark::fill(shape, color)]) })
}

pub fn mixed(Color(from): Color, Color(to): Color, t: f64) -> Color {
    Color([0, 1, 2, 3].map(|channel| Lerp(from[channel].into(), to[channel].into()).at(t).round() as u8))
}
