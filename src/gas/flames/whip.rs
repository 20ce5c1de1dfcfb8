//! Fire on a stroke. Trunks make its body, and don't burn away while they are held. Burners ride along with them, and
//! throw off curls. The first of them is its head.

use glam::{FloatExt, Vec2};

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
pub const CARRYING_LINK: u64 = 2;
/// The share of its velocity that a flame keeps as a stroke lets it go.
pub const KEPT_SPEED: f32 = 0.85;
/// A carried burner lives this many seconds past its stroke.
const CARRIED_SECONDS: f32 = 0.15;
/// Its size, on a glassy stroke and on a wild one, and likewise the head's.
const CARRIED: [f32; 2] = [0.6, 1.35];
const HEAD: [f32; 2] = [0.95, 1.3];
/// How much larger it is on a stroke that stands still.
const STANDING: f32 = 0.6;
/// Carried burners start up to this many beats apart.
const STAGGER: f32 = 40.0;
/// How many times as fast as a fire the head beats.
const HEAD_TEMPO: f32 = 2.0;
/// How much faster a carried burner beats on a tight bend, where its curls are smaller and soon tear off.
const BEND_TEMPO: f32 = 1.0;
/// How far its trunks stray from its line, likewise.
const TOUSLING: [f32; 2] = [0.55, 1.45];
/// A stroke is fast from so many half-widths a second. A slow one loses this share of its tousling.
pub const FAST: f32 = 20.0;
const SLOW_TOUSLING: f32 = 0.7;
/// Two waves of swells and waists run from the head back, each with a height and radians a beat. On a glassy stroke
/// and on a wild one, they are so many times as high.
const SWELLS: [[f32; 2]; 2] = [[0.36, 1.0], [0.14, 0.43]];
const SWELLING: [f32; 2] = [0.4, 1.6];
/// How much wider still its head is, and for how many beats.
const BOLDNESS: [f32; 2] = [1.0, 3.6];
/// How hot a whip is at its head and far behind, and the beats between.
const HEAT: [f32; 3] = [1.5, 0.92, 5.0];
/// The share of its life that a trunk lacks at the tail, and the half-widths from there over which it gains that.
const COOLING: [f32; 2] = [0.34, 16.0];
/// How far a held trunk is burnt, at its tip and at its tail, and the rate at which it comes to that, each second.
const HELD_BURNT: [f32; 2] = [0.55, 0.0];
const SETTLING: f32 = 14.0;
/// On a tight bend a trunk lacks up to this share of its life, each by chance, which breaks up the core. A bend is tight
/// if it turns by a radian within so many half-widths each way.
const FRAYING: [f32; 2] = [0.3, 2.5];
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

/// The beats a second of a burner, given those of any fire of its size. A mouth's keep pace with its flow.
pub fn tempo(burner: &Parcel, usual: f32, step: &Step) -> f32 {
    match (burner.flight.fuel, burner.held.place(step)) {
        (Fuel::Mouth(_), Some((guide, _))) => {
            (guide.speed / (STRIDE * guide.profile.radius * stretch(guide))).max(LEAST_TEMPO)
        }
        (Fuel::Head, _) => HEAD_TEMPO * usual,
        (Fuel::Carried, Some((guide, place))) => usual * stretch(guide) * (1.0 + BEND_TEMPO * tightness(guide, place)),
        _ => usual,
    }
}

/// How many times longer for their width the flames of a fast stroke are.
fn stretch(guide: &Guide) -> f32 {
    (1.0 + (guide.speed / (STRIDE * guide.profile.radius * MOST_TEMPO)).powi(2)).sqrt()
}

/// How many times further they stray from its line, or a thin, fast stroke would be a hose.
fn boldness(guide: &Guide) -> f32 {
    libm::cbrtf(stretch(guide))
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
        let wildness = TOUSLING[0].lerp(TOUSLING[1], guide.wildness) * boldness(guide);
        parcel.flight.sway.lane *= wildness * (1.0 - SLOW_TOUSLING * slowness(guide, place));
        parcel.flight.sway.height *= wildness;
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
    let (Some((guide, place)), dt) = (parcel.held.place(step), step.stage.dt) else {
        if parcel.flight.fuel == Fuel::Head {
            parcel.flight.fuel = Fuel::Crack;
        }
        return;
    };
    if !guide.collide && !matches!(parcel.flight.fuel, Fuel::Mouth(_) | Fuel::Source(_)) {
        // By its place on the line, since what takes the outside of a bend goes further than its neighbours.
        let flow = guide.speed * guide.profile.section(place).speed_factor;
        let depth = (flow + motion::slip(parcel, guide, place, step).x) * dt / guide.profile.radius;
        parcel.alter(|part| part.depth += depth);
    }
    // What would stay on it for ever burns away.
    let is_stuck = guide.speed <= 0.0 || guide.is_circuit() && parcel.marker.age * guide.speed > guide.profile.trip();
    match parcel.kind() {
        _ if is_stuck => {}
        Some(Kind::Trunk) => hold_trunk(parcel, guide, place, step, emitted),
        Some(Kind::Burner) if matches!(parcel.flight.fuel, Fuel::Carried | Fuel::Head) => {
            keep_carried(parcel, guide, place)
        }
        _ => {}
    }
}

/// From 0 on a fast stroke up to 1 on one that stands still.
pub fn slowness(guide: &Guide, place: f32) -> f32 {
    let section = guide.profile.section(place);
    smoothstep_between(FAST, 0.0, guide.speed * section.speed_factor / section.radius)
}

/// How wide a trunk is that leaves `mouth` so many beats after it opened.
pub fn swell(mouth: &Parcel, beats: f32, step: &Step) -> f32 {
    let wildness = mouth.held.guide(step).map_or(0.0, |guide| guide.wildness);
    let rate = 1.0 + 0.15 * random::signed(mouth.marker.id, SALT);
    let waves = SWELLS.map(|[height, radians]| height * libm::cosf(radians * rate * beats));
    let head = BOLDNESS[0] * smoothstep_between(BOLDNESS[1], 0.0, beats);
    1.0 + head + (waves[0] + waves[1]) * SWELLING[0].lerp(SWELLING[1], wildness)
}

/// How hot it is, likewise.
pub fn heat(beats: f32) -> f32 {
    HEAT[0].lerp(HEAT[1], smoothstep(beats / HEAT[2]))
}

fn hold_trunk(parcel: &mut Parcel, guide: &Guide, place: f32, step: &Step, emitted: &mut Emitted) {
    let dt = step.stage.dt;
    parcel.marker.life += dt;
    settle(parcel, guide, place, approach(SETTLING, dt) * guide.strength);
    let fitting = if parcel.flight.girth > 0.0 { 1.0 } else { approach(FITTING, dt) };
    parcel.marker.radius += (width(parcel, guide, place) - parcel.marker.radius) * fitting;
    if let Some(fuel) = parcel.flight.carried.take() {
        let marker = &parcel.marker;
        let mut carried = burner(marker.id, marker.material, marker.position, 0.0, CARRIED_SECONDS, marker.velocity);
        carried.marker =
            Marker { scale: guide.profile.radius, trail: marker.trail, weight: marker.weight, ..carried.marker };
        carried.alter(|part| part.depth = parcel.depth());
        (carried.held, carried.flight.fuel, carried.flight.girth) = (parcel.held, fuel, girth(parcel));
        // Or all would throw their first curls at one place.
        carried.flight.clock = if fuel == Fuel::Head { 0.0 } else { STAGGER * random::unit(marker.id, SALT) };
        emitted.parcels.push(carried);
    }
}

/// Keeps a carried burner alive while a stroke holds it, and as large as the stroke is there.
fn keep_carried(carried: &mut Parcel, guide: &Guide, place: f32) {
    let (profile, marker) = (&guide.profile, &mut carried.marker);
    marker.life = marker.age + CARRIED_SECONDS;
    let is_head = carried.flight.fuel == Fuel::Head;
    let ([glassy, wild], swell) = if is_head { (HEAD, 1.0) } else { (CARRIED, carried.flight.girth.sqrt().min(1.15)) };
    let size = glassy.lerp(wild, guide.wildness) * boldness(guide) * (1.0 + STANDING * slowness(guide, place));
    marker.scale = profile.section(place).radius * size;
    marker.radius = marker.scale * swell * (1.0 - 0.35 * ending(guide, place)) * opening(guide, place).sqrt();
}

/// Moves how far a held trunk is burnt by this `share` of the way to what its place calls for.
fn settle(parcel: &mut Parcel, guide: &Guide, place: f32, share: f32) {
    let Some(&part) = Part::of(&parcel.marker) else { return };
    let burnt = HELD_BURNT[0] + (HELD_BURNT[1] - HELD_BURNT[0]) * part.along;
    let from_tail = guide.profile.section(place).trip - guide.overtime * guide.speed;
    let cooled =
        COOLING[0] * smoothstep_between(COOLING[1], 0.0, from_tail / guide.profile.radius) * f32::from(guide.feed);
    let frayed = FRAYING[0] * tightness(guide, place) * random::unit(parcel.marker.shape, SALT);
    let left = part.span * (1.0 - burnt) * (1.0 - cooled.max(frayed)) * (1.0 - 0.7 * ending(guide, place));
    let marker = &mut parcel.marker;
    marker.life += (marker.age + left - marker.life) * share;
}

/// From 0 where a stroke is straight up to 1 on a tight bend.
pub fn tightness(guide: &Guide, place: f32) -> f32 {
    let line = &guide.profile.centreline;
    let reach = FRAYING[1] * guide.profile.radius * line.end() / line.length;
    smoothstep(line.frame(place - reach).1.distance(line.frame(place + reach).1))
}

fn width(parcel: &Parcel, guide: &Guide, place: f32) -> f32 {
    girth(parcel) * guide.profile.section(place).radius * opening(guide, place)
}

fn girth(trunk: &Parcel) -> f32 {
    if trunk.flight.girth > 0.0 { trunk.flight.girth } else { 1.0 }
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
