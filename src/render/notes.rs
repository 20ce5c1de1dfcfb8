//! The director's notes, applied to copies of the take's records. The take itself never changes.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::dissolve;
use super::splashes::{self, Instant};
use crate::scene::frames::Frames;
use crate::scene::{Frame, Scene};
use crate::take::between::between;
use crate::take::cycle::{Cycle, LoopTooLarge};
use crate::take::piece;
use crate::take::record::Record;

/// The records of consecutive frames, in order.
#[derive(Clone)]
pub enum Records {
    /// As they were simulated.
    Take(Vec<Arc<Record>>),
    /// From the result of [`close_loop`].
    Loop { records: Vec<Arc<Record>>, ends: [Frame; 2] },
}

impl Records {
    pub fn looped(cycle: &Cycle, frames: RangeInclusive<Frame>) -> Self {
        Self::Loop { records: frames.map(|frame| cycle.record(frame)).collect(), ends: cycle.ends() }
    }

    /// For a loop, its first frame and the one after its last.
    pub fn lap(&self) -> Option<[Frame; 2]> {
        match self {
            Self::Take(_) => None,
            Self::Loop { ends, .. } => Some(*ends),
        }
    }
}

/// The loop of these frames of the output. `take` gives the record of any frame, as it was simulated.
///
/// Pieces are hidden before it is closed, since a loop shows one particle at several ages at once.
pub fn close_loop<E: From<LoopTooLarge>>(
    scene: &Arc<Scene>,
    frames: &Frames,
    mut take: impl FnMut(Frame) -> Result<Arc<Record>, E>,
) -> Result<Cycle, E> {
    Cycle::close(scene, scene.lap(frames), |frame| Ok(piece::without(&scene.notes.hidden, take(frame)?)))
}

/// The scene and the records from which the looks draw `time`, as if it were the whole frame before it.
pub(super) fn apply<'a>(scene: &'a Scene, time: f64, records: &Records) -> (Cow<'a, Scene>, Vec<Arc<Record>>) {
    let (frame, fraction) = (time.floor() as Frame, time - time.floor());
    let instant = Instant { time, lap: records.lap() };
    let (mut records, mut scene) = (shown_at(scene, time, records), Cow::Borrowed(scene));
    if let Some(now) = records.last_mut() {
        let impacts = splashes::shown(&scene, instant, now);
        if impacts != now.impacts {
            Arc::make_mut(now).impacts = impacts;
        }
    }
    if fraction > 0.0 {
        scene = Cow::Owned(scene.advanced(frame, fraction));
    }
    let amount = scene.notes.dissolve.within(frame, 0.0);
    if let Some(now) = records.last_mut().filter(|_| amount > 0.0) {
        *now = Arc::new(dissolve::dissolved(now, &scene, amount as f32));
        dissolve::withdraw_artwork(scene.to_mut(), amount);
    }
    (scene, records)
}

/// Records a frame apart that end at `time`, with the hidden pieces marked.
pub(super) fn shown_at(scene: &Scene, time: f64, records: &Records) -> Vec<Arc<Record>> {
    let shown = match records {
        Records::Take(records) => records.iter().map(|one| piece::without(&scene.notes.hidden, one.clone())).collect(),
        Records::Loop { records, .. } => records.clone(),
    };
    match time - time.floor() {
        0.0 => shown,
        fraction => shown.windows(2).map(|pair| Arc::new(between(&pair[0], &pair[1], fraction, scene))).collect(),
    }
}
