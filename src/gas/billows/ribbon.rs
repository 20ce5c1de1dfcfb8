//! Thin smoke: streaklines of finite length that overlap one another, and gain knots as the air draws them out.

use glam::{FloatExt, Vec2};
use serde::{Deserialize, Serialize};

use super::puff::reprieve;
use super::spout::{Beat, SPACING};
use super::{Part, between, feel, lift, solids};
use crate::gas::marker::{Marker, Role};
use crate::gas::steering::Held;
use crate::gas::step::{Emitted, Parcel, Step};
use crate::geom::ease::{approach, smoothstep, smoothstep_between};
use crate::geom::random;
use crate::stage::burst::towards;

/// A ribbon starts every so many knots, and is given off for a number between these.
const STAGGER: u64 = 22;
const LENGTH: [f32; 2] = [50.0, 70.0];
/// The half-widths of ribbons in turn, in radii of their emitter.
const WIDTHS: [f32; 3] = [0.85, 0.3, 0.55];
/// Its root wanders this many radii to each side, by this many radians a knot.
const WANDER: [f32; 2] = [0.55, 0.16];
/// It is at full width after this many more knots.
const SWELLING_WAY: f32 = 5.0;
/// It takes this much of the air's stirring, and feels that this many pixels out. The narrow jet at the heart of a plume
/// would pull it into hairpins.
const STIRRED: f32 = 0.6;
const FEELERS: f64 = 36.0;
/// Knots are given off at least this many pixels apart.
const CLOSEST: f64 = 9.0;
/// It climbs as fast as heat would lift something of this much of its scale, and this many pixels more.
const PACE: (f32, f64) = (0.3, 24.0);
/// It sways ever wider: the radians a second of two slow waves, their speed in multiples of its climb, and the part of
/// a life over which they take hold.
const SWAYING: [f32; 2] = [3.4, 1.3];
const SWAY_SPEED: f32 = 0.2;
const SWAY_ONSET: f32 = 0.4;
/// Eddies too fine for the grid rise with it, and wind it into scrolls. One starts every so many seconds, is this much
/// of that wide, starts at this much of a life, and turns at so many radians a second.
const SCROLL_PERIOD: f32 = 1.5;
const SCROLL_WIDTH: f32 = 0.21;
const SCROLL_ONSET: f32 = 0.15;
const SCROLL_RATE: [f32; 2] = [1.5, 2.4];
/// The rate at which a kink straightens, each second.
const IRONING: f32 = 10.0;
/// A piece is halved once it is longer than its scale and than this many cells, down to this much of a beat.
const LONGEST: f32 = 2.0;
const FINEST: f32 = 0.2;

/// One point of a ribbon. Its marker's radius is the ribbon's half-width when it is seen face on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Knot {
    /// Its place in the ribbon, in the scales that it lay from the head as it was given off.
    pub along: f32,
    /// The seconds in which it widens from nothing, and those in which it narrows to nothing again.
    pub swell: f32,
    pub dying: f32,
    /// How many scales strokes have carried it. What has come further is in front.
    pub depth: f32,
    /// The fraction of its stroke at which it lets go.
    lets_go: f32,
}

impl Knot {
    pub(super) fn mix(self, other: Self, t: f32) -> Self {
        Self {
            along: self.along.lerp(other.along, t),
            swell: self.swell.lerp(other.swell, t),
            dying: self.dying.lerp(other.dying, t),
            depth: self.depth.lerp(other.depth, t),
            lets_go: self.lets_go.lerp(other.lets_go, t),
        }
    }

    pub(super) fn tend(mut self, parcel: &mut Parcel, step: &Step) -> Self {
        if let (Some(guide), Held::Stroke { t, .. }) = (parcel.held.guide(step), parcel.held) {
            parcel.marker.life += reprieve(guide, step);
            self.depth += step.stage.dt * guide.speed / guide.profile.radius;
            if t > self.lets_go {
                parcel.held = Held::Shed { key: guide.key };
            }
        }
        // It stays in its place in the ribbon, or its neighbours would be joined across the sink.
        if solids::swallow(&mut parcel.marker, false, step) {
            parcel.marker.radius = 0.0;
        }
        self
    }
}

pub(super) fn velocity(marker: &Marker, air: Vec2, step: &Step) -> Vec2 {
    let climb = lift(marker.material, PACE.0 * marker.scale + step.space.length(PACE.1), step);
    let (wind, mean) = (step.air.wind(), feel(marker, step.space.length(FEELERS), step).0);
    // A jet must have it at once. A plume's own flutter is slower than that.
    let (own, pace) = ((air - wind).length(), climb.length());
    let air = mean.lerp(air, smoothstep_between(3.0 * pace, 6.0 * pace + 1.0, own));
    let born = step.stage.time as f32 - marker.age;
    let wave = |rate: f32| {
        libm::sinf(rate * born + 7.0 * random::unit(step.stage.seed, rate as u64) + random::unit(marker.shape, 5))
    };
    let swaying =
        SWAY_SPEED * between([0.5, 1.4], marker.shape, 6) * smoothstep(marker.age / (SWAY_ONSET * marker.life));
    let sway = climb.perp() * (swaying * (wave(SWAYING[0]) + 0.6 * wave(SWAYING[1])));
    wind.lerp(air, STIRRED) + climb + sway + scroll(marker, born, step).rotate(1.2 * climb)
}

/// The velocity that the nearest scroll gives a knot, in multiples of the flow that laid the ribbon out.
fn scroll(marker: &Marker, born: f32, step: &Step) -> Vec2 {
    let number = (born / SCROLL_PERIOD).floor();
    let key = random::mix(step.stage.seed, number as i64 as u64);
    // The seconds by which it is ahead of the scroll's eye.
    let ahead = (number + 0.5) * SCROLL_PERIOD - born;
    let (width, turning) = (SCROLL_WIDTH * SCROLL_PERIOD, (marker.age - ahead - SCROLL_ONSET * marker.life).max(0.0));
    let near = smoothstep(1.0 - (ahead / (2.3 * width)).abs());
    let hand = if number.rem_euclid(2.0) == 0.0 { 1.0 } else { -1.0 };
    let rate = hand * between(SCROLL_RATE, key, 1) * between([0.85, 1.15], marker.shape, 7) * near;
    // It gathers speed over its first second.
    let (turned, speed) = if turning < 1.0 { (0.5 * turning * turning, turning) } else { (turning - 0.5, 1.0) };
    towards(rate * turned).perp() * (rate * speed * ahead)
}

/// Adds a knot to each ribbon that an emitter is giving off. `width` is a factor.
pub(super) fn give_off(beat: &Beat, width: f32, step: &Step, emitted: &mut Emitted) {
    let stride = (step.space.length(CLOSEST) / (SPACING * beat.radius)).ceil().clamp(1.0, 8.0) as u64;
    if !beat.number.is_multiple_of(stride) {
        return;
    }
    // Two are under way from the first beat.
    let (number, spacing) = (beat.number / stride, SPACING * stride as f32);
    let latest = number / STAGGER + 1;
    for ribbon in latest.saturating_sub(3)..=latest {
        let (key, first) = (random::mix(beat.key, !ribbon), (ribbon * STAGGER).saturating_sub(STAGGER));
        let beats = (number - first) as f32;
        let along = beats * spacing;
        // On a stroke every other ribbon lets go all at once, and stays behind as a trail.
        let trails = beat.guide.filter(|_| ribbon % 2 == 1).map(|guide| &guide.profile);
        let lets_go = trails.map_or(2.0, |profile| {
            let trip = profile.trip() * between([0.55, 0.95], key, 1) - along * beat.radius;
            profile.place_after(trip) / profile.centreline.end()
        });
        if beats > between(LENGTH, key, 2) || lets_go <= 0.0 {
            continue;
        }
        let life =
            step.gas(beat.material).life * between([0.8, 1.0], key, 3) * if beat.guide.is_some() { 0.5 } else { 1.0 };
        let knot =
            Knot { along, swell: beat.time_to_go(SWELLING_WAY * spacing), dying: 0.6 * life, depth: 0.0, lets_go };
        let marker = Marker {
            radius: width * WIDTHS[(ribbon % 3) as usize] * beat.radius,
            scale: beat.radius,
            life,
            shape_age: beat.time_to_go(along),
            ..Marker::new(key, beat.number, beat.material, Role::Billow(Part::Knot(knot)))
        };
        let across = WANDER[0] * libm::sinf(WANDER[1] * beats + 7.0 * random::unit(key, 4));
        emitted.parcels.push(beat.place(marker.into(), across));
    }
}

/// The control points of the cubic from the second of four knots to the third. Its ends lean as a circle's would.
pub fn curve_between([before, from, to, after]: [Vec2; 4]) -> [Vec2; 4] {
    let handle = |coming: Vec2, going: Vec2| {
        let way = coming * going.length_squared() + going * coming.length_squared();
        way.normalize_or((to - from).normalize_or_zero()) * (from.distance(to) / 3.0)
    };
    [from, from + handle(from - before, to - from), to - handle(to - from, after - to), to]
}

/// Halves each piece that has grown long. The new knot lies on the curve that is drawn, so nothing is seen to change.
pub(super) fn refine(parcels: &mut [Parcel], step: &Step, emitted: &mut Emitted) {
    let mut knots = Vec::from_iter(parcels.iter_mut().filter_map(|parcel| match parcel.marker.role {
        Role::Billow(Part::Knot(knot)) => Some((parcel.marker.shape, knot, parcel)),
        _ => None,
    }));
    knots.sort_unstable_by_key(|(shape, knot, _)| (*shape, knot.along.to_bits()));
    for ribbon in knots.chunk_by_mut(|one, other| one.0 == other.0) {
        for index in 2..ribbon.len() {
            let around = [index - 2, index].map(|index| ribbon[index].2.marker.position);
            iron(ribbon[index - 1].2, around, step);
        }
        for (index, [(_, knot, parcel), (_, next, later)]) in ribbon.array_windows().enumerate() {
            let (one, other) = (&parcel.marker, &later.marker);
            let is_long = one.position.distance(other.position) > one.scale.max(LONGEST);
            if !is_long || next.along - knot.along < 2.0 * FINEST * SPACING || one.age >= one.life {
                continue;
            }
            let around = [index.saturating_sub(1), index, index + 1, (index + 2).min(ribbon.len() - 1)];
            let [a, b, c, d] = curve_between(around.map(|index| ribbon[index].2.marker.position));
            let position = (a + d + 3.0 * (b + c)) / 8.0;
            let is_cut = step.stage.obstacles.iter().any(|solid| solid.covers(position, 0.3));
            let marker = Marker {
                id: Marker::new(one.id, other.id, 0, Role::Tracer).id,
                role: Role::Billow(Part::Knot(knot.mix(*next, 0.5))),
                position,
                velocity: one.velocity.midpoint(other.velocity),
                radius: if is_cut { 0.0 } else { one.radius.midpoint(other.radius) },
                age: one.age.midpoint(other.age),
                life: one.life.midpoint(other.life),
                ..*one
            };
            emitted.parcels.push(Parcel { held: held_between(parcel.held, later.held), ..marker.into() });
        }
    }
}

/// Eases a knot towards the line between its neighbours.
fn iron(Parcel { marker, held, .. }: &mut Parcel, [before, after]: [Vec2; 2], step: &Step) {
    let [near, far] = [before, after].map(|other| other.distance(marker.position));
    let way = before.lerp(after, near / (near + far).max(f32::EPSILON)) - marker.position;
    let way = way * approach(IRONING, step.stage.dt);
    if !matches!(held, Held::Stroke { .. }) && step.clearance(marker.position).0 > way.length() + 0.2 {
        marker.position += way;
    }
}

fn held_between(one: Held, other: Held) -> Held {
    match (one, other) {
        (Held::Stroke { key, t, across }, Held::Stroke { key: same, t: later, across: beside }) if key == same => {
            Held::Stroke { key, t: t.midpoint(later), across: across.midpoint(beside) }
        }
        (Held::Stroke { .. }, _) => other,
        _ => one,
    }
}
