//! Keeps a copy of unsaved work on disk, so that a crash costs no more than the gesture in progress.

mod backup;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use super::document::Origin;
use super::editor::Editor;
use super::job::{Job, Outbox, Outcome};
use crate::scene::Scene;
pub use backup::Backup;

/// Dropping it waits for the last copy to be written.
pub struct Autosave {
    orders: Option<Sender<Order>>,
    /// It sends why a copy could not be written.
    writer: Option<Job<String>>,
    /// What the writer was last told to keep.
    kept: Option<Arc<Scene>>,
}

enum Order {
    Keep(Origin, Arc<Scene>),
    /// Go on with this backup, or with none, in place of the present one.
    Replace(Option<Backup>),
}

impl Autosave {
    pub fn start(editor: &Editor) -> Self {
        let (orders, inbox) = channel();
        let spawn = |backups: PathBuf| {
            Job::spawn(&editor.ctx, move |outbox| {
                obey(&inbox, &backups, outbox);
                Ok(())
            })
        };
        Self { orders: Some(orders), writer: editor.folders.backups.clone().map(spawn), kept: None }
    }

    /// Call it between gestures. It never waits for the disk.
    pub fn follow(&mut self, editor: &mut Editor) {
        for Ok(cause) | Err(cause) in Job::collect(&mut self.writer) {
            editor.notices.warn(format!("Autosave is not working, so save by hand: {cause}"));
        }
        if let Some(recovered) = editor.document.recovered_from.take() {
            self.order(Order::Replace(Some(recovered)));
        }
        let wanted = (editor.document.is_unsaved() && !editor.may_quit).then(|| editor.settled());
        if wanted.as_ref().map(Arc::as_ptr) != self.kept.as_ref().map(Arc::as_ptr) {
            let keep = |scene| Order::Keep(editor.document.origin(), scene);
            self.order(wanted.clone().map_or(Order::Replace(None), keep));
            self.kept = wanted;
        }
    }

    fn order(&self, order: Order) {
        _ = self.orders.as_ref().map(|orders| orders.send(order));
    }

    /// Waits for the disk, and keeps no more copies.
    pub fn finish(&mut self) {
        self.orders = None;
        self.writer.take().into_iter().for_each(Job::wind_up);
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        self.finish();
    }
}

fn obey(inbox: &Receiver<Order>, backups: &Path, outbox: &Outbox<String>) {
    let (mut backup, mut was_working) = (None, true);
    while let Ok(first) = inbox.recv() {
        let mut waiting = [first].into_iter().chain(inbox.try_iter()).peekable();
        while let Some(order) = waiting.next() {
            match order {
                Order::Replace(other) => std::mem::replace(&mut backup, other).into_iter().for_each(Backup::discard),
                Order::Keep(..) if waiting.peek().is_some() => {}
                Order::Keep(origin, scene) => {
                    let outcome = keep(&mut backup, backups, origin, &scene);
                    if let (true, Err(cause)) = (was_working, &outcome) {
                        outbox.send(cause.to_string());
                    }
                    was_working = outcome.is_ok();
                }
            }
        }
    }
}

fn keep(backup: &mut Option<Backup>, backups: &Path, origin: Origin, scene: &Scene) -> Outcome {
    // A backup has one origin for life, so that no crash can pair a scene with another's file.
    backup.take_if(|backup| backup.origin != origin).into_iter().for_each(Backup::discard);
    match backup {
        Some(backup) => backup.write(scene),
        None => backup.insert(Backup::create(backups, origin)?).write(scene),
    }
}
