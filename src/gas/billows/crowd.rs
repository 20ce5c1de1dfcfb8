//! Puffs shoulder each other aside, so that each has room to be read and small ones ride on the rims of big ones.

use glam::Vec2;

use super::Part;
use crate::gas::marker::Role;
use crate::gas::step::Parcel;
use crate::numerics::neighbours::Neighbours;

/// Two puffs part until their centres are this much of their two radii apart, at this rate each second.
const ROOM: f32 = 0.56;
const STIFFNESS: f32 = 3.5;
/// In a crush a puff feels only so many others.
const MOST_FELT: usize = 96;

struct Member {
    index: usize,
    material: u8,
    at: Vec2,
    radius: f32,
}

/// Adds to each puff's `push`.
pub fn part(parcels: &mut [Parcel]) {
    let member = |(index, Parcel { marker, .. }): (usize, &Parcel)| {
        let Role::Billow(Part::Puff(puff)) = &marker.role else { return None };
        let radius = marker.radius * puff.swollen(marker);
        (radius > 0.0).then_some(Member { index, material: marker.material, at: marker.position, radius })
    };
    let members = Vec::from_iter(parcels.iter().enumerate().filter_map(member));
    let Some(widest) = members.iter().map(|member| member.radius).reduce(f32::max) else { return };
    let neighbours = Neighbours::new(members.iter().map(|member| member.at), 2.0 * ROOM * widest);
    for (own, member) in members.iter().enumerate() {
        let (marker, mut push) = (&mut parcels[member.index].marker, Vec2::ZERO);
        neighbours.around(own, member.at, MOST_FELT, marker.id, |other, way| {
            let Member { material, radius, .. } = members[other];
            let overlap = ROOM * (member.radius + radius) - way.length();
            if overlap > 0.0 && material == member.material {
                let share = radius * radius / (radius * radius + member.radius * member.radius);
                push -= way.normalize_or_zero() * (overlap * share);
            }
        });
        if let Role::Billow(Part::Puff(mut puff)) = marker.role {
            puff.push += push.clamp_length_max(member.radius) * (STIFFNESS * puff.settled(marker) / marker.scale);
            marker.role = Role::Billow(Part::Puff(puff));
        }
    }
}
