//! Marks that travel inside the liquid: glints on its lit side, ripples where it is calm, lines where it is fast.

use kurbo::Point;

use super::Analysis;
use super::anchors::{Anchor, MarkKind, Onset, Scatter};
use super::brush::{self, Polygon};
use super::dials::Dials;
use super::surface::{SurfaceEdge, SurfacePoint, SurfaceVertex};
use crate::geom::{contour, fit::direction};
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    /// A specular highlight: a long stroke and a dot, which follow the edge and so never cross it.
    GLINT: GlintSettings {
        scatter: Scatter = Scatter { kind: MarkKind::Glint, area: 2200.0, spacing: 190.0 },
        onset: Onset = Onset { latest: 0.7, growth: 0.3 },
        /// By the anchor's depth.
        shallow: Smoothstep = Smoothstep(34.0, 18.0),
        /// By the cosine between the normal and the way to the light.
        lit: Smoothstep = Smoothstep(-0.1, 0.4),
        /// The edge runs straight for this far either way.
        straight: f64 = 25.0,
        /// By the anchor's size.
        grown: Smoothstep = Smoothstep(0.15, 0.8),
        /// At random.
        length: Lerp = Lerp(60.0, 150.0),
        /// It lies this many half-widths under the surface, or at most this deep.
        depth: f64 = 0.48,
        max_depth: f64 = 17.0,
        /// Half its width as a fraction of that depth, by `shine`.
        width: Lerp = Lerp(0.22, 0.42),
        /// How much fatter one end is than its middle.
        lopsided: f64 = 0.5,
        /// From the stroke to the dot, and the dot's two radii as multiples of half the stroke's width.
        dot_gap: f64 = 11.0,
        dot: [f64; 2] = [1.2, 0.7],
        /// By the length of an island's edge. A small island has no anchored glints, but one of its own.
        large_island: Smoothstep = Smoothstep(0.7 * 420.0, 420.0),
        /// That one's size, by `shine`, and half its least length.
        island_dial: Smoothstep = Smoothstep(0.0, 0.4),
        island_min: f64 = 2.5,
    }
}

settings! {
    /// A level dash under a calm surface.
    RIPPLE: RippleSettings {
        scatter: Scatter = Scatter { kind: MarkKind::Ripple, area: 3000.0, spacing: 110.0 },
        onset: Onset = Onset { latest: 0.8, growth: 0.2 },
        /// By the anchor's depth.
        deep: Smoothstep = Smoothstep(34.0, 44.0),
        shallow: Smoothstep = Smoothstep(90.0, 50.0),
        /// By the cosine of the surface's slope, and by the liquid's half-width.
        level: Smoothstep = Smoothstep(0.9, 0.98),
        pool: Smoothstep = Smoothstep(50.0, 68.0),
        /// By speed.
        too_fast: Smoothstep = Smoothstep(120.0, 320.0),
        /// By the square of a random number, so that most are short.
        length: Lerp = Lerp(50.0, 190.0),
        /// It lies along the surface as that runs this far either way.
        slope_reach: f64 = 30.0,
        /// Its width is this plus a fraction of its length.
        width: f64 = 2.5,
        width_per_length: f64 = 0.02,
        /// From its middle to each end.
        segments: usize = 4,
    }
}

settings! {
    /// A thin stroke along a streamline of fast liquid.
    FLOW_LINE: FlowLineSettings {
        scatter: Scatter = Scatter { kind: MarkKind::FlowLine, area: 2200.0, spacing: 52.0 },
        onset: Onset = Onset { latest: 0.8, growth: 0.2 },
        speed: Smoothstep = Smoothstep(220.0, 520.0),
        /// By the anchor's depth. Past `full_depth` it fades out, and is gone at a random `max_depth`.
        deep: Smoothstep = Smoothstep(4.0, 10.0),
        full_depth: f64 = 60.0,
        max_depth: Lerp = Lerp(260.0, 80.0),
        /// By the liquid's half-width.
        thick: Smoothstep = Smoothstep(6.0, 13.0),
        /// At random.
        length: Lerp = Lerp(100.0, 260.0),
        width: Lerp = Lerp(3.0, 6.5),
        /// From its anchor to each end.
        segments: usize = 8,
        /// It ends where the cosine of one step's turn is less than this, as at a crossing, or this near the surface.
        max_turn: f64 = 0.93,
        min_depth: f64 = 4.0,
        /// One with fewer points, or thinner, is left out.
        min_points: usize = 7,
        min_width: f64 = 1.4,
    }
}

pub fn glints(liquid: &Analysis, dials: &Dials) -> Vec<Polygon> {
    let (surface, unit) = (&liquid.surface, dials.unit);
    let lit = |vertex: &SurfaceVertex| vertex.normal.dot(dials.towards_light(vertex.at));
    let large = |edge: &SurfaceEdge| if edge.closed { GLINT.large_island.at(edge.length() / unit) } else { 1.0 };
    let size = |anchor: &Anchor, near: SurfacePoint| {
        let edge = &surface.edges[near.edge];
        let wanted =
            GLINT.onset.at(dials.shine, anchor.random(0)) * large(edge) * liquid.foam[near.edge][near.index].bare(unit);
        GLINT.shallow.at(near.depth / unit)
            * GLINT.lit.at(lit(surface.vertex(near)))
            * wanted
            * (1.0 - liquid.crossings.nearness(anchor.at))
            * edge.straightness(near.index, GLINT.straight * unit)
    };
    let mut polygons = Vec::new();
    for (anchor, near) in liquid.anchors.under(surface, GLINT.scatter, size) {
        let size = GLINT.grown.at(anchor.size);
        let length = size * GLINT.length.at(anchor.random(1)) * unit;
        polygons.extend(glint(&surface.edges[near.edge], near, length, size, dials));
    }
    for (index, edge) in surface.edges.iter().enumerate().filter(|(_, edge)| large(edge) < 1.0) {
        let score = |index: usize| lit(&edge.vertices[index]).max(0.0) * edge.vertices[index].half_width.powi(2);
        let best = (0..edge.vertices.len()).max_by(|&one, &other| score(one).total_cmp(&score(other))).unwrap_or(0);
        let (half_width, size) =
            (edge.vertices[best].half_width, (1.0 - large(edge)) * GLINT.island_dial.at(dials.shine));
        if half_width * size > GLINT.island_min * unit && contour::area(&edge.drawn()) > 0.0 {
            let near = SurfacePoint { edge: index, index: best, along: 0.0, depth: 0.0 };
            let [stroke, _] = glint(edge, near, 2.0 * half_width * size, size, dials);
            polygons.push(stroke);
        }
    }
    polygons
}

/// The stroke and the dot.
fn glint(edge: &SurfaceEdge, near: SurfacePoint, length: f64, size: f64, dials: &Dials) -> [Polygon; 2] {
    let depth = |vertex: &SurfaceVertex| (GLINT.depth * vertex.half_width).min(GLINT.max_depth * dials.unit);
    let half = |vertex: &SurfaceVertex| size * depth(vertex) * GLINT.width.at(dials.shine);
    let stroke = brush::along(edge, near, length, |vertex, x| {
        let half = half(vertex) * (1.0 - x * x) * (1.0 + GLINT.lopsided * x);
        [depth(vertex) - half, depth(vertex) + half]
    });
    let dot =
        edge.interpolate(near.index, near.along + 0.5 * length + GLINT.dot_gap * size * dials.unit).map(|vertex| {
            let [major, minor] = GLINT.dot;
            brush::oval(vertex.inset(depth(&vertex)), vertex.tangent() * major * half(&vertex), minor * half(&vertex))
        });
    [stroke, dot.unwrap_or_default()]
}

pub fn ripples(liquid: &Analysis, dials: &Dials) -> Vec<Polygon> {
    let (surface, unit) = (&liquid.surface, dials.unit);
    let size = |anchor: &Anchor, near: SurfacePoint| {
        let vertex = surface.vertex(near);
        let under = RIPPLE.deep.at(near.depth / unit) * RIPPLE.shallow.at(near.depth / unit);
        let level = RIPPLE.level.at(vertex.normal.dot(dials.up())) * RIPPLE.pool.at(vertex.half_width / unit);
        let wanted = RIPPLE.onset.at(dials.flow_lines, anchor.random(0)) * (1.0 - vertex.flow.gathered);
        under * level * wanted * (1.0 - RIPPLE.too_fast.at(dials.speed(anchor.velocity())))
    };
    let ripple = |(anchor, near): (Anchor, SurfacePoint)| {
        let (edge, length) =
            (&surface.edges[near.edge], anchor.size * RIPPLE.length.at(anchor.random(1).powi(2)) * unit);
        let tangent = |distance| edge.interpolate(near.index, distance).unwrap_or(*surface.vertex(near)).tangent();
        let along = direction(tangent(-RIPPLE.slope_reach * unit) + tangent(RIPPLE.slope_reach * unit));
        let x = |index: usize| index as f64 / RIPPLE.segments as f64 - 1.0;
        let point = |index: usize| anchor.at + along * (0.5 * length * x(index));
        let spine: Vec<Point> = (0..=2 * RIPPLE.segments).map(point).collect();
        let width = RIPPLE.width_per_length * length + RIPPLE.width * anchor.size * unit;
        brush::stroke(&spine, |index| width * (1.0 - x(index).powi(2)))
    };
    liquid.anchors.under(surface, RIPPLE.scatter, size).into_iter().map(ripple).collect()
}

pub fn flow_lines(liquid: &Analysis, dials: &Dials) -> Vec<Polygon> {
    let unit = dials.unit;
    let size = |anchor: &Anchor, near: SurfacePoint| {
        let fits = FLOW_LINE.deep.at(near.depth / unit)
            * Smoothstep(FLOW_LINE.max_depth.at(anchor.random(3)), FLOW_LINE.full_depth).at(near.depth / unit)
            * FLOW_LINE.thick.at(liquid.surface.vertex(near).half_width / unit);
        FLOW_LINE.speed.at(dials.speed(anchor.velocity()))
            * fits
            * FLOW_LINE.onset.at(dials.flow_lines, anchor.random(0))
    };
    let line = |(anchor, _): (Anchor, SurfacePoint)| {
        let length = anchor.size.sqrt() * FLOW_LINE.length.at(anchor.random(1)) * unit;
        let stride = 0.5 * length / FLOW_LINE.segments as f64;
        let [back, forth] = [-stride, stride].map(|stride| streamline(liquid, &anchor, stride, unit));
        let spine: Vec<Point> = back.into_iter().skip(1).rev().chain(forth).collect();
        let last = spine.len().max(2) as f64 - 1.0;
        let completeness = last / (2 * FLOW_LINE.segments) as f64;
        let width = anchor.size * FLOW_LINE.width.at(anchor.random(2)) * unit * completeness.sqrt();
        // Pointed at both ends, and fattest towards the front.
        let swell = |t: f64| 4.0 * t * (1.0 - t) * (0.5 + t);
        (spine.len() >= FLOW_LINE.min_points && width > FLOW_LINE.min_width * unit)
            .then(|| brush::stroke(&spine, |index| width * swell(index as f64 / last)))
    };
    liquid.anchors.under(&liquid.surface, FLOW_LINE.scatter, size).into_iter().filter_map(line).collect()
}

/// From the anchor along the flow by the midpoint rule, or against it if `stride` is negative.
fn streamline(liquid: &Analysis, anchor: &Anchor, stride: f64, unit: f64) -> Vec<Point> {
    let next = |&(at, heading): &(Point, _)| {
        let onward = direction(liquid.flow.at(at + heading * 0.5 * stride).velocity);
        let (is_smooth, to) = (onward.dot(heading) > FLOW_LINE.max_turn, at + onward * stride);
        (is_smooth && liquid.surface.depth(to) > FLOW_LINE.min_depth * unit).then_some((to, onward))
    };
    let points = std::iter::successors(Some((anchor.at, direction(anchor.velocity()))), next);
    points.take(FLOW_LINE.segments + 1).map(|(at, _)| at).collect()
}
