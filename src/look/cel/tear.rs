//! Fast liquid tears: its edge into hooks and scallops, and its thin sheets into holes.

use kurbo::Vec2;

use super::Analysis;
use super::anchors::{Anchor, MarkKind, Onset, Scatter};
use super::brush::{self, Polygon, Teardrop};
use super::dials::Dials;
use super::surface::{SurfacePoint, SurfaceVertex};
use crate::geom::fit::direction;
use crate::look::corrected::Guide;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::take::record::Role;

settings! {
    /// Scallops are a row of points along an edge, with hollow curves between. Hooks and tones both have them.
    SCALLOP: ScallopSettings {
        /// The area for each anchor and their spacing, for each unit of a scallop's length.
        area: f64 = 7.0,
        spacing: f64 = 0.55,
        /// By the anchor's distance from the edge.
        near_edge: Smoothstep = Smoothstep(24.0, 16.0),
        /// By that in half-widths. One that crosses the middle of a strand must not take its scallop across.
        off_centre: Smoothstep = Smoothstep(0.95, 0.6),
        /// By its age, if a stroke has made it.
        born: Smoothstep = Smoothstep(0.02, 0.25),
        onset: Onset = Onset { latest: 0.9, growth: 0.1 },
        /// By the anchor's size.
        grown: Smoothstep = Smoothstep(0.2, 0.9),
        /// A random factor on its length and height.
        scale: Lerp = Lerp(0.6, 1.15),
        /// The speed along the edge at which it leans fully.
        lean_speed: f64 = 600.0,
        /// In lengths: how far each side runs, how much further on the side that it moves towards, and the most.
        run: f64 = 0.95,
        lean: f64 = 0.3,
        max_run: f64 = 1.5,
        /// Its height is a x² + b x⁴, as x runs from 0 at its foot to 1 at its point.
        profile: [f64; 2] = [0.55, 0.45],
    }
}

settings! {
    /// How far an edge tears, as the product of these. Only liquid that a stroke carries or has flung does.
    TEARING: TearingSettings {
        speed: Smoothstep = Smoothstep(150.0, 700.0),
        /// By half-width.
        thin: Smoothstep = Smoothstep(69.0, 45.0),
        /// By impact: liquid that has struck something foams instead.
        unstruck: Smoothstep = Smoothstep(300.0, 100.0),
    }
}

settings! {
    HOOK: HookSettings {
        length: f64 = 160.0,
        /// The fraction of them that show is this times `tear` to the power 1.5.
        frequency: f64 = 2.0,
        /// By the sum of the flow's coverages this far ahead and behind: a gob has no hooks.
        strand_reach: f64 = 55.0,
        strand: Smoothstep = Smoothstep(0.6, 1.3),
        /// By the coverage at these heights over the edge: a hook must not run over other liquid.
        outside: [f64; 2] = [26.0, 46.0],
        clear: Smoothstep = Smoothstep(0.5, 0.05),
        /// By the distance along the edge from a wall.
        from_wall: Smoothstep = Smoothstep(20.0, 80.0),
        /// Its depth is at most this, and at most this many half-widths.
        max_depth: f64 = 70.0,
        max_half_widths: f64 = 2.6,
        /// Factors on its depth, by `tear`.
        depth: Lerp = Lerp(0.45, 0.75),
        switched_on: Smoothstep = Smoothstep(0.0, 0.1),
        /// By the sine of the edge's turn over `bend_length`. Inside a bend, a hook would fold onto the edge.
        outside_bend: Smoothstep = Smoothstep(-0.45, -0.1),
        bend_length: f64 = 60.0,
        /// By its depth: a shallow one would be only a kink.
        deep_enough: Smoothstep = Smoothstep(12.0, 24.0),
        depth_blur: f64 = 20.0,
        /// In depths: how far the hollows cut into the liquid, and how far the point is swept back.
        undercut: f64 = 0.16,
        sweep: f64 = 1.9,
    }
}

settings! {
    /// The drop that flies from a long hook.
    HOOK_DROP: HookDropSettings {
        /// As a fraction of the hook's height.
        radius: f64 = 0.17,
        /// By that height, and by `drops`.
        tall_hook: Smoothstep = Smoothstep(18.0, 30.0),
        dial: Smoothstep = Smoothstep(0.0, 0.4),
        /// How much it flies out from the edge rather than along the hook.
        outwards: f64 = 0.3,
        /// In radii.
        distance: f64 = 4.5,
        tail: f64 = 2.6,
    }
}

settings! {
    HOLE: HoleSettings {
        scatter: Scatter = Scatter { kind: MarkKind::Hole, area: 4500.0, spacing: 120.0 },
        onset: Onset = Onset { latest: 0.8, growth: 0.2 },
        speed: Smoothstep = Smoothstep(350.0, 800.0),
        age: Smoothstep = Smoothstep(0.1, 0.4),
        /// By half-width: a sheet is thin, but thick enough to hold a hole.
        thin: Smoothstep = Smoothstep(55.0, 40.0),
        thick: Smoothstep = Smoothstep(10.0, 18.0),
        /// Free liquid must be thicker, so that a pour stays one ribbon.
        thick_if_free: Smoothstep = Smoothstep(28.0, 38.0),
        /// A sheet has air this far past its other side, by the density and by the clearance from solids there.
        beyond: f64 = 14.0,
        air_beyond: Smoothstep = Smoothstep(0.6, 0.2),
        clear_beyond: Smoothstep = Smoothstep(0.0, 8.0),
        /// The edge runs straight for this far either way.
        straight: f64 = 45.0,
        /// By the anchor's depth in half-widths, and by its clearance from solids.
        central: Smoothstep = Smoothstep(0.4, 0.65),
        clear: Smoothstep = Smoothstep(8.0, 16.0),
        /// At random: its half-width as a fraction of the sheet's, and its length as a multiple of that.
        width: Lerp = Lerp(0.25, 0.5),
        length: Lerp = Lerp(5.0, 8.0),
        max_length: f64 = 80.0,
        min_half_width: f64 = 2.0,
        /// In free liquid it is a pointed slit, this many times as long.
        slit: f64 = 1.8,
        /// How much fatter its front is than its middle.
        lopsided: f64 = 0.35,
    }
}

/// One vertex's part in a row of scallops.
#[derive(Clone, Copy, Default)]
pub struct Scallop {
    /// 1 at the highest points, and 0 in the hollows.
    pub height: f64,
    /// How far it is swept along the edge, against the flow.
    pub sweep: f64,
}

/// The point of one scallop.
struct Crest {
    near: SurfacePoint,
    scallop: Scallop,
}

/// For each vertex of each edge, its part in scallops about `length` units long that travel with the liquid.
/// Only a `fraction` of their points are kept.
pub fn scallops(liquid: &Analysis, dials: &Dials, kind: MarkKind, length: f64, fraction: f64) -> Vec<Vec<Scallop>> {
    scallops_and_crests(liquid, dials, kind, length, fraction).0
}

fn scallops_and_crests(
    liquid: &Analysis,
    dials: &Dials,
    kind: MarkKind,
    length: f64,
    fraction: f64,
) -> (Vec<Vec<Scallop>>, Vec<Crest>) {
    let (surface, unit) = (&liquid.surface, dials.unit);
    let mut rows: Vec<_> = surface.edges.iter().map(|edge| vec![Scallop::default(); edge.vertices.len()]).collect();
    let size = |anchor: &Anchor, near: SurfacePoint| {
        SCALLOP.near_edge.at(near.depth.abs() / unit)
            * SCALLOP.off_centre.at(near.depth / surface.vertex(near).half_width.max(unit))
            * if anchor.particle.role == Role::Strand { SCALLOP.born.at(anchor.particle.age.into()) } else { 1.0 }
            * SCALLOP.onset.at(fraction, anchor.random(1))
    };
    let scatter = Scatter { kind, area: SCALLOP.area * length, spacing: SCALLOP.spacing * length };
    let mut crests = Vec::new();
    for (anchor, near) in liquid.anchors.under(surface, scatter, size) {
        let speed = anchor.velocity().dot(surface.vertex(near).tangent());
        let (lean, scale) =
            ((speed / (SCALLOP.lean_speed * unit)).clamp(-1.0, 1.0), SCALLOP.scale.at(anchor.random(0)));
        let (reach, [a, b]) = (length * unit * scale, SCALLOP.profile);
        let top = SCALLOP.grown.at(anchor.size) * scale;
        crests.push(Crest { near, scallop: Scallop { height: top, sweep: -lean * top * top } });
        for (index, distance) in surface.edges[near.edge].around(near.index, SCALLOP.max_run * reach) {
            let run = reach * (SCALLOP.run + SCALLOP.lean * lean * distance.signum());
            let x = (1.0 - distance.abs() / run).max(0.0);
            let height = top * (a * x + b * x * x * x) * x;
            let scallop = &mut rows[near.edge][index];
            *scallop = Scallop { height: scallop.height + height, sweep: scallop.sweep - lean * height * height };
        }
    }
    (rows, crests)
}

/// How far liquid tears here, from 0 to about 1.
fn tearing(vertex: &SurfaceVertex, dials: &Dials) -> f64 {
    let (flow, unit) = (vertex.flow, dials.unit);
    TEARING.speed.at(dials.speed(flow.velocity))
        * TEARING.thin.at(vertex.half_width / unit)
        * (flow.carried + flow.thrown * TEARING.unstruck.at(flow.impact / unit))
        * (1.0 - flow.gathered)
}

/// Tears the edges into hooks, and gives the drops that fly from the longest.
pub fn tear_edges(liquid: &mut Analysis, guides: &[Guide], dials: &Dials) -> Vec<Teardrop> {
    let (rows, crests) = scallops_and_crests(
        liquid,
        dials,
        MarkKind::Hook,
        HOOK.length,
        HOOK.frequency * dials.tear * dials.tear.sqrt(),
    );
    let (unit, mut drops) = (dials.unit, Vec::new());
    for (number, (edge, row)) in liquid.surface.edges.iter_mut().zip(rows).enumerate() {
        let count = edge.vertices.len();
        let depth = |(index, vertex): (usize, &SurfaceVertex)| {
            let torn = tearing(vertex, dials);
            if torn == 0.0 {
                return 0.0;
            }
            let along = direction(vertex.flow.velocity) * (HOOK.strand_reach * unit);
            let coverage = |by: Vec2| liquid.flow.at(vertex.inset(vertex.half_width) + by).coverage;
            let outside = HOOK.outside.map(|height| liquid.flow.at(vertex.inset(-height * unit)).coverage);
            let from_wall = if edge.closed { f64::MAX } else { index.min(count - 1 - index) as f64 * edge.stride };
            let free = HOOK.from_wall.at(from_wall / unit) * (1.0 - liquid.crossings.nearness(vertex.at));
            let deepest = (HOOK.max_depth * unit).min(HOOK.max_half_widths * vertex.half_width);
            let ahead = edge.interpolate(index, HOOK.bend_length * unit);
            let depth = torn
                * HOOK.strand.at(coverage(along) + coverage(-along))
                * HOOK.clear.at(outside[0].max(outside[1]))
                * free
                * deepest
                * HOOK.depth.at(dials.tear)
                * HOOK.outside_bend.at(ahead.map_or(0.0, |next| vertex.normal.cross(next.normal)))
                * HOOK.switched_on.at(dials.tear);
            depth * HOOK.deep_enough.at(depth / unit)
        };
        let mut depths = edge.blurred(edge.vertices.iter().enumerate().map(depth).collect(), HOOK.depth_blur * unit);
        // An edge that has been redrawn keeps its line.
        for guide in guides {
            depths
                .iter_mut()
                .zip(&edge.vertices)
                .filter(|it| *it.0 != 0.0)
                .for_each(|(depth, vertex)| *depth *= 1.0 - guide.pull_near(vertex.at));
        }
        for ((vertex, scallop), &depth) in edge.vertices.iter_mut().zip(&row).zip(&depths) {
            vertex.torn = hooked(vertex, *scallop) * depth;
        }
        let drop = |&Crest { near, scallop }: &Crest| {
            let (vertex, depth) = (&edge.vertices[near.index], depths[near.index]);
            let tip = SurfaceVertex { torn: hooked(vertex, scallop) * depth, ..*vertex };
            hook_drop(&tip, scallop.height * depth / unit, dials)
        };
        drops.extend(crests.iter().filter(|crest| crest.near.edge == number).map(drop));
    }
    drops
}

/// How far a hook one unit deep moves `vertex`.
fn hooked(vertex: &SurfaceVertex, scallop: Scallop) -> Vec2 {
    vertex.normal * (scallop.height - HOOK.undercut) + vertex.tangent() * HOOK.sweep * scallop.sweep
}

fn hook_drop(tip: &SurfaceVertex, height: f64, dials: &Dials) -> Teardrop {
    let radius =
        HOOK_DROP.radius * height * dials.unit * HOOK_DROP.tall_hook.at(height) * HOOK_DROP.dial.at(dials.drops);
    let away = direction(tip.torn + tip.normal * HOOK_DROP.outwards * tip.torn.length());
    Teardrop::straight(tip.drawn() + away * HOOK_DROP.distance * radius, radius, -away * HOOK_DROP.tail * radius)
}

/// Holes in thin, fast sheets. They run anticlockwise, and lie clear of the edge and of each other.
pub fn holes(liquid: &Analysis, dials: &Dials) -> Vec<Polygon> {
    let (surface, unit) = (&liquid.surface, dials.unit);
    let size = |anchor: &Anchor, near: SurfacePoint| {
        let vertex = surface.vertex(near);
        let beyond = vertex.inset(2.0 * vertex.half_width + HOLE.beyond * unit);
        let in_air = HOLE.air_beyond.at(liquid.density.field.at(beyond).into())
            * HOLE.clear_beyond.at(liquid.clearance(beyond) / unit);
        let is_sheet = HOLE.thin.at(vertex.half_width / unit)
            * HOLE.thick.at(vertex.half_width / unit)
            * HOLE.thick_if_free.at(vertex.half_width / unit).max(vertex.flow.carried + vertex.flow.thrown)
            * in_air
            * surface.edges[near.edge].straightness(near.index, HOLE.straight * unit);
        let fits = HOLE.central.at(near.depth / vertex.half_width) * HOLE.clear.at(liquid.clearance(anchor.at) / unit);
        let wanted = HOLE.onset.at(dials.tear, anchor.random(0)) * (1.0 - liquid.crossings.nearness(anchor.at));
        HOLE.speed.at(dials.speed(anchor.velocity()))
            * is_sheet
            * liquid.foam[near.edge][near.index].bare(unit)
            * fits
            * wanted
            * (1.0 - vertex.flow.gathered)
            * HOLE.age.at(vertex.flow.age)
    };
    let hole = |(anchor, near): (Anchor, SurfacePoint)| {
        let vertex = surface.vertex(near);
        let forwards = anchor.velocity().dot(vertex.tangent()).signum();
        // These two are in half-widths of the sheet.
        let middle = (near.depth / vertex.half_width).min(1.0);
        let width = anchor.size * middle * HOLE.width.at(anchor.random(1));
        let length = (width * vertex.half_width * HOLE.length.at(anchor.random(2))).min(HOLE.max_length * unit);
        let free = 1.0 - vertex.flow.carried;
        let length = length * Lerp(1.0, HOLE.slit).at(free);
        let mut polygon = brush::along(&surface.edges[near.edge], near, length, |vertex, x| {
            let half =
                width * libm::pow((1.0 - x * x).max(0.0), 0.5 + 0.7 * free) * (1.0 + HOLE.lopsided * x * forwards);
            [middle - half, middle + half].map(|depth| depth * vertex.half_width)
        });
        polygon.reverse();
        (width * vertex.half_width > HOLE.min_half_width * unit).then_some(polygon)
    };
    liquid.anchors.under(surface, HOLE.scatter, size).into_iter().filter_map(hole).collect()
}
