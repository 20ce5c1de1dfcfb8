//! Keeps flames from showing through solids, and has sinks swallow them.

use std::collections::HashMap;

use glam::Vec2;

use super::burner::Fuel;
use super::{Kind, Part, motion};
use crate::gas::steering::Held;
use crate::gas::step::{Parcel, Step};
use crate::geom::ease::{approach, smoothstep, smoothstep_between};
use crate::geom::sites::extent;
use crate::stage::barriers::Barriers;
use crate::stage::solid::from_edge;

/// Edges are searched in bundles of this many.
const BUNDLE: usize = 12;
/// Solids are seen from this many scales away, and a sink wears a flame away over this many.
const SIGHT: f32 = 3.0;
const SUCTION: f32 = 0.7;
/// A flame may reach this many cells into a solid, which the thinnest hides.
const OVERLAP: f32 = 0.5;
/// A fresh flame stands off from a solid by this share of its radius, and comes to that at this rate each second.
const STAND_OFF: f32 = 0.85;
const REPULSION: f32 = 30.0;
/// For this many beats a flame is part of its bed, which may lie behind a solid.
const BEDDED: f32 = 0.9;
/// A whip's burner splashes within this many scales of a solid, if the cosine of its angle to the normal is over this.
/// It goes on at so many scales a second, for so many seconds.
const SPLASHING: [f32; 2] = [1.0, 0.7];
const SPLASH: [f32; 2] = [1.0, 0.2];
/// A chain tears where two of its markers are between so many scales apart, and burns this many times as fast there.
const TEARING: [f32; 2] = [2.0, 4.0];
const QUENCHING: f32 = 8.0;

/// The straight pieces of some outlines, each with its half-thickness, and a box round each bundle of them.
struct Edges {
    edges: Vec<([Vec2; 2], f32)>,
    boxes: Vec<(Vec2, Vec2)>,
}

impl Edges {
    fn of(barriers: &Barriers) -> Self {
        let edges = Vec::from_iter(barriers.at_end().iter().flat_map(|solid| solid.edges()));
        let corners = |&([a, b], radius): &([Vec2; 2], f32)| [a.min(b) - radius, a.max(b) + radius];
        let boxes = edges.chunks(BUNDLE).map(|bundle| extent(bundle.iter().flat_map(corners))).collect();
        Self { edges, boxes }
    }

    /// The distance from `at` to the nearest, and the way from it, if that is within `reach`.
    fn nearest(&self, at: Vec2, mut reach: f32) -> Option<(f32, Vec2)> {
        let mut found = None;
        for (bundle, &(low, high)) in self.edges.chunks(BUNDLE).zip(&self.boxes) {
            if at.distance(at.clamp(low, high)) > reach {
                continue;
            }
            for &(ends, radius) in bundle {
                let away = from_edge(ends, at);
                if away.length() - radius < reach {
                    reach = (away.length() - radius).max(0.0);
                    found = Some((reach, away.normalize_or_zero()));
                }
            }
        }
        found
    }
}

pub fn step(flames: &mut [&mut Parcel], step: &Step) {
    if flames.is_empty() {
        return;
    }
    let (solids, sinks) = (Edges::of(&step.stage.obstacles), Edges::of(&step.stage.sinks));
    for parcel in flames.iter_mut() {
        splash(parcel, &solids, step);
        let clearance = keep_clear(parcel, &solids, step).min(swallow(parcel, &sinks, step)) / parcel.marker.scale;
        parcel.alter(|part| part.clearance = clearance.min(Part::AMPLE_CLEARANCE));
    }
    tear(flames, step);
}

/// Takes a burner off a stroke that is about to carry it into a solid.
fn splash(parcel: &mut Parcel, solids: &Edges, step: &Step) {
    let (Fuel::Carried | Fuel::Head, Some((guide, place))) = (parcel.flight.fuel, parcel.held.place(step)) else {
        return;
    };
    let (marker, tangent) = (&mut parcel.marker, guide.profile.centreline.frame(place).1);
    let near = solids.nearest(marker.position, SPLASHING[0] * marker.scale + guide.speed * step.stage.dt);
    if let Some((distance, normal)) = near.filter(|(_, normal)| -normal.dot(tangent) > SPLASHING[1]) {
        marker.position -= normal * (distance - SPLASHING[0] * marker.scale).max(0.0);
        marker.life = marker.age + SPLASH[1];
        (parcel.flight.fuel, parcel.flight.thrown) = (Fuel::Splash, -normal * SPLASH[0] * marker.scale);
        parcel.held = Held::Shed { key: guide.key };
    }
}

/// Moves a flame out from a solid, and turns its throw along it. Returns the most that its radius may be.
fn keep_clear(parcel: &mut Parcel, solids: &Edges, step: &Step) -> f32 {
    let marker = &parcel.marker;
    let part = Part::of(marker).filter(|part| !matches!(part.kind, Kind::Bed | Kind::Burner | Kind::Gap));
    let (Some(&part), Some((distance, normal))) = (part, solids.nearest(marker.position, SIGHT * marker.scale)) else {
        return f32::MAX;
    };
    let climb = motion::climb(parcel, step);
    let (marker, flight) = (&mut parcel.marker, &mut parcel.flight);
    let freedom = if part.kind == Kind::Fuel { 1.0 } else { smoothstep(flight.clock / BEDDED) };
    let lack = STAND_OFF * marker.radius * (1.0 - 0.55 * part.burnt(marker)) - distance;
    if lack > 0.0 && part.kind != Kind::Fuel {
        let shove = normal * lack * freedom * approach(REPULSION, step.stage.dt);
        marker.position += shove;
        // What it loses towards the solid, it gains along it.
        let (along, own) = (normal.perp(), climb + flight.thrown);
        let way =
            (climb.normalize_or_zero() + own.normalize_or_zero() + flight.side * flight.sway.lane.signum()).dot(along);
        let turned = along * way.signum() * own.length();
        let blocked = -own.normalize_or_zero().dot(normal).min(0.0);
        flight.thrown += (turned - own) * freedom * blocked.sqrt() * approach(REPULSION, step.stage.dt);
    }
    distance + OVERLAP + (1.0 - freedom) * marker.radius
}

/// Ends a flame that has entered a sink. Returns the most that its radius may be, which is 0 by then.
fn swallow(parcel: &mut Parcel, sinks: &Edges, step: &Step) -> f32 {
    let (is_burner, marker) = (parcel.is_burner(), &mut parcel.marker);
    let from = marker.position - marker.velocity * step.stage.dt.min(marker.age);
    if step.stage.sinks.iter().any(|sink| sink.sweep(from, marker.position).is_some()) {
        // It stays, so that its chain keeps its shape.
        marker.weight = 0.0;
        if is_burner {
            marker.life = 0.0;
        }
    }
    let distance = sinks.nearest(marker.position, SIGHT * marker.scale).map_or(f32::MAX, |(distance, _)| distance);
    marker.weight = marker.weight.min(smoothstep(distance / (SUCTION * marker.scale)));
    distance
}

/// Burns a chain through where the air has pulled it apart, as it does round both ends of a roof.
fn tear(flames: &mut [&mut Parcel], step: &Step) {
    let mut latest = HashMap::new();
    for index in 0..flames.len() {
        if flames[index].kind() == Some(Kind::Fuel) {
            continue;
        }
        let Some(before) = latest.insert(flames[index].marker.shape, index) else { continue };
        let [one, other] = [before, index].map(|index| flames[index].marker);
        let strain = smoothstep_between(TEARING[0], TEARING[1], one.position.distance(other.position) / one.scale);
        for index in [before, index].into_iter().filter(|_| strain > 0.0) {
            if flames[index].held.guide(step).is_none() {
                flames[index].marker.life -= QUENCHING * strain * step.stage.dt;
            }
        }
    }
}
