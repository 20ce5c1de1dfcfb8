//! A sheet as a smooth surface, and the lines along which it turns out of fragment.

use std::collections::BTreeMap;
use std::ops::{Add, Mul};

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
use kurbo::Point;

use crate::geom::random;
use crate::sketch::cloth::Drape;
use crate::sketch::cloth::weave::{MeshEdge, Weave, edge_key, edges};

/// Triangles are quartered until their sides are this short, in pixels, or there would be more than this many.
const FINE: f64 = 9.0;
const MAX_TRIANGLES: usize = 40_000;
/// Where the rim turns by more than this cosine at rest, it has a corner, which stays sharp.
const CORNER: f32 = 0.75;
/// A torn vertex moves this fraction of the way along the rim to each neighbour, and at random up to this far inwards.
const FRAY_ALONG: f32 = 0.28;
const FRAY_INWARDS: f32 = 0.3;

pub struct SheetSurface {
    pub vertices: Vec<SheetVertex>,
    pub triangles: Vec<[u32; 3]>,
}

#[derive(Clone, Copy, Default)]
pub struct SheetVertex {
    /// Where it is drawn, how near it is, and how wet.
    pub seen: Vec4,
    pub print: Vec2,
    /// On the front, before the tilt.
    pub normal: Vec3,
}

impl SheetVertex {
    pub fn place(&self) -> Point {
        Point::new(self.seen.x.into(), self.seen.y.into())
    }
}

impl Add for SheetVertex {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { seen: self.seen + other.seen, print: self.print + other.print, normal: self.normal + other.normal }
    }
}

impl Mul<f32> for SheetVertex {
    type Output = Self;

    fn mul(self, by: f32) -> Self {
        Self { seen: self.seen * by, print: self.print * by, normal: self.normal * by }
    }
}

impl SheetSurface {
    pub fn of(Drape { weave, points, .. }: &Drape, tilt: f32) -> Self {
        let vertex = |(&seen, &print): (&Vec4, &Vec2)| SheetVertex { seen, print, normal: Vec3::ZERO };
        let mut vertices: Vec<SheetVertex> = points.iter().zip(&weave.print).map(vertex).collect();
        for triangle in &weave.triangles {
            let [a, b, c] = triangle.map(|corner| points[corner as usize].truncate());
            triangle.iter().for_each(|&corner| vertices[corner as usize].normal += (b - a).cross(c - a));
        }
        for vertex in &mut vertices {
            vertex.normal = vertex.normal.normalize_or_zero();
            vertex.seen.y += tilt * vertex.seen.z;
        }
        fray(&mut vertices, weave);
        let (mut surface, mut spacing) = (Self { vertices, triangles: weave.triangles.clone() }, weave.spacing);
        while spacing > FINE && (1..=MAX_TRIANGLES / 4).contains(&surface.triangles.len()) {
            (surface, spacing) = (surface.subdivided(weave.size.as_vec2()), 0.5 * spacing);
        }
        surface
    }

    /// One step of Loop 1987, with Warren's weights.
    fn subdivided(&self, size: Vec2) -> Self {
        let (edges, vertex) = (edges(&self.triangles), |index: u32| self.vertices[index as usize]);
        let mut rings = vec![(SheetVertex::default(), 0.0); self.vertices.len()];
        let mut rims = vec![[None; 2]; self.vertices.len()];
        for &MeshEdge { ends: [a, b], far, .. } in &edges {
            for (side, (own, other)) in [(a as usize, b), (b as usize, a)].into_iter().enumerate() {
                rings[own] = (rings[own].0 + vertex(other), rings[own].1 + 1.0);
                rims[own][side] = rims[own][side].or(far.is_none().then(|| vertex(other)));
            }
        }
        let moved = self.vertices.iter().zip(rings).zip(rims).map(|((&own, (ring, count)), rim)| match rim {
            [Some(next), Some(last)] => {
                let heading = |from: SheetVertex, to: SheetVertex| ((to.print - from.print) * size).normalize_or_zero();
                if heading(last, own).dot(heading(own, next)) < CORNER {
                    own
                } else {
                    own * 0.75 + (next + last) * 0.125
                }
            }
            _ => own * 0.625 + ring * (0.375 / f32::max(count, 1.0)),
        });
        let added = edges.iter().map(|&MeshEdge { ends: [a, b], near, far }| match far {
            Some(far) => (vertex(a) + vertex(b)) * 0.375 + (vertex(near) + vertex(far)) * 0.125,
            None => (vertex(a) + vertex(b)) * 0.5,
        });
        let middle =
            |ends| (self.vertices.len() + edges.partition_point(|edge| edge_key(edge.ends) < edge_key(ends))) as u32;
        let quarters = self.triangles.iter().flat_map(|&[a, b, c]| {
            let [ab, bc, ca] = [[a, b], [b, c], [c, a]].map(middle);
            [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
        });
        Self { vertices: moved.chain(added).collect(), triangles: quarters.collect() }
    }

    pub fn corners(&self, triangle: [u32; 3]) -> [SheetVertex; 3] {
        triangle.map(|index| self.vertices[index as usize])
    }

    /// Twice a triangle's area as it is drawn; negative if its back is seen.
    pub fn facing(&self, triangle: [u32; 3]) -> f32 {
        let [a, b, c] = self.corners(triangle).map(|vertex| vertex.seen.truncate().xy());
        (b - a).perp_dot(c - a)
    }

    /// Closed lines along its rim and its folds, each clockwise round the cloth beside it.
    /// Filled by the non-zero rule, they are all that it covers.
    pub fn contours(&self) -> Vec<Vec<SheetVertex>> {
        let mut onward: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
        for MeshEdge { ends: [a, b], near, far } in edges(&self.triangles) {
            // Each triangle's corners in one order, so that all its edges agree on how it faces.
            let is_front = |mut triangle: [u32; 3]| {
                let lowest = (0..3).min_by_key(|&corner| triangle[corner]).unwrap_or(0);
                triangle.rotate_left(lowest);
                self.facing(triangle) >= 0.0
            };
            let faces = is_front([a, b, near]);
            let passes = far.map_or(1, |far| if is_front([b, a, far]) == faces { 0 } else { 2 });
            let (from, to) = if faces { (a, b) } else { (b, a) };
            (0..passes).for_each(|_| onward.entry(from).or_default().push(to));
        }
        let mut contours = Vec::new();
        for start in onward.keys().copied().collect::<Vec<_>>() {
            while !onward[&start].is_empty() {
                let (mut contour, mut at) = (Vec::new(), start);
                while let Some(next) = onward.get_mut(&at).and_then(Vec::pop) {
                    contour.push(self.vertices[at as usize]);
                    at = next;
                }
                contours.push(contour);
            }
        }
        contours
    }
}

/// A rip follows the lattice in square steps. This cuts a random amount off each step's corner, which leaves it ragged.
fn fray(vertices: &mut [SheetVertex], weave: &Weave) {
    let (torn, whole) = (weave.torn(), vertices.to_vec());
    if !torn.contains(&true) {
        return;
    }
    for MeshEdge { ends: [a, b], near, .. } in edges(&weave.triangles).into_iter().filter(|edge| edge.far.is_none()) {
        for (own, other) in [(a as usize, b as usize), (b as usize, a as usize)].into_iter().filter(|ends| torn[ends.0])
        {
            let towards = |index: usize| whole[index] + whole[own] * -1.0;
            let bite = FRAY_INWARDS * random::unit(own as u64, 0).powi(2);
            vertices[own] = vertices[own] + towards(other) * FRAY_ALONG + towards(near as usize) * bite;
        }
    }
}
