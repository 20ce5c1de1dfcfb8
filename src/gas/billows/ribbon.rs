//! Thin smoke: streaklines of finite length that overlap one another, and gain knots as the air draws them out.

use glam::{FloatExt, Vec2};
use serde::{Deserialize, Serialize};

use super::puff::reprieve;
use super::spout::{Beat, SPACING};
use super::{Part, between, lift, solids};
use crate::gas::marker::{Marker, Role};
use crate::gas::steering::Held;
use crate::gas::step::{Emitted, Parcel, Step};
use crate::geom::ease::{approach, smoothstep};
use crate::geom::random;
use crate::stage::burst::towards;

/// A ribbon starts every so many beats, and is given off for a number between these.
const STAGGER: u64 = 32;
const LENGTH: [f32; 2] = [70.0, 96.0];
/// The half-widths of ribbons in turn, in radii of their emitter.
const WIDTHS: [f32; 3] = [0.85, 0.3, 0.55];
/// Its root wanders this many radii to each side, by this many radians a beat.
const WANDER: [f32; 2] = [0.55, 0.16];
/// It is at full width once it has gone this many radii.
const SWELLING_WAY: f32 = 3.0;
/// It takes this much of the air's stirring across its climb, and along it. With all of it, the narrow jet at the heart
/// of a plume would pull it into hairpins.
const STIRRED: [f32; 2] = [0.6, 0.3];
/// It climbs as fast as heat would lift something of this much of its scale, and this many pixels more.
const PACE: [f32; 2] = [0.3, 22.0];
/// It winds up a widening helix, which the flat grid can't give it: the radians a second of two slow waves, their speed
/// in multiples of its climb, and the part of a life over which they take hold.
const COILING: [f32; 2] = [4.3, 1.63];
const COIL_SPEED: f32 = 0.36;
const COIL_ONSET: f32 = 0.5;
/// The rate at which a kink straightens, each second.
const IRONING: f32 = 9.0;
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

    pub(super) fn velocity(&self, marker: &Marker, air: Vec2, step: &Step) -> Vec2 {
        let (wind, born) =
            (step.air.wind(), step.stage.time as f32 - marker.age + 0.12 * random::signed(marker.shape, 5));
        let [fast, slow] = COILING.map(|rate| towards(rate * born + 7.0 * random::unit(step.stage.seed, rate as u64)));
        let coil = Vec2::new(1.0, 0.8) * fast * (0.8 + 0.35 * slow.y) + Vec2::X * (0.35 * slow.x);
        let climb = lift(marker.material, PACE[0] * marker.scale + step.space.length(PACE[1].into()), step);
        let (stir, up) = (air - wind, climb.normalize_or_zero());
        let stir = stir * STIRRED[0] + up * (stir.dot(up) * (STIRRED[1] - STIRRED[0]));
        let coiling =
            COIL_SPEED * between([0.6, 1.3], marker.shape, 6) * smoothstep(marker.age / (COIL_ONSET * marker.life));
        wind + stir + climb + coil * (coiling * climb.length())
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

/// Adds a knot to each ribbon that an emitter is giving off. `width` is a factor.
pub(super) fn give_off(beat: &Beat, width: f32, step: &Step, emitted: &mut Emitted) {
    // Two are under way from the first beat.
    let latest = beat.number / STAGGER + 1;
    for ribbon in latest.saturating_sub(3)..=latest {
        let (key, first) = (random::mix(beat.key, !ribbon), (ribbon * STAGGER).saturating_sub(STAGGER));
        let beats = (beat.number - first) as f32;
        let along = beats * SPACING;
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
        let knot = Knot { along, swell: beat.time_to_go(SWELLING_WAY), dying: 0.6 * life, depth: 0.0, lets_go };
        let marker = Marker {
            radius: width * WIDTHS[(ribbon % 3) as usize] * beat.radius,
            scale: beat.radius,
            life,
            shape_age: beats * beat.period,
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
