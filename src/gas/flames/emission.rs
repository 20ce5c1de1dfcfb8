//! Makes the markers that a burner gives off.

use std::collections::HashMap;
use std::f32::consts::PI;
use std::ops::Range;

use glam::Vec2;

use super::burner::{Fuel, detail, vigour};
use super::motion::{self, Draught};
use super::schedule::{self, Chain, Link};
use super::sway::Sway;
use super::{Flight, Kind, Part, curl, hearth, whip};
use crate::gas::billows;
use crate::gas::marker::{Marker, Role};
use crate::gas::step::{Parcel, Step};
use crate::geom::ease::smoothstep_between;
use crate::geom::random;

/// The share of its tail's span that a chain's tip lasts.
const TIP_SPAN: f32 = 0.63;
/// From here to its tail a chain hangs back.
const TUCKED_FROM: f32 = 0.4;
/// The calmest flames keep this share of their lanes and their sway, and this of their span. Their side tongues are
/// this many times as wide, so they fill out one drop.
const CALM: f32 = 0.12;
const CALM_SPAN: f32 = 0.85;
const CALM_TONGUE: f32 = 1.7;
/// How much slimmer the tongues of a large fire are.
const SLIMMING: f32 = 0.3;
/// How much more chains are raked when they stream out.
const STREAMING_RAKE: f32 = 0.6;
/// Slow waves in the height of the sway and in its phase keep it from repeating. Each has a size, and radians a beat.
const SWELLING: [f32; 2] = [0.3, 0.77];
const WANDERING: [f32; 2] = [0.6, 1.13];
/// The share of a flying burner's velocity that its flames keep.
const INHERITED: f32 = 0.1;
/// The first flames of a fire leap out at this many scales a beat, for so many beats.
const LEAP: [f32; 2] = [1.3, 2.2];
/// The share of that in a mould.
const MOULDED_LEAP: f32 = 0.7;
/// As a swung fire stops it flares: its flames are wider by this share, and leap at so many scales a beat.
const FLARING: [f32; 2] = [0.2, 0.5];
/// How far the tip of a trunk or a fringe turns the way that its fire streams. A side tongue's turns all the way.
const TRUNK_AXIS: f32 = 0.3;
/// The beats behind its head over which a whip starts to stray from its line.
const STEADY_HEAD: f32 = 3.0;
/// The wave along a whip, in radians for each beat of its mouth.
const WHIP_WAVE: f32 = 0.95;

/// Pays out what `burner` does as its clock runs through a sub-step. `shape_ages` are as that ends.
pub fn pay_out(
    burner: &Parcel,
    clock: Range<f32>,
    draught: &Draught,
    shape_ages: &mut HashMap<u64, f32>,
    step: &Step,
) -> Vec<Parcel> {
    let mut parcels = Vec::new();
    for chain in schedule::chains(
        burner.flight.fuel.schedule(burner.flight.is_skirt),
        burner.marker.shape,
        clock.clone(),
        detail(burner, step),
    ) {
        for link in chain.links(clock.clone()) {
            let mut parcel = parcel(burner, &chain, &link, draught, step);
            let age = ((clock.end - link.time) / burner.flight.tempo).min(step.stage.dt);
            let shape_age = *shape_ages.entry(parcel.marker.shape).or_insert(age);
            parcel.marker = Marker { age, shape_age, ..parcel.marker };
            if chain.pattern.kind == Kind::Curl {
                curl::launch(&mut parcel, burner, &chain, step);
            } else {
                motion::launch(&mut parcel, burner, step);
            }
            // A whip that runs into a wall must start no flame beyond it.
            if matches!(burner.flight.fuel, Fuel::Carried | Fuel::Head | Fuel::Crack | Fuel::Splash | Fuel::Mouth(_)) {
                parcel.marker.position = billows::walk(burner.marker.position, parcel.marker.position, step);
            }
            parcels.push(parcel);
        }
    }
    parcels
}

fn parcel(burner: &Parcel, chain: &Chain, link: &Link, draught: &Draught, step: &Step) -> Parcel {
    let (Marker { material, scale, trail, layer, weight, shape: key, .. }, own) = (burner.marker, burner.flight);
    let (pattern, radius) = (chain.pattern, burner.marker.radius * vigour(burner));
    let is_trunk = pattern.kind == Kind::Trunk;
    let is_feather = is_trunk && matches!(own.fuel, Fuel::Mouth(_));
    let unrest = motion::unrest(scale, step);
    // A flame's tip trails, so on a stroke its tail comes first.
    let along = if is_feather { 1.0 - link.fraction } else { link.fraction };
    let heat = pattern.heat * if is_feather { whip::heat(link.time) } else { hearth::heat(burner) };
    let heat = heat * Part::of(&burner.marker).map_or(1.0, |part| part.heat);
    let swell = if is_feather { whip::swell(burner, link.time, step) } else { 1.0 + FLARING[0] * draught.flaring };
    let calmed = |calmest: f32| calmest + (1.0 - calmest) * unrest;

    let life = if let Fuel::Mould(life) = own.fuel { life } else { step.gas(material).life };
    let life = life * calmed(CALM_SPAN) / draught.hurry;
    let span = life * chain.span * (TIP_SPAN + (1.0 - TIP_SPAN) * along);
    let axis = match pattern.kind {
        Kind::Tongue | Kind::Flicker => draught.heading,
        Kind::Trunk | Kind::Fringe if !is_feather => TRUNK_AXIS * draught.heading,
        _ => Vec2::ZERO,
    };
    let part = Part {
        along,
        heat,
        axis,
        depth: burner.depth(),
        is_moulded: matches!(own.fuel, Fuel::Mould(_)),
        ..Part::new(pattern.kind, span)
    };
    let bulk = match pattern.kind {
        Kind::Trunk | Kind::Fringe | Kind::Curl => 1.0,
        Kind::Tongue => calmed(CALM_TONGUE),
        _ => unrest,
    };
    let girth = chain.girth * swell * (1.0 - SLIMMING * detail(burner, step)) * bulk;
    let marker = Marker::new(chain.key, link.index, material, Role::Flame(part));
    let marker = Marker { radius: radius * girth, scale, life: span, trail, layer, weight, ..marker };

    let slow = |salt, [size, rate]: [f32; 2]| size * libm::sinf(rate * link.time + PI * random::signed(key, salt));
    let (calm, rake) = (calmed(CALM), pattern.rake + STREAMING_RAKE * draught.streaming);
    // The head of a whip keeps to its line.
    let calm = if is_feather { calm * smoothstep_between(0.0, STEADY_HEAD, link.time) } else { calm };
    let sway = Sway {
        lane: chain.lane * calm * radius / scale * (1.0 + rake * (1.0 - 1.5 * along)),
        tuck: pattern.sway.tuck * smoothstep_between(TUCKED_FROM, 1.0, along),
        height: pattern.sway.height * calm * (1.0 + slow(1, SWELLING)),
        phase: if is_feather { WHIP_WAVE } else { PI } * link.time + PI * (key & 1) as f32 + slow(2, WANDERING),
        ..pattern.sway
    };
    let leap = LEAP[0] * smoothstep_between(LEAP[1], 0.0, link.time) + FLARING[1] * draught.flaring;
    let leap = draught.heading * scale * own.tempo * leap;
    let thrown = match own.fuel {
        Fuel::Source(_) => own.thrown + leap,
        Fuel::Disc | Fuel::Body => INHERITED * burner.marker.velocity + leap,
        Fuel::Mould(_) => own.thrown + MOULDED_LEAP * leap,
        _ => Vec2::ZERO,
    };
    let carried = if is_feather && link.time < 1.0 { Fuel::Head } else { Fuel::Carried };
    let carried = (is_trunk && link.index == whip::CARRYING_LINK).then_some(carried);
    Parcel { flight: Flight { clock: 0.0, sway, thrown, fuel: Fuel::default(), carried, ..own }, ..marker.into() }
}
