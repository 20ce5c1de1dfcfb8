//! Where the solver's time goes.

use std::time::{Duration, Instant};

#[derive(Clone, Debug, Default)]
pub struct Timings {
    /// The time spent in each stage, in the order that they first ran.
    pub stages: Vec<(&'static str, Duration)>,
    pub steps: u64,
    /// The sum over the sub-steps of the number of particles.
    pub particle_steps: u64,
}

impl Timings {
    pub fn time<T>(&mut self, stage: &'static str, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        match self.stages.iter_mut().find(|(name, _)| *name == stage) {
            Some((_, total)) => *total += started.elapsed(),
            None => self.stages.push((stage, started.elapsed())),
        }
        result
    }
}
