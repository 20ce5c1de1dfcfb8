//! Smoke in a mould: puffs that pack it, roll round inside it and make way for new ones, and ribbons that run round its
//! outline.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec2};

use super::puff::{NewPuff, Origin, WIDEST};
use super::ribbon::Knot;
use super::{Part, Puff, between};
use crate::directing::ribs::Place;
use crate::gas::marker::{Marker, Role};
use crate::gas::shaping::{Mould, Packing, Seat};
use crate::gas::step::{Emitted, Parcel, Step};
use crate::geom::ease::approach;
use crate::geom::random;

/// No puff is wider than this many times the shape's thickness, or this share of the root of its area. The least are this
/// share of that, and at least so many pixels.
const LARGEST: [f32; 2] = [1.45, 0.19];
const LEAST: [f32; 2] = [0.26, 7.5];
const SHARES: [f32; 2] = [0.66, 1.08];
/// The creases between puffs may be this many of their radii deep.
const CREASES: f32 = 0.2;
/// A puff's radius is this many times its seat's, since its creases lie well inside that.
const PLUMPNESS: f32 = 1.14;
const MOST_PUFFS: usize = 1500;
/// In seconds: how long a puff lasts, and how long it takes to swell at leisure and in a hurry, and to die.
const LIFE: [f32; 2] = [1.7, 3.2];
const SWELL: [f32; 2] = [0.4, 0.1];
const DYING: f32 = 0.55;
/// It takes the size of its seat at this rate each second, and goes round the outline at so many radii a second.
const FITTING: f32 = 30.0;
const DRIFT: f32 = 0.3;
/// This share of them fray into shreds as they die. The rest have so large a scale that they only shrink.
const HOLLOWING: f32 = 0.12;
const PLAIN_SCALE: f32 = 2.4;
/// A puff on top sheds another so many times a second. One in the lee does so often for each radius of air
/// that goes by.
const SHEDDING: [f32; 2] = [0.22, 0.05];
const SHED_LIFE: [f32; 2] = [0.6, 1.1];
/// Once it is let go it lasts between so many lives, but no less than these seconds, and grows to so many times its size.
const LINGERING: [f32; 2] = [0.15, 0.7];
const BRIEFEST: f32 = 0.5;
const LOOSE_WIDEST: f32 = 0.45 * WIDEST;
/// A puff on its way narrows by this much of the distance that it has to go.
const FUNNEL: f32 = 0.22;

/// A ribbon has between so many knots, this many of its scales apart. That is at least so many pixels.
const KNOTS: [f32; 2] = [22.0, 36.0];
const KNOT_SPACING: f32 = 0.4;
const LEAST_RIBBON: f32 = 30.0;
/// In scales: its half-width, how far it weaves to each side, and how far it goes in a second.
const RIBBON_WIDTH: [f32; 2] = [0.08, 0.15];
const WEAVE: f32 = 0.26;
const RIBBON_DRIFT: f32 = 1.6;
/// It weaves by this many radians a knot, and its head peels outwards by up to so many times as far.
const WEAVING: f32 = 0.42;
const PEEL: f32 = 4.0;
const MOST_KNOTS: usize = 4000;

pub fn tend(mould: &mut Mould, material: u8, seated: &mut [&mut Parcel], step: &Step, emitted: &mut Emitted) {
    let (mut taken, mut knots) = (Vec::new(), Vec::new());
    for parcel in seated {
        let (Some(&seat), marker) = (parcel.bond.seat(), &mut parcel.marker) else { continue };
        let (left, disc) = (marker.life - marker.age, mould.disc(&seat));
        match marker.role {
            Role::Billow(Part::Puff(puff)) if !puff.is_sunk => {
                marker.radius = marker.radius.lerp(PLUMPNESS * disc.radius, approach(FITTING, step.stage.dt));
                // Its heir must have swollen by the time that it starts to go.
                taken.extend((left > DYING + 0.5 * SWELL[0]).then_some(disc));
                emitted.parcels.extend(shed(marker, &seat, mould, step));
            }
            Role::Billow(Part::Knot(knot)) => {
                marker.radius = seat.widest * mould.rib(seat.place).map_or(0.0, |it| it.1);
                knots.push((seat.place, left > 0.8 * knot.dying && seat.share == 1.0));
            }
            _ => {}
        }
    }
    let (widest, least) = (widest(mould, step), step.pixels(LEAST[1]));
    let least = least.max(LEAST[0] * widest).max(0.7 * mould.perimeter / MOST_PUFFS as f32);
    let packing = Packing {
        shares: SHARES,
        widest,
        least,
        narrowest: 0.0,
        gap: [0.75 * least, CREASES],
        apart: 0.9,
        most: MOST_PUFFS,
    };
    for seat in mould.vacancies(taken, &packing, step) {
        emitted.parcels.push(puff(mould, material, seat, step));
    }
    ribbons(mould, material, &knots, step, emitted);
}

fn widest(mould: &Mould, step: &Step) -> f32 {
    (LARGEST[0] * mould.thickness()).min(LARGEST[1] * mould.area.sqrt()).max(step.pixels(LEAST[1]))
}

fn puff(mould: &mut Mould, material: u8, seat: Seat, step: &Step) -> Parcel {
    let (key, radius) = (mould.new_key(step), PLUMPNESS * mould.disc(&seat).radius);
    let (rib, ..) = mould.rib(seat.place).unwrap_or_default();
    let whole = seat.share
        * mould.ribs.around(seat.place).map_or(0.0, |([it, _], _)| mould.ribs.all[it].length).min(seat.widest);
    let new = NewPuff { key, material, radius, life: between(LIFE, key, 4), ..NewPuff::default() };
    let parcel = new.shaped(|marker, puff| {
        marker.scale = seat.widest * if random::unit(key, 5) < HOLLOWING { 1.0 } else { PLAIN_SCALE };
        (puff.origin, puff.size, puff.heading) = (Origin::Mould, whole / seat.widest, rib.inward.normalize_or(Vec2::Y));
        (puff.swell, puff.dying) = (SWELL[usize::from(mould.is_hurried())], DYING);
        // It neither widens nor minds the crowd.
        (puff.widest, puff.settle, puff.clockwise) = (f32::EPSILON, f32::MAX, random::unit(key, 6) < 0.8);
        // Big ones are in front, so small ones show only where they add to the silhouette.
        puff.depth += 2.0 * puff.size;
    });
    mould.seat(parcel, Seat { drift: DRIFT * mould.flow() * whole, trails: true, ..seat }, step)
}

/// The puff that one on the rim sheds in this sub-step, if it does.
fn shed(marker: &Marker, seat: &Seat, mould: &mut Mould, step: &Step) -> Option<Parcel> {
    let (rib, _, velocity) = mould
        .rib(seat.place)
        .filter(|_| seat.inset == 0.0 && marker.radius > (0.6 * seat.widest).max(2.0 * seat.least))?;
    let (up, key) = (step.gas(marker.material).buoyancy.normalize_or(Vec2::NEG_Y), mould.new_key(step));
    let receding = (velocity - step.air.wind()).dot(rib.inward).clamp(0.0, mould.top_speed(step)) / marker.radius;
    let rate = SHEDDING[0] * -rib.inward.dot(up).min(0.0) + SHEDDING[1] * receding;
    let is_due = random::unit(key, 0) < rate * step.stage.dt;
    (is_due && (receding > 1.0 || mould.ribs.clearing(marker.position, up)[1].is_infinite())).then(|| {
        let (at, radius, life) =
            (rib.at(0.5 * marker.radius), between([0.5, 0.85], key, 4) * marker.radius, between(SHED_LIFE, key, 5));
        let new = NewPuff {
            key,
            material: marker.material,
            at,
            velocity: 0.6 * marker.velocity,
            radius,
            life,
            ..NewPuff::default()
        };
        new.shaped(|own, puff| {
            (own.trail, puff.dying, puff.widest, puff.depth) = (marker.trail, 0.7 * life, LOOSE_WIDEST, -LIFE[1]);
            (puff.origin, puff.size, puff.settle) = (Origin::Mould, 0.8, 0.4 * life);
        })
    })
}

/// Starts a ribbon wherever the outline has none. Each of the `knots` tells whether it is in its prime.
fn ribbons(mould: &mut Mould, material: u8, knots: &[(Place, bool)], step: &Step, emitted: &mut Emitted) {
    let scale = mould
        .thickness()
        .min(widest(mould, step))
        .max(step.pixels(LEAST_RIBBON))
        .max(8.0 * mould.perimeter / MOST_KNOTS as f32);
    let (mut is_bare, mut count) = (Vec::from_iter(mould.filled.iter().map(|&filled| filled > 0.0)), knots.len());
    let cover = |place: Place, mould: &Mould, is_bare: &mut [bool]| {
        mould.ribs.near(place, KNOT_SPACING * scale).for_each(|rib| is_bare[rib] = false);
    };
    knots.iter().filter(|knot| knot.1).for_each(|knot| cover(knot.0, mould, &mut is_bare));
    while let Some(rib) = is_bare.iter().position(|&is_bare| is_bare).filter(|_| count < MOST_KNOTS) {
        let (key, first) = (mould.new_key(step), mould.ribs.place(rib));
        let (length, life) = (between(KNOTS, key, 0) as u64, between(LIFE, key, 1));
        let (widest, weave) = (between(RIBBON_WIDTH, key, 2) * scale, WEAVE * scale.min(1.5 * mould.thickness()));
        let mut place = mould.ribs.along(first, -4.0 * KNOT_SPACING * scale);
        is_bare[rib] = false;
        for index in 0..length {
            let knot = Knot::new(index as f32 * KNOT_SPACING, SWELL[usize::from(mould.is_hurried())], 0.4 * life);
            let marker = Marker::new(key, index, material, Role::Billow(Part::Knot(knot)));
            let marker = Marker { scale, life, radius: widest, ..marker };
            // Its pointed ends, which have a lesser share, cover nothing.
            let (is_middle, drift) = ((4..length - 4).contains(&index), -RIBBON_DRIFT * mould.flow() * scale);
            let peel = PEEL * random::unit(key, 4) * (1.0 - index as f32 / 6.0).max(0.0).powi(2);
            let inset = weave * (0.3 + libm::sinf(WEAVING * index as f32 + between([0.0, TAU], key, 3)) - peel);
            let seat = Seat {
                key: mould.key,
                place,
                share: if is_middle { 1.0 } else { 0.9 },
                widest,
                inset,
                drift,
                trails: true,
                least: 0.0,
            };
            emitted.parcels.push(mould.seat(marker.into(), seat, step));
            if is_middle {
                cover(place, mould, &mut is_bare);
            }
            (place, count) = (mould.ribs.along(place, KNOT_SPACING * scale), count + 1);
        }
    }
}

/// Leaves it to rise and erode, once it has been eased for so many `seconds`.
pub fn unseat(parcel: &mut Parcel, seconds: f32, step: &Step) {
    let marker = &mut parcel.marker;
    let Role::Billow(Part::Puff(puff)) = marker.role else { return };
    let life = step.gas(marker.material).life;
    let left = 0.5 * seconds
        + (life * LINGERING[0].lerp(LINGERING[1], puff.size * between([0.5, 1.0], marker.id, 0))).max(BRIEFEST);
    let puff = Puff { settle: marker.age + left, widest: LOOSE_WIDEST, ..puff };
    let puff = if puff.wear(marker) > 0.0 {
        Puff { widest: f32::EPSILON, ..puff }
    } else {
        (marker.life, marker.scale) = (marker.age + left, (marker.radius / puff.size.max(0.3)).max(f32::EPSILON));
        Puff { dying: 0.75 * left, ..puff }
    };
    marker.role = Role::Billow(Part::Puff(puff));
}

/// Adds a `reprieve` to the life of what is on its way to a mould, and narrows a puff to fit as it nears.
pub fn call(parcel: &mut Parcel, reprieve: f32, (distance, mould): (f32, &Mould), step: &Step) {
    let marker = &mut parcel.marker;
    if let Role::Billow(Part::Puff(puff)) = marker.role {
        let room = widest(mould, step) * (0.5 + 0.5 * puff.size) + FUNNEL * distance.max(0.0);
        marker.radius =
            marker.radius.lerp(room.min(marker.radius), approach(0.25 * FITTING, step.stage.dt) * mould.age.min(1.0));
        if puff.wear(marker) > 0.15 {
            return;
        }
    }
    marker.life += reprieve;
}
