//! Feeds the grid from sources, strokes and bodies, and gives off tracers: markers that only follow.

use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};

use glam::{FloatExt, Vec2};

use super::air::Inflow;
use super::marker::{Marker, Role};
use super::shaping::{Mould, Packing};
use super::steering::{Held, point_on};
use super::step::{Emitted, Parcel, Step};
use crate::directing::{Response, Trail, flow_velocity};
use crate::geom::ease::approach;
use crate::geom::random;
use crate::numerics::noise;
use crate::scene::MaterialKind;
use crate::stage::emitters::{Emission, Fill, GOLDEN, Nozzle, disc};
use crate::stage::guide::Guide;

const SALT: u64 = 0x7472_6163;
/// The most tracers that an emitter gives off in a second, and the radius in pixels from which it does.
const MOST_RATE: f32 = 600.0;
const FULL_RADIUS: f32 = 80.0;
/// However small it is, it gives off this share of them.
const LEAST_SHARE: f32 = 0.2;
/// A whole disc has as many tracers as a source gives off in this many seconds.
const DISC_SECONDS: f32 = 0.25;
const MOST_IN_A_BODY: usize = 4000;
/// A tracer's radius, in pixels.
const RADIUS: f64 = 3.0;
/// Air in a source takes on its velocity this many times over as it crosses one radius.
const JET_GRIP: f32 = 6.0;
/// The share of a source's own motion that the air takes on, even if none is inherited.
const WAKE: f32 = 0.25;
/// The most discs in which a source is swept through a sub-step.
const MOST_DISCS: f32 = 64.0;
/// The rate at which air takes on the velocity of a stroke that holds gas, each second.
const STROKE_GRIP: f32 = 12.0;
/// Where gas keeps its own speed, the air takes on only this share of it. Otherwise each would hasten the other.
const KEPT_WAKE: f32 = 0.6;
/// The sideways push on a source as a share of its lift, from this much swirl up, and how often it changes, over
/// √(lift / radius). A jet has the lift that would give this share of its speed squared in one radius.
const FLUTTER: f32 = 0.5;
const FULL_SWIRL: f32 = 2.0;
const FLUTTER_RATE: f32 = 0.8;
const JET_LIFT: f32 = 0.15;
/// The fastest that a source's own disc swells, each second.
const MOST_SWELLING: f32 = 60.0;
/// A mould's tracers are about this many pixels apart, up to so many, and last about this many seconds at least.
const MOULD_SPACING: f32 = 14.0;
const MOST_IN_A_MOULD: usize = 1200;
const MOULD_LIFE: f32 = 0.5;
/// The air in it takes on its velocity at this rate each second. Each pair is for smoke, and for fire.
const MOULD_GRIP: f32 = 40.0;
const MOULD_HEAT: [f32; 2] = [0.5, 1.0];
/// It also rises through it at this many pixels a second, in eddies of this size, so that the density frays at the top.
const MOULD_DRAUGHT: [f32; 2] = [30.0, 150.0];
const MOULD_EDDIES: f32 = 70.0;

pub fn fill(fill: &Fill, step: &Step, emitted: &mut Emitted) {
    let sites = Vec::from_iter(fill.sites().filter(|&at| step.stage.obstacles.is_open(at, step.space)));
    let is_moving = sites.iter().any(|&at| fill.velocity_at(at) != Vec2::ZERO);
    let scale = step.space.spacing * (sites.len() as f32 / PI).sqrt();
    let (key, share) = (step.key(fill.key, SALT), MOST_IN_A_BODY as f32 / sites.len() as f32);
    for (index, &at) in (0..).zip(&sites) {
        let (velocity, disc) = (fill.velocity_at(at), fresh(fill.liquid, at, step.space.spacing, 1.0, step));
        emitted.inflows.push(Inflow { velocity, grip: is_moving.into(), ..disc });
        if is_among(index, share) {
            emitted.parcels.push(Marker { velocity, ..tracer(key, index, fill.liquid, at, scale, step) }.into());
        }
    }
}

pub fn step(parcels: &[Parcel], step: &Step, emitted: &mut Emitted) {
    for nozzle in &step.stage.nozzles {
        match nozzle.emission {
            Emission::Blobs(rate) => puff(nozzle, rate as f32, step, emitted),
            Emission::Stream(rate) => stream(nozzle, rate as f32, step, emitted),
        }
    }
    let mut held = BTreeMap::<u64, Vec<_>>::new();
    for parcel in parcels.iter().filter(|parcel| parcel.marker.role == Role::Tracer) {
        if let Held::Stroke { key, t, .. } = parcel.held {
            held.entry(key).or_default().push((t, &parcel.marker));
        }
    }
    for guide in &step.stage.guides {
        if guide.feed && guide.open && guide.strength > 0.0 {
            feed(guide, step, emitted);
        }
        if let Some(tracers) = held.get(&guide.key) {
            stir(guide, tracers, step, emitted);
        }
    }
}

/// A source with less than its usual `rate` gives thinner gas. One with more pushes the rest out all round.
fn stream(nozzle: &Nozzle, rate: f32, step: &Step, emitted: &mut Emitted) {
    let (Nozzle { at: [from, to], radius, .. }, strength) = (*nozzle, nozzle.output.min(1.0));
    if strength <= 0.0 {
        return;
    }
    let surplus = rate * (1.0 - strength / nozzle.output);
    let divergence = (surplus / (PI * radius * radius)).min(MOST_SWELLING);
    let discs = (2.0 * from.distance(to) / radius.max(1.0)).ceil().clamp(1.0, MOST_DISCS);
    emitted.inflows.extend((1..=discs as u32).map(|index| {
        let disc = jet(nozzle, index as f32 / discs, strength, step);
        Inflow { grip: disc.grip / discs, divergence: divergence / discs, ..disc }
    }));

    emitted.inflows.push(flutter(nozzle, strength, step));

    let (key, share) = (step.key(nozzle.key, SALT), strength * share(radius, step));
    if nozzle.age == 0.0 {
        scatter(nozzle, random::mix(key, 0), 0.0, step, emitted);
    }
    for (beat, t) in step.beats(nozzle.age, MOST_RATE.recip()).filter(|&(beat, _)| is_among(beat, share)) {
        let (sin, cos) = libm::sincosf(TAU * random::unit(key, 2 * beat));
        let offset = Vec2::new(cos, sin) * radius * random::unit(key, 2 * beat + 1).sqrt();
        release(nozzle, (key, beat), offset, t, step, emitted);
    }
}

/// A plume in perfectly still air stands straight for ever. A seeded push at its foot, in time with its own puffing,
/// grows into sways and rolls as it rises.
fn flutter(nozzle: &Nozzle, strength: f32, step: &Step) -> Inflow {
    let (gas, radius, velocity) = (step.gas(nozzle.liquid), nozzle.radius.max(1.0), nozzle.velocity[0]);
    let lift = gas.buoyancy + velocity * (velocity.length() * JET_LIFT / radius);
    let (key, octave) =
        (step.key(nozzle.key, SALT), libm::log2f(FLUTTER_RATE * (lift.length() / radius).sqrt().max(1.0)));
    // Waves of two fixed rates are blended, so that keys on the source don't make one race.
    let wave = |octave: f32| noise::curl(key, Vec2::new(nozzle.age * libm::exp2f(octave) + 0.3, octave + 0.5)).x;
    let gust = wave(octave.floor()).lerp(wave(octave.floor() + 1.0), octave - octave.floor());
    let acceleration = lift.perp() * gust * FLUTTER * strength * (gas.swirl / FULL_SWIRL).min(1.0);
    Inflow { material: nozzle.liquid, at: nozzle.at[1], radius, acceleration, ..Inflow::default() }
}

/// A source of blobs fills its disc once on each beat.
fn puff(nozzle: &Nozzle, rate: f32, step: &Step, emitted: &mut Emitted) {
    if let Some((beat, t)) = step.beats(nozzle.age, rate.recip()).last() {
        let disc = jet(nozzle, t, 1.0, step);
        emitted.inflows.push(Inflow { grip: if disc.grip > 0.0 { f32::MAX } else { 0.0 }, ..disc });
        // A keyed rate can number two beats alike.
        let key = random::mix(step.key(nozzle.key, SALT ^ beat), nozzle.age.to_bits().into());
        scatter(nozzle, key, t, step, emitted);
    }
}

/// A source's disc, `t` of the way through the sub-step.
fn jet(nozzle: &Nozzle, t: f32, strength: f32, step: &Step) -> Inflow {
    let Nozzle { at: [from, to], velocity: [first, last], radius, .. } = *nozzle;
    let (own, motion) = (first.lerp(last, t), (to - from) / step.stage.dt);
    let lacking = (WAKE - own.dot(motion) / motion.length_squared().max(1e-6)).clamp(0.0, WAKE);
    let velocity = own + motion * lacking;
    let grip = JET_GRIP * velocity.length() / radius.max(1.0);
    Inflow { velocity, grip, ..fresh(nozzle.liquid, from.lerp(to, t), radius, strength, step) }
}

/// Fills a source's whole disc with tracers.
fn scatter(nozzle: &Nozzle, key: u64, t: f32, step: &Step, emitted: &mut Emitted) {
    let count = MOST_RATE * DISC_SECONDS * share(nozzle.radius, step);
    for (index, offset) in (0..).zip(disc(count.into(), nozzle.radius)) {
        release(nozzle, (key, index), offset, t, step, emitted);
    }
}

/// Gives off a tracer at `offset` from a source's centre, `t` of the way through the sub-step.
fn release(nozzle: &Nozzle, (key, index): (u64, u64), offset: Vec2, t: f32, step: &Step, emitted: &mut Emitted) {
    let at = nozzle.at[0].lerp(nozzle.at[1], t) + offset;
    if step.stage.obstacles.is_open(at, step.space) && step.space.to_walls(at) > 0.0 {
        let (velocity, age) = (step.air.velocity(nozzle.liquid, at), (1.0 - t) * step.stage.dt);
        let marker = tracer(key, index, nozzle.liquid, at, nozzle.radius, step);
        emitted.parcels.push(Marker { velocity, age, shape_age: age, ..marker }.into());
    }
}

/// A fed stroke gives off tracers across its mouth.
fn feed(guide: &Guide, step: &Step, emitted: &mut Emitted) {
    let (profile, material, key) = (&guide.profile, guide.liquid.unwrap_or(0), step.key(guide.key, SALT));
    let (end, share) = (profile.centreline.end(), share(2.0 * profile.radius, step));
    let inlet = step.inlet(guide);
    if inlet >= end {
        return;
    }
    for (beat, t) in step.beats(guide.age, MOST_RATE.recip()).filter(|&(beat, _)| is_among(beat, share)) {
        let (age, across) = ((1.0 - t) * step.stage.dt, random::signed(key, beat));
        let place = profile.place_after(profile.section(inlet).trip + guide.speed * age);
        let at = point_on(guide, place, across);
        if !step.stage.obstacles.is_open(at, step.space) {
            continue;
        }
        let marker = Marker {
            velocity: flow_velocity(guide, place, Response::FULL),
            age,
            shape_age: age,
            layer: guide.layer_at(place),
            trail: Trail::new(guide.element_key, place / end),
            ..tracer(key, beat, material, at, profile.radius, step)
        };
        emitted.parcels.push(Parcel { held: Held::Stroke { key: guide.key, t: place / end, across }, ..marker.into() });
    }
}

/// Wherever a stroke holds tracers it drags the air along. The grid can't carry gas through a crossing, so a fed
/// stroke also lays it down there, as thin and as cool as the youngest of them has become. Each of the `tracers`
/// comes with how far along it is.
fn stir(guide: &Guide, tracers: &[(f32, &Marker)], step: &Step, emitted: &mut Emitted) {
    let profile = &guide.profile;
    // Stretches about half a width long, each with the youngest that is in it.
    let stretches = (profile.centreline.strides.iter().sum::<f32>() / profile.radius.max(1.0)).ceil().max(1.0);
    let mut youngest = BTreeMap::new();
    for &(t, marker) in tracers {
        let other = youngest.entry((marker.material, (t * stretches).round() as u32)).or_insert(marker);
        *other = if marker.age < other.age { marker } else { other };
    }
    emitted.inflows.extend(youngest.into_iter().map(|((material, stretch), &Marker { age, velocity, .. })| {
        let (place, gas) = (stretch as f32 / stretches * profile.centreline.end(), step.gas(material));
        let density = if guide.feed { 1.0 - age / gas.life } else { 0.0 };
        Inflow {
            material,
            at: point_on(guide, place, 0.0),
            radius: profile.section(place).radius,
            density,
            heat: density.min(1.0 - approach(gas.cooling, age)),
            velocity: if guide.keep_speed && !guide.feed {
                KEPT_WAKE * velocity
            } else {
                flow_velocity(guide, place, Response::FULL)
            },
            grip: STROKE_GRIP * guide.strength,
            ..Inflow::default()
        }
    }));
}

/// Holds the air in a mould full of gas and moving with it, and makes up the tracers that are `seated` there.
pub fn mould(mould: &mut Mould, material: u8, seated: usize, step: &Step, emitted: &mut Emitted) {
    let (kind, up) = (usize::from(step.is_fire(material)), step.gas(material).buoyancy.normalize_or_zero());
    let (heat, draught, size) = (MOULD_HEAT[kind], step.pixels(MOULD_DRAUGHT[kind]), step.pixels(MOULD_EDDIES));
    let packing = Packing {
        shares: [1.0; 2],
        widest: f32::MAX,
        least: 0.5,
        narrowest: 0.0,
        gap: [0.5, 0.0],
        apart: 0.8,
        most: MOST_IN_A_MOULD,
    };
    for seat in mould.vacancies(Vec::new(), &packing, step) {
        let Marker { position: at, velocity, .. } = mould.seat(Parcel::default(), seat, step).marker;
        let eddies = step.space.swirl(step.key(mould.key, SALT), at - up * (draught * mould.age), size);
        let (radius, velocity) = (mould.disc(&seat).radius, velocity + (up + 0.7 * eddies) * draught);
        emitted.inflows.push(Inflow {
            material,
            at,
            radius,
            density: 1.0,
            heat,
            velocity,
            grip: MOULD_GRIP,
            ..Inflow::default()
        });
    }
    let wanted = (mould.filled_area() / step.pixels(MOULD_SPACING).powi(2)) as usize;
    for seat in mould.scattered(wanted.min(MOST_IN_A_MOULD).saturating_sub(seated), step) {
        let marker = tracer(mould.new_key(step), 0, material, Vec2::ZERO, mould.thickness(), step);
        let life = marker.life.max(MOULD_LIFE) * (0.5 + random::unit(marker.id, 0));
        emitted.parcels.push(mould.seat(Marker { life, ..marker }.into(), seat, step));
    }
}

/// A disc of new gas. A fire's is all fuel.
fn fresh(material: u8, at: Vec2, radius: f32, strength: f32, step: &Step) -> Inflow {
    let fuel = if step.gas(material).kind == MaterialKind::Fire { strength } else { 0.0 };
    Inflow { material, at, radius, density: strength, heat: strength, fuel, ..Inflow::default() }
}

fn tracer(key: u64, index: u64, material: u8, position: Vec2, scale: f32, step: &Step) -> Marker {
    let (radius, life) = (step.space.length(RADIUS), step.gas(material).life);
    // Each is a shape of its own.
    Marker { position, radius, scale, life, ..Marker::new(random::mix(key, index), 0, material, Role::Tracer) }
}

/// The share of the most tracers that an emitter of this radius gives off.
fn share(radius: f32, step: &Step) -> f32 {
    (radius * step.space.cell as f32 / FULL_RADIUS).clamp(LEAST_SHARE, 1.0)
}

/// Picks `share` of the whole numbers, evenly.
fn is_among(index: u64, share: f32) -> bool {
    (index as f64 * GOLDEN).fract() < f64::from(share)
}
