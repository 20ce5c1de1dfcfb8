//! A stroke's line by arc length, and how far along it its liquid is on each frame.

use kurbo::{Point, Vec2};

use crate::evaluated::Posed;
use crate::geom::fit::direction;
use crate::geom::polyline::Polyline;
use crate::geom::spline::distances;
use crate::scene::kinds::{Kind, Stroke};
use crate::scene::{Frame, Scene};

/// A head that takes longer than this is as good as stalled.
const LONGEST_TRIP: Frame = 600;
const STEPS_PER_FRAME: u32 = 8;
const MOST_SAMPLES: f64 = 2000.0;
/// How far apart the places are among which the nearest is sought, in pixels.
const NEAREST_SPACING: f64 = 2.0;
/// The factors on the speed between which an arrival is sought, and the halvings of that range.
const SPEED_FACTORS: (f64, f64) = (0.01, 100.0);
const BISECTIONS: u32 = 24;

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

    /// The fraction of the length that liquid which sets off on the first frame has covered, frame by frame. The last
    /// fraction is 1 or more if it arrives.
    pub fn progress(&self, scene: &Scene) -> Vec<(Frame, f64)> {
        self.progress_at(scene, 1.0)
    }

    fn progress_at(&self, scene: &Scene, speed_factor: f64) -> Vec<(Frame, f64)> {
        let first = self.element.span(scene.start())[0];
        let step = 1.0 / f64::from(STEPS_PER_FRAME);
        let (mut progress, mut fraction) = (vec![(first, 0.0)], 0.0);
        for frame in first..first + LONGEST_TRIP {
            for within in (0..STEPS_PER_FRAME).map(|index| (f64::from(index) + 0.5) * step) {
                let speed =
                    speed_factor * self.stroke.speed.within(frame, within) * self.stroke.speed_along.at(fraction);
                fraction += speed * step / (scene.canvas.fps * self.length());
            }
            if self.stroke.draw_on > 0.0 {
                fraction = fraction.min(f64::from(frame + 1 - first) / self.stroke.draw_on);
            }
            progress.push((frame + 1, fraction));
            if fraction >= 1.0 {
                break;
            }
        }
        progress
    }

    /// The frame on which the head reaches the end.
    pub fn arrival(&self, scene: &Scene) -> Option<Frame> {
        self.progress(scene).pop().filter(|&(_, fraction)| fraction >= 1.0).map(|(frame, _)| frame)
    }

    /// What to multiply the speed by, for the head to reach the end just on `frame`.
    pub fn speed_factor_to_arrive_on(&self, scene: &Scene, frame: Frame) -> f64 {
        let is_late = |speed_factor| {
            self.progress_at(scene, speed_factor).pop().is_some_and(|(on, fraction)| on > frame || fraction < 1.0)
        };
        let (_, fast_enough) = (0..BISECTIONS).fold(SPEED_FACTORS, |(slow, fast), _| {
            let middle = (slow * fast).sqrt();
            if is_late(middle) { (middle, fast) } else { (slow, middle) }
        });
        fast_enough
    }
}
