//! Flat tones: a shadow on the side away from the light, a rim towards it, and the dark of deep liquid.

use kurbo::{ParamCurve, Point, QuadBez};

use super::Analysis;
use super::anchors::{Anchor, MarkKind, Scatter};
use super::brush::{self, Polygon};
use super::dials::Dials;
use super::foam::Amount;
use super::surface::{SurfaceEdge, SurfacePoint, SurfaceVertex, normals};
use super::tear::{Scallop, scallops};
use crate::geom::field::{Field, Lattice};
use crate::geom::{contour, polyline::Polyline};
use crate::look::outline;
use crate::look::tuning::{Lerp, Smoothstep, settings};

/// A band of one tone along the surface.
struct ToneSettings {
    kind: MarkKind,
    /// By the cosine between the normal and the way from the light, or for a rim, to it.
    facing: Smoothstep,
    /// At full dial it is this many half-widths deep, or at most `max_depth`.
    half_widths: f64,
    max_depth: f64,
    scallop_length: f64,
}

const SHADOW: ToneSettings = ToneSettings {
    kind: MarkKind::Shadow,
    facing: Smoothstep(-0.3, 0.7),
    half_widths: 1.05,
    max_depth: 45.0,
    scallop_length: 150.0,
};

const RIM: ToneSettings = ToneSettings {
    kind: MarkKind::Rim,
    facing: Smoothstep(-0.05, 0.75),
    half_widths: 0.65,
    max_depth: 34.0,
    scallop_length: 190.0,
};

settings! {
    /// The inner side of either tone.
    BAND: BandSettings {
        depth_blur: f64 = 24.0,
        min_depth: f64 = 0.3,
        /// How far it is scalloped: by the liquid's half-width, times a factor that `tear` moves along.
        thick: Smoothstep = Smoothstep(8.0, 24.0),
        tear: Smoothstep = Smoothstep(0.0, 0.6),
        scalloped: Lerp = Lerp(0.4, 1.0),
        /// In the band's depths: a hollow's depth, what a point adds to that, and how far a point is swept back.
        hollow: f64 = 0.65,
        point: f64 = 1.3,
        sweep: f64 = 1.5,
        /// By the band's depth, how closely it follows the torn edge.
        deep: Smoothstep = Smoothstep(0.0, 14.0),
        follows_tear: Lerp = Lerp(1.0, 0.3),
        /// It runs past the end of an edge by this many of its depths, for the clip to trim.
        overshoot: f64 = 2.0,
    }
}

settings! {
    /// The dark of deep liquid.
    DEEP: DeepSettings {
        /// The depth at which it begins, by the square root of `shadow`. It is divided by the next, by `shadow`.
        start: Lerp = Lerp(170.0, 80.0),
        dial: Smoothstep = Smoothstep(-0.1, 0.2),
        /// Liquid that is nowhere this thick has none.
        min_half_width: f64 = 40.0,
        /// Its lattice's step, in those of the flow's.
        step: f64 = 1.5,
        /// In its own steps: the distance between the points of its outline, and their smoothing length.
        stride: f64 = 0.5,
        smoothing: f64 = 1.2,
        /// Near a pocket, depth is measured to one vertex in this many.
        vertex_step: usize = 6,
    }
}

settings! {
    /// A long stroke that drifts along the start of the deep: a dark one above it, or a light one below.
    SLIVER: SliverSettings {
        scatter: Scatter = Scatter { kind: MarkKind::Sliver, area: 3000.0, spacing: 75.0 },
        /// The fraction that are dark.
        dark: f64 = 0.45,
        /// By its distance from the start of the deep, on its own side.
        crossed: Smoothstep = Smoothstep(-14.0, 0.0),
        dark_near: Smoothstep = Smoothstep(45.0, 20.0),
        light_near: Smoothstep = Smoothstep(90.0, 20.0),
        /// By `shadow`.
        dial: Smoothstep = Smoothstep(0.0, 0.2),
        /// At random.
        length: Lerp = Lerp(170.0, 420.0),
        /// As a fraction of half its length, and the square of a factor on that by the anchor's size.
        width: f64 = 0.13,
        grown: Smoothstep = Smoothstep(0.0, 0.8),
        segments: usize = 12,
    }
}

impl ToneSettings {
    fn depth(&self, dial: f64, facing: f64, vertex: &SurfaceVertex, unit: f64) -> f64 {
        dial * self.facing.at(facing) * (self.half_widths * vertex.half_width).min(self.max_depth * unit)
    }
}

pub fn shadow_depth(vertex: &SurfaceVertex, dials: &Dials) -> f64 {
    SHADOW.depth(dials.shadow, -vertex.normal.dot(dials.towards_light(vertex.at)), vertex, dials.unit)
}

pub fn rim_depth(vertex: &SurfaceVertex, dials: &Dials) -> f64 {
    RIM.depth(dials.rim, vertex.normal.dot(dials.towards_light(vertex.at)), vertex, dials.unit)
}

pub fn shadows(liquid: &Analysis, dials: &Dials) -> Vec<Polygon> {
    bands(liquid, dials, &SHADOW, |vertex, _| shadow_depth(vertex, dials))
}

pub fn rims(liquid: &Analysis, dials: &Dials) -> Vec<Polygon> {
    bands(liquid, dials, &RIM, |vertex, foam| rim_depth(vertex, dials) * foam.bare(dials.unit))
}

fn bands(
    liquid: &Analysis,
    dials: &Dials,
    tone: &ToneSettings,
    depth: impl Fn(&SurfaceVertex, &Amount) -> f64,
) -> Vec<Polygon> {
    let unit = dials.unit;
    let edge_bands = |((edge, foam), row): ((&SurfaceEdge, &Vec<Amount>), Vec<Scallop>)| {
        let depths = edge.vertices.iter().zip(foam).map(|(vertex, foam)| depth(vertex, foam));
        let depths = edge.blurred(depths.collect(), BAND.depth_blur * unit);
        let inner = edge.vertices.iter().zip(depths).zip(row).map(|((vertex, depth), scallop)| {
            let scalloped = BAND.thick.at(vertex.half_width / unit)
                * BAND.scalloped.at(BAND.tear.at(dials.tear))
                * (1.0 - liquid.crossings.nearness(vertex.at));
            let reach = depth * Lerp(1.0, BAND.hollow + BAND.point * scallop.height).at(scalloped);
            let torn = vertex.torn * BAND.follows_tear.at(BAND.deep.at(depth / unit));
            let swept = vertex.tangent() * (BAND.sweep * scalloped * depth * scallop.sweep);
            (depth > BAND.min_depth * unit).then_some(vertex.inset(reach) + torn + swept)
        });
        band(edge, &inner.collect::<Vec<_>>(), unit)
    };
    let rows = scallops(liquid, dials, tone.kind, tone.scallop_length, 1.0);
    liquid.surface.edges.iter().zip(&liquid.foam).zip(rows).flat_map(edge_bands).collect()
}

/// The polygons between an edge and the `inner` points, one for each run of them. They overshoot the edge by `bleed`,
/// and its ends by more, for the clip to trim.
pub fn band(edge: &SurfaceEdge, inner: &[Option<Point>], bleed: f64) -> Vec<Polygon> {
    let drawn = edge.drawn();
    let outer = drawn.iter().zip(normals(&drawn, edge.closed)).map(|(&point, normal)| point + normal * bleed);
    let mut sides: Vec<_> = outer.zip(inner).map(|(outer, inner)| inner.map(|inner| [outer, inner])).collect();
    if edge.closed {
        let gap = sides.iter().position(Option::is_none);
        sides.rotate_left(gap.unwrap_or(0));
        sides.push(sides[0]);
    } else {
        let run_on = |end: usize, sign: f64| {
            let [outer, inner] = sides[end]?;
            let overshoot = edge.vertices[end].tangent() * sign * BAND.overshoot * outer.distance(inner);
            Some([outer + overshoot, inner + overshoot])
        };
        let ends = [run_on(0, -1.0), run_on(sides.len() - 1, 1.0)];
        sides.insert(0, ends[0]);
        sides.push(ends[1]);
    }
    let runs = sides.split(Option::is_none).filter(|run| run.len() > 2);
    runs.map(|run| brush::between(run.iter().flatten().copied())).collect()
}

/// How far under the surface the dark of deep liquid begins.
fn deep_start(dials: &Dials) -> f64 {
    DEEP.start.at(dials.shadow.sqrt()) * dials.unit / DEEP.dial.at(dials.shadow)
}

/// The dark of deep liquid, and the light slivers that lie on it.
pub fn deeps(liquid: &Analysis, dials: &Dials) -> [Vec<Polygon>; 2] {
    let [dark, light] = slivers(liquid, dials);
    [[far_from_the_surface(liquid, dials), dark].concat(), light]
}

fn far_from_the_surface(liquid: &Analysis, dials: &Dials) -> Vec<Polygon> {
    let start = deep_start(dials);
    let mut vertices = liquid.surface.edges.iter().flat_map(|edge| &edge.vertices);
    if dials.shadow == 0.0 || !vertices.any(|vertex| vertex.half_width > DEEP.min_half_width * dials.unit) {
        return Vec::new();
    }
    let lattice = Lattice::covering(liquid.density.field.lattice.bounds(), DEEP.step * liquid.flow.lattice().step);
    // A pocket of air lets in no light, so it counts as further off.
    let edges = &liquid.surface.edges;
    let further: Vec<f64> = liquid.pockets.iter().map(|pocket| 2.0 * start * pocket).collect();
    let past_pockets = |node: Point| {
        let gaps = edges.iter().zip(&further).flat_map(|(edge, further)| {
            edge.vertices.iter().step_by(DEEP.vertex_step).map(move |vertex| vertex.at.distance(node) + further)
        });
        gaps.fold(f64::INFINITY, f64::min)
    };
    let depth = Field::from_fn(lattice, |node| {
        let depth = match liquid.surface.nearest(node) {
            Some(near) if further[near.edge] > 0.0 && near.depth < 2.0 * start => past_pockets(node),
            near => near.map_or(f64::INFINITY, |near| near.depth.abs()) * if liquid.is_air(node) { -1.0 } else { 1.0 },
        };
        depth.clamp(-2.0 * start, 2.0 * start) as f32
    });
    let smoothed = |contour: Vec<contour::Crossing>| {
        let mut line = Polyline::new(contour.into_iter().map(|crossing| crossing.at).collect(), true);
        outline::smooth(&mut line, DEEP.stride * lattice.step, DEEP.smoothing * lattice.step);
        line.points
    };
    contour::trace(&depth, start as f32).into_iter().map(smoothed).collect()
}

/// The dark ones and the light ones.
fn slivers(liquid: &Analysis, dials: &Dials) -> [Vec<Polygon>; 2] {
    let (surface, unit, start) = (&liquid.surface, dials.unit, deep_start(dials));
    let is_dark = |anchor: &Anchor| anchor.random(0) < SLIVER.dark;
    let length = |anchor: &Anchor| SLIVER.length.at(anchor.random(1)) * unit;
    let size = |anchor: &Anchor, near: SurfacePoint| {
        let below = (near.depth - start) / unit;
        let (distance, is_near) = if is_dark(anchor) { (-below, SLIVER.dark_near) } else { (below, SLIVER.light_near) };
        SLIVER.crossed.at(distance)
            * is_near.at(distance)
            * SLIVER.dial.at(dials.shadow)
            * surface.edges[near.edge].straightness(near.index, 0.5 * length(anchor))
    };
    let mut slivers = [Vec::new(), Vec::new()];
    for (anchor, near) in liquid.anchors.under(surface, SLIVER.scatter, size) {
        let (edge, half) = (&surface.edges[near.edge], 0.5 * length(&anchor) * anchor.size.sqrt());
        // One parabola through the anchor. Following the surface would copy its every ripple.
        let middle = surface.vertex(near);
        let [back, forth] = [-1.0, 1.0].map(|way: f64| {
            edge.interpolate(near.index, way * half).map_or(middle.tangent() * way * half, |end| end.at - middle.at)
        });
        let bow = QuadBez::new(anchor.at + back, anchor.at - 0.5 * (back + forth), anchor.at + forth);
        let t = |index: usize| index as f64 / SLIVER.segments as f64;
        let spine: Vec<Point> = (0..=SLIVER.segments).map(|index| bow.eval(t(index))).collect();
        let width = SLIVER.width * half * SLIVER.grown.at(anchor.size).sqrt();
        let x = |index: usize| index as f64 / (SLIVER.segments / 2) as f64 - 1.0;
        let sliver = brush::stroke(&spine, |index| width * (1.0 - x(index).powi(2)));
        slivers[usize::from(!is_dark(&anchor))].push(sliver);
    }
    slivers
}
