//! What a puff leaves as it dies: a question mark, whose head curls ever tighter while its tail snakes away behind.

use glam::{FloatExt, Vec2};

use super::Dials;
use super::brush::Bead;
use super::figure::{Figure, RING};
use crate::geom::ease::smoothstep_between as ease;

const BEADS: usize = 32;
/// Its outer edge starts out on a circle of this many radii, so that the horns of the puff's crescent run on into it.
const ORBIT: f32 = 0.95 * RING;

/// Two pieces overlap, and part as each shrinks on itself.
struct Piece {
    /// Its ends, in radii along the wisp from the front of the puff.
    span: [f32; 2],
    /// In radii.
    girth: f32,
    /// The wear at which it starts to shrink, and at which it is gone.
    lasts: [f32; 2],
}

/// `amount` is from 0 for none to 1.
pub fn wisps(figure: &Figure, facing: Vec2, amount: f32, dials: &Dials) -> Vec<Vec<Bead>> {
    let &Figure { radius, wear, hand, .. } = figure;
    let amount = amount * ease(0.0, 0.4, dials.wisps - figure.pick(62, 0.0, 0.25));
    if amount * wear <= 0.0 {
        return Vec::new();
    }
    let (tightening, wave) = (figure.pick(63, 0.6, 1.5), figure.pick(66, 0.0, 1.2) + 1.5 * wear);
    let tail = (1.8 + 2.6 * dials.wisps * figure.pick(64, 0.4, 1.2)) * ease(0.0, 0.72, wear) * amount;
    let head = figure.pick(65, 1.5, 3.0) * ease(-0.1, 0.85, wear) * amount;
    // Its heading at `s` radii from the front of the puff.
    let turned = |s: f32| match s > 0.0 {
        true => s / ORBIT + 1.1 * tightening * (s - 1.0).max(0.0).powi(2) * ease(0.45, 0.8, wear),
        false => 1.75 * (0.58 * s / ORBIT).tanh() + 0.65 * (2.1 * (s + 0.7) + wave).sin() * ease(-0.7, -1.9, s),
    };
    let way = |s: f32| Vec2::from_angle(hand * turned(s)).rotate(facing.perp() * hand);
    let beads = |Piece { span: [from, to], girth, lasts: [fails, gone] }| {
        let left = ((gone - wear) / (gone - fails)).min(1.0);
        let length = (to - from) * left.max(0.0).powf(0.6);
        let (start, stride) = (from.lerp(to, 0.78) - 0.78 * length, length / BEADS as f32);
        let lead: Vec2 = (0..24_u8).map(|part| way(start * (f32::from(part) + 0.5) / 24.0)).sum();
        let mut offset = facing * ORBIT + lead * (start / 24.0);
        let girth = girth * radius * left.powf(0.7) * ease(0.0, 0.25, wear) * amount.sqrt();
        let bead = |index: usize| {
            let (s, swollen) = (start + index as f32 * stride, (index as f32 / BEADS as f32).powf(1.25));
            let width = girth * 4.0 * swollen * (1.0 - swollen);
            let at = figure.at + radius * offset + way(s).perp() * (hand * width);
            offset += way(s + 0.5 * stride) * stride;
            (at, figure.wall.map_or(width, |wall| width.min(0.7 * wall.clearance(at))))
        };
        (left > 0.0).then(|| (0..=BEADS).map(bead).collect())
    };
    let curl = Piece { span: [-0.68 * tail, head], girth: 0.115, lasts: [0.72, 1.0] };
    let trail = Piece { span: [-tail, -0.25 * tail], girth: 0.065, lasts: [0.6, 0.94] };
    [curl, trail].into_iter().filter_map(beads).collect()
}
