//! The body of the foam: a band along the surface, and lobes that hang from it and trail behind.

use kurbo::{Point, Vec2};

use super::{Amount, Amounts};
use crate::look::cel::Analysis;
use crate::look::cel::anchors::{Anchor, MarkKind, Scatter};
use crate::look::cel::dials::Dials;
use crate::look::cel::relief::Capsule;
use crate::look::cel::surface::{SurfaceEdge, SurfacePoint};
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// Lengths are in the foam's depths.
    MASS: MassSettings {
        /// The band is a row of discs that lie this far under the surface, with this radius.
        inset: f64 = 0.22,
        radius: f64 = 0.42,
        /// The distance between them, or in units if that is more.
        gap: f64 = 0.2,
        min_gap: f64 = 9.0,
        /// The wash lies this much deeper, and is this many times as thick.
        wash_inset: f64 = 0.07,
        wash: f64 = 1.18,
    }
}

settings! {
    LOBE: LobeSettings {
        scatter: Scatter = Scatter { kind: MarkKind::Lobe, area: 420.0, spacing: 72.0 },
        /// By the anchor's distance from the surface, in units.
        near_edge: Smoothstep = Smoothstep(46.0, 24.0),
        /// In the foam's depths, at random: how deep its end lies, and its radius there.
        reach: Lerp = Lerp(0.3, 0.75),
        radius: Lerp = Lerp(0.38, 0.24),
        /// A factor on that depth, from foam that has gone to whole foam.
        fresh: Lerp = Lerp(0.45, 1.1),
        /// Its radius where it leaves the band.
        root: f64 = 0.36,
        /// How far it trails at `trail_speed` along the surface, in its own reaches.
        trail: f64 = 0.9,
        trail_speed: f64 = 500.0,
    }
}

/// The shapes of one stretch of foam.
#[derive(Default)]
pub struct Patch {
    pub white: Vec<Capsule>,
    pub wash: Vec<Capsule>,
}

impl Patch {
    /// `ends` are each a place under `edge` and a radius.
    fn add(&mut self, ends: [(Point, f64); 2], deeper: Vec2) {
        let white = Capsule { ends: ends.map(|end| end.0), radii: ends.map(|end| end.1) };
        self.wash.push(Capsule { ends: white.ends.map(|at| at + deeper), radii: white.radii.map(|it| MASS.wash * it) });
        self.white.push(white);
    }
}

pub fn patches(liquid: &Analysis, amounts: &Amounts, dials: &Dials) -> Vec<Patch> {
    let (unit, mut patches) = (dials.unit, Vec::new());
    let mut bands = |(edge, amounts): (&SurfaceEdge, &Vec<Amount>)| {
        let disc = |index: usize| {
            let depth = amounts[index].depth;
            (edge.vertices[index].inset(MASS.inset * depth), MASS.radius * depth)
        };
        let mut patch_of = Vec::new();
        for run in amounts.chunk_by(|one, next| (one.depth > 0.0) == (next.depth > 0.0)) {
            let (mut index, last, mut patch) = (patch_of.len(), patch_of.len() + run.len() - 1, Patch::default());
            patch_of.resize(last + 1, (run[0].depth > 0.0).then_some(patches.len()));
            while run[0].depth > 0.0 && index < last {
                let depth = amounts[index].depth;
                let gap = (MASS.gap * depth).max(MASS.min_gap * unit);
                let next = (index + (gap / edge.stride).ceil() as usize).min(last);
                patch.add([disc(index), disc(next)], -edge.vertices[index].normal * MASS.wash_inset * depth);
                index = next;
            }
            patches.extend((run[0].depth > 0.0).then_some(patch));
        }
        patch_of
    };
    let patch_of: Vec<Vec<Option<usize>>> = liquid.surface.edges.iter().zip(amounts).map(&mut bands).collect();

    let size = |_: &Anchor, near: SurfacePoint| LOBE.near_edge.at(near.depth.abs() / unit);
    let scatter = Scatter { spacing: LOBE.scatter.spacing * liquid.foam_scale, ..LOBE.scatter };
    for (anchor, near) in liquid.anchors.under(&liquid.surface, scatter, size) {
        let Some(patch) = patch_of[near.edge][near.index] else { continue };
        let (vertex, Amount { depth, whole, .. }) = (liquid.surface.vertex(near), amounts[near.edge][near.index]);
        let (long, grown) = (anchor.random(0), anchor.size.sqrt());
        let reach = LOBE.reach.at(long) * LOBE.fresh.at(whole) * depth * grown;
        let speed = (anchor.velocity().dot(vertex.tangent()) / (LOBE.trail_speed * unit)).clamp(-1.0, 1.0);
        let root = vertex.inset(MASS.inset * depth) + vertex.tangent() * near.along;
        let end = root - (vertex.normal + vertex.tangent() * LOBE.trail * speed) * reach;
        let ends = [(root, LOBE.root * depth * grown), (end, LOBE.radius.at(long) * depth * grown)];
        patches[patch].add(ends, -vertex.normal * MASS.wash_inset * depth);
    }
    patches
}
