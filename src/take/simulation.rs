//! Steps the solvers through the scene, a frame at a time.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::frozen::{Bookmark, FrozenError, FrozenTake};
use super::pool;
use super::record::{Particle, Record, Role};
use crate::floats::Floats;
use crate::interrupt::Interrupt;
use crate::liquid::particles::{Duty, Life, Motion, Tag};
use crate::liquid::{Liquid, SolveError, Solver};
use crate::scene::{Frame, Scene};
use crate::sketch::{Sketches, Surroundings};
use crate::stage::poser::Poser;

/// Past this many sub-steps in a frame, the scene asks for more than anyone would wait for.
const MAX_STEPS: f64 = 20_000.0;
/// The most cells that a float may move in a sub-step.
const FLOAT_STRIDE: f64 = 1.0;

/// Why a take stops short.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TakeError {
    #[error("on frame {0}, {1}")]
    Liquid(Frame, SolveError),
    #[error(
        "frame {0} would take over {MAX_STEPS} sub-steps; use a larger cell, a higher fps, or less speed or tension"
    )]
    TooFast(Frame),
    #[error("on frame {0}, {1}")]
    Sketch(Frame, String),
    #[error(transparent)]
    Frozen(#[from] FrozenError),
}

pub struct Simulation {
    /// As it was given. The poser's copy has what is attached to floats moved, or muted if they are gone.
    scene: Arc<Scene>,
    poser: Poser,
    pub solver: Solver,
    liquid: Liquid,
    floats: Floats,
    /// The floats as the frame began.
    floats_before: Floats,
    sketches: Sketches,
    frame: Frame,
    /// How far it is towards the next frame.
    share: f64,
    /// It was interrupted or failed in the middle of a frame, and its state means nothing.
    is_spent: bool,
    /// While it stands on a frozen frame.
    bookmark: Option<Bookmark>,
}

/// Everything that the frames after it depend on, but the scene.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Checkpoint {
    #[serde(skip)]
    bookmark: Option<Bookmark>,
    liquid: Arc<Liquid>,
    floats: Floats,
    sketches: Arc<Sketches>,
    frame: Frame,
}

impl Checkpoint {
    pub fn frame(&self) -> Frame {
        self.frame
    }

    pub(super) fn marked(self, bookmark: Bookmark) -> Self {
        Self { frame: bookmark.record.frame, bookmark: Some(bookmark), ..self }
    }

    pub fn bytes(&self) -> usize {
        self.liquid.bytes() + self.sketches.bytes() + self.bookmark.as_ref().map_or(0, |mark| mark.record.bytes())
    }
}

impl Simulation {
    /// A simulation that stands on the scene's first frame. Frozen frames it reads, rather than simulates.
    pub fn new(scene: Arc<Scene>) -> Result<Self, TakeError> {
        if let Some(take) = FrozenTake::open(&scene)? {
            return Ok(Self::resume(scene.clone(), &take.checkpoint(scene.start())?));
        }
        let empty = Checkpoint { frame: scene.start(), ..Checkpoint::default() };
        let mut simulation = Self::resume(scene, &empty);
        simulation.add_newcomers()?;
        Ok(simulation)
    }

    /// Carries on from a checkpoint of any scene that agrees with this one up to its frame.
    pub fn resume(scene: Arc<Scene>, checkpoint: &Checkpoint) -> Self {
        let mut poser = Poser::new(scene.clone());
        let (solver, liquid) = (Solver::new(poser.space.clone()), Liquid::clone(&checkpoint.liquid));
        poser.carry(checkpoint.frame, 0.0, &checkpoint.floats.poses(&poser.space));
        Self {
            scene,
            is_spent: false,
            poser,
            solver,
            liquid,
            floats: checkpoint.floats.clone(),
            floats_before: checkpoint.floats.clone(),
            sketches: Sketches::clone(&checkpoint.sketches),
            frame: checkpoint.frame,
            share: 0.0,
            bookmark: checkpoint.bookmark.clone(),
        }
    }

    pub fn frame(&self) -> Frame {
        self.frame
    }

    pub fn advance(&mut self) -> Result<(), TakeError> {
        self.advance_unless(&|| false).map(drop)
    }

    /// Goes on to the next frame, and returns whether it got there. If not, it can't go on: a take is only ever resumed
    /// from a checkpoint, so where it was interrupted can't matter.
    pub fn advance_unless(&mut self, interrupted: &(dyn Fn() -> bool + Sync)) -> Result<bool, TakeError> {
        assert!(!self.is_spent, "a simulation was advanced after it had stopped");
        if let Some(Bookmark { take, .. }) = self.bookmark.take().filter(|mark| self.frame < mark.take.through()) {
            *self = Self::resume(self.scene.clone(), &take.checkpoint(self.frame + 1)?);
            return Ok(true);
        }
        let (frame, fps) = (self.frame, self.poser.scene.canvas.fps);
        let holding: Vec<u64> = self.liquid.holders.held().into_iter().map(|(key, _)| key).collect();
        let pace = self.poser.pace(frame, &holding);
        let interrupt = Interrupt::new(interrupted);
        self.is_spent = true;
        while self.frame == frame {
            if interrupt.poll() {
                return Ok(false);
            }
            self.floats.retire(&self.poser.scene, frame);
            let for_floats = f64::from(self.floats.top_speed(&self.poser.space)) / (FLOAT_STRIDE * fps);
            let per_frame = (1.0 / (fps * self.liquid.longest_step(&pace))).max(pace.least_steps).max(for_floats);
            if per_frame > MAX_STEPS {
                return Err(TakeError::TooFast(frame + 1));
            }
            let steps_left = (per_frame * (1.0 - self.share) - 1e-9).ceil();
            let until = if steps_left > 1.0 { self.share + (1.0 - self.share) / steps_left } else { 1.0 };
            let stepped = pool::run(|| self.step(until, &holding, &interrupt));
            if interrupt.is_raised() {
                return Ok(false);
            }
            stepped?;
        }
        self.is_spent = false;
        Ok(true)
    }

    fn step(&mut self, until: f64, holding: &[u64], interrupt: &Interrupt) -> Result<(), TakeError> {
        let mut stage = self.solver.timings.time("pose", || self.poser.stage(self.frame, [self.share, until], holding));
        let (floats, space) = (&mut self.floats, &self.poser.space);
        let pieces = floats.enter(&mut stage, &self.poser.scene, space, self.frame, self.share);
        if self.share == 0.0 {
            self.liquid.begin_frame(&stage, &self.poser.space);
        }
        let stepped = self.solver.step(
            &mut self.liquid,
            &mut stage,
            &mut |kicks, stage| floats.advance(&pieces, kicks, stage, space),
            interrupt,
        );
        stepped.map_err(|error| TakeError::Liquid(self.frame + 1, error))?;
        if interrupt.is_raised() {
            return Ok(());
        }
        self.share = until;
        self.poser.carry(self.frame, until, &self.floats.poses(&self.poser.space));
        if until == 1.0 {
            self.solver.end_frame(&mut self.liquid, &stage, (1.0 / self.poser.scene.canvas.fps) as f32);
            let floats = &self.floats.solids_since(&self.floats_before, &self.poser.space);
            let mut around =
                Surroundings { frame: self.frame, poser: &mut self.poser, liquid: &self.liquid, floats, interrupt };
            let advanced = self.solver.timings.time("sketches", || self.sketches.advance(&mut around));
            advanced.map_err(|cause| TakeError::Sketch(self.frame + 1, cause))?;
            (self.frame, self.share) = (self.frame + 1, 0.0);
            self.add_newcomers()?;
        }
        Ok(())
    }

    fn add_newcomers(&mut self) -> Result<(), TakeError> {
        self.floats.appear(&self.poser.scene, &self.poser.space, self.frame);
        self.poser.carry(self.frame, 0.0, &self.floats.poses(&self.poser.space));
        self.add_bodies()?;
        self.floats_before = self.floats.clone();
        let interrupt = &Interrupt::never();
        let mut around =
            Surroundings { frame: self.frame, poser: &mut self.poser, liquid: &self.liquid, floats: &[], interrupt };
        self.sketches.appear(&mut around).map_err(|cause| TakeError::Sketch(self.frame, cause))
    }

    fn add_bodies(&mut self) -> Result<(), TakeError> {
        let (fills, time) = (self.poser.fills(self.frame), self.time());
        if fills.is_empty() {
            return Ok(());
        }
        let mut obstacles = self.poser.obstacles(self.frame, [0.0; 2]);
        obstacles.moving.extend(self.floats.solids(&self.poser.space, 0.0));
        let added = fills.iter().try_for_each(|fill| self.liquid.add_body(fill, &obstacles, &self.poser.space, time));
        added.map_err(|error| TakeError::Liquid(self.frame, error))
    }

    fn time(&self) -> f64 {
        f64::from(self.frame - 1) / self.poser.scene.canvas.fps
    }

    pub fn checkpoint(&self) -> Checkpoint {
        assert!(!self.is_spent, "a checkpoint was asked of a simulation that had stopped");
        Checkpoint {
            liquid: Arc::new(self.liquid.clone()),
            floats: self.floats.clone(),
            sketches: Arc::new(self.sketches.clone()),
            bookmark: self.bookmark.clone(),
            frame: self.frame,
        }
    }

    pub fn record(&self) -> Record {
        if let Some(bookmark) = &self.bookmark {
            return Record::clone(&bookmark.record);
        }
        let (space, particles, now) = (&self.poser.space, &self.liquid.particles, self.time() as f32);
        let particle = |(motion, tag): (&Motion, &Tag)| {
            let life: &Life = &particles.lives[tag.life as usize];
            let (role, layer) = match tag.duty {
                Duty::Free | Duty::Gone => (Role::Free, 0),
                Duty::Strand { layer, .. } => (Role::Strand, layer),
                Duty::Gob { .. } => (Role::Gob, 0),
                Duty::Gathered { .. } => (Role::Gathered, 0),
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
                hidden: false,
            }
        };
        Record {
            frame: self.frame,
            spacing: self.poser.scene.world.spacing() as f32,
            particles: particles.motions.iter().zip(&particles.tags).map(particle).collect(),
            held: self.liquid.holders.held(),
            floats: self.floats.poses(space),
            sketches: self.sketches.record(&self.poser),
        }
    }
}
