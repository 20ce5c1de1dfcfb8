//! Smoke and fire wear away as they do of themselves, only sooner: puffs shred, ribbons part, and flames burn down.

use std::f32::consts::TAU;

use crate::gas::flames::Kind;
use crate::gas::{Marker, Role, billows};
use crate::geom::random;
use crate::look::tuning::settings;
use crate::scene::Scene;

settings! {
    /// Amounts are of the dissolve, from 0 to 1.
    WEAR: WearSettings {
        /// A shape wears away over this amount, from a random one that leaves it time to.
        span: f32 = 0.7,
        /// That of a bed, which is always being renewed, and of an ember, as shares of the latest.
        bed: f32 = 0.0,
        ember: f32 = 1.0,
        /// Along a chain it comes in waves: so many on a tongue, and so many for each scale of a ribbon.
        waves: [f32; 2] = [1.3, 0.09],
        /// The share of the rest of its life that a flame loses as it wears away.
        burning: f32 = 0.65,
    }
}

/// Wears away `amount` of the markers. Each wears by its shape and its place in that, so the pattern rides with them.
pub fn wear(markers: &mut [Marker], scene: &Scene, amount: f32) {
    let key = random::mix(scene.world.seed, random::hash_bytes(b"dissolve"));
    for marker in markers {
        let own = random::unit(key, marker.shape);
        let wavy =
            |waves: f32| 0.5 * own + 0.25 + 0.25 * libm::sinf(TAU * (waves / scene.notes.hole_size as f32 + 7.0 * own));
        let lateness = match marker.role {
            Role::Tracer => {
                marker.weight *= f32::from(amount <= own);
                continue;
            }
            Role::Flame(part) => match part.kind {
                Kind::Gap => continue,
                Kind::Bed => WEAR.bed,
                Kind::Ember => WEAR.ember,
                Kind::Fuel => random::unit(key, marker.id),
                _ => wavy(WEAR.waves[0] * part.along),
            },
            Role::Billow(billows::Part::Knot(knot)) => wavy(WEAR.waves[1] * knot.along),
            _ => own,
        };
        let from = lateness * (1.0 - WEAR.span);
        let worn = ((amount - from) / WEAR.span).clamp(amount.floor(), 1.0);
        marker.weight *= 1.0 - worn * worn.sqrt();
        if matches!(marker.role, Role::Flame(part) if !matches!(part.kind, Kind::Bed | Kind::Fuel | Kind::Ember)) {
            marker.life -= WEAR.burning * worn * (marker.life - marker.age);
        }
    }
}
