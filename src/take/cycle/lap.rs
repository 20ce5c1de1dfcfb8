//! One lap of a loop as it was simulated, and the easing that takes its drift out.

use std::sync::Arc;

use glam::Vec2;

use crate::evaluated::Evaluated;
use crate::geom::ease::smoothstep;
use crate::scene::Frame;
use crate::take::record::{FloatPose, Record};

/// How long before the seam a thing begins to take on the velocity that it began with.
const STEERING_SECONDS: f32 = 0.5;
/// How long what comes across the seam takes to give way to what the lap begins with.
const HANDOVER_SECONDS: f32 = 0.4;
/// A flight is shown whole if it ends within this many times the greatest age in the lap.
const FLIGHT_AGES: f32 = 2.0;
/// Or within this time.
const FLIGHT_SECONDS: f32 = 1.0;

pub struct Lap {
    /// The lap's records, and the one after, which the loop replaces with the first.
    pub records: Vec<Arc<Record>>,
    /// The records from that one on. The loop opens with what they show, and hands over to its own.
    pub after: Vec<Arc<Record>>,
    pub scene: Evaluated,
    pub clock: LapClock,
    pub first: Frame,
    /// The scene with its keys eased.
    pub eased: Evaluated,
    /// The floats as they are shown on each frame.
    pub floats: Vec<Vec<FloatPose>>,
}

#[derive(Clone, Copy)]
pub struct LapClock {
    /// In frames.
    pub length: usize,
    pub fps: f32,
}

impl Lap {
    /// Whether the loop shows any key or float otherwise than as it was simulated.
    pub fn is_eased(&self) -> bool {
        let [start, end] = self.ends();
        !Arc::ptr_eq(self.scene.original(), self.eased.original()) || start.floats != end.floats
    }

    /// The lap's records, and then those of the handover.
    pub fn with_handover(&self) -> impl Iterator<Item = &Arc<Record>> {
        self.records[..self.clock.length].iter().chain(&self.after)
    }

    pub fn ends(&self) -> [&Record; 2] {
        [&self.records[0], &self.records[self.clock.length]]
    }
}

impl LapClock {
    pub fn seconds(self) -> f32 {
        self.length as f32 / self.fps
    }

    /// The fraction of the lap that has gone by after `time` frames.
    pub fn progress(self, time: usize) -> f32 {
        time as f32 / self.length as f32
    }

    /// At least one.
    pub fn handover_frames(self) -> usize {
        ((HANDOVER_SECONDS * self.fps) as usize).min(self.length / 2).max(1)
    }

    /// From 0 to 1 over the lap's first frames. It is 1 once the handover is done.
    pub fn handed_over(self, time: usize) -> f32 {
        smoothstep((time + 1) as f32 / (self.handover_frames() + 1) as f32)
    }

    /// What to add to a position and a velocity at `time`, to make up these gaps in each by the end of the lap.
    ///
    /// The position gains gap · t + Δv · T · u²(u − 1), where t runs from 0 to 1 over the lap, and u over its last T
    /// seconds. The second term is nil at both its ends, and leaves with a slope of Δv.
    pub fn correction(self, time: usize, [gap, velocity_gap]: [Vec2; 2]) -> [Vec2; 2] {
        let window = STEERING_SECONDS.min(self.seconds());
        let u = (1.0 - (self.length - time) as f32 / (self.fps * window)).max(0.0);
        [
            gap * self.progress(time) + velocity_gap * (window * u * u * (u - 1.0)),
            gap * self.seconds().recip() + velocity_gap * (u * (3.0 * u - 2.0)),
        ]
    }
}

/// The ages up to which a maker's flights are shown, given the `oldest` that anything of its making is in the lap.
///
/// What never leaves would pile up if it were shown at every age, so that a tap would loop as a lake.
#[derive(Clone, Copy, Default)]
pub struct AgeLimit {
    pub oldest: f32,
}

impl AgeLimit {
    /// The age by which a flight must end to be shown whole.
    pub fn longest_flight(self) -> f32 {
        (FLIGHT_AGES * self.oldest).max(FLIGHT_SECONDS)
    }

    /// The size of one that goes on for longer. It shrinks away over the second half of the ages that the lap has.
    pub fn size_at(self, age: f32) -> f32 {
        (2.0 * (1.0 - age / self.oldest.max(f32::MIN_POSITIVE))).clamp(0.0, 1.0)
    }
}
