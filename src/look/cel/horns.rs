//! Finds the splashes on a surface: pairs of horns that part, with a hollow between them.

use kurbo::Point;

use super::dials::Dials;
use super::flow::FlowField;
use crate::look::tuning::{Smoothstep, settings};

settings! {
    /// A horn is a high point of the surface that is being thrown sideways.
    HORN: HornSettings {
        /// It is the highest point within this distance along the surface.
        peak_reach: f64 = 40.0,
        /// By its speed sideways.
        speed: Smoothstep = Smoothstep(15.0, 130.0),
        /// By its height over the lowest point within `outer_reach`, on the side that it moves towards.
        prominence: Smoothstep = Smoothstep(12.0, 50.0),
        outer_reach: f64 = 300.0,
        /// By the fraction of it that a stroke or a target holds.
        free: Smoothstep = Smoothstep(0.3, 0.0),
    }
}

settings! {
    /// A bowl's strength is the product of these.
    BOWL: BowlSettings {
        /// By its span, by that over its depth, and by the slope from one horn to the other.
        wide: Smoothstep = Smoothstep(40.0, 110.0),
        deep: Smoothstep = Smoothstep(10.0, 4.0),
        level: Smoothstep = Smoothstep(0.45, 0.25),
        /// By the slower horn's speed over the faster's: those of one splash part at much the same speed.
        even: Smoothstep = Smoothstep(0.2, 0.45),
        /// By how far its surface climbs and falls, over what one hollow would, with `climb_slack` added to that.
        /// Churning water is no bowl.
        simple: Smoothstep = Smoothstep(1.9, 1.3),
        climb_slack: f64 = 40.0,
        /// By the height of a horn inside it, over its depth: two splashes side by side are two bowls.
        single: Smoothstep = Smoothstep(0.9, 0.6),
        /// Its own two included.
        max_horns: usize = 6,
        /// Times its strength.
        min_depth: f64 = 14.0,
    }
}

/// Keeps a depth or a span from zero, in pixels.
const EPSILON: f64 = 1e-3;

#[derive(Clone, Copy)]
struct Horn {
    index: usize,
    /// Its speed to the right, in units a second.
    sideways: f64,
    /// From 0 to 1, and negative for one that goes left.
    strength: f64,
}

/// Two horns that part, and the hollow between them.
pub struct Bowl {
    /// The indices of the horns' tips.
    pub ends: [usize; 2],
    /// The height of its lowest point.
    pub floor: f64,
    /// From 0 to 1 as it opens, and back as it falls.
    pub strength: f64,
}

fn horns(points: &[Point], flow: &FlowField, dials: &Dials) -> Vec<Horn> {
    let (up, last) = (dials.up(), points.len() - 1);
    let height = |index: usize| points[index].to_vec2().dot(up) / dials.unit;
    let steps = |length: f64| (length * dials.unit / dials.stride()) as usize + 1;
    let near = |index: usize, length: f64| index.saturating_sub(steps(length))..=(index + steps(length)).min(last);
    let horn = |index: usize| {
        let sample = flow.at(points[index]);
        let sideways = sample.velocity.dot(up.turn_90()) / dials.unit;
        let outer = near(index, HORN.outer_reach).filter(|&other| (other > index) == (sideways > 0.0));
        let prominence = height(index) - outer.map(height).fold(height(index), f64::min);
        let free = HORN.free.at(sample.carried.max(sample.gathered));
        let strength = HORN.speed.at(sideways.abs()) * HORN.prominence.at(prominence) * free;
        Horn { index, sideways, strength: strength.copysign(sideways) }
    };
    let peaks = (1..last).filter(|&index| near(index, HORN.peak_reach).all(|other| height(other) <= height(index)));
    peaks.map(horn).filter(|horn| horn.strength.abs() > 0.0).collect()
}

/// From left to right, with none overlapping.
pub fn bowls(points: &[Point], flow: &FlowField, dials: &Dials) -> Vec<Bowl> {
    let horns = horns(points, flow, dials);
    let ends = |left: usize| left + 1..horns.len().min(left + BOWL.max_horns);
    let pairs = (0..horns.len()).flat_map(|left| ends(left).map(move |right| left..=right));
    let mut found: Vec<_> = pairs.filter_map(|pair| bowl(&horns[pair], points, dials)).collect();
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

/// The bowl from the first of `horns` to the last, if there is one, and its depth times its strength.
fn bowl(horns: &[Horn], points: &[Point], dials: &Dials) -> Option<(f64, Bowl)> {
    let height = |index: usize| points[index].to_vec2().dot(dials.up());
    let (left, right, inner) = (horns[0], horns[horns.len() - 1], &horns[1..horns.len() - 1]);
    let floor = (left.index..right.index).map(height).fold(f64::MAX, f64::min);
    let depth = (height(left.index).min(height(right.index)) - floor).max(EPSILON);
    let span = (points[right.index] - points[left.index]).dot(dials.up().turn_90()).max(EPSILON);
    let tilt = (height(left.index) - height(right.index)).abs() / span;
    let shape = BOWL.deep.at(span / depth) * BOWL.level.at(tilt) * BOWL.wide.at(span / dials.unit);
    let split = inner.iter().map(|horn| horn.strength.abs() * (height(horn.index) - floor) / depth).fold(0.0, f64::max);
    let climbed: f64 = (left.index..right.index).map(|index| (height(index + 1) - height(index)).abs()).sum();
    let simple = BOWL.simple.at(climbed / (2.0 * depth + tilt * span + BOWL.climb_slack * dials.unit));
    let even = BOWL.even.at((left.sideways / right.sideways).abs().min((right.sideways / left.sideways).abs()));
    let strength = dials.crown * (-left.strength).min(right.strength) * shape * even * simple * BOWL.single.at(split);
    let bowl = Bowl { ends: [left.index, right.index], floor, strength };
    (strength * depth > BOWL.min_depth * dials.unit).then_some((strength * depth, bowl))
}
