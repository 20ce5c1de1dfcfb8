//! Puffs shoulder each other aside, and big ones feed on the small ones that they crowd. So a mass coarsens as it
//! ages, into a few big forms with small ones on their rims, and what dies has room to be read.

use glam::Vec2;

use super::Part;
use crate::gas::marker::Role;
use crate::gas::steering::Held;
use crate::gas::step::{Parcel, Step};
use crate::geom::ease::{approach, smoothstep_between};
use crate::numerics::neighbours::Neighbours;

/// Two puffs part until their centres are this much of their two radii apart, at this rate each second.
const ROOM: f32 = 0.62;
const STIFFNESS: f32 = 3.0;
/// A puff is smothered by a bigger one from this much of their two radii apart, and fully at this.
const SMOTHERING: [f32; 2] = [0.5, 0.22];
/// The same while it is dying.
const SMOTHERING_WORN: [f32; 2] = [0.85, 0.45];
/// One that is fully smothered shrinks at this rate each second, and the other gains this much of the area.
const SHRINKING: f32 = 3.2;
const GAIN: f32 = 0.08;
/// A big puff carries the small ones on its rim round with it, at this much of its roll.
const CARRYING: f32 = 0.75;
/// A puff is loose from the first of these many of two radii from any other of its own size, and wholly at the second.
const LOOSE: [f32; 2] = [0.6, 1.0];
/// It becomes so at this rate, each second.
const LOOSENING: f32 = 8.0;
/// In a crush a puff feels only so many others.
const MOST_FELT: usize = 96;

struct Member {
    index: usize,
    material: u8,
    at: Vec2,
    radius: f32,
    wear: f32,
    spin: f32,
    /// How far the crowd acts on it.
    settled: f32,
}

impl Member {
    /// The rate at which it gives way to another at this distance, each second.
    fn yielding(&self, other: &Self, distance: f32) -> f32 {
        let apart = distance / (self.radius + other.radius);
        let [whole, worn] = [SMOTHERING, SMOTHERING_WORN].map(|[from, to]| smoothstep_between(from, to, apart));
        let [own, its] = [self, other].map(|member| member.radius * (1.0 - 0.6 * member.wear));
        let dying = smoothstep_between(0.15, 0.5, self.wear);
        let outweighed = smoothstep_between(0.45, 0.6, its / (own + its) + 0.04 * dying);
        SHRINKING * outweighed * (whole * self.settled).max(worn * dying)
    }
}

/// Adds to each puff's `push`, tells it how `loose` it is, and changes its radius.
pub fn jostle(parcels: &mut [Parcel], step: &Step) {
    let member = |(index, Parcel { marker, held, .. }): (usize, &Parcel)| {
        let Role::Billow(Part::Puff(puff)) = &marker.role else { return None };
        let (radius, wear, settled) = (marker.radius * puff.swollen(marker), puff.wear(marker), puff.settled(marker));
        let is_free = radius > 0.0 && !matches!(held, Held::Stroke { .. });
        (is_free && puff.blaze.is_none()).then_some(Member {
            index,
            material: marker.material,
            at: marker.position,
            radius,
            wear,
            spin: puff.spin,
            settled,
        })
    };
    let members = Vec::from_iter(parcels.iter().enumerate().filter_map(member));
    let Some(widest) = members.iter().map(|member| member.radius).reduce(f32::max) else { return };
    let neighbours = Neighbours::new(members.iter().map(|member| member.at), 2.0 * widest);
    for (own, member) in members.iter().enumerate() {
        let (marker, area) = (&mut parcels[member.index].marker, member.radius * member.radius);
        let (mut push, mut carried, mut loss, mut gain, mut loose) = (Vec2::ZERO, Vec2::ZERO, 0.0, 0.0, 1.0);
        neighbours.around(own, member.at, MOST_FELT, marker.id, |other, way| {
            let (other, distance) = (&members[other], way.length());
            if other.material == member.material && distance < member.radius + other.radius {
                let (overlap, its) = (ROOM * (member.radius + other.radius) - distance, other.radius * other.radius);
                push -= way.normalize_or_zero() * (overlap.max(0.0) * its / (its + area));
                let (apart, ratio) = (distance / (member.radius + other.radius), other.radius / member.radius);
                let touch = smoothstep_between(LOOSE[1], LOOSE[0], apart) * (1.0 - other.wear);
                carried -= way.perp() * (CARRYING * other.spin * touch * smoothstep_between(1.1, 1.8, ratio));
                loose *= 1.0 - touch * smoothstep_between(0.3, 1.6, ratio);
                loss += member.yielding(other, distance);
                gain += GAIN * other.yielding(member, distance) * (1.0 - other.wear) * its / area;
            }
        });
        if let Role::Billow(Part::Puff(mut puff)) = marker.role {
            let loosening = (loose * member.settled.sqrt() - puff.loose) * approach(LOOSENING, step.stage.dt);
            let push = STIFFNESS * push.clamp_length_max(member.radius) + carried.clamp_length_max(4.0 * member.radius);
            (puff.push, puff.loose) = (puff.push + push * (member.settled / marker.scale), puff.loose + loosening);
            let gain = gain.min(1.0) * puff.room_to_grow(marker) * (1.0 - member.wear);
            marker.radius *= 1.0 + gain * step.stage.dt - approach(loss.min(1.5 * SHRINKING), step.stage.dt);
            marker.role = Role::Billow(Part::Puff(puff));
        }
    }
}
