//! Which moment of an effect each moment of the shot shows.

use crate::scene::clock::{Clock, on_a_tick};
use crate::scene::document::Scene;
use crate::scene::element::Element;
use crate::scene::keys::Keyed;
use crate::scene::limits::MAX_FRAMES;
use crate::scene::time::Frame;

/// How a placed effect's output runs against the take of the scene that places it. Times count frames.
#[derive(Clone, Copy)]
pub struct Timing<'a> {
    /// The first and last frame on which it is shown.
    pub span: [Frame; 2],
    /// The first and last frame of its own output.
    pub frames: [Frame; 2],
    /// Whether those frames come round again and again.
    pub cycles: bool,
    /// Its frames to each of the shot's, unless it is retimed.
    pub rate: f64,
    pub retime: Option<&'a Keyed<f64>>,
    start: f64,
    /// It is under way on its first frame, as one with a pre-roll is.
    is_steady: bool,
}

impl<'a> Timing<'a> {
    /// Of `element`, which places `effect` in a scene that runs at `fps`.
    pub fn new(element: &'a Element, effect: &Scene, fps: f64) -> Option<Self> {
        let (placed, cycles) = (element.effect()?, effect.export.looped);
        let end = effect.last_frame(Clock::Output);
        let lap = effect.exported_frames();
        let frames = if cycles { [lap.first(), lap.last()].map(|frame| frame.min(end)) } else { [1, end] };
        let (rate, retime) = (placed.speed * effect.canvas.fps / fps, placed.retime.as_ref());
        let [first, mut last] = element.common.active.unwrap_or([1, MAX_FRAMES]);
        if !cycles && retime.is_none() {
            let shown = on_a_tick((f64::from(end + 1) - placed.start) / rate).ceil().clamp(0.0, MAX_FRAMES.into());
            last = last.min(first + shown as Frame - 1);
        }
        let is_steady = cycles || effect.world.preroll > 0;
        Some(Self { span: [first, last], frames, cycles, rate, retime, start: placed.start, is_steady })
    }

    pub fn is_shown(&self, time: f64) -> bool {
        (self.span[0]..=self.span[1]).contains(&(time.floor() as Frame))
    }

    /// Whether it is a steady part of a loop from `first` to the frame before `end`, rather than an event in it.
    pub fn runs_through(&self, [first, end]: [Frame; 2]) -> bool {
        let is_under_way = self.span[0] < first || self.span[0] == first && self.is_steady;
        is_under_way && self.span[1] >= end - 1
    }

    /// Whether it is an event in such a loop. Whatever of it lies past one end then shows at the other.
    pub fn comes_round(&self, ends @ [first, end]: [Frame; 2]) -> bool {
        !self.runs_through(ends) && self.span[0] < end && (first..MAX_FRAMES).contains(&self.span[1])
    }

    /// The time in its output, if it is shown.
    pub fn at(&self, time: f64) -> Option<f64> {
        let own = self.run_on(time);
        (self.is_shown(time) && (self.cycles || own < f64::from(self.frames[1] + 1))).then(|| self.within_frames(own))
    }

    /// The time that it would have come to if it had no end.
    pub fn run_on(&self, time: f64) -> f64 {
        on_a_tick(match self.retime {
            Some(curve) => curve.within(time.floor() as Frame, time - time.floor()),
            None => self.start + (time - f64::from(self.span[0])) * self.rate,
        })
    }

    /// The first time in the shot at which it has come as far as `own`. A curve that never does gives its last key.
    pub fn reaches(&self, own: f64) -> f64 {
        let [first, last] = self.span;
        match self.retime {
            Some(curve) => {
                let end = curve.keys().last().map_or(first, |key| key.frame.min(last));
                (first..end).find(|&frame| self.run_on(frame.into()) >= own).unwrap_or(end.max(first)).into()
            }
            None => on_a_tick(f64::from(first) + (own - self.start) / self.rate),
        }
    }

    /// A cycle comes round, and any other effect holds its last frame until the next would be due.
    pub fn within_frames(&self, own: f64) -> f64 {
        let [first, last] = self.frames.map(f64::from);
        if self.cycles { first + on_a_tick(own - 1.0).rem_euclid(last + 1.0 - first) } else { own.clamp(first, last) }
    }
}

impl Scene {
    /// `None` unless `element` places one of its effects.
    pub fn effect_timing<'a>(&self, element: &'a Element) -> Option<Timing<'a>> {
        Timing::new(element, self.effects.get(&element.effect()?.of)?, self.canvas.fps)
    }

    /// The first and last frame on which a placed effect is shown. One with no end runs to `MAX_FRAMES`.
    pub fn effect_span(&self, element: &Element) -> [Frame; 2] {
        self.effect_timing(element).map_or_else(|| element.span(self.start()), |timing| timing.span)
    }

    /// The time in a placed effect's output that is shown at `time` in this scene's take.
    pub fn effect_time(&self, element: &Element, time: f64) -> Option<f64> {
        self.effect_timing(element)?.at(time)
    }
}
