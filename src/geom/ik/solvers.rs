//! The solvers.

use kurbo::{Point, Vec2};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::chain::{Joint, JointChain};
use crate::geom::fit::direction;
use crate::geom::similar::angle;

const MAX_ITERATIONS: usize = 300;
/// How near the tip is brought, as a fraction of the chain's length.
const TOLERANCE: f64 = 1e-7;
/// The stride by which CCD and FABRIK are led to the goal, as a fraction of the chain's length.
const STRIDE: f64 = 1.0 / 24.0;
const MAX_STRIDES: usize = 48;
const SWEEPS_A_STRIDE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum IkSolver {
    /// The law of cosines. The chain must be two pins.
    TwoLink,
    DampedLeastSquares,
    Ccd,
    Fabrik,
}

impl JointChain {
    pub(super) fn solve(&mut self, goal: Point, solver: IkSolver) {
        if let (IkSolver::TwoLink, &[shoulder, elbow]) = (solver, &self.pins()[..]) {
            self.bend_elbow(shoulder, elbow, goal);
        }
        // Swung round as a whole first, it takes the same shape in every direction.
        if let Some(&root) = self.pins().first() {
            self.steer(root, self.tip, goal);
        }
        match solver {
            IkSolver::TwoLink => {}
            IkSolver::DampedLeastSquares => self.settle(goal),
            IkSolver::Ccd => self.approach(goal, Self::cyclic_coordinate_descent),
            IkSolver::Fabrik => self.approach(goal, Self::forward_and_backward),
        }
    }

    /// Runs damped least squares to the goal, or to a local minimum of the distance from it.
    pub(super) fn settle(&mut self, goal: Point) {
        let tolerance = TOLERANCE * self.length();
        for _ in 0..MAX_ITERATIONS {
            let before = self.tip;
            if before.distance(goal) <= tolerance {
                return;
            }
            self.damped_least_squares(goal);
            if self.tip.distance(before) <= 1e-3 * tolerance {
                return;
            }
        }
    }

    /// Leads the tip to the goal in strides of one length. Sent there in one leap, CCD and FABRIK give unlike poses for
    /// goals side by side. This way a further goal passes through the pose of each nearer one.
    fn approach(&mut self, goal: Point, sweep: fn(&mut Self, Point)) {
        let from = self.tip;
        let strides = (from.distance(goal) / (STRIDE * self.length())).min(MAX_STRIDES as f64);
        for stride in 1..=strides.ceil() as usize {
            let waypoint = from.lerp(goal, (stride as f64 / strides).min(1.0));
            (0..SWEEPS_A_STRIDE).for_each(|_| sweep(self, waypoint));
            // Both crawl when the chain is nearly straight.
            self.settle(waypoint);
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
        let column = |joint: &Joint| joint.slide.unwrap_or((self.tip - joint.at).turn_90()) * joint.unit(length);
        let mut jacobian: Vec<Vec2> = self.joints.iter().map(column).collect();
        let damping = miss.length() * jacobian.iter().map(|column| column.length()).sum::<f64>();
        let damping = damping.max(1e-12 * length * length).max(1e-30);
        // A joint that presses on its limit leaves the work to the others. Those that the gradient presses go first, so
        // that the chain stops only where no joint can help.
        for (joint, column) in self.joints.iter().zip(&mut jacobian) {
            if joint.is_blocked(column.dot(miss)) {
                *column = Vec2::ZERO;
            }
        }
        let steps = loop {
            let sum = |term: fn(&Vec2) -> f64| jacobian.iter().map(term).sum::<f64>();
            let (xx, xy, yy) = (sum(|c| c.x * c.x) + damping, sum(|c| c.x * c.y), sum(|c| c.y * c.y) + damping);
            let pull = Vec2::new(yy * miss.x - xy * miss.y, xx * miss.y - xy * miss.x) / (xx * yy - xy * xy);
            let steps: Vec<f64> = jacobian.iter().map(|column| column.dot(pull)).collect();
            match self.joints.iter().zip(&steps).position(|(joint, &step)| joint.is_blocked(step)) {
                Some(blocked) => jacobian[blocked] = Vec2::ZERO,
                None => break steps,
            }
        };
        let changes: Vec<f64> = self.joints.iter().zip(steps).map(|(joint, step)| step * joint.unit(length)).collect();
        self.nudge_all(changes);
    }

    /// One sweep of CCD (Wang and Chen 1991): from the tip down, each joint does the best that it can alone.
    fn cyclic_coordinate_descent(&mut self, goal: Point) {
        for index in (0..self.joints.len()).rev() {
            self.steer(index, self.tip, goal);
        }
    }

    /// One round of FABRIK (Aristidou and Lasenby 2011).
    fn forward_and_backward(&mut self, goal: Point) {
        let mut targets = vec![goal; self.joints.len()];
        let (mut end, mut target) = (self.tip, goal);
        for (index, joint) in self.joints.iter().enumerate().rev() {
            targets[index] = target;
            if joint.slide.is_none() {
                target += direction(joint.at - target) * joint.at.distance(end);
                end = joint.at;
            }
        }
        for (index, target) in targets.into_iter().enumerate() {
            self.steer(index, self.link_end(index), target);
        }
    }
}
