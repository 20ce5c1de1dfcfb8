//! The flames that stand on a disc of fuel. Each tone has its own, so that none is an inset of the outline.

use std::f32::consts::{PI, TAU};

use glam::{FloatExt, Vec2};

use super::TONES;
use super::strands::Knot;
use crate::gas::Marker;
use crate::gas::flames::Part;
use crate::geom::ease::smoothstep;
use crate::geom::random;
use crate::look::tuning::settings;

/// How many a disc has, and the pieces of each.
pub const LICKS: u64 = 3;
const PIECES: u8 = 12;

settings! {
    /// Each array has an entry for each tone.
    LICK: Lick {
        /// The radians round the disc from each to the next, and how far chance moves it, for all tones and for each.
        apart: f32 = 1.1,
        scatter: [f32; 2] = [0.35, 0.25],
        /// Its radius at the root, as a share of the disc's, and the most in scales.
        girth: [f32; TONES] = [0.45, 0.48, 0.56, 0.7],
        widest: f32 = 1.0,
        /// How far it stands out of the disc, in those radii, and the share of that which the least has.
        height: [f32; TONES] = [2.5, 3.6, 4.4, 5.2],
        least: f32 = 0.45,
        /// The share of that in a mould, whose outline must stay readable.
        moulded: [f32; TONES] = [0.9, 1.0, 1.1, 1.15],
        /// The seconds in which it sprouts there.
        sprouting: f32 = 0.12,
        /// How far it leans out from the disc's middle before it turns up, as a share of its length.
        splay: [f32; TONES] = [0.15, 0.4, 0.5, 0.5],
        /// The wave that runs up it: its height as a share of its length, how many there are, and how many pass a second.
        wave: [f32; 3] = [0.085, 1.1, 3.0],
    }
}

/// How far a disc's licks are grown, up to 1. A mould's come and go in turn, and a body's are there from the first.
pub fn growth(marker: &Marker, part: &Part) -> f32 {
    match part.licks_from {
        Some(from) if part.is_moulded => {
            libm::sinf(PI * (marker.age - from) / (marker.life - from)).max(0.0).sqrt()
                * smoothstep((marker.age - from) / LICK.sprouting)
        }
        Some(_) => 1.0,
        None => 0.0,
    }
}

/// One of those on the `disc` that `marker` has in this tone.
pub fn lick(marker: &Marker, disc: Knot, tone: usize, index: u64) -> Option<Vec<Knot>> {
    let (part, key) = (Part::of(marker)?, random::mix(marker.id, index));
    let own = random::mix(key, tone as u64);
    let scatter = LICK.scatter[0] * random::signed(key, 0) + LICK.scatter[1] * random::signed(own, 0);
    let (sin, cos) = libm::sincosf(LICK.apart * (index as f32 - 0.5 * (LICKS - 1) as f32) + scatter);
    let out = part.axis.rotate(Vec2::new(cos, sin));
    let girth = (LICK.girth[tone] * disc.radius).min(LICK.widest * marker.scale);
    let grown = growth(marker, part) * if part.is_moulded { LICK.moulded[tone] } else { 1.0 };
    let height = LICK.height[tone] * LICK.least.lerp(1.0, random::unit(own, 1)) * grown;
    let room = (part.clearance * marker.scale - disc.radius).max(0.0);
    let reach = (girth * height).min(room);
    let phase = random::unit(key, 2) + 0.15 * random::signed(own, 2) - LICK.wave[2] * marker.age;
    let knot = |piece: u8| {
        let t = f32::from(piece) / f32::from(PIECES);
        let wave = LICK.wave[0] * smoothstep(2.0 * t) * libm::sinf(TAU * (LICK.wave[1] * t + phase));
        let splay = LICK.splay[tone] * sin * t * (1.5 - t);
        let at = disc.at + out * (disc.radius - girth) + part.axis * (girth + reach) * t;
        let radius = girth * (1.0 - t).lerp(1.0 - smoothstep(t), 0.5);
        Knot { at: at + part.axis.perp() * (wave + splay) * reach, radius, ..disc }
    };
    Some((0..=PIECES).map(knot).collect())
}
