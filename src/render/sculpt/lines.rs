//! Outlines as lists of close points, clockwise round liquid.

use kurbo::{Point, Rect, Vec2};

use crate::geom::contour;
use crate::geom::field::{Field, Lattice};
use crate::geom::fit::direction;
use crate::geom::polyline::Polyline;
use crate::look::Blur;
pub use crate::look::corrected::bounds;

/// In deviations of the blur: the step of the lattice and of the outlines, and how far the lattice reaches past `area`.
pub const STEP: f64 = 0.7;
const MARGIN: f64 = 4.0;
/// Lumps in an outline are smoothed over this many of its points.
const LUMPS: f64 = 2.0;
/// One outline is tried against another at this many points, and is on it within this many pixels.
const TRIES: usize = 24;
const ON_LINE: f64 = 4.0;

/// The outlines of the particles within `area`, each a place and a weight, much as the look would trace them.
pub fn traced(particles: impl Iterator<Item = (Point, f32)>, area: Rect, spacing: f64, blur: Blur) -> Vec<Polyline> {
    let particles = Vec::from_iter(particles.filter(|particle| area.contains(particle.0)));
    let Some(area) = bounds(particles.iter().map(|particle| particle.0)) else { return Vec::new() };
    let step = STEP * blur.sigma;
    let mut field = Field::filled(Lattice::covering(area.inset(MARGIN * blur.sigma), step), 0.0);
    let share = (spacing / step).powi(2) as f32;
    particles.into_iter().for_each(|(at, weight)| field.deposit(at, weight * share));
    field.blur((blur.sigma.powi(2) - step * step / 6.0).sqrt(), &field.map(|_| 1.0));
    let line = |contour: Vec<contour::Crossing>| {
        let line = evenly(&Polyline::new(contour.iter().map(|crossing| crossing.at).collect(), true), step);
        Polyline::new(smoothed(&line, LUMPS), true)
    };
    contour::trace(&field, blur.level).into_iter().map(line).collect()
}

pub fn evenly(line: &Polyline, step: f64) -> Polyline {
    let mut points = line.resampled((line.length() / step).ceil().max(3.0) as usize + 1);
    points.truncate(points.len() - usize::from(line.closed));
    Polyline::new(points, line.closed)
}

/// The same line with its corners kept, and no side longer than `step`.
pub fn divided(points: &[Point], step: f64) -> Vec<Point> {
    let side = |pair: &[Point]| {
        let (from, to, count) = (pair[0], pair[1], (pair[0].distance(pair[1]) / step).ceil());
        (0..count as u32).map(move |part| from.lerp(to, f64::from(part) / count))
    };
    points.windows(2).flat_map(side).chain(points.last().copied()).collect()
}

/// An index past an end wraps round, or stops there if the line is open.
pub fn point(line: &Polyline, index: isize) -> Point {
    let count = line.points.len() as isize;
    line.points[if line.closed { index.rem_euclid(count) } else { index.clamp(0, count - 1) } as usize]
}

/// Out of the liquid, from the points `arm` to either side.
pub fn normal(line: &Polyline, index: usize, arm: isize) -> Vec2 {
    -direction(point(line, index as isize + arm) - point(line, index as isize - arm)).turn_90()
}

/// Averaged over about `reach` points to either side. Twice the average less the average of that (Tukey's twicing)
/// takes out the bumps without shrinking the shape.
pub fn smoothed(line: &Polyline, reach: f64) -> Vec<Point> {
    let reach = reach.min(line.points.len() as f64 / 8.0).max(1.0);
    let sides = -(2.0 * reach) as isize..=(2.0 * reach) as isize;
    let weights = Vec::from_iter(sides.map(|by| (by, libm::exp(-(by as f64 / reach).powi(2)))));
    let total: f64 = weights.iter().map(|weight| weight.1).sum();
    let averaged = |line: &Polyline| {
        let sum = |index: isize| weights.iter().map(|&(by, it)| point(line, index + by).to_vec2() * it).sum::<Vec2>();
        Polyline::new(
            (0..line.points.len() as isize).map(|index| (sum(index) / total).to_point()).collect(),
            line.closed,
        )
    };
    let once = averaged(line);
    once.points.iter().zip(averaged(&once).points).map(|(&once, twice)| once + (once - twice)).collect()
}

/// The index of the point that is nearest to `at`, and its distance.
pub fn nearest(points: &[Point], at: Point) -> (usize, f64) {
    let gaps = points.iter().map(|point| point.distance_squared(at)).enumerate();
    gaps.min_by(|one, other| one.1.total_cmp(&other.1)).map_or((0, f64::INFINITY), |(index, gap)| (index, gap.sqrt()))
}

/// From `at` to what `outlines` go round, or 0 inside that.
pub fn gap<'a>(outlines: impl IntoIterator<Item = &'a Polyline> + Clone, at: Point) -> f64 {
    match outlines.clone().into_iter().map(|line| winding(&line.points, at)).sum::<i32>() {
        0 => outlines.into_iter().map(|line| nearest(&line.points, at).1).fold(f64::INFINITY, f64::min),
        _ => 0.0,
    }
}

/// How much of `outlines` lies in any of `others`, or on it. `None` if there is nothing of them.
pub fn share_within(outlines: &[Polyline], others: &[&Polyline]) -> Option<f64> {
    let points = Vec::from_iter(outlines.iter().flat_map(|line| &line.points));
    let tried = Vec::from_iter(points.iter().step_by(points.len().div_ceil(TRIES).max(1)));
    let within = tried.iter().filter(|&&&&at| others.iter().any(|&other| gap([other], at) < ON_LINE)).count();
    (!tried.is_empty()).then(|| within as f64 / tried.len() as f64)
}

/// How many times the closed line through `points` goes clockwise round `at`.
pub fn winding(points: &[Point], at: Point) -> i32 {
    let sides = points.iter().zip(points.iter().cycle().skip(1)).filter(|(from, to)| (from.y > at.y) != (to.y > at.y));
    let crossing = |(&from, &to): (&Point, &Point)| {
        let is_down = to.y > from.y;
        i32::from(((to - from).cross(at - from) > 0.0) == is_down) * if is_down { 1 } else { -1 }
    };
    sides.map(crossing).sum()
}
