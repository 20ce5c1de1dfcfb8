//! Which corrections bear on the drawing of an instant, and which records they need.

use std::ops::RangeInclusive;

use super::splashes::Instant;
use super::{Records, paint, sculpt};
use crate::look;
use crate::scene::notes::correction::Correction;
use crate::scene::notes::paint::Paint;
use crate::scene::notes::sculpt::Sculpt;
use crate::scene::{Frame, Scene};

/// Two scenes that differ only in their corrections draw an instant alike if this is the same for both.
///
/// Each correction is as it is seen from that instant: in a loop, on the nearest lap.
#[derive(Debug, Default, PartialEq)]
pub struct Bearing {
    /// In order, each with how many frames a loop has moved it by.
    pub sculpts: Vec<(Sculpt, Frame)>,
    pub paint: Vec<Paint>,
}

impl Bearing {
    pub fn on(scene: &Scene, instant: Instant) -> Self {
        let paint = scene.notes.paint.iter().filter_map(|paint| {
            let correction = seen(scene, &paint.correction, instant).filter(|it| it.weight(instant.time) > 0.0)?;
            Some(Paint { correction, ..paint.clone() })
        });
        let paint = Vec::from_iter(paint);
        let frames = Vec::from_iter(paint.iter().map(|paint| paint.correction.frame));
        Self { sculpts: sculpts_on(scene, instant, &frames), paint }
    }

    /// The frames that they were drawn on.
    pub fn frames(&self) -> impl Iterator<Item = Frame> {
        let sculpts = self.sculpts.iter().map(|(sculpt, _)| &sculpt.correction);
        sculpts.chain(self.paint.iter().map(|paint| &paint.correction)).map(|correction| correction.frame)
    }
}

fn seen(scene: &Scene, correction: &Correction, Instant { time, lap }: Instant) -> Option<Correction> {
    (!correction.muted && correction.frame >= scene.start()).then(|| correction.near(time, lap))?
}

/// The sculpts that act at `instant` or on any of `frames`, and the earlier ones that those build on.
pub(super) fn sculpts_on(scene: &Scene, instant: Instant, frames: &[Frame]) -> Vec<(Sculpt, Frame)> {
    let times = frames.iter().map(|&frame| frame.into()).chain([instant.time]);
    let (mut wanted, mut sculpts) = (Vec::from_iter(times.map(|time| [time; 2])), Vec::new());
    for sculpt in sculpt::all(scene).into_iter().rev() {
        let Some(correction) = seen(scene, &sculpt.correction, instant) else { continue };
        let [from, to] = correction.rests().map(f64::from);
        if wanted.iter().any(|&[first, last]| from < last && first < to) {
            wanted.push([from, to]);
            let shift = correction.frame - sculpt.correction.frame;
            sculpts.push((Sculpt { correction, ..sculpt.into_owned() }, shift));
        }
    }
    sculpts.reverse();
    sculpts
}

/// What to say if the correction at `index` of `Notes::corrections` is stale. `records` are those of any time that it
/// acts at.
pub fn stale_notice(scene: &Scene, index: usize, records: &Records) -> Option<String> {
    match index.checked_sub(scene.notes.sculpts.len()) {
        None => sculpt::is_stale(scene, index, records).then(|| scene.notes.sculpts[index].stale_notice()),
        Some(index) => {
            paint::is_stale(scene, index, records).then(|| scene.notes.paint[index].stale_notice(&scene.materials))
        }
    }
}

/// The frames whose records the looks read to draw `time`.
pub(super) fn drawn_from(scene: &Scene, time: f64) -> RangeInclusive<Frame> {
    *look::window(scene, time.floor() as Frame).start()..=time.ceil() as Frame
}

/// The frames whose records are needed to draw `time`, in order. A correction needs that of its own frame, which may
/// lie ahead.
pub fn frames(scene: &Scene, time: f64) -> Vec<Frame> {
    let bearing = Bearing::on(scene, Instant { time, lap: None });
    let mut frames = Vec::from_iter(drawn_from(scene, time).chain(bearing.frames()));
    frames.sort_unstable();
    frames.dedup();
    frames
}

/// From the first of [`frames`] to the last.
pub fn window(scene: &Scene, time: f64) -> RangeInclusive<Frame> {
    let frames = frames(scene, time);
    frames[0]..=frames[frames.len() - 1]
}
