//! Impacts as a medium.

use super::{Media, Medium, Record, Snapshot, StepContext, Table};
use crate::scene::{Frame, Scene};
use crate::stage::evaluator::StageEvaluator;
use crate::take::TakeError;
use crate::take::between::Tween;
use crate::take::cycle::{Lap, Looper};
use crate::take::impact::Impact;

pub struct ImpactMedium(Vec<Impact>);

impl Medium for ImpactMedium {
    type State = Vec<Impact>;
    type Snapshot = Vec<Impact>;

    fn resume(state: Vec<Impact>, _: &StageEvaluator) -> Self {
        Self(state)
    }

    fn state(&self) -> &Vec<Impact> {
        &self.0
    }

    fn bytes(state: &Vec<Impact>) -> usize {
        size_of_val(&state[..])
    }

    fn spawn(_: &mut Media, _: &mut StepContext) -> Result<(), TakeError> {
        Ok(())
    }

    fn snapshot(&self, _: Frame, _: &StageEvaluator) -> Vec<Impact> {
        self.0.clone()
    }
}

pub struct ImpactLoop;

impl Looper for ImpactLoop {
    type Snapshot = Vec<Impact>;

    fn new(_: &Lap) -> Self {
        Self
    }

    fn close(self, lap: &Lap) -> Vec<Vec<Impact>> {
        vec![Vec::new(); lap.floats.len()]
    }
}

impl Snapshot for Vec<Impact> {
    type Looper = ImpactLoop;
    type Stored = Self;
    const TABLES: &'static [Table] = &[];

    fn between([_, after]: [&Record; 2], span: Tween, scene: &Scene) -> Self {
        let early = (1.0 - f64::from(span.fraction)) / scene.canvas.fps;
        let younger = after.impacts.iter().map(|impact| Impact { age: impact.age - early, ..*impact });
        younger.filter(|impact| impact.age >= 0.0).collect()
    }

    fn store(&self) -> Self {
        self.clone()
    }

    fn restore(stored: Self) -> Option<Self> {
        Some(stored)
    }

    fn population(&self) -> usize {
        0
    }

    fn bytes(&self) -> usize {
        size_of_val(&self[..])
    }
}
