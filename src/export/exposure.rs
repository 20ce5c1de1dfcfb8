//! The exposure sheet: which drawing each exported frame shows, and for how long.

use crate::scene::frames::Frames;
use crate::scene::{Frame, Scene};

/// One picture, held for a run of exported frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Exposure {
    /// The take's time that is drawn, in frames.
    pub drawn: f64,
    /// At least one.
    pub frames: Vec<Frame>,
    /// How many frames are exported before these.
    pub offset: usize,
}

/// Liquid on twos may lie over a reference on ones, or under a camera on ones. Then no picture is held.
pub fn sheet(scene: &Scene, frames: &Frames, reference_moves: bool) -> Vec<Exposure> {
    let can_hold = !reference_moves;
    let is_still = |since: Frame, frame: Frame| scene.canvas_from_picture(since) == scene.canvas_from_picture(frame);
    let mut exposures: Vec<Exposure> = Vec::new();
    for (offset, frame) in frames.iter().enumerate() {
        let drawn = scene.take_time(frame);
        match exposures.last_mut() {
            Some(held) if can_hold && held.drawn == drawn && is_still(held.frames[0], frame) => held.frames.push(frame),
            _ => exposures.push(Exposure { drawn, frames: vec![frame], offset }),
        }
    }
    exposures
}

/// Leaves out drawings until none is shown for less than `1 / max_rate` seconds. Those that stay are held for longer,
/// so the total time is kept. Returns a notice if any went.
pub fn thin(exposures: &mut Vec<Exposure>, fps: f64, max_rate: f64) -> Option<String> {
    let (before, is_brief) = (exposures.len(), |exposure: &Exposure| exposure.frames.len() as f64 * max_rate < fps);
    let total: usize = exposures.iter().map(|exposure| exposure.frames.len()).sum();
    exposures.dedup_by(|next, kept| {
        let is_left_out = is_brief(kept) || (total - next.offset) as f64 * max_rate < fps;
        if is_left_out {
            kept.frames.append(&mut next.frames);
        }
        is_left_out
    });
    let left_out = before - exposures.len();
    let notice =
        format!("this format plays {max_rate} drawings a second at most, so {left_out} were left out to keep time");
    (left_out > 0).then_some(notice)
}

impl Exposure {
    /// Its start and end on a clock of whole ticks. Both are rounded from the true time, so that errors never add up.
    pub fn ticks(&self, fps: f64, ticks_per_second: f64) -> [u64; 2] {
        [self.offset, self.offset + self.frames.len()]
            .map(|frames| (frames as f64 * ticks_per_second / fps).round() as u64)
    }
}
