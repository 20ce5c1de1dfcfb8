//! Slow work that goes on in the background: what ends in an edit, such as freezing or hiding, and exporting.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;
use std::sync::Arc;

use super::document::file_name;
use super::effects::Making;
use super::notices::{Notice, Remedy, Topic};
use super::sorting::Sorted;
use super::splashes::SplashPart;
use super::{Action, Change, Session};
use crate::app::job::{Job, Outcome, Waker};
use crate::assets::trace::trace;
use crate::evaluated::invalidation::first_invalidated;
use crate::export::{self, ExportError, Report, Watcher};
use crate::render::pick::{self, Choice};
use crate::render::{PictureCache, Renderer};
use crate::scene::element::Element;
use crate::scene::frozen::Frozen;
use crate::scene::notes::hidden::Hidden;
use crate::scene::{Frame, Scene};
use crate::take::frozen::freeze;
use crate::take::piece::Miss;
use crate::take::record::Record;
use crate::take::worker::Worker;

/// A job with one result, and a progress bar until then.
pub struct Task<T> {
    job: Option<Job<Update<T>>>,
    /// Such as "Freezing".
    pub doing: &'static str,
    /// From 0 to 1.
    pub progress: f32,
}

enum Update<T> {
    Progress(f32),
    Done(T),
}

impl<T: Send + 'static> Task<T> {
    fn start(doing: &'static str, wake: &Waker, work: impl FnOnce(Watcher) -> Outcome<T> + Send + 'static) -> Self {
        let job = Job::spawn(wake, move |outbox| {
            let progress = |fraction| outbox.send(Update::Progress(fraction));
            outbox.send(Update::Done(work(Watcher { progress: &progress, cancelled: &|| outbox.is_cancelled() })?));
            Ok(())
        });
        Self { job: Some(job), doing, progress: 0.0 }
    }

    /// Its result, once it has one.
    fn poll(&mut self) -> Option<Result<T, String>> {
        Job::collect(&mut self.job).into_iter().find_map(|update| match update {
            Ok(Update::Progress(fraction)) => {
                self.progress = fraction;
                None
            }
            Ok(Update::Done(result)) => Some(Ok(result)),
            Err(cause) => Some(Err(cause)),
        })
    }

    pub(super) fn cancel(&self) {
        self.job.iter().for_each(Job::cancel);
    }

    fn join(self) {
        self.job.into_iter().for_each(Job::join);
    }
}

/// It ends with no report if it is cancelled.
pub type ExportTask = Task<Option<Report>>;

pub enum Finished {
    /// With the scene that was approved.
    Frozen(Arc<Scene>, Frozen),
    Traced(Vec<Element>),
    Effect(Box<(Making, Sorted)>),
}

/// What the hide tool has pointed at.
pub struct Pointing {
    /// Of the take.
    pub time: f64,
    pub choice: Choice,
    /// These go with the liquid in a lasso. After a click, they go only if it finds no liquid to hide.
    pub splashes: Vec<SplashPart>,
}

/// A document's tasks.
#[derive(Default)]
pub struct Tasks {
    /// One runs at a time. The topic is that of its failure.
    running: Option<(Task<Finished>, Topic)>,
    to_hide: VecDeque<Pointing>,
    /// It finds the piece of liquid and the parts of splashes that are to go.
    hiding: Option<Job<(Option<Hidden>, Vec<SplashPart>)>>,
}

impl Tasks {
    pub fn running(&self) -> Option<&Task<Finished>> {
        self.running.as_ref().map(|(task, _)| task)
    }

    pub fn is_hiding(&self) -> bool {
        self.hiding.is_some() || !self.to_hide.is_empty()
    }

    fn take_finished(&mut self) -> Option<(Result<Finished, String>, Topic)> {
        let result = self.running.as_mut()?.0.poll()?;
        let (task, topic) = self.running.take()?;
        Some((result.map_err(|cause| format!("{} failed: {cause}", task.doing)), topic))
    }

    pub(super) fn cancel(&mut self) {
        self.running = None;
    }

    pub(super) fn stop_hiding(&mut self) {
        (self.hiding, self.to_hide) = Default::default();
    }
}

impl Session {
    /// The last frame of the take that the shot has shown by the playhead.
    pub fn frame_to_freeze(&self) -> Frame {
        // An in-between is made from the frame after it too.
        self.frame().max(self.time_shown().ceil() as Frame).max(1)
    }

    pub(super) fn start_task(
        &mut self,
        doing: &'static str,
        topic: Topic,
        work: impl FnOnce(Watcher) -> Outcome<Finished> + Send + 'static,
    ) {
        self.notices.clear(topic);
        self.document.tasks.running = Some((Task::start(doing, &self.host.wake, work), topic));
    }

    pub(super) fn start_freezing(&mut self) {
        let Some(file) = self.document.origin.file.clone() else {
            let warning = Notice::warning("A frozen take is kept beside the scene's file, so save the scene first.");
            return self.notices.warn(Topic::NeedsFile, warning.with_remedy(Remedy::SaveAs));
        };
        let (approved, through) = (self.settled().clone(), self.frame_to_freeze());
        self.transport.playing = false;
        self.start_task("Freezing", Topic::Freezing, move |watcher| {
            let frozen = freeze(&approved, through, &file, watcher.progress, watcher.cancelled)?;
            Ok(Finished::Frozen(approved, frozen))
        });
    }

    fn finish_freezing(&mut self, approved: &Scene, frozen: Frozen) {
        let through = frozen.through;
        if let Some(changed) = first_invalidated(approved, self.settled()).filter(|&changed| changed <= through) {
            let text = format!("Nothing was frozen, since frame {changed} was changed meanwhile.");
            return self.notices.warn(Topic::Freezing, Notice::warning(text));
        }
        let news = Action::tell(format!("Frozen through frame {through}. Save the scene to keep it so."));
        self.apply(Action::Edit(Change::new("Freeze", |scene| scene.frozen = Some(frozen)).then(news)));
    }

    /// Over the play range only, so that strokes can still pass the character on other frames.
    pub(super) fn start_tracing(&mut self) {
        let scene = self.settled().clone();
        let frames =
            Vec::from_iter(scene.take_span(scene.play_range()).map(|frame| (frame, scene.output_frame(frame))));
        self.start_task("Tracing", Topic::Tracing, move |watcher| {
            let pieces = trace(&scene, Path::new(""), &frames, |fraction| {
                (watcher.progress)(fraction);
                !(watcher.cancelled)()
            })?;
            Ok(Finished::Traced(pieces))
        });
    }

    pub(super) fn queue_hide(&mut self, pointing: Pointing) {
        self.document.tasks.to_hide.push_back(pointing);
    }

    /// Makes the edits of the tasks that have finished. `worker` has the take, as far as it is simulated.
    pub(super) fn poll_tasks(&mut self, worker: &Worker) {
        if let Some((result, topic)) = self.document.tasks.take_finished() {
            match self.notices.report(topic, result) {
                Some(Finished::Frozen(approved, frozen)) => self.finish_freezing(&approved, frozen),
                Some(Finished::Traced(pieces)) => self.apply(Action::Edit(Change::adding("Trace", |scene| {
                    Vec::from_iter(pieces.into_iter().map(|piece| scene.add(piece)))
                }))),
                Some(Finished::Effect(made)) => self.finish_making(made.0, made.1),
                None => {}
            }
        }
        for found in Job::collect(&mut self.document.tasks.hiding) {
            let moment = self.moment();
            self.apply(match found {
                Ok((piece, parts)) => Action::edit(SplashPart::hiding_label(&parts), move |scene| {
                    scene.notes.hidden.extend(piece);
                    parts.iter().for_each(|part| part.set_hidden(scene, moment, true));
                }),
                Err(cause) => Action::tell(format!("Nothing was hidden: {cause}.")),
            });
        }
        if self.document.tasks.hiding.is_none()
            && let Some(pointing) = self.document.tasks.to_hide.pop_front()
        {
            self.document.tasks.hiding = Some(self.follow_piece(worker, pointing));
        }
    }

    /// Follows what was chosen through the take, to find the frames of its flight.
    fn follow_piece(&self, worker: &Worker, pointing: Pointing) -> Job<(Option<Hidden>, Vec<SplashPart>)> {
        let Pointing { time, choice, splashes } = pointing;
        let scene = self.settled().clone();
        // The worker may have been on a draft, or on the scene before the last edit.
        worker.set_scene(&scene);
        let kept = worker.simulated().into_iter().filter_map(|[first, last]| worker.records(first..=last)).flatten();
        let kept: BTreeMap<Frame, Arc<Record>> = kept.map(|record| (record.frame, record)).collect();
        let first_lacking = (scene.start()..).find(|frame| !kept.contains_key(frame)).unwrap_or(Frame::MAX);
        let fork = worker.fork(scene.clone(), first_lacking);
        Job::spawn(&self.host.wake, move |outbox| {
            // The worker's records where it has them, and otherwise a simulation of its own, begun again to go back.
            let (mut reel, mut reached) = (None, Frame::MAX);
            let take = |frame: Frame| -> Outcome<Arc<Record>> {
                if let Some(record) = kept.get(&frame) {
                    return Ok(record.clone());
                }
                let running = reel.take().filter(|_| reached <= frame);
                reached = frame;
                Ok(reel.insert(running.map_or_else(|| fork.reel(|| outbox.is_cancelled()), Ok)?)(frame)?)
            };
            outbox.send(match pick::follow(&scene, time, &choice, take) {
                Ok(piece) => (Some(piece), if matches!(choice, Choice::Lasso(_)) { splashes } else { Vec::new() }),
                Err(cause) if cause.is::<Miss>() && !splashes.is_empty() => (None, splashes),
                Err(cause) => return Err(cause),
            });
            Ok(())
        })
    }

    /// Exports the scene as it is now, in final quality.
    pub(super) fn start_export(&mut self) {
        self.document.history.commit();
        self.notices.clear(Topic::Export);
        // The scene's links are absolute while it is open.
        let (scene, output, folder) = (self.whole().clone(), self.document.output(), Path::new(""));
        self.export = Some(Task::start("Exporting", &self.host.wake, move |watcher| {
            let renderer = Renderer::new(scene, folder, &PictureCache::default());
            match export::run(&renderer, &output, watcher) {
                Err(ExportError::Cancelled) => Ok(None),
                finished => Ok(Some(finished?)),
            }
        }));
    }

    pub(super) fn poll_export(&mut self) {
        let Some(result) = self.export.as_mut().and_then(Task::poll) else { return };
        self.export = None;
        match result {
            Ok(Some(report)) => self.announce(report),
            Ok(None) => self.notices.tell("The export was cancelled."),
            Err(cause) => self.notices.warn(Topic::Export, Notice::warning(format!("The export failed: {cause}"))),
        }
    }

    fn announce(&mut self, report: Report) {
        match &report.files[..] {
            [] => {}
            [file] => self.notices.tell(format!("Exported {}", file.display())),
            [first, ..] => {
                let folder = first.parent().unwrap_or(first).display();
                self.notices.tell(format!("Exported {} files to {folder}", report.files.len()));
            }
        }
        let leftovers = report.leftovers.first().map(|first| {
            let (count, first) = (report.leftovers.len(), file_name(first));
            format!("Left over from an earlier export, and not touched: {count}, from {first} on.")
        });
        let remarks = (!report.notices.is_empty()).then(|| report.notices.join("\n"));
        self.notices.set_warnings(Topic::Export, leftovers.into_iter().chain(remarks).map(Notice::warning).collect());
    }

    pub(super) fn stop_tasks(&mut self) {
        self.export.take().into_iter().for_each(Task::join);
        self.document.tasks.running.take().into_iter().for_each(|(task, _)| task.join());
    }
}
