//! A smooth curve of few nodes through the points of a pen.

use kurbo::{BezPath, Point, Vec2};

use super::fit::{add_run, direction};

/// A turn sharper than this, as a cosine, is meant as a corner.
const CORNER: f64 = 0.25;
/// Directions are measured over this many tolerances, to see past the steps between a screen's pixels.
const JITTER: f64 = 4.0;

/// The distance along `points` to each of them.
pub fn distances(points: &[Point]) -> Vec<f64> {
    let steps = points.windows(2).map(|pair| pair[0].distance(pair[1]));
    let sums = steps.scan(0.0, |sum, step| {
        *sum += step;
        Some(*sum)
    });
    std::iter::once(0.0).chain(sums).collect()
}

/// Averages out tremor over `radius` along the line. The ends stay, so the line never lags behind the pen.
pub fn steadied(points: &[Point], radius: f64) -> Vec<Point> {
    let along = distances(points);
    let steady = |(index, &point): (usize, &Point)| {
        let here = along[index];
        let radius = radius.min(here).min(along[along.len() - 1] - here);
        let near = along.partition_point(|&s| s <= here - radius)..along.partition_point(|&s| s < here + radius);
        let (pull, total) = near.fold((Vec2::ZERO, 0.0), |(pull, total), other| {
            let weight = 1.0 - (along[other] - here).abs() / radius;
            (pull + (points[other] - point) * weight, total + weight)
        });
        if total > 0.0 { point + pull / total } else { point }
    };
    points.iter().enumerate().map(steady).collect()
}

/// Cubics that pass within `tolerance` of every point, smooth except at sharp corners.
pub fn through(points: &[Point], tolerance: f64) -> BezPath {
    let mut points = points.to_vec();
    points.dedup();
    let mut curves = BezPath::new();
    if points.len() < 2 {
        return curves;
    }
    let reach = JITTER * tolerance;
    let tangent = |run: &[Point], index: usize| direction(headings(run, index, reach).into_iter().sum());
    curves.move_to(points[0]);
    for run in corners(&points, reach).windows(2).map(|ends| &points[ends[0]..=ends[1]]) {
        add_run(&mut curves, run, [tangent(run, 0), tangent(run, run.len() - 1)], tolerance, &tangent);
    }
    curves
}

/// The directions in which the pen came to a point and left it, each measured over `reach`; zero past an end.
fn headings(points: &[Point], index: usize, reach: f64) -> [Vec2; 2] {
    let here = points[index];
    let is_far = |point: &&Point| point.distance(here) >= reach;
    let before = points[..index].iter().rfind(is_far).unwrap_or(&points[0]);
    let after = points[index..].iter().find(is_far).unwrap_or(&points[points.len() - 1]);
    [direction(here - *before), direction(*after - here)]
}

/// Both ends, and the sharpest point of each sharp turn.
fn corners(points: &[Point], reach: f64) -> Vec<usize> {
    let last = points.len() - 1;
    let straightness = |index: usize| {
        let [coming, going] = headings(points, index, reach);
        coming.dot(going)
    };
    let sharp: Vec<usize> = (1..last).filter(|&index| straightness(index) < CORNER).collect();
    let turns = sharp.chunk_by(|&a, &b| points[a].distance(points[b]) < reach);
    let tips = turns.filter_map(|turn| turn.iter().min_by(|&&a, &&b| straightness(a).total_cmp(&straightness(b))));
    [0].iter().chain(tips).chain([&last]).copied().collect()
}

#[cfg(test)]
mod tests {
    use kurbo::{CubicBez, ParamCurve, ParamCurveNearest};

    use super::*;
    use crate::geom::random;

    fn gap(curves: &BezPath, point: Point) -> f64 {
        curves.segments().map(|segment| segment.nearest(point, 1e-6).distance_sq.sqrt()).fold(f64::MAX, f64::min)
    }

    #[test]
    fn a_spiral_becomes_a_few_smooth_curves_through_its_points() {
        let spiral = |i: i32| (Vec2::from_angle(f64::from(i) / 25.0) * (100.0 + f64::from(i))).to_point().round();
        let points: Vec<Point> = (0..300).map(spiral).collect();
        let curves = through(&points, 2.0);
        assert!(points.iter().all(|&point| gap(&curves, point) <= 2.0));
        let cubics: Vec<CubicBez> = curves.segments().map(|segment| segment.to_cubic()).collect();
        assert!(cubics.len() <= 16, "{}", cubics.len());
        assert!(
            cubics
                .windows(2)
                .all(|two| direction(two[0].p3 - two[0].p2).dot(direction(two[1].p1 - two[1].p0)) > 0.9999)
        );
    }

    #[test]
    fn a_corner_stays_sharp() {
        let points: Vec<Point> = (-20..=20).map(|i| Point::new(f64::from(3 * i), f64::from(5 * i).abs())).collect();
        let ends: Vec<Point> = through(&points, 2.0).segments().map(|segment| segment.end()).collect();
        assert_eq!(ends, [Point::ZERO, Point::new(60.0, 100.0)]);
    }

    #[test]
    fn steadying_calms_a_tremor_and_keeps_the_ends() {
        let shaky: Vec<Point> =
            (0..200).map(|i| Point::new(3.0 * i as f64, 4.0 * random::signed(1, i) as f64)).collect();
        let steady = steadied(&shaky, 60.0);
        assert!(steady[20..180].iter().all(|point| point.y.abs() < 2.0));
        assert_eq!((steady[0], steady[199]), (shaky[0], shaky[199]));
    }
}
