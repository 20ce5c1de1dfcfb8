//! Thin smoke: streaklines of finite length that overlap one another, and gain knots as the air draws them out.

use glam::{FloatExt, Vec2};
use serde::{Deserialize, Serialize};

use super::spout::{Beat, SPACING};
use super::trail::reprieve;
use super::{Part, Swirl, between, feel, lift, solids};
use crate::gas::marker::{Marker, Role};
use crate::gas::steering::Held;
use crate::gas::step::{Emitted, Parcel, Step};
use crate::geom::ease::{approach, smoothstep, smoothstep_between};
use crate::geom::random;
use crate::stage::burst::towards;
use crate::stage::sdf::BAND;

/// A ribbon starts every so many knots, and is given off for a number between these.
const STAGGER: u64 = 30;
const LENGTH: [f32; 2] = [66.0, 84.0];
/// A source has another lane of ribbons for each so many scales of its radius.
const LANE: f32 = 0.9;
const MOST_LANES: f32 = 3.0;
/// No lane is wider than this many scales each way.
const WIDEST: f32 = 0.33;
/// The half-widths of ribbons in turn, as parts of their lane.
const WIDTHS: [f32; 3] = [0.85, 0.3, 0.55];
/// Its root wanders this many radii to each side, by this many radians a knot.
const WANDER: [f32; 2] = [0.7, 0.19];
/// It is at full width once it has gone this many scales.
const SWELLING_WAY: f32 = 1.6;
/// It takes this much of the air's stirring, and feels that this many pixels out. The narrow jet at the heart of a plume
/// would pull it into hairpins.
const STIRRED: f32 = 0.3;
const FEELERS: f64 = 36.0;
/// Where a solid has come between two knots, they narrow away at this rate each second.
const SNAPPING: f32 = 60.0;
/// However small its emitter, a ribbon's scale is at least this many pixels.
const LEAST_SCALE: f64 = 24.0;
/// It climbs as fast as heat would lift something of this much of its scale, and this many pixels more.
const PACE: (f32, f64) = (0.3, 22.0);
/// It meanders ever wider: the radians a second of its wave, and that wave's speed in multiples of its climb.
const MEANDER_RATE: f32 = 3.6;
const MEANDER_SPEED: f32 = 0.3;
/// Eddies too fine for the grid peel its head off to one side, and wind it up. Their size is in seconds of its climb,
/// and they turn at so many radians a second, but by no more than this in a life.
const CURL_SIZE: f32 = 1.5;
const CURL_RATE: f32 = 3.6;
const CURL_TURN: f32 = 17.0;
const PEELING: f32 = 0.3;
/// They start after this much of a life.
const CURL_DELAY: f32 = 0.12;
/// Both take this many seconds to take hold.
const ONSET: f32 = 1.5;
/// The rate at which a kink straightens, each second.
const IRONING: f32 = 2.5;
/// A piece is halved once it is longer than this many scales, down to this much of a beat.
const LONGEST: f32 = 0.8;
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
    pub(super) swirl: Swirl,
    /// One over the half-width that solids leave room for, in scales.
    pub cramped: f32,
    /// 1 or -1 for the way that it winds if an eddy tore it from a puff, and else 0.
    pub hand: f32,
}

impl Knot {
    pub(super) fn new(along: f32, swell: f32, dying: f32) -> Self {
        Self { along, swell, dying, lets_go: 2.0, ..Self::default() }
    }

    pub(super) fn streamer(along: f32, swell: f32, life: f32, hand: f32) -> Self {
        Self { hand, ..Self::new(along, swell, 0.65 * life) }
    }

    /// A streamer is drawn with the puffs, and any other ribbon in place of them.
    pub fn is_streamer(&self) -> bool {
        self.hand != 0.0
    }

    pub(super) fn mix(self, other: Self, t: f32) -> Self {
        Self {
            along: self.along.lerp(other.along, t),
            swell: self.swell.lerp(other.swell, t),
            dying: self.dying.lerp(other.dying, t),
            depth: self.depth.lerp(other.depth, t),
            lets_go: self.lets_go.lerp(other.lets_go, t),
            cramped: self.cramped.lerp(other.cramped, t),
            ..self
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
        let marker = &parcel.marker;
        self.cramped = marker.scale * (step.clearance(marker.position).0.max(0.02).recip() - BAND.recip()).max(0.0);
        // It stays in its place in the ribbon, or its neighbours would be joined across the sink.
        if solids::swallow(&mut parcel.marker, false, step) {
            parcel.marker.radius = 0.0;
        }
        self
    }
}

pub(super) fn velocity(knot: &Knot, Parcel { marker, held, .. }: &Parcel, air: Vec2, step: &Step) -> Vec2 {
    let climb = climb(marker, step);
    let curl = curl(knot.along * marker.scale / (CURL_SIZE * climb.length()).max(f32::EPSILON), marker);
    // A trail must linger in the wind of its own stroke.
    let flow = flow(marker, air, step)
        .lerp(step.air.wind() + 0.3 * climb, if matches!(held, Held::Shed { .. }) { 0.8 } else { 0.0 });
    knot.swirl.carry(marker, flow + (meander(marker, step) + curl).rotate(climb))
}

/// The scale of the ribbons of an emitter.
pub(super) fn scale(radius: f32, step: &Step) -> f32 {
    let least = step.space.length(LEAST_SCALE);
    (radius.max(least) * least).sqrt()
}

fn climb(marker: &Marker, step: &Step) -> Vec2 {
    lift(marker.material, PACE.0 * marker.scale + step.space.length(PACE.1), step)
}

/// How a knot would move if it neither meandered nor curled.
pub(super) fn flow(marker: &Marker, air: Vec2, step: &Step) -> Vec2 {
    let (wind, climb, mean) = (step.air.wind(), climb(marker, step), feel(marker, step.space.length(FEELERS), step).0);
    // It gives way wholly to a jet or a gust, which is faster than any plume.
    let gust = smoothstep_between(1.5 * climb.length(), 5.0 * climb.length() + 1.0, (mean - wind).length());
    wind.lerp(mean, STIRRED).lerp(mean.midpoint(air), gust) + climb
}

/// A knot's velocity along its climb and across, in multiples of that. It is the first two harmonics of the curve whose
/// heading is a sine, which bends most evenly (Langbein and Leopold 1966).
fn meander(marker: &Marker, step: &Step) -> Vec2 {
    let (born, seed) =
        (step.stage.time as f32 - marker.age, 7.0 * random::unit(step.stage.seed, marker.material.into()));
    let slow = towards(0.37 * MEANDER_RATE * born + seed);
    let phase = towards(MEANDER_RATE * born + 0.7 * slow.x + seed + 1.5 * random::unit(marker.shape, 5));
    let speed = MEANDER_SPEED * between([0.6, 1.3], marker.shape, 6) * smoothstep(1.4 * marker.age / ONSET);
    Vec2::new(-0.7 * phase.x * phase.y, phase.x + 0.3 * slow.y) * speed
}

/// The same for a knot that lies this much of a curl's size behind the head of its ribbon.
fn curl(behind: f32, marker: &Marker) -> Vec2 {
    let (near, hand) = ((1.0 - behind).max(0.0), random::signed(marker.shape, 8).signum());
    let rate = hand * CURL_RATE.min(CURL_TURN / marker.life) * between([0.7, 1.2], marker.shape, 7) * near * near;
    let age = (marker.age - CURL_DELAY * marker.life).max(0.0);
    let gathered = (age / ONSET).min(1.0);
    let turned = rate * (age - 0.5 * gathered * ONSET);
    let winding = -towards(turned).perp() * (rate * (behind + 0.1) * CURL_SIZE);
    (winding + Vec2::Y * (hand * PEELING * smoothstep(near))) * gathered
}

/// Adds a knot to each ribbon that an emitter is giving off. A source of many scales in `radius` has several lanes.
pub(super) fn give_off(beat: &Beat, radius: f32, step: &Step, emitted: &mut Emitted) {
    let span = radius / beat.radius;
    let lanes = if beat.guide.is_some() { 1 } else { (1.0 + span / LANE).min(MOST_LANES) as u64 };
    for lane in 0..lanes {
        let across = span * ((2 * lane + 1) as f32 / lanes as f32 - 1.0);
        let width = (span / lanes as f32).min(if beat.guide.is_some() { 0.6 } else { WIDEST });
        give_off_in_lane(beat, lane, across, width, step, emitted);
    }
}

/// `across` and `width` are in scales.
fn give_off_in_lane(beat: &Beat, lane: u64, across: f32, width: f32, step: &Step, emitted: &mut Emitted) {
    // Two are under way from the first beat.
    let lead = STAGGER + lane * STAGGER / 3;
    let latest = (beat.number + lead) / STAGGER;
    for ribbon in latest.saturating_sub(3)..=latest {
        let (key, first) = (random::mix(random::mix(beat.key, !lane), ribbon), (ribbon * STAGGER).saturating_sub(lead));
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
            step.gas(beat.material).life * between([0.8, 1.0], key, 3) * if beat.guide.is_some() { 0.4 } else { 1.0 };
        let knot = Knot { along, swell: beat.time_to_go(SWELLING_WAY), dying: 0.6 * life, lets_go, ..Knot::default() };
        let marker = Marker {
            radius: width * WIDTHS[((ribbon + lane) % 3) as usize] * beat.radius,
            scale: beat.radius,
            life,
            shape_age: beat.time_to_go(along),
            ..Marker::new(key, beat.number, beat.material, Role::Billow(Part::Knot(knot)))
        };
        let across = across
            + WANDER[0]
                * if beat.guide.is_some() { 1.0 } else { width }
                * libm::sinf(WANDER[1] * beats + 7.0 * random::unit(key, 4));
        emitted.parcels.push(beat.place(marker.into(), [0.0, across], step));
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
        for index in 1..ribbon.len() {
            let [from, to] = [index - 1, index].map(|index| ribbon[index].2.marker.position);
            if step.stage.obstacles.iter().any(|solid| solid.covers(from.midpoint(to), 0.1)) {
                ribbon[index - 1..=index]
                    .iter_mut()
                    .for_each(|it| it.2.marker.radius *= 1.0 - approach(SNAPPING, step.stage.dt));
            }
        }
        for (index, [(_, knot, parcel), (_, next, later)]) in ribbon.array_windows().enumerate() {
            let (one, other) = (&parcel.marker, &later.marker);
            let is_long = one.position.distance(other.position) > LONGEST * one.scale;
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
            emitted.parcels.push(Parcel {
                held: held_between(parcel.held, later.held),
                bond: parcel.bond.midway(later.bond),
                ..marker.into()
            });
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
