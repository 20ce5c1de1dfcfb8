//! What follows from a float's outline: its solid, its collider and its mass. Lengths are in cells.

use std::sync::Arc;

use glam::Vec2;
use lyon::path::{Path, Polygon};
use lyon::tessellation::geometry_builder::{BuffersBuilder, Positions, VertexBuffers};
use lyon::tessellation::{FillOptions, FillTessellator};
use rapier2d::parry::shape::{Compound, SharedShape, TriMesh};

use crate::geom::polyline::Polyline;
use crate::stage::barriers::THINNEST_WALL;
use crate::stage::sdf::{Sdf, SolidOutline};
use crate::stage::space::{Space, narrow, widen};

/// How far a ring may stray from the outline.
const TOLERANCE: f64 = 0.03;
/// Cutting a hull into convex pieces costs the square of its corners, so a finer outline than this is coarsened.
const MOST_CORNERS: usize = 1000;

pub struct Hull {
    pub sdf: Arc<Sdf>,
    pub collider: SharedShape,
    pub area: f32,
    /// The polar second moment of its area.
    pub moment: f32,
    /// From its centre of mass to its furthest point.
    pub radius: f32,
}

impl Hull {
    /// `rings` lie about their centre of mass.
    pub fn new(rings: &[Vec<Vec2>], space: &Space) -> Self {
        let lines = rings.iter().map(|ring| Polyline::new(ring.iter().copied().map(widen).collect(), true)).collect();
        let seen = kurbo::Rect::ZERO.inset(space.bounds().size().max_side());
        let sdf = Arc::new(Sdf::new(&[SolidOutline { lines, filled: true, radius: 0.0 }], THINNEST_WALL, seen));
        let collider = collider(rings);
        let mass = collider.mass_properties(1.0);
        let radius = rings.iter().flatten().map(|point| point.length()).fold(THINNEST_WALL as f32, f32::max);
        Self { sdf, collider, area: mass.mass(), moment: mass.principal_inertia(), radius }
    }
}

pub fn rings(outline: &kurbo::BezPath) -> Vec<Vec<Vec2>> {
    let mut rings: Vec<_> = Polyline::flatten_within(outline, TOLERANCE).into_iter().map(|line| line.points).collect();
    let mut reach = TOLERANCE;
    while rings.iter().map(|ring| ring.len().saturating_sub(2)).sum::<usize>() > MOST_CORNERS {
        rings = rings.iter().map(|ring| Polyline::corners(ring, reach)).collect();
        reach *= 2.0;
    }
    rings.into_iter().map(|ring| ring.into_iter().map(narrow).collect()).collect()
}

pub fn centre_of_mass(rings: &[Vec<Vec2>]) -> Vec2 {
    collider(rings).mass_properties(1.0).local_com
}

/// Convex pieces. An outline that encloses nothing is the thinnest rod that the grid can see.
fn collider(rings: &[Vec<Vec2>]) -> SharedShape {
    convex_pieces(rings).map(SharedShape::new).unwrap_or_else(|| {
        let furthest = |from: Vec2| {
            let points = rings.iter().flatten().copied();
            points.max_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from))).unwrap_or(from)
        };
        let end = furthest(Vec2::ZERO);
        SharedShape::capsule(end, furthest(end), THINNEST_WALL as f32)
    })
}

fn convex_pieces(rings: &[Vec<Vec2>]) -> Option<Compound> {
    let mut path = Path::builder();
    for ring in rings {
        let points: Vec<lyon::math::Point> = ring.iter().map(|point| point.to_array().into()).collect();
        path.add_polygon(Polygon { points: &points, closed: true });
    }
    let mut mesh: VertexBuffers<lyon::math::Point, u32> = VertexBuffers::new();
    let mut builder = BuffersBuilder::new(&mut mesh, Positions);
    FillTessellator::new().tessellate_path(&path.build(), &FillOptions::non_zero(), &mut builder).ok()?;
    let corners: Vec<Vec2> = mesh.vertices.iter().map(|point| point.to_array().into()).collect();
    let wound = |&[a, b, c]: &[u32; 3]| {
        let [first, second, third] = [a, b, c].map(|index| corners[index as usize]);
        let turn = (second - first).perp_dot(third - first);
        (turn.abs() > 1e-4).then_some(if turn > 0.0 { [a, b, c] } else { [a, c, b] })
    };
    let triangles = mesh.indices.as_chunks().0.iter().filter_map(wound).collect();
    Compound::decompose_trimesh(&TriMesh::new(corners, triangles).ok()?)
}
