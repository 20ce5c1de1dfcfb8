//! The playhead.

use crate::scene::{Frame, Scene};

/// After a hitch of this many seconds, playback goes on from where it is rather than catching up.
const LONGEST_LAG: f64 = 0.25;

pub struct Transport {
    pub frame: Frame,
    pub playing: bool,
    /// When the frame under the playhead was due.
    since: Option<f64>,
}

impl Transport {
    pub fn new(playing: bool) -> Self {
        Self { frame: 1, playing, since: None }
    }

    pub fn stop_on(&mut self, frame: Frame, scene: &Scene) {
        *self = Self { frame: frame.clamp(scene.start(), scene.canvas.frames), playing: false, since: None };
    }

    pub fn play_from(&mut self, frame: Frame) {
        *self = Self { frame, playing: true, since: None };
    }

    pub fn toggle(&mut self, scene: &Scene) {
        let [first, last] = scene.play_range();
        match self.playing {
            true => self.stop_on(self.frame, scene),
            false => self.play_from(if (first..last).contains(&self.frame) { self.frame } else { first }),
        }
    }

    /// The frames that follow the playhead's, once round the play range.
    pub fn upcoming(&self, scene: &Scene) -> impl Iterator<Item = Frame> + use<> {
        let [first, last] = scene.play_range();
        (self.frame.max(first - 1) + 1..=last).chain(first..=self.frame.min(last))
    }

    /// Moves on at the scene's rate, but never to a frame that isn't ready: an animator must see every drawing.
    /// Returns the seconds until the next frame is due, unless it is waiting for one.
    pub fn tick(&mut self, now: f64, scene: &Scene, looping: bool, is_ready: impl Fn(Frame) -> bool) -> Option<f64> {
        self.frame = self.frame.clamp(scene.start(), scene.canvas.frames);
        if !self.playing || !is_ready(self.frame) {
            self.since = None;
            return None;
        }
        let period = 1.0 / scene.canvas.fps;
        let mut since = self.since.unwrap_or(now).max(now - period - LONGEST_LAG);
        while since + period <= now {
            let next = self.upcoming(scene).next()?;
            if next <= self.frame && !looping {
                self.stop_on(self.frame, scene);
                return None;
            }
            if !is_ready(next) {
                self.since = Some(now - period);
                return None;
            }
            (self.frame, since) = (next, since + period);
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
