//! The tongues that a whip throws off.
//!
//! A tongue that is paid out from something so fast is stretched into a thread. So all the markers of a curl are born
//! at once, and unfurl along a spine whose curvature grows towards its tip. That is laid along the stroke's own
//! line, behind a root that rides with the flow. It loses its grip, soonest on a bend, and is left hanging in the air.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec2};
use serde::{Deserialize, Serialize};

use super::burner::Fuel;
use super::schedule::Chain;
use super::{Part, whip};
use crate::directing::Trail;
use crate::gas::steering::Held;
use crate::gas::step::{Parcel, Step};
use crate::geom::ease::{approach, smoothstep, smoothstep_between};
use crate::geom::random;
use crate::stage::guide::Guide;

/// Its spine has this many pieces.
pub const PIECES: u64 = 12;
/// The shares of its time in which it gains its girth and most of its length.
const SWELLING: f32 = 0.3;
const UNFURLING: f32 = 0.16;
/// The share of its girth that it loses in its time.
const WASTING: f32 = 0.45;
/// The wave that runs up its spine: its height in radians, how many there are, and how many pass in its time.
const WAVE: [f32; 3] = [0.62, 1.45, 0.8];
/// How far its tip turns outwards at last, in radians: the least and the most.
const HOOK: [f32; 2] = [0.5, 1.7];
/// How far its tip is burnt at birth, and how far a marker is burnt as it is last drawn.
const TIP_BURNT: f32 = 0.62;
const SPENT: f32 = 0.8;
/// The share of its time for which its root lasts, and its tip.
const ENDS: [f32; 2] = [0.68, 0.78];
/// A bend flings it outwards by up to this share of its length. On a tight one it is smaller by the second share.
const FLINGING: f32 = 0.26;
const TIGHT: f32 = 0.27;
/// It loses its grip at this rate for each radian that its stroke turns.
const SKIDDING: f32 = 0.7;
/// It loses it at this rate on a stroke that is too weak to keep the whip itself on its line.
const SLACK: f32 = 9.0;
/// It burns this many times faster still once it is loose, or it would stand out from a bend like a leaf on a vine.
const LOOSE_BURNING: f32 = 0.9;
/// Once loose it shrinks at this rate in its time, and so many more waves run up it.
const SHRINKING: f32 = 0.7;
const WRIGGLING: f32 = 1.3;
/// Once loose it drifts out at this many scales in its time, and its root and its tip have these shares of a flame's rise.
const PEELING: f32 = 0.9;
const RISE: [f32; 2] = [0.4, 0.52];
/// How much larger it is on the outside of a bend and on top of a stroke, and how much smaller where that passes over another.
const OUTSIDE: f32 = 0.35;
const ON_TOP: f32 = 0.16;
const CROSSING: f32 = 0.35;
/// A bend tells in full where its radius is this many half-widths.
const BEND: f32 = 6.0;
/// The share of its size that it has on a stroke that stands still.
const SLOWEST: f32 = 0.35;

/// Each marker of a curl has a copy of this, and all the copies change alike but for `bent` and `offset`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Curl {
    /// How far along its stroke its root is, from 0 to 1, and the flow's heading and speed there.
    t: f32,
    heading: Vec2,
    speed: f32,
    /// The share of that speed that it has, and about how many seconds it keeps that.
    grip: f32,
    cling: f32,
    /// For how long it is drawn.
    seconds: f32,
    length: f32,
    girth: f32,
    /// The angle from straight back at which it leaves. The sign is its side.
    angle: f32,
    /// The share of its time for which it has been loose from a stroke.
    loose: f32,
    /// How far the bends of its stroke move the marker.
    bent: Vec2,
    /// From the root to the marker.
    pub offset: Vec2,
}

impl Curl {
    /// Where the marker that is `along` it lies at this age, ahead of its root and to the side.
    fn spine(&self, shape: u64, along: f32, age: f32) -> Vec2 {
        let (time, side) = (age / self.seconds, self.angle.signum());
        let hook = HOOK[0].lerp(HOOK[1], random::unit(shape, 3)) * smoothstep(0.2 + 1.2 * time);
        let phase = 0.1 * random::signed(shape, 4) - WAVE[2] * time - WRIGGLING * self.loose;
        let piece = |piece: u64| {
            let out = (piece as f32 + 0.5) / PIECES as f32;
            let wave = WAVE[0] * (0.45 + 0.75 * out) * libm::sinf(TAU * (WAVE[1] * out + phase + 0.15));
            let (sin, cos) = libm::sincosf(self.angle + side * (wave + hook * out.powi(3)));
            // Its pieces are shorter where it curls.
            Vec2::new(-cos, sin) * (1.25 - 0.5 * out)
        };
        let pieces = (0..((1.0 - along) * PIECES as f32).round() as u64).map(piece);
        pieces.sum::<Vec2>() * self.length * self.shrunk() * approach(UNFURLING.recip(), time) / PIECES as f32
    }

    fn shrunk(&self) -> f32 {
        1.0 - approach(SHRINKING, self.loose)
    }

    /// From its root to a point of its `spine`. With no stroke to lie along, it keeps the bends that it had.
    fn lay(&mut self, spine: Vec2, guide: Option<&Guide>) -> Vec2 {
        let straight = self.heading.rotate(spine);
        if let Some(guide) = guide {
            let point = |ahead: f32| point_ahead(guide, self.t, ahead);
            let turn = (point(0.0) - point(spine.x)).normalize_or_zero().perp_dot(self.heading);
            let out = spine.y + FLINGING * spine.x * libm::tanhf(2.0 * turn);
            // The further out it is, the longer the chord that it stands on, so that no corner can swing it round.
            let aside = 0.5 * (point(spine.x + out) - point(spine.x - out)).perp();
            self.bent = point(spine.x) - point(0.0) + aside - straight;
        }
        straight + self.bent
    }

    /// The share of a flame's own rise that the marker has which is `along` it.
    pub fn freedom(&self, along: f32) -> f32 {
        (1.0 - self.grip) * RISE[1].lerp(RISE[0], along)
    }
}

/// The point of a stroke's line that is so far `ahead` of `t`. Past its ends it runs straight on.
fn point_ahead(guide: &Guide, t: f32, ahead: f32) -> Vec2 {
    let line = &guide.profile.centreline;
    let t = t + ahead / line.length;
    let t = if guide.is_circuit() { t.rem_euclid(1.0) } else { t };
    let (point, tangent) = line.frame(t.clamp(0.0, 1.0) * line.end());
    point + tangent * (t - t.clamp(0.0, 1.0)) * line.length
}

/// Makes a new marker of `chain` part of a curl on `burner`.
pub fn launch(parcel: &mut Parcel, burner: &Parcel, chain: &Chain, step: &Step) {
    let (from, side) = (&burner.marker, chain.lane.signum());
    let (mut heading, mut speed) = from.velocity.normalize_and_length();
    let (mut t, mut size) = (1.0, 1.0);
    if let Some((guide, place)) = burner.held.place(step) {
        let (line, section) = (&guide.profile.centreline, guide.profile.section(place));
        (t, heading, speed) = (place / line.end(), line.frame(place).1, guide.speed * section.speed_factor);
        let inside = (side * line.curvature(place) * section.radius * BEND).clamp(-0.5, 1.5);
        size = (1.0 - OUTSIDE * inside) * (1.0 - CROSSING * f32::from(guide.layer_at(place) > 0));
        size *= 1.0 - TIGHT * whip::tightness(guide, place);
        parcel.held = Held::Shed { key: guide.key };
    }
    if burner.flight.fuel == Fuel::Splash {
        (heading, speed) = (burner.flight.thrown.normalize_or_zero(), 0.0);
    } else {
        size *= SLOWEST.lerp(1.0, smoothstep_between(0.0, whip::FAST, speed / from.scale));
    }
    let gas = step.gas(from.material);
    size *= 1.0 + ON_TOP * side * heading.perp().dot(gas.buoyancy.normalize_or_zero());

    let (marker, seconds) = (&mut parcel.marker, gas.life * chain.span * size.sqrt());
    let along = Part::of(marker).map_or(0.0, |part| part.along);
    let (girth, cling) = (marker.radius * size, chain.pattern.cling * seconds);
    let length = girth * chain.length / chain.girth;
    let mut curl =
        Curl { t, heading, speed, grip: 1.0, cling, seconds, length, girth, angle: chain.lane, ..Curl::default() };
    curl.offset = curl.lay(curl.spine(marker.shape, along, marker.age), burner.held.guide(step));
    marker.position = from.position + curl.offset;

    // It burns from both ends, and its hot tones leave its tip first.
    let (burnt, lasting) = (TIP_BURNT * (1.0 - along).powi(2), ENDS[1].lerp(ENDS[0], along));
    let span = seconds * lasting.lerp(1.0, 4.0 * along * (1.0 - along)) / (SPENT - burnt);
    marker.life = span * (1.0 - burnt);
    parcel.alter(|part| part.span = span);
    parcel.flight.curl = curl;
    advance(parcel, step);
    parcel.marker.velocity = parcel.flight.thrown;
}

/// Gives a curl's marker its girth, and its throw through the next sub-step.
pub fn advance(parcel: &mut Parcel, step: &Step) {
    let (Some(&part), dt) = (Part::of(&parcel.marker), step.stage.dt) else { return };
    let (marker, curl) = (&mut parcel.marker, &mut parcel.flight.curl);
    let guide = if let Held::Shed { key } = parcel.held { step.guide(key) } else { None };
    let (mut slipping, mut carried, mut half_width) = (2.0 * marker.age / curl.cling.powi(2), Vec2::ZERO, f32::MAX);
    let (heading, ahead) = (curl.heading, curl.spine(marker.shape, part.along, marker.age).x);
    if let Some(guide) = guide {
        let (profile, end) = (&guide.profile, guide.profile.centreline.end());
        let trip = profile.section(curl.t * end).trip + guide.speed * curl.grip * dt;
        let place = profile.place_after(if guide.is_circuit() { trip % profile.trip() } else { trip });
        let tangent = profile.centreline.frame(place).1;
        (curl.t, curl.speed) = (place / end, guide.speed * profile.section(place).speed_factor);
        (curl.heading, curl.loose) = (tangent, curl.loose + (1.0 - curl.grip) * dt / curl.seconds);
        slipping += SKIDDING * heading.distance(tangent) / dt + SLACK * (1.0 - guide.strength * guide.lift);
        (carried, marker.trail) = (guide.motion_at(place), Trail::new(guide.element_key, curl.t));
        half_width = if guide.collide { f32::MAX } else { profile.radius };
    }
    curl.grip *= 1.0 - approach(slipping, dt);
    marker.life -= LOOSE_BURNING * (1.0 - curl.grip) * dt;
    let out = curl.heading.perp() * curl.angle.signum() * PEELING * marker.scale / curl.seconds;
    let root = out.lerp(heading.midpoint(curl.heading) * curl.speed + carried, curl.grip);
    let spine = curl.spine(marker.shape, part.along, marker.age + dt);
    let offset = curl.lay(spine, guide);
    let thrown = root + (offset - std::mem::replace(&mut curl.offset, offset)) / dt;
    marker.radius = curl.girth
        * curl.shrunk()
        * smoothstep(marker.age / (SWELLING * curl.seconds))
        * (1.0 - WASTING * smoothstep(marker.age / curl.seconds));
    let deeper = (curl.speed * curl.grip * dt + spine.x - ahead) / half_width;
    parcel.flight.thrown = thrown;
    parcel.alter(|part| part.depth += deeper);
}
