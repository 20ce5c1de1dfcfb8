//! Smooths an outline, most where the water is calm, and pins its tips so that they stay sharp.

use kurbo::{Point, Vec2};

use super::dials::Dials;
use super::flow::FlowField;
use super::surface::normals;
use crate::geom::fair::{Knot, fair};
use crate::geom::{fit::direction, polyline::Polyline};
use crate::look::outline;
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// Bends shorter than the smoothing length are taken out. A turn is 0 on a straight, 2 on a hairpin, and negative
    /// in a hollow.
    SMOOTHING: SmoothingSettings {
        /// A point's turn is measured between points this far to either side, and its slope between the next.
        short_arm: f64 = 17.0,
        long_arm: f64 = 45.0,
        /// An arm spans at least this many points, and at most one part in this many of the line.
        min_arm_points: isize = 2,
        max_arm_parts: isize = 8,
        /// By speed.
        moving: Smoothstep = Smoothstep(60.0, 350.0),
        /// By the cosine of the slope.
        level: Smoothstep = Smoothstep(0.96, 0.995),
        /// The smoothing length from rest to moving, on a slope and on a level surface.
        sloping_length: Lerp = Lerp(15.0, 26.0),
        level_length: Lerp = Lerp(70.0, 40.0),
        /// A factor on it, by `smoothness`.
        dial: Lerp = Lerp(0.4, 1.6),
        /// Shorter in a target or a sculpt, so that its shape reads, and in a sharp turn.
        gathered_length: f64 = 11.0,
        sharp_length: f64 = 7.5,
        sharp: Smoothstep = Smoothstep(0.7, 1.5),
        /// It is at most one part in this many of a closed line, and of an open one.
        closed_parts: f64 = 20.0,
        open_parts: f64 = 5.0,
    }
}

settings! {
    /// Smoothing takes out ripples, never shapes: a lobe that it flattened would spring back as it broke off.
    STRAY: StraySettings {
        /// How far a point may move: the sum of a term for the flow's coverage there, and one for the room round it.
        covered: Smoothstep = Smoothstep(0.03, 0.3),
        thin: Lerp = Lerp(0.9, 4.5),
        roomy: f64 = 6.0,
        /// Room is the coverage this far inside, less that as far outside.
        reach: f64 = 20.0,
        room: Smoothstep = Smoothstep(0.6, 1.0),
        /// A point that strays n times too far is held n times as hard, and so are those beside it, by this much
        /// less for each step.
        falloff: f64 = 0.75,
        passes: usize = 2,
    }
}

settings! {
    /// A tip is a thin end of moving liquid. A notch is the end of a slit, or the hollow where two strands cross.
    TIP: TipSettings {
        /// Either turns by at least this, and by more than this many points to each side.
        min_turn: f64 = 0.5,
        neighbours: isize = 7,
        /// By `smoothness`, the turn at which a tip begins; and how much more makes it whole.
        turn: Lerp = Lerp(1.25, 1.7),
        turn_range: f64 = 0.3,
        /// By the turn between the long arms. Pinning wide corners would make liquid look like broken glass.
        narrow: Smoothstep = Smoothstep(1.25, 1.65),
        /// By the cosine between the way that it points and its motion.
        along_motion: Smoothstep = Smoothstep(0.25, 0.55),
        /// By impact: churning liquid has no points.
        unstruck: Smoothstep = Smoothstep(450.0, 200.0),
        /// By the length of an open line: a speck on a wall is a round bead.
        long_line: Smoothstep = Smoothstep(150.0, 350.0),
        /// A notch, by its nearness to a crossing and by its turn.
        notch_nearness: Smoothstep = Smoothstep(0.7, 1.0),
        notch_turn: Smoothstep = Smoothstep(0.5, 0.7),
        /// How far a tip is drawn out at full `stretch`, and a notch in.
        extension: f64 = 10.0,
        notch_extension: f64 = 2.0,
        /// How much harder than other points it holds its place.
        grip: f64 = 8.0,
        /// This many points to each side lose this much grip and take this stiffness, to run straight into the tip.
        side_points: isize = 4,
        side_slack: f64 = 0.9,
        side_stiffness: f64 = 5.0,
    }
}

settings! {
    /// The ends of a film stay where they are on its wall. Those of a long, level surface may slide.
    END: EndSettings {
        grip: f64 = 30.0,
        /// By the cosine of the slope over this many points.
        steep: Smoothstep = Smoothstep(0.8, 0.6),
        points: isize = 3,
        /// By the number of points in the line.
        short: Smoothstep = Smoothstep(30.0, 12.0),
    }
}

/// A line of evenly spaced points. An index past an end wraps round, or stops there if the line is open.
struct EvenLine {
    points: Vec<Point>,
    stride: f64,
    closed: bool,
}

impl EvenLine {
    fn count(&self) -> isize {
        self.points.len() as isize
    }

    fn wrap(&self, index: isize) -> usize {
        match index {
            _ if (0..self.count()).contains(&index) => index as usize,
            _ if self.closed => index.rem_euclid(self.count()) as usize,
            _ => index.clamp(0, self.count() - 1) as usize,
        }
    }

    fn point(&self, index: isize) -> Point {
        self.points[self.wrap(index)]
    }

    /// The directions in which it arrives at `index` from `reach` before, and leaves for `reach` after.
    fn arms(&self, index: isize, reach: f64) -> [Vec2; 2] {
        let longest = (self.count() / SMOOTHING.max_arm_parts).max(SMOOTHING.min_arm_points);
        let (steps, here) =
            (((reach / self.stride) as isize).clamp(SMOOTHING.min_arm_points, longest), self.point(index));
        [direction(here - self.point(index - steps)), direction(self.point(index + steps) - here)]
    }
}

/// 0 where an arm has no length, as at an end.
fn turn_between([one, other]: [Vec2; 2]) -> f64 {
    (other - one).length().copysign(one.cross(other)) * one.hypot2() * other.hypot2()
}

/// `crossed` is 1 where two strands cross, and 0 far from there. `reshaped` is 1 where a sculpt has shaped the line.
pub fn smooth(
    line: &mut Polyline,
    flow: &FlowField,
    crossed: impl Fn(Point) -> f64,
    reshaped: impl Fn(Point) -> f64,
    dials: &Dials,
) {
    let (points, stride) = outline::evenly(line, dials.stride());
    let even = EvenLine { points, stride, closed: line.closed };
    let (count, unit) = (even.count(), dials.unit);
    let turns: Vec<f64> = (0..count).map(|index| turn_between(even.arms(index, SMOOTHING.short_arm * unit))).collect();
    let max_stiffness = count as f64 / if line.closed { SMOOTHING.closed_parts } else { SMOOTHING.open_parts };
    let is_long = TIP.long_line.at(count as f64 * stride / unit).max(f64::from(line.closed));

    let knot = |index: isize| {
        let (at, turn) = (even.point(index), turns[index as usize]);
        let sample = flow.at(at);
        let moving = SMOOTHING.moving.at(dials.speed(sample.velocity));
        let [one, other] = even.arms(index, SMOOTHING.long_arm * unit);
        let level = SMOOTHING.level.at(one.cross(dials.up()).min(other.cross(dials.up())).abs());
        let length = Lerp(SMOOTHING.sloping_length.at(moving), SMOOTHING.level_length.at(moving)).at(level);
        let length = Lerp(length * SMOOTHING.dial.at(dials.smoothness), SMOOTHING.gathered_length)
            .at(sample.gathered.max(reshaped(at)));
        let length = Lerp(length, SMOOTHING.sharp_length).at(SMOOTHING.sharp.at(turn.abs()));

        let beside = |by: isize| turns[even.wrap(index + by)] * turn.signum();
        let is_peak = || (1..=TIP.neighbours).all(|by| turn.abs() > beside(-by) && turn.abs() >= beside(by));
        let is_streak = || {
            let least = TIP.turn.at(dials.smoothness);
            let is_sharp = Smoothstep(least, least + TIP.turn_range).at(turn.abs());
            let along_motion = TIP.along_motion.at(direction(one - other).dot(direction(sample.velocity)).abs());
            let narrow = TIP.narrow.at(turn_between([one, other]) * turn.signum());
            is_sharp * narrow * moving * along_motion * is_long * TIP.unstruck.at(sample.impact / unit)
        };
        let tip = match turn {
            _ if turn.abs() < TIP.min_turn || !is_peak() => 0.0,
            ..0.0 => is_streak().max(TIP.notch_nearness.at(crossed(at)) * TIP.notch_turn.at(-turn)),
            _ => is_streak(),
        };
        let [one, other] = even.arms(index, SMOOTHING.short_arm * unit);
        let extension = if turn > 0.0 { TIP.extension * dials.stretch } else { TIP.notch_extension };
        Knot {
            at: at + direction(one - other) * (tip * unit * extension),
            grip: 1.0 + TIP.grip * tip,
            stiffness: (length * unit / stride).min(max_stiffness) * (1.0 - tip),
        }
    };
    let mut knots: Vec<Knot> = (0..count).map(knot).collect();
    straighten_sides(&mut knots, &even, max_stiffness);
    if !line.closed {
        pin_ends(&mut knots, &even, dials.up());
    }
    line.points = fair_closely(knots, &even, flow, unit);
}

/// Fairs the line, and again with a firmer hold on the points that strayed too far from it.
fn fair_closely(mut knots: Vec<Knot>, line: &EvenLine, flow: &FlowField, unit: f64) -> Vec<Point> {
    let normals: Vec<Vec2> = normals(&line.points, line.closed).collect();
    let allowed = |(&at, &normal): (&Point, &Vec2)| {
        let coverage = |out: f64| flow.at(at + normal * (out * unit)).coverage;
        let room = STRAY.room.at(coverage(-STRAY.reach) - coverage(STRAY.reach));
        (STRAY.thin.at(STRAY.covered.at(coverage(0.0))) + STRAY.roomy * room) * unit
    };
    let allowed: Vec<f64> = line.points.iter().zip(&normals).map(allowed).collect();
    let mut points = fair(&knots, line.closed);
    for _ in 0..STRAY.passes {
        let excess = |index: usize| (points[index] - knots[index].at).dot(normals[index]).abs() / allowed[index] - 1.0;
        let mut excesses: Vec<f64> = (0..knots.len()).map(|index| excess(index).max(0.0)).collect();
        if excesses.iter().all(|&excess| excess == 0.0) {
            break;
        }
        // Twice round, so that it spreads past the start of a closed line.
        let indices = 0..line.count() * if line.closed { 2 } else { 1 };
        for (index, from) in indices.clone().map(|index| (index, -1)).chain(indices.rev().map(|index| (index, 1))) {
            let (index, from) = (line.wrap(index), line.wrap(index + from));
            excesses[index] = excesses[index].max(STRAY.falloff * excesses[from]);
        }
        for (knot, excess) in knots.iter_mut().zip(excesses) {
            knot.grip *= 1.0 + excess;
            knot.stiffness /= (1.0 + excess).sqrt().sqrt();
        }
        points = fair(&knots, line.closed);
    }
    points
}

/// The blur has rounded every tip. Loosening the points beside one lets its sides run straight into it.
fn straighten_sides(knots: &mut [Knot], line: &EvenLine, max_stiffness: f64) {
    for index in 0..line.count() {
        let tip = (knots[index as usize].grip - 1.0) / TIP.grip;
        for near in (1..=TIP.side_points).filter(|_| tip > 0.0).flat_map(|by| [index - by, index + by]) {
            let knot = &mut knots[line.wrap(near)];
            if knot.grip <= 1.0 {
                knot.grip = 1.0 - TIP.side_slack * tip;
                knot.stiffness = Lerp(knot.stiffness, max_stiffness.min(TIP.side_stiffness)).at(tip);
            }
        }
    }
}

fn pin_ends(knots: &mut [Knot], line: &EvenLine, up: Vec2) {
    let last = line.count() - 1;
    for (end, inner) in [(0, END.points), (last, last - END.points)] {
        let level = direction(line.point(inner) - line.point(end)).cross(up).abs();
        knots[end as usize].grip += END.grip * END.steep.at(level).max(END.short.at(line.count() as f64));
    }
}
