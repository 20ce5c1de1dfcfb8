//! Inverse kinematics: the joints of a chain that bring its tip to a goal.
//!
//! A solve starts from the pose that it is given and remembers nothing, so frames can be posed in any order.

use kurbo::{Point, Vec2};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::similar::{self, angle, unwound};

const MAX_ITERATIONS: usize = 300;
/// How near the tip must come, as a share of the chain's length.
const TOLERANCE: f64 = 1e-7;
/// A joint bent by less, in radians, is straight: no solver can tell which way to fold it.
const STRAIGHT: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Solver {
    /// The law of cosines. The chain must be two pins.
    TwoLink,
    DampedLeastSquares,
    Ccd,
    Fabrik,
}

/// The way that a chain turns at its inner joints, going from its root to its tip.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Bend {
    Clockwise,
    Anticlockwise,
}

#[derive(Clone, Copy, Debug)]
pub struct Joint {
    pub at: Point,
    /// How far what follows moves for each unit of `value`. Without it the joint is a pin, and `value` is in radians.
    pub slide: Option<Vec2>,
    pub value: f64,
    pub limits: Option<[f64; 2]>,
}

/// Each joint carries those after it, and the tip.
#[derive(Clone, Debug)]
pub struct Chain {
    pub joints: Vec<Joint>,
    pub tip: Point,
}

impl Chain {
    /// Brings the tip to `goal`, or as near as it can come. Without a `bend` the chain keeps the one that it has.
    pub fn reach(&mut self, goal: Point, solver: Solver, bend: Option<Bend>) {
        if !self.stretch_towards(goal) {
            self.fold(bend);
            self.solve(goal, solver);
        }
        // Where limits stop a solver short, this settles on the nearest pose, so the chain doesn't shiver.
        self.iterate(goal, Self::damped_least_squares);
    }

    fn solve(&mut self, goal: Point, solver: Solver) {
        if let (Solver::TwoLink, &[shoulder, elbow]) = (solver, &self.pins()[..]) {
            self.bend_elbow(shoulder, elbow, goal);
        }
        // Swung round as a whole first, it takes the same shape in every direction.
        if let Some(&root) = self.pins().first() {
            self.steer(root, self.tip, goal);
        }
        match solver {
            Solver::TwoLink => {}
            Solver::DampedLeastSquares => self.iterate(goal, Self::damped_least_squares),
            Solver::Ccd => self.iterate(goal, Self::cyclic_coordinate_descent),
            Solver::Fabrik => self.iterate(goal, Self::forward_and_backward),
        }
    }

    fn iterate(&mut self, goal: Point, improve: fn(&mut Self, Point)) {
        let tolerance = TOLERANCE * self.length();
        for _ in 0..MAX_ITERATIONS {
            let before = self.tip;
            if before.distance(goal) <= tolerance {
                return;
            }
            improve(self, goal);
            if self.tip.distance(before) <= 1e-3 * tolerance {
                return;
            }
        }
    }

    /// Sets the angle between two links by the law of cosines, on the side that it is on.
    fn bend_elbow(&mut self, shoulder: usize, elbow: usize, goal: Point) {
        let [root, middle] = [shoulder, elbow].map(|index| self.joints[index].at);
        let (upper, lower) = (middle - root, self.tip - middle);
        let cosine = (goal.distance_squared(root) - upper.hypot2() - lower.hypot2())
            / (2.0 * upper.length() * lower.length()).max(1e-12);
        let bent = angle(upper, lower);
        self.nudge(elbow, libm::acos(cosine.clamp(-1.0, 1.0)).copysign(bent) - bent);
    }

    /// One step of Jᵀ(JJᵀ + λ²I)⁻¹e (Wampler 1986). The damping grows with the miss, so no step overshoots.
    fn damped_least_squares(&mut self, goal: Point) {
        let (miss, length) = (goal - self.tip, self.length());
        // To slide by the chain's length counts as much as to turn by a radian.
        let unit = |joint: &Joint| joint.slide.map_or(1.0, |axis| length / axis.length().max(1e-12));
        let column = |joint: &Joint| joint.slide.unwrap_or((self.tip - joint.at).turn_90()) * unit(joint);
        let mut jacobian: Vec<Vec2> = self.joints.iter().map(column).collect();
        let damping = miss.length() * jacobian.iter().map(|column| column.length()).sum::<f64>();
        let damping = damping.max(1e-12 * length * length).max(1e-30);
        let steps = loop {
            let sum = |term: fn(&Vec2) -> f64| jacobian.iter().map(term).sum::<f64>();
            let (xx, xy, yy) = (sum(|c| c.x * c.x) + damping, sum(|c| c.x * c.y), sum(|c| c.y * c.y) + damping);
            let pull = Vec2::new(yy * miss.x - xy * miss.y, xx * miss.y - xy * miss.x) / (xx * yy - xy * xy);
            let steps: Vec<f64> = jacobian.iter().map(|column| column.dot(pull)).collect();
            // A joint that presses on its limit leaves the work to the others.
            match self.joints.iter().zip(&steps).position(|(joint, &step)| joint.is_blocked(step)) {
                Some(blocked) => jacobian[blocked] = Vec2::ZERO,
                None => break steps,
            }
        };
        let changes: Vec<f64> = self.joints.iter().zip(steps).map(|(joint, step)| step * unit(joint)).collect();
        changes.into_iter().enumerate().for_each(|(index, change)| self.nudge(index, change));
    }

    /// One sweep of CCD (Wang and Chen 1991): from the tip down, each joint does the best that it can alone.
    fn cyclic_coordinate_descent(&mut self, goal: Point) {
        for index in (0..self.joints.len()).rev() {
            self.steer(index, self.tip, goal);
        }
    }

    /// One round of FABRIK (Aristidou and Lasenby 2011). The pass from the root moves joints, so it keeps to limits.
    fn forward_and_backward(&mut self, goal: Point) {
        let mut wishes = vec![goal; self.joints.len()];
        let (mut end, mut wish) = (self.tip, goal);
        for (index, joint) in self.joints.iter().enumerate().rev() {
            wishes[index] = wish;
            if joint.slide.is_none() {
                wish += super::fit::direction(joint.at - wish) * joint.at.distance(end);
                end = joint.at;
            }
        }
        for (index, wish) in wishes.into_iter().enumerate() {
            self.steer(index, self.link_end(index), wish);
        }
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

    /// Moves one joint so that `point`, which it carries, comes as near to `goal` as it can.
    fn steer(&mut self, index: usize, point: Point, goal: Point) {
        let joint = self.joints[index];
        let change = match (joint.slide, joint.limits) {
            (Some(axis), _) => (goal - point).dot(axis) / axis.hypot2().max(1e-12),
            (None, None) => angle(point - joint.at, goal - joint.at),
            (None, Some([low, high])) => {
                unwound(joint.value + angle(point - joint.at, goal - joint.at), 0.5 * (low + high)) - joint.value
            }
        };
        self.nudge(index, change);
    }

    /// Changes one joint's value, as far as its limits let it.
    fn nudge(&mut self, index: usize, change: f64) {
        let joint = &mut self.joints[index];
        let value = joint.limits.map_or(joint.value + change, |[low, high]| (joint.value + change).clamp(low, high));
        let change = value - std::mem::replace(&mut joint.value, value);
        let motion = match joint.slide {
            Some(axis) => kurbo::Affine::translate(axis * change),
            None => similar::about(joint.at, change, 1.0),
        };
        for later in &mut self.joints[index + 1..] {
            (later.at, later.slide) = (motion * later.at, later.slide.map(|axis| similar::apply(motion, axis)));
        }
        self.tip = motion * self.tip;
    }

    fn pins(&self) -> Vec<usize> {
        (0..self.joints.len()).filter(|&index| self.joints[index].is_pin()).collect()
    }

    /// The next pin after a joint, or else the tip.
    fn link_end(&self, index: usize) -> Point {
        self.joints[index + 1..].iter().find(|joint| joint.is_pin()).map_or(self.tip, |pin| pin.at)
    }

    fn length(&self) -> f64 {
        let ends = self.joints.iter().skip(1).map(|joint| joint.at).chain([self.tip]);
        self.joints.iter().zip(ends).map(|(joint, end)| joint.at.distance(end)).sum()
    }
}

impl Joint {
    fn is_pin(&self) -> bool {
        self.slide.is_none()
    }

    fn is_blocked(&self, step: f64) -> bool {
        self.limits.is_some_and(|[low, high]| (step < 0.0 && self.value <= low) || (step > 0.0 && self.value >= high))
    }
}

#[cfg(test)]
mod tests;
