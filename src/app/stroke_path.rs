//! A stroke's line by arc length.

use kurbo::{Point, Vec2};

use crate::evaluated::Posed;
use crate::geom::fit::direction;
use crate::geom::polyline::Polyline;
use crate::geom::spline::distances;
use crate::scene::Frame;
use crate::scene::kinds::{Kind, Stroke};

const MOST_SAMPLES: f64 = 2000.0;
/// How far apart the places are among which the nearest is sought, in pixels.
const NEAREST_SPACING: f64 = 2.0;

/// One connected piece of a stroke, on the canvas.
pub struct StrokePath<'a> {
    element: Posed<'a>,
    pub stroke: &'a Stroke,
    points: Vec<Point>,
    along: Vec<f64>,
}

impl<'a> StrokePath<'a> {
    /// Empty unless the element is a stroke.
    pub fn all(element: Posed<'a>, frame: Frame) -> Vec<Self> {
        let (Kind::Stroke(stroke), Some(line)) = (&element.original.kind, element.line(frame)) else {
            return Vec::new();
        };
        let paths = Polyline::flatten(&line).into_iter().map(|Polyline { mut points, closed }| {
            points.extend(closed.then_some(points[0]));
            Self { element, stroke, along: distances(&points), points }
        });
        paths.filter(|path| path.length() > 0.0).collect()
    }

    pub fn length(&self) -> f64 {
        self.along[self.along.len() - 1]
    }

    /// The place and heading at a fraction of the length.
    pub fn at(&self, fraction: f64) -> (Point, Vec2) {
        let distance = fraction * self.length();
        let next = self.along.partition_point(|&along| along <= distance).clamp(1, self.points.len() - 1);
        let heading = direction(self.points[next] - self.points[next - 1]);
        (self.points[next - 1] + heading * (distance - self.along[next - 1]), heading)
    }

    /// Fractions of the length from 0 to 1, about `spacing` pixels apart.
    pub fn fractions(&self, spacing: f64) -> impl Iterator<Item = f64> + use<> {
        let count = (self.length() / spacing).clamp(1.0, MOST_SAMPLES).round() as u32;
        (0..=count).map(move |index| f64::from(index) / f64::from(count))
    }

    /// The fraction of the length that is nearest to `point`, and how far off it is.
    pub fn nearest(&self, point: Point) -> (f64, f64) {
        let gaps = self.fractions(NEAREST_SPACING).map(|fraction| (fraction, self.at(fraction).0.distance(point)));
        gaps.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0.0, f64::MAX))
    }

    /// Half the width where the profile is 1.
    pub fn base_radius(&self, frame: Frame) -> f64 {
        0.5 * self.stroke.width.within(frame, 0.0) * self.element.scale(frame, 0.0)
    }

    pub fn radius(&self, fraction: f64, frame: Frame) -> f64 {
        self.base_radius(frame) * self.stroke.width_along.at(fraction)
    }
}
