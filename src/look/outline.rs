//! The boundary of a body of liquid, split into where it meets air and where it lies against a solid.

use kurbo::{Point, Vec2};

use super::solids::SolidField;
use crate::geom::contour::{self, Crossing};
use crate::geom::fair::{Knot, fair};
use crate::geom::field::Field;
use crate::geom::{fit::direction, polyline::Polyline};

/// Taken from the field inside solids, so that a contour stops on the last open node and never slips through a wall.
const SOLID_DEPTH: f32 = 1e5;
/// Air against a wall that is thinner than this fraction of a pit is only the gap that particles leave there.
const SLIVER: f64 = 0.1;
/// A pit's outline is no longer than this many of its widths.
const PIT_LENGTH: f64 = 4.0;
/// Two walls face each other if the cosine between the ways into them is less than this.
const FACING: f64 = -0.5;
/// A closed line has at least this many points, and a smoothing length is at most one part in this many of a line.
const MIN_LOOP_POINTS: usize = 32;
const MAX_SMOOTHING_PARTS: f64 = 16.0;

/// A closed line, clockwise round liquid. In its sections, air and wall take turns.
pub struct LiquidOutline {
    pub sections: Vec<Section>,
    /// As traced; negative for a hole.
    pub area: f64,
}

pub struct Section {
    /// Closed if it is the whole outline.
    pub line: Polyline,
    pub on_wall: bool,
}

/// The outlines of where `field` is above `level`.
/// Pits of air against a wall are filled, up to `pit` across.
pub fn trace(field: &Field, level: f32, walls: &SolidField, pit: f64) -> Vec<LiquidOutline> {
    let mut cut = field.clone();
    cut.values.iter_mut().zip(&walls.open.values).for_each(|(value, open)| *value -= (1.0 - open) * SOLID_DEPTH);
    let on_wall = |&Crossing { at, outside }: &Crossing| {
        let gap = walls.clearance.values[outside];
        walls.open.values[outside] == 0.0 || (f64::from(gap) < SLIVER * pit && gap + 0.01 < walls.clearance.at(at))
    };
    let places = |run: &[Crossing]| run.iter().map(|crossing| crossing.at).collect::<Vec<_>>();
    let is_pit = |run: &[Crossing]| {
        let [one, other] = [run[0], run[run.len() - 1]].map(|end| walls.tucked(end.at, Vec2::ZERO).1);
        let is_short = run.len() as f64 * field.lattice.step <= PIT_LENGTH * pit;
        // A surface between two walls that face each other is no pit, however short.
        !on_wall(&run[0])
            && is_short
            && one.dot(other) > FACING
            && (-pit * pit..=0.0).contains(&contour::area(&places(run)))
    };
    let start_on_a_change = |contour: &mut Vec<Crossing>| {
        let change = contour.iter().position(|crossing| on_wall(crossing) != on_wall(&contour[0]));
        contour.rotate_left(change.unwrap_or(0));
        change.is_some()
    };
    let outline = |mut contour: Vec<Crossing>| {
        if start_on_a_change(&mut contour) {
            let runs = contour.chunk_by(|one, other| on_wall(one) == on_wall(other));
            contour = runs.filter(|run| !is_pit(run)).flatten().copied().collect();
        }
        let closed = !start_on_a_change(&mut contour);
        let section =
            |run: &[Crossing]| Section { line: Polyline::new(places(run), closed), on_wall: on_wall(&run[0]) };
        let sections = contour.chunk_by(|one, other| on_wall(one) == on_wall(other)).map(section).collect();
        LiquidOutline { sections, area: contour::area(&places(&contour)) }
    };
    contour::trace(&cut, level).into_iter().map(outline).collect()
}

impl LiquidOutline {
    /// Whether it is a hole of air smaller than `area`, rather than one round an obstacle.
    pub fn is_bubble(&self, area: f64) -> bool {
        (-area..=0.0).contains(&self.area) && !self.sections.iter().any(|section| section.on_wall)
    }

    /// The sections that meet air.
    pub fn surfaces(&mut self) -> impl Iterator<Item = &mut Polyline> {
        self.sections.iter_mut().filter(|section| !section.on_wall).map(|section| &mut section.line)
    }

    /// Closes the gap to the solids: sections along them sink in, and surfaces run straight on until they do too.
    pub fn tuck_into(&mut self, walls: &SolidField) {
        for Section { line: Polyline { points, closed }, on_wall } in &mut self.sections {
            let last = points.len() - 1;
            if *on_wall {
                points.extend(closed.then_some(points[0]));
                *points = walls.tucked_line(points);
            } else if !*closed {
                let run_on =
                    |end: usize, inner: usize| walls.tucked(points[end], direction(points[end] - points[inner])).0;
                let ends = [run_on(0, last.min(2)), run_on(last, last.saturating_sub(2))];
                points.insert(0, ends[0]);
                points.push(ends[1]);
            }
        }
    }

    pub fn points(&self) -> Vec<Point> {
        self.sections.iter().flat_map(|section| &section.line.points).copied().collect()
    }
}

/// Points about `step` apart along `line`, more closely on a small loop, and the distance between them.
pub fn evenly(line: &Polyline, step: f64) -> (Vec<Point>, f64) {
    let length = line.length();
    let pieces = ((length / step).ceil() as usize).max(if line.closed { MIN_LOOP_POINTS } else { 1 });
    let mut points = line.resampled(pieces + 1);
    points.truncate(pieces + usize::from(!line.closed));
    (points, (length / pieces as f64).max(1e-6))
}

/// Smooths out the bends of `line` that are shorter than about `length`.
pub fn smooth(line: &mut Polyline, step: f64, length: f64) {
    let (points, step) = evenly(line, step);
    let stiffness = (length / step).min(points.len() as f64 / MAX_SMOOTHING_PARTS);
    let knots: Vec<Knot> = points.into_iter().map(|at| Knot { at, grip: 1.0, stiffness }).collect();
    line.points = fair(&knots, line.closed);
}
