//! Loose gas streams to a mould, lasts until it is there, and is taken in.

use std::collections::BTreeMap;
use std::f32::consts::PI;

use glam::{FloatExt, Vec2};

use super::{Bond, Mould};
use crate::gas::air::Inflow;
use crate::gas::steering::Held;
use crate::gas::step::{Emitted, Parcel, Step};
use crate::gas::{Role, billows, flames};
use crate::geom::ease::{approach, smoothstep, smoothstep_between};

/// Gas streams at this many of its scales a second, which keeps a stream whole, within these limits in pixels.
const PACE: f32 = 13.0;
const SPEEDS: [f32; 2] = [380.0, 900.0];
/// A body of fire has no chain to tear, and goes this many times as fast.
const WHOLE: f32 = 3.0;
/// It slows to this share of that, over so many seconds' way.
const ARRIVING: [f32; 2] = [0.7, 0.3];
/// It keeps this share of its own velocity, and eddies of this many pixels turn it by this share of its speed.
const OWN_WAY: f32 = 0.35;
const EDDY_SIZE: f32 = 260.0;
const MEANDER: f32 = 0.28;
/// The seconds in which a mould takes hold, and those for which new gas first goes its own way.
const EASE_IN: f32 = 0.25;
const FRESH: f32 = 0.3;
/// About this many ribs stand for a shape when the way to it is found.
const PROBES: usize = 128;
/// What has arrived is gone in about this many seconds.
const TAKING: f32 = 0.12;
/// A target that can't make gas fills this many times the area of what it takes in.
const GENEROSITY: f32 = 3.0;
/// One that can makes its own once none has been coming for the first of these seconds, or none has come for the second.
const PATIENCE: [f32; 2] = [0.1, 4.0];
/// A stream drags the air at this rate each second, in discs of this many pixels.
const GRIP: f32 = 10.0;
const BREADTH: f32 = 24.0;

/// The way to a mould.
struct Bearing<'a> {
    mould: &'a Mould,
    /// The nearest, and the distance to its disc.
    rib: usize,
    distance: f32,
    way: Vec2,
}

impl<'a> Bearing<'a> {
    /// Every part pulls by a high power of its nearness, so a stream is not split where two are as near.
    fn new(mould: &'a Mould, from: Vec2) -> Option<Self> {
        let (mut nearest, mut pull, ribs) = (None::<(usize, f32)>, Vec2::ZERO, &mould.ribs.all);
        for (index, rib) in ribs.iter().enumerate().step_by(ribs.len() / PROBES + 1).filter(|it| it.1.length > 0.0) {
            let (way, length) = (rib.at(rib.length) - from).normalize_and_length();
            let distance = length - rib.length;
            let nearness = (distance.max(0.0) + 1.0).powi(-2);
            pull += way * (nearness * nearness * nearness);
            if nearest.is_none_or(|nearest| distance < nearest.1) {
                nearest = Some((index, distance));
            }
        }
        let way = (pull / pull.abs().max_element()).normalize_or_zero();
        nearest.map(|(rib, distance)| Self { mould, rib, distance, way })
    }
}

/// The velocity of a loose parcel, given the one that it would have if it were `free`.
pub fn call(parcel: &mut Parcel, free: Vec2, moulds: &[Mould], step: &Step) -> Vec2 {
    let (marker, was_called) = (parcel.marker, std::mem::take(&mut parcel.bond));
    let obedience = match marker.role {
        Role::Tracer => 1.0,
        Role::Blast(_) => 0.0,
        Role::Flame(_) => flames::moulded::obedience(parcel),
        Role::Billow(part) => f32::from(
            !step.is_fire(marker.material) && !matches!(part, billows::Part::Spout(_) | billows::Part::Eddy(_)),
        ),
    };
    // What a mould sheds is free to go.
    if obedience == 0.0
        || matches!(parcel.held, Held::Stroke { .. })
        || moulds.iter().any(|it| marker.trail.t_on(it.key).is_some())
    {
        return free;
    }
    let bearings = moulds.iter().filter(|it| it.material.is_none_or(|it| it == marker.material));
    let bearings = bearings.filter_map(|mould| Bearing::new(mould, marker.position));
    // It keeps to its mould. New gas goes first to one that has had none.
    let rank = |it: &Bearing| {
        let is_its_own = matches!(was_called, Bond::Called { key, .. } if key == it.mould.key);
        (!is_its_own, it.mould.is_lit(), it.distance.max(0.0).to_bits())
    };
    let Some(Bearing { mould, rib, distance, way }) =
        bearings.filter(|it| it.distance <= it.mould.reach).min_by_key(rank)
    else {
        return free;
    };
    let has_arrived = distance < 0.5 * marker.radius;
    parcel.bond = Bond::Called { key: mould.key, rib: has_arrived.then_some(rib as u32) };

    let (dt, size) = (step.stage.dt, step.pixels(EDDY_SIZE));
    let is_whole = matches!(marker.role, Role::Flame(_)) && !flames::moulded::is_link(parcel);
    let speed = (PACE * marker.scale * if is_whole { WHOLE } else { 1.0 })
        .clamp(step.pixels(SPEEDS[0]), step.pixels(SPEEDS[1]));
    let pace = speed
        * ARRIVING[0].lerp(1.0, smoothstep(distance / (ARRIVING[1] * speed)))
        * smoothstep_between(-1.0, 0.0, distance / marker.scale);
    // The eddies drift, so that a steady stream sways.
    let eddies = step.space.swirl(step.key(mould.key, 0), marker.position + Vec2::Y * (0.6 * mould.age * size), size);
    let carried =
        mould.velocities[rib].clamp_length_max(mould.top_speed(step)) * smoothstep_between(size, 0.0, distance);
    let wanted = (way + eddies * MEANDER * smoothstep(distance / size)) * pace + carried + free * OWN_WAY;
    let hold = smoothstep(mould.age / EASE_IN) * smoothstep(marker.age / FRESH);

    // What is stuck behind a wall gains nothing, and so doesn't pile up.
    let headway = smoothstep_between(0.0, 0.3 * pace + f32::EPSILON, marker.velocity.dot(way));
    let reprieve = if has_arrived { 0.0 } else { dt * headway };
    match marker.role {
        Role::Tracer | Role::Blast(_) => parcel.marker.life += reprieve,
        Role::Flame(_) => flames::moulded::call(parcel, reprieve),
        Role::Billow(_) => billows::moulded::call(parcel, reprieve, (distance, mould), step),
    }
    if has_arrived && mould.filled[rib] > 0.0 {
        let marker = &mut parcel.marker;
        marker.life -= (marker.life - marker.age + TAKING) * approach(TAKING.recip(), dt) * hold;
    }
    free.lerp(wanted, hold * obedience)
}

/// Fills `mould` from wherever gas has reached it, and has what is on its way drag the air along.
pub fn receive(mould: &mut Mould, parcels: &[Parcel], step: &Step, emitted: &mut Emitted) {
    let (mut is_coming, mut streams, radius) = (false, BTreeMap::new(), step.pixels(BREADTH));
    for Parcel { marker, bond, .. } in parcels {
        // What another has just let go of may yet come.
        is_coming |= matches!(bond, Bond::Eased { .. }) && mould.material == Some(marker.material);
        let &Bond::Called { key, rib } = bond else { continue };
        if key != mould.key || mould.material.is_some_and(|it| it != marker.material) {
            continue;
        }
        is_coming = true;
        match (marker.role, rib) {
            (Role::Tracer, None) => {
                let square = (marker.position / radius).floor().as_ivec2().to_array();
                streams.entry((marker.material, square)).or_insert(marker);
            }
            (Role::Flame(_) | Role::Billow(_), Some(rib)) => {
                mould.material = Some(marker.material);
                if mould.filled[rib as usize] <= 0.0 {
                    // The rib that it touches may have its foot on the far side.
                    mould.kindle_first(|at| at.distance_squared(marker.position), step);
                }
                let taken = PI * marker.radius * marker.radius * step.stage.dt / TAKING;
                mould.supply = mould.supply.map(|supply| supply + GENEROSITY * taken);
            }
            _ => {}
        }
    }
    // It is laid down along the way as well, since the grid's own would have thinned away.
    emitted.inflows.extend(streams.into_values().map(|marker| {
        let (material, at, velocity) = (marker.material, marker.position, marker.velocity);
        let density = 0.7 * ((marker.life - marker.age) / step.gas(material).life).min(1.0);
        let heat = if step.is_fire(material) { density } else { 0.0 };
        Inflow { material, at, radius, density, heat, velocity, grip: GRIP, ..Inflow::default() }
    }));

    mould.waited = if is_coming { 0.0 } else { mould.waited + step.stage.dt };
    let is_impatient = mould.waited > PATIENCE[0] || mould.age > PATIENCE[1];
    if let (Some(material), None, false, true) = (mould.material, mould.supply, mould.is_lit(), is_impatient) {
        // From its foot, and a word from its first letter.
        let up = step.gas(material).buoyancy.normalize_or(Vec2::NEG_Y);
        mould.kindle_first(|at| at.dot(up) + 0.3 * at.x, step);
    }
}
