//! The seamless loop that an export would make, closed in the background for the canvas to play.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::app::job::{Job, Outcome, Waker};
use crate::app::widgets::in_sentence;
use crate::evaluated::invalidation::first_invalidated;
use crate::render;
use crate::scene::{Frame, Scene};
use crate::take::cycle::{self, Cycle};
use crate::take::worker::Worker;

#[derive(Default)]
pub struct LoopPreview {
    /// The scene and the frames of the take that are looped, while any are.
    wanted: Option<(Arc<Scene>, RangeInclusive<Frame>)>,
    /// The frames of the output that show them.
    shown: Option<RangeInclusive<Frame>>,
    job: Option<Job<Cycle>>,
    cycle: Option<Result<Cycle, String>>,
    /// Why it can't be closed, or what still jumps at its seam.
    pub warnings: Vec<String>,
}

impl LoopPreview {
    /// Says whether the records of the looped frames have changed.
    pub fn update(&mut self, wake: &Waker, worker: &Worker, scene: &Arc<Scene>) -> bool {
        let looped = Some(scene.exported_frames()).filter(|frames| scene.export.looped && !frames.has_gaps());
        let frames = looped.as_ref().map(|frames| scene.lap(frames));
        let is_same = |old: &Scene| first_invalidated(old, scene).is_none() && old.notes.hidden == scene.notes.hidden;
        let edited = self.wanted.as_ref().map(|(old, _)| old).filter(|old| !Arc::ptr_eq(old, scene));
        let (is_edited, is_same_take) = (edited.is_some(), edited.is_none_or(|old| is_same(old)));
        if !is_same_take || frames.as_ref() != self.wanted.as_ref().map(|(_, frames)| frames) {
            let job = looped.clone().map(|looped| {
                let (fork, scene) = (worker.fork(scene.clone(), *scene.lap(&looped).start()), scene.clone());
                Job::spawn(wake, move |outbox| {
                    let mut reel = fork.reel(|| outbox.is_cancelled())?;
                    outbox.send(render::close_loop(&scene, &looped, |frame| -> Outcome<_> { Ok(reel(frame)?) })?);
                    Ok(())
                })
            });
            *self = Self { wanted: frames.map(|frames| (scene.clone(), frames)), job, ..Self::default() };
        }
        self.wanted.iter_mut().for_each(|(old, _)| *old = scene.clone());
        self.shown = looped.map(|frames| frames.first()..=frames.last());
        let closed = Job::collect(&mut self.job).pop();
        let is_new = closed.is_some();
        self.cycle = closed.or(self.cycle.take());
        // The camera's keys and the look's can change while the loop stays.
        if is_new || is_edited {
            self.warnings = match &self.cycle {
                Some(Ok(closed)) => {
                    cycle::unclosed(scene, closed.ends()).iter().map(|why| in_sentence(why) + ".").collect()
                }
                Some(Err(cause)) => vec![format!("The loop can't be closed: {cause}")],
                None => Vec::new(),
            };
        }
        is_new
    }

    /// The loop, once it is closed, if this frame of the output is in it. Until then the canvas plays the take as it is.
    pub fn covering(&self, frame: Frame) -> Option<&Cycle> {
        self.cycle.as_ref()?.as_ref().ok().filter(|_| self.shown.as_ref().is_some_and(|frames| frames.contains(&frame)))
    }

    pub fn is_working(&self) -> bool {
        self.job.is_some()
    }
}
