//! The liquid's surface as lines to draw along, and the way from any place to the nearest of them.

use kurbo::{Point, Vec2};
use rayon::prelude::*;

use super::dials::{Dials, ramp};
use super::flow::{Flow, Motion};
use crate::geom::field::{Field, Lattice};
use crate::geom::{fit::direction, polyline::Polyline};
use crate::look::solids::Walls;

/// A body thicker than this, in units, counts as this thick.
const MOST_GIRTH: f64 = 70.0;

#[derive(Clone, Copy)]
pub struct Vertex {
    /// On the smooth surface.
    pub at: Point,
    /// From there to where tearing has put it.
    pub torn: Vec2,
    /// Out of the liquid.
    pub normal: Vec2,
    /// The radius of the largest disc of liquid that touches it: half the thickness of a strand.
    pub girth: f64,
    pub motion: Motion,
}

impl Vertex {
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

pub struct Edge {
    pub vertices: Vec<Vertex>,
    pub closed: bool,
    /// The distance between vertices.
    pub stride: f64,
}

impl Edge {
    /// `line` has evenly spaced points and runs clockwise round the liquid.
    pub fn along(line: &Polyline, girth: f64, flow: &Flow) -> Self {
        let vertex = |(&at, normal): (&Point, Vec2)| Vertex {
            at,
            torn: Vec2::ZERO,
            normal,
            girth,
            motion: flow.at(at - normal * 0.3 * flow.lattice().step),
        };
        let vertices: Vec<Vertex> = line.points.iter().zip(normals(&line.points, line.closed)).map(vertex).collect();
        Self { stride: (line.length() / vertices.len() as f64).max(1e-3), vertices, closed: line.closed }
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
    pub fn between(&self, index: usize, distance: f64) -> Option<Vertex> {
        let steps = distance / self.stride;
        let (from, to) = (self.step(index, steps.floor() as isize), self.step(index, steps.floor() as isize + 1));
        let (from, to, share) = (self.vertices[from?], self.vertices[to?], steps - steps.floor());
        let girth = from.girth + (to.girth - from.girth) * share;
        Some(Vertex { at: from.at.lerp(to.at, share), normal: from.normal.lerp(to.normal, share), girth, ..from })
    }

    /// 1 where it runs nearly straight for `reach` either way from `index`, and 0 where it winds.
    pub fn straightness(&self, index: usize, reach: f64) -> f64 {
        let facing = |share: f64| {
            self.between(index, share * reach).map_or(1.0, |other| other.normal.dot(self.vertices[index].normal))
        };
        ramp(facing(-1.0).min(facing(-0.5)).min(facing(0.5)).min(facing(1.0)), 0.8, 0.94)
    }

    /// `values`, one for each vertex, averaged over about `reach` either way.
    pub fn evened(&self, mut values: Vec<f64>, reach: f64) -> Vec<f64> {
        let most = ((0.6 * reach / self.stride) as usize).min(values.len() / 10) as isize;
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
        self.vertices.iter().map(Vertex::drawn).collect()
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

/// The vertex nearest to some place.
#[derive(Clone, Copy)]
pub struct Spot {
    pub edge: usize,
    pub index: usize,
    /// How far on along the edge the place is.
    pub along: f64,
    /// How far under the surface it is; negative in the air.
    pub depth: f64,
}

/// Every edge of a patch.
pub struct Surface {
    pub edges: Vec<Edge>,
    nearest: Field<Link>,
}

#[derive(Clone, Copy)]
struct Link {
    at: Point,
    edge: u32,
    index: u32,
}

const NO_LINK: Link = Link { at: Point::new(1e9, 1e9), edge: u32::MAX, index: 0 };

impl Surface {
    pub fn new<'a>(lines: impl Iterator<Item = &'a Polyline>, walls: &Walls, flow: &Flow, dials: &Dials) -> Self {
        let edges: Vec<Edge> = lines.map(|line| Edge::along(line, MOST_GIRTH * dials.unit, flow)).collect();
        let mut surface = Self { nearest: link_nodes(&edges, flow.lattice()), edges };
        for index in 0..surface.edges.len() {
            let edge = &surface.edges[index];
            let girths: Vec<f64> = edge
                .vertices
                .par_iter()
                .with_min_len(128)
                .map(|vertex| surface.girth(vertex).min(0.5 * room_under(vertex, walls)))
                .collect();
            let evened = edge.evened(girths.clone(), 24.0 * dials.unit);
            let capped = evened.into_iter().zip(girths).map(|(even, own)| even.min(1.2 * own)).collect();
            let girths = edge.evened(capped, 22.0 * dials.unit);
            surface.edges[index].vertices.iter_mut().zip(girths).for_each(|(vertex, girth)| vertex.girth = girth);
        }
        surface
    }

    /// Shrinks a disc that touches `vertex` until no other lies in it (Ma, Bae and Choi 2012).
    fn girth(&self, vertex: &Vertex) -> f64 {
        let mut radius = vertex.girth;
        for _ in 0..5 {
            let Some(spot) = self.nearest(vertex.inset(radius)) else { break };
            let chord = vertex.at - self.vertex(spot).at;
            let through = 0.5 * chord.hypot2() / chord.dot(vertex.normal);
            if !(0.0..0.98 * radius).contains(&through) {
                break;
            }
            radius = through;
        }
        radius
    }

    pub fn vertex(&self, spot: Spot) -> &Vertex {
        &self.edges[spot.edge].vertices[spot.index]
    }

    /// How far `point` is under the surface; endless where there is none.
    pub fn depth(&self, point: Point) -> f64 {
        self.nearest(point).map_or(f64::INFINITY, |spot| spot.depth)
    }

    pub fn nearest(&self, point: Point) -> Option<Spot> {
        let mut link = NO_LINK;
        for &(node, _) in &self.nearest.lattice.corners(point) {
            if self.nearest.values[node].at.distance_squared(point) < link.at.distance_squared(point) {
                link = self.nearest.values[node];
            }
        }
        let (edge, mut index) = (self.edges.get(link.edge as usize)?, link.index as usize);
        let gap = |index: usize| edge.vertices[index].at.distance_squared(point);
        for by in [1, -1] {
            while let Some(next) = edge.step(index, by).filter(|&next| gap(next) < gap(index)) {
                index = next;
            }
        }
        let (vertex, offset) = (&edge.vertices[index], edge.vertices[index].at - point);
        let along = (-offset.dot(vertex.tangent())).clamp(-0.5 * edge.stride, 0.5 * edge.stride);
        let depth = (offset.hypot2() - along * along).max(0.0).sqrt().copysign(offset.dot(vertex.normal));
        Some(Spot { edge: link.edge as usize, index, along, depth })
    }
}

/// How far it is from `vertex` down through the liquid to a solid, so that a film on one counts as thin.
fn room_under(vertex: &Vertex, walls: &Walls) -> f64 {
    let (least, mut depth) = (walls.clearance.lattice.step, 0.0);
    while depth < 2.0 * vertex.girth {
        let clearance = f64::from(walls.clearance.at(vertex.inset(depth)));
        // Beside a wall is not towards it.
        if clearance < 0.3 * least && walls.tucked(vertex.inset(depth - least), Vec2::ZERO).1.dot(vertex.normal) < -0.5
        {
            break;
        }
        depth += clearance.max(least);
    }
    depth
}

/// Hands each vertex on from node to node, down the lattice and back up (Danielsson 1980).
fn link_nodes(edges: &[Edge], lattice: Lattice) -> Field<Link> {
    let mut links = Field::filled(lattice, NO_LINK);
    let width = lattice.width;
    for (edge, vertices) in edges.iter().map(|edge| &edge.vertices).enumerate() {
        for (index, &Vertex { at, .. }) in vertices.iter().enumerate() {
            for (node, _) in lattice.corners(at) {
                let place = lattice.node(node % width, node / width);
                if at.distance_squared(place) < links.values[node].at.distance_squared(place) {
                    links.values[node] = Link { at, edge: edge as u32, index: index as u32 };
                }
            }
        }
    }
    let mut adopt = |column: usize, row: usize, from: &[(isize, isize)]| {
        let (node, place) = (row * width + column, lattice.node(column, row));
        for &(right, down) in from {
            let offered = links.values.get(node.wrapping_add_signed(down * width as isize + right)).copied();
            let gap = links.values[node].at.distance_squared(place);
            if let Some(offered) = offered.filter(|offered| offered.at.distance_squared(place) < gap) {
                links.values[node] = offered;
            }
        }
    };
    let rows = (0..lattice.height).map(|row| (row, -1)).chain((0..lattice.height).rev().map(|row| (row, 1)));
    for (row, behind) in rows {
        (0..width).for_each(|column| adopt(column, row, &[(-1, 0), (0, behind)]));
        (0..width).rev().for_each(|column| adopt(column, row, &[(1, 0)]));
    }
    links
}
