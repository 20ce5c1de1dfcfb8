//! Runs a sub-step among rayon's workers, with little time lost to waking them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::Yield;

/// Longer than the stretches of a sub-step that run on one thread.
const VIGIL: Duration = Duration::from_micros(500);

/// Runs `work` on a worker, since those hand tasks to each other far faster than an outsider can. A sub-step has dozens
/// of tasks that are hardly longer than it takes to wake a thread, so one more worker is kept from falling asleep.
pub fn run<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    rayon::scope(|_| {
        let (running, owner) = (Arc::new(()), rayon::current_thread_index());
        let watched = Arc::downgrade(&running);
        rayon::spawn(move || {
            // It may have been picked up in the middle of a task that `work` waits for, so it must give up in time.
            let mut busy = Instant::now();
            while watched.strong_count() > 0 && rayon::current_thread_index() != owner && busy.elapsed() < VIGIL {
                match rayon::yield_now() {
                    Some(Yield::Executed) => busy = Instant::now(),
                    _ => std::thread::yield_now(),
                }
            }
        });
        work()
    })
}
