//! Follows a chosen piece through the take to hide it, and notices when a choice has gone stale.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use crate::app::command::Command;
use crate::app::editor::Editor;
use crate::app::job::{Job, Outcome};
use crate::app::notes::Note;
use crate::app::widgets::in_sentence;
use crate::look::pick::{self, Choice};
use crate::scene::Frame;
use crate::scene::notes::hidden::Hidden;
use crate::take::piece;
use crate::take::record::Record;
use crate::take::worker::Worker;

#[derive(Default)]
pub struct Hiding {
    job: Option<Job<Hidden>>,
    verdicts: Vec<Verdict>,
}

struct Verdict {
    piece: Hidden,
    /// What it was judged on.
    record: Weak<Record>,
    is_stale: bool,
}

impl Hiding {
    pub fn update(&mut self, editor: &mut Editor, worker: &Worker) {
        // An edit that landed during another gesture would split that one's undo step.
        if !editor.ctx.input(|input| input.pointer.any_down()) {
            for found in Job::collect(&mut self.job) {
                match found {
                    Ok(piece) => _ = editor.apply("Hide a drop", |scene| scene.notes.hidden.push(piece)),
                    Err(cause) => editor.notices.tell(in_sentence(&cause) + "."),
                }
                editor.ctx.request_repaint();
            }
        }
        if self.job.is_none() && !editor.to_hide.is_empty() {
            let (time, choice) = editor.to_hide.remove(0);
            self.job = Some(follow(editor, worker, time, choice));
        }
        // A draft or a solo is another take, which says nothing about the choices.
        if !editor.is_draft() && editor.solo.is_empty() {
            self.judge(editor, worker);
        }
    }

    fn judge(&mut self, editor: &mut Editor, worker: &Worker) {
        let scene = editor.settled();
        self.verdicts.retain(|verdict| scene.notes.hidden.contains(&verdict.piece));
        for piece in &scene.notes.hidden {
            let Some(record) = worker.records(piece.frame..=piece.frame).and_then(|mut one| one.pop()) else {
                continue;
            };
            let known = self.verdicts.iter().position(|verdict| verdict.piece == *piece);
            if known.is_some_and(|index| self.verdicts[index].record.as_ptr() == Arc::as_ptr(&record)) {
                continue;
            }
            let was_stale = known.is_some_and(|index| self.verdicts.swap_remove(index).is_stale);
            let is_stale = piece::is_stale(piece, &record);
            if is_stale && !was_stale {
                editor.notices.offer(
                    in_sentence(&piece.stale_notice()) + ".",
                    "Show the notes",
                    Command::Note(Note::Show),
                );
            }
            self.verdicts.push(Verdict { piece: piece.clone(), record: Arc::downgrade(&record), is_stale });
        }
    }

    pub fn stale(&self) -> impl Iterator<Item = &Hidden> {
        self.verdicts.iter().filter(|verdict| verdict.is_stale).map(|verdict| &verdict.piece)
    }

    pub fn is_working(&self) -> bool {
        self.job.is_some()
    }
}

fn follow(editor: &Editor, worker: &Worker, time: f64, choice: Choice) -> Job<Hidden> {
    let scene = editor.settled();
    let kept = worker.simulated().into_iter().filter_map(|[first, last]| worker.records(first..=last)).flatten();
    let kept: BTreeMap<Frame, Arc<Record>> = kept.map(|record| (record.frame, record)).collect();
    let first_lacking = (scene.start()..).find(|frame| !kept.contains_key(frame)).unwrap_or(Frame::MAX);
    let fork = worker.fork(scene.clone(), first_lacking);
    Job::spawn(&editor.ctx, move |outbox| {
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
        outbox.send(pick::follow(&scene, time, &choice, take)?);
        Ok(())
    })
}
