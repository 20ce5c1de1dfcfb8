//! Steps the media through the scene, a frame at a time.

use std::sync::Arc;

use super::error::{MAX_STEPS, TakeError};
use super::frozen::FrozenTake;
use super::impact::Finder;
use super::media::{Media, Record, States, StepContext};
use super::pool;
use crate::interrupt::Interrupt;
use crate::scene::{Frame, Scene};
use crate::stage::evaluator::{StageEvaluator, next_span};

pub struct Simulation {
    evaluator: StageEvaluator,
    pub media: Media,
    finder: Finder,
    /// That of the frame that it stands on.
    record: Arc<Record>,
    /// It was interrupted or failed in the middle of a frame, and its state means nothing.
    is_spent: bool,
    /// While there are frozen frames to come.
    frozen: Option<Arc<FrozenTake>>,
}

/// Everything that the frames after it depend on, but the scene. The next frame's impacts depend on its record.
#[derive(Clone, Default)]
pub struct Checkpoint {
    pub(super) states: States,
    pub(super) record: Arc<Record>,
    pub(super) frozen: Option<Arc<FrozenTake>>,
}

impl Checkpoint {
    pub fn frame(&self) -> Frame {
        self.record.frame
    }

    pub fn bytes(&self) -> usize {
        self.states.bytes() + self.record.bytes()
    }
}

impl Simulation {
    /// A simulation that stands on the scene's first frame. Frozen frames it reads, rather than simulates.
    pub fn new(scene: Arc<Scene>) -> Result<Self, TakeError> {
        let frozen = FrozenTake::open(&scene)?;
        Self::reading(scene, frozen)
    }

    /// The same with these frozen frames, whatever the scene names.
    pub fn reading(scene: Arc<Scene>, frozen: Option<Arc<FrozenTake>>) -> Result<Self, TakeError> {
        let start = scene.start();
        let record = Arc::new(Record { frame: start, ..Record::default() });
        let mut simulation = Self::resume(scene, &Checkpoint { record, ..Checkpoint::default() });
        match frozen {
            Some(take) => simulation.read(take, start)?,
            None => simulation.arrive(start)?,
        }
        Ok(simulation)
    }

    /// Carries on from a checkpoint of any scene that agrees with this one up to its frame.
    pub fn resume(scene: Arc<Scene>, checkpoint: &Checkpoint) -> Self {
        let Checkpoint { states, record, frozen } = checkpoint.clone();
        let mut evaluator = StageEvaluator::new(scene.clone());
        let media = Media::resume(&states, &evaluator);
        media.floats.carry(&mut evaluator, record.frame, 0.0);
        Self { evaluator, media, finder: Finder::new(scene), record, is_spent: false, frozen }
    }

    pub fn frame(&self) -> Frame {
        self.record.frame
    }

    pub fn advance(&mut self) -> Result<(), TakeError> {
        self.advance_unless(&|| false).map(drop)
    }

    /// Goes on to the next frame, and returns whether it got there. If not, it can't go on: a take is only ever resumed
    /// from a checkpoint, so where it was interrupted can't matter.
    pub fn advance_unless(&mut self, interrupted: &(dyn Fn() -> bool + Sync)) -> Result<bool, TakeError> {
        assert!(!self.is_spent, "a simulation was advanced after it had stopped");
        if let Some(take) = self.frozen.clone() {
            self.read(take, self.frame() + 1)?;
            return Ok(true);
        }
        let interrupt = Interrupt::new(interrupted);
        self.is_spent = true;
        let stepped = self.step_frame(&interrupt);
        if interrupt.is_raised() {
            return Ok(false);
        }
        stepped?;
        pool::run(|| self.arrive(self.frame() + 1))?;
        self.is_spent = false;
        Ok(true)
    }

    /// What is left of the frame is cut into equal sub-steps, anew after each, since speeds change on the way.
    fn step_frame(&mut self, interrupt: &Interrupt) -> Result<(), TakeError> {
        let (frame, Self { evaluator, media, .. }) = (self.frame(), self);
        let holders = media.holders();
        let limits = evaluator.limits(frame, &holders);
        let now = &mut StepContext { frame, span: [0.0; 2], evaluator, interrupt };
        media.begin_frame(now);
        while now.span[1] < 1.0 && !interrupt.poll() {
            let (done, per_frame) = (now.span[1], media.sub_steps(&limits, now.evaluator));
            if per_frame > MAX_STEPS {
                return Err(TakeError::TooFast(now.frame + 1));
            }
            now.span = next_span(done, per_frame);
            pool::run(|| {
                let mut stage = now.evaluator.stage(now.frame, now.span, &holders);
                media.sub_step(&mut stage, now)?;
                if now.span[1] == 1.0 && !interrupt.is_raised() { media.end_frame(&stage, now) } else { Ok(()) }
            })?;
        }
        Ok(())
    }

    /// Adds what appears on `frame`, and makes its record.
    fn arrive(&mut self, frame: Frame) -> Result<(), TakeError> {
        let Self { evaluator, media, .. } = self;
        media.spawn(&mut StepContext { frame, span: [0.0; 2], evaluator, interrupt: &Interrupt::never() })?;
        let mut record = media.record(frame, evaluator);
        self.finder.complete(&self.record, &mut record);
        self.record = Arc::new(record);
        Ok(())
    }

    /// Stands on a frozen frame. Only on the last does it need the solvers' state.
    fn read(&mut self, take: Arc<FrozenTake>, frame: Frame) -> Result<(), TakeError> {
        let mut record = take.record(frame)?;
        if frame == take.through() {
            self.media = Media::resume(&take.states()?, &self.evaluator);
            self.media.floats.carry(&mut self.evaluator, frame, 0.0);
        }
        if !take.has_impacts() {
            self.finder.complete(&self.record, &mut record);
        }
        (self.record, self.frozen) = (Arc::new(record), (frame < take.through()).then_some(take));
        Ok(())
    }

    pub fn checkpoint(&self) -> Checkpoint {
        assert!(!self.is_spent, "a checkpoint was asked of a simulation that had stopped");
        Checkpoint { states: self.media.states(), record: self.record.clone(), frozen: self.frozen.clone() }
    }

    pub fn record(&self) -> Record {
        Record::clone(&self.record)
    }

    /// The same record, with no copy made.
    pub fn shared_record(&self) -> Arc<Record> {
        self.record.clone()
    }
}
