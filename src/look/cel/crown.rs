//! A splash in the plane is two horns and a hole. A drawn one is a crown: this adds the walls in front and behind.

use std::f64::consts::PI;

use kurbo::{BezPath, CubicBez, ParamCurve, Point, Vec2};

use super::brush::{Shape, Teardrop};
use super::dials::{Dials, mix, noise, ramp};
use super::flow::Flow;
use super::horns::{Bowl, bowls};
use super::{Marks, drops, ink};
use crate::geom::{fit::direction, polyline::Polyline, random};
use crate::look::outline;

/// The far wall of one crown.
pub struct Crown {
    wall: Shape,
    /// The part of its outline that shows.
    rim: Vec<Point>,
    /// Its line thins away as it sinks.
    weight: f64,
    /// The light lip along the rim, and the ribs that run down from its points.
    ribs: Shape,

    drops: Vec<Teardrop>,
}

impl Crown {
    pub fn paint(self, dials: &Dials, marks: &mut Marks) {
        drops::paint(&self.drops, dials, marks);
        let weights = vec![self.weight; self.rim.len()];
        marks.far_line.extend(ink::ink(self.rim, false, weights, dials));
        marks.far_ribs.push(self.ribs);
        marks.far_wall.push(self.wall);
    }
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
    let bowls = bowls(&line.points, flow, dials);
    let crowns = bowls.iter().map(|bowl| far_wall(&line.points[bowl.ends[0]..=bowl.ends[1]], bowl, dials)).collect();
    for bowl in bowls.iter().rev() {
        let wall = near_wall(&line.points[bowl.ends[0]..=bowl.ends[1]], bowl, dials);
        line.points.splice(bowl.ends[0]..=bowl.ends[1], wall);
    }
    crowns
}

/// The indices at which the sides of `hollow` have come down to `share` of their height over the floor.
fn brim(hollow: &[Point], bowl: &Bowl, share: f64, up: Vec2) -> [usize; 2] {
    let height = |point: &Point| point.to_vec2().dot(up) - bowl.floor;
    let [left, right] = [hollow[0], hollow[hollow.len() - 1]].map(|tip| height(&tip));
    let level = |own: f64| share * mix(left.min(right), own, 0.5);
    let first = hollow.iter().position(|point| height(point) <= level(left)).unwrap_or(0);
    [first, hollow.iter().rposition(|point| height(point) <= level(right)).unwrap_or(first).max(first)]
}

/// A point of a crown's rim.
#[derive(Clone, Copy)]
struct Prong {
    tip: Point,
    lean: Vec2,
    /// From the tip down to the hollows beside it.
    height: f64,
    /// The radius of the bead that it ends in.
    bead: f64,
}

/// The two `ends`, and `count` prongs about `spike` tall between them, on a line that is `arch` higher in the middle.
fn prongs([left, right]: [Point; 2], count: u64, arch: f64, spike: f64, dials: &Dials) -> Vec<Prong> {
    let (up, across) = (dials.up(), right - left);
    let prong = |index: u64| {
        // Its place and height drift as the crown widens, so that it does not look like one drawing enlarged.
        let key = random::mix(random::mix(dials.seed, count), index);
        let drift = |which: f64| noise(key, Point::new(across.length() / dials.unit, which * 450.0), 450.0);
        let even = (index as f64 + 0.3 * drift(0.0)) / (count + 1) as f64;
        // Evenly round a ring is closer together towards the sides.
        let share = mix(even, 0.5 - 0.5 * libm::cos(PI * even), 0.25);
        let lean = direction(up + direction(across) * (1.3 * (share - 0.5)));
        let height = spike * (if index.is_multiple_of(2) { 0.55 } else { 0.95 } + 0.3 * drift(1.0));
        let tip = left + across * share + up * (arch * libm::sin(PI * even) - 0.4 * spike) + lean * height;
        Prong { tip, lean, height, bead: 0.0 }
    };
    let end =
        |tip, side: f64| Prong { tip, lean: direction(up + direction(across) * side), height: 0.4 * spike, bead: 0.0 };
    [end(left, -0.8)].into_iter().chain((1..=count).map(prong)).chain([end(right, 0.8)]).collect()
}

/// The curve from one prong down and up to the next, without its first point.
fn hollow_between(from: Prong, to: Prong, dials: &Dials) -> Vec<Point> {
    let inward = (to.tip - from.tip) * 0.06;
    let side = |prong: Prong, way: f64| {
        let beside = prong.lean.turn_90() * (way * prong.bead);
        // Under a bead it narrows to a neck.
        let neck = prong.tip - prong.lean * (1.6 * prong.bead) + 0.6 * beside;
        (neck, neck - prong.lean * (1.15 * prong.height) + inward * way - 0.8 * beside)
    };
    let ((start, leaving), (end, arriving)) = (side(from, 1.0), side(to, -1.0));
    let mut curve = BezPath::new();
    curve.move_to(from.tip + from.lean * from.bead);
    let round = |prong: Prong, way: f64| {
        let (up, out) = (prong.lean * prong.bead, prong.lean.turn_90() * (way * prong.bead));
        [up + 0.55 * out, out + 0.55 * up, out, out - 0.6 * up, 0.7 * out - 0.9 * up].map(|offset| prong.tip + offset)
    };
    let ([a, b, c, d, e], [v, w, x, y, z]) = (round(from, 1.0), round(to, -1.0));
    curve.curve_to(a, b, c);
    curve.curve_to(d, e, start);
    curve.curve_to(leaving, arriving, end);
    curve.curve_to(z, y, x);
    curve.curve_to(w, v, to.tip + to.lean * to.bead);
    let stride = if from.bead + to.bead > 0.0 { 0.4 * dials.stride() } else { dials.stride() };
    Polyline::flatten(&curve).first().map_or_else(Vec::new, |line| outline::evenly(line, stride).0.split_off(1))
}

fn rim_through(prongs: &[Prong], dials: &Dials) -> Vec<Point> {
    [prongs[0].tip]
        .into_iter()
        .chain(prongs.windows(2).flat_map(|pair| hollow_between(pair[0], pair[1], dials)))
        .collect()
}

fn far_wall(hollow: &[Point], bowl: &Bowl, dials: &Dials) -> Crown {
    const COUNT: u64 = 5;
    let (up, unit) = (dials.up(), dials.unit);
    let [first, last] = brim(hollow, bowl, 0.8 * bowl.strength, up);
    let ends = [hollow[first], hollow[last]];
    let (span, depth) = (ends[0].distance(ends[1]), ends[0].midpoint(ends[1]).to_vec2().dot(up) - bowl.floor);
    let spike = bowl.strength.sqrt() * (0.44 * depth).min(0.17 * span);
    let mut prongs = prongs(ends, COUNT, 0.04 * span * bowl.strength, spike, dials);
    prongs[1..=COUNT as usize].iter_mut().for_each(|prong| prong.bead = (0.1 * prong.height).min(11.0 * unit));
    let rim = rim_through(&prongs, dials);
    // Back along the hollow, which the liquid in front hides, and under anything that stands in it.
    let hidden = |&point: &Point| {
        let proud = (point - ends[0]).cross(direction(ends[1] - ends[0]));
        point - up * (if proud > 0.0 { proud + spike } else { 0.0 } + 3.0 * unit)
    };
    let wall = rim.iter().copied().chain(hollow[first..=last].iter().rev().map(hidden)).collect();

    // The dark of the wall shows in arches between the ribs, which gather towards the middle as they go down.
    let middle = ends[0].midpoint(ends[1]);
    let root = |prong: &Prong| {
        (prong.tip - prong.lean * prong.height).lerp(middle, 0.2) - up * (0.35 * depth + 0.5 * prong.height)
    };
    let mut ribs: Shape = rim.iter().map(|&point| point + up * unit).collect();
    for pair in prongs.windows(2).rev() {
        let (left, right) = (&pair[0], &pair[1]);
        let hollow = hollow_between(*left, *right, dials);
        let lowest =
            hollow.into_iter().min_by(|one, other| (*one - *other).dot(up).total_cmp(&0.0)).unwrap_or(left.tip);
        // A cubic rises three quarters of the way to its handles.
        let top = (lowest - up * 0.14 * spike).to_vec2().dot(up);
        let handle = |prong: &Prong| {
            let rise = (top - root(prong).to_vec2().dot(up)).max(0.0) * 4.0 / 3.0;
            root(prong) + direction(prong.tip.lerp(lowest, 0.1) - root(prong)) * rise
        };
        let arch = CubicBez::new(root(right), handle(right), handle(left), root(left));
        ribs.extend((0..28).map(|step| arch.eval(f64::from(step) / 28.0)));
    }
    ribs.push(root(&prongs[0]));
    let drop = |(index, prong): (usize, &Prong)| {
        let lot = f64::from(random::unit(!dials.seed, index as u64));
        let radius = prong.bead * mix(0.6, 1.3, lot) * ramp(dials.drops, 0.0, 0.3) * ramp(span / unit, 150.0, 400.0);
        let head = prong.tip + prong.lean * (4.0 * radius + span * mix(0.13, 0.02, lot));
        Teardrop::straight(head, radius, -prong.lean * 2.4 * radius)
    };
    Crown {
        wall,
        rim,
        weight: 0.9 * ramp(depth / unit, 6.0, 24.0),
        ribs,
        drops: prongs.iter().enumerate().map(drop).collect(),
    }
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
    let spike = bowl.strength * (0.5 * depth).min(0.15 * span);
    let mut prongs = prongs(ends, 3, -(0.3 * depth).min(0.1 * span), spike, dials);
    // It leaves each horn without a kink.
    prongs[0].lean = direction(hollow[first.saturating_sub(2)] - hollow[first + 1]);
    prongs[4].lean = direction(hollow[(last + 2).min(hollow.len() - 1)] - hollow[last - 1]);
    let rim = rim_through(&prongs, dials);
    [&hollow[..first], &rim, &hollow[last + 1..]].concat()
}
