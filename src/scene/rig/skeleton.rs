//! Poses a tree of bones: first by their own keys, and then towards each goal.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use kurbo::{Affine, Line};

use super::{Bone, Goal};
use crate::geom::fit::direction;
use crate::geom::ik::{Chain, Joint, Solver};
use crate::geom::similar;
use crate::scene::Frame;
use crate::scene::attach::Attachment;
use crate::scene::element::{Element, ElementId};
use crate::scene::kinds::Kind;
use crate::scene::validate::Fault;

/// Enough for the probes of one frame, and the two ends of a sub-step.
const REMEMBERED_POSES: usize = 12;

pub struct Skeleton {
    /// What carries the root.
    base: Option<Attachment>,
    /// Each after its parent.
    limbs: Vec<Limb>,
    /// From the root outwards, so that a hand's goal has the last word over a spine's.
    reaches: Vec<Reach>,
    /// Every bone and all that it carries ask for the same pose.
    poses: Mutex<VecDeque<(Frame, f64, Arc<Pose>)>>,
}

struct Limb {
    element: Element,
    bone: Bone,
    parent: Option<usize>,
}

struct Reach {
    element: Element,
    goal: Goal,
    /// From the top of the chain to the bone that reaches.
    chain: Vec<usize>,
    /// The bone of this same skeleton that carries the goal, if one does.
    aboard: Option<usize>,
}

pub struct Pose {
    /// Each joint's radians or, if it slides, its pixels.
    values: Vec<f64>,
    /// Each bone's `canvas_from_drawn`.
    pub placements: Vec<Affine>,
}

impl Skeleton {
    /// `bones` are in the order of `Scene::bones_from`.
    pub fn new(base: Option<Attachment>, bones: &[&Element]) -> Self {
        let limb = |element: &&Element| {
            let Kind::Bone(bone) = &element.kind else { return None };
            let parent = bones.iter().position(|other| Some(&other.id) == element.carrier());
            let bone = Bone { skeleton: Default::default(), ..bone.clone() };
            // Its old mountings would keep every earlier skeleton alive.
            let mut element = Element { kind: Kind::Bone(bone.clone()), ..Element::clone(element) };
            element.common.attach = None;
            Some(Limb { element, bone, parent })
        };
        Self { base, limbs: bones.iter().filter_map(limb).collect(), reaches: Vec::new(), poses: Mutex::default() }
    }

    pub fn add_goal(&mut self, mut element: Element) -> Result<(), Fault> {
        let Kind::Goal(goal) = element.kind.clone() else { return Ok(()) };
        let Some(end) = element.driven_bone().and_then(|id| self.index_of(id)) else { return Ok(()) };
        let is_fork = |index: usize| self.limbs.iter().filter(|limb| limb.parent == Some(index)).count() > 1;
        let mut chain: Vec<usize> = match goal.chain {
            Some(count) => self.line_from(end).take(count as usize).collect(),
            None => self.line_from(end).take_while(|&index| index == end || !is_fork(index)).collect(),
        };
        chain.reverse();
        let aboard = element.carrier().and_then(|id| self.index_of(id));
        if aboard.is_some_and(|aboard| self.line_from(aboard).any(|index| index == chain[0])) {
            return Err(Fault::new("attach", "a goal can't be carried by a bone that it moves; shorten its chain"));
        }
        let reaching = &chain[..chain.len() - usize::from(goal.aim.is_some())];
        if goal.solver == Some(Solver::TwoLink) && !self.are_two_pins(reaching) {
            let cause = "two_link needs a chain of two pinned bones, and a third if it aims; choose another solver";
            return Err(Fault::new("solver", cause));
        }
        element.common.attach.take_if(|_| aboard.is_some());
        self.reaches.push(Reach { element, goal, chain, aboard });
        self.reaches.sort_by(|one, other| (one.chain[0], &one.element.id).cmp(&(other.chain[0], &other.element.id)));
        Ok(())
    }

    pub fn index_of(&self, id: &ElementId) -> Option<usize> {
        self.limbs.iter().position(|limb| limb.element.id == *id)
    }

    /// The bone `root` and all beyond it, each with its axis as drawn on `frame`.
    pub fn axes_from(&self, root: usize, frame: Frame) -> impl Iterator<Item = (usize, Line)> {
        let beyond = (root..self.limbs.len()).filter(move |&index| self.line_from(index).any(|above| above == root));
        beyond.map(move |index| (index, self.limbs[index].bone.axis(frame, 0.0)))
    }

    pub fn pose(&self, frame: Frame, share: f64) -> Arc<Pose> {
        let poses = || self.poses.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, _, pose)) = poses().iter().find(|known| (known.0, known.1) == (frame, share)) {
            return pose.clone();
        }
        let keyed = self.limbs.iter().map(|limb| limb.keyed_value(frame, share));
        let mut pose = self.forward(keyed.collect(), frame, share);
        for reach in self.reaches.iter().filter(|reach| reach.element.is_active(frame)) {
            pose = self.reach(reach, &pose, frame, share);
        }
        let (pose, mut poses) = (Arc::new(pose), poses());
        poses.truncate(REMEMBERED_POSES - 1);
        poses.push_front((frame, share, pose.clone()));
        pose
    }

    /// Forward kinematics.
    fn forward(&self, values: Vec<f64>, frame: Frame, share: f64) -> Pose {
        let base = self.base.as_ref().map_or(Affine::IDENTITY, |base| base.canvas_from_drawn(frame, share));
        let mut placements: Vec<Affine> = Vec::with_capacity(values.len());
        for (limb, &value) in self.limbs.iter().zip(&values) {
            placements
                .push(limb.parent.map_or(base, |parent| placements[parent]) * limb.placement(value, frame, share));
        }
        Pose { values, placements }
    }

    fn reach(&self, reach: &Reach, from: &Pose, frame: Frame, share: f64) -> Pose {
        let Reach { element, goal, chain, aboard } = reach;
        let carriage = aboard.map_or(Affine::IDENTITY, |aboard| from.placements[aboard]);
        let placement = carriage * element.canvas_from_drawn(frame, share);
        let (end, mut target) = (chain[chain.len() - 1], placement * goal.point(frame, share));
        let axis = from.placements[end] * self.limbs[end].bone.axis(frame, share);
        let joints_in = |pose: &Pose| -> Vec<Joint> {
            chain.iter().map(|&index| self.limbs[index].joint(pose, index, frame, share)).collect()
        };
        let mut joints = joints_in(from);
        let mut tip = axis.p1;

        // An aimed bone's place follows from the goal alone, so the others reach for its joint.
        let aim = goal.aim.as_ref().filter(|_| self.limbs[end].bone.slide.is_none());
        let aim = aim.map(|aim| similar::radians(placement) + aim.within(frame, share).to_radians());
        if let Some((aim, wrist)) = aim.and_then(|aim| Some((aim, joints.pop()?.at))) {
            target =
                similar::about(target, aim - similar::radians(from.placements[end]), 1.0) * (target + (wrist - tip));
            tip = wrist;
        }
        let usual =
            if self.are_two_pins(&chain[..joints.len()]) { Solver::TwoLink } else { Solver::DampedLeastSquares };
        let mut solved = Chain { joints, tip };
        solved.reach(target, goal.solver.unwrap_or(usual), goal.bend);

        let mut values = from.values.clone();
        chain.iter().zip(&solved.joints).for_each(|(&index, joint)| values[index] = joint.value);
        if let Some(aim) = aim {
            let reached = self.forward(values.clone(), frame, share).placements[end];
            let wrist = &self.limbs[end];
            let middle = wrist.limits().map_or(values[end], |[least, most]| 0.5 * (least + most));
            let aimed = similar::unwound(values[end] + aim - similar::radians(reached), middle);
            values[end] = wrist.limited(aimed);
            // Where its limits forbid the aim, the aim gives way, and the tip still gets there.
            if values[end] != aimed {
                let (pose, drawn_tip) = (self.forward(values.clone(), frame, share), wrist.bone.axis(frame, share).p1);
                let mut whole = Chain { joints: joints_in(&pose), tip: pose.placements[end] * drawn_tip };
                let target = similar::about(whole.joints[chain.len() - 1].at, aimed - values[end], 1.0) * whole.tip;
                whole.reach(target, Solver::DampedLeastSquares, None);
                chain.iter().zip(&whole.joints).for_each(|(&index, joint)| values[index] = joint.value);
            }
        }
        let strength = goal.strength.within(frame, share);
        chain.iter().for_each(|&index| values[index] += (1.0 - strength) * (from.values[index] - values[index]));
        self.forward(values, frame, share)
    }

    /// A bone, its parent, and so on to the root.
    fn line_from(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| self.limbs[index].parent)
    }

    fn are_two_pins(&self, chain: &[usize]) -> bool {
        chain.len() == 2 && chain.iter().all(|&index| self.limbs[index].bone.slide.is_none())
    }
}

impl Limb {
    fn keyed_value(&self, frame: Frame, share: f64) -> f64 {
        self.limited(match &self.bone.slide {
            Some(slide) => slide.within(frame, share),
            None => self.element.common.rotation.within(frame, share).to_radians(),
        })
    }

    fn limits(&self) -> Option<[f64; 2]> {
        self.bone.limits.map(|limits| if self.bone.slide.is_some() { limits } else { limits.map(f64::to_radians) })
    }

    fn limited(&self, value: f64) -> f64 {
        self.limits().map_or(value, |[least, most]| value.clamp(least, most))
    }

    /// On its parent, with its joint at `value`.
    fn placement(&self, value: f64, frame: Frame, share: f64) -> Affine {
        if self.bone.slide.is_none() {
            return self.element.own_placement_turned(value, frame, share);
        }
        let axis = self.bone.axis(frame, share);
        self.element.own_placement(frame, share).pre_translate(direction(axis.p1 - axis.p0) * value)
    }

    fn joint(&self, pose: &Pose, index: usize, frame: Frame, share: f64) -> Joint {
        let (placement, axis) = (pose.placements[index], self.bone.axis(frame, share));
        Joint {
            at: placement * self.element.pivot(frame, share),
            slide: self.bone.slide.as_ref().map(|_| similar::apply(placement, direction(axis.p1 - axis.p0))),
            value: pose.values[index],
            limits: self.limits(),
        }
    }
}

impl Element {
    /// For a bone, where its keys, its limits and the goals leave its joint: in degrees or, if it slides, in pixels.
    pub fn joint_value(&self, frame: Frame) -> Option<f64> {
        let Kind::Bone(bone) = &self.kind else { return None };
        let value = bone.skeleton.0.as_ref().map(|(skeleton, index)| skeleton.pose(frame, 0.0).values[*index])?;
        Some(if bone.slide.is_some() { value } else { value.to_degrees() })
    }

    /// For a bone, the goal that has the last word on it on `frame`.
    pub fn ruling_goal(&self, frame: Frame) -> Option<&ElementId> {
        let Kind::Bone(bone) = &self.kind else { return None };
        let (skeleton, index) = bone.skeleton.0.as_ref()?;
        let rules = |reach: &&Reach| {
            reach.chain.contains(index)
                && reach.element.is_active(frame)
                && reach.goal.strength.within(frame, 0.0) > 0.0
        };
        skeleton.reaches.iter().rfind(rules).map(|reach| &reach.element.id)
    }
}
