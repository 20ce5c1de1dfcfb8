//! Particle systems as a medium. They step once a frame, and feel the liquid without moving it.

use super::{Media, Medium, Record, Snapshot, StepContext, Table};
use crate::scene::{Frame, Scene};
use crate::sketch::particles;
use crate::stage::Stage;
use crate::stage::evaluator::StageEvaluator;
use crate::take::TakeError;
use crate::take::between::Tween;
use crate::take::cycle::ParticleLoop;

pub struct ParticleMedium(particles::State);

impl Medium for ParticleMedium {
    type State = particles::State;
    type Snapshot = particles::Record;

    fn resume(state: Self::State, _: &StageEvaluator) -> Self {
        Self(state)
    }

    fn state(&self) -> &Self::State {
        &self.0
    }

    fn bytes(state: &Self::State) -> usize {
        state.bytes()
    }

    fn spawn(
        Media { particle_systems: own, liquid, gas, .. }: &mut Media,
        now: &mut StepContext,
    ) -> Result<(), TakeError> {
        own.0
            .appear(&mut now.surroundings(liquid.state(), &gas.state().air, &[]))
            .map_err(|cause| TakeError::Sketch(now.frame, cause))
    }

    fn snapshot(&self, _: Frame, evaluator: &StageEvaluator) -> Self::Snapshot {
        self.0.record(evaluator)
    }

    fn end_frame(
        Media { particle_systems: own, liquid, gas, floats, .. }: &mut Media,
        _: &Stage,
        now: &mut StepContext,
    ) -> Result<(), TakeError> {
        let floats = floats.swept(&now.evaluator.space);
        let advanced = own.0.advance(&mut now.surroundings(liquid.state(), &gas.state().air, &floats));
        advanced.map_err(|cause| TakeError::Sketch(now.frame + 1, cause))
    }
}

impl Snapshot for particles::Record {
    type Looper = ParticleLoop;
    type Stored = Self;
    const TABLES: &'static [Table] = &[];

    fn between([before, after]: [&Record; 2], span: Tween, _: &Scene) -> Self {
        let swarms = span.swarms(&before.particle_systems, &after.particle_systems);
        let Self { energy, holding, .. } = &before.particle_systems;
        Self { swarms, energy: *energy, holding: holding.clone(), landings: Vec::new() }
    }

    fn store(&self) -> Self {
        self.clone()
    }

    fn restore(stored: Self) -> Option<Self> {
        Some(stored)
    }

    fn population(&self) -> usize {
        self.count()
    }

    fn bytes(&self) -> usize {
        particles::Record::bytes(self)
    }
}
