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

    /// Its first and last points, and enough of the rest that none strays further than `reach` from the line through
    /// them (Douglas and Peucker 1973).
    pub fn corners(points: &[Point], reach: f64) -> Vec<Point> {
        let (mut corners, mut from, mut ends) = (vec![points[0]], 0, vec![points.len() - 1]);
        while let Some(&to) = ends.last() {
            let (start, chord) = (points[from], points[to] - points[from]);
            let stray = |index: usize| {
                let along = ((points[index] - start).dot(chord) / chord.hypot2().max(1e-30)).clamp(0.0, 1.0);
                (index, (points[index] - start - along * chord).hypot2())
            };
            // A tie goes to the middle, or an even zigzag would be split one point at a time.
            let off_centre = |index: usize| std::cmp::Reverse((2 * index).abs_diff(from + to));
            let strays = (from + 1..to).map(stray).filter(|&(_, squared)| squared > reach * reach);
            match strays.max_by(|a, b| a.1.total_cmp(&b.1).then(off_centre(a.0).cmp(&off_centre(b.0)))) {
                Some((split, _)) => ends.push(split),
                None => {
                    corners.push(points[to]);
                    ends.pop();
                    from = to;
                }
            }
        }
        corners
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_corners_of_a_finely_cut_rectangle_are_its_four() {
        let corners = [(0.0, 0.0), (40.0, 0.0), (40.0, 10.0), (0.0, 10.0), (0.0, 0.0)].map(Point::from);
        let points = Polyline::new(corners.into(), false).resampled(1001);
        let found = Polyline::corners(&points, 0.05);
        assert!(found.len() == 5 && found.iter().zip(corners).all(|(found, corner)| found.distance(corner) < 1e-6));
    }
}
