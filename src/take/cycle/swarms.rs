//! Loops particle sketches as passing liquid is looped: what is born in the lap is shown at all its ages at once.

use super::RUN_ON_SECONDS;
use crate::sketch::particles::{Record, Speck, Swarm};

/// The slack, in frames, with which a birth counts as on a frame, since ages are sums of rounded steps.
const SLACK: f32 = 0.01;

pub struct Swarms {
    /// One list for each frame of the lap.
    frames: Vec<Vec<Swarm>>,
    fps: f32,
    followed: usize,
    pub size: usize,
    /// Whether any that were born in the lap were alive in the last record.
    pub is_pending: bool,
}

impl Swarms {
    pub fn new(length: usize, fps: f64) -> Self {
        Self { frames: vec![Vec::new(); length], fps: fps as f32, followed: 0, size: 0, is_pending: false }
    }

    /// Takes in the take's next record. Particles that outlive the run-on can't be looped, and play as they are.
    pub fn follow(&mut self, record: &Record) {
        let (time, length) = (self.followed, self.frames.len());
        let is_shown = |speck: &&Speck| match f64::from(speck.life) < RUN_ON_SECONDS {
            true => (0.0..length as f32).contains(&(time as f32 - speck.age * self.fps + SLACK)),
            false => time < length,
        };
        let (shown, size) = (&mut self.frames[time % length], self.size);
        for (index, swarm) in record.swarms.iter().enumerate() {
            // A take's list of swarms only ever grows.
            if index == shown.len() {
                shown.push(Swarm { emitter: swarm.emitter.clone(), specks: Vec::new() });
            }
            let had = shown[index].specks.len();
            shown[index].specks.extend(swarm.specks.iter().filter(is_shown));
            self.size += shown[index].specks.len() - had;
        }
        (self.followed, self.is_pending) = (time + 1, self.size > size);
    }

    pub fn frames(self) -> Vec<Vec<Swarm>> {
        self.frames
    }
}
