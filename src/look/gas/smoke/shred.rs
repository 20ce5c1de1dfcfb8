//! A piece of a dying puff: a knot of bumps on a curved spine that tapers both ways. Lengths are in the puff's radii.

use glam::{FloatExt, Vec2};

use super::brush::Bead;
use crate::geom::random;

/// The spine has this many pieces each side of its middle, and is this much as wide as the bumps.
const PIECES: u8 = 10;
const SPINE: f32 = 0.6;
/// Each bump's place from -1 at the tail to 1 at the head, its size, and how far it is on the back and not the belly.
const BUMPS: [[f32; 3]; 7] = [
    [-0.06, 1.0, 1.0],
    [-0.32, 0.8, 1.0],
    [-0.54, 0.62, 1.0],
    [-0.2, 0.62, -1.0],
    [0.36, 0.85, 1.0],
    [0.6, 0.8, 0.6],
    [0.25, 0.7, -1.0],
];
/// However long its tail and its head grow, their bumps are spread over no more than this many girths.
const KNOT: [f32; 2] = [4.6, 2.9];

/// The tail or the head.
#[derive(Clone, Copy)]
pub struct End {
    pub length: f32,
    /// How many radians it turns evenly, and how many more it turns towards its tip.
    pub bend: f32,
    pub flick: f32,
    /// From 0 while it is hidden among the bumps to 1 once it comes to a point.
    pub pointed: f32,
}

#[derive(Clone, Copy)]
pub struct Shred {
    pub seed: u64,
    /// Its widest point, and the unit vector from there towards its head.
    pub at: Vec2,
    pub way: Vec2,
    pub tail: End,
    pub head: End,
    pub girth: f32,
    /// From -1 if its scalloped back is on its left to 1 if that is on its right.
    pub back: f32,
    /// From 0 if its belly is smooth to 1 if that has bumps too.
    pub belly: f32,
}

impl Shred {
    /// The point of its spine at `t`, from -1 to 1, and the unit vector to the right of it.
    fn frame(&self, t: f32) -> (Vec2, Vec2) {
        let End { length, bend, flick, .. } = if t < 0.0 { self.tail } else { self.head };
        let way = |t: f32| Vec2::from_angle(t * (bend + flick * t)).rotate(self.way);
        let mean = [0.125, 0.375, 0.625, 0.875].map(|share| way(share * t.abs())).into_iter().sum::<Vec2>() / 4.0;
        (self.at + mean * (length * t), way(t.abs()).perp())
    }

    fn width(&self, t: f32) -> f32 {
        SPINE * self.girth * (1.0 - t * t) * (1.0 - 0.55 * t.abs())
    }

    pub fn spine(&self) -> impl Iterator<Item = Bead> {
        (0..=2 * PIECES).map(|piece| {
            let t = f32::from(piece) / f32::from(PIECES) - 1.0;
            let pointed = if t < 0.0 { self.tail.pointed } else { self.head.pointed };
            (self.frame(t * 0.5_f32.lerp(1.0, pointed)).0, self.width(t))
        })
    }

    pub fn bumps(&self) -> impl Iterator<Item = Bead> {
        BUMPS.into_iter().zip(0..).map(|([t, size, side], index)| {
            let vary = |salt: u64, by: f32| 1.0 + by * random::signed(self.seed, 2 * index + salt);
            let (length, knot) = if t < 0.0 { (self.tail.length, KNOT[0]) } else { (self.head.length, KNOT[1]) };
            let t = t * vary(0, 0.15) * (knot * self.girth / length).min(1.0);
            let ((at, right), radius) = (self.frame(t), self.girth * size * vary(1, 0.19) * (1.0 - 0.8 * t * t));
            let radius = if side > 0.0 { radius } else { radius * 0.5_f32.lerp(1.0, self.belly) };
            let out = if side > 0.0 { (radius - 0.8 * self.width(t)).max(0.0) } else { 0.6 * self.belly * radius };
            (at + right * (self.back * side * out), radius)
        })
    }
}
