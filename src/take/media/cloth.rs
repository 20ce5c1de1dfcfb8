//! Cloth as a medium. It steps once a frame, and feels the liquid without moving it.

use super::{Media, Medium, Record, Snapshot, StepContext, Table};
use crate::scene::{Frame, Scene};
use crate::sketch::cloth;
use crate::stage::Stage;
use crate::stage::evaluator::StageEvaluator;
use crate::take::TakeError;
use crate::take::between::Tween;
use crate::take::cycle::ClothLoop;

pub struct ClothMedium(cloth::State);

impl Medium for ClothMedium {
    type State = cloth::State;
    type Snapshot = cloth::Record;

    fn resume(state: Self::State, _: &StageEvaluator) -> Self {
        Self(state)
    }

    fn state(&self) -> &Self::State {
        &self.0
    }

    fn bytes(state: &Self::State) -> usize {
        state.bytes()
    }

    fn spawn(Media { cloth: own, liquid, gas, .. }: &mut Media, now: &mut StepContext) -> Result<(), TakeError> {
        own.0
            .appear(&mut now.surroundings(liquid.state(), &gas.state().air, &[]))
            .map_err(|cause| TakeError::Sketch(now.frame, cause))
    }

    fn snapshot(&self, _: Frame, evaluator: &StageEvaluator) -> Self::Snapshot {
        self.0.record(evaluator)
    }

    fn end_frame(
        Media { cloth: own, liquid, gas, floats, .. }: &mut Media,
        _: &Stage,
        now: &mut StepContext,
    ) -> Result<(), TakeError> {
        let floats = floats.swept(&now.evaluator.space);
        let advanced = own.0.advance(&mut now.surroundings(liquid.state(), &gas.state().air, &floats));
        advanced.map_err(|cause| TakeError::Sketch(now.frame + 1, cause))
    }
}

impl Snapshot for cloth::Record {
    type Looper = ClothLoop;
    type Stored = Self;
    const TABLES: &'static [Table] = &[];

    fn between([before, after]: [&Record; 2], span: Tween, _: &Scene) -> Self {
        before.cloth.blend(&after.cloth, span.fraction)
    }

    fn store(&self) -> Self {
        self.clone()
    }

    fn restore(stored: Self) -> Option<Self> {
        Some(stored)
    }

    fn population(&self) -> usize {
        self.drapes.iter().map(|drape| drape.points.len()).sum()
    }

    fn bytes(&self) -> usize {
        cloth::Record::bytes(self)
    }
}
