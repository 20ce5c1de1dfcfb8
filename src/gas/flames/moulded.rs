//! Fire in a mould: discs of fuel that are its exact shape, and burners whose tongues lick through it and off its top.

use glam::{FloatExt, Vec2};

use super::burner::{Fuel, burner};
use super::{Flight, Kind, Part, body, motion};
use crate::gas::marker::{Marker, Role};
use crate::gas::shaping::{Bond, Disc, Mould, Packing};
use crate::gas::step::{Emitted, Parcel, Step};
use crate::geom::ease::smoothstep_between;
use crate::geom::random;

/// All its discs are renewed this often, in seconds, and last this many turns. So a loop can cut in anywhere.
const PERIOD: f32 = 0.2;
const TURNS: f32 = 3.0;
/// They fit its outline to within this many pixels.
const FIT: f32 = 1.2;
const MOST_DISCS: usize = 2400;
/// Its flames are as large as it is thick, but no larger than this share of the root of its area, and no smaller than so
/// many pixels.
const LARGEST_FLAME: f32 = 0.115;
const LEAST_FLAME: f32 = 19.0;
/// A burner is this many times as large as its seat, so that it lies near the outline.
const OUTSIZE: f32 = 1.5;
/// However thin the shape is there, it has this share of its full size.
const LEAST_BURNER: f32 = 0.6;
/// From so many scales thick a shape has a core of its own, and its tongues come to this heat, or they would blister it.
const THICK: [f32; 2] = [1.0, 1.7];
const RIM_HEAT: f32 = 0.55;
/// Burners stand this many of their radii apart, and last between so many seconds.
const CROWDING: f32 = 1.65;
const MOST_BURNERS: usize = 220;
const BURNING: [f32; 2] = [0.55, 1.3];
/// Tongues are between so many of their scales tall, whatever the fire's life. Under another part of the shape they go
/// only this share of the way to it, which keeps its holes open.
const TALLNESS: [f32; 2] = [2.5, 5.0];
const HEADROOM: f32 = 0.3;
/// From about this many scales a second they are shorter still, or their streaks would hide a shape that moves.
const STREAMING: f32 = 13.0;
/// They fall behind by this share of the shape's velocity, and take no more of it than so many scales a second.
const LAG: f32 = 0.4;
const FASTEST: f32 = 60.0;
/// Waves of heat this many scales long climb through it, at so many a second. They ripple its edge by this share of a scale.
const WAVES: [f32; 2] = [3.2, 2.4];
const RIPPLE: f32 = 0.1;
/// Its least discs and its largest burn off so many lives after they are let go. A life counts as at least these seconds.
const BURNING_OFF: [f32; 2] = [0.1, 0.65];
const QUICKEST: f32 = 0.25;
/// They are thrown upwards at this many of its scales a second.
const LIFT_OFF: f32 = 4.0;
/// A tongue on its way to a mould is kept from burning further than this, at its tip and at its tail.
const CALLED_BURNT: [f32; 2] = [0.55, 0.12];
/// A side tongue answers the call by this much.
const PEELING: f32 = 0.62;

pub fn tend(mould: &mut Mould, material: u8, seated: &mut [&mut Parcel], step: &Step, emitted: &mut Emitted) {
    // A pose that is still growing has smaller flames, so that it is as full of them.
    let grown = (mould.ribs.area() / mould.area.max(f32::EPSILON)).min(1.0).sqrt();
    let scale = (grown * mould.thickness().min(LARGEST_FLAME * mould.area.sqrt())).max(step.pixels(LEAST_FLAME));
    let (mut burners, mut discs): (Vec<_>, Vec<_>) =
        seated.iter_mut().map(|it| &mut **it).partition(|it| it.is_burner());
    let mut fresh = renew(mould, material, &discs, step);
    discs.iter_mut().for_each(|disc| glow(disc, mould, scale, step));
    fresh.iter_mut().for_each(|disc| glow(disc, mould, scale, step));
    choose_licks(&mut fresh, &discs, scale);
    emitted.parcels.extend(fresh);

    let (widest, narrowest) = (scale / OUTSIZE, 0.4 * grown * scale.min(mould.thickness()));
    burners.iter_mut().for_each(|burner| fit(burner, mould, widest, step));
    let lively = burners.iter().filter(|it| Part::of(&it.marker).is_some_and(|part| part.burnt(&it.marker) == 0.0));
    let taken = lively.map(|it| Disc { at: it.marker.position, radius: it.marker.scale }).collect();

    let packing = Packing {
        shares: [0.7, 1.1],
        widest,
        least: 0.0,
        narrowest,
        gap: [scale, 2.0],
        apart: CROWDING,
        most: MOST_BURNERS,
    };
    for seat in mould.vacancies(taken, &packing, step) {
        let key = mould.new_key(step);
        let mut burner =
            burner(key, material, Vec2::ZERO, 0.0, BURNING[0].lerp(BURNING[1], random::unit(key, 0)), Vec2::ZERO);
        // Those that are lit together must not beat together.
        burner.flight.clock = -0.3 * random::unit(key, 1);
        let mut burner = mould.seat(burner, seat, step);
        fit(&mut burner, mould, widest, step);
        emitted.parcels.push(burner);
    }
}

/// Discs for whatever the latest generation leaves bare, or for the whole of a new one.
fn renew(mould: &mut Mould, material: u8, discs: &[&mut Parcel], step: &Step) -> Vec<Parcel> {
    let latest = discs.iter().map(|it| it.marker).min_by_key(|it| it.shape_age.to_bits());
    let (shape, age, shape_age) = match latest {
        Some(latest) if latest.shape_age < PERIOD => (latest.shape, latest.age, latest.shape_age),
        // With none before it, it can't wait to swell.
        _ => (
            Marker::new(mould.new_key(step), 0, 0, Role::Tracer).shape,
            if latest.is_some() { 0.0 } else { 0.5 * PERIOD },
            0.0,
        ),
    };
    let seats = discs.iter().filter(|it| it.marker.shape == shape).filter_map(|it| it.bond.seat());
    let (taken, gap) =
        (seats.map(|seat| mould.disc(seat)).collect(), step.pixels(FIT).max(0.3 * mould.perimeter / MOST_DISCS as f32));
    let packing = Packing {
        shares: [1.0; 2],
        widest: f32::MAX,
        least: 2.0 * gap,
        narrowest: 0.0,
        gap: [gap, 0.0],
        apart: 0.75,
        most: MOST_DISCS,
    };
    let role = Role::Flame(Part { is_moulded: true, ..Part::new(Kind::Fuel, 0.5 * PERIOD) });
    let seats = mould.vacancies(taken, &packing, step);
    let disc = |seat| {
        // One that mends a gap is needed at once.
        let age = if shape_age > 0.0 { age.max(0.5 * PERIOD) } else { age };
        let marker = Marker {
            shape,
            age,
            shape_age,
            life: age - shape_age + TURNS * PERIOD,
            ..Marker::new(mould.new_key(step), 0, material, role)
        };
        mould.seat(marker.into(), seat, step)
    };
    seats.into_iter().map(disc).collect()
}

/// Has `fresh` discs lick, the largest first, where none of their generation does yet.
fn choose_licks(fresh: &mut [Parcel], discs: &[&mut Parcel], scale: f32) {
    let Some(shape) = fresh.first().map(|it| it.marker.shape) else { return };
    let licks = |it: &Marker| it.shape == shape && Part::of(it).is_some_and(|part| part.licks_from.is_some());
    let mut licking = discs.iter().map(|it| it.marker).filter(licks).map(|it| it.position).collect();
    for disc in fresh {
        let Marker { position, radius, age, .. } = disc.marker;
        disc.alter(|part| part.licks_from = body::stands_apart(&mut licking, position, radius, scale).then_some(age));
    }
}

/// Gives a disc the radius of its seat, and the heat of the wave that is passing it.
fn glow(disc: &mut Parcel, mould: &Mould, scale: f32, step: &Step) {
    let (Some(seat), marker) = (disc.bond.seat(), &mut disc.marker) else { return };
    let (up, size) = (step.gas(marker.material).buoyancy.normalize_or(Vec2::NEG_Y), WAVES[0] * scale);
    let wave = step.space.swirl(step.key(mould.key, 1), marker.position - up * (WAVES[1] * size * mould.age), size);
    let (wave, radius) = (wave.clamp_length_max(1.0), mould.disc(seat).radius);
    (marker.radius, marker.scale) = (radius + RIPPLE * wave.x * radius.min(scale), scale);
    disc.alter(|part| (part.heat, part.aside, part.axis) = (1.0 + 0.5 * wave.y, -up + up.perp() * wave.x, up));
}

/// Gives a burner the radius of its seat, and its tongues the life that suits the room above it.
fn fit(burner: &mut Parcel, mould: &Mould, widest: f32, step: &Step) {
    let Bond::Seated(seat) = &mut burner.bond else { return };
    (seat.widest, seat.least) = (widest, LEAST_BURNER * widest);
    let ((rib, filled, velocity), gas) = (mould.rib(seat.place).unwrap_or_default(), step.gas(burner.marker.material));
    let radius = (OUTSIZE * mould.disc(seat).radius).min(rib.length.max(OUTSIZE * seat.least * filled));
    (burner.marker.radius, burner.marker.scale) = (radius, radius.max(OUTSIZE * seat.least));
    let up = gas.buoyancy.normalize_or(Vec2::NEG_Y);
    // They keep up with a shape that rises, or they would never show.
    let lag = velocity - up * velocity.dot(up).max(0.0);
    burner.flight.thrown = (velocity - LAG * lag).clamp_length_max(FASTEST * burner.marker.scale);
    let heat = 1.0
        .lerp(RIM_HEAT, smoothstep_between(THICK[0], THICK[1], rib.length.max(mould.thickness()) / (OUTSIZE * widest)));
    burner.alter(|part| part.heat = heat);
    let [inside, open] = mould.ribs.clearing(burner.marker.position, up);
    let (scale, room) = (burner.marker.scale, inside + HEADROOM * open);
    let [shortest, longest] =
        TALLNESS.map(|scales| motion::time_to_climb(&burner.marker, room.clamp(1.3 * scale, scales * scale), step));
    burner.flight.fuel = Fuel::Mould(
        gas.life.min(longest).max(shortest.min(0.5)) / (1.0 + velocity.length() / (STREAMING * scale)).sqrt(),
    );
}

/// Leaves it to burn off, once it has been eased for so many `seconds`.
pub fn unseat(parcel: &mut Parcel, seconds: f32, step: &Step) {
    let (is_burner, marker) = (parcel.is_burner(), &mut parcel.marker);
    let Role::Flame(mut part) = marker.role else { return };
    let lives = BURNING_OFF[0].lerp(BURNING_OFF[1], (marker.radius / marker.scale * (0.3 + 0.4 * part.heat)).min(1.0));
    let left = 0.5 * seconds + lives * step.gas(marker.material).life.max(QUICKEST);
    if part.burnt(marker) == 0.0 && (is_burner || marker.age >= part.span) {
        // Its last is tongues.
        (marker.life, part.span) = (marker.age + left, if is_burner { 0.4 * left } else { left });
    }
    let lift = step.gas(marker.material).buoyancy.normalize_or_zero() * (LIFT_OFF * marker.scale * part.heat);
    let fuel = if is_burner { Fuel::Mould(step.gas(marker.material).life.max(QUICKEST)) } else { parcel.flight.fuel };
    (marker.role, parcel.flight) =
        (Role::Flame(part), Flight { fuel, thrown: 0.5 * marker.velocity + lift, ..parcel.flight });
}

/// How far it answers a mould's call, from 0 to 1. What belongs to a source or a stroke's mouth stays there, and side
/// tongues peel off the stream.
pub fn obedience(parcel: &Parcel) -> f32 {
    match (parcel.flight.fuel, parcel.kind()) {
        (Fuel::Source(_) | Fuel::Mouth(_) | Fuel::Of(_), _) => 0.0,
        (_, Some(Kind::Tongue | Kind::Flicker | Kind::Ember)) => PEELING,
        _ => 1.0,
    }
}

/// Whether it is one of a chain, which tears if it goes too fast.
pub fn is_link(parcel: &Parcel) -> bool {
    !matches!(parcel.kind(), None | Some(Kind::Fuel | Kind::Burner))
}

/// Adds a `reprieve` to the life of a flame that is on its way to a mould. Its lesser tongues burn away as they go.
pub fn call(parcel: &mut Parcel, reprieve: f32) {
    let Some(part) = Part::of(&parcel.marker) else { return };
    let is_spent = part.burnt(&parcel.marker) > CALLED_BURNT[0].lerp(CALLED_BURNT[1], part.along);
    parcel.marker.life += match part.kind {
        Kind::Fuel | Kind::Burner => reprieve,
        Kind::Trunk if is_spent => reprieve,
        Kind::Tongue | Kind::Fringe if is_spent => 0.5 * reprieve,
        _ => 0.0,
    };
}
