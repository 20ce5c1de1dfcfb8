//! From lines of close points to a few Béziers, with their corners kept.

use kurbo::{BezPath, CubicBez, ParamCurve, PathSeg, Point, Vec2};

/// A long run is first tried with at least this many of its points.
const SAMPLES: usize = 8;
/// A drawn curve longer than this many tolerances is divided, into at most this many parts.
const LONGEST: f64 = 360.0;
const MAX_PARTS: f64 = 256.0;

/// `vector` at length 1, or zero if it has none.
#[inline]
pub fn direction(vector: Vec2) -> Vec2 {
    vector / vector.length().max(1e-12)
}

/// The indices of the ends, and of the points between at which the line turns far more than at their neighbours.
pub fn corners(points: &[Point]) -> Vec<usize> {
    let headings: Vec<Vec2> = points.windows(2).map(|pair| direction(pair[1] - pair[0])).collect();
    // The chord between two headings is near enough their angle.
    let turn = |index: usize| match (headings.get(index.wrapping_sub(1)), headings.get(index)) {
        (Some(&before), Some(&after)) => (after - before).length().copysign(before.cross(after)),
        _ => 0.0,
    };
    let is_corner = |index: usize| {
        let (own, beside) = (turn(index), [turn(index - 1), turn(index + 1)]);
        // Between two arcs that bend the other way, a corner may be shared by two points.
        let is_cusp = || {
            turn(index.wrapping_sub(2)) * own < 0.0
                && turn(index + 2) * own < 0.0
                && own.abs() > beside[0].abs().max(beside[1].abs())
        };
        own.abs() > (beside[0].abs() + beside[1].abs()).clamp(0.3, 1.1) || (own.abs() > 0.25 && is_cusp())
    };
    (0..points.len()).filter(|&index| index == 0 || index == points.len() - 1 || is_corner(index)).collect()
}

/// Adds a closed piece to `path` that strays from `points` by no more than `tolerance`.
///
/// No curve of it is long. One that is cut is flattened afresh, so every pixel along it may change.
pub fn add_loop(path: &mut BezPath, points: &[Point], tolerance: f64) {
    let start = path.elements().len();
    add_runs(path, points, |path, run, tangents| add_dense_run(path, run, tangents, tolerance));
    let parts = |curve: PathSeg| (curve.start().distance(curve.end()) / (LONGEST * tolerance)).ceil().min(MAX_PARTS);
    let curves = || kurbo::segments(path.elements()[start..].iter().copied());
    if curves().any(|curve| parts(curve) > 1.0) {
        let divided = curves().flat_map(|curve| {
            let count = parts(curve).max(1.0);
            (0..count as u32).map(move |part| curve.subsegment(f64::from(part) / count..f64::from(part + 1) / count))
        });
        let divided = Vec::from_iter(divided.map(|curve| curve.as_path_el()));
        path.truncate(start + 1);
        path.extend(divided);
        path.close_path();
    }
}

/// The same in fewer curves, and more slowly. It suits a shape that is kept, and may be edited.
pub fn add_compact_loop(path: &mut BezPath, points: &[Point], tolerance: f64) {
    add_runs(path, points, |path, run, tangents| add_run(path, run, tangents, tolerance, &tangent));
}

/// Has `add` fit each run between two corners of a closed line.
fn add_runs(path: &mut BezPath, points: &[Point], add: impl Fn(&mut BezPath, &[Point], [Vec2; 2])) {
    let mut points = points.to_vec();
    points.extend(points.first().copied());
    points.dedup_by(|one, other| one.distance_squared(*other) < 1e-4);
    if points.len() < 4 {
        return;
    }
    path.move_to(points[0]);
    for ends in corners(&points).windows(2) {
        let run = &points[ends[0]..=ends[1]];
        add(path, run, [tangent(run, 0), tangent(run, run.len() - 1)]);
    }
    path.close_path();
}

fn tangent(run: &[Point], index: usize) -> Vec2 {
    let heading = |from: usize| direction(run[from + 1] - run[from]);
    direction(match index {
        _ if run.len() == 2 => heading(0),
        0 => 3.0 * heading(0) - heading(1),
        _ if index == run.len() - 1 => 3.0 * heading(index - 1) - heading(index - 2),
        _ => heading(index - 1) + heading(index),
    })
}

/// Fits one cubic, or splits at the worst point and fits two (Schneider 1990). `tangent` gives the way through a split.
pub(super) fn add_run(
    path: &mut BezPath,
    run: &[Point],
    tangents: [Vec2; 2],
    tolerance: f64,
    tangent: &impl Fn(&[Point], usize) -> Vec2,
) {
    match one_cubic(run, tangents, tolerance) {
        Ok(cubic) => path.curve_to(cubic.p1, cubic.p2, cubic.p3),
        Err(worst) => {
            for (part, tangents) in split(run, worst, tangents, tangent) {
                add_run(path, part, tangents, tolerance, tangent);
            }
        }
    }
}

/// The same for points that lie close together. Most long runs are split, and a few of their points show where.
fn add_dense_run(path: &mut BezPath, run: &[Point], tangents: [Vec2; 2], tolerance: f64) {
    let (stride, last) = (run.len() / SAMPLES, run.len() - 1);
    if stride > 1 {
        let sample = Vec::from_iter(run[..last].iter().step_by(stride).chain([&run[last]]).copied());
        if let Err(worst) = one_cubic(&sample, tangents, tolerance) {
            for (part, tangents) in split(run, worst * stride, tangents, &tangent) {
                add_dense_run(path, part, tangents, tolerance);
            }
            return;
        }
    }
    add_run(path, run, tangents, tolerance, &tangent);
}

fn split<'a>(
    run: &'a [Point],
    index: usize,
    [leaving, arriving]: [Vec2; 2],
    tangent: &impl Fn(&[Point], usize) -> Vec2,
) -> [(&'a [Point], [Vec2; 2]); 2] {
    // Kept off the ends, so that the recursion stays shallow.
    let index = index.clamp(run.len() / 8, run.len() - 1 - run.len() / 8);
    let middle = tangent(run, index);
    [(&run[..=index], [leaving, middle]), (&run[index..], [middle, arriving])]
}

/// The cubic that keeps within `tolerance` of `run`, or else the index of the point that the best one misses most.
fn one_cubic(run: &[Point], tangents: [Vec2; 2], tolerance: f64) -> Result<CubicBez, usize> {
    let mut times = vec![0.0; run.len()];
    (1..run.len()).for_each(|index| times[index] = times[index - 1] + run[index].distance(run[index - 1]));
    let length = times[run.len() - 1];
    times.iter_mut().for_each(|time| *time /= length);
    let mut worst = (0, 0.0);
    for _ in 0..3 {
        let cubic @ CubicBez { p0, p1, p2, p3 } = least_squares(run, &times, tangents, length);
        // Its coefficients, for Horner's rule.
        let (a, b, c) = (p3 - p0 + 3.0 * (p1 - p2), 3.0 * (p2 - p1 - (p1 - p0)), 3.0 * (p1 - p0));
        let miss_at = |point: Point, t: f64| point - p0 - ((a * t + b) * t + c) * t;
        worst = (0, 0.0);
        for index in 1..run.len() - 1 {
            let (point, t) = (run[index], times[index]);
            let along = (3.0 * a * t + 2.0 * b) * t + c;
            times[index] = (t + miss_at(point, t).dot(along) / along.hypot2().max(1e-12)).clamp(0.0, 1.0);
            let error = miss_at(point, times[index]).hypot2();
            if error > worst.1 {
                worst = (index, error);
            }
        }
        if worst.1 <= tolerance * tolerance {
            return Ok(cubic);
        }
        if worst.1 > 16.0 * tolerance * tolerance {
            break;
        }
    }
    Err(worst.0)
}

fn least_squares(run: &[Point], times: &[f64], [leaving, arriving]: [Vec2; 2], length: f64) -> CubicBez {
    let (start, end) = (run[0], run[run.len() - 1]);
    let (mut aa, mut ab, mut bb, mut a_miss, mut b_miss) = (0.0, 0.0, 0.0, Vec2::ZERO, Vec2::ZERO);
    for (&point, &t) in run.iter().zip(times) {
        // How far each handle moves this point, and the end's own weight in it.
        let (a, b) = (3.0 * t * (1.0 - t) * (1.0 - t), 3.0 * t * t * (1.0 - t));
        let miss = point - start - (end - start) * (b + t * t * t);
        (aa, ab, bb) = (aa + a * a, ab + a * b, bb + b * b);
        (a_miss, b_miss) = (a_miss + a * miss, b_miss + b * miss);
    }
    let (aa, ab, bb) = (aa * leaving.hypot2(), -ab * leaving.dot(arriving), bb * arriving.hypot2());
    let (a_miss, b_miss) = (a_miss.dot(leaving), -b_miss.dot(arriving));
    let handles = [a_miss * bb - b_miss * ab, b_miss * aa - a_miss * ab].map(|minor| minor / (aa * bb - ab * ab));
    let sound = run.len() > 3 && handles.iter().all(|handle| (0.05 * length..0.8 * length).contains(handle));
    let [first, second] = if sound { handles } else { [length / 3.0; 2] };
    // Handles that stop short of where the tangents meet keep an arc from bending back on itself.
    let meeting =
        [(end - start).cross(arriving), leaving.cross(end - start)].map(|side| side / leaving.cross(arriving));
    let is_arc = meeting.iter().all(|&reach| reach > 0.0);
    let [first, second] = if is_arc { [first.min(meeting[0]), second.min(meeting[1])] } else { [first, second] };
    CubicBez::new(start, start + first * leaving, end - second * arriving, end)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use kurbo::{ParamCurve, ParamCurveNearest, Shape};

    use super::*;

    #[test]
    fn a_half_disc_takes_a_few_curves_that_keep_its_corners_and_area() {
        let arc = (0..=150).map(|i| (200.0 * Vec2::from_angle(f64::from(i) * PI / 150.0)).to_point());
        let points: Vec<Point> = arc.chain((1..100).map(|i| Point::new(f64::from(4 * i - 200), 0.0))).collect();
        let mut path = BezPath::new();
        add_loop(&mut path, &points, 0.2);
        let fewest = (200.0 * (PI + 2.0) / (LONGEST * 0.2)).ceil() as usize;
        assert!(path.segments().count() <= fewest + 4, "{}", path.segments().count());
        assert!((path.area() / (PI * 20_000.0) - 1.0).abs() < 2e-3);
        assert!(path.segments().any(|curve| curve.end().distance(Point::new(-200.0, 0.0)) < 1e-6));
        for &point in &points {
            assert!(path.segments().any(|curve| curve.nearest(point, 1e-4).distance_sq <= 0.041));
        }
    }

    #[test]
    fn a_bump_between_the_sampled_points_is_kept() {
        let rim = |i: i32| 300.0 + 2.0 * (-(f64::from(i - 437) / 4.0).powi(2)).exp();
        let points = Vec::from_iter((0..2000).map(|i| (rim(i) * Vec2::from_angle(f64::from(i) * PI / 1e3)).to_point()));
        let mut path = BezPath::new();
        add_loop(&mut path, &points, 0.2);
        for &point in &points {
            assert!(path.segments().any(|curve| curve.nearest(point, 1e-4).distance_sq <= 0.041));
        }
    }
}
