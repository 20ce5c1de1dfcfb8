//! Steps the media through the scene, a frame at a time.

use std::sync::Arc;

use super::error::{MAX_STEPS, TakeError};
use super::frozen::{Bookmark, FrozenTake};
use super::media::{Media, Record, States, StepContext};
use super::pool;
use crate::interrupt::Interrupt;
use crate::scene::{Frame, Scene};
use crate::stage::evaluator::StageEvaluator;

pub struct Simulation {
    evaluator: StageEvaluator,
    pub media: Media,
    frame: Frame,
    /// It was interrupted or failed in the middle of a frame, and its state means nothing.
    is_spent: bool,
    /// While it stands on a frozen frame.
    bookmark: Option<Bookmark>,
}

/// Everything that the frames after it depend on, but the scene.
#[derive(Clone, Default)]
pub struct Checkpoint {
    pub(super) frame: Frame,
    pub(super) states: States,
    pub(super) bookmark: Option<Bookmark>,
}

impl Checkpoint {
    pub fn frame(&self) -> Frame {
        self.frame
    }

    pub fn bytes(&self) -> usize {
        self.states.bytes() + self.bookmark.as_ref().map_or(0, |mark| mark.record.bytes())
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
        simulation.spawn()?;
        Ok(simulation)
    }

    /// Carries on from a checkpoint of any scene that agrees with this one up to its frame.
    pub fn resume(scene: Arc<Scene>, checkpoint: &Checkpoint) -> Self {
        let mut evaluator = StageEvaluator::new(scene);
        let media = Media::resume(&checkpoint.states, &evaluator);
        media.floats.carry(&mut evaluator, checkpoint.frame, 0.0);
        Self { evaluator, media, frame: checkpoint.frame, is_spent: false, bookmark: checkpoint.bookmark.clone() }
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
            *self = Self::resume(self.evaluator.scene.original().clone(), &take.checkpoint(self.frame + 1)?);
            return Ok(true);
        }
        let interrupt = Interrupt::new(interrupted);
        self.is_spent = true;
        let stepped = self.step_frame(&interrupt);
        if interrupt.is_raised() {
            return Ok(false);
        }
        stepped?;
        self.frame += 1;
        pool::run(|| self.spawn())?;
        self.is_spent = false;
        Ok(true)
    }

    /// What is left of the frame is cut into equal sub-steps, anew after each, since speeds change on the way.
    fn step_frame(&mut self, interrupt: &Interrupt) -> Result<(), TakeError> {
        let Self { evaluator, media, frame, .. } = self;
        let holders = media.holders();
        let limits = evaluator.limits(*frame, &holders);
        let now = &mut StepContext { frame: *frame, span: [0.0; 2], evaluator, interrupt };
        media.begin_frame(now);
        while now.span[1] < 1.0 && !interrupt.poll() {
            let (done, per_frame) = (now.span[1], media.sub_steps(&limits, now.evaluator));
            if per_frame > MAX_STEPS {
                return Err(TakeError::TooFast(now.frame + 1));
            }
            let steps_left = (per_frame * (1.0 - done) - 1e-9).ceil();
            now.span = [done, if steps_left > 1.0 { done + (1.0 - done) / steps_left } else { 1.0 }];
            pool::run(|| {
                let mut stage = now.evaluator.stage(now.frame, now.span, &holders);
                media.sub_step(&mut stage, now)?;
                if now.span[1] == 1.0 && !interrupt.is_raised() { media.end_frame(&stage, now) } else { Ok(()) }
            })?;
        }
        Ok(())
    }

    fn spawn(&mut self) -> Result<(), TakeError> {
        let Self { evaluator, media, frame, .. } = self;
        media.spawn(&mut StepContext { frame: *frame, span: [0.0; 2], evaluator, interrupt: &Interrupt::never() })
    }

    pub fn checkpoint(&self) -> Checkpoint {
        assert!(!self.is_spent, "a checkpoint was asked of a simulation that had stopped");
        Checkpoint { frame: self.frame, states: self.media.states(), bookmark: self.bookmark.clone() }
    }

    pub fn record(&self) -> Record {
        match &self.bookmark {
            Some(bookmark) => Record::clone(&bookmark.record),
            None => self.media.record(self.frame, &self.evaluator),
        }
    }
}
