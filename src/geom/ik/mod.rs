//! Inverse kinematics: the joints of a chain that bring its tip to a goal.
//!
//! A solve starts from the pose that it is given and remembers nothing, so frames can be posed in any order.

mod chain;
mod limits;
mod solvers;

use kurbo::Point;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::similar::angle;
pub use chain::{Joint, JointChain};
pub use solvers::IkSolver;

/// A joint bent by less, in radians, is straight: no solver can tell which way to fold it.
const STRAIGHT: f64 = 0.05;

/// The way that a chain turns at its inner joints, going from its root to its tip.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Bend {
    Clockwise,
    Anticlockwise,
}

impl JointChain {
    /// Brings the tip to `goal`, or as near as it can come. Without a `bend` the chain keeps the one that it has.
    ///
    /// Limits trap every solver in local minima, so it runs with the pins' limits lifted. Its pose is then brought
    /// within them.
    pub fn reach(&mut self, goal: Point, solver: IkSolver, bend: Option<Bend>) {
        let mut free = self.with_free_pins();
        let is_too_far = free.stretch_towards(goal);
        if !is_too_far {
            self.fold(bend);
            free = self.with_free_pins();
            free.solve(goal, solver);
        }
        free.settle(goal);
        let ideal = free.with_limits_of(self);
        let is_best = ideal.is_within_limits() && (is_too_far || ideal.reaches(goal));
        *self = if is_best { ideal } else { limits::nearest_allowed(&ideal, goal) };
    }

    /// If `goal` is out of reach, lays the chain out straight towards it, and says so.
    fn stretch_towards(&mut self, goal: Point) -> bool {
        let mut stretched = self.clone();
        for (index, joint) in self.joints.iter().enumerate() {
            let Some(axis) = joint.slide else { continue };
            match (self.joints[..index].iter().rposition(Joint::is_pin), joint.limits) {
                (None, _) => stretched.steer(index, stretched.link_end(index), goal),
                (Some(pin), Some(limits)) => {
                    let link = stretched.link_end(index) - stretched.joints[pin].at;
                    let [low, high] = limits.map(|limit| (link + axis * (limit - joint.value)).hypot2());
                    stretched.nudge(index, limits[usize::from(high >= low)] - joint.value);
                }
                (Some(_), None) => return false,
            }
        }
        let pins = self.pins();
        let span: f64 = pins.iter().map(|&pin| stretched.joints[pin].at.distance(stretched.link_end(pin))).sum();
        let is_too_far = pins.first().is_none_or(|&root| stretched.joints[root].at.distance(goal) >= span);
        if is_too_far {
            pins.into_iter().for_each(|pin| stretched.steer(pin, stretched.link_end(pin), goal));
            *self = stretched;
        }
        is_too_far
    }

    /// Puts every inner pin on the side of `bend`. Without one it only kinks a straight chain, as its limits allow.
    fn fold(&mut self, bend: Option<Bend>) {
        let pins = self.pins();
        let bent = |chain: &Self, pair: &[usize]| {
            let [before, here] = [pair[0], pair[1]].map(|pin| chain.joints[pin].at);
            angle(here - before, chain.link_end(pair[1]) - here)
        };
        if bend.is_none() && pins.windows(2).any(|pair| bent(self, pair).abs() >= STRAIGHT) {
            return;
        }
        for pair in pins.windows(2) {
            let side = match bend {
                Some(Bend::Clockwise) => 1.0,
                Some(Bend::Anticlockwise) => -1.0,
                None => self.joints[pair[1]].limits.map_or(1.0, |[low, high]| low + high),
            };
            let bent = bent(self, pair);
            self.nudge(pair[1], bent.abs().max(2.0 * STRAIGHT).copysign(side) - bent);
        }
    }
}

#[cfg(test)]
mod tests;
