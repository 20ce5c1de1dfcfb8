//! Smoke and fire as a medium. They step once the liquid has, and feel it and the floats without moving them.

use serde::{Deserialize, Serialize};

use super::{Media, Medium, Record, Snapshot, StepContext, Table};
use crate::gas::air::{Density, Solver};
use crate::gas::{self, Gas, GasError, Marker, Surroundings};
use crate::scene::{Frame, Material, Scene};
use crate::sketch::current::Current;
use crate::stage::Stage;
use crate::stage::evaluator::StageEvaluator;
use crate::take::TakeError;
use crate::take::between::Tween;
use crate::take::cycle::GasLoop;
use crate::take::frozen::Rows;

/// In pixels. The fastest stroke can't throw one so far in the longest life.
const FURTHEST_MARKER: f32 = 1e9;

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

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredGas {
    markers: Rows,
    densities: Vec<Density>,
}

/// Whether a look could draw it. A stored take may come from anywhere.
fn is_in_bounds(marker: &Marker) -> bool {
    let lengths = [marker.position.x, marker.position.y, marker.radius, marker.scale];
    let others = [marker.velocity.x, marker.velocity.y, marker.age, marker.life, marker.angle, marker.weight];
    lengths.iter().all(|length| length.abs() <= FURTHEST_MARKER) && others.iter().all(|number| number.is_finite())
}

impl Snapshot for gas::Record {
    type Looper = GasLoop;
    type Stored = StoredGas;
    /// Its tracers are in the liquid's table.
    const TABLES: &'static [Table] = &[];

    fn between(ends: [&Record; 2], span: Tween, scene: &Scene) -> Self {
        span.gas(ends, scene)
    }

    fn store(&self) -> StoredGas {
        StoredGas { markers: Rows::of(&self.markers), densities: self.densities.clone() }
    }

    fn restore(StoredGas { markers, densities }: StoredGas) -> Option<Self> {
        let markers: Vec<Marker> = markers.rows()?;
        let is_sound = markers.iter().all(is_in_bounds) && densities.iter().all(Density::is_sound);
        is_sound.then_some(Self { markers, densities })
    }

    fn population(&self) -> usize {
        self.markers.len()
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.markers[..]) + self.densities.iter().map(Density::bytes).sum::<usize>()
    }
}
