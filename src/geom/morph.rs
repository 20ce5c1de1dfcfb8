//! Shapes as matching lists of points, so that they can be added to each other.

use kurbo::{BezPath, ParamCurve, PathEl, PathSeg, Point, Vec2};

use super::polyline::Polyline;
use super::{contour, spline};

/// The gap between points, in pixels, unless that would make more than `MAX_POINTS`.
const SPACING: f64 = 3.0;
const MAX_POINTS: f64 = 1200.0;

/// A shape's closed outlines, cut finely enough to bend.
pub struct Stations {
    /// For each piece, the number of points on each of its curves.
    counts: Vec<Vec<usize>>,
    pub outlines: Vec<Polyline>,
}

impl Stations {
    pub fn new(curves: &BezPath) -> Self {
        let pieces = pieces(curves);
        let length = |curve: &PathSeg| {
            Polyline::new((0..=8).map(|step| curve.eval(f64::from(step) / 8.0)).collect(), false).length()
        };
        let spacing = SPACING.max(pieces.iter().flatten().map(length).sum::<f64>() / MAX_POINTS);
        let count = |curve: &PathSeg| 1 + (length(curve) / spacing) as usize;
        let counts: Vec<Vec<usize>> = pieces.iter().map(|piece| piece.iter().map(count).collect()).collect();
        let outline = |(piece, counts): (&Vec<PathSeg>, &Vec<usize>)| Polyline::new(cut(piece, counts), true);
        Self { outlines: pieces.iter().zip(&counts).map(outline).collect(), counts }
    }

    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.outlines.iter().flat_map(|outline| outline.points.iter().copied())
    }

    /// The matching points of another shape: curve by curve where two pieces have as many, and else by length.
    /// A piece with no partner stays as it is.
    pub fn on(&self, other: &BezPath) -> Vec<Point> {
        let others = pieces(other);
        let matched = |(index, own): (usize, &Polyline)| match others.get(index) {
            Some(piece) if piece.len() == self.counts[index].len() => cut(piece, &self.counts[index]),
            Some(piece) => by_length(own, Polyline::new(cut(piece, &vec![16; piece.len()]), true)),
            None => own.points.clone(),
        };
        self.outlines.iter().enumerate().flat_map(matched).collect()
    }

    /// The outlines through `points`, of which there is one for each station.
    pub fn through(&self, mut points: impl Iterator<Item = Point>) -> BezPath {
        let outline = |own: &Polyline| Polyline::new(points.by_ref().take(own.points.len()).collect(), true);
        self.outlines.iter().map(outline).flat_map(|outline| outline.to_curves()).collect()
    }

    /// How far a point inside moves when the stations move to `moved`, by mean value coordinates (Floater 2003).
    pub fn drift(&self, point: Point, moved: &[Point]) -> Vec2 {
        let (mut sum, mut total, mut first) = (Vec2::ZERO, 0.0, 0);
        for outline in &self.outlines {
            for (index, (a, b)) in outline.segments().enumerate() {
                let shifts = [moved[first + index] - a, moved[first + (index + 1) % outline.points.len()] - b];
                let (to_a, to_b) = (a - point, b - point);
                let [near, far] = [to_a.length(), to_b.length()];
                let spread = near * far + to_a.dot(to_b);
                if spread < 1e-9 {
                    return shifts[0].lerp(shifts[1], near / (near + far).max(1e-12));
                }
                let half_tangent = to_a.cross(to_b) / spread;
                sum += (shifts[0] / near + shifts[1] / far) * half_tangent;
                total += (near.recip() + far.recip()) * half_tangent;
            }
            first += outline.points.len();
        }
        if total == 0.0 { Vec2::ZERO } else { sum / total }
    }
}

/// The curves of each piece, closed.
fn pieces(curves: &BezPath) -> Vec<Vec<PathSeg>> {
    let pieces = curves.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
    let closed = pieces.map(|piece| kurbo::segments(piece.iter().copied().chain([PathEl::ClosePath])).collect());
    closed.filter(|piece: &Vec<PathSeg>| !piece.is_empty()).collect()
}

fn cut(piece: &[PathSeg], counts: &[usize]) -> Vec<Point> {
    let curves = piece.iter().zip(counts);
    curves.flat_map(|(curve, &count)| (0..count).map(move |step| curve.eval(step as f64 / count as f64))).collect()
}

/// The points of `other` at the same fractions of its length, the same way round, from where it is nearest to the start.
fn by_length(own: &Polyline, mut other: Polyline) -> Vec<Point> {
    if contour::area(&own.points) * contour::area(&other.points) < 0.0 {
        other.points.reverse();
    }
    let count = 16 * own.points.len();
    let even = other.resampled(count + 1);
    let gap = |index: &usize| even[*index].distance_squared(own.points[0]);
    let start = (0..count).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(0);
    let steps_a_pixel = count as f64 / own.length().max(1e-12);
    let matched = |along: f64| even[(start + (along * steps_a_pixel).round() as usize) % count];
    spline::distances(&own.points).into_iter().map(matched).collect()
}

#[cfg(test)]
mod tests {
    use kurbo::{Affine, Circle, Shape};

    use super::*;

    fn square() -> BezPath {
        BezPath::from_svg("M-50 -50 H50 V50 H-50 Z").unwrap()
    }

    #[test]
    fn an_affine_copy_matches_point_for_point_inside_and_out() {
        let (stations, skew) = (Stations::new(&square()), Affine::new([1.2, 0.1, 0.4, 0.8, 7.0, -3.0]));
        let moved = stations.on(&(skew * square()));
        assert!(stations.points().zip(&moved).all(|(rest, moved)| moved.distance(skew * rest) < 1e-9));
        for point in [(0.0, 0.0), (31.0, -44.0), (50.0, 1.0), (-50.0, -50.0)].map(Point::from) {
            assert!((point + stations.drift(point, &moved)).distance(skew * point) < 1e-6, "{point:?}");
        }
    }

    #[test]
    fn another_build_matches_without_a_twist_whichever_way_it_was_drawn() {
        let stations = Stations::new(&BezPath::from_svg("M-50 -50 H0 H50 V50 H0 H-50 Z").unwrap());
        let circle = Circle::new(Point::ZERO, 60.0).to_path(0.1);
        for other in [circle.reverse_subpaths(), circle] {
            assert!(stations.points().zip(stations.on(&other)).all(|(rest, moved)| rest.distance(moved) < 12.0));
        }
    }
}
