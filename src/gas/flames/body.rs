//! A drawn shape of fire: discs that fill it, and burners among them.

use glam::Vec2;

use super::burner::{Fuel, burner};
use super::{Flight, Kind, Part};
use crate::gas::marker::{Marker, Role};
use crate::gas::step::{Emitted, Parcel, Step};
use crate::geom::polyline::Polyline;
use crate::geom::random;
use crate::stage::emitters::Fill;
use crate::stage::space::{narrow, rect};

const SALT: u64 = 0x626f_6479;
/// Its outline is sampled this many pixels apart, but no more often than this in all.
const SAMPLE_SPACING: f64 = 3.0;
const MOST_SAMPLES: f64 = 1200.0;
/// A disc is left out if a larger one covers it to within this many samples.
const SLACK: f32 = 0.12;
/// Its flames are as large as its thickest part, but no larger than this share of the root of its area.
const LARGEST_FLAME: f32 = 0.24;
/// That doesn't hold up to this radius in pixels, or if it flies at over so many of its radii a second.
const WHOLE_FLAME: f64 = 45.0;
const FIREBALL: f32 = 3.0;
/// Burners stand this many of their radii apart.
const CROWDING: f32 = 1.5;
const MOST_BURNERS: usize = 200;
/// Discs that lick stand this many of their radii apart, and are at least this many scales in radius.
const LICKING: [f32; 2] = [0.85, 0.65];
/// How long its foot and its top last, and how long each part takes to burn away, in the material's lives.
const LASTING: [f32; 2] = [0.75, 1.25];
const FIREBALL_LASTING: f32 = 1.6;
const BURNING: f32 = 0.55;

/// Gives off what a body is drawn with.
pub fn fill(fill: &Fill, step: &Step, emitted: &mut Emitted) {
    let discs = medial_discs(fill.outlines(), step);
    let Some(&(heart, thickest)) = discs.first() else { return };
    let (key, gas) = (step.key(fill.key, SALT), step.gas(fill.liquid));
    let is_fireball = fill.velocity_at(heart).length() > FIREBALL * thickest;
    let largest = (LARGEST_FLAME * (fill.area() as f32).sqrt()).max(step.space.length(WHOLE_FLAME));
    let scale = if is_fireball { thickest } else { thickest.min(largest) }.max(step.space.length(SAMPLE_SPACING));
    let up = gas.buoyancy.normalize_or(Vec2::NEG_Y);
    let foot = discs.iter().map(|(at, radius)| at.dot(up) - radius).fold(f32::MAX, f32::min);
    let top = discs.iter().map(|(at, radius)| at.dot(up) + radius).fold(f32::MIN, f32::max);
    let lasting = |at: Vec2| gas.life * (LASTING[0] + (LASTING[1] - LASTING[0]) * (at.dot(up) - foot) / (top - foot));

    let mut licking = Vec::new();
    for (index, &(position, radius)) in (0..).zip(&discs) {
        let licks_from = stands_apart(&mut licking, position, radius, scale).then_some(0.0);
        let axis = (up * FIREBALL * scale - fill.velocity_at(position)).normalize_or(up);
        let role = Role::Flame(Part { licks_from, axis, ..Part::new(Kind::Fuel, BURNING * gas.life) });
        let (velocity, marker) = (fill.velocity_at(position), Marker::new(key, index, fill.liquid, role));
        let marker = Marker { position, velocity, radius, scale, life: lasting(position), ..marker };
        emitted.parcels.push(Parcel { flight: Flight { thrown: velocity, ..Flight::default() }, ..marker.into() });
    }
    let depth = |at: Vec2| discs.iter().map(|(centre, radius)| radius - centre.distance(at)).fold(0.0, f32::max);
    // The middle line first, so that a thin part has its share.
    let stride = (0.4 * scale / step.space.spacing).powi(2).max(1.0) as usize;
    let sites = discs.iter().map(|disc| disc.0).chain(fill.sites().step_by(stride | 1));
    let mut places: Vec<(Vec2, f32)> = Vec::new();
    for (at, radius) in sites.map(|at| (at, depth(at).min(scale))).filter(|site| site.1 > 0.45 * scale) {
        let is_apart = places.iter().all(|other| other.0.distance(at) > CROWDING * 0.5 * (other.1 + radius));
        places.extend((is_apart && places.len() < MOST_BURNERS).then_some((at, radius)));
    }
    for (index, &(at, radius)) in (1..).zip(&places) {
        let mut burner = burner(random::mix(key, index), fill.liquid, at, radius, lasting(at), fill.velocity_at(at));
        if is_fireball && at == heart {
            burner.marker.life *= FIREBALL_LASTING;
        } else {
            burner.flight.fuel = Fuel::Body;
        }
        emitted.parcels.push(burner);
    }
}

/// Whether a disc of fuel has room to lick among those that do. If so it joins them.
pub fn stands_apart(licking: &mut Vec<Vec2>, at: Vec2, radius: f32, scale: f32) -> bool {
    let has_room = radius > LICKING[1] * scale && licking.iter().all(|it| it.distance(at) > LICKING[0] * radius);
    licking.extend(has_room.then_some(at));
    has_room
}

/// Discs whose union is the inside of `outlines`, the largest first: the medial axis transform of Blum 1967. Each is
/// the largest that touches one point of the outline and holds no other.
pub fn medial_discs(outlines: &[Polyline], step: &Step) -> Vec<(Vec2, f32)> {
    let length: f64 = outlines.iter().map(Polyline::length).sum();
    let spacing = (SAMPLE_SPACING / step.space.cell).max(length / MOST_SAMPLES);
    let sampled = |line: &Polyline| {
        let count = (line.length() / spacing) as usize + 8;
        let points = Vec::from_iter(line.resampled(count + 1).into_iter().map(narrow));
        Vec::from_iter((0..count).map(|at| (points[at], points[at + 1] - points[(at + count - 1) % count])))
    };
    let rim = Vec::from_iter(outlines.iter().flat_map(sampled));
    let curves = kurbo::BezPath::from_iter(outlines.iter().flat_map(Polyline::to_curves));
    let disc = |point: Vec2, inward: Vec2| {
        let through = |other: &(Vec2, Vec2)| {
            let chord = other.0 - point;
            (chord.dot(inward) > 1e-5).then(|| 0.5 * chord.length_squared() / chord.dot(inward))
        };
        let radius = rim.iter().filter_map(through).reduce(f32::min)?;
        let centre = point + inward * radius;
        (kurbo::Shape::winding(&curves, crate::stage::space::widen(centre)) != 0).then_some((centre, radius))
    };
    let both_ways = rim.iter().flat_map(|&(point, along)| [1.0, -1.0].map(|way| (point, way * along.perp())));
    let mut discs = Vec::from_iter(both_ways.filter_map(|(point, normal)| disc(point, normal.normalize_or_zero())));
    discs.retain(|&(at, radius)| {
        rect(step.space.world).inset(f64::from(radius)).contains(crate::stage::space::widen(at))
    });
    discs.sort_by(|one, other| other.1.total_cmp(&one.1));
    let mut kept: Vec<(Vec2, f32)> = Vec::new();
    for (at, radius) in discs {
        if kept.iter().all(|other| other.0.distance(at) + radius > other.1 + SLACK * spacing as f32 * 4.0) {
            kept.push((at, radius));
        }
    }
    kept
}
