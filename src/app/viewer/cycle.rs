//! The seamless loop that an export would make, closed in the background for the canvas to play.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::app::editor::Editor;
use crate::app::job::{Job, Outcome};
use crate::scene::difference::first_spoiled;
use crate::scene::{Frame, Scene};
use crate::take::cycle::Cycle;
use crate::take::worker::Worker;

#[derive(Default)]
pub struct LoopPreview {
    /// The scene and the frames that are looped, while any are.
    wanted: Option<(Arc<Scene>, RangeInclusive<Frame>)>,
    job: Option<Job<Cycle>>,
    cycle: Option<Cycle>,
}

impl LoopPreview {
    /// Says whether the records of the looped frames have changed.
    pub fn update(&mut self, editor: &mut Editor, worker: &Worker, scene: &Arc<Scene>) -> bool {
        let frames = scene.export.frames(&scene.canvas);
        let frames = (scene.export.looped && !frames.has_gaps()).then(|| frames.first()..=frames.last());
        let is_same_take = self.wanted.as_ref().is_none_or(|(old, _)| first_spoiled(old, scene).is_none());
        if !is_same_take || frames.as_ref() != self.wanted.as_ref().map(|(_, frames)| frames) {
            let job = frames.clone().map(|frames| {
                let (fork, fps) = (worker.fork(scene.clone(), *frames.start()), scene.canvas.fps);
                Job::spawn(&editor.ctx, move |outbox| {
                    let mut reel = fork.reel(|| outbox.is_cancelled())?;
                    outbox.send(Cycle::close(frames, fps, |frame| -> Outcome<_> { Ok(reel(frame)?) })?);
                    Ok(())
                })
            });
            *self = Self { wanted: frames.map(|frames| (scene.clone(), frames)), job, cycle: None };
        }
        let Some(closed) = Job::collect(&mut self.job).pop() else { return false };
        self.cycle = closed.map_err(|cause| editor.notices.warn(format!("The loop can't be closed: {cause}"))).ok();
        true
    }

    /// The loop, once it is closed, if `frame` is in it. Until then the canvas plays the take as it is.
    pub fn covering(&self, frame: Frame) -> Option<&Cycle> {
        self.cycle.as_ref().filter(|_| self.wanted.as_ref().is_some_and(|(_, frames)| frames.contains(&frame)))
    }

    pub fn is_working(&self) -> bool {
        self.job.is_some()
    }
}
