//! What liquid does to gas: it puts flames out, swallows smoke, gives steam and stirs the air.
//!
//! Still liquid acts only on what is in it, so a fire can stand at a pool's edge. Moving liquid acts by how much of it
//! passes, so a thin, fast spray counts for as much as a slow pour.

mod source;
#[cfg(test)]
mod tests;

use glam::{FloatExt, Vec2};

use super::air::Inflow;
use super::billows::{self, NewPuff, Tint, between};
use super::blast;
use super::flames::{self, Kind};
use super::marker::{Marker, Role};
use super::steering::Held;
use super::step::{Emitted, Parcel, Step};
use crate::geom::ease::smoothstep_between;
use crate::geom::random;
pub use source::Soakings;

const SALT: u64 = 0x6869_7373;
/// A place is under liquid between these fills.
const SUBMERGED: [f32; 2] = [0.45, 0.85];
/// The weight that a flame loses each second under liquid, and that smoke does.
const DROWNING: [f32; 2] = [24.0, 5.0];
/// A flame is put out by as much liquid as would make a sheet this many of its scales thick.
const DOSE: f32 = 0.2;
/// Spray beats it down, but spares its root: about so many seconds of it. Otherwise a bed would be left bare.
const ROOTED: f32 = 0.3;
/// It feels spray this many radii round it.
const FEELERS: f32 = 0.6;
/// Liquid that is slower than the first of these, in pixels a second, is still. From the second it is spray.
const SPRAYING: [f64; 2] = [80.0, 240.0];
/// The share of a flame's markers that leave a puff of steam, and how far it is put out as each does.
const STEAMING: f32 = 0.6;
const HISSING: [f32; 2] = [0.3, 0.95];
/// For the least puff and the largest: its radius in scales, and its seconds.
const STEAM_RADIUS: [f32; 2] = [0.45, 1.2];
const STEAM_LIFE: [f32; 2] = [0.7, 1.6];
/// It is thrown up, and aside, at so many scales a second.
const STEAM_THROW: [f32; 2] = [7.0, 6.0];
/// The steam of a lump of an explosion, in radii of the fireball.
const BOILING: f32 = 0.24;
/// One tracer in so many has the air round it, for this many cells, take on this much of the liquid's velocity at this
/// rate each second.
const STIRRERS: u64 = 3;
const STIR: [f32; 3] = [2.0, 0.35, 20.0];

pub fn step(parcels: &mut [Parcel], step: &Step, emitted: &mut Emitted) {
    for parcel in parcels.iter_mut().filter(|parcel| !parcel.is_fed()) {
        let marker = &mut parcel.marker;
        let (velocity, fill) = (step.current)(marker.position);
        let (depth, dt) = (submersion(fill), step.stage.dt);
        match marker.role {
            Role::Tracer if marker.id % STIRRERS == 0 && fill > 0.0 => {
                let (at, velocity, grip) =
                    (marker.position, STIR[1] * velocity, STIR[2] * fill * spraying(velocity, step));
                emitted.inflows.push(Inflow {
                    material: marker.material,
                    at,
                    radius: STIR[0],
                    velocity,
                    grip,
                    ..Inflow::default()
                });
            }
            Role::Flame(part) if part.kind != Kind::Bed => {
                let loss =
                    (DROWNING[0] * depth + spray(marker, step) * smoothstep_between(0.0, ROOTED, marker.age)) * dt;
                // Its stroke must not carry the steam off.
                let held = if let Held::Stroke { key, .. } = parcel.held { Held::Shed { key } } else { parcel.held };
                emitted.parcels.extend(flame_steam(marker, &part, loss, step).map(|steam| Parcel { held, ..steam }));
                wear(marker, loss);
            }
            Role::Billow(billows::Part::Puff(puff)) if puff.tint == Tint::Steam => {}
            Role::Billow(billows::Part::Puff(mut puff)) => {
                if let Some(blaze) = puff.blaze.as_mut().filter(|blaze| blaze.heat > 0.0) {
                    blaze.heat = (blaze.heat - spray(marker, step) * dt).max(0.0);
                    if puff.size > 0.5 && hisses(marker, DROWNING[1] * depth * dt) {
                        let scale = BOILING * blaze.breadth * marker.scale;
                        let (fire, outward) = (Marker { scale, ..*marker }, blaze.outward.normalize_or_zero());
                        emitted.parcels.push(steam(marker.id, &fire, scale * puff.size, puff.size, outward, step));
                    }
                }
                marker.role = Role::Billow(billows::Part::Puff(puff));
                wear(marker, DROWNING[1] * depth * dt);
            }
            Role::Billow(billows::Part::Knot(_)) => wear(marker, DROWNING[1] * depth * dt),
            Role::Blast(blast::Part::Spark(_)) => wear(marker, DROWNING[0] * depth * dt),
            _ => {}
        }
    }
}

fn submersion(fill: f32) -> f32 {
    smoothstep_between(SUBMERGED[0], SUBMERGED[1], fill)
}

/// From 0 for liquid that is still to 1.
fn spraying(velocity: Vec2, step: &Step) -> f32 {
    let [still, fast] = SPRAYING.map(|speed| step.space.length(speed));
    smoothstep_between(still, fast, velocity.length())
}

/// How many times in a second the liquid that is passing a marker would put it out.
fn spray(marker: &Marker, step: &Step) -> f32 {
    let flux = |way: Vec2| {
        let (velocity, fill) = (step.current)(marker.position + way * (FEELERS * marker.radius));
        if fill > 0.0 { fill * velocity.length() * spraying(velocity, step) } else { 0.0 }
    };
    let ways = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
    (ways.map(flux).iter().sum::<f32>() / (5.0 * DOSE * marker.scale)).min(0.5 * DROWNING[0])
}

/// It stays, so that its chain keeps its shape.
fn wear(marker: &mut Marker, loss: f32) {
    marker.weight = (marker.weight - loss).max(0.0);
}

/// Whether this `loss` takes a marker past the one weight at which it gives steam.
fn hisses(marker: &Marker, loss: f32) -> bool {
    (marker.weight - loss..marker.weight).contains(&(1.0 - between(HISSING, marker.id, SALT)))
}

fn flame_steam(marker: &Marker, part: &flames::Part, loss: f32, step: &Step) -> Option<Parcel> {
    let (key, is_flame) = (random::mix(marker.id, SALT), !matches!(part.kind, Kind::Gap | Kind::Ember | Kind::Burner));
    let girth = marker.scale.min(1.5 * marker.radius);
    (is_flame && hisses(marker, loss) && random::unit(key, 4) < STEAMING * (1.0 - part.burnt(marker))).then(|| {
        let size = random::unit(key, 5).powi(2);
        steam(
            marker.id,
            marker,
            girth * STEAM_RADIUS[0].lerp(STEAM_RADIUS[1], size),
            0.3 + 0.7 * size,
            Vec2::ZERO,
            step,
        )
    })
}

/// A puff that bursts from where `fire` is. `size` is among its fellows, and it is thrown `outward` as well as up.
fn steam(key: u64, fire: &Marker, radius: f32, size: f32, outward: Vec2, step: &Step) -> Parcel {
    let (key, &Marker { material, position: at, scale, trail, .. }) = (random::mix(key, !SALT), fire);
    let up = step.gas(material).buoyancy.normalize_or(Vec2::NEG_Y);
    let aside = up.perp() * random::signed(key, 6) + 2.0 * outward;
    let velocity = scale * (up * (STEAM_THROW[0] * random::unit(key, 7)) + aside * STEAM_THROW[1]);
    let life = STEAM_LIFE[0].lerp(STEAM_LIFE[1], size) * between([0.85, 1.15], key, 8);
    NewPuff { key, material, tint: Tint::Steam, at, velocity, radius, life }.shaped(|marker, puff| {
        (marker.trail, marker.scale) = (trail, radius / size.max(0.5));
        (puff.size, puff.settle, puff.clockwise) = (size, 0.5 * life, aside.dot(up.perp()) > 0.0);
    })
}
