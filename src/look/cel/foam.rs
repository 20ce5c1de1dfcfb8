//! White water: a cap of round puffs where liquid has been struck and on crests, with bubbles in it and under it.

use kurbo::Vec2;

use super::Analysis;
use super::anchors::{Anchor, MarkKind, Scatter};
use super::brush::{self, Polygon};
use super::dials::Dials;
use super::flow::FlowField;
use super::surface::{SurfaceEdge, SurfacePoint, SurfaceVertex};
use super::tones::band;
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// The layer of foam along an edge.
    CAP: CapSettings {
        /// By the length of the edge: gobs, and specks on a wall, stay clear.
        long_edge: Smoothstep = Smoothstep(200.0, 500.0),
        /// By impact.
        struck: Smoothstep = Smoothstep(90.0, 550.0),
        /// A crest foams this much as a struck place does, by its upward speed and by its half-width.
        crest: f64 = 0.6,
        rising: Smoothstep = Smoothstep(0.0, 300.0),
        thin: Smoothstep = Smoothstep(45.0, 15.0),
        /// By the cosine between the normal and up.
        on_top: Smoothstep = Smoothstep(-0.9, 0.3),
        /// Its depth is this times `foam`, times so many half-widths or so many units, whichever is less.
        gain: f64 = 1.8,
        half_widths: f64 = 1.2,
        units: f64 = 52.0,
        /// Never the whole thickness, or thin liquid would lose its colour.
        max_half_widths: f64 = 0.9,
        depth_blur: f64 = 40.0,
        /// The fraction of its depth that is solid, above the puffs.
        solid: f64 = 0.5,
        min_depth: f64 = 0.5,
        /// By its depth: a thin cap's inner side follows the torn edge.
        follows_tear: Smoothstep = Smoothstep(14.0, 0.0),
    }
}

settings! {
    /// Half an oval that hangs from the cap, and billows out of the surface where the cap is deep.
    PUFF: PuffSettings {
        scatter: Scatter = Scatter { kind: MarkKind::Puff, area: 200.0, spacing: 30.0 },
        /// By the anchor's distance from the edge, and by the cap's depth.
        near_edge: Smoothstep = Smoothstep(26.0, 14.0),
        capped: Smoothstep = Smoothstep(1.0, 6.0),
        /// At random.
        radius: Lerp = Lerp(19.0, 38.0),
        /// As a fraction of the cap's depth.
        max_height: f64 = 0.8,
        /// As a fraction of its height, and a factor on that by the cap's depth.
        billow: f64 = 0.8,
        billowing: Smoothstep = Smoothstep(13.0, 26.0),
    }
}

settings! {
    /// A hole in the cap, or a white fleck under it. It shrinks away between the two.
    BUBBLE: BubbleSettings {
        scatter: Scatter = Scatter { kind: MarkKind::Bubble, area: 350.0, spacing: 18.0 },
        /// By the square of a random number, so that most are small.
        radius: Lerp = Lerp(3.0, 7.5),
        min_radius: f64 = 1.5,
        /// By its distance from either side of the cap, in radii.
        clear: Smoothstep = Smoothstep(0.6, 1.8),
        /// By the cap's depth.
        capped: Smoothstep = Smoothstep(6.0, 20.0),
        /// By its distance under the cap, in the cap's depths.
        near_cap: Smoothstep = Smoothstep(1.3, 0.3),
    }
}

/// A number for each vertex of each edge.
type PerVertex = Vec<Vec<f64>>;

/// The foam's polygons. It also moves the surface out, where puffs billow.
pub fn foam(liquid: &mut Analysis, dials: &Dials) -> Vec<Polygon> {
    let unit = dials.unit;
    let cap = |edge: &SurfaceEdge| {
        let is_long = CAP.long_edge.at(edge.length() / unit);
        let depths = edge.vertices.iter().map(|vertex| is_long * cap_depth(vertex, &liquid.flow, dials));
        edge.blurred(depths.collect(), CAP.depth_blur * unit)
    };
    let caps: PerVertex = liquid.surface.edges.iter().map(cap).collect();
    let (depths, billows) = puffs(liquid, &caps, unit);
    for (edge, billows) in liquid.surface.edges.iter_mut().zip(billows) {
        edge.vertices.iter_mut().zip(billows).for_each(|(vertex, billow)| vertex.torn += vertex.normal * billow);
    }
    let bands = liquid.surface.edges.iter().zip(&depths).flat_map(|(edge, depths)| {
        let inner = |(vertex, &depth): (&SurfaceVertex, &f64)| {
            (depth > CAP.min_depth * unit)
                .then(|| vertex.inset(depth) + vertex.torn * CAP.follows_tear.at(depth / unit))
        };
        band(edge, &edge.vertices.iter().zip(depths).map(inner).collect::<Vec<_>>(), unit)
    });
    bands.chain(bubbles(liquid, &caps, &depths, unit)).collect()
}

fn cap_depth(vertex: &SurfaceVertex, field: &FlowField, dials: &Dials) -> f64 {
    let (flow, half_width, unit) = (vertex.flow, vertex.half_width, dials.unit);
    let struck = CAP.struck.at(flow.impact.max(field.at(vertex.inset(half_width)).impact) / unit);
    let rising = CAP.rising.at(flow.velocity.dot(dials.up()) / unit) * (1.0 - flow.thrown);
    let crest = CAP.crest * rising * CAP.thin.at(half_width / unit);
    let on_top = CAP.on_top.at(vertex.normal.dot(dials.up()));
    let free = 1.0 - flow.carried.max(flow.gathered);
    let froth = CAP.gain * dials.foam * struck.max(crest) * on_top * free;
    (froth * (CAP.half_widths * half_width).min(CAP.units * unit)).min(CAP.max_half_widths * half_width)
}

/// How far the foam reaches into the liquid with its puffs, and how far out of it.
fn puffs(liquid: &Analysis, caps: &PerVertex, unit: f64) -> (PerVertex, PerVertex) {
    let mut depths: PerVertex = caps.iter().map(|cap| cap.iter().map(|depth| CAP.solid * depth).collect()).collect();
    let mut billows: PerVertex = caps.iter().map(|cap| vec![0.0; cap.len()]).collect();
    let size = |_: &Anchor, near: SurfacePoint| {
        PUFF.near_edge.at(near.depth.abs() / unit) * PUFF.capped.at(caps[near.edge][near.index] / unit)
    };
    for (anchor, near) in liquid.anchors.under(&liquid.surface, PUFF.scatter, size) {
        let (cap, radius) = (caps[near.edge][near.index], PUFF.radius.at(anchor.random(0)) * unit * anchor.size.sqrt());
        let height = radius.min(PUFF.max_height * cap) * anchor.size;
        for (index, distance) in liquid.surface.edges[near.edge].around(near.index, radius) {
            let round = (1.0 - ((distance - near.along) / radius).powi(2)).max(0.0).sqrt();
            let (depth, billow) = (&mut depths[near.edge][index], &mut billows[near.edge][index]);
            *depth = depth.max(CAP.solid * caps[near.edge][index] + height * round);
            *billow = billow.max(PUFF.billow * height * round * PUFF.billowing.at(cap / unit));
        }
    }
    (depths, billows)
}

/// Those in the foam run anticlockwise, and so are holes.
fn bubbles(liquid: &Analysis, caps: &PerVertex, depths: &PerVertex, unit: f64) -> Vec<Polygon> {
    let under_cap = |near: SurfacePoint| near.depth - depths[near.edge][near.index];
    let full_radius = |anchor: &Anchor| BUBBLE.radius.at(anchor.random(0).powi(2)) * unit;
    let size = |anchor: &Anchor, near: SurfacePoint| {
        let cap = caps[near.edge][near.index];
        // The extra unit keeps the two numbers apart where there is no cap.
        let Smoothstep(far, close) = BUBBLE.near_cap.times(cap);
        BUBBLE.clear.at(under_cap(near).abs().min(near.depth) / full_radius(anchor))
            * BUBBLE.capped.at(cap / unit)
            * Smoothstep(far + unit, close).at(under_cap(near))
    };
    let bubble = |(anchor, near): (Anchor, SurfacePoint)| {
        let radius = full_radius(&anchor) * anchor.size;
        let mut bubble = brush::oval(anchor.at, Vec2::new(radius, 0.0), radius);
        if under_cap(near) < 0.0 {
            bubble.reverse();
        }
        (radius > BUBBLE.min_radius * unit).then_some(bubble)
    };
    liquid.anchors.under(&liquid.surface, BUBBLE.scatter, size).into_iter().filter_map(bubble).collect()
}
