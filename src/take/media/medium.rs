//! What a medium must be able to do.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Media, Record};
use crate::gas::air::Air;
use crate::interrupt::Interrupt;
use crate::liquid::Liquid;
use crate::scene::{Frame, Scene};
use crate::sketch::Surroundings;
use crate::stage::Stage;
use crate::stage::evaluator::{StageEvaluator, StepLimits};
use crate::stage::solid::Solid;
use crate::take::TakeError;
use crate::take::between::Tween;
use crate::take::cycle::Looper;

/// Where the simulation has got to.
pub struct StepContext<'a> {
    pub frame: Frame,
    /// The fractions of the way to the next frame at which the sub-step starts and ends.
    pub span: [f64; 2],
    pub evaluator: &'a mut StageEvaluator,
    pub interrupt: &'a Interrupt<'a>,
}

impl StepContext<'_> {
    /// What a medium sees that feels the liquid, the air and the floats without moving them.
    pub fn surroundings<'a>(&'a mut self, liquid: &'a Liquid, air: &'a Air, floats: &'a [Solid]) -> Surroundings<'a> {
        Surroundings { frame: self.frame, evaluator: self.evaluator, liquid, air, floats, interrupt: self.interrupt }
    }
}

/// A solver with its state. The methods are called in this order, from `spawn` to `end_frame`, for each frame.
///
/// Those that take all the `Media` are where one medium may feel or move another. None may look past the end of the frame.
pub trait Medium {
    /// All that one frame hands to the next. A frozen take stores it by its field names, so those stay as they are, and a
    /// new field needs a default.
    type State: Clone + Default + Serialize + DeserializeOwned;
    type Snapshot: Snapshot;

    /// Whatever else it keeps is only room to work in, so it carries on from `state` with the same bits.
    fn resume(state: Self::State, evaluator: &StageEvaluator) -> Self;

    fn state(&self) -> &Self::State;

    fn bytes(state: &Self::State) -> usize;

    /// Adds what appears on `now.frame`.
    fn spawn(media: &mut Media, now: &mut StepContext) -> Result<(), TakeError>;

    fn snapshot(&self, frame: Frame, evaluator: &StageEvaluator) -> Self::Snapshot;

    /// The keys of the strokes that hold any of it. They stay on the stage after their last frame, until they let go.
    fn holders(&self) -> Vec<u64> {
        Vec::new()
    }

    fn begin_frame(&mut self, _now: &StepContext) {}

    /// How many sub-steps a whole frame needs, going by how it moves now.
    fn sub_steps(&self, _limits: &StepLimits, _evaluator: &StageEvaluator) -> f64 {
        1.0
    }

    /// Puts on the stage what the others must meet in this sub-step.
    fn enter(&mut self, _stage: &mut Stage, _now: &StepContext) {}

    fn sub_step(_media: &mut Media, _stage: &mut Stage, _now: &mut StepContext) -> Result<(), TakeError> {
        Ok(())
    }

    /// `stage` is that of the last sub-step. A medium that chooses its own steps takes them here.
    fn end_frame(_media: &mut Media, _stage: &Stage, _now: &mut StepContext) -> Result<(), TakeError> {
        Ok(())
    }
}

/// One medium on one frame, in canvas pixels and seconds. Nothing here has a default, so nothing can be left out.
pub trait Snapshot: Clone + Debug + Default + PartialEq {
    type Looper: Looper<Snapshot = Self>;
    /// Its form in a frozen take.
    type Stored: Default + Serialize + DeserializeOwned;
    /// What `plash dump` writes of it.
    const TABLES: &'static [Table];

    /// The in-between of two records that follow one another.
    fn between(ends: [&Record; 2], span: Tween, scene: &Scene) -> Self;

    fn store(&self) -> Self::Stored;

    /// `None` if it is damaged.
    fn restore(stored: Self::Stored) -> Option<Self>;

    /// How many particles or nodes it has.
    fn population(&self) -> usize;

    fn bytes(&self) -> usize;
}

/// One CSV file for each frame.
pub struct Table {
    /// What follows the frame's number in its name.
    pub ending: &'static str,
    pub applies_to: fn(&Scene) -> bool,
    pub text: fn(&Scene, &Record) -> String,
}
