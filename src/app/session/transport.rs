//! The playhead. It runs on one of the two clocks, and the other follows.

use crate::scene::clock::Clock;
use crate::scene::{Frame, Scene};

/// After a hitch of this many seconds, playback goes on from where it is rather than catching up.
const LONGEST_LAG: f64 = 0.25;

pub struct Transport {
    /// The take's frame, which is where edits to elements land.
    pub frame: Frame,
    /// The output's frame. Until the scene is retimed, it is the same.
    pub output: Frame,
    /// On the take's clock, the canvas shows every frame as it was simulated.
    pub clock: Clock,
    pub playing: bool,
    /// When the frame under the playhead was due.
    since: Option<f64>,
}

impl Transport {
    pub fn new(playing: bool) -> Self {
        Self { frame: 1, output: 1, clock: Clock::Output, playing, since: None }
    }

    pub fn on(&self, clock: Clock) -> Frame {
        if clock == Clock::Output { self.output } else { self.frame }
    }

    /// The frame on the clock that it runs on.
    pub fn position(&self) -> Frame {
        self.on(self.clock)
    }

    /// The first and last position to play.
    pub fn range(&self, scene: &Scene) -> [Frame; 2] {
        if self.clock == Clock::Output { scene.play_range() } else { [1, scene.canvas.frames] }
    }

    fn go_to(&mut self, position: Frame, scene: &Scene) {
        let position = position.clamp(scene.start(), scene.last_frame(self.clock));
        (self.frame, self.output) = match self.clock {
            Clock::Output => (scene.curve_time(position).round() as Frame, position),
            Clock::Take => (position, scene.output_frame(position)),
        };
    }

    pub fn stop_on(&mut self, position: Frame, scene: &Scene) {
        self.go_to(position, scene);
        (self.playing, self.since) = (false, None);
    }

    /// Plays from a frame of the take that it has just passed.
    pub fn play_from(&mut self, frame: Frame) {
        *self = Self { frame, output: self.output + frame - self.frame, playing: true, since: None, ..*self };
    }

    pub fn toggle(&mut self, scene: &Scene) {
        let ([first, last], position, plays) = (self.range(scene), self.position(), !self.playing);
        self.stop_on(if plays && !(first..last).contains(&position) { first } else { position }, scene);
        self.playing = plays;
    }

    /// The positions that follow the playhead's, once round the play range.
    pub fn upcoming(&self, scene: &Scene) -> impl Iterator<Item = Frame> + use<> {
        let [first, last] = self.range(scene);
        (self.position().max(first - 1) + 1..=last).chain(first..=self.position().min(last))
    }

    /// Moves on at the scene's rate, but never to a frame that isn't ready: an animator must see every drawing.
    /// Returns the seconds until the next frame is due, unless it is waiting for one.
    pub fn tick(&mut self, now: f64, scene: &Scene, looping: bool, is_ready: impl Fn(Frame) -> bool) -> Option<f64> {
        if scene.notes.retime.is_none() {
            (self.output, self.clock) = (self.position(), Clock::Output);
        }
        self.go_to(self.position(), scene);
        if !self.playing || !is_ready(self.position()) {
            self.since = None;
            return None;
        }
        let period = 1.0 / scene.canvas.fps;
        let mut since = self.since.unwrap_or(now).max(now - period - LONGEST_LAG);
        while since + period <= now {
            let next = self.upcoming(scene).next()?;
            if next <= self.position() && !looping {
                self.stop_on(self.position(), scene);
                return None;
            }
            if !is_ready(next) {
                self.since = Some(now - period);
                return None;
            }
            self.go_to(next, scene);
            since += period;
        }
        self.since = Some(since);
        Some(since + period - now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frame_after(seconds: u32, looping: bool, ready_until: Frame) -> (Frame, bool) {
        let (mut scene, mut transport) = (Scene::default(), Transport::new(true));
        scene.timeline.play = Some([1, 30]);
        for tick in 0..=seconds * 100 + 1 {
            transport.tick(f64::from(tick) / 100.0, &scene, looping, |frame| frame <= ready_until);
        }
        (transport.frame, transport.playing)
    }

    #[test]
    fn it_plays_at_the_scenes_rate_round_the_play_range_and_waits_for_late_frames() {
        assert_eq!(frame_after(1, true, 99), (25, true));
        assert_eq!(frame_after(2, true, 99), (19, true));
        assert_eq!(frame_after(2, false, 99), (30, false));
        assert_eq!(frame_after(2, true, 7), (7, true));
    }
}
