//! A splash in the plane is two horns and a hole. A drawn one is a crown: this adds the walls in front and behind.

use std::f64::consts::PI;

use kurbo::{CubicBez, ParamCurve, Point, Vec2};

use super::brush::{self, Shape, Teardrop};
use super::dials::{Dials, mix, ramp};
use super::flow::Flow;
use crate::geom::{fit::direction, polyline::Polyline, random};
use crate::look::outline;

/// The far wall of one crown.
pub struct Crown {
    pub wall: Shape,
    /// The part of its outline that shows.
    pub rim: Vec<Point>,
    /// Lighter ribs, which run up into its points.
    pub ribs: Vec<Shape>,
    pub drops: Vec<Teardrop>,
}

/// A high point of the surface that is being thrown sideways.
#[derive(Clone, Copy)]
struct Horn {
    index: usize,
    /// Negative for one that goes left.
    vigour: f64,
}

/// Two horns that part, and the hollow between them.
struct Bowl {
    ends: [usize; 2],
    /// The height of its lowest point.
    floor: f64,
    /// From 0 to 1 as it opens, and back as it falls.
    strength: f64,
}

/// Finds the crowns on a surface, and raises the surface between each pair of horns into a near wall.
pub fn raise(line: &mut Polyline, flow: &Flow, dials: &Dials) -> Vec<Crown> {
    let up = dials.up();
    if dials.crown == 0.0 || up == Vec2::ZERO || line.points.len() < 40 {
        return Vec::new();
    }
    if line.closed {
        // From its lowest point, so that no bowl lies across its start.
        let height = |index: usize| line.points[index].to_vec2().dot(up);
        let lowest = (0..line.points.len()).min_by(|&one, &other| height(one).total_cmp(&height(other)));
        line.points.rotate_left(lowest.unwrap_or(0));
    }
    let bowls = bowls(&line.points, &horns(&line.points, flow, dials), dials);
    let crowns = bowls.iter().map(|bowl| far_wall(&line.points[bowl.ends[0]..=bowl.ends[1]], bowl, dials)).collect();
    for bowl in bowls.iter().rev() {
        let wall = near_wall(&line.points[bowl.ends[0]..=bowl.ends[1]], bowl, dials);
        line.points.splice(bowl.ends[0]..=bowl.ends[1], wall);
    }
    crowns
}

fn horns(points: &[Point], flow: &Flow, dials: &Dials) -> Vec<Horn> {
    let (up, last) = (dials.up(), points.len() - 1);
    let height = |index: usize| points[index].to_vec2().dot(up) / dials.unit;
    let steps = |length: f64| (length * dials.unit / dials.stride()) as usize + 1;
    let near = |index: usize, length: f64| index.saturating_sub(steps(length))..=(index + steps(length)).min(last);
    let horn = |index: usize| {
        let motion = flow.at(points[index]);
        let sideways = motion.velocity.dot(up.turn_90()) / dials.unit;
        let outer = near(index, 300.0).filter(|&other| (other > index) == (sideways > 0.0));
        let proud = height(index) - outer.map(height).fold(height(index), f64::min);
        let free = ramp(motion.carried.max(motion.gathered), 0.3, 0.0);
        Horn { index, vigour: (ramp(sideways.abs(), 15.0, 130.0) * ramp(proud, 12.0, 50.0) * free).copysign(sideways) }
    };
    let peaks = (1..last).filter(|&index| near(index, 40.0).all(|other| height(other) <= height(index)));
    peaks.map(horn).filter(|horn| horn.vigour.abs() > 0.0).collect()
}

/// From left to right, with none overlapping.
fn bowls(points: &[Point], horns: &[Horn], dials: &Dials) -> Vec<Bowl> {
    let height = |index: usize| points[index].to_vec2().dot(dials.up());
    let bowl = |between: &[Horn]| {
        let (left, right) = (between[0], between[between.len() - 1]);
        let floor = (left.index..right.index).map(height).fold(f64::MAX, f64::min);
        let depth = (height(left.index).min(height(right.index)) - floor).max(1e-3);
        let span = (points[right.index] - points[left.index]).dot(dials.up().turn_90()).max(1e-3);
        let tilt = (height(left.index) - height(right.index)).abs() / span;
        let shape = ramp(span / depth, 9.0, 5.0) * ramp(tilt, 0.55, 0.3) * ramp(span / dials.unit, 40.0, 110.0);
        // Two splashes side by side are two crowns.
        let inner = between[1..between.len() - 1].iter();
        let split = inner.map(|horn| horn.vigour.abs() * (height(horn.index) - floor) / depth).fold(0.0, f64::max);
        let strength = dials.crown * (-left.vigour).min(right.vigour) * shape * ramp(split, 0.9, 0.6);
        (strength > 0.02).then_some((strength * depth, Bowl { ends: [left.index, right.index], floor, strength }))
    };
    let pairs = (0..horns.len()).flat_map(|left| (left + 1..horns.len().min(left + 6)).map(move |right| left..=right));
    let mut found: Vec<_> = pairs.filter_map(|pair| bowl(&horns[pair])).collect();
    found.sort_by(|one, other| other.0.total_cmp(&one.0));
    let mut kept: Vec<Bowl> = Vec::new();
    for (_, bowl) in found {
        if kept.iter().all(|other| other.ends[1] < bowl.ends[0] || bowl.ends[1] < other.ends[0]) {
            kept.push(bowl);
        }
    }
    kept.sort_by_key(|bowl| bowl.ends);
    kept
}

/// The indices at which the sides of `hollow` have come down to `share` of their height over the floor.
fn brim(hollow: &[Point], bowl: &Bowl, share: f64, up: Vec2) -> [usize; 2] {
    let height = |point: &Point| point.to_vec2().dot(up) - bowl.floor;
    let [left, right] = [hollow[0], hollow[hollow.len() - 1]].map(|tip| height(&tip));
    let level = |own: f64| share * mix(left.min(right), own, 0.5);
    let first = hollow.iter().position(|point| height(point) <= level(left)).unwrap_or(0);
    [first, hollow.iter().rposition(|point| height(point) <= level(right)).unwrap_or(first).max(first)]
}

/// A rim from one end to the other through `count` points, with round hollows between them.
struct Rim {
    points: Vec<Point>,
    /// Each point, and the way that it leans.
    tips: Vec<(Point, Vec2)>,
}

impl Rim {
    /// The middle is `arch` above the line between the ends, and the points stand `spike` above the hollows.
    fn new([left, right]: [Point; 2], count: u64, arch: f64, spike: f64, dials: &Dials) -> Self {
        let (up, across) = (dials.up(), right - left);
        let lot = |index: u64, which: u64| f64::from(random::unit(random::mix(dials.seed, count), 2 * index + which));
        let tip = |index: u64| {
            let even = (index as f64 + 0.5 * (lot(index, 0) - 0.5)) / (count + 1) as f64;
            // Evenly round a ring is closer together towards the sides.
            let share = mix(even, 0.5 - 0.5 * libm::cos(PI * even), 0.4);
            let lean = direction(up + direction(across) * (1.1 * (share - 0.5)));
            let foot = left + across * share + up * (arch * libm::sin(PI * even));
            let height = spike * (if index % 2 == 0 { 0.15 } else { 0.6 } + 0.5 * lot(index, 1));
            (foot + lean * height, lean, height)
        };
        let end = |at: Point, side: f64| (at, direction(up + direction(across) * (0.8 * side)), -0.2 * spike);
        let tips: Vec<_> = [end(left, -1.0)].into_iter().chain((1..=count).map(tip)).chain([end(right, 1.0)]).collect();
        let mut points = vec![left];
        for pair in tips.windows(2) {
            let [(from, out, rise), (to, back, fall)] = [pair[0], pair[1]];
            let (inward, dip) = ((to - from) * 0.12, 0.5 * spike);
            let hollow = CubicBez::new(from, from - out * (rise + dip) + inward, to - back * (fall + dip) - inward, to);
            let pieces = (1.5 * (from.distance(to) + rise + fall + spike) / dials.stride()).clamp(12.0, 200.0) as u32;
            points.extend((1..=pieces).map(|piece| hollow.eval(f64::from(piece) / f64::from(pieces))));
        }
        Self { points, tips: tips[1..=count as usize].iter().map(|&(at, lean, _)| (at, lean)).collect() }
    }
}

fn far_wall(hollow: &[Point], bowl: &Bowl, dials: &Dials) -> Crown {
    let (up, unit) = (dials.up(), dials.unit);
    let [first, last] = brim(hollow, bowl, 0.85 * bowl.strength, up);
    let ends = [hollow[first], hollow[last]];
    let (span, depth) = (ends[0].distance(ends[1]), ends[0].midpoint(ends[1]).to_vec2().dot(up) - bowl.floor);
    let spike = bowl.strength * (0.5 * depth).min(0.2 * span);
    let Rim { points: rim, tips } = Rim::new(ends, 5, 0.03 * span * bowl.strength, spike, dials);
    // Back along the hollow, which the liquid in front hides, and under anything that stands in it.
    let lid = ends[0].to_vec2().dot(up).min(ends[1].to_vec2().dot(up));
    let sunk = |&point: &Point| point - up * ((point.to_vec2().dot(up) - lid).max(0.0) + 2.0 * unit);
    let beneath = |point: &&Point| (**point - ends[0]).cross(ends[1] - ends[0]) >= 0.0;
    let back = hollow[first..=last]
        .iter()
        .rev()
        .map(|point| if beneath(&point) { *point - up * 2.0 * unit } else { sunk(point) });
    let wall = rim.iter().copied().chain(back).collect();

    let root = ends[0].midpoint(ends[1]) - up * 1.2 * depth;
    let rib = |&(tip, lean): &(Point, Vec2)| {
        let curve = kurbo::QuadBez::new(
            tip - lean * 0.35 * spike,
            tip - lean * (spike + 0.5 * depth),
            root.lerp(tip - up * depth, 0.45),
        );
        let spine: Vec<Point> = (0..=12).map(|step| curve.eval(f64::from(step) / 12.0)).collect();
        brush::stroke(&spine, |step| 0.14 * spike * libm::sin(PI * step as f64 / 12.0))
    };
    let drop = |(index, &(tip, lean)): (usize, &(Point, Vec2))| {
        let lot = f64::from(random::unit(dials.seed, index as u64));
        let radius = (0.11 * spike).min(11.0 * unit) * mix(0.5, 1.1, lot) * ramp(dials.drops, 0.0, 0.3);
        let head = tip + lean * (3.0 * radius + span * mix(0.1, 0.02, lot));
        Teardrop { head, radius, tail: -lean * 2.6 * radius, bend: Vec2::ZERO }
    };
    Crown { wall, rim, ribs: tips.iter().map(rib).collect(), drops: tips.iter().enumerate().map(drop).collect() }
}

/// The hollow with its lower part hidden behind a wall.
fn near_wall(hollow: &[Point], bowl: &Bowl, dials: &Dials) -> Vec<Point> {
    let up = dials.up();
    let [first, last] = brim(hollow, bowl, 0.55 * bowl.strength, up);
    let ends = [hollow[first], hollow[last]];
    let (span, depth) = (ends[0].distance(ends[1]), ends[0].midpoint(ends[1]).to_vec2().dot(up) - bowl.floor);
    // It sinks as anything rises in the middle, which would otherwise be cut off.
    let proud = hollow[first..=last]
        .iter()
        .map(|&point| (point - ends[0]).cross(direction(ends[1] - ends[0])))
        .fold(0.0, f64::max);
    if last < first + 8 || proud > 0.15 * depth {
        return hollow.to_vec();
    }
    let rim =
        Rim::new(ends, 3, -(0.45 * depth).min(0.14 * span), bowl.strength * (0.4 * depth).min(0.14 * span), dials);
    let pieces = rim.points.split_inclusive(|point| rim.tips.iter().any(|tip| tip.0 == *point));
    let (mut wall, mut from) = (hollow[..=first].to_vec(), ends[0]);
    for piece in pieces {
        let line = Polyline::new([from].into_iter().chain(piece.iter().copied()).collect(), false);
        wall.extend(outline::evenly(&line, dials.stride()).0.into_iter().skip(1));
        from = piece[piece.len() - 1];
    }
    wall.extend(&hollow[last + 1..]);
    wall
}
