//! Keeps a copy of unsaved work on disk, so that a crash costs no more than the gesture in progress.

mod backup;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use super::document::Document;
use crate::app::job::{Job, Outbox, Outcome, Waker};
use crate::scene::Scene;
pub use backup::{Backup, Origin};

/// Dropping it waits for the last copy to be written.
pub struct Autosave {
    orders: Option<Sender<Order>>,
    /// Whenever it changes, it sends why the copy is out of date, or none if it isn't.
    writer: Option<Job<Option<String>>>,
    /// What the writer was last told to keep.
    kept: Option<Arc<Scene>>,
    failure: Option<String>,
}

enum Order {
    Keep(Origin, Arc<Scene>),
    /// Go on with this backup, or with none, in place of the present one.
    Replace(Option<Backup>),
}

impl Autosave {
    pub fn start(backups: Option<PathBuf>, wake: &Waker) -> Self {
        let (orders, inbox) = channel();
        let spawn = |backups: PathBuf| {
            Job::spawn(wake, move |outbox| {
                write_backups(&inbox, &backups, outbox);
                Ok(())
            })
        };
        Self { orders: Some(orders), writer: backups.map(spawn), kept: None, failure: None }
    }

    /// Call it between gestures. It never waits for the disk.
    pub fn follow(&mut self, document: &mut Document, is_given_up: bool) {
        if let Some(news) = Job::collect(&mut self.writer).pop() {
            self.failure = news.unwrap_or_else(Some);
        }
        if let Some(recovered) = document.recovered_from.take() {
            self.order(Order::Replace(Some(recovered)));
        }
        let wanted = (document.is_unsaved() && !is_given_up).then(|| document.history.whole().clone());
        if wanted.as_ref().map(Arc::as_ptr) != self.kept.as_ref().map(Arc::as_ptr) {
            let keep = |scene| Order::Keep(document.origin.clone(), scene);
            self.order(wanted.clone().map_or(Order::Replace(None), keep));
            self.kept = wanted;
        }
    }

    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    fn order(&self, order: Order) {
        _ = self.orders.as_ref().map(|orders| orders.send(order));
    }

    /// Waits for the disk, and keeps no more copies.
    pub fn finish(&mut self) {
        self.orders = None;
        self.writer.take().into_iter().for_each(Job::join);
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        self.finish();
    }
}

fn write_backups(inbox: &Receiver<Order>, backups: &Path, outbox: &Outbox<Option<String>>) {
    let (mut backup, mut was_failing) = (None, false);
    while let Ok(first) = inbox.recv() {
        let mut waiting = [first].into_iter().chain(inbox.try_iter()).peekable();
        while let Some(order) = waiting.next() {
            let failure = match order {
                Order::Replace(other) => {
                    std::mem::replace(&mut backup, other).into_iter().for_each(Backup::discard);
                    None
                }
                Order::Keep(..) if waiting.peek().is_some() => continue,
                Order::Keep(origin, scene) => keep(&mut backup, backups, origin, &scene).err(),
            };
            if std::mem::replace(&mut was_failing, failure.is_some()) != was_failing {
                outbox.send(failure.map(|cause| cause.to_string()));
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
