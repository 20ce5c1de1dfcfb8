//! The boundary of a body of liquid, split into where it meets air and where it lies against a solid.

use kurbo::{Point, Vec2};

use super::solids::Walls;
use crate::geom::contour::{self, Crossing};
use crate::geom::fair::{Knot, fair};
use crate::geom::field::Field;
use crate::geom::{fit::direction, polyline::Polyline};

/// A closed line, clockwise round liquid. In its stretches, air and wall take turns.
pub struct Outline {
    pub stretches: Vec<Stretch>,
    /// As traced; negative for a hole.
    pub area: f64,
}

pub struct Stretch {
    /// Closed if it is the whole outline.
    pub line: Polyline,
    pub on_wall: bool,
}

/// The outlines of where `field` is above `level`.
/// Pits of air against a wall are filled, up to `pit` across.
pub fn trace(field: &Field, level: f32, walls: &Walls, pit: f64) -> Vec<Outline> {
    // Far below the level, so that a contour stops on the last open node, and never slips through a wall's diagonal.
    let mut cut = field.clone();
    cut.values.iter_mut().zip(&walls.open.values).for_each(|(value, open)| *value -= (1.0 - open) * 1e5);
    let on_wall = |&Crossing { at, outside }: &Crossing| {
        // A sliver of air between the liquid and a wall is only the room that particles leave it.
        let gap = walls.clearance.values[outside];
        walls.open.values[outside] == 0.0 || (f64::from(gap) < 0.1 * pit && gap + 0.01 < walls.clearance.at(at))
    };
    let places = |run: &[Crossing]| run.iter().map(|crossing| crossing.at).collect::<Vec<_>>();
    let is_pit = |run: &[Crossing]| {
        let [one, other] = [run[0], run[run.len() - 1]].map(|end| walls.tucked(end.at, Vec2::ZERO).1);
        let is_short = run.len() as f64 * field.lattice.step <= 4.0 * pit;
        // A surface between two walls that face each other is no pit, however short.
        !on_wall(&run[0])
            && is_short
            && one.dot(other) > -0.5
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
        let stretch =
            |run: &[Crossing]| Stretch { line: Polyline::new(places(run), closed), on_wall: on_wall(&run[0]) };
        let stretches = contour.chunk_by(|one, other| on_wall(one) == on_wall(other)).map(stretch).collect();
        Outline { stretches, area: contour::area(&places(&contour)) }
    };
    contour::trace(&cut, level).into_iter().map(outline).collect()
}

impl Outline {
    /// Whether it is a hole of air smaller than `area`, rather than one round an obstacle.
    pub fn is_bubble(&self, area: f64) -> bool {
        (-area..=0.0).contains(&self.area) && !self.stretches.iter().any(|stretch| stretch.on_wall)
    }

    /// The stretches that meet air.
    pub fn surfaces(&mut self) -> impl Iterator<Item = &mut Polyline> {
        self.stretches.iter_mut().filter(|stretch| !stretch.on_wall).map(|stretch| &mut stretch.line)
    }

    /// Closes the gap to the solids: stretches along them sink in, and surfaces run straight on until they do too.
    pub fn tuck_into(&mut self, walls: &Walls) {
        for Stretch { line: Polyline { points, closed }, on_wall } in &mut self.stretches {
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
        self.stretches.iter().flat_map(|stretch| &stretch.line.points).copied().collect()
    }
}

/// Points about `step` apart along `line`, more closely on a small loop, and the distance between them.
pub fn evenly(line: &Polyline, step: f64) -> (Vec<Point>, f64) {
    let length = line.length();
    let pieces = ((length / step).ceil() as usize).max(if line.closed { 32 } else { 1 });
    let mut points = line.resampled(pieces + 1);
    points.truncate(pieces + usize::from(!line.closed));
    (points, (length / pieces as f64).max(1e-6))
}

/// Irons out the bends of `line` that are shorter than about `length`.
pub fn smooth(line: &mut Polyline, step: f64, length: f64) {
    let (points, step) = evenly(line, step);
    let stiffness = (length / step).min(points.len() as f64 / 16.0);
    let knots: Vec<Knot> = points.into_iter().map(|at| Knot { at, grip: 1.0, stiffness }).collect();
    line.points = fair(&knots, line.closed);
}
