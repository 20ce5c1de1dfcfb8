//! Puffs shade one another, so that a mass has a lit side and a dark one.

use glam::Vec2;

use crate::geom::ease::smoothstep_between;
use crate::numerics::neighbours::Neighbours;

/// A puff casts shade this many of its radii away from the light.
const CAST: f32 = 2.4;

/// How deep each disc lies in the shade of the others, from 0 to 1.
pub fn gloom(discs: &[(Vec2, f32)], light: Vec2) -> Vec<f32> {
    let widest = discs.iter().map(|disc| disc.1).fold(1.0, f32::max);
    let neighbours = Neighbours::new(discs.iter().map(|disc| disc.0), CAST * widest);
    let gloom = |&(at, own): &(Vec2, f32)| {
        let sunward = (light - at).normalize_or_zero();
        let cast = |(other, radius): (Vec2, f32)| {
            let (ahead, aside) = ((other - at).dot(sunward), (other - at).perp_dot(sunward).abs());
            let along = smoothstep_between(0.0, 0.7 * radius, ahead)
                * smoothstep_between(CAST * radius, radius, other.distance(at));
            along * smoothstep_between(1.2 * radius, 0.3 * radius, aside) * radius * radius
                / (radius * radius + own * own)
        };
        let casters = neighbours.within(at).map(|other| discs[other]).filter(|disc| disc.1 > 0.0);
        1.0 - casters.map(|disc| 1.0 - cast(disc)).product::<f32>()
    };
    discs.iter().map(gloom).collect()
}
