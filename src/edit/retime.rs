//! Changes to the retime curve and the dissolve, in an animator's terms. Frames here are the output's.

use super::keying::Keys;
use crate::scene::clock::Clock;
use crate::scene::keys::{Ease, Key, Keyed};
use crate::scene::limits::MAX_FRAMES;
use crate::scene::{Frame, Scene};

/// One drawing of the output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pick {
    /// The take's frame.
    pub time: f64,
    /// The frames that it is held for.
    pub length: Frame,
}

impl Scene {
    /// The first and last frame that show the same drawing as `frame`.
    pub fn exposure(&self, frame: Frame) -> [Frame; 2] {
        let is_same = |other: &Frame| self.take_time(*other) == self.take_time(frame);
        let first = (1..frame).rev().take_while(is_same).last();
        let last = (frame + 1..=self.last_frame(Clock::Output)).take_while(is_same).last();
        [first, last].map(|end| end.unwrap_or(frame))
    }

    /// Holds the drawing on `frame` for `length` frames. Those after it move along, and stay the same drawings.
    pub fn hold(&mut self, frame: Frame, length: Frame) {
        let ([first, last], end) = (self.exposure(frame.max(1)), self.last_frame(Clock::Output));
        let (value, extra) = (self.take_time(first), first + length - 1 - last);
        if extra == 0 {
            return;
        }
        let held = |frame| Key { frame, value, ease: Ease::Hold };
        let closing = (last == end && length > 1).then(|| held(last + extra));
        self.splice([first, last], extra, |_| [held(first)].into_iter().chain(closing).collect());
        // On twos, the count starts again after the hold, or an odd one would bring up the drawings in between.
        if last < end && self.export.drawn_frame(last + extra + 1) != last + extra + 1 {
            self.export.step.add_key(last + extra + 1);
            self.export.step.set_ease(last + extra + 1, Ease::Hold);
        }
    }

    /// The mean of the take's frames that pass in one of these.
    pub fn speed(&self, [first, last]: [Frame; 2]) -> f64 {
        let steps = (first..last).map(|frame| (self.curve_time(frame + 1) - self.curve_time(frame)).abs());
        if first < last { steps.sum::<f64>() / f64::from(last - first) } else { 1.0 }
    }

    /// Plays these frames `factor` times as fast, as nearly as whole frames allow.
    pub fn hasten(&mut self, range @ [first, last]: [Frame; 2], factor: f64) {
        let reach = f64::from(last - first);
        let new_reach = (reach / factor).round().clamp(reach.min(1.0), MAX_FRAMES.into());
        let moved = |frame: Frame| first + (f64::from(frame - first) * new_reach / reach.max(1.0)).round() as Frame;
        self.splice(range, moved(last) - last, |keys| {
            let mut keys: Vec<_> = keys.into_iter().map(|key| Key { frame: moved(key.frame), ..key }).collect();
            // Of keys that fall together the earliest stays, but the range must end as it did.
            let end = keys.pop();
            keys.dedup_by_key(|key| key.frame);
            keys.retain(|key| key.frame < moved(last));
            keys.into_iter().chain(end).collect()
        });
    }

    /// Plays these frames backwards.
    pub fn reverse_time(&mut self, range @ [first, last]: [Frame; 2]) {
        self.splice(range, 0, |keys| {
            let mut mirrored = Vec::new();
            for pair in keys.windows(2).rev() {
                let (frame, value) = (first + last - pair[1].frame, pair[1].value);
                let ease = match pair[0].ease {
                    Ease::Bezier([x1, y1, x2, y2]) => Ease::Bezier([1.0 - x2, 1.0 - y2, 1.0 - x1, 1.0 - y1]),
                    ease => ease,
                };
                mirrored.push(Key { frame, value, ease });
                // A hold lies after its key, so backwards it begins just after the key that ended it.
                if ease == Ease::Hold && pair[1].frame - pair[0].frame > 1 && pair[0].value != value {
                    mirrored.push(Key { frame: frame + 1, ..pair[0] });
                }
            }
            mirrored.push(Key { frame: last, value: keys[0].value, ease: keys[keys.len() - 1].ease });
            mirrored
        });
    }

    /// Replaces the keys on `first` to `last`, of which there is one on each, and moves what follows `extra` later.
    fn splice(&mut self, [first, last]: [Frame; 2], extra: Frame, change: impl FnOnce(Vec<Key<f64>>) -> Vec<Key<f64>>) {
        let end = self.last_frame(Clock::Output);
        let straight = |frame: Frame| Key { frame, value: frame.into(), ease: Ease::Linear };
        let old = self.notes.retime.clone().unwrap_or_else(|| Keyed::from_keys([straight(1), straight(end)]));
        let mut frames = old.frames();
        frames.extend([first - 1, first, last, last + 1].into_iter().filter(|frame| (1..=end).contains(frame)));
        frames.sort_unstable();
        frames.dedup();
        let key = |&frame: &Frame| Key { frame, value: self.curve_time(frame), ease: old.ease(frame) };
        let mut keys: Vec<Key<f64>> = frames.iter().map(key).collect();
        let after = keys.split_off(frames.partition_point(|&frame| frame <= last));
        let inside = keys.split_off(frames.partition_point(|&frame| frame < first));
        keys.extend(change(inside));
        keys.extend(after.into_iter().map(|key| Key { frame: key.frame + extra, ..key }));
        self.notes.retime = Some(Keyed::from_keys(without_idle_keys(keys)));

        let moved = |frame: Frame| if frame > last { frame + extra } else { frame.min(last + extra) };
        let steps: Vec<_> = self.export.step.frames().into_iter().map(|frame| (frame, moved(frame))).collect();
        self.export.step.move_keys(&steps);
        if let Some([from, to]) = &mut self.timeline.play {
            (*from, *to) = (moved(*from), if *to >= last { *to + extra } else { moved(*to) });
        }
    }

    /// The drawings of the output, if they have been picked one by one: that is, if every key holds.
    pub fn picks(&self) -> Option<Vec<Pick>> {
        self.notes.retime.as_ref().filter(|curve| curve.keys().iter().all(|key| key.ease == Ease::Hold))?;
        let times: Vec<f64> = (1..=self.last_frame(Clock::Output)).map(|frame| self.take_time(frame)).collect();
        Some(times.chunk_by(f64::eq).map(|run| Pick { time: run[0], length: run.len() as Frame }).collect())
    }

    /// Makes the output these drawings and no others; with none, the whole take.
    pub fn set_picks(&mut self, picks: &[Pick]) {
        let (mut keys, mut frame) = (Vec::new(), 1);
        for pick in picks {
            keys.push(Key { frame, value: pick.time, ease: Ease::Hold });
            frame += pick.length;
        }
        let closing = keys.last().filter(|key| key.frame < frame - 1).map(|key| Key { frame: frame - 1, ..*key });
        keys.extend(closing);
        self.notes.retime = (!keys.is_empty()).then(|| Keyed::from_keys(keys));
        (self.export.step, self.export.frames, self.timeline.play) = (1.0.into(), None, None);
    }

    /// Picks `count` drawings, evenly spaced over the play range, each held for `length` frames.
    pub fn spread_picks(&mut self, count: usize, length: Frame) {
        let [from, to] = self.play_range().map(|frame| self.curve_time(frame));
        let time = |index: usize| from + (to - from) * index as f64 / (count - 1).max(1) as f64;
        let pick = |index| Pick { time: (100.0 * time(index)).round() / 100.0, length };
        self.set_picks(&(0..count).map(pick).collect::<Vec<_>>());
    }

    /// Adds a frame of the take to the picked drawings, in its place in time, or takes it out if it is among them.
    pub fn toggle_pick(&mut self, time: f64, length: Frame) {
        let mut picks = self.picks().unwrap_or_default();
        match picks.iter().position(|pick| pick.time >= time) {
            Some(index) if picks[index].time == time => _ = picks.remove(index),
            place => picks.insert(place.unwrap_or(picks.len()), Pick { time, length }),
        }
        self.set_picks(&picks);
    }
}

/// Leaves out the keys that the curve would pass through anyway.
fn without_idle_keys(keys: Vec<Key<f64>>) -> Vec<Key<f64>> {
    let mut kept: Vec<Key<f64>> = Vec::new();
    for next in keys {
        if let [.., before, key] = &kept[..] {
            let fraction = f64::from(key.frame - before.frame) / f64::from(next.frame - before.frame);
            let is_idle = match (before.ease, key.ease) {
                (Ease::Hold, Ease::Hold) => before.value == key.value,
                (Ease::Linear, Ease::Linear) => {
                    (before.value + (next.value - before.value) * fraction - key.value).abs() < 1e-4
                }
                _ => false,
            };
            kept.truncate(kept.len() - usize::from(is_idle));
        }
        kept.push(next);
    }
    kept
}

impl Scene {
    /// Keys the dissolve so that the liquid is whole on one frame of the output, and gone on another.
    pub fn dissolve_between(&mut self, whole: Frame, gone: Frame) {
        let [whole, gone] = [whole, gone].map(|frame| self.take_time(frame));
        // Keys lie on whole frames, and an in-between must not be caught with a little left.
        let (whole, gone) = match whole <= gone {
            true => (whole.round().min(gone.floor() - 1.0) as Frame, gone.floor() as Frame),
            false => (whole.round().max(gone.ceil() + 1.0) as Frame, gone.ceil() as Frame),
        };
        let is_kept = |key: &&Key<f64>| if whole < gone { key.frame < whole } else { key.frame > whole };
        let new = [(whole, 0.0), (gone, 1.0)].map(|(frame, value)| Key { frame, value, ease: Ease::Linear });
        let mut keys: Vec<Key<f64>> = self.notes.dissolve.keys().iter().filter(is_kept).cloned().chain(new).collect();
        keys.sort_by_key(|key| key.frame);
        self.notes.dissolve = Keyed::from_keys(keys);
    }
}
