//! Poses take hold of liquid. Their outlines and the flow in them come from `directing::posing`.
//!
//! Posed liquid goes where that flow takes it. It stays on the grid, with its weight borne and its sources declared, so that
//! the pool, floats and loose liquid feel it, and yet nothing is drawn out of the pool to fill it.

mod debt;
mod drive;
mod fill;
mod release;
mod upkeep;

use glam::Vec2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::SolveError;
use super::collide::Collider;
use super::grid::Grid;
use super::particles::{ParticleState, Particles};
use super::sort::GRAIN;
use crate::directing::posing::{Passage, Stride, Survey};
use crate::stage::Stage;
use crate::stage::barriers::Barriers;
use crate::stage::pose::Cue;
use crate::stage::space::{Space, is_within};
use debt::Debt;
pub use drive::drive;

/// Liquid is taken this many cells outside a pose, and kept this many.
const TAKEN: f32 = 0.3;
const KEPT: f32 = 2.0;
/// Liquid follows the flow in full from this much hold on.
const FIRM: f32 = 0.3;
/// New liquid is this many seconds old, since it stands for liquid that came from the pool.
const AGE: f64 = 1.0;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Poses {
    /// Those of this frame, in the order of the stage's cues.
    acting: Vec<Acting>,
    /// The seconds until the last liquid that was let go has all its weight again.
    easing: f32,
    debts: Vec<Debt>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Acting {
    key: u64,
    passage: Passage,
    /// In seconds.
    release: f32,
    /// How many particles its motion has made so far, less those that it has removed.
    made: i64,
}

/// How far liquid at `at` follows the flow, from 0 to 1.
#[inline]
fn firmness(stride: &Stride, at: Vec2) -> f32 {
    (stride.regions[0].hold(at) / FIRM).min(1.0) * stride.strength
}

impl Poses {
    /// Puts a pose on the take's first frame. It has no way to go, and is filled like a body.
    pub fn place(
        &mut self,
        cue: &Cue,
        particles: &mut Particles,
        (obstacles, gravity): (&Barriers, Vec2),
        space: &Space,
        time: f64,
    ) -> Result<(), SolveError> {
        let mut acting = Acting::new(cue, None, particles, (obstacles, gravity), space);
        fill::fill(&mut acting, particles, obstacles, space, time)?;
        self.acting.push(acting);
        Ok(())
    }

    /// Starts the passages of new poses, and lets go of what no pose follows.
    pub fn begin_frame(&mut self, particles: &mut Particles, stage: &Stage, space: &Space) {
        let before = std::mem::take(&mut self.acting);
        let find = |key: Option<u64>| before.iter().find(|acting| Some(acting.key) == key);
        for cue in &stage.poses {
            let new = || Acting::new(cue, find(cue.previous), particles, (&stage.obstacles, stage.gravity), space);
            self.acting.push(find(Some(cue.key)).cloned().unwrap_or_else(new));
        }
        for (index, acting) in before.iter().enumerate() {
            if stage.poses.iter().all(|cue| cue.key != acting.key && cue.previous != Some(acting.key)) {
                release::let_go(particles, acting, index, stage, space);
                self.easing = self.easing.max(acting.release);
                self.debts.extend(Debt::of(acting));
            }
        }
    }

    /// Settles which liquid each pose holds through the sub-step. Returns their strides.
    pub fn take_hold(&mut self, particles: &mut Particles, stage: &Stage) -> Vec<Stride> {
        if self.easing > 0.0 {
            self.easing -= stage.dt;
            release::ease(particles, stage, self.easing <= 0.0);
        }
        let cued = self.acting.par_iter().zip(&stage.poses);
        let strides: Vec<Stride> = cued.map(|(acting, cue)| acting.passage.stride(cue.progress, stage.dt)).collect();
        if strides.is_empty() {
            return strides;
        }
        let bounds = Vec::from_iter(strides.iter().map(|stride| stride.regions[0].bounds()));
        particles.motions.par_iter().zip(&mut particles.tags).with_min_len(GRAIN).for_each(|(motion, tag)| {
            let at = motion.position;
            let was_held = match tag.state {
                ParticleState::Posed { .. } => true,
                ParticleState::Free | ParticleState::Gob { .. } | ParticleState::Eased { .. } => false,
                ParticleState::Strand { .. } | ParticleState::Gathered { .. } | ParticleState::Gone => return,
            };
            let holds = |reach: f32, index: usize| {
                let region = &strides[index].regions[0];
                is_within(bounds[index], at)
                    && stage.poses[index].material.is_none_or(|material| material == tag.liquid)
                    && region.hold(at) > 0.0
                    && region.distance(at) < reach
            };
            let first = |reach: f32| (0..strides.len()).find(|&index| holds(reach, index));
            match first(TAKEN).or_else(|| first(KEPT).filter(|_| was_held)) {
                Some(index) => (tag.state, tag.holder) = (ParticleState::Posed { from: at }, index as u16),
                None if was_held => tag.state = ParticleState::Free,
                None => {}
            }
        });
        strides
    }

    /// Moves posed liquid along the flow, and keeps each outline just full.
    pub fn carry(
        &mut self,
        strides: &[Stride],
        particles: &mut Particles,
        grid: &Grid,
        (stage, collider): (&Stage, &Collider),
        space: &Space,
    ) -> Result<(), SolveError> {
        if strides.is_empty() {
            return Ok(());
        }
        particles.motions.par_iter_mut().zip(&mut particles.tags).with_min_len(GRAIN).for_each(|(motion, tag)| {
            let ParticleState::Posed { from } = tag.state else { return };
            let stride = &strides[usize::from(tag.holder)];
            let (velocity, firmness) = (stride.velocity(from), firmness(stride, from));
            motion.velocity = motion.velocity.lerp(velocity, firmness);
            collider.carry(motion, tag, motion.position.lerp(from + velocity * stage.dt, firmness));
        });
        let mut all = self.acting.iter_mut().zip(strides).enumerate();
        all.try_for_each(|(index, (acting, stride))| {
            upkeep::Upkeep { stride, index: index as u16, grid, stage, collider, space }.run(acting, particles)
        })
    }

    /// Closes a frame of `seconds`.
    pub fn end_frame(&mut self, particles: &mut Particles, grid: &Grid, stage: &Stage, space: &Space, seconds: f32) {
        self.debts.retain_mut(|debt| debt.repay(particles, grid, stage, space, seconds));
    }
}

impl Acting {
    fn new(
        cue: &Cue,
        previous: Option<&Self>,
        particles: &Particles,
        (obstacles, gravity): (&Barriers, Vec2),
        space: &Space,
    ) -> Self {
        let loose = particles.living().filter(|(_, tag)| {
            matches!(tag.state, ParticleState::Free | ParticleState::Eased { .. })
                && cue.material.is_none_or(|material| material == tag.liquid)
        });
        let loose = loose.map(|(motion, tag)| (motion.position, motion.velocity, tag.liquid));
        let is_solid = |at: Vec2| is_solid(at, obstacles, space);
        let survey = Survey::new(loose, space.spacing * space.spacing, space.world, gravity, &is_solid);
        let passage = Passage::new(cue, previous.map(|previous| &previous.passage), &survey);
        Self { key: cue.key, passage, release: cue.release, made: previous.map_or(0, |previous| previous.made) }
    }
}

fn is_solid(at: Vec2, obstacles: &Barriers, space: &Space) -> bool {
    space.to_walls(at) <= 0.0 || obstacles.iter().any(|solid| solid.distance(at) <= 0.0)
}
