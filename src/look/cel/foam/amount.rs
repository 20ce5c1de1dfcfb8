//! How much foam lies at each place along the surface.

use kurbo::Point;

use super::Amounts;
use super::posed::Taming;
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
        strength_blur: f64 = 55.0,
        /// By the cosine between the normal and up.
        on_top: Smoothstep = Smoothstep(-0.9, 0.1),
        /// By the fraction that is liquid at these distances out from it. Air in a narrow cavity is drawn as bubbles.
        roomy: Smoothstep = Smoothstep(0.7, 0.15),
        room: [f64; 3] = [45.0, 90.0, 135.0],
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
    /// The top of a wave that runs fast and has grown steep.
    CREST: CrestSettings {
        /// By its speed along the level.
        fast: Smoothstep = Smoothstep(220.0, 560.0),
        /// By how far the surface turns, from `reach` before to `reach` after.
        turning: Smoothstep = Smoothstep(0.22, 0.8),
        reach: f64 = 75.0,
        /// By the half-width of the liquid there, or at either end of that reach.
        thick: Smoothstep = Smoothstep(22.0, 50.0),
        /// By the age of the liquid.
        age: Smoothstep = Smoothstep(0.1, 0.45),
        blur: f64 = 40.0,
        /// A thin lip is all foam: it counts as having this half-width.
        half_width: f64 = 65.0,
        /// By the `landed` of the liquid under it: a drop in the air is no wave.
        landed: Smoothstep = Smoothstep(0.0, 0.25),
        /// It leaves foam this far behind it, where the liquid moves along the surface at these speeds.
        trail: f64 = 620.0,
        trailing: Smoothstep = Smoothstep(-100.0, 200.0),
    }
}

settings! {
    CROWN: CrownSettings {
        /// By a crown's age in lives, and by the distance from its foot in its rim's radii.
        risen: Smoothstep = Smoothstep(0.0, 0.04),
        standing: Smoothstep = Smoothstep(1.25, 0.8),
        near: Smoothstep = Smoothstep(2.2, 1.5),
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
    /// From 0 to 1, how much smaller a pose keeps whatever stands out of the liquid.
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
        sums.deposit(position(particle), glam::vec4(particle.froth, 1.0, particle.landed, posed) * particle.weight);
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
    let plunges = subject.now.impacts.iter().filter(|impact| impact.kind == ImpactKind::Plunge && impact.depth == 0.0);
    let crowns =
        Vec::from_iter(plunges.map(|impact| Launch::of(impact, subject.scene, subject.frame)).filter(Launch::is_shown));
    let struck = |vertex: &SurfaceVertex| {
        let froth = froth(vertex.at).max(froth(vertex.inset(AMOUNT.under * vertex.half_width)));
        libm::log(froth.clamp(least, most) / least) / libm::log(most / least)
    };
    let free = |vertex: &SurfaceVertex| {
        let beyond = AMOUNT.room.map(|distance| liquid.flow.at(vertex.inset(-distance * unit)).coverage);
        AMOUNT.roomy.at(beyond.iter().sum::<f64>() / beyond.len() as f64)
            * AMOUNT.on_top.at(vertex.normal.dot(dials.up()))
            * (1.0 - vertex.flow.carried.max(held_still(vertex)))
            * crowns.iter().map(|crown| clear_of(crown, vertex.at)).product::<f64>()
    };
    let taming = Taming::of(subject);
    let amounts = |edge: &SurfaceEdge| {
        let crests = (0..edge.vertices.len()).map(|index| {
            let vertex = &edge.vertices[index];
            crest(edge, index, dials) * free(vertex) * CREST.landed.at(landed(vertex.inset(vertex.half_width)))
        });
        let crests = edge.blurred(crests.collect(), CREST.blur * unit);
        let strengths = edge.vertices.iter().zip(trailed(edge, &crests, unit));
        let strengths = strengths.map(|(vertex, trail)| struck(vertex).max(trail) * free(vertex));
        let strengths = edge.blurred(strengths.collect(), AMOUNT.strength_blur * unit);
        let depth = |((vertex, &strength), crest): ((&SurfaceVertex, &f64), &f64)| {
            let half_width = vertex.half_width.max(CREST.half_width * unit * crest.max(0.0).sqrt());
            let deepest = (AMOUNT.depth * unit * dials.foam).min(AMOUNT.max_half_widths * half_width);
            deepest
                * liquid.foam_scale
                * AMOUNT.thick.at(half_width / unit)
                * AMOUNT.deep.at(strength)
                * AMOUNT.shown.at(strength)
        };
        let depths = edge
            .blurred(edge.vertices.iter().zip(&strengths).zip(&crests).map(depth).collect(), AMOUNT.depth_blur * unit);
        let amount = |(((depth, strength), crest), vertex): (((f64, f64), f64), &SurfaceVertex)| Amount {
            depth: (depth - AMOUNT.min_depth * unit).max(0.0),
            whole: AMOUNT.whole.at(strength),
            crest,
            tamed: taming.at(vertex.at, depth),
        };
        depths.into_iter().zip(strengths).zip(crests).zip(&edge.vertices).map(amount).collect()
    };
    liquid.surface.edges.iter().map(amounts).collect()
}

/// 0 in the crater of a crown that still stands, and on its lips. The crown has a collar of its own.
fn clear_of(crown: &Launch, at: Point) -> f64 {
    let standing = CROWN.risen.at(crown.age()) * CROWN.standing.at(crown.age());
    1.0 - standing * CROWN.near.at(at.distance(crown.foot) / crown.rim_radius())
}

fn crest(edge: &SurfaceEdge, index: usize, dials: &Dials) -> f64 {
    let (vertex, unit) = (&edge.vertices[index], dials.unit);
    let fast = CREST.fast.at(vertex.flow.velocity.cross(dials.up()).abs() / unit);
    if fast == 0.0 {
        return 0.0;
    }
    let [before, after] = beside(edge, index, CREST.reach * unit);
    fast * CREST.turning.at(turn(edge, index, CREST.reach * unit))
        * CREST.thick.at(vertex.half_width.max(before.half_width).max(after.half_width) / unit)
        * CREST.age.at(vertex.flow.age)
        * (1.0 - vertex.flow.thrown)
}

/// The strength of each crest, carried back along the edge against its motion, and dying away.
fn trailed(edge: &SurfaceEdge, crests: &[f64], unit: f64) -> Vec<f64> {
    let (count, loss) = (crests.len(), edge.stride / (CREST.trail * unit));
    let mut trails = crests.to_vec();
    for way in [1.0, -1.0] {
        let mut trail = 0.0_f64;
        for step in 0..count * if edge.closed { 2 } else { 1 } {
            let index = if way > 0.0 { step % count } else { count - 1 - step % count };
            let vertex = &edge.vertices[index];
            let against = CREST.trailing.at(-way * vertex.flow.velocity.dot(vertex.tangent()) / unit);
            trail = (trail - loss).max(crests[index] * against);
            trails[index] = trails[index].max(trail);
        }
    }
    trails
}

/// The vertices `reach` before and after `index`, or the ends.
fn beside(edge: &SurfaceEdge, index: usize, reach: f64) -> [&SurfaceVertex; 2] {
    let steps = (reach / edge.stride).round() as isize;
    [(-steps, 0), (steps, edge.vertices.len() - 1)].map(|(by, end)| &edge.vertices[edge.step(index, by).unwrap_or(end)])
}

/// How far the surface turns between those two: 2 round a hairpin, and negative in a hollow.
pub fn turn(edge: &SurfaceEdge, index: usize, reach: f64) -> f64 {
    let [before, after] = beside(edge, index, reach);
    (after.normal - before.normal).dot(edge.vertices[index].tangent())
}
