//! The drawing of any instant of the take, on a frame or between two, with the dissolve applied.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Drawing, dissolve, draw, window};
use crate::assets::Pictures;
use crate::scene::{Frame, Scene};
use crate::take::between::between;
use crate::take::record::Record;

/// The records that `draw_at` reads for `time`, which counts the take's frames.
pub fn window_at(scene: &Scene, time: f64) -> RangeInclusive<Frame> {
    *window(scene, time.floor() as Frame).start()..=time.ceil() as Frame
}

/// The take at `time`, from the records of `window_at`.
pub(super) fn record_at(scene: &Scene, time: f64, records: &[Arc<Record>]) -> Arc<Record> {
    match (records, time - time.floor()) {
        ([.., before, after], share) if share > 0.0 => Arc::new(between(before, after, share, scene)),
        _ => records.last().cloned().unwrap_or_default(),
    }
}

/// `records` are those of `window_at`, in order.
pub fn draw_at(scene: &Scene, pictures: &Pictures, time: f64, records: &[Arc<Record>]) -> Drawing {
    let (frame, share) = (time.floor() as Frame, time - time.floor());
    let (mut scene, mut records) = (Cow::Borrowed(scene), records.to_vec());
    if share > 0.0 {
        records = records.windows(2).map(|pair| record_at(&scene, time, pair)).collect();
        scene = Cow::Owned(scene.advanced(frame, share));
    }
    let amount = scene.notes.dissolve.within(frame, 0.0);
    if let Some(now) = records.last_mut().filter(|_| amount > 0.0) {
        *now = Arc::new(dissolve::dissolved(now, &scene, amount as f32));
        dissolve::withdraw_dressing(scene.to_mut(), amount);
    }
    draw(&scene, pictures, frame, &records)
}
