//! Burners: discs that give off flames for as long as they live.

use std::collections::HashMap;
use std::f32::consts::{PI, TAU};

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::hearth::Disc;
use super::schedule::{self, Pattern};
use super::{Flight, Kind, Part, emission, hearth, motion, whip};
use crate::gas::marker::{Marker, Role};
use crate::gas::steering::Held;
use crate::gas::step::{Emitted, Parcel, Step};
use crate::geom::ease::{approach, smoothstep, smoothstep_between};
use crate::geom::random;
use crate::stage::emitters::{Emission, Nozzle};

const SALT: u64 = 0x666c_616d;
/// The beats in which a bed grows, behind the first flames, and the seconds in which a burner goes out.
const LIGHTING: f32 = 1.5;
const GOING_OUT: f32 = 0.25;
/// The rate at which it takes on a new size, each second.
const KINDLING: f32 = 30.0;
/// A bed is renewed this often, in seconds, and each lasts this many turns. So a loop can cut in anywhere.
const BED_PERIOD: f32 = 0.1;
const BED_TURNS: f32 = 4.0;
/// From the first of these radii in pixels to the second, a fire gains finer tongues, and its bed shrinks by a share.
const DETAIL: [f32; 2] = [120.0, 300.0];
const LARGE_BED: f32 = 0.22;
/// A bed swells and ebbs, and rocks from side to side. Each wave has a height in radii, and radians a beat.
const BREATH: [f32; 2] = [0.05, 2.3];
const ROCKING: [[f32; 2]; 2] = [[0.17, PI], [0.1, 1.13]];
/// How much a jet widens for each length that it goes.
const FLARE: f32 = 0.085;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Fuel {
    #[default]
    Disc,
    /// It stays on the nozzle with this key.
    Source(u64),
    /// It stays at the start of the guide with this key.
    Mouth(u64),
    /// It rides along a stroke: in a whip, at its head, or off the end.
    Carried,
    Head,
    Crack,
    /// It rode into a solid, and is thrown against it.
    Splash,
    Body,
    /// It is in a mould, and its flames have this life in place of their material's.
    Mould(f32),
    /// Of a bed: the id of its burner.
    Of(u64),
}

impl Fuel {
    pub fn schedule(self, is_skirt: bool) -> &'static [Pattern] {
        match self {
            Self::Mouth(_) => schedule::MOUTH,
            Self::Carried => schedule::CARRIED,
            Self::Head => schedule::HEAD,
            Self::Crack => schedule::CRACK,
            Self::Splash => schedule::SPLASH,
            Self::Body => schedule::CROWD,
            Self::Mould(_) => schedule::MOULD,
            _ if is_skirt => schedule::SKIRT,
            _ => schedule::DISC,
        }
    }
}

/// A disc that flies off at `velocity`, and burns for so many `seconds`. No other may have its key.
pub fn burner(key: u64, material: u8, at: Vec2, radius: f32, seconds: f32, velocity: Vec2) -> Parcel {
    let marker = Marker::new(key, 0, material, Role::Flame(Part::new(Kind::Burner, GOING_OUT.min(0.7 * seconds))));
    let marker = Marker { position: at, velocity, radius, scale: radius, life: seconds, ..marker };
    Parcel { flight: Flight { thrown: velocity, ..Flight::default() }, ..marker.into() }
}

/// Lights burners for sources and strokes, and has all of them burn through the sub-step.
pub fn step(flames: &mut [&mut Parcel], step: &Step, emitted: &mut Emitted) {
    let mut shape_ages = HashMap::from_iter(flames.iter().map(|it| (it.marker.shape, it.marker.shape_age)));
    let (mut burners, others): (Vec<_>, Vec<_>) = flames.iter_mut().map(|it| &mut **it).partition(|it| it.is_burner());
    let mut lit = whip::mouths(&mut burners, step);
    for nozzle in step.stage.nozzles.iter().filter(|nozzle| step.is_fire(nozzle.liquid)) {
        for disc in hearth::discs(nozzle, &burners, step) {
            tend_source(&disc, &mut burners, &mut lit, step);
        }
    }
    burners.extend(&mut lit);

    burners.iter_mut().for_each(|burner| burn(burner, &mut shape_ages, step, emitted));
    let by_id = HashMap::<_, _>::from_iter(burners.iter().map(|burner| (burner.marker.id, &**burner)));
    for bed in others {
        let Fuel::Of(id) = bed.flight.fuel else { continue };
        match by_id.get(&id) {
            Some(burner) => *bed = bed_on(burner, &bed.marker, step),
            None => bed.marker.life = 0.0,
        }
    }
    emitted.parcels.extend(lit);
}

fn tend_source(disc: &Disc, burners: &mut [&mut Parcel], lit: &mut Vec<Parcel>, step: &Step) {
    let &Disc { ref nozzle, share, is_skirt } = disc;
    let (Nozzle { at: [from, to], velocity: [_, thrown], radius, .. }, dt) = (*nozzle, step.stage.dt);
    let light = |seconds, velocity| {
        let key = random::mix(step.key(nozzle.key, SALT), nozzle.age.to_bits().into());
        let mut burner = burner(key, nozzle.liquid, to, radius, seconds, velocity);
        burner.marker.age = dt;
        burner
    };
    let fuel = Fuel::Source(nozzle.key);
    let burner = match nozzle.emission {
        Emission::Blobs(rate) => {
            let is_due = step.beats(nozzle.age, (rate as f32).recip()).next().is_some();
            return lit.extend(is_due.then(|| light(step.gas(nozzle.liquid).life, thrown)));
        }
        Emission::Stream(rate) if rate <= 0.0 => return,
        Emission::Stream(_) => match burners.iter_mut().find(|burner| burner.flight.fuel == fuel) {
            Some(burner) => &mut **burner,
            None => {
                lit.push(light(1.0, Vec2::ZERO));
                lit.last_mut().expect("it was just lit")
            }
        },
    };
    let (marker, motion) = (&mut burner.marker, (to - from) / dt);
    // Part of a hearth may come or go at once, as a solid passes.
    let eased = marker.radius + (radius * share - marker.radius) * approach(KINDLING, dt);
    let alight = if marker.age <= dt { radius * share } else { eased.min(radius) };
    (marker.position, marker.velocity, marker.radius, marker.scale) = (to, motion, alight, radius);
    // One that is lit again as it goes out comes back as fast as it went.
    marker.life = (marker.life + 2.0 * dt).min(marker.age + GOING_OUT);
    let flare = FLARE * ((thrown - motion).length() / thrown.length().max(1e-6)).min(1.0);
    (burner.held, burner.flight) = (Held::Free, Flight { fuel, thrown, flare, is_skirt, ..burner.flight });
}

/// From 1 down to 0 as a burner goes out.
pub fn vigour(burner: &Parcel) -> f32 {
    Part::of(&burner.marker).map_or(0.0, |part| smoothstep(1.0 - part.burnt(&burner.marker)))
}

/// Its share of the patterns that are only details: a large fire's, or those of a carried burner on a slow stroke.
pub fn detail(burner: &Parcel, step: &Step) -> f32 {
    if let Some((guide, place)) = burner.held.place(step).filter(|_| burner.flight.fuel == Fuel::Carried) {
        return whip::slowness(guide, place);
    }
    smoothstep_between(DETAIL[0], DETAIL[1], burner.marker.scale * step.space.cell as f32)
}

/// `bed`, moved to where its burner is.
fn bed_on(burner: &Parcel, bed: &Marker, step: &Step) -> Parcel {
    let Marker { position, velocity, radius, scale, trail, layer, weight, id, .. } = burner.marker;
    let angle = libm::atan2f(-burner.flight.side.x, burner.flight.side.y);
    // The nearest to what it was, so that in-betweens take the short way round.
    let angle = angle + TAU * ((bed.angle - angle) / TAU).round();
    let lit = smoothstep(burner.flight.clock / LIGHTING);
    let wave = |[height, rate]: [f32; 2]| {
        height
            * motion::unrest(scale, step)
            * libm::sinf(rate * burner.flight.clock + PI * (burner.marker.shape & 1) as f32)
    };
    let radius = radius * lit * vigour(burner) * (1.0 - LARGE_BED * detail(burner, step)) * (1.0 + wave(BREATH));
    let aside = burner.flight.side * (wave(ROCKING[0]) + wave(ROCKING[1]));
    let marker = Marker { position, velocity, radius, scale, trail, layer, weight, angle, ..*bed };
    let mut bed = Parcel { flight: Flight { fuel: Fuel::Of(id), ..Flight::default() }, ..marker.into() };
    bed.alter(|part| (part.depth, part.aside, part.heat) = (burner.depth(), aside, hearth::heat(burner)));
    bed
}

fn burn(burner: &mut Parcel, shape_ages: &mut HashMap<u64, f32>, step: &Step, emitted: &mut Emitted) {
    let (draught, dt) = (motion::draught(burner, step), step.stage.dt);
    let tempo = whip::tempo(burner, draught.tempo, step);
    let clock = burner.flight.clock..burner.flight.clock + tempo * dt;
    burner.flight =
        Flight { clock: clock.end, tempo, side: draught.heading.perp(), stoking: draught.stoking, ..burner.flight };
    emitted.parcels.extend(emission::pay_out(burner, clock, &draught, shape_ages, step));
    if let Fuel::Disc | Fuel::Source(_) = burner.flight.fuel {
        for (beat, t) in step.beats(burner.marker.age - dt, BED_PERIOD) {
            let (role, age) = (Role::Flame(Part::new(Kind::Bed, BED_PERIOD)), (1.0 - t) * dt);
            let bed = Marker::new(random::mix(burner.marker.id, beat), 0, burner.marker.material, role);
            let bed = Marker { age, shape_age: age, life: BED_TURNS * BED_PERIOD, ..bed };
            emitted.parcels.push(bed_on(burner, &bed, step));
        }
    }
    motion::coast(burner, step);
}
