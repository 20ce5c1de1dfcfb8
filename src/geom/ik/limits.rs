//! Brings a solver's pose within the joints' limits.

use std::f64::consts::PI;

use kurbo::Point;

use super::chain::{Joint, JointChain};
use crate::geom::random;
use crate::geom::similar::unwound;

/// A tip this near its goal, as a fraction of the chain's length, has reached it.
const REACHED: f64 = 1e-5;
const RESTARTS: u64 = 24;
/// How often a restart puts a joint on each of its limits. The edge of a chain's reach is made of such poses.
const ON_A_LIMIT: f64 = 0.15;
/// A restart must win by these margins, so that rounding never decides between two poses: in the miss, as a fraction
/// of the chain's length, and in the radians from the ideal pose.
const NEARER: f64 = 1e-4;
const MORE_ALIKE: f64 = 1e-3;
/// Each round of `relaxed` goes this fraction of the way to the ideal pose, but no more than these radians.
const RELAXATION: f64 = 0.3;
const LONGEST_RELAXATION: f64 = 0.2;
const RELAXATION_ROUNDS: usize = 60;
const RELAXED: f64 = 1e-4;

/// The pose within the limits that comes nearest to `goal`, and of those that reach it, one like `ideal`.
///
/// It slides there from `ideal` if it can, so the chain meets a limit without a jump. If that ends in a local minimum,
/// it restarts from a fixed scatter of poses.
pub fn nearest_allowed(ideal: &JointChain, goal: Point) -> JointChain {
    let mut best = ideal.settled_from(ideal.joints.iter().map(|joint| joint.value), goal);
    if best.reaches(goal) {
        return best;
    }
    // A goal behind a limited root can be approached round either side.
    if let Some(root) = ideal.joints.iter().position(Joint::is_pin)
        && let Some([low, high]) = ideal.joints[root].limits
        && !(low..=high).contains(&ideal.joints[root].value)
    {
        let mut start = Vec::from_iter(ideal.joints.iter().map(|joint| joint.value));
        start[root] = if start[root] > high { low } else { high };
        let other_way = ideal.settled_from(start.into_iter(), goal);
        if other_way.reaches(goal) {
            return other_way;
        }
    }
    for restart in 0..RESTARTS {
        let start = ideal.joints.iter().zip(0..).map(|(joint, index)| scattered(joint, random::unit(restart, index)));
        let pose = ideal.settled_from(start, goal).relaxed(ideal, goal);
        let is_better = match (pose.reaches(goal), best.reaches(goal)) {
            (true, true) => pose.distance_from(ideal) < best.distance_from(ideal) - MORE_ALIKE,
            (false, false) => pose.tip.distance(goal) < best.tip.distance(goal) - NEARER * best.length(),
            (reaches, _) => reaches,
        };
        if is_better {
            best = pose;
        }
    }
    best
}

/// A value for the joint, by a `chance` from 0 to 1.
fn scattered(joint: &Joint, chance: f32) -> f64 {
    let fraction = ((f64::from(chance) - ON_A_LIMIT) / (1.0 - 2.0 * ON_A_LIMIT)).clamp(0.0, 1.0);
    let leeway = if joint.is_pin() { PI } else { 0.0 };
    let [low, high] = joint.limits.unwrap_or([joint.value - leeway, joint.value + leeway]);
    low + (high - low) * fraction
}

impl JointChain {
    pub(super) fn with_free_pins(&self) -> Self {
        let mut free = self.clone();
        free.joints.iter_mut().filter(|joint| joint.is_pin()).for_each(|pin| pin.limits = None);
        free
    }

    /// The same pose, which may break these limits. A pin that does is given the whole turns that bring it nearest.
    pub(super) fn with_limits_of(mut self, limited: &Self) -> Self {
        for (joint, limited) in self.joints.iter_mut().zip(&limited.joints) {
            joint.limits = limited.limits;
            if let Some([low, high]) = joint.limits.filter(|&[low, high]| !(low..=high).contains(&joint.value)) {
                joint.value = unwound(joint.value, 0.5 * (low + high));
            }
        }
        self
    }

    pub(super) fn is_within_limits(&self) -> bool {
        self.joints.iter().all(|joint| joint.limits.is_none_or(|[low, high]| (low..=high).contains(&joint.value)))
    }

    pub(super) fn reaches(&self, goal: Point) -> bool {
        self.tip.distance(goal) <= REACHED * self.length()
    }

    /// Where damped least squares takes it from these values.
    fn settled_from(&self, values: impl Iterator<Item = f64>, goal: Point) -> Self {
        let mut pose = self.clone();
        pose.nudge_all(values.zip(&self.joints).map(|(value, joint)| value - joint.value));
        pose.settle(goal);
        pose
    }

    /// Moves the joints towards `ideal` while the tip stays on `goal`. All restarts that reach in the same manner then
    /// end in one pose, so it doesn't matter which of them found it.
    fn relaxed(mut self, ideal: &Self, goal: Point) -> Self {
        if !self.reaches(goal) {
            return self;
        }
        for _ in 0..RELAXATION_ROUNDS {
            let fraction = RELAXATION.min(LONGEST_RELAXATION / self.distance_from(ideal));
            let pairs = self.joints.iter().zip(&ideal.joints);
            let next =
                self.settled_from(pairs.map(|(own, ideal)| own.value + (ideal.value - own.value) * fraction), goal);
            if !next.reaches(goal) || next.distance_from(&self) < RELAXED {
                break;
            }
            self = next;
        }
        self
    }

    /// Between two poses of one chain, in radians.
    fn distance_from(&self, other: &Self) -> f64 {
        let length = other.length().max(1e-12);
        let gaps =
            self.joints.iter().zip(&other.joints).map(|(own, other)| (own.value - other.value) / own.unit(length));
        gaps.map(|gap| gap * gap).sum::<f64>().sqrt()
    }
}
