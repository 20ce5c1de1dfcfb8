//! Which blows are worth a splash: one for each event, and irregular pulses for one that lasts.

use glam::Vec2;

use super::jets::remoteness;
use super::scale::Scale;
use super::solids::Solids;
use super::{Impact, ImpactKind};
use crate::geom::random;
use crate::stage::space::{narrow, widen};

/// The narrowest foot: in pixels, and in particle spacings.
const LEAST_WIDTH: (f32, f32) = (14.0, 2.5);
/// The lowest splash. The bar rises without limit as the impacts that live at once near `MOST_ALIVE`.
const LEAST_HEIGHT: f32 = 45.0;
const MOST_ALIVE: usize = 48;
/// At the side or the top of the picture half of a splash is cut off, so only a great one is drawn.
const LEAST_HEIGHT_AT_WALL: f32 = 220.0;
const EDGE: f32 = 60.0;
/// Only a whole wave bursts there, and not a film that runs up it.
const LEAST_SURGE_AT_WALL: f32 = 200.0;
/// The time from one pulse to the next: the least, and the most.
const PAUSE: [f32; 2] = [0.3, 0.55];
/// A blow that comes this soon after another in its place is of the same event.
const EVENT_SECONDS: f32 = 0.9;
/// A blow that throws this many times as high as another is an event of its own.
const OUTDOING: f32 = 2.0;
/// One that throws less than this fraction as high is lost in it.
const STRAGGLING: f32 = 0.5;
/// A plunge churns the pool this far round it.
const CHURNING: f32 = 300.0;
/// What rises this far over a surge is its plume, and no place for another.
const PLUME: f32 = 220.0;
/// A stream thins twice as fast in a slice as it does in the round, so a foot narrower than this is widened.
const STREAM_FOOT: f32 = 90.0;
/// The ranges of a pulse's width and speed over its blow's, and how far aside it may stand, in widths.
const PULSE_WIDTH: [f32; 2] = [0.85, 1.35];
const PULSE_SPEED: [f32; 2] = [0.65, 0.9];
const PULSE_SHIFT: f32 = 0.5;
/// A pour splashes no higher than this fraction of its vessel's width.
const IN_VESSEL: f32 = 0.18;
const WIDEST_VESSEL: f32 = 600.0;
/// A wave spends most of itself in its first burst, so a later one has this fraction of its width.
const AFTERSURGE: f32 = 0.6;
/// A jet that falls back is drawn as spray, so it strikes with this fraction of its width and speed.
const FALLING_BACK: f32 = 0.45;

/// What could be an impact. Its fields are those of one.
#[derive(Clone, Copy, Debug)]
pub struct Blow {
    pub kind: ImpactKind,
    pub material: u8,
    pub at: Vec2,
    pub normal: Vec2,
    pub axis: Vec2,
    pub width: f32,
    pub speed: f32,
    pub drift: Vec2,
    pub age: f32,
    pub supply: Supply,
}

/// What strikes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Supply {
    /// A drop or a solid.
    Lump,
    /// More is coming.
    Stream,
    /// A wave that a solid has stopped.
    Breaker,
    /// What an earlier impact threw.
    Jet,
}

/// Adds to `impacts` those of `blows` that deserve it, the greatest first. Their ids come from `key`.
pub fn admit(mut blows: Vec<Blow>, impacts: &mut Vec<Impact>, key: u64, solids: &Solids, scale: &Scale) {
    for blow in blows.iter_mut().filter(|blow| blow.supply == Supply::Jet) {
        (blow.width, blow.speed) = (FALLING_BACK * blow.width, FALLING_BACK * blow.speed);
    }
    blows.sort_by(|one, other| other.height(scale).total_cmp(&one.height(scale)));
    let mut born = 0;
    for blow in blows {
        let id = random::mix(key, born) >> (u64::BITS - f64::MANTISSA_DIGITS);
        if let Some(blow) = blow.judged(impacts, id, solids, scale) {
            impacts.push(blow.impact(id));
            born += 1;
        }
    }
}

fn between([low, high]: [f32; 2], fraction: f32) -> f32 {
    low + (high - low) * fraction
}

impl Blow {
    fn height(&self, scale: &Scale) -> f32 {
        scale.height(self.width, self.speed)
    }

    fn judged(mut self, impacts: &[Impact], id: u64, solids: &Solids, scale: &Scale) -> Option<Self> {
        let is_seen = scale.canvas.inset(f64::from(0.5 * self.width)).contains(widen(self.at));
        if !is_seen || self.width < (LEAST_WIDTH.0 * scale.length).max(LEAST_WIDTH.1 * scale.spacing) {
            return None;
        }
        if self.supply == Supply::Stream {
            self.width = self.width.max((self.width * STREAM_FOOT * scale.length).sqrt());
        }
        let others = || impacts.iter().filter(|other| other.depth == 0.0);
        let is_repeat = others().any(|other| self.follows(other, scale));
        self.confine(is_repeat, solids, scale);
        let is_cut_off = self.is_cut_off(scale);
        let is_whole_wave = self.supply == Supply::Breaker && self.width > LEAST_SURGE_AT_WALL * scale.length;
        if is_cut_off && self.kind == ImpactKind::Surge && !is_whole_wave {
            return None;
        }
        let least = if is_cut_off { LEAST_HEIGHT_AT_WALL } else { LEAST_HEIGHT } * scale.length;
        let room = 1.0 - (others().count() as f32 / MOST_ALIVE as f32).powi(3);
        if self.height(scale) * room < least || others().any(|other| self.is_thrown_by(other, scale)) {
            return None;
        }
        let event = || others().filter(|other| self.follows(other, scale));
        let size = event().map(|other| self.against(other, scale)).fold(f32::INFINITY, f32::min);
        // What was touching as the frame began, and is all but spent, is the tail of a stream.
        let is_tail = self.supply == Supply::Lump && self.age > 0.97 * scale.seconds;
        if size >= OUTDOING {
            Some(self)
        } else if is_tail
            || size < STRAGGLING
            || event().any(|other| (other.age as f32) < self.pause_after(other, scale))
        {
            None
        } else {
            Some(if self.supply == Supply::Lump { self } else { self.pulse(id, solids, scale) })
        }
    }

    /// Its height over another's.
    fn against(&self, other: &Impact, scale: &Scale) -> f32 {
        self.height(scale) / scale.height(other.width as f32, other.speed as f32)
    }

    /// Whether it is at any edge of the picture but the floor.
    fn is_cut_off(&self, scale: &Scale) -> bool {
        let reach = (0.3 * self.width).max(EDGE * scale.length);
        let far = narrow(scale.canvas.size().to_vec2().to_point()) - self.at;
        let edges = [(Vec2::NEG_X, self.at.x), (Vec2::NEG_Y, self.at.y), (Vec2::X, far.x), (Vec2::Y, far.y)];
        edges.into_iter().any(|(way, gap)| gap < reach && way.dot(scale.up) > -0.5)
    }

    /// Whether it comes soon after `other`, in the same place.
    fn follows(&self, other: &Impact, scale: &Scale) -> bool {
        let reach = 0.9 * (self.width + other.width as f32) + 3.0 * scale.step;
        self.at.distance(other.foot()) < reach && (other.age as f32) < EVENT_SECONDS * scale.time
    }

    /// Whether it is only a jet that `other` has sent up.
    fn is_thrown_by(&self, other: &Impact, scale: &Scale) -> bool {
        if self.kind != ImpactKind::Surge || remoteness(other, self.at, scale) >= 1.0 {
            return false;
        }
        let (offset, is_lesser) = (self.at - other.foot(), self.against(other, scale) < OUTDOING);
        match other.kind {
            ImpactKind::Plunge => {
                is_lesser || self.supply != Supply::Breaker && offset.length() < CHURNING * scale.length
            }
            ImpactKind::Splat => is_lesser,
            ImpactKind::Surge => self.normal.dot(offset) > self.normal.perp_dot(offset).abs().max(PLUME * scale.length),
        }
    }

    /// The time after `other` in which it is more of the same blow.
    fn pause_after(&self, other: &Impact, scale: &Scale) -> f32 {
        if self.supply == Supply::Lump {
            // A drop slows as it goes in.
            0.4 * PAUSE[0] * scale.time + 2.0 * (other.width / other.speed) as f32
        } else {
            between(PAUSE, random::unit(other.id, 0)) * scale.time
        }
    }

    /// Slows it until its splash suits the vessel that it is in, unless it is one large thing that has fallen in.
    fn confine(&mut self, is_repeat: bool, solids: &Solids, scale: &Scale) {
        let across = if self.normal.dot(scale.up) > 0.3 { scale.up.perp() } else { self.normal.perp() };
        let (over, widest) = (self.at + 2.0 * scale.step * self.normal, WIDEST_VESSEL * scale.length);
        let span = solids.room(over, across, widest) + solids.room(over, -across, widest);
        if span < widest && (is_repeat || self.supply != Supply::Lump || self.width < IN_VESSEL * span) {
            self.width = self.width.min(IN_VESSEL * span);
            self.speed *= libm::powf((IN_VESSEL * span / self.height(scale)).min(1.0), 1.25);
        }
    }

    fn pulse(self, id: u64, solids: &Solids, scale: &Scale) -> Self {
        let at = self.at + self.normal.perp() * (PULSE_SHIFT * self.width * random::signed(id, 1));
        Self {
            at: if solids.covers(at + scale.step * self.normal) || self.kind == ImpactKind::Surge {
                self.at
            } else {
                at
            },
            axis: (self.axis + 0.2 * random::signed(id, 2) * self.axis.perp()).normalize(),
            width: self.width
                * between(PULSE_WIDTH, random::unit(id, 3))
                * if self.kind == ImpactKind::Surge { AFTERSURGE } else { 1.0 },
            speed: self.speed * between(PULSE_SPEED, random::unit(id, 4)),
            ..self
        }
    }

    fn impact(self, id: u64) -> Impact {
        let [at, normal, axis, drift] = [self.at, self.normal, self.axis, self.drift].map(|it| it.as_dvec2().into());
        let [width, speed, age] = [self.width, self.speed, self.age].map(f64::from);
        let Self { kind, material, .. } = self;
        Impact { id, material, kind, at, normal, axis, width, speed, drift, age, ..Impact::default() }
    }
}
