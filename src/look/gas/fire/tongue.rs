//! The tones of a tongue, and of a gap.
//!
//! A tongue burns down from its tip, and each tone does so sooner than the one round it. What is left of a tone is
//! always drawn as a whole flame, with a fine tip, a belly and a tail, so it shrinks away and is never a stump.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::Vec2;

use super::chain::{Chain, Link, SPENT};
use super::strands::{Knot, admitted, chill, warmth};
use super::{Dials, TONES};
use crate::gas::Marker;
use crate::gas::flames::{Kind, Part};
use crate::geom::ease::smoothstep;
use crate::geom::random;
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// Lengths are in scales. Each array has an entry for each tone.
    TONGUE: Tongue {
        /// How far a marker is burnt as the tone leaves it.
        reach: [f32; TONES] = [SPENT, 0.63, 0.45, 0.27],
        girth: [f32; TONES] = [1.0, 0.8, 0.6, 0.42],
        /// How far it is drawn in towards the middle of its fire.
        drawn_in: [f32; TONES] = [0.0, 0.06, 0.17, 0.34],
        /// How far a tip turns the way that its fire streams, and how much it is drawn out.
        turning: f32 = 0.72,
        drawn_out: f32 = 0.3,
        /// A tongue that has burnt down has at most this radius for its length, or it would be a stump.
        stoutest: f32 = 0.24,
        /// How far a gap is burnt as it opens, and for how much longer it grows.
        opening: [f32; TONES] = [0.24, 0.17, 0.11, 0.06],
        widening: f32 = 0.3,
        /// How far from the tip a tongue is widest.
        belly: f32 = 0.6,
        /// How much thinner it is where it is all but burnt.
        thinning: f32 = 0.48,
        /// It thins to nothing through this last share, so that a stretch which burns out all at once doesn't pop.
        dying: f32 = 0.12,
        /// A fringe has this share of its girth at its root, and all of it once it is burnt so far.
        rooting: [f32; 2] = [0.35, 0.3],
        /// How soon it has its full girth, for the share of its chain that is alight.
        filling: f32 = 1.7,
        /// The height of its own wave as a share of its length, when it is whole and as it dies. That keeps a loose flame
        /// from looking like a leaf.
        wriggle: Lerp = Lerp(0.075, 0.18),
        longest_wriggle: f32 = 2.2,
        /// Likewise for a gap, as a share of its girth.
        gap_wriggle: f32 = 0.3,
        /// The share of the flickers that are drawn, when the style is ragged and when it is smooth.
        flickers: Lerp = Lerp(1.9, -0.1),
        /// A tongue with less girth than this is fading out of the drawing.
        faint: f32 = 0.09,
        /// The share of its tongues that have a core. With more it would be speckled.
        cored: f32 = 0.33,
        /// The heat over which a mould's tongues gain the tone round that.
        lined: Smoothstep = Smoothstep(0.65, 1.05),
    }
}

pub fn tongue(chain: &Chain, first: &Marker, part: &Part, tone: usize, dials: &Dials) -> Option<Vec<Knot>> {
    let [reach, girth] = warmth(tone, dials);
    let reach = (TONGUE.reach[tone] * if tone > 0 { reach * part.heat } else { 1.0 }).min(SPENT);
    let ([tip, tail], [from, to], is_fringe) = (chain.unburnt(reach)?, chain.paid(), part.kind == Kind::Fringe);
    let tip = tip.max(from);
    // While it is being paid out, its belly is at the burner.
    let tail = tail.min(tip + (to - tip) / if is_fringe { 1.0 } else { TONGUE.belly });
    let cored = match TONES - tone {
        1 if part.is_moulded => admitted(first, TONGUE.cored),
        2 if part.is_moulded => TONGUE.lined.at(part.heat.into()) as f32,
        3 if part.is_moulded => part.heat.min(1.0),
        _ => 1.0,
    };
    if tip >= tail || cored * chill(tone, part) == 0.0 {
        return None;
    }
    let presence = if part.kind == Kind::Flicker {
        admitted(first, TONGUE.flickers.at(dials.smoothness.into()) as f32)
    } else {
        1.0
    };
    let girth =
        presence * cored * chill(tone, part) * girth * TONGUE.girth[tone] * libm::tanhf(TONGUE.filling * (tail - tip));
    let (phase, length) = (TAU * (random::unit(first.shape, 1) + tip), chain.length([tip, tail]));
    let wriggle = TONGUE.wriggle.at(smoothstep(1.5 * tip).into()) as f32;
    let stoutest = TONGUE.stoutest * length / smoothstep(2.0 * tip).max(f32::EPSILON);
    let knot = |(link, heading, fraction): (Link, Vec2, f32)| {
        let spent = smoothstep(link.burnt / reach);
        let rooted = if is_fringe { smoothstep(TONGUE.rooting[0] + link.burnt / TONGUE.rooting[1]) } else { 1.0 };
        let dying = smoothstep((1.0 - link.burnt / reach) / TONGUE.dying).sqrt();
        let full = link.girth * girth * rooted * dying * (1.0 - TONGUE.thinning * spent);
        let full = full.min(stoutest);
        let height = (wriggle * length.min(TONGUE.longest_wriggle * link.scale) * spent).min(link.clearance);
        let aside = height * libm::sinf(TAU * fraction + phase) * (1.0 - 0.5 * fraction);
        Knot {
            at: link.at + heading.perp() * aside - link.aside * TONGUE.drawn_in[tone],
            radius: (full * profile(fraction, dials.smoothness)).min(link.clearance * TONGUE.girth[tone]),
            hair: 2.0 * smoothstep(full.min(link.clearance) / (TONGUE.faint * link.scale)) - 1.0,
            depth: link.depth,
        }
    };
    let mut spine = Vec::from_iter(chain.walk([tip, tail]));
    turn_tip(&mut spine);
    Some(spine.into_iter().map(knot).collect())
}

/// Bends a tongue from its belly on, so that it ends the way that its fire streams. Or it would stick out as a thorn.
fn turn_tip(spine: &mut [(Link, Vec2, f32)]) {
    let (mut behind, mut moved) = (spine[spine.len() - 1].0.at, Vec2::ZERO);
    for (link, _, fraction) in spine.iter_mut().rev() {
        let (piece, share) =
            (link.at - std::mem::replace(&mut behind, link.at), smoothstep(1.0 - *fraction / TONGUE.belly));
        let turn = link.axis * piece.length() * (1.0 + TONGUE.drawn_out) - piece * link.axis.length();
        moved += turn * share * TONGUE.turning;
        link.at += moved.clamp_length_max((link.clearance - link.girth).max(0.0));
    }
}

/// A tongue's radius from its tip to its tail, at most 1. The hollower its sides, the sharper it looks.
fn profile(fraction: f32, smoothness: f32) -> f32 {
    let hollowed = |full: f32, share: f32| full * (1.0 - share * (1.0 - full));
    if fraction < TONGUE.belly {
        let t = fraction / TONGUE.belly;
        let hollow = hollowed(libm::sinf(FRAC_PI_2 * t), 0.95 * (1.0 - smoothness));
        0.75 * hollow + 0.25 * t * (2.0 - t)
    } else {
        let t = (fraction - TONGUE.belly) / (1.0 - TONGUE.belly);
        hollowed(libm::cosf(FRAC_PI_2 * t).max(0.0), 0.55 - 0.6 * smoothness)
    }
}

/// A drop with its point up. It opens in the core first, and in the outer tone last.
pub fn gap(chain: &Chain, first: &Marker, tone: usize, dials: &Dials) -> Option<Vec<Knot>> {
    let opened = smoothstep((chain.mean(|link| link.burnt) - TONGUE.opening[tone]) / TONGUE.widening);
    let (growth, [from, to]) = (admitted(first, dials.holes) * opened.sqrt(), chain.paid());
    let (phase, reach) = (TAU * random::unit(first.shape, 1), 0.5 * growth.sqrt());
    let ends = [from.max(0.5 - reach), 0.5 + reach];
    let knot = |(link, heading, fraction): (Link, Vec2, f32)| {
        let girth = growth * link.girth;
        Knot {
            at: link.at + heading.perp() * TONGUE.gap_wriggle * girth * libm::sinf(TAU * fraction + phase),
            radius: girth * libm::sinf(PI * fraction * fraction).max(0.0),
            hair: 2.0 * smoothstep(girth / (TONGUE.faint * link.scale)) - 1.0,
            depth: link.depth,
        }
    };
    (ends[0] < ends[1].min(to)).then(|| chain.walk(ends).map(knot).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gas::Role;

    #[test]
    fn a_tongue_that_leaves_sideways_ends_upwards() {
        let markers = [0.0, 0.25, 0.5, 0.75, 1.0].map(|along| {
            let part = Part { along, axis: Vec2::NEG_Y, ..Part::new(Kind::Tongue, 1.0) };
            let position = (1.0 - along) * Vec2::new(100.0, -50.0);
            Marker { position, radius: 20.0, scale: 40.0, life: 1.0, ..Marker::new(1, 0, 0, Role::Flame(part)) }
        });
        let mut spine = Vec::from_iter(Chain::new(&markers.each_ref(), 1.0).unwrap().walk([0.0, 1.0]));
        turn_tip(&mut spine);
        let [tip, root] = [0, spine.len() - 2].map(|index| spine[index].0.at - spine[index + 1].0.at);
        assert!(tip.angle_to(Vec2::NEG_Y).abs() < 0.35 && root.angle_to(Vec2::new(2.0, -1.0)).abs() < 0.01, "{tip}");
    }
}
