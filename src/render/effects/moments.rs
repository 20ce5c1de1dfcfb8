//! Which moments of a placed effect one moment of the shot shows. In a loop there may be several.

use crate::scene::effects::Timing;
use crate::scene::frames::Frames;
use crate::scene::kinds::effect::PlacedEffect;
use crate::scene::{Frame, Scene};

/// An effect that outlasts more laps of a loop than this is cut short.
const MAX_LAPS: i32 = 32;
/// A cycle is played up to this many times faster or slower, so that whole laps of it fit a loop's.
const MAX_STRETCH: f64 = 1.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    /// The time in the shot at which the placement's keys are read.
    pub keyed: f64,
    /// The time in the effect's output.
    pub own: f64,
    /// The first and last frame of its output, if those are closed into a loop.
    pub looped: Option<[Frame; 2]>,
}

/// All that `holder` shows at `time` in its take, each with the index of its element. `holder` is `shot` or one of its
/// effects, and `lap` has the first frame of its loop and the one after its last.
pub fn shown<'a>(
    shot: &'a Scene,
    holder: &'a Scene,
    time: f64,
    lap: Option<[Frame; 2]>,
) -> impl Iterator<Item = (usize, &'a PlacedEffect, Moment)> {
    let unmuted = holder.elements.iter().enumerate().filter(|(_, element)| !element.common.muted);
    let each = unmuted.filter_map(move |(index, element)| {
        let placed = element.effect()?;
        let timing = Timing::new(element, shot.effects.get(&placed.of)?, holder.canvas.fps)?;
        Some(moments(&timing, time, lap).into_iter().map(move |moment| (index, placed, moment)))
    });
    each.flatten()
}

/// What is left of `room` for placements, after those that are `shown` and those inside them. `None` if they don't fit.
pub fn room_left(shot: &Scene, holder: &Scene, time: f64, lap: Option<[Frame; 2]>, room: usize) -> Option<usize> {
    shown(shot, holder, time, lap).try_fold(room, |room, (_, placed, Moment { own, looped, .. })| {
        let (effect, room) = (shot.effects.get(&placed.of)?, room.checked_sub(1)?);
        if effect.placed_effects().next().is_none() {
            return Some(room);
        }
        let lap = looped.map(|[first, last]| ends_of(effect, &Frames::between(first, last)));
        room_left(shot, effect, effect.take_time_at(own), lap, room)
    })
}

/// The first frame of the take that a loop of these `frames` of the output shows, and the one after its last.
pub fn ends_of(scene: &Scene, frames: &Frames) -> [Frame; 2] {
    let lap = scene.lap(frames);
    [*lap.start(), lap.end() + 1]
}

/// From the oldest.
fn moments(timing: &Timing, time: f64, lap: Option<[Frame; 2]>) -> Vec<Moment> {
    let looped = timing.cycles.then_some(timing.frames);
    let plain = |keyed: f64| timing.at(keyed).map(|own| Moment { keyed, own, looped });
    match lap {
        Some(ends) if timing.runs_through(ends) && timing.retime.is_none() => vec![steady(timing, time, ends)],
        Some(ends @ [first, end]) if timing.comes_round(ends) => {
            let length = f64::from(end - first);
            let youngest = f64::from(timing.span[0]) + (time - f64::from(timing.span[0])).rem_euclid(length);
            (0..MAX_LAPS).rev().filter_map(|laps| plain(youngest + f64::from(laps) * length)).collect()
        }
        Some(_) | None => Vec::from_iter(plain(time)),
    }
}

/// An effect that runs all through a loop is closed with it.
fn steady(timing: &Timing, time: f64, [first, end]: [Frame; 2]) -> Moment {
    let (done, start) = ((time - f64::from(first)) / f64::from(end - first), timing.run_on(first.into()));
    let (covered, [own_first, own_last]) = (f64::from(end - first) * timing.rate, timing.frames);
    let period = f64::from(own_last + 1 - own_first);
    let fitted = (covered / period).round() * period;
    if timing.cycles && fitted.max(covered) <= MAX_STRETCH * fitted.min(covered) {
        return Moment { keyed: time, own: timing.within_frames(start + done * fitted), looped: Some(timing.frames) };
    }
    let count = covered.round().clamp(1.0, period);
    let from = (timing.within_frames(start).round() as Frame).min(own_last + 1 - count as Frame);
    // A short cycle goes round several times.
    let own = f64::from(from) + (done * count * (covered / count).round().max(1.0)).rem_euclid(count);
    Moment { keyed: time, own, looped: Some([from, from + count as Frame - 1]) }
}
