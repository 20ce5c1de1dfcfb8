//! Loops cloth: the lap starts as the frames after its end, and fades into its own.

use crate::sketch::cloth::Record;

const FADE_SECONDS: f64 = 0.75;

pub struct Drapes {
    length: usize,
    fade: usize,
    /// The frames after the lap, as far as the fade goes.
    after: Vec<Record>,
}

impl Drapes {
    pub fn new(first: &Record, length: usize, fps: f64) -> Self {
        let fade = if first.drapes.is_empty() { 0 } else { length.min((FADE_SECONDS * fps).ceil() as usize) };
        Self { length, fade, after: Vec::new() }
    }

    pub fn is_pending(&self) -> bool {
        self.after.len() < self.fade
    }

    /// Takes in the take's record `time` frames after the lap's first.
    pub fn follow(&mut self, time: usize, record: &Record) {
        if time >= self.length && self.is_pending() {
            self.after.push(record.clone());
        }
    }

    /// What is shown in place of the lap's `own` record at `time`.
    pub fn closed(&self, time: usize, own: &Record) -> Record {
        let Some(after) = self.after.get(time) else { return own.clone() };
        let share = time as f32 / self.fade as f32;
        own.blend(after, 1.0 - share * share * (3.0 - 2.0 * share))
    }
}
