//! The tapered lines inside a mass: where one puff overlaps another, and where a lobe runs on past its crease.

use glam::Vec2;
use kurbo::BezPath;

use super::Dials;
use super::brush::Bead;
use super::figure::Figure;
use crate::geom::ease::smoothstep_between as ease;
use crate::geom::field::Field;
use crate::geom::{contour, fit};
use crate::stage::space::{narrow, widen};

/// An overlap line has tapered away this many radii inside what lies behind it.
const RUN: [f32; 2] = [0.3, 0.75];
/// Widths are averaged over this many radii each way, and then this much is taken off, so that no stub is left.
const EVENING: f32 = 0.16;
const STUB: f32 = 0.32;
/// Nothing thinner than this is drawn, in pixels.
const HAIR: f32 = 0.12;

/// A line that a puff could have. Each point has how far it is in plain sight, and how much of the line it wants.
struct Edge<'a> {
    figure: &'a Figure,
    points: Vec<(Vec2, f32, f32)>,
    is_rim: bool,
}

#[derive(Default)]
pub struct Overlaps<'a>(Vec<Edge<'a>>);

impl<'a> Overlaps<'a> {
    /// `cover` is the distance inside the puffs before it.
    pub fn add(&mut self, figure: &'a Figure, body: &Field, cover: &Field) {
        let sight = |at: Vec2| -cover.at(widen(at));
        let arc = Vec2::from_angle(figure.pick(70, 0.0, 7.0) + figure.angle);
        for crossings in contour::trace(body, 0.0) {
            let mut points = Vec::from_iter(crossings.iter().map(|crossing| narrow(crossing.at)));
            points.dedup_by(|one, other| one.distance(*other) < 0.8 * body.lattice.step as f32);
            // An arc on the lit side is kept even deep in the mass, where light lies on light.
            let wanted = |at: Vec2| {
                let way = (at - figure.at).normalize_or_zero();
                ease(0.1, 0.9, way.dot(0.75 * figure.sunward + 0.35 * arc))
                    * ease(0.3, 0.0, figure.wear)
                    * ease(0.6, 1.5, figure.radius / figure.scale).mul_add(0.6, 0.4)
            };
            let points = points.into_iter().map(|at| (at, sight(at), 0.8 * wanted(at))).collect();
            self.0.push(Edge { figure, points, is_rim: true });
        }
        // The biggest lobes curl on into the puff, all the same way, which shows the roll.
        for (lobe, salt) in figure.lobes.iter().zip(80..).skip(1) {
            let length = ease(0.37, 0.5, lobe.radius / figure.radius)
                * ease(14.0, 30.0, lobe.radius)
                * figure.pick(salt, 0.7, 1.7);
            let outward = (lobe.at - figure.at).normalize_or(Vec2::X);
            let point = |t: f32| {
                let way = Vec2::from_angle(figure.hand * (0.6 + t * (0.7 + length))).rotate(outward);
                let at = lobe.at + lobe.edge(way) * (1.0 - 0.25 * t * t * t);
                let inside = body.at(widen(at)) + 1.0;
                (
                    at,
                    sight(at).min(inside),
                    length.min(1.0) * (0.25 + 2.0 * t.sqrt() * (1.0 - t)) * ease(0.25, 0.0, figure.wear),
                )
            };
            if length > 0.0 {
                let points = (0..=20_u8).map(|index| point(f32::from(index) / 20.0)).collect();
                self.0.push(Edge { figure, points, is_rim: false });
            }
        }
    }

    /// `cover` is the distance inside them all.
    pub fn strokes(&self, cover: &Field, dials: &Dials) -> BezPath {
        let mut path = BezPath::new();
        for Edge { figure, points, is_rim } in self.0.iter().filter(|edge| edge.points.len() > 3) {
            let (count, line) = (points.len(), figure.line(dials));
            let run = figure.radius * figure.pick(71, RUN[0], RUN[1]) * (1.0 - 0.7 * ease(0.0, 0.4, figure.wear));
            let wanted = Vec::from_iter(points.iter().map(|&(at, sight, wanted)| {
                let shown = if *is_rim { wanted.max(ease(run, 0.0, cover.at(widen(at)))) } else { wanted };
                shown * ease(-0.5 * line, 0.5 * line, sight)
            }));
            let reach = if *is_rim {
                ((EVENING * figure.radius / cover.lattice.step as f32) as usize).min(count / 3)
            } else {
                0
            };
            let bead = |index: usize| {
                let (at, sight, _) = points[index];
                let mean = (0..=2 * reach).map(|near| wanted[(index + count + near - reach) % count]).sum::<f32>();
                let width = (mean / (2 * reach + 1) as f32 - STUB) / (1.0 - STUB);
                let width = 0.42 * line * width.min(1.0) * ease(-0.5 * line, 0.0, sight);
                // It lies just outside the edge, as the outline that it continues does.
                let way = points[(index + 1).min(count - 1)].0 - points[index.saturating_sub(1)].0;
                let outward = way.normalize_or_zero().perp() * if *is_rim { -1.0 } else { -figure.hand };
                (at + outward * (0.8 * width), if cover.at(widen(at)) > 0.1 * line || !is_rim { width } else { 0.0 })
            };
            let mut beads = Vec::from_iter((0..count).map(bead));
            if *is_rim {
                let start = beads.iter().position(|bead| bead.1 < HAIR).unwrap_or(0);
                beads.rotate_left(start);
                beads.push(beads[0]);
            }
            add_strokes(&mut path, &beads);
        }
        path
    }
}

/// Adds each run of `beads` that has any width, as a shape that is pointed where the run ends.
pub fn add_strokes(path: &mut BezPath, beads: &[Bead]) {
    let mut start = 0;
    for run in beads.chunk_by(|one, other| (one.1 > HAIR) == (other.1 > HAIR)) {
        let (first, last) = (start.max(1) - 1, (start + run.len()).min(beads.len() - 1));
        start += run.len();
        if run.len() < 3 || run.iter().all(|bead| bead.1 < 2.5 * HAIR) {
            continue;
        }
        let side = |index: usize, side: f32| {
            let way = beads[(index + 1).min(last)].0 - beads[index.max(first + 1) - 1].0;
            let width = if beads[index].1 > HAIR { beads[index].1 } else { 0.0 };
            widen(beads[index].0 + way.normalize_or_zero().perp() * (side * width))
        };
        let there = (first..=last).map(|index| side(index, -1.0));
        fit::add_loop(path, &Vec::from_iter(there.chain((first..=last).rev().map(|index| side(index, 1.0)))), 0.1);
    }
}
