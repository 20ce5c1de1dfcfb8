//! Which blows are worth a splash: one for each event, and irregular pulses for one that lasts.

use glam::Vec2;

use super::jets::remoteness;
use super::scale::Scale;
use super::solids::Solids;
use super::{Impact, ImpactKind};
use crate::geom::ease::smoothstep_between;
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
/// So is a drop beside it that throws this fraction as high.
const RIVALLING: f32 = 0.8;
/// One that throws less than this fraction as high is lost in it: a lump, and a stream.
const STRAGGLING: [f32; 2] = [0.5, 0.35];
/// A plunge churns the pool this far round it.
const CHURNING: f32 = 300.0;
/// What rises this far over a surge is its plume, and no place for another.
const PLUME: f32 = 220.0;
/// A fan is whole for this long, and a lesser one within it would only be clutter.
const WHOLE_SECONDS: f32 = 0.6;
/// A stream thins twice as fast in a slice as it does in the round, so a foot narrower than this is widened.
const STREAM_FOOT: f32 = 90.0;
/// The ranges of a pulse's width and speed over its blow's, and how far aside it may stand, in widths.
const PULSE_WIDTH: [f32; 2] = [0.85, 1.35];
const PULSE_SPEED: [f32; 2] = [0.65, 0.9];
const PULSE_SHIFT: f32 = 0.5;
/// A pour's splash is no wider and no higher than these fractions of its vessel's width.
const IN_VESSEL: [f32; 2] = [0.22, 0.36];
pub const WIDEST_VESSEL: f32 = 600.0;
/// A stroke moves slowly enough to be read, and has all its length behind it. Its first splash is this many times as
/// wide and as fast as a stream's, but less so between these widths, since a broad one is great enough.
const FLOURISH: [f32; 2] = [1.5, 1.4];
const BROAD: [f32; 2] = [110.0, 220.0];
/// A pulse stands no more than this many widths under the one before, however deep a pit its stream has dug.
const PULSE_DROP: f32 = 0.15;
/// A wave spends most of itself in its first burst, so a later one has this fraction of its width.
const AFTERSURGE: f32 = 0.6;
/// A jet that falls back is drawn as spray, so it strikes with this fraction of its width and speed.
const FALLING_BACK: f32 = 0.45;
/// The air holds a bead back, so its speed² over gravity × width is at most this. The limit doubles at this width,
/// and soon goes.
const BEAD: (f32, f32) = (4.0, 60.0);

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
    /// A stream that a stroke steers.
    Whip,
    /// A stream that lands in its own turmoil. It only keeps up the splash that is there.
    Churning,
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
        let others = || impacts.iter().filter(|other| other.depth == 0.0);
        let latest = others().rfind(|other| self.follows(other, scale));
        let is_repeat = latest.is_some();
        if matches!(self.supply, Supply::Stream | Supply::Whip | Supply::Churning) {
            self = self.as_stream(latest, scale)?;
        }
        let is_cut_off = self.is_cut_off(scale);
        let is_whole_wave = self.supply == Supply::Breaker && self.width > LEAST_SURGE_AT_WALL * scale.length;
        if is_cut_off && self.kind == ImpactKind::Surge && !is_whole_wave {
            return None;
        }
        let least = if is_cut_off { LEAST_HEIGHT_AT_WALL } else { LEAST_HEIGHT } * scale.length;
        let room = 1.0 - (others().count() as f32 / MOST_ALIVE as f32).powi(3);
        if self.height(scale) * room < least {
            return None;
        }
        self.confine(is_repeat, solids, scale);
        if self.supply != Supply::Stream {
            let froude = BEAD.0 * (1.0 + (self.width / (BEAD.1 * scale.length)).powi(4));
            self.speed = self.speed.min((froude * scale.pull * self.width).sqrt());
        }
        if others().any(|other| self.is_thrown_by(other, scale)) {
            return None;
        }
        let event = || others().filter(|other| self.follows(other, scale));
        let size = event().map(|other| self.against(other, scale)).fold(f32::INFINITY, f32::min);
        // What was touching as the frame began, and is all but spent, is the tail of a stream.
        let is_tail = self.supply == Supply::Lump && self.age > 0.97 * scale.seconds;
        // Two drops that go in side by side have a crown each, though one may brush the other's lip first.
        let is_beside =
            |other: &Impact| self.at.distance(narrow(other.foot())) > 0.5 * (self.width + other.width as f32);
        let is_own = self.supply == Supply::Lump && size > RIVALLING && event().all(is_beside);
        if size >= OUTDOING || is_own {
            Some(self)
        } else if is_tail
            || size < STRAGGLING[usize::from(self.supply == Supply::Stream)]
            || event().any(|other| (other.age as f32) < self.pause_after(other, scale))
        {
            None
        } else {
            Some(if self.supply == Supply::Lump { self } else { self.pulse(id, solids, scale) })
        }
    }

    /// `latest` is the last impact of the same event.
    fn as_stream(mut self, latest: Option<&Impact>, scale: &Scale) -> Option<Self> {
        self.width = self.width.max((self.width * STREAM_FOOT * scale.length).sqrt());
        match latest {
            None if self.supply == Supply::Whip => {
                let slender = smoothstep_between(BROAD[1], BROAD[0], self.width / scale.length);
                self.width *= between([1.0, FLOURISH[0]], slender);
                self.speed *= between([1.0, FLOURISH[1]], slender);
            }
            Some(latest) if latest.kind == ImpactKind::Plunge && self.kind == ImpactKind::Plunge => {
                let under = (narrow(latest.foot()) - self.at).dot(self.normal);
                let least =
                    if self.supply == Supply::Churning { under } else { (under - PULSE_DROP * self.width).max(0.0) };
                self.at += self.normal * least;
            }
            _ if self.supply == Supply::Churning => return None,
            _ => {}
        }
        Some(Self { supply: Supply::Stream, ..self })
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
        self.at.distance(narrow(other.foot())) < reach && (other.age as f32) < EVENT_SECONDS * scale.time
    }

    /// Whether it is only a jet that `other` has sent up.
    fn is_thrown_by(&self, other: &Impact, scale: &Scale) -> bool {
        if self.kind != ImpactKind::Surge || remoteness(other, self.at, scale) >= 1.0 {
            return false;
        }
        let (offset, is_lesser) = (self.at - narrow(other.foot()), self.against(other, scale) < OUTDOING);
        match other.kind {
            ImpactKind::Plunge => {
                is_lesser || self.supply != Supply::Breaker && offset.length() < CHURNING * scale.length
            }
            ImpactKind::Splat => is_lesser,
            ImpactKind::Surge => {
                let is_hidden = is_lesser
                    && (other.age as f32) < WHOLE_SECONDS * scale.time
                    && offset.length() < other.width as f32;
                is_hidden || self.normal.dot(offset) > self.normal.perp_dot(offset).abs().max(PLUME * scale.length)
            }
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
        let widest = WIDEST_VESSEL * scale.length;
        let span = |height: f32| solids.span(self.at + height * self.normal, across, widest);
        // Liquid that slops is at the brim already, so its vessel is measured further down.
        let is_slop = self.kind == ImpactKind::Surge && !solids.covers(self.at - 0.5 * self.width * self.normal);
        let span = span(2.0 * scale.step).min(if is_slop { span(-0.5 * self.width) } else { widest });
        if span < widest && (is_repeat || self.supply != Supply::Lump || self.width < IN_VESSEL[0] * span) {
            self.width = self.width.min(IN_VESSEL[0] * span);
            self.speed *= libm::powf((IN_VESSEL[1] * span / self.height(scale)).min(1.0), 1.25);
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
        let is_stream = self.supply == Supply::Stream;
        Impact { id, material, kind, is_stream, at, normal, axis, width, speed, drift, age, ..Impact::default() }
    }
}
