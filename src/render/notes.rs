//! The director's notes, applied to copies of the take's records. The take itself never changes.

use std::borrow::Cow;
use std::sync::Arc;

use super::corrections::drawn_from;
use super::splashes::{self, Instant};
use super::{dissolve, paint, sculpt};
use crate::look::corrected::Corrected;
use crate::scene::frames::Frames;
use crate::scene::{Frame, Scene};
use crate::take::between::between;
use crate::take::cycle::{Cycle, LoopTooLarge};
use crate::take::piece;
use crate::take::record::Record;

/// The records that an instant is drawn from.
#[derive(Clone)]
pub enum Records {
    /// As they were simulated, in order: those of `render::frames`, with or without the others of `render::window`.
    Take(Vec<Arc<Record>>),
    /// A whole lap, from the result of [`close_loop`].
    Loop { lap: Vec<Arc<Record>>, ends: [Frame; 2] },
}

impl Records {
    pub fn looped(cycle: &Cycle) -> Self {
        let ends @ [first, end] = cycle.ends();
        Self::Loop { lap: (first..end).map(|frame| cycle.record(frame)).collect(), ends }
    }

    /// A loop has every frame.
    pub fn of(&self, frame: Frame) -> Option<&Arc<Record>> {
        match self {
            Self::Take(records) => records.iter().find(|record| record.frame == frame),
            Self::Loop { lap, ends: [first, end] } => lap.get((frame - first).rem_euclid(end - first) as usize),
        }
    }

    pub(super) fn of_mut(&mut self, frame: Frame) -> Option<&mut Arc<Record>> {
        match self {
            Self::Take(records) => records.iter_mut().find(|record| record.frame == frame),
            Self::Loop { lap, ends: [first, end] } => lap.get_mut((frame - *first).rem_euclid(*end - *first) as usize),
        }
    }

    /// That of `frame`, with the hidden pieces marked.
    pub(super) fn shown(&self, scene: &Scene, frame: Frame) -> Option<Arc<Record>> {
        self.of(frame).map(|record| self.marked(scene, record))
    }

    fn marked(&self, scene: &Scene, record: &Arc<Record>) -> Arc<Record> {
        piece::without(if self.lap().is_some() { &[] } else { &scene.notes.hidden }, record.clone())
    }

    /// Those of the consecutive frames that end at `time`, or on the frame after it.
    pub(super) fn leading_to(&self, scene: &Scene, time: f64) -> Vec<&Arc<Record>> {
        let frames = drawn_from(scene, time);
        match self {
            Self::Take(records) if records.len() <= frames.clone().count() => records.iter().collect(),
            Self::Take(_) | Self::Loop { .. } => frames.filter_map(|frame| self.of(frame)).collect(),
        }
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

/// The scene, the records and the corrections from which the looks draw `time`, as if it were the whole frame before it.
pub(super) fn apply<'a>(scene: &'a Scene, time: f64, all: &Records) -> (Cow<'a, Scene>, Vec<Arc<Record>>, Corrected) {
    let (frame, fraction) = (time.floor() as Frame, time - time.floor());
    let instant = Instant { time, lap: all.lap() };
    let (mut records, mut scene) = (shown_at(scene, time, all), Cow::Borrowed(scene));
    let mut corrected = Corrected::default();
    if let Some(now) = records.last_mut() {
        let impacts = splashes::shown(&scene, instant, now);
        if impacts != now.impacts {
            Arc::make_mut(now).impacts = impacts;
        }
        let plain = now.gas.markers.clone();
        corrected.sculpted = sculpt::apply(&scene, instant, all, now);
        corrected.painted = paint::apply(&scene, instant, all, now, &corrected);
        corrected.plain_gas = (plain != now.gas.markers).then(|| plain.into());
    }
    if fraction > 0.0 {
        scene = Cow::Owned(scene.advanced(frame, fraction));
    }
    let amount = scene.notes.dissolve.within(frame, 0.0);
    if let Some(now) = records.last_mut().filter(|_| amount > 0.0) {
        *now = Arc::new(dissolve::dissolved(now, &scene, amount as f32));
        corrected
            .plain_gas
            .iter_mut()
            .for_each(|plain| dissolve::gas::wear(Arc::make_mut(plain), &scene, amount as f32));
        dissolve::withdraw_artwork(scene.to_mut(), amount);
    }
    (scene, records, corrected)
}

/// Records a frame apart that end at `time`, with the hidden pieces marked.
pub(super) fn shown_at(scene: &Scene, time: f64, records: &Records) -> Vec<Arc<Record>> {
    let shown = Vec::from_iter(records.leading_to(scene, time).into_iter().map(|one| records.marked(scene, one)));
    match time - time.floor() {
        0.0 => shown,
        fraction => shown.windows(2).map(|pair| Arc::new(between(&pair[0], &pair[1], fraction, scene))).collect(),
    }
}
