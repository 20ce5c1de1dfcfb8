//! Finds the splashes on a surface: pairs of horns that part, with a hollow between them.

use kurbo::Point;

use super::dials::{Dials, ramp};
use super::flow::Flow;

/// A high point of the surface that is being thrown sideways.
#[derive(Clone, Copy)]
struct Horn {
    index: usize,
    /// Its speed to the right, in units a second.
    sideways: f64,
    /// From 0 to 1, and negative for one that goes left.
    vigour: f64,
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
        Horn {
            index,
            sideways,
            vigour: (ramp(sideways.abs(), 15.0, 130.0) * ramp(proud, 12.0, 50.0) * free).copysign(sideways),
        }
    };
    let peaks = (1..last).filter(|&index| near(index, 40.0).all(|other| height(other) <= height(index)));
    peaks.map(horn).filter(|horn| horn.vigour.abs() > 0.0).collect()
}

/// From left to right, with none overlapping.
pub fn bowls(points: &[Point], flow: &Flow, dials: &Dials) -> Vec<Bowl> {
    let horns = horns(points, flow, dials);
    let height = |index: usize| points[index].to_vec2().dot(dials.up());
    let bowl = |between: &[Horn]| {
        let (left, right) = (between[0], between[between.len() - 1]);
        let floor = (left.index..right.index).map(height).fold(f64::MAX, f64::min);
        let depth = (height(left.index).min(height(right.index)) - floor).max(1e-3);
        let span = (points[right.index] - points[left.index]).dot(dials.up().turn_90()).max(1e-3);
        let tilt = (height(left.index) - height(right.index)).abs() / span;
        let shape = ramp(span / depth, 10.0, 4.0) * ramp(tilt, 0.45, 0.25) * ramp(span / dials.unit, 40.0, 110.0);
        // Two splashes side by side are two crowns.
        let inner = between[1..between.len() - 1].iter();
        let split = inner.map(|horn| horn.vigour.abs() * (height(horn.index) - floor) / depth).fold(0.0, f64::max);
        // Nor is churning water one: a crown's hollow goes once down and once up.
        let climbed: f64 = (left.index..right.index).map(|index| (height(index + 1) - height(index)).abs()).sum();
        let simple = ramp(climbed / (2.0 * depth + tilt * span + 40.0 * dials.unit), 1.9, 1.3);
        // Horns of one splash part at much the same speed.
        let even = ramp((left.sideways / right.sideways).abs().min((right.sideways / left.sideways).abs()), 0.2, 0.45);
        let strength = dials.crown * (-left.vigour).min(right.vigour) * shape * even * simple * ramp(split, 0.9, 0.6);
        (strength * depth > 14.0 * dials.unit)
            .then_some((strength * depth, Bowl { ends: [left.index, right.index], floor, strength }))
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
