//! The line: brush strokes from tip to tip, heavy in the shade and light where the light falls.

use kurbo::{Point, Vec2};

use super::brush::{self, Polygon};
use super::dials::{Dials, noise};
use super::surface::{SurfaceEdge, normals};
use crate::geom::fit;
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// Each `Lerp` is a factor on the line's width, and the `Smoothstep` before it says how far along it to go.
    INK: InkSettings {
        /// By the liquid's half-width.
        thick: Smoothstep = Smoothstep(0.0, 22.0),
        thickness: Lerp = Lerp(0.5, 1.0),
        /// By the cosine between the normal and the way from the light.
        shaded: Smoothstep = Smoothstep(-0.9, 0.9),
        shade: Lerp = Lerp(0.7, 1.55),
        /// By the distance from a corner.
        from_corner: Smoothstep = Smoothstep(0.0, 22.0),
        taper: Lerp = Lerp(0.45, 1.0),
        /// How much the brush's pressure varies, and over what distance.
        pressure: f64 = 0.3,
        pressure_length: f64 = 110.0,
        /// In pixel art, a line's width for each of its pixels. Thinner would break up, and thicker would double.
        pixel_width: f64 = 1.05,
        /// There it is left out where it would be thin, by its width as a fraction of `line`.
        pixel_shown: Smoothstep = Smoothstep(0.0, 0.2),
    }
}

pub fn ink_edge(edge: &SurfaceEdge, dials: &Dials) -> Vec<Polygon> {
    let weights = edge.vertices.iter().map(|vertex| INK.thickness.at(INK.thick.at(vertex.half_width / dials.unit)));
    ink(edge.drawn(), edge.closed, weights.collect(), dials)
}

pub fn ink_polygon(polygon: &Polygon, weight: f64, dials: &Dials) -> Vec<Polygon> {
    ink(polygon.clone(), true, vec![weight; polygon.len()], dials)
}

/// For a shape that is painted over its line, so that only what lies outside it shows.
pub fn ink_outside(polygon: &Polygon, weight: f64, dials: &Dials) -> Vec<Polygon> {
    let out = 0.5 * weight * dials.line;
    let grown = polygon.iter().zip(normals(polygon, true)).map(|(&at, normal)| at + normal * out).collect();
    ink(grown, true, vec![weight; polygon.len()], dials)
}

/// `points` run clockwise round the liquid, and each has a weight that scales the line.
pub fn ink(mut points: Vec<Point>, closed: bool, weights: Vec<f64>, dials: &Dials) -> Vec<Polygon> {
    if dials.line == 0.0 || points.len() < 2 {
        return Vec::new();
    }
    let width = |((&at, normal), weight): ((&Point, Vec2), f64)| {
        let shade = INK.shade.at(INK.shaded.at(-normal.dot(dials.towards_light(at))));
        let pressure = 1.0 + INK.pressure * noise(dials.seed, at, INK.pressure_length * dials.unit);
        dials.line * weight * shade * pressure
    };
    let mut widths: Vec<f64> = points.iter().zip(normals(&points, closed)).zip(weights).map(width).collect();
    if closed {
        // Past the start again, so that the two ends overlap.
        points.extend_from_within(..2);
        widths.extend_from_within(..2);
    }
    let taper = |index: usize, corner: usize| match corner == 0 || corner == points.len() - 1 {
        true => 1.0,
        false => INK.taper.at(INK.from_corner.at(points[index].distance(points[corner]) / dials.unit)),
    };
    let stroke = |ends: &[usize]| {
        let (first, last) = (ends[0], ends[1]);
        brush::stroke(&points[first..=last], |index| match dials.pixel {
            Some(pixel) => {
                let shown = INK.pixel_shown.times(dials.line).at(widths[first + index]);
                INK.pixel_width * pixel * (dials.line / pixel).round().max(1.0) * shown
            }
            None => widths[first + index] * taper(first + index, first).min(taper(first + index, last)),
        })
    };
    fit::corners(&points).windows(2).map(stroke).collect()
}
