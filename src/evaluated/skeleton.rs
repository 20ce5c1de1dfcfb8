//! Poses a tree of bones: first by their own keys, and then towards each goal.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use kurbo::{Affine, Line, Point, Vec2};

use super::Evaluated;
use super::posed::Posed;
use crate::geom::fit::direction;
use crate::geom::ik::{IkSolver, Joint, JointChain};
use crate::geom::similar;
use crate::scene::Frame;
use crate::scene::element::Element;
use crate::scene::hierarchy::{Reach, Skeleton};
use crate::scene::kinds::Kind;
use crate::scene::kinds::rig::Bone;

/// Enough for the probes of one frame, and the two ends of a sub-step.
const REMEMBERED_POSES: usize = 12;

pub(super) struct SkeletonPose {
    /// Each joint's radians or, if it slides, its pixels.
    values: Vec<f64>,
    /// Each bone's `canvas_from_drawn`.
    pub placements: Vec<Affine>,
}

/// A skeleton's latest poses. Every bone, and all that it carries, asks for the same ones.
#[derive(Default)]
pub(super) struct PoseCache(Mutex<VecDeque<(Frame, f64, Arc<SkeletonPose>)>>);

impl Evaluated {
    pub(super) fn pose(&self, skeleton: usize, frame: Frame, fraction: f64) -> Arc<SkeletonPose> {
        let cache = || self.poses[skeleton].0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, _, pose)) = cache().iter().find(|known| (known.0, known.1) == (frame, fraction)) {
            return pose.clone();
        }
        let pose = Arc::new(Posing::new(self, &self.rigging.hierarchy.skeletons[skeleton], frame, fraction).solve());
        let mut cache = cache();
        cache.truncate(REMEMBERED_POSES - 1);
        cache.push_front((frame, fraction, pose.clone()));
        pose
    }
}

/// One skeleton at one time.
struct Posing<'a> {
    scene: &'a Evaluated,
    skeleton: &'a Skeleton,
    /// One for each limb.
    bones: Vec<(&'a Element, &'a Bone)>,
    /// Where the root's carrier has taken it.
    base: Affine,
    frame: Frame,
    fraction: f64,
}

impl<'a> Posing<'a> {
    fn new(scene: &'a Evaluated, skeleton: &'a Skeleton, frame: Frame, fraction: f64) -> Self {
        let elements = skeleton.limbs.iter().map(|limb| &scene.elements[limb.element]);
        let bones = elements.filter_map(|element| Some((element, element.bone()?))).collect();
        let carrier = scene.posed_at(skeleton.limbs[0].element).parent();
        let base = carrier.map_or(Affine::IDENTITY, |carrier| carrier.carrying(frame, fraction));
        Self { scene, skeleton, bones, base, frame, fraction }
    }

    fn solve(&self) -> SkeletonPose {
        let keyed = self.forward((0..self.bones.len()).map(|limb| self.keyed_value(limb)).collect());
        let reaches = self.skeleton.reaches.iter().filter(|reach| is_reaching(self.scene, reach, self.frame));
        reaches.fold(keyed, |pose, reach| self.reach(reach, pose))
    }

    /// Forward kinematics.
    fn forward(&self, values: Vec<f64>) -> SkeletonPose {
        let mut placements: Vec<Affine> = Vec::with_capacity(values.len());
        for (index, (limb, &value)) in self.skeleton.limbs.iter().zip(&values).enumerate() {
            placements.push(limb.parent.map_or(self.base, |parent| placements[parent]) * self.placement(index, value));
        }
        SkeletonPose { values, placements }
    }

    /// Inverse kinematics.
    fn reach(&self, Reach { element, chain, aboard }: &Reach, from: SkeletonPose) -> SkeletonPose {
        let (element, frame, fraction) = (self.scene.posed_at(*element), self.frame, self.fraction);
        let Kind::Goal(goal) = &element.kind else { return from };
        let placement = match aboard {
            Some(limb) => from.placements[*limb] * element.own_placement(frame, fraction),
            None => element.canvas_from_drawn(frame, fraction),
        };
        let (end, mut target) = (chain[chain.len() - 1], placement * goal.point(frame, fraction));
        let mut solved = self.chain(chain, &from);

        // An aimed bone's place follows from the goal alone, so the others reach for its joint.
        let aim = goal.aim.as_ref().filter(|_| !self.skeleton.limbs[end].slides);
        let aim = aim.map(|aim| similar::radians(placement) + aim.within(frame, fraction).to_radians());
        if let Some((aim, wrist)) = aim.and_then(|aim| Some((aim, solved.joints.pop()?.at))) {
            let turn = similar::about(target, aim - similar::radians(from.placements[end]), 1.0);
            (target, solved.tip) = (turn * (target + (wrist - solved.tip)), wrist);
        }
        let is_two_link = self.skeleton.are_two_pins(&chain[..solved.joints.len()]);
        let usual = if is_two_link { IkSolver::TwoLink } else { IkSolver::DampedLeastSquares };
        solved.reach(target, goal.solver.unwrap_or(usual), goal.bend);

        let mut values = from.values.clone();
        chain.iter().zip(&solved.joints).for_each(|(&limb, joint)| values[limb] = joint.value);
        if let Some(aim) = aim {
            self.aim(chain, aim, &mut values);
        }
        let strength = goal.strength.within(frame, fraction);
        chain.iter().for_each(|&limb| values[limb] += (1.0 - strength) * (from.values[limb] - values[limb]));
        self.forward(values)
    }

    /// Turns the last bone of `chain` to `radians` on the canvas. Where its limits forbid that, the aim gives way, and
    /// the tip still goes where it would have been.
    fn aim(&self, chain: &[usize], radians: f64, values: &mut [f64]) {
        let end = chain[chain.len() - 1];
        let reached = self.forward(values.to_vec()).placements[end];
        let middle = self.limits(end).map_or(values[end], |[least, most]| 0.5 * (least + most));
        let aimed = similar::unwound(values[end] + radians - similar::radians(reached), middle);
        values[end] = self.limited(end, aimed);
        if values[end] != aimed {
            let mut whole = self.chain(chain, &self.forward(values.to_vec()));
            let target = similar::about(whole.joints[chain.len() - 1].at, aimed - values[end], 1.0) * whole.tip;
            whole.reach(target, IkSolver::DampedLeastSquares, None);
            chain.iter().zip(&whole.joints).for_each(|(&limb, joint)| values[limb] = joint.value);
        }
    }

    /// These limbs as they stand in `pose`, for a solver.
    fn chain(&self, limbs: &[usize], pose: &SkeletonPose) -> JointChain {
        let joint = |&limb: &usize| {
            let (placement, (element, bone)) = (pose.placements[limb], self.bones[limb]);
            Joint {
                at: placement * element.pivot(self.frame, self.fraction),
                slide: bone.slide.as_ref().map(|_| similar::apply(placement, self.heading(bone))),
                value: pose.values[limb],
                limits: self.limits(limb),
            }
        };
        let end = limbs[limbs.len() - 1];
        let tip = pose.placements[end] * self.bones[end].1.axis(self.frame, self.fraction).p1;
        JointChain { joints: limbs.iter().map(joint).collect(), tip }
    }

    fn keyed_value(&self, limb: usize) -> f64 {
        let (element, bone) = self.bones[limb];
        let value = match &bone.slide {
            Some(slide) => slide.within(self.frame, self.fraction),
            None => element.common.rotation.within(self.frame, self.fraction).to_radians(),
        };
        self.limited(limb, value)
    }

    fn limits(&self, limb: usize) -> Option<[f64; 2]> {
        let (_, bone) = self.bones[limb];
        bone.limits.map(|limits| if bone.slide.is_some() { limits } else { limits.map(f64::to_radians) })
    }

    fn limited(&self, limb: usize, value: f64) -> f64 {
        self.limits(limb).map_or(value, |[least, most]| value.clamp(least, most))
    }

    /// A limb on its parent, with its joint at `value`.
    fn placement(&self, limb: usize, value: f64) -> Affine {
        let (element, bone) = self.bones[limb];
        match bone.slide {
            Some(_) => element.own_placement(self.frame, self.fraction).pre_translate(self.heading(bone) * value),
            None => element.own_placement_turned(value, self.frame, self.fraction),
        }
    }

    /// The way that a bone was drawn.
    fn heading(&self, bone: &Bone) -> Vec2 {
        let axis = bone.axis(self.frame, self.fraction);
        direction(axis.p1 - axis.p0)
    }
}

/// A goal on its own skeleton goes on posing it, even on a float that has left the take.
fn is_reaching(scene: &Evaluated, reach: &Reach, frame: Frame) -> bool {
    let goal = scene.posed_at(reach.element);
    if reach.aboard.is_some() { goal.original.is_active(frame) } else { goal.is_active(frame) }
}

impl<'a> Posed<'a> {
    /// For a bone, from its joint to its tip on the canvas.
    pub fn axis(self, frame: Frame) -> Option<Line> {
        Some(self.canvas_from_drawn(frame, 0.0) * self.bone()?.axis(frame, 0.0))
    }

    /// For a bone, where its keys, its limits and the goals leave its joint: in degrees or, if it slides, in pixels.
    pub fn joint_value(self, frame: Frame) -> Option<f64> {
        let (skeleton, limb) = self.relations().limb?;
        let value = self.scene.pose(skeleton, frame, 0.0).values[limb];
        Some(if self.bone()?.slide.is_some() { value } else { value.to_degrees() })
    }

    /// For a bone, the goal that has the last word on it on `frame`.
    pub fn ruling_goal(self, frame: Frame) -> Option<Self> {
        let (skeleton, limb) = self.relations().limb?;
        let reaches = self.scene.rigging.hierarchy.skeletons[skeleton].reaches.iter();
        let reaching = reaches.filter(|reach| reach.chain.contains(&limb) && is_reaching(self.scene, reach, frame));
        let has_strength = |it: &Self| matches!(&it.kind, Kind::Goal(goal) if goal.strength.within(frame, 0.0) > 0.0);
        reaching.map(|reach| self.scene.posed_at(reach.element)).rfind(has_strength)
    }

    /// For a bone: itself and all the bones beyond it, each after the one that carries it.
    pub fn bones_beyond(self) -> Vec<Self> {
        let Some((skeleton, limb)) = self.relations().limb else { return Vec::new() };
        let skeleton = &self.scene.rigging.hierarchy.skeletons[skeleton];
        skeleton.limbs_from(limb).map(|limb| self.scene.posed_at(skeleton.limbs[limb].element)).collect()
    }

    /// For a goal, where it is on the canvas.
    pub fn goal_point(self, frame: Frame) -> Option<Point> {
        let Kind::Goal(goal) = &self.kind else { return None };
        Some(self.canvas_from_drawn(frame, 0.0) * goal.point(frame, 0.0))
    }
}
