//! The line: brush strokes from tip to tip, heavy in the shade and light where the light falls.

use kurbo::Point;

use super::brush::{self, Shape};
use super::dials::{Dials, mix, noise, ramp};
use super::edge::{Edge, normals};
use crate::geom::fit;

pub fn ink_edge(edge: &Edge, dials: &Dials) -> Vec<Shape> {
    let weights = edge.vertices.iter().map(|vertex| mix(0.5, 1.0, ramp(vertex.girth / dials.unit, 0.0, 22.0)));
    ink(edge.drawn(), edge.closed, weights.collect(), dials)
}

pub fn ink_shape(shape: &Shape, weight: f64, dials: &Dials) -> Vec<Shape> {
    ink(shape.clone(), true, vec![weight; shape.len()], dials)
}

/// `points` run clockwise round the liquid, and each has a weight that scales the line.
pub fn ink(mut points: Vec<Point>, closed: bool, weights: Vec<f64>, dials: &Dials) -> Vec<Shape> {
    if dials.line == 0.0 || points.len() < 2 {
        return Vec::new();
    }
    let width = |((&at, normal), weight): ((&Point, kurbo::Vec2), f64)| {
        let shade = ramp(-normal.dot(dials.towards_light(at)), -0.9, 0.9);
        let pressure = 1.0 + 0.3 * noise(dials.seed, at, 110.0 * dials.unit);
        dials.line * weight * mix(0.7, 1.55, shade) * pressure
    };
    let mut widths: Vec<f64> = points.iter().zip(normals(&points, closed)).zip(weights).map(width).collect();
    if closed {
        // Past the start again, so that the two ends overlap.
        points.extend_from_within(..2);
        widths.extend_from_within(..2);
    }
    let corners = fit::corners(&points);
    let stroke = |ends: &[usize]| {
        let (first, last) = (ends[0], ends[1]);
        let taper = |index: usize, end: usize| match end == 0 || end == points.len() - 1 {
            true => 1.0,
            false => mix(0.45, 1.0, ramp(points[index].distance(points[end]) / dials.unit, 0.0, 22.0)),
        };
        brush::stroke(&points[first..=last], |index| match dials.pixel {
            // Any thinner and it would break up; any thicker and it would double.
            Some(pixel) => {
                1.05 * pixel
                    * (dials.line / pixel).round().max(1.0)
                    * ramp(widths[first + index], 0.0, 0.2 * dials.line)
            }
            None => widths[first + index] * taper(first + index, first).min(taper(first + index, last)),
        })
    };
    corners.windows(2).map(stroke).collect()
}
