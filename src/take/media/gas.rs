//! Smoke and fire as a medium. They step once the liquid has, and feel it and the floats without moving them.

use super::{Media, Medium, Record, Snapshot, StepContext, Table};
use crate::gas::air::{Density, Solver};
use crate::gas::{self, Gas, GasError, Surroundings};
use crate::scene::{Frame, Material, Scene};
use crate::sketch::current::Current;
use crate::stage::Stage;
use crate::stage::evaluator::StageEvaluator;
use crate::take::TakeError;
use crate::take::between::Tween;
use crate::take::cycle::GasLoop;

pub struct GasMedium {
    gas: Gas,
    solver: Solver,
    /// `None` if the scene has no gas.
    evaluator: Option<StageEvaluator>,
}

type Stepper = fn(&mut Gas, &mut Solver, &mut Surroundings) -> Result<(), GasError>;

fn step(Media { gas: own, liquid, floats, .. }: &mut Media, now: &StepContext, by: Stepper) -> Result<(), GasError> {
    let Some(evaluator) = &mut own.evaluator else { return Ok(()) };
    // Only the take's own evaluator knows where the floats have carried things.
    evaluator.scene = now.evaluator.scene.clone();
    let space = &now.evaluator.space;
    let (floats, current) = (&floats.swept(space), std::sync::LazyLock::new(|| Current::of(liquid.state(), space)));
    let current = &|at| current.at(at);
    let around = &mut Surroundings { frame: now.frame, evaluator, floats, current, interrupt: now.interrupt };
    by(&mut own.gas, &mut own.solver, around)
}

impl Medium for GasMedium {
    type State = Gas;
    type Snapshot = gas::Record;

    fn resume(gas: Gas, StageEvaluator { scene, .. }: &StageEvaluator) -> Self {
        let has_gas = scene.materials.iter().any(Material::is_gas);
        Self {
            gas,
            solver: Solver::default(),
            evaluator: has_gas.then(|| StageEvaluator::for_gas(scene.original().clone())),
        }
    }

    fn state(&self) -> &Gas {
        &self.gas
    }

    fn bytes(gas: &Gas) -> usize {
        gas.bytes()
    }

    fn spawn(media: &mut Media, now: &mut StepContext) -> Result<(), TakeError> {
        step(media, now, Gas::appear).map_err(|error| TakeError::Gas(now.frame, error))
    }

    fn snapshot(&self, _: Frame, evaluator: &StageEvaluator) -> gas::Record {
        self.gas.record(&evaluator.space)
    }

    fn end_frame(media: &mut Media, _: &Stage, now: &mut StepContext) -> Result<(), TakeError> {
        step(media, now, Gas::advance).map_err(|error| TakeError::Gas(now.frame + 1, error))
    }
}

impl Snapshot for gas::Record {
    type Looper = GasLoop;
    type Stored = Self;
    /// Its tracers are in the liquid's table.
    const TABLES: &'static [Table] = &[];

    fn between([before, after]: [&Record; 2], span: Tween, _: &Scene) -> Self {
        span.gas(&before.gas, &after.gas)
    }

    fn store(&self) -> Self {
        self.clone()
    }

    fn restore(stored: Self) -> Option<Self> {
        stored.densities.iter().all(Density::is_sound).then_some(stored)
    }

    fn population(&self) -> usize {
        self.markers.len()
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.markers[..]) + self.densities.iter().map(Density::bytes).sum::<usize>()
    }
}
