//! The outline of a whole puff: a ring of creases with a scallop between each two. They ride round it, opening as they
//! come over its front and closing as they are tucked under, so the puff rolls where a fixed shape would only spin.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec2};

use super::Dials;
use super::brush::Lobe;
use super::figure::Figure;
use crate::gas::billows::{Puff, Strain};
use crate::geom::ease::smoothstep_between as ease;

/// How many scallops the smallest puffs have, and the biggest.
const SCALLOPS: [f32; 2] = [4.6, 8.4];
/// The shares of the rim that they have in turn: broad rests, and runs of small ones. In a smooth style those close up.
const SHARES: [f32; 9] = [1.85, 0.7, 0.95, 1.5, 0.6, 0.75, 1.7, 1.15, 0.7];
/// The ring of creases, in radii.
const RING: f32 = 0.8;
/// The angle at which two scallops meet, in radians, in a ragged style and in a smooth one.
const CREASE: [f32; 2] = [1.75, 1.25];
/// A scallop is this much wider at the front, and as much narrower behind.
const OPENING: f32 = 0.36;

pub struct Scallop {
    pub lobe: Lobe,
    /// The bearings of its creases, in radians.
    pub span: [f32; 2],
}

/// A puff's core, and its scallops in clockwise order. They take only half of the strain, and so stay plump.
pub fn scallops(figure: &Figure, puff: &Puff, strain: Strain, dials: &Dials) -> (Lobe, Vec<Scallop>) {
    let count = (SCALLOPS[0].lerp(SCALLOPS[1], ease(0.2, 1.0, puff.size)) + figure.pick(3, 0.0, 1.9)) as u64;
    let first = figure.pick(10, 0.0, 9.0) as u64;
    let shares = Vec::from_iter((0..count).map(|scallop| {
        let share = SHARES[((scallop + first) % 9) as usize];
        let open = if share < 0.9 && count > 5 { ease(0.35 + share, share - 0.1, dials.smoothness) } else { 1.0 };
        (share * figure.pick(100 + scallop, 0.85, 1.15)).powf(1.25 - 0.6 * dials.smoothness) * open
    }));
    let oval =
        Strain::along(Vec2::from_angle(figure.pick(5, 0.0, TAU) + 0.3 * figure.angle), figure.pick(6, 0.04, 0.2));
    let (half, ring) = (strain * 0.5, RING * figure.radius);
    let (before, after, crest) = ((half + oval).matrix(), half.matrix(), 0.6 * figure.hand + puff.heading.to_angle());
    let bearing = |angle: f32| angle + OPENING * (angle - crest).sin();
    let crease = |bearing: f32| figure.on_this_side(figure.at + before * Vec2::from_angle(bearing) * ring) - figure.at;
    let (total, mut angle) = (shares.iter().sum::<f32>(), figure.angle + figure.pick(4, 0.0, TAU));
    let scallop = |(share, salt): (f32, u64)| {
        let span = [angle, angle + TAU * share / total].map(bearing);
        angle += TAU * share / total;
        let ([from, to], arc) = (span.map(crease), (span[1] - span[0]).min(2.4));
        let bulge = CREASE[0].lerp(CREASE[1], dials.smoothness) * figure.pick(salt, 0.85, 1.15);
        let (sin, cos) = (0.5 * (arc + bulge * (1.0 - 0.15 * arc) * (1.2 - 0.2 * puff.size))).sin_cos();
        let at = figure.at + after * (from.midpoint(to) + (to - from).perp() * (0.5 * cos / sin));
        Scallop { lobe: Lobe::strained(at, 0.5 * from.distance(to) / sin, half), span }
    };
    (Lobe::strained(figure.at, 0.93 * ring, strain + oval), shares.into_iter().zip(20..).map(scallop).collect())
}
