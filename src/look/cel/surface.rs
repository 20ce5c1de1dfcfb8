//! The liquid's surface as lines to draw along, and the way from any place to the nearest of them.

use kurbo::{Point, Vec2};
use rayon::prelude::*;

use super::dials::Dials;
use super::flow::{FlowField, FlowSample};
use crate::geom::field::{Field, Lattice};
use crate::geom::{fit::direction, polyline::Polyline};
use crate::look::solids::SolidField;
use crate::look::tuning::{Smoothstep, settings};

settings! {
    SURFACE: SurfaceSettings {
        /// The flow is sampled this many of its lattice's steps under a vertex.
        sample_depth: f64 = 0.3,
        /// By the cosine between two normals.
        straight: Smoothstep = Smoothstep(0.8, 0.94),
        /// A blur along an edge is two passes of a box. Half the box is this fraction of the blur's reach, and at most
        /// one part in this many of the edge.
        box_reach: f64 = 0.6,
        box_parts: usize = 10,
    }
}

settings! {
    /// How a vertex's half-width is measured.
    HALF_WIDTH: HalfWidthSettings {
        /// Thicker liquid counts as this thick.
        max: f64 = 70.0,
        /// The disc is shrunk at most this many times, and only while each leaves less than this fraction.
        iterations: usize = 5,
        converged: f64 = 0.98,
        /// It is blurred along the edge, kept to this many times its own measure, and blurred again.
        blurs: [f64; 2] = [24.0, 22.0],
        max_growth: f64 = 1.2,
        /// A solid ends the liquid when it is this many steps away, and faces the surface: by the cosine between the
        /// way into it and the normal.
        solid_gap: f64 = 0.3,
        solid_facing: f64 = -0.5,
    }
}

/// The fewest vertices that are worth a thread.
const GRAIN: usize = 128;
const MIN_STRIDE: f64 = 1e-3;

#[derive(Clone, Copy)]
pub struct SurfaceVertex {
    /// On the smooth surface.
    pub at: Point,
    /// From there to where tearing has put it.
    pub torn: Vec2,
    /// Out of the liquid.
    pub normal: Vec2,
    /// The radius of the largest disc of liquid that touches it: half the thickness of a strand.
    pub half_width: f64,
    pub flow: FlowSample,
}

impl SurfaceVertex {
    #[inline]
    pub fn drawn(&self) -> Point {
        self.at + self.torn
    }

    /// The way that its edge runs.
    #[inline]
    pub fn tangent(&self) -> Vec2 {
        self.normal.turn_90()
    }

    #[inline]
    pub fn inset(&self, depth: f64) -> Point {
        self.at - self.normal * depth
    }
}

/// One connected line of the surface, with evenly spaced vertices.
pub struct SurfaceEdge {
    pub vertices: Vec<SurfaceVertex>,
    pub closed: bool,
    /// The distance between vertices.
    pub stride: f64,
}

impl SurfaceEdge {
    /// `line` has evenly spaced points and runs clockwise round the liquid.
    pub fn along(line: &Polyline, half_width: f64, flow: &FlowField) -> Self {
        let vertex = |(&at, normal): (&Point, Vec2)| SurfaceVertex {
            at,
            torn: Vec2::ZERO,
            normal,
            half_width,
            flow: flow.at(at - normal * SURFACE.sample_depth * flow.lattice().step),
        };
        let vertices: Vec<SurfaceVertex> =
            line.points.iter().zip(normals(&line.points, line.closed)).map(vertex).collect();
        Self { stride: (line.length() / vertices.len() as f64).max(MIN_STRIDE), vertices, closed: line.closed }
    }

    /// The index `by` vertices on from `index`, unless that is past an end.
    #[inline]
    pub fn step(&self, index: usize, by: isize) -> Option<usize> {
        let (count, goal) = (self.vertices.len() as isize, index as isize + by);
        if (0..count).contains(&goal) {
            Some(goal as usize)
        } else {
            self.closed.then(|| goal.rem_euclid(count) as usize)
        }
    }

    /// The vertices up to `reach` either way along it, each with how far on it is.
    pub fn around(&self, index: usize, reach: f64) -> impl Iterator<Item = (usize, f64)> {
        let most = ((reach / self.stride) as usize).min(self.vertices.len() / if self.closed { 2 } else { 1 }) as isize;
        (-most..=most).filter_map(move |by| Some((self.step(index, by)?, by as f64 * self.stride)))
    }

    /// The vertex that would lie `distance` on from `index`.
    pub fn interpolate(&self, index: usize, distance: f64) -> Option<SurfaceVertex> {
        let steps = distance / self.stride;
        let (from, to) = (self.step(index, steps.floor() as isize), self.step(index, steps.floor() as isize + 1));
        let (from, to, t) = (self.vertices[from?], self.vertices[to?], steps - steps.floor());
        let half_width = from.half_width + (to.half_width - from.half_width) * t;
        Some(SurfaceVertex { at: from.at.lerp(to.at, t), normal: from.normal.lerp(to.normal, t), half_width, ..from })
    }

    /// 1 where it runs nearly straight for `reach` either way from `index`, and 0 where it winds.
    pub fn straightness(&self, index: usize, reach: f64) -> f64 {
        let facing = |way: f64| {
            self.interpolate(index, way * reach).map_or(1.0, |other| other.normal.dot(self.vertices[index].normal))
        };
        SURFACE.straight.at(facing(-1.0).min(facing(-0.5)).min(facing(0.5)).min(facing(1.0)))
    }

    /// `values`, one for each vertex, averaged over about `reach` either way.
    pub fn blurred(&self, mut values: Vec<f64>, reach: f64) -> Vec<f64> {
        let most = ((SURFACE.box_reach * reach / self.stride) as usize).min(values.len() / SURFACE.box_parts) as isize;
        for _ in 0..2 {
            let value = |index, by| values[self.step(index, by).unwrap_or(if by < 0 { 0 } else { values.len() - 1 })];
            let mut sum: f64 = (-most - 1..most).map(|by| value(0, by)).sum();
            let mean = |index| {
                sum += value(index, most) - value(index, -most - 1);
                sum / (2 * most + 1) as f64
            };
            values = (0..values.len()).map(mean).collect();
        }
        values
    }

    pub fn length(&self) -> f64 {
        self.vertices.len() as f64 * self.stride
    }

    pub fn drawn(&self) -> Vec<Point> {
        self.vertices.iter().map(SurfaceVertex::drawn).collect()
    }
}

/// The normal on the left of each point, with y down: outwards, on a clockwise line.
pub fn normals(points: &[Point], closed: bool) -> impl Iterator<Item = Vec2> {
    let last = points.len().saturating_sub(1);
    (0..points.len()).map(move |index| {
        let before = if index > 0 {
            index - 1
        } else if closed {
            last
        } else {
            0
        };
        let after = if index < last {
            index + 1
        } else if closed {
            0
        } else {
            last
        };
        -direction(points[after] - points[before]).turn_90()
    })
}

/// The point of the surface that is nearest to some place.
#[derive(Clone, Copy)]
pub struct SurfacePoint {
    pub edge: usize,
    pub index: usize,
    /// How far on along the edge the place is.
    pub along: f64,
    /// How far under the surface it is; negative in the air.
    pub depth: f64,
}

/// Every edge of a cluster.
pub struct FreeSurface {
    pub edges: Vec<SurfaceEdge>,
    nearest: Field<NearestVertex>,
}

#[derive(Clone, Copy)]
struct NearestVertex {
    at: Point,
    edge: u32,
    index: u32,
}

const NO_VERTEX: NearestVertex = NearestVertex { at: Point::new(1e9, 1e9), edge: u32::MAX, index: 0 };

impl FreeSurface {
    pub fn new<'a>(
        lines: impl Iterator<Item = &'a Polyline>,
        walls: &SolidField,
        flow: &FlowField,
        dials: &Dials,
    ) -> Self {
        let edges: Vec<SurfaceEdge> =
            lines.map(|line| SurfaceEdge::along(line, HALF_WIDTH.max * dials.unit, flow)).collect();
        let mut surface = Self { nearest: nearest_vertices(&edges, flow.lattice()), edges };
        for index in 0..surface.edges.len() {
            let edge = &surface.edges[index];
            let half_widths: Vec<f64> = edge
                .vertices
                .par_iter()
                .with_min_len(GRAIN)
                .map(|vertex| surface.half_width(vertex).min(0.5 * depth_to_solid(vertex, walls)))
                .collect();
            let blurred = edge.blurred(half_widths.clone(), HALF_WIDTH.blurs[0] * dials.unit);
            let capped =
                blurred.into_iter().zip(half_widths).map(|(mean, own)| mean.min(HALF_WIDTH.max_growth * own)).collect();
            let half_widths = edge.blurred(capped, HALF_WIDTH.blurs[1] * dials.unit);
            surface.edges[index]
                .vertices
                .iter_mut()
                .zip(half_widths)
                .for_each(|(vertex, half_width)| vertex.half_width = half_width);
        }
        surface
    }

    /// The shrinking ball: a disc that touches `vertex` shrinks until no other vertex lies in it (Ma,
    /// Bae and Choi 2012).
    fn half_width(&self, vertex: &SurfaceVertex) -> f64 {
        let mut radius = vertex.half_width;
        for _ in 0..HALF_WIDTH.iterations {
            let Some(near) = self.nearest(vertex.inset(radius)) else { break };
            let chord = vertex.at - self.vertex(near).at;
            let through = 0.5 * chord.hypot2() / chord.dot(vertex.normal);
            if !(0.0..HALF_WIDTH.converged * radius).contains(&through) {
                break;
            }
            radius = through;
        }
        radius
    }

    pub fn vertex(&self, near: SurfacePoint) -> &SurfaceVertex {
        &self.edges[near.edge].vertices[near.index]
    }

    /// How far `point` is under the surface; infinite where there is none.
    pub fn depth(&self, point: Point) -> f64 {
        self.nearest(point).map_or(f64::INFINITY, |near| near.depth)
    }

    pub fn nearest(&self, point: Point) -> Option<SurfacePoint> {
        let mut best = NO_VERTEX;
        for &(node, _) in &self.nearest.lattice.corners(point) {
            if self.nearest.values[node].at.distance_squared(point) < best.at.distance_squared(point) {
                best = self.nearest.values[node];
            }
        }
        let (edge, mut index) = (self.edges.get(best.edge as usize)?, best.index as usize);
        let gap = |index: usize| edge.vertices[index].at.distance_squared(point);
        for by in [1, -1] {
            while let Some(next) = edge.step(index, by).filter(|&next| gap(next) < gap(index)) {
                index = next;
            }
        }
        let (vertex, offset) = (&edge.vertices[index], edge.vertices[index].at - point);
        let along = (-offset.dot(vertex.tangent())).clamp(-0.5 * edge.stride, 0.5 * edge.stride);
        let depth = (offset.hypot2() - along * along).max(0.0).sqrt().copysign(offset.dot(vertex.normal));
        Some(SurfacePoint { edge: best.edge as usize, index, along, depth })
    }
}

/// How far it is from `vertex` down through the liquid to a solid, so that a film on one counts as thin.
fn depth_to_solid(vertex: &SurfaceVertex, walls: &SolidField) -> f64 {
    let (step, mut depth) = (walls.clearance.lattice.step, 0.0);
    while depth < 2.0 * vertex.half_width {
        let clearance = f64::from(walls.clearance.at(vertex.inset(depth)));
        let into_solid = || walls.tucked(vertex.inset(depth - step), Vec2::ZERO).1;
        if clearance < HALF_WIDTH.solid_gap * step && into_solid().dot(vertex.normal) < HALF_WIDTH.solid_facing {
            break;
        }
        depth += clearance.max(step);
    }
    depth
}

/// The vertex nearest to each node, by a sweep down the lattice and one back up (Danielsson 1980).
fn nearest_vertices(edges: &[SurfaceEdge], lattice: Lattice) -> Field<NearestVertex> {
    let mut nearest = Field::filled(lattice, NO_VERTEX);
    let width = lattice.width;
    for (edge, vertices) in edges.iter().map(|edge| &edge.vertices).enumerate() {
        for (index, &SurfaceVertex { at, .. }) in vertices.iter().enumerate() {
            for (node, _) in lattice.corners(at) {
                let place = lattice.node(node % width, node / width);
                if at.distance_squared(place) < nearest.values[node].at.distance_squared(place) {
                    nearest.values[node] = NearestVertex { at, edge: edge as u32, index: index as u32 };
                }
            }
        }
    }
    let mut adopt = |column: usize, row: usize, from: &[(isize, isize)]| {
        let (node, place) = (row * width + column, lattice.node(column, row));
        for &(right, down) in from {
            let offered = nearest.values.get(node.wrapping_add_signed(down * width as isize + right)).copied();
            let gap = nearest.values[node].at.distance_squared(place);
            if let Some(offered) = offered.filter(|offered| offered.at.distance_squared(place) < gap) {
                nearest.values[node] = offered;
            }
        }
    };
    let rows = (0..lattice.height).map(|row| (row, -1)).chain((0..lattice.height).rev().map(|row| (row, 1)));
    for (row, behind) in rows {
        (0..width).for_each(|column| adopt(column, row, &[(-1, 0), (0, behind)]));
        (0..width).rev().for_each(|column| adopt(column, row, &[(1, 0)]));
    }
    nearest
}
