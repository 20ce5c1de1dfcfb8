//! What a passing solid does to smoke. The grid's own wake is narrow and keeps up with the solid, where an animator draws
//! broad curls that are left behind. So each flank sheds eddies, as vortex particles (after Selle, Rasmussen and Fedkiw
//! 2005), which wind up whatever is near. Puffs are too big to show that, so an eddy tears a streamer from them.

use std::collections::BTreeSet;

use glam::{FloatExt, Vec2};
use serde::{Deserialize, Serialize};

use super::{Knot, Part, Puff, Tint, between, lift, solids};
use crate::gas::marker::{Marker, Role};
use crate::gas::steering::Held;
use crate::gas::step::{Emitted, Parcel, Step};
use crate::geom::ease::{approach, smoothstep_between as ease};
use crate::geom::random;
use crate::stage::burst::towards;
use crate::stage::solid::Solid;

/// A solid sheds eddies from the first of these speeds, and strong ones at the second, in pixels a second.
const SPEEDS: [f64; 2] = [120.0, 700.0];
/// An eddy's radius is this much of the solid's breadth, within these pixels. Smoke within that of the solid sets one off.
const SIZE: (f32, [f64; 2]) = (0.45, [80.0, 130.0]);
/// Those of one hand are at least this many radii apart, and there are no more than this many.
const APART: f32 = 2.7;
const MOST: usize = 48;
/// It starts to turn at these radians a second if it is weak and if it is strong, and lasts between these seconds.
const SPIN: [f32; 2] = [7.0, 14.0];
const LIFE: [f32; 2] = [1.5, 2.0];
/// It is thrown after the solid at this many radii a second if it is strong, and slows at this rate.
const THROW: f32 = 9.5;
const DRAG: f32 = 2.2;
/// It has wholly in its hold what is within the first of these radii, and nothing beyond the second.
const HOLD: [f32; 2] = [1.0, 2.7];
/// It has only this much of that hold on a puff, which ages this much faster for it.
const PUFF_HOLD: f32 = 0.75;
const HASTE: f32 = 1.2;
/// A streamer has this many knots, this many of its scales apart, and lies between these radii from its eddy.
const KNOTS: u8 = 25;
const SPACING: f32 = 0.45;
const STREAMER: [f32; 2] = [0.3, 1.5];
/// It starts out wound by this many radians, and its tail and its head take these seconds to swell.
const WOUND: f32 = 2.8;
const UNROLLING: [f32; 2] = [0.12, 0.45];
/// Its half-width in those radii.
const WIDTH: [f32; 2] = [0.11, 0.15];

/// Its marker is never drawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Eddy {
    /// In radians a second, as it started.
    spin: f32,
    /// In radii a second.
    throw: Vec2,
    has_streamer: bool,
}

/// What eddies do to one marker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Swirl {
    /// In its scales a second.
    velocity: Vec2,
    /// From 0 to 1, how far it goes with them and not with the air.
    pub(super) hold: f32,
    pub(super) turning: f32,
}

impl Swirl {
    /// The velocity of a marker that would otherwise be `free`.
    pub(super) fn carry(&self, marker: &Marker, free: Vec2) -> Vec2 {
        free.lerp(self.velocity * marker.scale, self.hold)
    }

    /// `hand` is 0 for all but a streamer.
    fn of(marker: &Marker, hand: f32, eddies: &[(Marker, Eddy)], step: &Step) -> Self {
        let (mut all, mut weights) = (Self::default(), 0.0);
        // A streamer winds only round eddies of its own hand.
        let is_felt = |(centre, eddy): &&(Marker, Eddy)| centre.material == marker.material && hand * eddy.spin >= 0.0;
        for (centre, eddy) in eddies.iter().filter(is_felt) {
            let (offset, spent) = (marker.position - centre.position, centre.age / centre.life);
            let out = offset.length() / centre.radius;
            let (reach, onset) = if hand != 0.0 { (1.5, 1.0) } else { (1.0, ease(0.0, 0.05, spent)) };
            let hold = ease(HOLD[1], HOLD[0], out / reach) * onset * ease(1.0, 0.7, spent);
            // The nearest has its way, or neighbours would undo each other's curls.
            let weight = hold / (0.1 + out * out).powi(2);
            let turning = eddy.spin * (1.0 - spent).powi(2) / (1.0 + 1.3 * out * out);
            // The chord of the turn, so that it is not flung outwards.
            let round = (offset.perp() - offset * (0.5 * turning * step.stage.dt)) * turning;
            all.velocity += (centre.velocity + round) * (weight / marker.scale);
            (all.turning, all.hold, weights) = (all.turning + turning * weight, all.hold.max(hold), weights + weight);
        }
        let share = if weights > f32::EPSILON { weights.recip() } else { return Self::default() };
        Self { velocity: all.velocity * share, turning: all.turning * share, ..all }
    }
}

impl Eddy {
    pub(super) fn velocity(&self, marker: &Marker, step: &Step) -> Vec2 {
        let throw = self.throw * marker.radius * (1.0 - approach(DRAG, marker.age));
        step.air.wind() + throw + 0.4 * lift(marker.material, marker.radius, step)
    }

    /// The one that a solid would shed on the flank where this smoke is.
    fn shed(solid: &Solid, smoke: &Marker, step: &Step) -> Option<(Marker, Self)> {
        let ([slow, fast], [least, most]) =
            (SPEEDS.map(|it| step.space.length(it)), SIZE.1.map(|it| step.space.length(it)));
        let (normal, distance) = solids::nearest_on(solid, smoke.position, least).filter(|near| near.1 < least)?;
        let foot = smoke.position - normal * distance;
        let (way, speed) = (solid.travel(foot) / step.stage.dt).normalize_and_length();
        if speed < slow || !(-0.6..0.2).contains(&way.dot(normal)) {
            return None;
        }
        let (strength, hand) = (ease(slow, fast, speed), way.perp_dot(normal).signum());
        let key = random::mix(smoke.id, step.stage.time.to_bits());
        let breadth = (solid.reach[1] - solid.reach[0]).dot(way.perp().abs());
        let radius = (SIZE.0 * breadth).clamp(least, most) * between([0.7, 1.1], key, 0);
        let throw = (way + 0.1 * normal) * (THROW * strength * between([0.7, 1.1], key, 1));
        let eddy = Self { spin: hand * SPIN[0].lerp(SPIN[1], strength), throw, has_streamer: false };
        let marker = Marker {
            position: solids::walk(smoke.position, foot + (0.6 * normal - 0.55 * way) * radius, step),
            radius,
            scale: radius,
            life: between(LIFE, key, 2),
            trail: smoke.trail,
            ..Marker::new(key, 0, smoke.material, Role::Billow(Part::Eddy(eddy)))
        };
        Some((marker, eddy))
    }

    /// Only a young one can, and only from thick smoke that lies where its streamer's tail would.
    fn can_tear(&self, eddy: &Marker, marker: &Marker, puff: &Puff) -> bool {
        let is_thick = puff.tint == Tint::Smoke && puff.wear(marker) < 0.5 && marker.radius > 0.25 * eddy.radius;
        let tail = eddy.position - self.throw.normalize_or(Vec2::X) * (0.8 * STREAMER[1] * eddy.radius);
        let is_near = tail.distance(marker.position) < marker.radius + 0.3 * eddy.radius;
        is_thick && is_near && eddy.material == marker.material && eddy.age < 0.2 * eddy.life
    }

    fn streamer(&self, eddy: &Marker, step: &Step, emitted: &mut Emitted) {
        let (key, last, life) = (random::mix(eddy.id, 1), f32::from(KNOTS - 1), 0.85 * (eddy.life - eddy.age));
        let (hand, behind) = (self.spin.signum(), -self.throw.normalize_or(Vec2::X) * eddy.radius);
        let length = libm::hypotf(STREAMER[1] - STREAMER[0], 0.5 * (STREAMER[0] + STREAMER[1]) * WOUND) * eddy.radius;
        emitted.parcels.extend((0..KNOTS).map(|index| {
            let t = f32::from(index) / last;
            let knot = Knot::streamer(f32::from(index) * SPACING, UNROLLING[1].lerp(UNROLLING[0], t), life, hand);
            let offset =
                towards(hand * WOUND * (1.0 - t) * (1.0 - 0.5 * t)).rotate(behind) * STREAMER[0].lerp(STREAMER[1], t);
            Parcel::from(Marker {
                position: solids::walk(eddy.position, eddy.position + offset, step),
                radius: eddy.radius * between(WIDTH, key, 0),
                scale: length / (last * SPACING),
                life,
                trail: eddy.trail,
                ..Marker::new(key, index.into(), eddy.material, Role::Billow(Part::Knot(knot)))
            })
        }));
    }
}

/// Sheds eddies, and tells each puff and knot of its `Swirl`.
pub fn stir(parcels: &mut [Parcel], step: &Step, emitted: &mut Emitted) {
    let eddy = |parcel: &Parcel| match parcel.marker.role {
        Role::Billow(Part::Eddy(eddy)) => Some((parcel.marker, eddy)),
        _ => None,
    };
    let mut eddies = Vec::from_iter(parcels.iter().filter_map(eddy));
    let (old, mut torn) = (eddies.len(), BTreeSet::new());
    for Parcel { marker, held, .. } in parcels.iter_mut() {
        let (Role::Billow(mut part), is_free) = (marker.role, !matches!(held, Held::Stroke { .. })) else { continue };
        match &mut part {
            Part::Knot(knot) => knot.swirl = Swirl::of(marker, knot.hand, &eddies, step),
            Part::Puff(puff) => {
                puff.swirl = Swirl::of(marker, 0.0, &eddies, step);
                puff.swirl.hold *= if is_free { PUFF_HOLD * puff.settled(marker) } else { 0.0 };
                puff.hasten(marker, HASTE * puff.swirl.hold * step.stage.dt);
                let tears = |(centre, eddy): &(Marker, Eddy)| eddy.can_tear(centre, marker, puff);
                torn.extend(eddies.iter().filter(|eddy| tears(eddy)).map(|eddy| eddy.0.id));
            }
            Part::Spout(_) | Part::Eddy(_) => continue,
        }
        marker.role = Role::Billow(part);
        if !is_free || matches!(part, Part::Knot(knot) if knot.is_streamer()) {
            continue;
        }
        for (new, own) in step.stage.obstacles.moving.iter().filter_map(|solid| Eddy::shed(solid, marker, step)) {
            let is_rival = |(other, its): &(Marker, Eddy)| {
                let is_alike = other.material == new.material && its.spin * own.spin > 0.0;
                is_alike && other.position.distance(new.position) < APART * new.radius
            };
            if eddies.len() < MOST && !eddies.iter().any(is_rival) {
                eddies.push((new, own));
            }
        }
    }
    for Parcel { marker, .. } in parcels.iter_mut().filter(|parcel| torn.contains(&parcel.marker.id)) {
        if let Role::Billow(Part::Eddy(eddy @ Eddy { has_streamer: false, .. })) = marker.role {
            eddy.streamer(marker, step, emitted);
            marker.role = Role::Billow(Part::Eddy(Eddy { has_streamer: true, ..eddy }));
        }
    }
    emitted.parcels.extend(eddies[old..].iter().map(|&(marker, _)| Parcel::from(marker)));
}
