//! Simulating, encoding and writing at the same time, in bounded memory.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::{panic, thread};

use super::{ExportError, Result, Watcher};
use crate::scene::{Frame, Scene};

/// Roughly what the items under way may take in memory together.
const BUDGET_BYTES: usize = 512 << 20;

/// Takes `items` on this thread, encodes them on rayon's and writes them in order on one more. The first error stops
/// all three. Only a few items, of about `item_bytes` each, are under way at a time.
pub fn run<Item: Send, Encoded: Send>(
    items: impl Iterator<Item = Result<Item>>,
    item_bytes: usize,
    encode: impl Fn(Item) -> Result<Encoded> + Sync,
    mut write: impl FnMut(Encoded) -> Result<()> + Send,
) -> Result<()> {
    let waiting = rayon::current_num_threads().min(BUDGET_BYTES / item_bytes.max(1));
    let (queue, in_order) = mpsc::sync_channel::<Receiver<Result<Encoded>>>(waiting);
    thread::scope(|threads| {
        let writer = threads.spawn(move || in_order.into_iter().flatten().try_for_each(|encoded| write(encoded?)));
        let made = rayon::in_place_scope(|pool| {
            for item in items {
                let (item, encode, (done, awaited)) = (item?, &encode, mpsc::channel());
                if queue.send(awaited).is_err() {
                    break; // The writer has failed, and its error is the one to report.
                }
                pool.spawn(move |_| drop(done.send(encode(item))));
            }
            drop(queue);
            Ok(())
        });
        writer.join().unwrap_or_else(|cause| panic::resume_unwind(cause)).and(made)
    })
}

/// Counts frames simulated and pictures written towards the whole.
pub struct Progress<'a> {
    pub watcher: Watcher<'a>,
    done: AtomicUsize,
    total: usize,
}

impl<'a> Progress<'a> {
    /// For a take that is simulated up to the frame `last`.
    pub fn new(watcher: Watcher<'a>, scene: &Scene, last: Frame, writes: usize) -> Self {
        Self { watcher, done: AtomicUsize::new(0), total: (last - scene.start()) as usize + writes }
    }

    /// Counts one more, unless the export has been cancelled.
    pub fn step(&self) -> Result<()> {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        (self.watcher.progress)((done as f32 / self.total as f32).min(1.0));
        if (self.watcher.cancelled)() { Err(ExportError::Cancelled) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_are_written_in_order_and_never_run_far_ahead() {
        let (made, mut written) = (AtomicUsize::new(0), Vec::new());
        let items = (0..500).inspect(|_| _ = made.fetch_add(1, Ordering::SeqCst)).map(Ok);
        let write = |item: usize| {
            assert!(made.load(Ordering::SeqCst) <= item + rayon::current_num_threads() + 2);
            written.push(item);
            Ok(())
        };
        run(items, 1, Ok, write).unwrap();
        assert!(written.into_iter().eq(0..500));
    }

    #[test]
    fn a_failed_write_stops_an_endless_source() {
        let write = |item: u64| if item < 9 { Ok(()) } else { Err(ExportError::Refused("the disk is full".into())) };
        assert_eq!(run((0..).map(Ok), 1, Ok, write).unwrap_err().to_string(), "the disk is full");
    }
}
