//! Which stretch of an outline a drawn line replaces.

use kurbo::{CubicBez, ParamCurve, Point, Vec2};

use super::lines::{self, nearest, normal};
use crate::geom::contour::area;
use crate::geom::polyline::Polyline;
use crate::look::tuning::settings;

settings! {
    EDGE: EdgeSettings {
        /// An end of the line that overshoots the outline is trimmed, by at most this fraction of the line.
        overshoot: f64 = 0.12,
        /// One that stops short is joined to the outline this many times that gap further on.
        lead: f64 = 2.5,
        /// The same for a run of a closed line, which leaves a surface that may lie just beside it.
        closed_lead: f64 = 12.0,
        /// A closed line is taken where the cosine between it and the surface is over this,
        alike: f64 = 0.3,
        /// for at least this many of its points,
        shortest: usize = 4,
        /// unless the surface goes this many times as far round.
        detour: f64 = 3.0,
        /// An end of it that dives into the liquid at more than this slope has overshot, and is left out.
        diving: f64 = 0.15,
    }
}

/// Both have the liquid on their right, and they start together and end together.
pub struct Stretch {
    pub old: Vec<Point>,
    pub new: Vec<Point>,
}

/// What `line` does to `outlines`, whose points are `step` apart. Its ends must be within `reach` of one of them.
pub fn stretches(outlines: &[Polyline], line: &Polyline, reach: f64, step: f64) -> Vec<Stretch> {
    let mut points = line.points.clone();
    points.extend(line.closed.then_some(points[0]));
    let points = lines::divided(&points, step);
    match line.closed {
        true => along_loop(outlines, points, reach, step),
        false => between_ends(outlines, points, reach, step).into_iter().collect(),
    }
}

/// For each end of `line`, the nearest point of `outline` and its distance.
fn ends(line: &[Point], outline: &Polyline) -> [(usize, f64); 2] {
    [line[0], line[line.len() - 1]].map(|at| nearest(&outline.points, at))
}

/// From `outline` to the further end of `line`.
pub fn gap(outline: &Polyline, line: &[Point]) -> f64 {
    ends(line, outline).into_iter().map(|end| end.1).fold(0.0, f64::max)
}

fn between_ends(outlines: &[Polyline], mut line: Vec<Point>, reach: f64, step: f64) -> Option<Stretch> {
    let (outline, _) =
        outlines.iter().map(|it| (it, gap(it, &line))).filter(|it| it.1 <= reach).min_by(|a, b| a.1.total_cmp(&b.1))?;
    if outline.closed {
        for _ in 0..2 {
            let is_inside = |at: Point| lines::winding(&outline.points, at) != 0;
            let first = is_inside(line[0]);
            let mut start = line.iter().take((EDGE.overshoot * line.len() as f64) as usize);
            let crossing = start.position(|&at| is_inside(at) != first);
            line.drain(..crossing.unwrap_or(0));
            line.reverse();
        }
    }
    let [(one, _), (other, _)] = ends(&line, outline);
    let enclosed = |from: usize, to: usize, line: &mut dyn Iterator<Item = &Point>| match outline.closed || from <= to {
        true => area(&Vec::from_iter(arc(outline, from as isize, to as isize).into_iter().chain(line.copied()))).abs(),
        false => f64::INFINITY,
    };
    // Of the two ways round, it replaces the one that changes less.
    if enclosed(one, other, &mut line.iter().rev()) > enclosed(other, one, &mut line.iter()) {
        line.reverse();
    }
    Some(Stretch::joining(outline, line, EDGE.lead, step))
}

/// The runs of a closed line that lie along a free surface.
fn along_loop(outlines: &[Polyline], mut points: Vec<Point>, reach: f64, step: f64) -> Vec<Stretch> {
    points.pop();
    if area(&points) < 0.0 {
        points.reverse();
    }
    let line = Polyline::new(points, true);
    let near = lines::bounds(line.points.iter().copied()).unwrap_or_default().inset(reach);
    let surface = outlines.iter().enumerate().flat_map(|(which, outline)| {
        let points = outline.points.iter().enumerate().filter(|(_, at)| near.contains(**at));
        points.map(move |(index, &at)| (which, at, normal(outline, index, 2)))
    });
    let surface = Vec::from_iter(surface);
    // The outline that each point lies along, the point, and its depth in the liquid.
    let owner = |(index, &at): (usize, &Point)| {
        let out = normal(&line, index, 2);
        let fits = surface.iter().filter(|it| it.1.distance_squared(at) < reach * reach && it.2.dot(out) > EDGE.alike);
        let nearest = fits.min_by(|a, b| a.1.distance_squared(at).total_cmp(&b.1.distance_squared(at)));
        (nearest.map(|it| it.0), at, nearest.map_or(0.0, |it| (it.1 - at).dot(it.2)))
    };
    let mut owned = Vec::from_iter(line.points.iter().enumerate().map(owner));
    let Some(change) = owned.iter().position(|it| it.0 != owned[0].0) else {
        let whole = owned.first().and_then(|&(which, first, _)| {
            let outline = &outlines[which?];
            let start = nearest(&outline.points, first).0 as isize;
            let old = Vec::from_iter((0..=outline.points.len() as isize).map(|by| lines::point(outline, start + by)));
            let is_all = outline.length() < EDGE.detour * line.length();
            is_all.then(|| Stretch { old, new: line.points.iter().copied().chain([first]).collect() })
        });
        return whole.into_iter().collect();
    };
    owned.rotate_left(change);
    let stretch = |mut run: &[(Option<usize>, Point, f64)]| {
        let dives = |depth: f64, inner: f64| depth > 0.0 && depth - inner > EDGE.diving * step;
        while let [end, inner, ..] = run
            && dives(end.2, inner.2)
        {
            run = &run[1..];
        }
        while let [.., inner, end] = run
            && dives(end.2, inner.2)
        {
            run = &run[..run.len() - 1];
        }
        let stretch =
            Stretch::joining(&outlines[run[0].0?], run.iter().map(|it| it.1).collect(), EDGE.closed_lead, step);
        let [old, new] = [&stretch.old, &stretch.new].map(|line| Polyline::new(line.clone(), false).length());
        (run.len() >= EDGE.shortest && old < EDGE.detour * new).then_some(stretch)
    };
    owned.chunk_by(|one, next| one.0 == next.0).filter_map(stretch).collect()
}

/// A curve from one point to another, which runs the way that is given with each.
fn bridge((from, out): (Point, Vec2), (to, on): (Point, Vec2), step: f64) -> impl Iterator<Item = Point> {
    let (handle, count) = (from.distance(to) / 3.0, (from.distance(to) / step).ceil().max(1.0));
    let curve = CubicBez::new(from, from + out * handle, to - on * handle, to);
    (0..=count as u32).map(move |part| curve.eval(f64::from(part) / count))
}

/// From one point of `outline` onwards to another.
fn arc(outline: &Polyline, from: isize, to: isize) -> Vec<Point> {
    let count = (to - from).rem_euclid(outline.points.len() as isize);
    (from..=from + count).map(|index| lines::point(outline, index)).collect()
}

impl Stretch {
    /// `line` runs the same way as `outline`.
    fn joining(outline: &Polyline, line: Vec<Point>, lead: f64, step: f64) -> Self {
        let [(from, before), (to, after)] = ends(&line, outline);
        let (from, count) = (from as isize, (to as isize - from as isize).rem_euclid(outline.points.len() as isize));
        let spare = (outline.points.len() as isize - count - 1) / 2;
        let [before, after] = [before, after].map(|gap| ((lead * gap / step).ceil() as isize).min(spare));
        let mut old = Vec::from_iter((from - before..=from + count + after).map(|index| lines::point(outline, index)));
        old.dedup();
        let (old_line, drawn) = (Polyline::new(old.clone(), false), Polyline::new(line, false));
        let [[old_start, old_end], [start, end]] = [&old_line, &drawn]
            .map(|line| [0, line.points.len() - 1].map(|index| (line.points[index], normal(line, index, 2).turn_90())));
        let new = Vec::from_iter(bridge(old_start, start, step).chain(drawn.points).chain(bridge(end, old_end, step)));
        Self { new: lines::divided(&new, step), old }
    }

    /// It goes clockwise round what is gained, and the other way round what is lost. Both lines are first moved `inset`
    /// into the liquid.
    pub fn between(&self, inset: f64) -> Vec<Point> {
        let [old, new] = [&self.old, &self.new].map(|points| {
            let line = Polyline::new(points.clone(), false);
            Vec::from_iter(points.iter().enumerate().map(|(index, &at)| at - normal(&line, index, 2) * inset))
        });
        new.into_iter().chain(old.into_iter().rev()).collect()
    }

    /// Points of the old line, each with where it goes. The two are matched by length, in as many steps as the longer has.
    pub fn pairs(&self) -> impl Iterator<Item = (Point, Point)> + use<> {
        let count = self.old.len().max(self.new.len()).max(2);
        let [old, new] = [&self.old, &self.new].map(|points| Polyline::new(points.clone(), false).resampled(count));
        old.into_iter().zip(new)
    }
}
