//! Liquid as a medium.

use std::fmt::Write;

use glam::Vec3;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Media, Medium, Record, Snapshot, StepContext, Table};
use crate::liquid::particles::{Life, Motion, ParticleState, Tag};
use crate::liquid::{Liquid, Solver};
use crate::scene::{Frame, Scene};
use crate::stage::Stage;
use crate::stage::evaluator::{StageEvaluator, StepLimits};
use crate::take::TakeError;
use crate::take::between::Tween;
use crate::take::cycle::LiquidLoop;
use crate::take::frozen::Columns;
use crate::take::record::{Particle, Role};

/// The fewest particles worth a task.
const GRAIN: usize = 4096;

pub struct LiquidMedium {
    pub liquid: Liquid,
    pub solver: Solver,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LiquidSnapshot {
    /// The side of the square that one particle stands for, in pixels.
    pub spacing: f32,
    /// Roughly in rows from the top, so neighbours in space are mostly neighbours here. The order is repeatable.
    pub particles: Vec<Particle>,
    /// For each stroke and target that holds liquid: its `ElementId::key`, and how many particles it holds.
    pub held: Vec<(u64, u32)>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredLiquid {
    pub spacing: f32,
    pub particles: Columns,
    pub held: Vec<(u64, u32)>,
}

/// The seconds from frame 1.
fn time(frame: Frame, evaluator: &StageEvaluator) -> f64 {
    f64::from(frame - 1) / evaluator.scene.canvas.fps
}

impl Medium for LiquidMedium {
    type State = Liquid;
    type Snapshot = LiquidSnapshot;

    fn resume(liquid: Liquid, evaluator: &StageEvaluator) -> Self {
        Self { liquid, solver: Solver::new(evaluator.space.clone()) }
    }

    fn state(&self) -> &Liquid {
        &self.liquid
    }

    fn bytes(liquid: &Liquid) -> usize {
        liquid.bytes()
    }

    fn spawn(Media { liquid: own, floats, .. }: &mut Media, now: &mut StepContext) -> Result<(), TakeError> {
        let (fills, time) = (now.evaluator.fills(now.frame), time(now.frame, now.evaluator));
        let poses = now.evaluator.first_poses(now.frame);
        if fills.is_empty() && poses.is_empty() {
            return Ok(());
        }
        let mut obstacles = now.evaluator.obstacles(now.frame, [0.0; 2]);
        obstacles.moving.extend(floats.state().solids(&now.evaluator.space, 0.0));
        let added = fills.iter().try_for_each(|fill| own.liquid.add_body(fill, &obstacles, &now.evaluator.space, time));
        let (Liquid { poses: posed, particles, .. }, space) = (&mut own.liquid, &now.evaluator.space);
        let gravity = space.vector(now.evaluator.scene.world.gravity.within(now.frame, 0.0));
        let place = |cue| posed.place(cue, particles, (&obstacles, gravity), space, time);
        let added = added.and_then(|()| poses.iter().try_for_each(place));
        added.map_err(|error| TakeError::Liquid(now.frame, error))
    }

    fn snapshot(&self, frame: Frame, evaluator: &StageEvaluator) -> LiquidSnapshot {
        let (space, particles, now) = (&evaluator.space, &self.liquid.particles, time(frame, evaluator) as f32);
        let particle = |(motion, tag): (&Motion, &Tag)| {
            let life: &Life = &particles.lives[tag.life as usize];
            let (role, layer) = match tag.state {
                ParticleState::Free | ParticleState::Gone => (Role::Free, 0),
                ParticleState::Strand { layer, .. } => (Role::Strand, layer),
                ParticleState::Gob { .. } => (Role::Gob, 0),
                ParticleState::Gathered { .. } => (Role::Gathered, 0),
                ParticleState::Posed { .. } | ParticleState::Eased { .. } => (Role::Posed, 0),
            };
            Particle {
                id: life.id,
                position: space.canvas_point(motion.position),
                velocity: space.canvas_vector(motion.velocity),
                shift: space.canvas_vector(life.shift),
                weight: life.weight,
                age: (now - life.born).max(0.0),
                alone: life.alone,
                impact: life.impact * space.cell as f32,
                liquid: tag.liquid,
                layer,
                role,
                trail: life.trail,
                ..Particle::default()
            }
        };
        LiquidSnapshot {
            spacing: evaluator.scene.world.spacing() as f32,
            particles: particles.motions.par_iter().zip(&particles.tags).with_min_len(GRAIN).map(particle).collect(),
            held: self.liquid.holders.held(),
        }
    }

    fn holders(&self) -> Vec<u64> {
        self.liquid.holders.held().into_iter().map(|(key, _)| key).collect()
    }

    fn sub_steps(&self, limits: &StepLimits, evaluator: &StageEvaluator) -> f64 {
        1.0 / (evaluator.scene.canvas.fps * self.liquid.longest_step(limits))
    }

    fn sub_step(
        Media { liquid: own, floats, .. }: &mut Media,
        stage: &mut Stage,
        now: &mut StepContext,
    ) -> Result<(), TakeError> {
        let space = &now.evaluator.space;
        if now.span[0] == 0.0 {
            own.liquid.begin_frame(stage, space);
        }
        let mut give_way = |kicks: &[Vec3], stage: &mut Stage| floats.give_way(kicks, stage, space);
        let stepped = own.solver.step(&mut own.liquid, stage, &mut give_way, now.interrupt);
        floats.carry(now.evaluator, now.frame, now.span[1]);
        stepped.map_err(|error| TakeError::Liquid(now.frame + 1, error))
    }

    fn end_frame(Media { liquid: own, .. }: &mut Media, stage: &Stage, now: &mut StepContext) -> Result<(), TakeError> {
        own.solver.end_frame(&mut own.liquid, stage, (1.0 / now.evaluator.scene.canvas.fps) as f32);
        Ok(())
    }
}

impl LiquidSnapshot {
    pub fn with_particles(&self, particles: Vec<Particle>) -> Self {
        Self { spacing: self.spacing, particles, held: self.held.clone() }
    }
}

impl Snapshot for LiquidSnapshot {
    type Looper = LiquidLoop;
    type Stored = StoredLiquid;
    const TABLES: &'static [Table] = &[Table { ending: ".csv", applies_to: |_| true, text: table }];

    fn between(ends: [&Record; 2], span: Tween, scene: &Scene) -> Self {
        ends[0].liquid.with_particles(span.liquid(ends, scene))
    }

    fn store(&self) -> StoredLiquid {
        StoredLiquid { spacing: self.spacing, particles: Columns::of(&self.particles), held: self.held.clone() }
    }

    fn restore(StoredLiquid { spacing, particles, held }: StoredLiquid) -> Option<Self> {
        Some(Self { spacing, particles: particles.particles()?, held })
    }

    fn population(&self) -> usize {
        self.particles.len()
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.particles[..])
    }
}

/// A row for each particle of liquid and each tracer of gas, in order of id.
/// Each number is the shortest that reads back as the same `f32`.
fn table(_: &Scene, record: &Record) -> String {
    let tracers = Vec::from_iter(record.tracer_particles());
    let mut particles: Vec<&Particle> = record.liquid.particles.iter().chain(&tracers).collect();
    particles.sort_unstable_by_key(|particle| particle.id);
    let (mut text, mut digits) = (String::from("id,liquid,x,y,vx,vy\n"), zmij::Buffer::new());
    for Particle { id, liquid, position, velocity, .. } in particles {
        _ = write!(text, "{id},{liquid}");
        for &number in position.iter().chain(velocity) {
            text.push(',');
            text.push_str(digits.format(number));
        }
        text.push('\n');
    }
    text
}
