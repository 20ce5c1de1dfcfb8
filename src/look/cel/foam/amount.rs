//! How much foam lies at each place along the surface.

use kurbo::Point;

use super::Amounts;
use super::crest::{crest, trailed, turn};
use super::posed::Posing;
use crate::geom::field::Field;
use crate::look::Launch;
use crate::look::cel::Analysis;
use crate::look::cel::dials::Dials;
use crate::look::cel::surface::{SurfaceEdge, SurfaceVertex};
use crate::look::cluster::Cluster;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::look::{Subject, position};
use crate::take::impact::ImpactKind;
use crate::take::record::Role;

settings! {
    /// Strength runs from 0, for clear liquid, to 1 for fresh foam. As it falls, foam first opens and then thins.
    AMOUNT: AmountSettings {
        /// The particles' `froth` at a strength of 0 and of 1. It goes by the logarithm, and so falls steadily in time.
        froth: [f64; 2] = [85.0, 520.0],
        /// That is sampled at the surface and this many half-widths under it.
        under: f64 = 0.4,
        /// The weight of a marker, whose froth counts only where there is no other.
        marker: f32 = 1e-3,
        strength_blur: f64 = 55.0,
        /// By the cosine between the normal and up.
        on_top: Smoothstep = Smoothstep(-0.9, 0.1),
        /// By the fraction that is liquid at these distances out from it. Air in a narrow cavity is drawn as bubbles.
        roomy: Smoothstep = Smoothstep(0.7, 0.15),
        room: [f64; 3] = [45.0, 90.0, 135.0],
        /// In a pose, by how far the surface turns within this reach.
        bulging: Smoothstep = Smoothstep(-0.45, -0.05),
        bulge_reach: f64 = 75.0,
        /// A crest, by the `landed` of the liquid under it: a drop in the air is no wave. In a pose it goes by the
        /// strength of its froth instead.
        landed: Smoothstep = Smoothstep(0.0, 0.25),
        lip: Smoothstep = Smoothstep(0.35, 1.0),
        crest_blur: f64 = 40.0,
        /// A thin crest is all foam: it counts as having this half-width.
        crest_half_width: f64 = 65.0,
        /// By strength.
        whole: Smoothstep = Smoothstep(0.15, 1.0),
        deep: Smoothstep = Smoothstep(-0.35, 0.75),
        shown: Smoothstep = Smoothstep(0.0, 0.2),
        /// At full `foam`, and at most this many half-widths, or thin liquid would lose its colour.
        depth: f64 = 135.0,
        max_half_widths: f64 = 1.25,
        /// By half-width: gobs and films stay clear.
        thick: Smoothstep = Smoothstep(4.0, 26.0),
        depth_blur: f64 = 30.0,
        min_depth: f64 = 0.5,
        /// By its depth: see `Amount::bare`.
        bare: Smoothstep = Smoothstep(38.0, 6.0),
        /// By the side of a square that would hold all the liquid: a drink has less foam than a sea.
        large: Smoothstep = Smoothstep(170.0, 540.0),
        scale: Lerp = Lerp(0.25, 1.0),
    }
}

settings! {
    /// The lip of a crown's crater is no crest.
    CROWN: CrownSettings {
        /// By the crown's height in units, its age in lives, and the distance from its foot in its rim's radii.
        large: Smoothstep = Smoothstep(100.0, 200.0),
        risen: Smoothstep = Smoothstep(0.0, 0.15),
        standing: Smoothstep = Smoothstep(1.25, 0.8),
        near: Smoothstep = Smoothstep(1.9, 1.3),
    }
}

#[derive(Clone, Copy, Default)]
pub struct Amount {
    /// How far it reaches into the liquid, in pixels.
    pub depth: f64,
    /// 1 where it has no holes, and 0 where they have left nothing.
    pub whole: f64,
    /// From 0 to 1, how far this is a crest.
    pub crest: f64,
    /// From 0 to 1: how far a pose shapes the liquid, and how much smaller it keeps claws.
    pub posed: f64,
    pub tamed: f64,
}

impl Amount {
    /// A factor on the rim and the glints here, which would clutter the holes of lace.
    pub fn bare(&self, unit: f64) -> f64 {
        AMOUNT.bare.at(self.depth / unit)
    }
}

/// A factor on the size of all foam, by how much of the liquid there is.
pub fn scale(subject: &Subject, unit: f64) -> f64 {
    let weight: f32 = subject.particles().map(|particle| particle.weight).sum();
    AMOUNT.scale.at(AMOUNT.large.at(f64::from(weight).sqrt() * subject.spacing() / unit))
}

pub fn amounts(liquid: &Analysis, cluster: &Cluster, subject: &Subject, dials: &Dials) -> Amounts {
    if dials.foam == 0.0 {
        return liquid.surface.edges.iter().map(|edge| vec![Amount::default(); edge.vertices.len()]).collect();
    }
    let (unit, [least, most]) = (dials.unit, AMOUNT.froth);
    let mut sums = Field::filled(liquid.flow.lattice(), glam::Vec4::ZERO);
    for &particle in &cluster.particles {
        let posed = f32::from(particle.role == Role::Posed);
        let sample = glam::vec4(particle.froth, 1.0, particle.landed, posed);
        sums.deposit(position(particle), sample * particle.weight.max(AMOUNT.marker));
    }
    let froth = |at: Point| {
        let sum = sums.at(at);
        f64::from(sum.x / sum.y.max(f32::EPSILON)) / unit
    };
    let landed = |at: Point| {
        let sum = sums.at(at);
        f64::from(sum.z / sum.y.max(f32::EPSILON))
    };
    // A pose keeps its shape as a target does, but its liquid flows, and so has foam.
    let held_still = |vertex: &SurfaceVertex| {
        let sum = sums.at(vertex.at);
        vertex.flow.gathered - f64::from(sum.w / sum.y.max(f32::EPSILON))
    };
    let struck = |vertex: &SurfaceVertex| {
        let froth = froth(vertex.at).max(froth(vertex.inset(AMOUNT.under * vertex.half_width)));
        libm::log(froth.clamp(least, most) / least) / libm::log(most / least)
    };
    let free = |edge: &SurfaceEdge, index: usize, posed: f64| {
        let vertex = &edge.vertices[index];
        // A posed wave has a clean barrel.
        let bulging = || AMOUNT.bulging.at(turn(edge, index, AMOUNT.bulge_reach * unit));
        let beyond = AMOUNT.room.map(|distance| liquid.flow.at(vertex.inset(-distance * unit)).coverage);
        AMOUNT.roomy.at(beyond.iter().sum::<f64>() / beyond.len() as f64)
            * AMOUNT.on_top.at(vertex.normal.dot(dials.up()))
            * (1.0 - vertex.flow.carried.max(held_still(vertex)))
            * if posed > 0.0 { Lerp(1.0, bulging()).at(posed) } else { 1.0 }
    };
    let plunges = subject.now.impacts.iter().filter(|impact| impact.kind == ImpactKind::Plunge && impact.depth == 0.0);
    let crowns = plunges.map(|impact| Launch::of(impact, subject.scene, subject.frame)).filter(Launch::is_shown);
    let crowns = Vec::from_iter(crowns.map(|crown| (crown, crown.rim_radius())));
    let clear = |at: Point| crowns.iter().map(|(crown, rim)| clear_of(crown, *rim, at, unit)).product::<f64>();
    let posing = Posing::of(subject, dials.foam);
    let amounts = |edge: &SurfaceEdge| {
        let posed = Vec::from_iter(edge.vertices.iter().map(|vertex| posing.at(vertex.at)));
        let frees = Vec::from_iter((0..posed.len()).map(|index| free(edge, index, posed[index])));
        let crests = (0..edge.vertices.len()).map(|index| {
            let vertex = &edge.vertices[index];
            let wave = crest(edge, index, dials) * AMOUNT.landed.at(landed(vertex.inset(vertex.half_width)));
            let wave = if wave > 0.0 { wave * clear(vertex.at) } else { 0.0 };
            frees[index]
                * if posed[index] > 0.0 { Lerp(wave, AMOUNT.lip.at(struck(vertex))).at(posed[index]) } else { wave }
        });
        let crests = edge.blurred(crests.collect(), AMOUNT.crest_blur * unit);
        let strengths = edge.vertices.iter().zip(trailed(edge, &crests, unit)).zip(frees);
        let strengths = strengths.map(|((vertex, trail), free)| struck(vertex).max(trail) * free);
        let strengths = edge.blurred(strengths.collect(), AMOUNT.strength_blur * unit);
        let depth = |((vertex, &strength), crest): ((&SurfaceVertex, &f64), &f64)| {
            let half_width = vertex.half_width.max(AMOUNT.crest_half_width * unit * crest.max(0.0).sqrt());
            let deepest = (AMOUNT.depth * unit * dials.foam).min(AMOUNT.max_half_widths * half_width);
            deepest
                * liquid.foam_scale
                * AMOUNT.thick.at(half_width / unit)
                * AMOUNT.deep.at(strength)
                * AMOUNT.shown.at(strength)
        };
        let depths = edge
            .blurred(edge.vertices.iter().zip(&strengths).zip(&crests).map(depth).collect(), AMOUNT.depth_blur * unit);
        let amount = |(index, vertex): (usize, &SurfaceVertex)| Amount {
            depth: (depths[index] - AMOUNT.min_depth * unit).max(0.0),
            whole: AMOUNT.whole.at(strengths[index]),
            crest: crests[index],
            posed: posed[index],
            tamed: posing.taming(vertex.at, depths[index]),
        };
        edge.vertices.iter().enumerate().map(amount).collect()
    };
    liquid.surface.edges.iter().map(amounts).collect()
}

/// 0 on the lips of a crown that still stands, whose rim has that radius.
fn clear_of(crown: &Launch, rim: f64, at: Point, unit: f64) -> f64 {
    let standing = CROWN.risen.at(crown.age()) * CROWN.standing.at(crown.age());
    1.0 - standing * CROWN.large.at(crown.height / unit) * CROWN.near.at(at.distance(crown.foot) / rim)
}
