//! The exposure sheet: which drawing each exported frame shows, and for how long.

use crate::scene::frames::Frames;
use crate::scene::reference::Reference;
use crate::scene::{Frame, Scene};

/// One picture, held for a run of exported frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Exposure {
    /// The take's time that is drawn, in frames.
    pub drawn: f64,
    /// At least one.
    pub frames: Vec<Frame>,
    /// How many frames are exported before these.
    pub after: usize,
}

pub fn sheet(scene: &Scene, frames: &Frames) -> Vec<Exposure> {
    // Liquid on twos may lie over a reference on ones, and under a camera on ones.
    let shows = |reference: &Reference| reference.exported || scene.has_liquid_behind();
    let can_hold = !scene.reference.as_ref().is_some_and(|reference| shows(reference) && reference.moves());
    let is_still = |since: Frame, frame: Frame| scene.canvas_from_picture(since) == scene.canvas_from_picture(frame);
    let mut exposures: Vec<Exposure> = Vec::new();
    for (after, frame) in frames.iter().enumerate() {
        let drawn = scene.take_time(frame);
        match exposures.last_mut() {
            Some(held) if can_hold && held.drawn == drawn && is_still(held.frames[0], frame) => held.frames.push(frame),
            _ => exposures.push(Exposure { drawn, frames: vec![frame], after }),
        }
    }
    exposures
}

impl Exposure {
    /// Its start and end on a clock of whole ticks. Both are rounded from the true time, so that errors never add up.
    pub fn ticks(&self, fps: f64, ticks_a_second: f64) -> [u64; 2] {
        [self.after, self.after + self.frames.len()].map(|frames| (frames as f64 * ticks_a_second / fps).round() as u64)
    }
}
