//! Where one strand passes over another, the upper one's line runs on across the lower, and casts a shadow on it.
//!
//! The strands share one silhouette, so a strand that changes layer has no seam to hide.

use kurbo::{Point, Rect};

use super::brush::{self, Shape};
use super::dials::{Dials, ramp};
use super::edge::{Edge, Surface, Vertex};
use super::flow::Flow;
use super::silhouette::{self, LEVEL};
use super::{Marks, ink, tones};
use crate::look::outline::{self, Outline};
use crate::look::patch::{Patch, patches};
use crate::look::{Subject, place};
use crate::take::record::Particle;

pub struct Crossings {
    /// The sides of upper strands, each vertex with how fully it lies over other liquid.
    sides: Vec<(Edge, Vec<f64>)>,
    /// Some of the places at which one does.
    places: Vec<Point>,
    unit: f64,
}

impl Crossings {
    pub fn find(patch: &Patch, subject: &Subject, dials: &Dials) -> Self {
        let reach = dials.kernel().reach();
        let mut is_used = [false; 256];
        patch.particles.iter().for_each(|particle| is_used[usize::from(subject.height(particle))] = true);
        let at =
            |height: u8| patch.particles.iter().copied().filter(move |particle| subject.height(particle) == height);
        let heights = (0..=u8::MAX).filter(|&height| is_used[usize::from(height)]);
        let uppers = heights.skip(1).flat_map(|height| patches(at(height), patch.bounds, reach));
        let sides: Vec<_> = uppers.flat_map(|upper| sides_over(&upper, patch, subject, dials)).collect();
        let covering = sides.iter().flat_map(|(edge, cover)| edge.vertices.iter().zip(cover).step_by(4));
        let places = covering.filter(|(_, cover)| **cover > 0.3).map(|(vertex, _)| vertex.at).collect();
        Self { sides, places, unit: dials.unit }
    }

    /// 1 at a crossing, and 0 well away from any. Edges are left untorn there, so that the lines meet.
    #[inline]
    pub fn nearness(&self, point: Point) -> f64 {
        let gap = self.places.iter().map(|place| place.distance_squared(point)).fold(f64::MAX, f64::min);
        ramp(gap.sqrt() / self.unit, 110.0, 35.0)
    }

    pub fn paint(&self, dials: &Dials, marks: &mut Marks) {
        for (edge, cover) in &self.sides {
            let mut side: Vec<(&Vertex, f64)> = edge.vertices.iter().zip(cover.iter().copied()).collect();
            let clear = side.iter().position(|(_, cover)| *cover < 0.02).filter(|_| edge.closed);
            side.rotate_left(clear.unwrap_or(0));
            for run in side.split(|(_, cover)| *cover < 0.02).filter(|run| run.len() > 3) {
                let (points, weights) = run.iter().map(|(vertex, cover)| (vertex.at, ramp(*cover, 0.0, 0.3))).unzip();
                marks.line.extend(ink::ink(points, false, weights, dials));
                marks.cast.push(cast_shadow(run, dials));
                marks.cast.push(band(run, |vertex| tones::shadow_depth(vertex, dials)));
                marks.rim.push(band(run, |vertex| tones::rim_depth(vertex, dials)));
            }
        }
    }
}

fn band(run: &[(&Vertex, f64)], depth: impl Fn(&Vertex) -> f64) -> Shape {
    brush::between(run.iter().map(|&(vertex, cover)| [vertex.at, vertex.inset(depth(vertex) * ramp(cover, 0.0, 0.15))]))
}

fn cast_shadow(run: &[(&Vertex, f64)], dials: &Dials) -> Shape {
    brush::between(run.iter().map(|&(vertex, cover)| {
        let away = ramp(-vertex.normal.dot(dials.towards_light(vertex.at)), -1.0, 1.0);
        [
            vertex.at,
            vertex.inset(-(7.0 + 17.0 * away) * dials.unit * ramp(dials.shadow, 0.0, 0.6) * ramp(cover, 0.0, 0.3)),
        ]
    }))
}

fn sides_over(upper: &Patch, all: &Patch, subject: &Subject, dials: &Dials) -> Vec<(Edge, Vec<f64>)> {
    let (height, near): (u8, Rect) = (subject.height(upper.particles[0]), upper.bounds);
    // Two sides of the character that are both on the grid can't overlap; they only meet.
    let is_lifted = upper.particles[0].layer > 0;
    let is_under = |particle: &Particle| subject.height(particle) < height && (is_lifted || particle.layer > 0);
    let under = all.particles.iter().copied().filter(|particle| is_under(particle) && near.contains(place(particle)));
    let lower = Patch { particles: under.collect(), bounds: near.inset(dials.kernel().reach()) };
    if lower.particles.is_empty() {
        return Vec::new();
    }
    let (density, flow) = (silhouette::density(upper, subject, dials, Particle::shown_weight), Flow::of(upper, dials));
    let (density_below, flow_below) =
        (silhouette::density(&lower, subject, dials, Particle::shown_weight), Flow::of(&lower, dials));
    let cover = |vertex: &Vertex| {
        let beside = vertex.inset(-5.0 * dials.unit);
        // Liquid that moves along with it is the same strand, on its way to another layer.
        let (own, other) = (vertex.motion.velocity, flow_below.at(beside).velocity);
        let apart = ramp((own - other).length() / own.length().max(1.0), 0.25, 0.5);
        apart * ramp(density_below.field.at(beside).into(), 0.2, 0.55)
    };
    let mut outlines = outline::trace(&density.field, LEVEL, &density.walls, 0.0);
    outlines.retain(|outline| outline.area > 1500.0 * dials.unit * dials.unit);
    outlines.iter_mut().flat_map(Outline::surfaces).for_each(|line| silhouette::iron(line, &flow, |_| 0.0, dials));
    let lines = outlines.iter_mut().flat_map(Outline::surfaces).map(|line| &*line);
    let side = |edge: Edge| {
        let covers = edge.evened(edge.vertices.iter().map(cover).collect(), 30.0 * dials.unit);
        (edge, covers)
    };
    Surface::new(lines, &density.walls, &flow, dials).edges.into_iter().map(side).collect()
}
