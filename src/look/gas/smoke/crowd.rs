//! What puffs do to one another's looks: a mass has a lit side and a dark one, and big forms are kept clean.

use glam::Vec2;

use crate::geom::ease::smoothstep_between as ease;
use crate::numerics::neighbours::Neighbours;

/// A puff casts shade this many of its radii away from the light.
const CAST: f32 = 2.4;
/// One that is this much nearer belongs to a strand that passes over, and shades all round it.
const OVERPASS: [f32; 2] = [15.0, 22.0];
/// A puff starts to sink into one that is this many times its size, and sinks wholly in one that is this many.
const DWARFED: [f32; 2] = [1.7, 2.6];
/// It does so between these many of the big one's radii from its centre.
const BURIED: [f32; 2] = [0.95, 0.45];

#[derive(Clone, Copy)]
pub struct Disc {
    pub at: Vec2,
    pub radius: f32,
    /// How much of it is left to act on others, from 0 to 1.
    pub whole: f32,
    pub depth: f32,
}

/// Each is from 0 to 1.
pub struct Setting {
    /// How deep a puff lies in the shade of the others.
    pub gloom: f32,
    /// A factor on its radius. On the face of a big puff a small one would be only a fleck.
    pub shown: f32,
}

pub fn settings(discs: &[Disc], light: Vec2) -> Vec<Setting> {
    let widest = discs.iter().map(|disc| disc.radius).fold(1.0, f32::max);
    let neighbours = Neighbours::new(discs.iter().map(|disc| disc.at), CAST * widest);
    let setting = |own: &Disc| {
        let (sunward, mut lit, mut shown) = ((light - own.at).normalize_or_zero(), 1.0, 1.0_f32);
        for other in neighbours.within(own.at).map(|index| discs[index]).filter(|other| other.radius > 0.0) {
            let (way, ratio) = ((other.at - own.at) / other.radius, other.radius / own.radius.max(f32::EPSILON));
            let along = ease(0.0, 0.7, way.dot(sunward)) * ease(CAST, 1.0, way.length());
            lit *= 1.0 - other.whole * along * ease(1.2, 0.3, way.perp_dot(sunward).abs()) / (1.0 + ratio.powi(-2));
            lit *= 1.0
                - other.whole * ease(OVERPASS[0], OVERPASS[1], other.depth - own.depth) * ease(CAST, 1.2, way.length());
            let sunk = ease(DWARFED[0], DWARFED[1], ratio) * ease(BURIED[0], BURIED[1], way.length());
            shown = shown.min(1.0 - sunk * other.whole.sqrt());
        }
        Setting { gloom: 1.0 - lit, shown }
    };
    discs.iter().map(setting).collect()
}
