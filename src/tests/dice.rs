//! Random choices that are the same on every run.

use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::geom::random;

pub struct Dice(u64);

/// Tries seeds from 0 up to `count`, or with `PLASH_SEEDS=500..9000` set, those.
pub fn for_seeds(count: u64, trial: impl Fn(&mut Dice)) {
    let chosen = std::env::var("PLASH_SEEDS").map(|text| {
        let ends = text.split_once("..").and_then(|(from, to)| Some(from.parse().ok()?..to.parse().ok()?));
        ends.expect("PLASH_SEEDS is a range, such as 0..100")
    });
    let fails = |&seed: &u64| catch_unwind(AssertUnwindSafe(|| trial(&mut Dice(seed)))).is_err();
    let failed: Vec<u64> = chosen.unwrap_or(0..count).filter(fails).take(5).collect();
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
}

impl Dice {
    pub fn below(&mut self, count: usize) -> usize {
        self.0 = random::mix(self.0, 1);
        (self.0 % count as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn within(&mut self, range: RangeInclusive<f64>) -> f64 {
        range.start() + (range.end() - range.start()) * self.below(1 << 20) as f64 / f64::from(1 << 20)
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}
