//! Fire on a stroke. Trunks make its body, and don't burn away while they are held. Burners ride along with them, and
//! give off its mane.

use glam::Vec2;

use super::burner::{Fuel, burner};
use super::{Kind, Part, motion};
use crate::directing::{Response, flow_velocity};
use crate::gas::Marker;
use crate::gas::steering::{self, Held};
use crate::gas::step::{Emitted, Parcel, Step};
use crate::geom::ease::{approach, smoothstep, smoothstep_between};
use crate::geom::{random, taper};
use crate::stage::guide::Guide;

const SALT: u64 = 0x7768_6970;
/// A mouth beats once for so many half-widths of flow, but no more often than this each second. So a fast whip is
/// drawn in longer lines.
const STRIDE: f32 = 2.4;
const MOST_TEMPO: f32 = 24.0;
/// A slow one beats at least this often, and is at its full width within so many seconds.
const LEAST_TEMPO: f32 = 3.0;
const OPENING: f32 = 0.5;
/// The marker of each trunk that a burner rides on.
pub const RIDDEN_LINK: u64 = 2;
/// The share of its velocity that a flame keeps as a stroke lets it go.
pub const KEPT_SPEED: f32 = 0.85;
/// A rider lives this many seconds past its stroke.
const RIDER_SECONDS: f32 = 0.15;
/// It dies down through so many seconds before that.
const SPENDING: f32 = 0.3;
/// The size of a mane, on a glassy stroke and on a wild one.
const MANE: [f32; 2] = [0.9, 2.5];
/// How far its trunks stray from its line, likewise.
const TOUSLING: [f32; 2] = [0.45, 1.7];
/// A stroke is fast from so many half-widths a second. A slow one loses this share of its tousling.
const FAST: f32 = 20.0;
const SLOW_TOUSLING: f32 = 0.7;
/// How much faster a mane burns at the centre of a bend, and over a crossing.
const CRAMPING: f32 = 3.5;
const CROSSING: f32 = 0.8;
/// How much wider the head of a whip is than its body, and its length in beats.
const HEAD: [f32; 2] = [0.5, 4.0];
/// How far a held trunk is burnt, at its tip and at its tail, and the rate at which it comes to that, each second.
const HELD_BURNT: [f32; 2] = [0.55, 0.0];
const SETTLING: f32 = 14.0;
/// The rate at which a trunk takes on the width of its stroke, each second.
const FITTING: f32 = 30.0;
/// The tail of a stroke that has closed breaks up over this many half-widths.
const TAIL: f32 = 9.0;
/// The depth between two strokes. Only one that is longer, in half-widths, could mingle with the next.
const STROKE_DEPTH: f32 = 4096.0;

/// Keeps a burner at the mouth of each stroke that is fed with fire. Returns those that are new.
pub fn mouths(burners: &mut [&mut Parcel], step: &Step) -> Vec<Parcel> {
    let depth_of = |guide: &Guide, burners: &[&mut Parcel]| {
        let on_it = |it: &&&mut Parcel| matches!(it.held, Held::Stroke { key, .. } if key == guide.key);
        burners.iter().filter(on_it).map(|it| it.depth()).reduce(f32::min)
    };
    let (mut lit, mut below, guides) = (Vec::new(), 0.0, &step.stage.guides);
    for (index, guide) in guides.iter().enumerate().filter(|(_, it)| it.feed && step.is_fire(it.liquid.unwrap_or(0))) {
        let (is_open, fuel) = (guide.open && guide.strength > 0.0, Fuel::Mouth(guide.key));
        let depth = depth_of(guide, burners);
        match burners.iter_mut().find(|burner| burner.flight.fuel == fuel) {
            Some(mouth) => keep(mouth, guide, is_open, step),
            None if is_open => {
                let key = random::mix(step.key(guide.key, SALT), guide.age.to_bits().into());
                let mut mouth = burner(key, guide.liquid.unwrap_or(0), Vec2::ZERO, 0.0, 1.0, Vec2::ZERO);
                let above = guides[index + 1..].iter().find_map(|guide| depth_of(guide, burners));
                let depth = above.map_or(below + STROKE_DEPTH, |above| 0.5 * (below + above));
                mouth.alter(|part| part.depth = if guide.collide { 0.0 } else { depth });
                mouth.flight.fuel = fuel;
                keep(&mut mouth, guide, true, step);
                lit.push(mouth);
                below = depth;
            }
            None => {}
        }
        below = depth.unwrap_or(below);
    }
    lit
}

fn keep(mouth: &mut Parcel, guide: &Guide, is_open: bool, step: &Step) {
    steering::put(mouth, guide, step.inlet(guide), 0.0, step);
    let (tempo, marker) = (mouth.flight.tempo, &mut mouth.marker);
    (marker.radius, marker.scale, marker.velocity) = (guide.profile.radius, guide.profile.radius, guide.motion_at(0.0));
    if is_open {
        // It goes out in two beats.
        let span = (2.0 / tempo).clamp(2.0 * step.stage.dt, 1.0);
        marker.life = marker.age + span;
        mouth.alter(|part| part.span = span);
    }
}

/// The beats a second of a mouth, which keep pace with its flow.
pub fn tempo(burner: &Parcel, step: &Step) -> Option<f32> {
    let guide = burner.held.guide(step).filter(|_| matches!(burner.flight.fuel, Fuel::Mouth(_)))?;
    let tempo = (guide.speed / (STRIDE * guide.profile.radius)).max(LEAST_TEMPO);
    Some(tempo / (1.0 + (tempo / MOST_TEMPO).powi(2)).sqrt())
}

/// Puts a new marker on the stroke that holds its burner, if one does, `aside` from it.
pub fn launch(parcel: &mut Parcel, burner: &Parcel, aside: f32, step: &Step) -> bool {
    let (Some((guide, place)), Held::Stroke { across, .. }) = (burner.held.place(step), burner.held) else {
        return false;
    };
    let (profile, is_mouth) = (&guide.profile, matches!(burner.flight.fuel, Fuel::Mouth(_)));
    let (section, flow) = (profile.section(place), flow_velocity(guide, place, Response::FULL));
    parcel.flight.side = profile.centreline.frame(place).1.perp();
    let pace = if is_mouth { guide.speed } else { motion::slip(parcel, guide, place, step).x / section.speed_factor };
    let ahead = profile.place_after(section.trip + pace * parcel.marker.age);
    steering::put(parcel, guide, ahead, across + aside / section.radius, step);
    parcel.marker.velocity = flow;
    if is_mouth {
        let (depth, scale) = (pace * parcel.marker.age / parcel.marker.scale, parcel.marker.scale);
        parcel.alter(|part| part.depth += depth);
        // Its wave writhes at a fire's own tempo.
        parcel.flight.girth = parcel.marker.radius / scale;
        parcel.flight.tempo = motion::draught(burner, step).tempo;
        let wildness = TOUSLING[0] + (TOUSLING[1] - TOUSLING[0]) * guide.wildness;
        parcel.flight.course.lane *= wildness * (1.0 - SLOW_TOUSLING * slowness(guide, place));
        parcel.flight.course.sway *= wildness;
        parcel.marker.radius = width(parcel, guide, ahead);
        settle(parcel, guide, ahead, 1.0);
    } else {
        // It keeps its burner's distance from the line, which the air may have changed.
        let moved = guide.motion_at(place) * step.stage.dt;
        parcel.marker.position += burner.marker.position - steering::point_on(guide, place, across) - moved;
    }
    true
}

/// Tends a marker that a stroke holds.
pub fn hold(parcel: &mut Parcel, step: &Step, emitted: &mut Emitted) {
    let (Some((guide, place)), dt) = (parcel.held.place(step), step.stage.dt) else { return };
    if !guide.collide && !matches!(parcel.flight.fuel, Fuel::Mouth(_) | Fuel::Source(_)) {
        let depth = parcel.marker.velocity.dot(guide.profile.centreline.frame(place).1) * dt / guide.profile.radius;
        parcel.alter(|part| part.depth += depth);
    }
    // What would stay on it for ever burns away.
    let is_stuck = guide.speed <= 0.0 || guide.is_circuit() && parcel.marker.age * guide.speed > guide.profile.trip();
    match parcel.kind() {
        _ if is_stuck => {}
        Some(Kind::Trunk) => hold_trunk(parcel, guide, place, step, emitted),
        Some(Kind::Burner) if parcel.flight.fuel == Fuel::Rider => ride(parcel, guide, place),
        Some(Kind::Mane | Kind::Gap) => {
            // A mane would crumple on the inside of a bend, and would hide a strand that its own passes over.
            let (centreline, marker) = (&guide.profile.centreline, &mut parcel.marker);
            let (centre, tangent) = centreline.frame(place);
            let inside = centreline.curvature(place) * (marker.position - centre).dot(tangent.perp());
            marker.life -= (CRAMPING * inside.clamp(0.0, 1.0) + CROSSING * f32::from(marker.layer > 0)) * dt;
        }
        _ => {}
    }
}

/// From 0 on a fast stroke up to 1 on one that stands still.
pub fn slowness(guide: &Guide, place: f32) -> f32 {
    let section = guide.profile.section(place);
    smoothstep_between(FAST, 0.0, guide.speed * section.speed_factor / section.radius)
}

/// How wide a trunk is that leaves a mouth so many beats after it opened.
pub fn head(beats: f32) -> f32 {
    1.0 + HEAD[0] * smoothstep_between(HEAD[1], 0.0, beats)
}

fn hold_trunk(parcel: &mut Parcel, guide: &Guide, place: f32, step: &Step, emitted: &mut Emitted) {
    let dt = step.stage.dt;
    parcel.marker.life += dt;
    settle(parcel, guide, place, approach(SETTLING, dt) * guide.strength);
    let fitting = if parcel.flight.girth > 0.0 { 1.0 } else { approach(FITTING, dt) };
    parcel.marker.radius += (width(parcel, guide, place) - parcel.marker.radius) * fitting;
    if std::mem::take(&mut parcel.flight.has_rider) {
        let marker = &parcel.marker;
        let mut rider = burner(marker.id, marker.material, marker.position, 0.0, RIDER_SECONDS, marker.velocity);
        rider.marker =
            Marker { scale: guide.profile.radius, trail: marker.trail, weight: marker.weight, ..rider.marker };
        rider.alter(|part| part.depth = parcel.depth());
        (rider.held, rider.flight.fuel) = (parcel.held, Fuel::Rider);
        emitted.parcels.push(rider);
    }
}

/// Keeps a rider alive while a stroke holds it, and as large as the stroke is there.
fn ride(rider: &mut Parcel, guide: &Guide, place: f32) {
    let (profile, marker) = (&guide.profile, &mut rider.marker);
    marker.life = marker.age + RIDER_SECONDS;
    let size = MANE[0] + (MANE[1] - MANE[0]) * guide.wildness;
    marker.scale = profile.section(place).radius * size;
    // It is spent before it leaves, so that no mane is cut short.
    let left = smoothstep((profile.trip() - profile.section(place).trip) / (guide.speed * SPENDING));
    marker.radius = marker.scale * (1.0 - 0.5 * ending(guide, place)) * opening(guide, place) * left;
}

/// Moves how far a held trunk is burnt by this `share` of the way to what its place calls for.
fn settle(parcel: &mut Parcel, guide: &Guide, place: f32, share: f32) {
    let Some(&part) = Part::of(&parcel.marker) else { return };
    let burnt = HELD_BURNT[0] + (HELD_BURNT[1] - HELD_BURNT[0]) * part.along;
    let left = part.span * (1.0 - burnt) * (1.0 - 0.8 * ending(guide, place));
    let marker = &mut parcel.marker;
    marker.life += (marker.age + left - marker.life) * share;
}

fn width(parcel: &Parcel, guide: &Guide, place: f32) -> f32 {
    let girth = if parcel.flight.girth > 0.0 { parcel.flight.girth } else { 1.0 };
    girth * guide.profile.section(place).radius * opening(guide, place)
}

/// From near 0 at the mouth of a fed stroke up to 1.
fn opening(guide: &Guide, place: f32) -> f32 {
    let profile = &guide.profile;
    // However short or slow it is, it opens in full, and soon.
    let haste = (2.0 * profile.radius / profile.trip().min(OPENING * guide.speed).max(f32::EPSILON)).max(0.4);
    if guide.feed { taper::mouth(haste * profile.section(place).trip, profile.radius) } else { 1.0 }
}

/// From 0 up to 1 at the tail of a stroke that has closed.
fn ending(guide: &Guide, place: f32) -> f32 {
    let (profile, gone) = (&guide.profile, guide.overtime * guide.speed);
    let length = TAIL * profile.radius;
    smoothstep(gone / length) * smoothstep_between(length, -0.3 * length, profile.section(place).trip - gone)
}
