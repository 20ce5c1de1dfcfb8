//! Floats as a medium. They enter the stage as solids with inertia, and the liquid's solver hands them its push.

use std::fmt::Write;

use glam::Vec3;

use super::{Media, Medium, Record, Snapshot, StepContext, Table};
use crate::floats::{Floats, Piece};
use crate::scene::kinds::Kind;
use crate::scene::{Frame, Scene};
use crate::stage::Stage;
use crate::stage::evaluator::{StageEvaluator, StepLimits};
use crate::stage::solid::Solid;
use crate::stage::space::Space;
use crate::take::TakeError;
use crate::take::between::Tween;
use crate::take::cycle::FloatLoop;
use crate::take::record::FloatPose;

/// The most cells that a float may move in a sub-step.
const STRIDE: f64 = 1.0;

pub struct FloatMedium {
    floats: Floats,
    as_frame_began: Floats,
    /// Their settings for this sub-step.
    pieces: Vec<Piece>,
}

impl FloatMedium {
    /// Takes the `kicks` of velocity that the liquid gives them, and goes through the sub-step.
    pub fn give_way(&mut self, kicks: &[Vec3], stage: &mut Stage, space: &Space) {
        self.floats.advance(&self.pieces, kicks, stage, space);
    }

    /// Each as it has moved through the frame.
    pub fn swept(&self, space: &Space) -> Vec<Solid> {
        self.floats.solids_since(&self.as_frame_began, space)
    }

    /// Takes what is attached to them along.
    pub fn carry(&self, evaluator: &mut StageEvaluator, frame: Frame, fraction: f64) {
        evaluator.carry(frame, fraction, &self.floats.poses(&evaluator.space));
    }
}

impl Medium for FloatMedium {
    type State = Floats;
    type Snapshot = Vec<FloatPose>;

    fn resume(floats: Floats, _: &StageEvaluator) -> Self {
        Self { as_frame_began: floats.clone(), floats, pieces: Vec::new() }
    }

    fn state(&self) -> &Floats {
        &self.floats
    }

    /// Their outlines are shared between checkpoints, and the rest is a few numbers.
    fn bytes(_: &Floats) -> usize {
        0
    }

    fn spawn(Media { floats: own, .. }: &mut Media, now: &mut StepContext) -> Result<(), TakeError> {
        own.floats.appear(&now.evaluator.scene, &now.evaluator.space, now.frame);
        own.as_frame_began = own.floats.clone();
        own.carry(now.evaluator, now.frame, 0.0);
        Ok(())
    }

    fn snapshot(&self, _: Frame, evaluator: &StageEvaluator) -> Vec<FloatPose> {
        self.floats.poses(&evaluator.space)
    }

    fn begin_frame(&mut self, now: &StepContext) {
        self.floats.retire(&now.evaluator.scene, now.frame);
    }

    fn sub_steps(&self, _: &StepLimits, evaluator: &StageEvaluator) -> f64 {
        f64::from(self.floats.top_speed(&evaluator.space)) / (STRIDE * evaluator.scene.canvas.fps)
    }

    fn enter(&mut self, stage: &mut Stage, now: &StepContext) {
        self.pieces = self.floats.enter(stage, &now.evaluator.scene, &now.evaluator.space, now.frame, now.span[0]);
    }
}

impl Snapshot for Vec<FloatPose> {
    type Looper = FloatLoop;
    type Stored = Self;
    const TABLES: &'static [Table] = &[Table { ending: ".floats.csv", applies_to: has_floats, text: table }];

    fn between([before, after]: [&Record; 2], span: Tween, _: &Scene) -> Self {
        let next = |pose: &FloatPose| after.floats.iter().find(|next| next.key == pose.key);
        before.floats.iter().map(|pose| next(pose).map_or(*pose, |next| span.float(pose, next))).collect()
    }

    fn store(&self) -> Self {
        self.clone()
    }

    fn restore(stored: Self) -> Option<Self> {
        Some(stored)
    }

    fn population(&self) -> usize {
        self.len()
    }

    fn bytes(&self) -> usize {
        size_of_val(&self[..])
    }
}

fn has_floats(scene: &Scene) -> bool {
    scene.elements.iter().any(|element| matches!(element.kind, Kind::Float(_)))
}

/// A name is quoted as RFC 4180 asks, and one that a spreadsheet would run as a formula starts with an apostrophe.
fn table(scene: &Scene, record: &Record) -> String {
    let mut text = String::from("name,x,y,rotation\n");
    for element in &scene.elements {
        let Some(pose) = record.floats.iter().find(|pose| pose.key == element.id.key()) else { continue };
        let name = if element.common.name.is_empty() { element.id.to_string() } else { element.common.name.clone() };
        let name = if name.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{name}") } else { name };
        let name =
            if name.contains([',', '"', '\r', '\n']) { format!("\"{}\"", name.replace('"', "\"\"")) } else { name };
        _ = writeln!(text, "{name},{},{},{}", pose.centre[0] as f32, pose.centre[1] as f32, pose.rotation as f32);
    }
    text
}
