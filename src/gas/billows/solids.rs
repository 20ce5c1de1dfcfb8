//! Puffs have width, so they meet solids and sinks before their centres do.

use std::f32::consts::TAU;

use glam::Vec2;

use super::Puff;
use crate::gas::marker::Marker;
use crate::gas::step::Step;
use crate::geom::ease::approach;
use crate::stage::barriers::Barriers;
use crate::stage::burst::towards;
use crate::stage::sdf::BAND;
use crate::stage::solid::Solid;

/// A solid pushes a puff's centre out to this many radii, at this rate each second.
const STAND_OFF: f32 = 0.7;
const STIFFNESS: f32 = 12.0;
/// The rate at which a puff flattens on a solid, and fills out again, each second.
const YIELDING: f32 = 40.0;
/// A sink can take all of a puff in this many seconds, and starts on it this many radii away.
const GULP: f32 = 0.15;
const SINK_REACH: f32 = 0.8;
/// A solid knows its distance only so far out. Beyond that it is sought along this many rays.
const KNOWN: f32 = 0.8 * BAND;
const RAYS: u8 = 12;

/// Flattens a puff on the nearest solid or wall, and gives the push that it gets back, in scales a second.
pub fn press(puff: &mut Puff, marker: &Marker, step: &Step) -> Vec2 {
    let radius = marker.radius * puff.swollen(marker);
    let reach = Puff::REACH * radius;
    let (normal, distance) = surface(marker.position, reach, step).unwrap_or((Vec2::ZERO, reach));
    let pressed = normal * (1.0 - distance / reach.max(f32::EPSILON)).min(1.0);
    puff.pressed = puff.pressed.lerp(pressed, approach(YIELDING, step.stage.dt));
    if pressed != Vec2::ZERO {
        // A circle is this far from the ends of a tangent.
        let (foot, half) = (marker.position - normal * distance, radius.clamp(1.0, KNOWN));
        let sags = [-half, half].map(|side| step.clearance(foot + normal.perp() * side).0.clamp(0.0, 0.4 * half));
        let sag = sags[0].min(sags[1]);
        puff.bend +=
            (2.0 * sag / (half * half - sag * sag) * marker.scale - puff.bend) * approach(STIFFNESS, step.stage.dt);
    }
    normal * (STIFFNESS * (STAND_OFF * radius - distance).max(0.0) / marker.scale)
}

/// The normal of the nearest solid or wall within `reach`, and the distance to it.
pub fn surface(at: Vec2, reach: f32, step: &Step) -> Option<(Vec2, f32)> {
    let [low, high] = step.space.walls;
    let (above, below) = (at - low, high - at);
    let walls = [(Vec2::X, above.x), (Vec2::Y, above.y), (Vec2::NEG_X, below.x), (Vec2::NEG_Y, below.y)];
    let all = walls.into_iter().chain(nearest(&step.stage.obstacles, at, reach));
    all.filter(|&(_, distance)| distance < reach).min_by(|one, other| one.1.total_cmp(&other.1))
}

/// As far from one place towards another as solids and walls allow.
pub fn walk(from: Vec2, to: Vec2, step: &Step) -> Vec2 {
    let to = step.stage.obstacles.stop(from, to);
    to.clamp(step.space.walls[0], step.space.walls[1])
}

/// Narrows a marker as it nears a sink, or to nothing if it `is_sunk`. Tells whether it has just reached one.
pub fn swallow(marker: &mut Marker, is_sunk: bool, step: &Step) -> bool {
    let (sinks, dt, at) = (&step.stage.sinks, step.stage.dt, marker.position);
    if sinks.is_empty() && !is_sunk {
        return false;
    }
    let near = nearest(sinks, at, SINK_REACH * marker.radius).map(|(_, distance)| distance / SINK_REACH);
    let room = if is_sunk { 0.0 } else { near.fold(marker.radius, f32::min) };
    marker.radius = room.max(marker.radius - marker.radius.max(0.5 * marker.scale) * 1.5 * dt / GULP).max(0.0);
    sinks.iter().any(|sink| sink.sweep(at - marker.velocity * dt, at).is_some())
}

fn nearest(barriers: &Barriers, at: Vec2, reach: f32) -> impl Iterator<Item = (Vec2, f32)> {
    barriers.iter().filter_map(move |solid| nearest_on(solid, at, reach))
}

/// The normal at the nearest point of a solid that may be within `reach`, and the distance to it.
pub fn nearest_on(solid: &Solid, at: Vec2, reach: f32) -> Option<(Vec2, f32)> {
    if at.clamp(solid.reach[0], solid.reach[1]).distance(at) >= reach {
        return None;
    }
    let distance = solid.distance(at);
    if distance < KNOWN {
        return Some((solid.normal(at), distance));
    }
    let rays = (0..RAYS).map(|ray| towards(TAU * f32::from(ray) / f32::from(RAYS)));
    let mut probes = (1..=(reach / KNOWN) as u32)
        .flat_map(|stride| rays.clone().map(move |ray| at + ray * (stride as f32 * KNOWN)))
        .filter(|&probe| solid.distance(probe) < KNOWN);
    let foot = |probe: Vec2| probe - solid.normal(probe) * solid.distance(probe);
    // Each foot slides along the surface towards the nearest point.
    let slid = |probe| (0..6).fold(foot(probe), |last, _| foot(last + (at - last).clamp_length_max(KNOWN)));
    let first = slid(probes.next()?);
    let feet = probes.take(usize::from(RAYS)).map(slid);
    let best = feet.fold(first, |best, foot| if foot.distance(at) < best.distance(at) { foot } else { best });
    Some((at - best).normalize_and_length())
}
