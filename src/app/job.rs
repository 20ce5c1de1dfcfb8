//! Work on another thread, whose results the window picks up without waiting.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

use crate::take::worker::describe_panic;

/// Makes the window look at its jobs again. It is called from their threads.
pub type Waker = Arc<dyn Fn() + Send + Sync>;

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Dropping it cancels it.
pub struct Job<T> {
    results: Receiver<Result<T, String>>,
    cancelled: Arc<AtomicBool>,
    done: bool,
}

/// The working thread's end of a job.
pub struct Outbox<T> {
    results: Sender<Result<T, String>>,
    cancelled: Arc<AtomicBool>,
    wake: Waker,
}

impl<T: Send + 'static> Job<T> {
    pub fn spawn(wake: &Waker, work: impl FnOnce(&Outbox<T>) -> Outcome + Send + 'static) -> Self {
        let ((sender, results), cancelled) = (channel(), Arc::new(AtomicBool::new(false)));
        let outbox = Outbox { results: sender, cancelled: cancelled.clone(), wake: wake.clone() };
        std::thread::spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&outbox).map_err(|error| error.to_string())));
            if let Err(message) = outcome.map_err(describe_panic).flatten() {
                _ = outbox.results.send(Err(message));
            }
            drop(outbox.results);
            (outbox.wake)();
        });
        Self { results, cancelled, done: false }
    }
}

impl<T> Job<T> {
    /// What has arrived since the last call. A job that has ended leaves `slot` empty.
    pub fn collect(slot: &mut Option<Self>) -> Vec<Result<T, String>> {
        let Some(job) = slot else { return Vec::new() };
        let next = || job.results.try_recv().inspect_err(|&why| job.done = why == TryRecvError::Disconnected).ok();
        let results = std::iter::from_fn(next).collect();
        slot.take_if(|job| job.done);
        results
    }

    /// Cancels it, and waits while it cleans up after itself.
    pub fn join(self) {
        self.cancel();
        self.results.iter().for_each(drop);
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl<T> Outbox<T> {
    pub fn send(&self, result: T) {
        if self.results.send(Ok(result)).is_ok() {
            (self.wake)();
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}
