//! Keeps what is drawn round a marker on its own side of solids.

use glam::Vec2;

use crate::gas::billows::{Puff, solids};
use crate::gas::marker::Marker;
use crate::gas::step::Step;

/// A lump looks this many radii out for a second solid, since its shreds lie beyond its body.
const LOOKOUT: f32 = 2.0;
/// A spark looks this many scales ahead and behind.
const SIGHT: f32 = 4.0;
/// The shortest step of a look, in cells.
const STRIDE: f32 = 0.35;

/// Flattens a lump on the nearest solid at once, since it grows too fast to yield gradually as other puffs do. It is so
/// large that it often meets a second as well, in a corner or a passage.
pub fn confine(puff: &mut Puff, marker: &Marker, step: &Step) {
    let (at, radius) = (marker.position, marker.radius * puff.swollen(marker));
    let nearest = solids::surface(at, Puff::REACH * radius, step);
    puff.pressed = nearest
        .map_or(Vec2::ZERO, |(normal, distance)| normal * (1.0 - distance / (Puff::REACH * radius).max(1e-3)).min(1.0));
    let ways = nearest.into_iter().flat_map(|(normal, _)| [normal, normal.perp(), -normal.perp()]);
    let met = ways.filter_map(|way| {
        let hit = at + way * room(at, way, LOOKOUT * radius, step)?;
        let normal = step.clearance(hit).1;
        (normal.dot(way) < -0.5).then(|| (normal, (at - hit).dot(normal).max(1e-3)))
    });
    if let Some(blaze) = &mut puff.blaze {
        let second = met.min_by(|one, other| one.1.total_cmp(&other.1));
        blaze.cornered = second.map_or(Vec2::ZERO, |(normal, distance)| normal * (marker.scale / distance));
    }
}

/// A marker's scale over the distance to a solid straight ahead of it, and to one behind. Each is 0 in the open.
pub fn nearness(marker: &Marker, step: &Step) -> [f32; 2] {
    let way = marker.velocity.normalize_or_zero();
    [way, -way].map(|way| {
        room(marker.position, way, SIGHT * marker.scale, step).map_or(0.0, |room| marker.scale / room.max(1e-3))
    })
}

/// How far it is along `way` to a solid, if there is one within `reach`. A sweep would slide on along it.
fn room(at: Vec2, way: Vec2, reach: f32, step: &Step) -> Option<f32> {
    let mut gone = 0.0;
    while gone < reach && step.space.contains(at + way * gone) {
        let clearance = step.clearance(at + way * gone).0;
        if clearance <= 0.0 {
            return Some((gone + clearance).max(0.0));
        }
        gone += clearance.max(STRIDE);
    }
    None
}
