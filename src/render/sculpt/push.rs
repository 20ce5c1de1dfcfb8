//! An outline that is pushed, by a brush or to a new line, and how the water behind it follows.

use kurbo::{Point, Rect, Vec2};

use super::edge::Stretch;
use super::lines::{self, nearest};
use crate::geom::ease::smoothstep;
use crate::geom::polyline::Polyline;
use crate::look::corrected::Moved;
use crate::look::tuning::{Smoothstep, settings};
use crate::scene::notes::sculpt::{Sculpt, SculptKind};

settings! {
    /// Lengths are in the brush's radius.
    BRUSH: BrushSettings {
        /// How much it does, by the distance from its stroke.
        falloff: Smoothstep = Smoothstep(1.0, 0.25),
        /// It tapers over this length at each end, so that it leaves no shoulder.
        taper: f64 = 2.0,
        /// At full strength: how far it swells or thins, and the most of a strand's half-width that it takes.
        depth: f64 = 0.4,
        thinnest: f64 = 0.85,
        /// A strand swells by at most this many of its half-widths, so that it keeps its taper.
        fattest: f64 = 1.6,
        /// The lengths over which normals are taken, and over which bumps are smoothed.
        arm: f64 = 0.2,
        smoothing: f64 = 1.3,
        /// The logarithm of the factor on a drop's size.
        growth: f64 = 0.8,
    }
}

settings! {
    /// How far a point is of the water that an edge bounds.
    OWN: OwnSettings {
        /// By its distance outside the old line, in the edge's radii.
        near: Smoothstep = Smoothstep(0.4, 0.12),
        /// By the number of that line's points between it and an end.
        between_ends: Smoothstep = Smoothstep(2.0, 12.0),
    }
}

/// Where an edge is cut back, the water gives way to this many times that depth.
const GIVE: f64 = 2.0;

/// A point of the outline.
struct Pushed {
    at: Point,
    out: Vec2,
    by: Vec2,
    /// How far into the water that is felt.
    depth: f64,
}

pub struct Push {
    points: Vec<Pushed>,
    area: Rect,
    /// A brush's stroke, its radius, and what it does to the size of a drop.
    stroke: Vec<Point>,
    radius: f64,
    growth: f64,
    /// An edge's old line and its new one.
    lines: Vec<[Polyline; 2]>,
}

impl Push {
    pub fn to_line(stretches: &[Stretch], radius: f64) -> Self {
        let points = stretches.iter().flat_map(|stretch| {
            let (old, new): (Vec<Point>, Vec<Point>) = stretch.pairs().unzip();
            let old = Polyline::new(old, false);
            new.into_iter().enumerate().map(move |(index, to)| {
                let (at, by) = (old.points[index], to - old.points[index]);
                let out = lines::normal(&old, index, 2);
                Pushed { at, out, by, depth: radius + GIVE * (-by.dot(out)).max(0.0) }
            })
        });
        let lines = stretches.iter().map(|it| [&it.old, &it.new].map(|points| Polyline::new(points.clone(), false)));
        Self { lines: lines.collect(), ..Self::of(points.collect(), Vec::new(), radius, 0.0) }
    }

    /// `outlines` have their points `step` apart.
    pub fn by_brush(sculpt: &Sculpt, outlines: &[Polyline], step: f64) -> Self {
        let Sculpt { radius, strength, kind, .. } = *sculpt;
        let strokes = sculpt.path.iter().flat_map(|path| Polyline::flatten(path.curves()));
        let strokes = Vec::from_iter(strokes.map(|line| lines::evenly(&line, BRUSH.arm * radius)));
        let stroke = Vec::from_iter(strokes.iter().flat_map(|line| &line.points).copied());
        let near = lines::bounds(stroke.iter().copied()).unwrap_or_default().inset(2.0 * radius);
        let all = Vec::from_iter(outlines.iter().flat_map(|line| &line.points).filter(|at| near.contains(**at)));
        let arm = (BRUSH.arm * radius / step).ceil() as isize;
        let sign = match kind {
            SculptKind::Swell => 1.0,
            SculptKind::Thin => -1.0,
            SculptKind::Smooth | SculptKind::Grab | SculptKind::Edge => 0.0,
        };
        let mut points = Vec::new();
        for line in outlines.iter().filter(|line| line.points.iter().any(|at| near.contains(*at))) {
            let smooth = (sign == 0.0).then(|| lines::smoothed(line, BRUSH.smoothing * radius / step));
            for (index, &at) in line.points.iter().enumerate().filter(|(_, at)| near.contains(**at)) {
                let amount = strokes.iter().map(|line| felt(line, at, radius)).fold(0.0, f64::max);
                let out = lines::normal(line, index, arm.min(line.points.len() as isize / 8).max(1));
                let by = match &smooth {
                    _ if amount == 0.0 => Vec2::ZERO,
                    Some(smooth) => out * (smooth[index] - at).dot(out) * (2.0 * strength).min(1.0),
                    None => {
                        let most =
                            half_width(&all, at, out, step) * if sign > 0.0 { BRUSH.fattest } else { BRUSH.thinnest };
                        out * sign * strength * most.min(BRUSH.depth * radius)
                    }
                };
                points.push(Pushed { at, out, by: by * amount, depth: radius });
            }
        }
        // A stroke that lies deep in the water or out in the air still sizes the drops under it.
        Self::of(points, stroke, radius, sign * strength * BRUSH.growth)
    }

    fn of(points: Vec<Pushed>, stroke: Vec<Point>, radius: f64, growth: f64) -> Self {
        let moving = points.iter().filter(|point| point.by != Vec2::ZERO);
        let areas = moving.map(|&Pushed { at, depth, .. }| Rect::from_points(at, at).inset(depth));
        let area = areas.chain(lines::bounds(stroke.iter().copied()).map(|it| it.inset(radius)));
        let area = area.reduce(|all, one| all.union(one)).unwrap_or_default();
        Self { area, points, stroke, radius, growth, lines: Vec::new() }
    }

    /// Each point of the outline near it, with how far it moves and how deep that is felt.
    pub fn outline(&self) -> impl Iterator<Item = (Point, Vec2, f64)> {
        self.points.iter().map(|point| (point.at, point.by, point.depth))
    }

    /// Inverse distance weighting (Shepard 1968), which is exact on the outline, and dies away with depth. It
    /// doesn't cross the air to another horn.
    pub fn moved(&self, at: Point) -> Option<Moved> {
        if !self.area.contains(at) {
            return None;
        }
        let (mut sum, mut total, mut closeness) = (Vec2::ZERO, f64::MIN_POSITIVE, 0.0_f64);
        for &Pushed { at: point, out, by, depth } in &self.points {
            let squared = point.distance_squared(at);
            if squared < depth * depth {
                let near = (1.0 - squared.sqrt() / depth) * OWN.near.at((at - point).dot(out) / self.radius);
                let weight = (near / (squared + 1.0)).powi(2);
                (sum, total, closeness) = (sum + by * weight, total + weight, closeness.max(near));
            }
        }
        let growth = self.growth * BRUSH.falloff.at(nearest(&self.stroke, at).1 / self.radius);
        let by = self.kept_inside(at, sum / total * smoothstep(closeness));
        Some(Moved { growth, ..Moved::by(by) }).filter(|it| *it != Moved::default())
    }

    /// A mean of motions overshoots where an edge is hollow. Its own water that `by` would take past the line stops on
    /// it, going back no further than it has come. A horn beside it is left alone.
    fn kept_inside(&self, at: Point, by: Vec2) -> Vec2 {
        self.lines.iter().fold(by, |by, [old, new]| {
            let (index, away) = outside(old, at);
            let from_end = index.min(old.points.len() - 1 - index) as f64;
            let own = OWN.near.at(away.length() / self.radius) * OWN.between_ends.at(from_end);
            let past = if own > 0.0 { outside(new, at + by).1 } else { Vec2::ZERO };
            by - past * own * (by.length() / past.length().max(f64::EPSILON)).min(1.0)
        })
    }
}

/// The index of the point of `line` that is nearest to `at`, and the way from there, unless that is into the water.
fn outside(line: &Polyline, at: Point) -> (usize, Vec2) {
    let (index, _) = nearest(&line.points, at);
    let way = at - line.points[index];
    (index, if way.dot(lines::normal(line, index, 1)) > 0.0 { way } else { Vec2::ZERO })
}

/// From 0 to 1, how much a brush does at `at`. The points of its `stroke` are evenly spaced.
fn felt(stroke: &Polyline, at: Point, radius: f64) -> f64 {
    let ((index, gap), length) = (nearest(&stroke.points, at), stroke.length());
    let past = (at - stroke.points[index]).dot(lines::normal(stroke, index, 1).turn_90());
    let along = length * index as f64 / (stroke.points.len() - 1) as f64 + past;
    let from_end = if stroke.closed { length } else { along.min(length - along) };
    BRUSH.falloff.at(gap / radius) * Smoothstep(-radius, (BRUSH.taper * radius).min(0.5 * length)).at(from_end)
}

/// The radius of the largest disc inside the liquid that touches the outline at `at`.
fn half_width(outline: &[&Point], at: Point, out: Vec2, step: f64) -> f64 {
    let across = outline.iter().map(|&&other| at - other).filter(|way| way.dot(out) > step);
    across.map(|way| way.hypot2() / (2.0 * way.dot(out))).fold(f64::INFINITY, f64::min)
}
