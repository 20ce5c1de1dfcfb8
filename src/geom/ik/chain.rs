//! A chain of joints, and its forward kinematics.

use kurbo::{Affine, Point, Vec2};

use crate::geom::similar::{self, angle, unwound};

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
pub struct JointChain {
    pub joints: Vec<Joint>,
    pub tip: Point,
}

impl JointChain {
    /// Moves one joint so that `point`, which it carries, comes as near to `goal` as it can.
    pub(super) fn steer(&mut self, index: usize, point: Point, goal: Point) {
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
    pub(super) fn nudge(&mut self, index: usize, change: f64) {
        let motion = self.joints[index].move_by(change);
        self.joints[index + 1..].iter_mut().for_each(|later| later.carry(motion));
        self.tip = motion * self.tip;
    }

    /// Changes every joint's value, as far as its limits let it.
    pub(super) fn nudge_all(&mut self, changes: impl IntoIterator<Item = f64>) {
        let mut motion = Affine::IDENTITY;
        for (joint, change) in self.joints.iter_mut().zip(changes) {
            joint.carry(motion);
            motion = joint.move_by(change) * motion;
        }
        self.tip = motion * self.tip;
    }

    pub(super) fn pins(&self) -> Vec<usize> {
        (0..self.joints.len()).filter(|&index| self.joints[index].is_pin()).collect()
    }

    /// The next pin after a joint, or else the tip.
    pub(super) fn link_end(&self, index: usize) -> Point {
        self.joints[index + 1..].iter().find(|joint| joint.is_pin()).map_or(self.tip, |pin| pin.at)
    }

    pub(super) fn length(&self) -> f64 {
        let ends = self.joints.iter().skip(1).map(|joint| joint.at).chain([self.tip]);
        self.joints.iter().zip(ends).map(|(joint, end)| joint.at.distance(end)).sum()
    }
}

impl Joint {
    pub(super) fn is_pin(&self) -> bool {
        self.slide.is_none()
    }

    /// Whether it is at the limit that `step` leads past.
    pub(super) fn is_blocked(&self, step: f64) -> bool {
        self.limits.is_some_and(|[low, high]| (step < 0.0 && self.value <= low) || (step > 0.0 && self.value >= high))
    }

    /// The change of its value that counts as much as a radian: for a slide, the `length` of its chain.
    pub(super) fn unit(&self, length: f64) -> f64 {
        self.slide.map_or(1.0, |axis| length / axis.length().max(1e-12))
    }

    /// Changes its value within its limits, and returns the motion of what it carries.
    fn move_by(&mut self, change: f64) -> Affine {
        let value = self.limits.map_or(self.value + change, |[low, high]| (self.value + change).clamp(low, high));
        let change = value - std::mem::replace(&mut self.value, value);
        match self.slide {
            Some(axis) => Affine::translate(axis * change),
            None => similar::about(self.at, change, 1.0),
        }
    }

    fn carry(&mut self, motion: Affine) {
        (self.at, self.slide) = (motion * self.at, self.slide.map(|axis| similar::apply(motion, axis)));
    }
}
