//! Smoke and fire, in cells and seconds.
//!
//! A grid solves the `air`. Thresholded density looks like marbled paper, so what is drawn rides on markers instead:
//! `flames` and `billows` give them off and shape them, a `blast` throws them out, and `tracers` only follow.
//! What liquid does to them is `quench`, and what targets and poses do is `shaping`.

pub mod air;
pub mod billows;
pub mod blast;
mod carry;
pub mod flames;
mod marker;
mod quench;
mod shaping;
mod steering;
mod step;
#[cfg(test)]
pub mod tests;
mod tracers;

use std::collections::HashSet;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::directing::Trail;
use crate::interrupt::Interrupt;
use crate::scene::{Frame, MaterialKind};
use crate::stage::Stage;
use crate::stage::evaluator::{StageEvaluator, next_span};
use crate::stage::pose::Cue;
use crate::stage::solid::Solid;
use crate::stage::space::Space;
use air::{Air, Density, Given, Inflow, Solver};
pub use marker::{Marker, Role};
use shaping::Moulds;
use step::{Current, Emitted, Parcel, Step};

const MAX_MARKERS: usize = 2_000_000;
/// The fewest markers worth a task.
const GRAIN: usize = 1024;
/// A pose on the first frame has lived for so many steps of this many seconds.
const WARM_UP: (u32, f32) = (24, 0.025);

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GasError {
    #[error("smoke and fire would need over {MAX_MARKERS} markers; use fewer sources, or a shorter life")]
    TooMany,
}

/// All that one frame hands to the next.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Gas {
    pub air: Air,
    /// In order of birth.
    parcels: Vec<Parcel>,
    soakings: quench::Soakings,
    moulds: Moulds,
}

/// One frame, in canvas pixels and seconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// The markers of each shape are in order of birth.
    pub markers: Vec<Marker>,
    pub densities: Vec<Density>,
}

/// What gas can see as it goes from `frame` to the next.
pub struct Surroundings<'a> {
    pub frame: Frame,
    pub evaluator: &'a mut StageEvaluator,
    /// Each as it moves through the whole frame.
    pub floats: &'a [Solid],
    pub current: Current<'a>,
    pub interrupt: &'a Interrupt<'a>,
}

impl Surroundings<'_> {
    fn step<'a>(&'a self, stage: &'a Stage, air: &'a Air) -> Step<'a> {
        Step::new(stage, &self.evaluator.space, air, self.current)
    }

    fn given<'a>(&'a self, inflows: &'a [Inflow], watched: &'a [Parcel], stage: &'a Stage) -> Given<'a> {
        Given {
            inflows,
            watched,
            stage,
            space: &self.evaluator.space,
            current: self.current,
            interrupt: self.interrupt,
        }
    }
}

impl Gas {
    pub fn is_empty(&self) -> bool {
        self.parcels.is_empty() && self.soakings.is_empty() && self.moulds.is_empty() && self.air.is_still()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.parcels[..]) + self.moulds.bytes() + self.air.bytes()
    }

    /// The `ElementId::key` of each stroke that holds any of it.
    fn holders(&self, evaluator: &StageEvaluator) -> Vec<u64> {
        let held = self.parcels.iter().filter(|it| matches!(it.held, steering::Held::Stroke { .. }));
        let strokes = HashSet::<_>::from_iter(held.map(|parcel| parcel.marker.trail.start()));
        let keys = evaluator.scene.elements.iter().map(|element| element.id.key());
        keys.filter(|&key| strokes.contains(&Trail::new(key, 0.0))).collect()
    }

    /// Adds the bodies and the poses that appear on this frame.
    pub fn appear(&mut self, solver: &mut Solver, around: &mut Surroundings) -> Result<(), GasError> {
        let (fills, poses) = (around.evaluator.fills(around.frame), around.evaluator.first_poses(around.frame));
        if !poses.is_empty() {
            self.strike(&poses, solver, around)?;
        }
        if fills.is_empty() {
            return Ok(());
        }
        let (stage, mut emitted) = (around.evaluator.stage(around.frame, [0.0, 1.0], &[]), Emitted::default());
        let step = around.step(&stage, &self.air);
        for fill in &fills {
            tracers::fill(fill, &step, &mut emitted);
            match (step.gas(fill.liquid).kind, fill.star()) {
                (MaterialKind::Fire, Some(star)) => blast::fill(fill, star, &step, &mut emitted),
                (MaterialKind::Fire, None) => flames::fill(fill, &step, &mut emitted),
                _ => billows::fill(fill, &step, &mut emitted),
            }
        }
        self.admit(emitted.parcels)?;
        solver.add(&mut self.air, &around.given(&emitted.inflows, &self.parcels, &stage));
        Ok(())
    }

    /// Goes on to the next frame. What is left of it is cut into equal sub-steps, anew after each.
    pub fn advance(&mut self, solver: &mut Solver, around: &mut Surroundings) -> Result<(), GasError> {
        if self.is_empty() && !around.evaluator.may_emit(around.frame) {
            return Ok(());
        }
        let (frame, holders) = (around.frame, self.holders(around.evaluator));
        let (limits, seconds) = (around.evaluator.limits(frame, &holders), around.evaluator.scene.canvas.fps.recip());
        let mut span = [0.0; 2];
        while span[1] < 1.0 && !around.interrupt.poll() {
            span = next_span(span[1], self.air.sub_steps(&limits, seconds));
            let mut stage = around.evaluator.stage(frame, span, &holders);
            stage.obstacles.moving.extend(around.floats.iter().map(|float| float.part(span)));
            let mut emitted = Emitted::default();
            self.soakings.soak(&around.step(&stage, &self.air), &mut emitted);
            self.soakings.damp(&mut stage.nozzles);
            self.moulds.advance(&mut self.parcels, &around.step(&stage, &self.air));
            let inflows = self.step_markers(emitted, &stage, around)?;
            solver.step(&mut self.air, &around.given(&inflows, &self.parcels, &stage));
        }
        Ok(())
    }

    /// Fills the poses of the take's first frame, and lets them live for a moment, so that they are already alight.
    fn strike(&mut self, poses: &[Cue], solver: &mut Solver, around: &mut Surroundings) -> Result<(), GasError> {
        let stage = around.evaluator.stage(around.frame, [0.0, 1.0], &[]);
        let stage = Stage { dt: WARM_UP.1, nozzles: Vec::new(), guides: Vec::new(), ..stage };
        self.moulds.place(poses, &around.step(&stage, &self.air));
        let mut inflows = Vec::new();
        for _ in 0..WARM_UP.0 {
            inflows = self.step_markers(Emitted::default(), &stage, around)?;
        }
        solver.add(&mut self.air, &around.given(&inflows, &self.parcels, &stage));
        Ok(())
    }

    /// Takes the markers through a sub-step, and returns what they do to the air.
    fn step_markers(
        &mut self,
        mut emitted: Emitted,
        stage: &Stage,
        around: &Surroundings,
    ) -> Result<Vec<Inflow>, GasError> {
        let step = around.step(stage, &self.air);
        self.parcels.par_iter_mut().with_min_len(GRAIN).for_each(|parcel| carry::carry(parcel, &self.moulds, &step));
        tracers::step(&self.parcels, &step, &mut emitted);
        flames::step(&mut self.parcels, &step, &mut emitted);
        billows::step(&mut self.parcels, &step, &mut emitted);
        blast::step(&mut self.parcels, &step, &mut emitted);
        self.moulds.tend(&mut self.parcels, &step, &mut emitted);
        quench::step(&mut self.parcels, &step, &mut emitted);
        self.parcels.retain(|parcel| parcel.marker.age < parcel.marker.life);
        self.admit(emitted.parcels)?;
        Ok(emitted.inflows)
    }

    fn admit(&mut self, parcels: Vec<Parcel>) -> Result<(), GasError> {
        self.parcels.extend(parcels);
        if self.parcels.len() > MAX_MARKERS { Err(GasError::TooMany) } else { Ok(()) }
    }

    pub fn record(&self, space: &Space) -> Record {
        let shown = self.parcels.iter().filter(|parcel| !parcel.is_burner());
        let markers = shown.map(|parcel| parcel.marker.on_canvas(space)).collect();
        Record { markers, densities: self.air.densities(space) }
    }
}
