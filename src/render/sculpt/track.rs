//! What one point of material carries through time: a motion from each sculpt that held it.
//!
//! Motions add up, each eased over its own span. Two like grabs on different frames are keys of one piece instead: each
//! frame has its exact place, and between them the piece goes straight from one to the other.

use kurbo::Point;

use super::grab::Grab;
use crate::geom::ease::smoothstep;
use crate::look::corrected::Moved;
use crate::look::tuning::{Smoothstep, settings};
use crate::scene::notes::sculpt::Sculpt;

settings! {
    KEYS: KeySettings {
        /// Grabs whose radii differ by more than this factor are layers, as of a horn and its whole splash.
        alike: f64 = 2.5,
        /// How far a point is keyed, by the weaker of the two holds on it.
        held: Smoothstep = Smoothstep(0.0, 0.5),
    }
}

#[derive(Clone, Copy)]
pub enum Motion {
    /// Where the point was on the grab's frame, and how firmly it was held.
    Grabbed(Grab, Point, f64),
    Straight(Moved),
}

impl Motion {
    /// `None` if the grab doesn't hold it at all.
    pub fn grabbed(grab: &Grab, point: Point, hold: f64) -> Option<Self> {
        (hold > 0.0).then_some(Self::Grabbed(*grab, point, hold))
    }

    pub fn at(&self, weight: f64) -> Moved {
        match *self {
            _ if weight == 0.0 => Moved::default(),
            Self::Grabbed(grab, point, hold) => grab.moved(point, hold, weight),
            Self::Straight(moved) => moved * weight,
        }
    }
}

#[derive(Clone, Default)]
pub struct Track(Vec<Entry>);

#[derive(Clone)]
struct Entry {
    /// Its index among the sculpts.
    sculpt: usize,
    motion: Motion,
    /// Before its frame and after, if there is another key on that side.
    legs: Option<Box<[Option<Leg>; 2]>>,
}

/// The way between a key and the next, or the end of its span if that comes first.
#[derive(Clone, Copy)]
struct Leg {
    end: f64,
    /// What the earlier sculpts do there, and on the key's own frame.
    at_end: Moved,
    at_key: Moved,
    /// How far the point goes this way, rather than by the sum.
    share: f64,
}

impl Track {
    pub fn at(&self, sculpts: &[Sculpt], time: f64) -> Moved {
        self.0.iter().fold(Moved::default(), |earlier, Entry { sculpt, motion, legs }| {
            let correction = &sculpts[*sculpt].correction;
            let (frame, summed) = (f64::from(correction.frame), earlier + motion.at(correction.weight(time)));
            let Some(leg) = legs.as_ref().and_then(|legs| legs[usize::from(time > frame)]) else { return summed };
            let keyed = match smoothstep((time - leg.end) / (frame - leg.end)) {
                0.0 => earlier,
                eased => leg.at_end.lerp(leg.at_key, eased) + motion.at(eased),
            };
            if leg.share == 1.0 { keyed } else { summed.lerp(keyed, leg.share) }
        })
    }

    /// Sculpts are added in their order.
    pub fn add(&mut self, sculpts: &[Sculpt], sculpt: usize, motion: Motion) {
        let legs = [0, 1].map(|side| self.leg(sculpts, sculpt, motion, side));
        self.0.push(Entry { sculpt, motion, legs: legs.iter().any(Option::is_some).then(|| Box::new(legs)) });
    }

    fn leg(&self, sculpts: &[Sculpt], sculpt: usize, motion: Motion, side: usize) -> Option<Leg> {
        let Motion::Grabbed(grab, _, hold) = motion else { return None };
        let (own, way) = (&sculpts[sculpt].correction, [-1, 1][side]);
        let rest = own.rests()[side];
        let keys = self.0.iter().filter_map(|entry| {
            let (Motion::Grabbed(other, _, other_hold), key) = (entry.motion, &sculpts[entry.sculpt].correction) else {
                return None;
            };
            let is_alike = (other.radius / grab.radius).max(grab.radius / other.radius) <= KEYS.alike;
            let meets = (key.frame - own.frame) * way > 0 && (rest - key.rests()[1 - side]) * way > 0;
            (is_alike && meets).then_some((key.frame, KEYS.held.at(hold.min(other_hold))))
        });
        let (key, share) = keys.reduce(|best, next| match ((next.0 - best.0) * way).signum() {
            -1 => next,
            0 => (best.0, best.1.max(next.1)),
            _ => best,
        })?;
        let end = f64::from(if (key - rest) * way < 0 { key } else { rest });
        Some(Leg { end, at_end: self.at(sculpts, end), at_key: self.at(sculpts, own.frame.into()), share })
    }
}
