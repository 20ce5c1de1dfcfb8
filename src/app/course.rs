//! A stroke's line by arc length, and how far along it its liquid is on each frame.

use kurbo::{Point, Vec2};

use crate::geom::fit::direction;
use crate::geom::polyline::Polyline;
use crate::geom::spline::distances;
use crate::scene::element::Element;
use crate::scene::kinds::{Kind, Stroke};
use crate::scene::{Frame, Scene};

/// A head that takes longer than this is as good as stalled.
const LONGEST_TRIP: Frame = 600;
const STEPS_PER_FRAME: u32 = 8;

/// One connected piece of a stroke, on the canvas.
pub struct Course<'a> {
    element: &'a Element,
    pub stroke: &'a Stroke,
    points: Vec<Point>,
    along: Vec<f64>,
}

impl<'a> Course<'a> {
    /// Empty unless the element is a stroke.
    pub fn all(element: &'a Element, frame: Frame) -> Vec<Self> {
        let (Kind::Stroke(stroke), Some(line)) = (&element.kind, element.line(frame)) else { return Vec::new() };
        let courses = Polyline::flatten(&line).into_iter().map(|Polyline { mut points, closed }| {
            points.extend(closed.then_some(points[0]));
            Self { element, stroke, along: distances(&points), points }
        });
        courses.filter(|course| course.length() > 0.0).collect()
    }

    pub fn length(&self) -> f64 {
        self.along[self.along.len() - 1]
    }

    /// The place and heading at a share of the length.
    pub fn at(&self, share: f64) -> (Point, Vec2) {
        let distance = share * self.length();
        let next = self.along.partition_point(|&along| along <= distance).clamp(1, self.points.len() - 1);
        let heading = direction(self.points[next] - self.points[next - 1]);
        (self.points[next - 1] + heading * (distance - self.along[next - 1]), heading)
    }

    /// Shares of the length from 0 to 1, about `spacing` pixels apart.
    pub fn shares(&self, spacing: f64) -> impl Iterator<Item = f64> + use<> {
        let count = (self.length() / spacing).clamp(1.0, 2000.0).round() as u32;
        (0..=count).map(move |index| f64::from(index) / f64::from(count))
    }

    /// The share of the length that is nearest to `point`, and how far off it is.
    pub fn nearest(&self, point: Point) -> (f64, f64) {
        let gaps = self.shares(2.0).map(|share| (share, self.at(share).0.distance(point)));
        gaps.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0.0, f64::MAX))
    }

    /// Half the width where the profile is 1.
    pub fn plain_radius(&self, frame: Frame) -> f64 {
        0.5 * self.stroke.width.within(frame, 0.0) * self.element.scale(frame, 0.0)
    }

    pub fn radius(&self, share: f64, frame: Frame) -> f64 {
        self.plain_radius(frame) * self.stroke.width_along.at(share)
    }

    /// The share of the length that liquid which sets off on the first frame has covered, frame by frame. The last
    /// share is 1 or more if it arrives.
    pub fn progress(&self, scene: &Scene) -> Vec<(Frame, f64)> {
        self.progress_at(scene, 1.0)
    }

    fn progress_at(&self, scene: &Scene, haste: f64) -> Vec<(Frame, f64)> {
        let first = self.element.span(scene.start())[0];
        let step = 1.0 / f64::from(STEPS_PER_FRAME);
        let (mut progress, mut share) = (vec![(first, 0.0)], 0.0);
        for frame in first..first + LONGEST_TRIP {
            for within in (0..STEPS_PER_FRAME).map(|index| (f64::from(index) + 0.5) * step) {
                let speed = haste * self.stroke.speed.within(frame, within) * self.stroke.speed_along.at(share);
                share += speed * step / (scene.canvas.fps * self.length());
            }
            if self.stroke.draw_on > 0.0 {
                share = share.min(f64::from(frame + 1 - first) / self.stroke.draw_on);
            }
            progress.push((frame + 1, share));
            if share >= 1.0 {
                break;
            }
        }
        progress
    }

    /// The frame on which the head reaches the end.
    pub fn arrival(&self, scene: &Scene) -> Option<Frame> {
        self.progress(scene).pop().filter(|&(_, share)| share >= 1.0).map(|(frame, _)| frame)
    }

    /// What to multiply the speed by, for the head to reach the end just on `frame`.
    pub fn haste_to_arrive_on(&self, scene: &Scene, frame: Frame) -> f64 {
        let is_late = |haste| self.progress_at(scene, haste).pop().is_some_and(|(on, share)| on > frame || share < 1.0);
        let (_, fast_enough) = (0..24).fold((0.01_f64, 100.0), |(slow, fast), _| {
            let middle = (slow * fast).sqrt();
            if is_late(middle) { (middle, fast) } else { (slow, middle) }
        });
        fast_enough
    }
}
