//! The discs that burn on one source. A wide one is a bonfire, and one that stands on something spreads along that.

use glam::{Vec2, Vec3};

use super::burner::Fuel;
use super::motion;
use crate::gas::step::{Parcel, Step};
use crate::geom::ease::{approach, smoothstep_between};
use crate::geom::random;
use crate::stage::emitters::{Emission, Nozzle};

/// From the first of these radii in pixels to the second, a source becomes a bonfire: a heart, and a smaller fire on
/// each side. Each has a place and a radius, in radii of the source.
const BONFIRE: [f32; 2] = [110.0, 190.0];
const HEART: [f32; 3] = [0.0, 0.38, 0.6];
const SIDES: [[f32; 3]; 2] = [[-0.62, 0.47, 0.38], [0.66, 0.52, 0.33]];
/// The low fire on each side of one that stands on something: how far out it is and its radius, in radii of the source.
const SKIRT: [[f32; 2]; 2] = [[-1.08, 0.56], [1.14, 0.48]];
/// The ground is looked for this many times as far out, from the first of these depths. A skirt is whole down to the
/// second, and gone by the third.
const PROBE: f32 = 1.15;
const GROUND: [f32; 3] = [-0.6, 1.25, 1.6];
/// It stands this many of its radii above the ground, and follows that at this rate each second.
const STANDING: f32 = 0.2;
const SETTLING: f32 = 25.0;
/// A source has no skirt if it throws its flames, or moves, at so many radii a second.
const RESTLESS: f32 = 6.0;

/// A disc with a smaller share than this is out.
const FAINTEST: f32 = 0.01;
/// How hot a skirt is.
const SKIRT_HEAT: f32 = 0.62;

pub struct Disc {
    pub nozzle: Nozzle,
    /// The share of its radius that is alight.
    pub share: f32,
    pub is_skirt: bool,
}

/// A factor on how far the inner tones of a burner's flames reach.
pub fn heat(burner: &Parcel) -> f32 {
    if burner.flight.is_skirt { SKIRT_HEAT } else { 1.0 }
}

pub fn discs(nozzle: &Nozzle, burners: &[&mut Parcel], step: &Step) -> Vec<Disc> {
    if !matches!(nozzle.emission, Emission::Stream(_)) {
        return vec![Disc { nozzle: Nozzle { ..*nozzle }, share: 1.0, is_skirt: false }];
    }
    let width = smoothstep_between(BONFIRE[0], BONFIRE[1], nozzle.radius * step.space.cell as f32);
    let disc = |key: u64, [x, y, radius]: [f32; 3], share: f32| {
        let at = nozzle.at.map(|at| at + nozzle.radius * Vec2::new(x, y));
        Disc { nozzle: Nozzle { key, at, radius: nozzle.radius * radius, ..*nozzle }, share, is_skirt: false }
    };
    let mut discs = vec![disc(nozzle.key, Vec3::Z.lerp(HEART.into(), width).into(), 1.0)];
    let depths = SKIRT.map(|[out, _]| ground(nozzle, PROBE * out, step));
    let footing = |depth| smoothstep_between(GROUND[2], GROUND[1], depth) * smoothstep_between(GROUND[0], 0.0, depth);
    let calm = smoothstep_between(RESTLESS, 0.0, nozzle.velocity[1].length() / nozzle.radius);
    // The head of a torch is under one side at most.
    let spread = footing(depths[0]).min(footing(depths[1])) * calm * motion::unrest(nozzle.radius, step);
    for side in 0..2 {
        let [flank, low] = [side, side + 2].map(|salt| random::mix(nozzle.key, salt as u64));
        discs.push(disc(flank, SIDES[side], width.sqrt()));
        let skirt = skirt(Nozzle { key: low, ..*nozzle }, SKIRT[side], depths[side], burners, step);
        discs.push(Disc { nozzle: skirt, share: spread * (1.0 - width), is_skirt: true });
    }
    discs.retain(|disc| disc.share > FAINTEST);
    discs
}

/// The point that is so many radii to the side of `source`, and so many below it.
fn beside(source: &Nozzle, out: f32, depth: f32, step: &Step) -> Vec2 {
    let down = -step.gas(source.liquid).buoyancy.normalize_or(Vec2::NEG_Y);
    source.at[1] + (down * depth - down.perp() * out) * source.radius
}

/// How many radii below `source` a solid or a wall is, so far to its side.
fn ground(source: &Nozzle, out: f32, step: &Step) -> f32 {
    let ([top, bottom], [low, high]) =
        ([GROUND[0], GROUND[2]].map(|it| beside(source, out, it, step)), step.space.walls);
    let ground = step.stage.obstacles.stop(top, bottom);
    GROUND[0] + (ground.clamp(low, high) - top).dot((bottom - top).normalize_or_zero()) / source.radius
}

fn skirt(source: Nozzle, [out, size]: [f32; 2], depth: f32, burners: &[&mut Parcel], step: &Step) -> Nozzle {
    let seat = beside(&source, out, depth - STANDING * size, step);
    let burner = burners.iter().find(|burner| burner.flight.fuel == Fuel::Source(source.key));
    let from = burner.map_or(seat, |burner| burner.marker.position);
    Nozzle { at: [from, from.lerp(seat, approach(SETTLING, step.stage.dt))], radius: size * source.radius, ..source }
}
