//! Where one strand passes over another, the upper one's line runs on across the lower, and casts a shadow on it.
//!
//! The strands share one silhouette, so a strand that changes layer has no seam to hide.

use kurbo::{Point, Rect};

use super::brush::{self, Polygon};
use super::dials::Dials;
use super::flow::FlowField;
use super::silhouette::{self, LEVEL};
use super::smoothing::smooth;
use super::surface::{FreeSurface, SurfaceEdge, SurfaceVertex};
use super::{Marks, ink, tones};
use crate::look::cluster::{Cluster, clusters};
use crate::look::outline::{self, LiquidOutline};
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::look::{Subject, position};
use crate::take::record::Particle;

settings! {
    /// The cover of a vertex of an upper strand is how fully it lies over other liquid, from 0 to 1.
    CROSSING: CrossingSettings {
        /// A smaller piece of a strand is not drawn over others.
        min_area: f64 = 1500.0,
        /// Cover is measured this far outside the strand, by the lower liquid's density.
        beside: f64 = 5.0,
        density: Smoothstep = Smoothstep(0.2, 0.55),
        /// And by their relative speed over the strand's own. Liquid that keeps up is the same strand, changing layer.
        apart: Smoothstep = Smoothstep(0.25, 0.5),
        cover_blur: f64 = 30.0,
        /// A side is drawn where it has this much cover, for more than this many vertices.
        min_cover: f64 = 0.02,
        min_vertices: usize = 3,
        /// By cover: the size of the line and the cast shadow, and that of the tones.
        line: Smoothstep = Smoothstep(0.0, 0.3),
        tone: Smoothstep = Smoothstep(0.0, 0.15),
        /// One vertex in this many marks a crossing, as far as its cover says.
        marker_step: usize = 4,
        marker_cover: Smoothstep = Smoothstep(0.05, 0.45),
        /// By the distance from the nearest of those.
        nearness: Smoothstep = Smoothstep(110.0, 35.0),
    }
}

settings! {
    CAST_SHADOW: CastShadowSettings {
        /// From the side that faces the light to that which faces away, by the cosine.
        width: Lerp = Lerp(7.0, 24.0),
        away: Smoothstep = Smoothstep(-1.0, 1.0),
        /// By `shadow`.
        dial: Smoothstep = Smoothstep(0.0, 0.6),
    }
}

pub struct Crossings {
    /// The sides of upper strands, each vertex with its cover.
    sides: Vec<(SurfaceEdge, Vec<f64>)>,
    /// Some of the places where one lies over other liquid, each with how far it does.
    places: Vec<(Point, f64)>,
    unit: f64,
}

impl Crossings {
    pub fn find(cluster: &Cluster, subject: &Subject, dials: &Dials) -> Self {
        let reach = dials.kernel().reach();
        let mut is_used = [false; 256];
        cluster.particles.iter().for_each(|particle| is_used[usize::from(subject.height(particle))] = true);
        let at =
            |height: u8| cluster.particles.iter().copied().filter(move |particle| subject.height(particle) == height);
        let heights = (0..=u8::MAX).filter(|&height| is_used[usize::from(height)]);
        let uppers = heights.skip(1).flat_map(|height| clusters(at(height), cluster.bounds, reach));
        let sides: Vec<_> = uppers.flat_map(|upper| sides_over(&upper, cluster, subject, dials)).collect();
        let covering =
            sides.iter().flat_map(|(edge, cover)| edge.vertices.iter().zip(cover).step_by(CROSSING.marker_step));
        let places = covering.map(|(vertex, &cover)| (vertex.at, CROSSING.marker_cover.at(cover)));
        let places = places.filter(|&(_, strength)| strength > 0.0).collect();
        Self { sides, places, unit: dials.unit }
    }

    /// 1 at a crossing, and 0 well away from any. Edges are left untorn there, so that the lines meet.
    #[inline]
    pub fn nearness(&self, point: Point) -> f64 {
        let nearness = CROSSING.nearness.times(self.unit);
        let near = self.places.iter().filter(|(place, _)| place.distance_squared(point) < nearness.0 * nearness.0);
        near.map(|(place, strength)| strength * nearness.at(place.distance(point))).fold(0.0, f64::max)
    }

    pub fn paint(&self, dials: &Dials, marks: &mut Marks) {
        for (edge, cover) in &self.sides {
            let mut side: Vec<(&SurfaceVertex, f64)> = edge.vertices.iter().zip(cover.iter().copied()).collect();
            let clear = side.iter().position(|(_, cover)| *cover < CROSSING.min_cover).filter(|_| edge.closed);
            side.rotate_left(clear.unwrap_or(0));
            for run in
                side.split(|(_, cover)| *cover < CROSSING.min_cover).filter(|run| run.len() > CROSSING.min_vertices)
            {
                let (points, weights) = run.iter().map(|(vertex, cover)| (vertex.at, CROSSING.line.at(*cover))).unzip();
                marks.line.extend(ink::ink(points, false, weights, dials));
                marks.cast.push(cast_shadow(run, dials));
                marks.cast.push(band(run, |vertex| tones::shadow_depth(vertex, dials)));
                marks.rim.push(band(run, |vertex| tones::rim_depth(vertex, dials)));
            }
        }
    }
}

fn band(run: &[(&SurfaceVertex, f64)], depth: impl Fn(&SurfaceVertex) -> f64) -> Polygon {
    brush::between(
        run.iter().map(|&(vertex, cover)| [vertex.at, vertex.inset(depth(vertex) * CROSSING.tone.at(cover))]),
    )
}

fn cast_shadow(run: &[(&SurfaceVertex, f64)], dials: &Dials) -> Polygon {
    brush::between(run.iter().map(|&(vertex, cover)| {
        let away = CAST_SHADOW.away.at(-vertex.normal.dot(dials.towards_light(vertex.at)));
        let width = CAST_SHADOW.width.at(away) * dials.unit * CAST_SHADOW.dial.at(dials.shadow);
        [vertex.at, vertex.inset(-width * CROSSING.line.at(cover))]
    }))
}

fn sides_over(upper: &Cluster, all: &Cluster, subject: &Subject, dials: &Dials) -> Vec<(SurfaceEdge, Vec<f64>)> {
    let (height, near): (u8, Rect) = (subject.height(upper.particles[0]), upper.bounds);
    // Liquid behind the character and liquid in front of her overlap only if one of them is on an upper layer.
    let is_lifted = upper.particles[0].layer > 0;
    let is_under = |particle: &Particle| subject.height(particle) < height && (is_lifted || particle.layer > 0);
    let under =
        all.particles.iter().copied().filter(|particle| is_under(particle) && near.contains(position(particle)));
    let lower = Cluster { particles: under.collect(), bounds: near.inset(dials.kernel().reach()) };
    if lower.particles.is_empty() {
        return Vec::new();
    }
    let (density, flow) =
        (silhouette::density(upper, subject, dials, Particle::shown_weight), FlowField::of(upper, dials));
    let (density_below, flow_below) =
        (silhouette::density(&lower, subject, dials, Particle::shown_weight), FlowField::of(&lower, dials));
    let cover = |vertex: &SurfaceVertex| {
        let beside = vertex.inset(-CROSSING.beside * dials.unit);
        let (own, other) = (vertex.flow.velocity, flow_below.at(beside).velocity);
        let apart = CROSSING.apart.at((own - other).length() / own.length().max(1.0));
        apart * CROSSING.density.at(density_below.field.at(beside).into())
    };
    let mut outlines = outline::trace(&density.field, LEVEL, &density.walls, 0.0);
    outlines.retain(|outline| outline.area > CROSSING.min_area * dials.unit * dials.unit);
    outlines.iter_mut().flat_map(LiquidOutline::surfaces).for_each(|line| smooth(line, &flow, |_| 0.0, |_| 0.0, dials));
    let lines = outlines.iter_mut().flat_map(LiquidOutline::surfaces).map(|line| &*line);
    let side = |edge: SurfaceEdge| {
        let covers = edge.blurred(edge.vertices.iter().map(cover).collect(), CROSSING.cover_blur * dials.unit);
        (edge, covers)
    };
    FreeSurface::new(lines, &density.walls, &flow, dials).edges.into_iter().map(side).collect()
}
