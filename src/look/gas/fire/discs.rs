//! The tones of what is round: the bed of a fire, and the discs that fill a body.

use glam::{FloatExt, Vec2};

use super::strands::{Knot, chill, warmth};
use super::{Dials, TONES, licks};
use crate::gas::Marker;
use crate::gas::flames::Part;
use crate::geom::ease::smoothstep;
use crate::look::tuning::settings;

settings! {
    /// Lengths are in scales. Each array has an entry for each tone.
    DISC: Disc {
        /// A bed's radius, and how far its centre lies towards the flames.
        bed: [f32; TONES] = [1.28, 1.07, 0.82, 0.52],
        bed_raised: [f32; TONES] = [0.3, 0.22, 0.14, 0.08],
        /// How far it goes with the bed's rocking. The outer tone bulges the other way, so the rims are thick and thin.
        bed_rocked: [f32; TONES] = [-0.3, 0.1, 0.6, 1.05],
        /// How far inside a body it starts, and the share of the body's life for which it lasts.
        rim: [f32; TONES] = [0.0, 0.1, 0.2, 0.3],
        /// It starts further in by this share of a disc, and lies so much of that towards the foot.
        share: [f32; TONES] = [0.0, 0.16, 0.34, 0.5],
        sunk: f32 = 0.65,
        /// That is so many times as much in a disc that doesn't lick, so those that do stand out as lobes.
        plain: f32 = 1.45,
        cooling: [f32; TONES] = [1.0, 1.1, 0.9, 0.7],
    }
}

settings! {
    /// The body of a target or a pose.
    MOULDED: Moulded {
        /// The seconds in which a disc swells.
        swell: f32 = 0.1,
        /// How far inside each tone starts: in scales, and more as a share of the disc.
        rim: [f32; TONES] = [0.0, 0.22, 0.5, 0.7],
        share: [f32; TONES] = [0.0, 0.15, 0.36, 0.54],
        /// That share is so many times as much in a disc that doesn't lick.
        plain: f32 = 1.18,
        /// A thin part has the rims of a scale that is this many times its radius.
        thin: f32 = 1.6,
        /// How far each tone lies towards the foot, as a share of its rim.
        sunk: f32 = 0.5,
        /// How much a rim narrows with heat.
        ebb: f32 = 0.1,
    }
}

pub fn bed(marker: &Marker, tone: usize, dials: &Dials) -> Option<Knot> {
    let part = Part::of(marker)?;
    let radius = marker.radius * dials.size * smoothstep((1.0 - part.burnt(marker)).min(marker.age / part.span));
    let (radius, (sin, cos)) = (radius.min(part.clearance * marker.scale), libm::sincosf(marker.angle));
    let at =
        marker.position + radius * (Vec2::new(cos, sin) * DISC.bed_raised[tone] + part.aside * DISC.bed_rocked[tone]);
    let radius = radius * DISC.bed[tone] * warmth(tone, dials)[1] * chill(tone, part) * marker.weight;
    (radius > 0.0).then_some(Knot { at, radius, hair: 0.0, depth: part.depth })
}

pub fn disc(marker: &Marker, tone: usize, dials: &Dials) -> Option<Knot> {
    let part = Part::of(marker)?;
    let left = 1.0 - part.burnt(marker);
    let growth = licks::growth(marker, part);
    let (at, radius) = if part.is_moulded {
        // Its inner tones lie low in it, and swell and ebb with its heat.
        let radius =
            marker.radius.min(part.clearance * marker.scale) * smoothstep(left.min(marker.age / MOULDED.swell));
        let warmth = warmth(tone, dials)[0] * (1.0 + MOULDED.ebb * (part.heat - 1.0)) * left;
        let share = MOULDED.share[tone] * MOULDED.plain.lerp(1.0, growth);
        let rim = MOULDED.rim[tone] * marker.scale.min(MOULDED.thin * marker.radius) + share * radius;
        let rim = rim / warmth.max(f32::EPSILON);
        (marker.position + part.aside * rim * MOULDED.sunk, radius - rim)
    } else {
        // A body keeps the size that it was drawn, and cools from the inside out.
        let [reach, girth] = warmth(tone, dials);
        let cooled = smoothstep(marker.age / marker.life / (DISC.cooling[tone] * reach));
        let radius = marker.radius * smoothstep(left).min(if tone > 0 { 1.0 - cooled * cooled } else { 1.0 });
        let radius = radius.min(part.clearance * marker.scale);
        let inset = DISC.share[tone] * radius / girth * DISC.plain.lerp(1.0, growth);
        (
            marker.position - part.axis * DISC.share[tone] * radius * DISC.sunk,
            radius - inset - DISC.rim[tone] * marker.scale / girth,
        )
    };
    Some(Knot { at, radius: radius * marker.weight, hair: 0.0, depth: part.depth }).filter(|knot| knot.radius > 0.0)
}
