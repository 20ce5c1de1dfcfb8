//! One number for each cell of a grid.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicUsize, Ordering};

const CACHE_LINE: usize = 64;
const PAGE: usize = 4096;

/// Large blocks all start just past the start of a page, so a kernel's dozen planes would straddle cache lines and
/// fight over the same few sets of the cache. Each plane starts on a line, and on another than its neighbours'.
#[derive(Default)]
pub struct Plane {
    block: Vec<f32>,
    start: usize,
}

impl Plane {
    /// The system hands out zeroed pages lazily, so cells that stay dry cost nothing.
    pub fn zeroed(cells: usize) -> Self {
        static MADE: AtomicUsize = AtomicUsize::new(0);
        let mut block = vec![0.0; cells + PAGE / size_of::<f32>()];
        let wanted = MADE.fetch_add(11 * CACHE_LINE, Ordering::Relaxed);
        let start = wanted.wrapping_sub(block.as_ptr().addr()) % PAGE / size_of::<f32>();
        block.truncate(start + cells);
        Self { block, start }
    }
}

impl Deref for Plane {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        &self.block[self.start..]
    }
}

impl DerefMut for Plane {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.block[self.start..]
    }
}
