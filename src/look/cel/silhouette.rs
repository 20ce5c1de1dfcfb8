//! From the density's lumpy contours to long, simple curves that meet in sharp tips.

use kurbo::{Point, Vec2};

use super::brush::Teardrop;
use super::crossing::Crossings;
use super::dials::{Dials, mix, noise, ramp};
use super::flow::Flow;
use crate::geom::fair::{Knot, fair};
use crate::geom::{contour, fit::direction, polyline::Polyline, random};
use crate::look::outline::{self, Outline};
use crate::look::patch::{Density, Patch};
use crate::look::{Subject, velocity};
use crate::take::record::Particle;

/// The density on the outline. Under a half, so that thin sheets hold together.
pub const LEVEL: f32 = 0.35;
/// Islands and holes shrink away as their areas fall to these, in square units.
const LEAST_ISLAND: f64 = 40.0;
const LEAST_HOLE: f64 = 450.0;

pub fn density(patch: &Patch, subject: &Subject, dials: &Dials, weight: impl Fn(&Particle) -> f32) -> Density {
    let seconds = 0.02 * dials.stretch;
    Density::of(patch, subject, dials.kernel(), |particle: &Particle| (weight(particle), velocity(particle) * seconds))
}

pub fn outlines(density: &Density, flow: &Flow, crossings: &Crossings, dials: &Dials) -> Vec<Outline> {
    let mut outlines = outline::trace(&density.field, LEVEL, &density.walls, 4.0 * dials.kernel().sigma);
    let square = dials.unit.max(dials.spacing / 4.0).powi(2);
    outlines.retain(|outline| !outline.is_bubble(LEAST_HOLE * square) && outline.area.abs() > LEAST_ISLAND * square);
    for outline in &mut outlines {
        let area = outline.area / square;
        for line in outline.surfaces() {
            iron(line, flow, |at| crossings.nearness(at), dials);
            if line.closed && area > 0.0 {
                round_into_gob(line, flow, dials);
                scale(line, ramp(area, 0.0, 4.0 * LEAST_ISLAND).sqrt());
            } else if line.closed {
                scale(line, ramp(-area, LEAST_HOLE, 3.0 * LEAST_HOLE).sqrt());
            }
            boil(line, dials);
        }
    }
    outlines
}

/// Smooths `line`, most where the water is calm. It keeps its corners at the thin tips of moving liquid, and in the
/// hollows where `crossed` is 1.
pub fn iron(line: &mut Polyline, flow: &Flow, crossed: impl Fn(Point) -> f64, dials: &Dials) {
    let (points, stride) = outline::evenly(line, dials.stride());
    let count = points.len() as isize;
    let wrapped = |index: isize| match index {
        _ if (0..count).contains(&index) => index as usize,
        _ if line.closed => index.rem_euclid(count) as usize,
        _ => index.clamp(0, count - 1) as usize,
    };
    let arms = |index: isize, reach: f64| {
        let steps = ((reach * dials.unit / stride) as isize).clamp(2, (count / 8).max(2));
        let here = points[wrapped(index)];
        [direction(here - points[wrapped(index - steps)]), direction(points[wrapped(index + steps)] - here)]
    };
    // From 0 on a straight to 2 on a hairpin, and negative in a hollow.
    let turn_of =
        |[one, other]: [Vec2; 2]| (other - one).length().copysign(one.cross(other)) * one.hypot2() * other.hypot2();
    let turns: Vec<f64> = (0..count).map(|index| turn_of(arms(index, 17.0))).collect();
    let longest = count as f64 / if line.closed { 20.0 } else { 5.0 };

    // A speck on a wall is a round bead.
    let long = ramp(count as f64 * stride / dials.unit, 150.0, 350.0).max(f64::from(line.closed));

    let knot = |index: isize| {
        let (at, turn) = (points[index as usize], turns[index as usize]);
        let motion = flow.at(at);
        let moving = dials.pace(motion.velocity, 60.0, 350.0);
        let [one, other] = arms(index, 45.0);
        let level = ramp(one.cross(dials.up()).min(other.cross(dials.up())).abs(), 0.96, 0.995);
        let length = mix(mix(15.0, 26.0, moving), mix(70.0, 40.0, moving), level) * mix(0.4, 1.6, dials.smoothness);
        let length = mix(mix(length, 11.0, motion.gathered), 7.5, ramp(turn.abs(), 0.7, 1.5));
        let is_peak = || {
            (1..=7).all(|by| {
                turn.abs() > turns[wrapped(index - by)] * turn.signum()
                    && turn.abs() >= turns[wrapped(index + by)] * turn.signum()
            })
        };
        let blunt = mix(1.25, 1.7, dials.smoothness);
        // Liquid is drawn out to a point along its motion, never across it.
        let drawn_out = ramp(direction(one - other).dot(direction(motion.velocity)).abs(), 0.25, 0.55);
        let tip = match turn {
            _ if turn.abs() < 0.5 || !is_peak() => 0.0,
            ..0.0 => ramp(crossed(at), 0.7, 1.0) * ramp(-turn, 0.5, 0.7),
            // A wide corner is no tip: pinning those makes liquid look like broken glass.
            _ => ramp(turn, blunt, blunt + 0.3) * ramp(turn_of([one, other]), 1.25, 1.65) * moving * drawn_out * long,
        };
        let [one, other] = arms(index, 17.0);
        Knot {
            at: at + direction(one - other) * (tip * dials.unit * if turn > 0.0 { 10.0 * dials.stretch } else { 2.0 }),
            grip: 1.0 + 8.0 * tip,
            stiffness: (length * dials.unit / stride).min(longest) * (1.0 - tip),
        }
    };
    let mut knots: Vec<Knot> = (0..count).map(knot).collect();
    // Beside a sharp tip the sides run straight into it, past the blur's round end.
    for index in 0..count {
        let tip = (knots[index as usize].grip - 1.0) / 8.0;
        for near in (1..=4).filter(|_| tip > 0.0).flat_map(|by| [index - by, index + by]) {
            let knot = &mut knots[wrapped(near)];
            if knot.grip <= 1.0 {
                (knot.grip, knot.stiffness) = (1.0 - 0.9 * tip, mix(knot.stiffness, longest.min(5.0), tip));
            }
        }
    }
    // A film's ends stay on their wall; only a surface that meets it squarely may slide along it.
    for (end, inner) in [(0, 3), (count - 1, count - 4)].into_iter().filter(|_| !line.closed) {
        let level = direction(points[wrapped(inner)] - points[end as usize]).cross(dials.up()).abs();
        knots[end as usize].grip += 30.0 * ramp(level, 0.8, 0.6).max(ramp(count as f64, 30.0, 12.0));
    }
    line.points = fair(&knots, line.closed);
}

fn middle(points: &[Point]) -> Point {
    (points.iter().map(|point| point.to_vec2()).sum::<Vec2>() / points.len() as f64).to_point()
}

fn scale(line: &mut Polyline, factor: f64) {
    if factor < 1.0 {
        let middle = middle(&line.points);
        line.points.iter_mut().for_each(|point| *point = middle.lerp(*point, factor));
    }
}

/// Gives a small flying island a heavy head and a thin tail that trails along its arc.
fn round_into_gob(line: &mut Polyline, flow: &Flow, dials: &Dials) {
    let (area, centre) = (contour::area(&line.points).max(1.0), middle(&line.points));
    let motions = line.points.iter().map(|&point| flow.at(point));
    let (velocity, held) = motions.fold((Vec2::ZERO, 0.0), |(velocity, held), motion| {
        (velocity + motion.velocity / line.points.len() as f64, motion.carried.max(motion.gathered).max(held))
    });
    let size = area.sqrt() / dials.unit;
    let share = ramp(size, 75.0, 50.0) * ramp(line.length() / dials.unit, 520.0, 340.0) * (1.0 - held);
    let share = share * mix(ramp(size, 40.0, 20.0), 1.0, dials.pace(velocity, 100.0, 400.0));
    if share <= 0.0 || velocity == Vec2::ZERO {
        return;
    }
    let heading = direction(velocity);
    let ahead = |point: &Point| (*point - centre).dot(heading);
    let slender = 1.0
        + dials.pace(velocity, 50.0, 1100.0) * mix(1.5, 6.0, dials.stretch) * mix(0.7, 1.15, ramp(size, 10.0, 40.0));
    // Large ones are drawn larger and small ones smaller, since a mix of sizes reads better than the truth.
    let radius = (area / (1.9 + 1.1 * slender)).sqrt() * mix(0.9, 1.25, ramp(size, 12.0, 45.0));
    let (tail, seconds) = (slender * radius, slender * radius / velocity.length().max(300.0 * dials.unit));
    let bend = heading.turn_90()
        * (dials.gravity.dot(heading.turn_90()) * 1.5 * seconds * seconds).clamp(-0.3 * tail, 0.3 * tail);
    let pinch = ramp(size, 14.0, 28.0);
    let gob = Teardrop {
        head: centre + heading * 0.4 * (tail - radius),
        radius,
        tail: -heading * tail,
        bend: bend * pinch,
        pinch,
    };
    let last =
        (0..line.points.len()).min_by(|&one, &other| ahead(&line.points[one]).total_cmp(&ahead(&line.points[other])));
    line.points.rotate_left(last.unwrap_or(0));
    let ideal = Polyline::new(gob.shape(), true).resampled(line.points.len() + 1);
    line.points.iter_mut().zip(ideal).for_each(|(point, ideal)| *point = point.lerp(ideal, share));
}

/// The wander of a line traced again by hand.
fn boil(line: &mut Polyline, dials: &Dials) {
    let keys = [0, 1].map(|axis| random::mix(dials.seed, 2 * dials.tracing + axis));
    for point in line.points.iter_mut().filter(|_| dials.boil > 0.0) {
        let [x, y] = keys.map(|key| noise(key, *point, 45.0 * dials.unit));
        *point += Vec2::new(x, y) * (4.0 * dials.unit * dials.boil);
    }
}
