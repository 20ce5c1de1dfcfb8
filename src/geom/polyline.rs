//! Paths flattened to straight pieces.

use kurbo::{BezPath, PathEl, Point};

/// How far a flattened path may stray from its curves, in pixels.
const TOLERANCE: f64 = 0.1;

/// One connected piece of a path. It has at least one point, and a closed one does not repeat its first.
#[derive(Clone, Debug, PartialEq)]
pub struct Polyline {
    pub points: Vec<Point>,
    pub closed: bool,
}

impl Polyline {
    pub fn new(points: Vec<Point>, closed: bool) -> Self {
        Self { points, closed }
    }

    /// The pieces of `curves`. One that ends where it began is closed, with or without a `Z`.
    pub fn flatten(curves: &BezPath) -> Vec<Self> {
        Self::flatten_within(curves, TOLERANCE)
    }

    pub fn flatten_within(curves: &BezPath, tolerance: f64) -> Vec<Self> {
        let mut lines: Vec<Self> = Vec::new();
        kurbo::flatten(curves, tolerance, |part| match (part, lines.last_mut()) {
            (PathEl::MoveTo(point), _) => lines.push(Self::new(vec![point], false)),
            (PathEl::LineTo(point), Some(line)) if line.closed => {
                let start = line.points[0];
                lines.push(Self::new(vec![start, point], false));
            }
            (PathEl::LineTo(point), Some(line)) => line.points.push(point),
            (PathEl::ClosePath, Some(line)) => line.closed = true,
            _ => {}
        });
        lines.retain(|line| line.points.len() > 1);
        for line in &mut lines {
            line.points.dedup();
            if line.points.len() > 2 && line.points.first() == line.points.last() {
                line.points.pop();
                line.closed = true;
            }
        }
        lines
    }

    /// Each straight piece as its two ends, the closing one included.
    pub fn segments(&self) -> impl Iterator<Item = (Point, Point)> {
        let count = self.points.len();
        (0..count - usize::from(!self.closed && count > 1)).map(move |i| (self.points[i], self.points[(i + 1) % count]))
    }

    pub fn length(&self) -> f64 {
        self.segments().map(|(a, b)| (b - a).hypot2().sqrt()).sum()
    }

    /// `count` points (at least 2), evenly spaced by arc length from the start to the end, or round to the start.
    pub fn resampled(&self, count: usize) -> Vec<Point> {
        let spacing = self.length() / (count - 1) as f64;
        let mut points = Vec::with_capacity(count);
        let (mut travelled, mut end) = (0.0, self.points[0]);
        for (a, b) in self.segments() {
            let length = (b - a).hypot2().sqrt();
            while points.len() < count - 1 && (points.len() as f64) * spacing < travelled + length {
                points.push(a.lerp(b, (points.len() as f64 * spacing - travelled) / length));
            }
            (travelled, end) = (travelled + length, b);
        }
        points.resize(count, end);
        points
    }

    pub fn to_curves(&self) -> BezPath {
        let mut curves = BezPath::new();
        curves.move_to(self.points[0]);
        self.points[1..].iter().for_each(|&point| curves.line_to(point));
        if self.closed {
            curves.close_path();
        }
        curves
    }
}
