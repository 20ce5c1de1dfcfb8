//! Lets long work be stopped from outside.

use std::sync::atomic::{AtomicBool, Ordering};

const ITEMS_A_POLL: usize = 1024;

/// Any loop that can run for more than a moment polls this, and may then stop with a meaningless result. Once raised
/// it stays raised, so whoever began the work always learns that the result must be thrown away.
pub struct Interrupt<'a> {
    is_requested: &'a (dyn Fn() -> bool + Sync),
    raised: AtomicBool,
}

impl<'a> Interrupt<'a> {
    pub fn new(is_requested: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self { is_requested, raised: AtomicBool::new(false) }
    }

    pub fn never() -> Self {
        Self::new(&|| false)
    }

    /// Whether to stop now.
    pub fn poll(&self) -> bool {
        if !self.is_raised() && (self.is_requested)() {
            self.raised.store(true, Ordering::Relaxed);
        }
        self.is_raised()
    }

    /// As `poll`, for item `index` of a loop whose items are too quick to ask at each.
    #[inline]
    pub fn poll_at(&self, index: usize) -> bool {
        if index.is_multiple_of(ITEMS_A_POLL) { self.poll() } else { self.is_raised() }
    }

    /// Whether any poll has said to stop.
    pub fn is_raised(&self) -> bool {
        self.raised.load(Ordering::Relaxed)
    }
}
