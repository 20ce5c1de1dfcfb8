//! The two clocks: the take's, on which everything is simulated, and the output's, on which it is shown.

use std::ops::RangeInclusive;

use super::channel::ValueMut;
use super::document::Scene;
use super::frames::Frames;
use super::kinds::Kind;
use super::limits::MAX_FRAMES;
use super::time::Frame;
use super::track::Owner;

/// Times are rounded to this many parts of a frame, so that a curve that passes through a frame lands on it.
const TICKS: f64 = 10_000.0;

pub fn on_a_tick(time: f64) -> f64 {
    (time * TICKS).round() / TICKS
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clock {
    Output,
    Take,
}

impl Owner {
    /// The clock that its keys are on.
    pub fn clock(&self) -> Clock {
        match self {
            Self::Reference | Self::Export | Self::Retime | Self::Camera => Clock::Output,
            Self::Element(_) | Self::Material(_) | Self::World | Self::Dissolve => Clock::Take,
        }
    }
}

impl Scene {
    pub fn last_frame(&self, clock: Clock) -> Frame {
        let last_key = self.notes.retime.as_ref().and_then(|curve| curve.keys().last());
        last_key.filter(|_| clock == Clock::Output).map_or(self.canvas.frames, |key| key.frame)
    }

    pub fn exported_frames(&self) -> Frames {
        self.export.frames.clone().unwrap_or_else(|| Frames::between(1, self.last_frame(Clock::Output)))
    }

    /// The first and last frame of the output to play, within the shot.
    pub fn play_range(&self) -> [Frame; 2] {
        self.timeline.play.unwrap_or([1, MAX_FRAMES]).map(|frame| frame.min(self.last_frame(Clock::Output)))
    }

    /// The take's time, in frames, that a frame of the output shows. Holds, slow motion and twos all come from here.
    pub fn take_time(&self, frame: Frame) -> f64 {
        self.curve_time(self.export.drawn_frame(frame))
    }

    /// The take's time that is shown by a frame of either clock.
    pub fn time_on(&self, clock: Clock, frame: Frame) -> f64 {
        if clock == Clock::Output { self.take_time(frame) } else { frame.into() }
    }

    /// A frame of the output, were it on ones. The pre-roll is never retimed.
    pub fn curve_time(&self, frame: Frame) -> f64 {
        self.curve_time_within(frame, 0.0)
    }

    /// The take's time that is shown at any moment of the output. A drawing that is held is held throughout.
    pub fn take_time_at(&self, time: f64) -> f64 {
        let frame = time.floor() as Frame;
        let is_held = self.export.drawn_frame(frame) != frame || self.export.drawn_frame(frame + 1) == frame;
        if is_held { self.take_time(frame) } else { self.curve_time_within(frame, time - time.floor()) }
    }

    fn curve_time_within(&self, frame: Frame, fraction: f64) -> f64 {
        let curve = self.notes.retime.as_ref().filter(|_| frame >= 1);
        let time = curve.map_or(f64::from(frame) + fraction, |curve| curve.within(frame, fraction));
        on_a_tick(time).max(self.start().into())
    }

    /// The first frame of the output that comes nearest to showing a frame of the take.
    pub fn output_frame(&self, take_frame: Frame) -> Frame {
        if self.notes.retime.is_none() || take_frame < 1 {
            return take_frame;
        }
        let gap = |frame: &Frame| (self.take_time(*frame) - f64::from(take_frame)).abs();
        (1..=self.last_frame(Clock::Output)).min_by(|one, other| gap(one).total_cmp(&gap(other))).unwrap_or(1)
    }

    /// The frames of the take that lie under these of the output.
    pub fn take_span(&self, [first, last]: [Frame; 2]) -> RangeInclusive<Frame> {
        let [earliest, latest] = self.extremes(first, last);
        earliest.floor() as Frame..=latest.ceil() as Frame
    }

    /// The frames of the take that make one lap, if these of the output are looped.
    pub fn lap(&self, frames: &Frames) -> RangeInclusive<Frame> {
        let (first, last) = (frames.first(), frames.last());
        let [earliest, latest] = self.extremes(first, last);
        // The lap ends where the curve would have been a frame later.
        let next = 2.0 * self.curve_time(last) - self.curve_time((last - 1).max(first));
        earliest.floor() as Frame..=latest.floor().max(next.round() - 1.0) as Frame
    }

    fn extremes(&self, first: Frame, last: Frame) -> [f64; 2] {
        if self.notes.retime.is_none() {
            return [first, last].map(f64::from);
        }
        let times = (first..=last).map(|frame| self.curve_time(frame));
        times.fold([f64::MAX, f64::MIN], |[earliest, latest], time| [earliest.min(time), latest.max(time)])
    }

    /// A scene that is on `frame` as this one is `fraction` of the way to the next. It is for drawing, not simulating.
    pub fn advanced(&self, frame: Frame, fraction: f64) -> Self {
        let mut scene = self.clone();
        scene.notes.hidden.iter_mut().for_each(|piece| piece.advance(frame, fraction));
        // A float's keys only say how it starts.
        let is_float = |id| self.element(id).is_some_and(|element| matches!(element.kind, Kind::Float(_)));
        let owners = self.owners();
        let moving = owners.iter().filter(|owner| !matches!(owner, Owner::Element(id) if is_float(id)));
        for owner in moving.filter(|owner| owner.clock() == Clock::Take) {
            for channel in scene.channels_mut(owner) {
                match channel.value {
                    ValueMut::Number(keyed) => keyed.advance(frame, fraction),
                    ValueMut::Pair(keyed) => keyed.advance(frame, fraction),
                    ValueMut::Path(keyed) => keyed.advance(frame, fraction),
                }
            }
        }
        scene
    }
}
