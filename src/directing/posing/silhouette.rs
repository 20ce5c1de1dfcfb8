//! Makes one clean outline of whatever was drawn, and roots it in its pool.

use kurbo::{ParamCurve, Point, QuadBez, Rect};

use super::outline::{Outline, VERTICES};
use super::raster;
use super::survey::Pool;
use crate::geom::contour;
use crate::geom::field::Lattice;
use crate::geom::polyline::Polyline;
use crate::geom::sites::bounds_of;
use crate::stage::space::{narrow, widen};

/// How far below the level an outline's root lies, in cells.
pub const ROOT: f32 = 4.0;
/// A drawing is traced on a lattice with this many steps across it, from at most this many points.
const STEPS: f64 = 300.0;
const MOST_POINTS: usize = 1500;
/// It is traced this many steps outside its line, which keeps the lobes of a figure of eight together.
const MARGIN: f64 = 0.75;
/// A line whose ends are this fraction of its length apart was meant to be closed.
const NEARLY_CLOSED: f64 = 0.15;
/// With no pool to stand in, one is closed across its ends up to this fraction. Past that it is a band, whose
/// half-width is this fraction of its length.
const ARCHED: f64 = 0.36;
const BAND: f64 = 0.045;
/// A closed shape this fraction of its size above a pool, or this many cells, was meant to stand in it.
const NEARLY_TOUCHING: (f32, f32) = (0.12, 3.0);
/// Its underside is where the cosine between its normal and down is above this.
const UNDERSIDE: f32 = 0.75;
/// An open line that ends no deeper under the level than this fraction of its size has only overshot.
const OVERSHOOT: f64 = 0.04;
/// An open line's end is led to the level over this many times its height.
const SKIRT: f64 = 2.0;

/// The outline of `line`. Whatever lies outside `clip` is pressed on to it.
pub fn of(line: &Polyline, pool: Option<Pool>, clip: Rect) -> Outline {
    let line = clipped(line, clip);
    let outline = match pool {
        Some(pool) if is_surface(&line, pool) => under(&surface(line.points, pool.level.into()), pool.level.into()),
        Some(pool) => rooted(traced(&line.points), pool),
        None => traced(&line.points),
    };
    outline.with_tips(pool)
}

/// The same for a material that has no pools. A line that is nowhere near closed is a tapered band.
pub fn in_air(line: &Polyline, clip: Rect) -> Outline {
    const POINTS: usize = 96;
    let line = clipped(line, clip);
    if line.closed || line.points[0].distance(line.points[line.points.len() - 1]) <= ARCHED * line.length() {
        return traced(&line.points).with_tips(None);
    }
    let (points, width) =
        (line.resampled(POINTS), (BAND * line.length()).min(2.0 * BAND * bounds_of([&line]).size().max_side()));
    let beside = |index: usize, side: f64| {
        let (way, t) =
            (points[(index + 2).min(POINTS - 1)] - points[index.saturating_sub(2)], index as f64 / (POINTS - 1) as f64);
        points[index]
            + way.turn_90() * (side * width * libm::pow(4.0 * t * (1.0 - t), 0.7) / way.hypot2().sqrt().max(1e-9))
    };
    let sides = (0..POINTS).map(|index| beside(index, 1.0)).chain((0..POINTS).rev().map(|index| beside(index, -1.0)));
    traced(&Vec::from_iter(sides)).with_tips(None)
}

/// `line`, with whatever lies outside `clip` pressed on to it.
pub fn clipped(line: &Polyline, clip: Rect) -> Polyline {
    const PIECES: u8 = 64;
    let cut = |(a, b): (Point, Point)| {
        let pieces = if clip.contains(a) && clip.contains(b) { 1 } else { PIECES };
        (0..=pieces).map(move |piece| a.lerp(b, f64::from(piece) / f64::from(pieces)))
    };
    let press = |at: Point| Point::new(at.x.clamp(clip.x0, clip.x1), at.y.clamp(clip.y0, clip.y1));
    let mut clipped = Polyline::new(line.segments().flat_map(cut).map(press).collect(), line.closed);
    clipped.points.dedup();
    if clipped.points.len() > MOST_POINTS {
        clipped.points = clipped.resampled(MOST_POINTS);
    }
    clipped
}

/// Whether it is open, and has an end near enough to the pool to be part of its surface.
fn is_surface(line: &Polyline, pool: Pool) -> bool {
    let (ends, size) = ([line.points[0], line.points[line.points.len() - 1]], bounds_of([line]).size().max_side());
    let is_open = !line.closed && ends[0].distance(ends[1]) > NEARLY_CLOSED * line.length();
    is_open && f64::from(pool.level) - ends[0].y.max(ends[1].y) < 0.5 * size
}

/// An open line from left to right, with both its ends on the level.
fn surface(mut points: Vec<Point>, level: f64) -> Vec<Point> {
    const SKIRT_POINTS: u8 = 12;
    if points[0].x > points[points.len() - 1].x {
        points.reverse();
    }
    let overshoot = OVERSHOOT * bounds_of([&Polyline::new(points.clone(), false)]).size().max_side();
    for outwards in [1.0, -1.0] {
        let end = points[points.len() - 1];
        let shore = points.iter().rposition(|point| point.y < level).filter(|_| end.y >= level).map(|index| {
            let (above, below) = (points[index], points[index + 1]);
            (index, above.lerp(below, (level - above.y) / (below.y - above.y)))
        });
        let is_shallow = |from: usize| points[from..].iter().all(|point| point.y < level + overshoot);
        match shore {
            // A line that dives in has gone too far. One that slopes in, and goes deep, is a trough.
            Some((index, shore)) if is_shallow(index) || end.y - level > outwards * (end.x - shore.x) => {
                points.truncate(index + 1);
                points.push(shore);
            }
            _ => {
                let run = outwards * SKIRT * (end.y - level).abs();
                let skirt = QuadBez::new(end, (end.x + run / 3.0, level).into(), (end.x + run, level).into());
                points.extend((1..=SKIRT_POINTS).map(|step| skirt.eval(f64::from(step) / f64::from(SKIRT_POINTS))));
            }
        }
        points.reverse();
    }
    points
}

/// The outline of what lies under a `surface`.
fn under(surface: &[Point], level: f64) -> Outline {
    let line = Polyline::new(surface.to_vec(), false);
    let (bounds, ends) = (bounds_of([&line]), [surface[surface.len() - 1], surface[0]]);
    let root = ends.map(|end| Point::new(end.x, bounds.y1.max(level) + f64::from(ROOT)));
    let mut outline = traced(&[surface, &root].concat());
    let near = (2.0 * bounds.size().max_side() / STEPS).min(0.5 * f64::from(ROOT));
    for vertex in &mut outline.0 {
        let is_drawn = line.segments().any(|ends| raster::squared_distance(widen(vertex.at), ends) < near * near);
        vertex.carving = f32::from(is_drawn);
    }
    outline
}

/// The outer edge of all that the closed line through `points` goes round, whichever way and however often.
fn traced(points: &[Point]) -> Outline {
    let line = Polyline::new(points.to_vec(), true);
    let bounds = bounds_of([&line]);
    let step = bounds.size().max_side().max(1.0) / STEPS;
    let lattice = Lattice::covering(bounds.inset(2.0 * step), step);
    let mut depth = raster::distance(line.segments(), lattice, 2.0 * step);
    let turns = raster::winding(points, lattice).values;
    depth.values.iter_mut().zip(turns).filter(|(_, turns)| *turns == 0).for_each(|(depth, _)| *depth = -*depth);
    let contours = contour::trace(&depth, -(MARGIN * step) as f32);
    let contours = contours.iter().map(|contour| Vec::from_iter(contour.iter().map(|crossing| crossing.at)));
    let largest = contours.max_by(|one, other| contour::area(one).total_cmp(&contour::area(other)));
    let grown = Outline::through(largest.as_deref().unwrap_or(points));
    let mut outline = grown.clone();
    for (index, vertex) in outline.0.iter_mut().enumerate() {
        vertex.at -= grown.outward(index) * narrow(Point::new(MARGIN * step, MARGIN * step));
    }
    outline
}

/// The same with its underside sunk, wherever that touches the pool. If it touches nowhere, then where it nearly does.
fn rooted(mut outline: Outline, pool: Pool) -> Outline {
    let gap = (NEARLY_TOUCHING.0 * outline.size()).max(NEARLY_TOUCHING.1);
    let depth = |index: usize| Pool::depth(Some(pool), outline.at(index));
    let faces_down = |index: usize| outline.outward(index).y > UNDERSIDE;
    let is_footing = |index: usize| depth(index) >= 0.0 || depth(index) > -gap && faces_down(index);
    let Some(first) = (0..VERTICES).find(|&index| !is_footing(index)) else { return outline };
    let round = Vec::from_iter(first..first + VERTICES);
    let runs = round.chunk_by(|&one, &next| is_footing(one) == is_footing(next)).filter(|run| is_footing(run[0]));
    let soles = runs.filter_map(|run| {
        let mut downward = run.iter().copied().filter(|&index| faces_down(index));
        Some(downward.next()?..downward.next_back()? + 1)
    });
    let (mut touching, others): (Vec<_>, Vec<_>) =
        soles.partition(|sole| sole.clone().any(|index| depth(index) > -1.0));
    if touching.is_empty() {
        touching.extend(others.into_iter().max_by_key(|sole| sole.len()));
    }
    for index in touching.into_iter().flatten() {
        let at = &mut outline.0[index % VERTICES].at;
        at.y = at.y.max(pool.level + ROOT);
    }
    outline.evenly(VERTICES)
}
