//! What a cloth is made of: its points at rest, and how they are joined.

use glam::{DVec2, Vec2};
use kurbo::{Affine, BezPath, Point, Shape};
use serde::{Deserialize, Serialize};

use crate::geom::fit::direction;
use crate::geom::mesh::Mesh;
use crate::geom::polyline::Polyline;
use crate::geom::random;
use crate::scene::kinds::cloth::{Cloth, Sort};

/// The fraction of a tuft's spread that its roots take up.
const ROOT_SPREAD: f64 = 0.3;
/// A strand shorter than this, in pixels, is left out.
const SHORTEST: f64 = 1.0;
/// An outermost lock is shorter by this fraction, and at random by up to this more.
const OUTER_SHORTENING: [f64; 2] = [0.2, 0.25];
/// The most that a lock's tip flicks outwards, as a fraction of its spread.
const MAX_FLICK: f64 = 0.6;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Weave {
    /// Laid out flat, in pixels.
    pub rest: Vec<DVec2>,
    /// Each point's place on the print. On a sheet, in fractions of its bounds as drawn; on a strand, the fraction of
    /// its length, and which strand it is.
    pub print: Vec<Vec2>,
    /// The point that each was torn from, or itself. Tearing only ever adds points.
    pub parents: Vec<u32>,
    /// A sheet has triangles, clockwise from the front; ropes and hair have strands.
    pub triangles: Vec<[u32; 3]>,
    pub strands: Vec<Vec<u32>>,
    /// The usual length of a link.
    pub spacing: f64,
    /// The print's width and height in pixels; for strands, the longest one's length.
    pub size: DVec2,
}

/// A side of one triangle, or of two.
#[derive(Clone, Copy)]
pub struct MeshEdge {
    /// In the order of the first triangle.
    pub ends: [u32; 2],
    /// The third corner of that triangle, and of the one across from it.
    pub near: u32,
    pub far: Option<u32>,
}

/// Every edge once, ordered by `edge_key`.
pub fn edges(triangles: &[[u32; 3]]) -> Vec<MeshEdge> {
    let mut sides: Vec<[u32; 3]> = triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]]).collect();
    sides.sort_unstable_by_key(|&[from, to, third]| (edge_key([from, to]), from, third));
    let shared = sides.chunk_by(|one, other| edge_key([one[0], one[1]]) == edge_key([other[0], other[1]]));
    let edge = |sides: &[[u32; 3]]| {
        let [from, to, near] = sides[0];
        MeshEdge { ends: [from, to], near, far: sides.get(1).map(|side| side[2]) }
    };
    shared.map(edge).collect()
}

pub fn edge_key([a, b]: [u32; 2]) -> u64 {
    u64::from(a.min(b)) << 32 | u64::from(a.max(b))
}

pub fn vector(point: Point) -> DVec2 {
    DVec2::new(point.x, point.y)
}

impl Weave {
    pub fn of(cloth: &Cloth, drawn: &BezPath, canvas_from_drawn: Affine, seed: u64) -> Self {
        let mut weave = match cloth.sort {
            Sort::Sheet => Self::sheet(drawn, canvas_from_drawn, cloth.detail),
            Sort::Rope | Sort::Hair => Self::strands(cloth, drawn, canvas_from_drawn, seed),
        };
        weave.parents = (0..weave.rest.len() as u32).collect();
        weave
    }

    fn sheet(drawn: &BezPath, canvas_from_drawn: Affine, detail: u32) -> Self {
        let (bounds, scale) = (drawn.bounding_box(), canvas_from_drawn.determinant().abs().sqrt());
        let (corner, size) = (vector(bounds.origin()), DVec2::new(bounds.width(), bounds.height()));
        let spacing = size.max_element() / f64::from(detail);
        let Mesh { points, triangles } = Mesh::fill(drawn, spacing);
        Self {
            rest: points.iter().map(|&point| vector(canvas_from_drawn * point)).collect(),
            print: points.iter().map(|&point| ((vector(point) - corner) / size).as_vec2()).collect(),
            triangles,
            spacing: spacing * scale,
            size: size * scale,
            ..Self::default()
        }
    }

    fn strands(cloth: &Cloth, drawn: &BezPath, canvas_from_drawn: Affine, seed: u64) -> Self {
        let mut lines = Polyline::flatten(&(canvas_from_drawn * drawn));
        lines.retain(|line| line.length() >= SHORTEST);
        let longest = lines.iter().map(Polyline::length).fold(0.0, f64::max);
        let spacing = longest / f64::from(cloth.detail);
        if cloth.sort == Sort::Hair {
            let spread = cloth.spread * canvas_from_drawn.determinant().abs().sqrt();
            lines = lines.iter().flat_map(|line| locks(line, cloth.locks, spread, seed)).collect();
        }
        let mut weave = Self { spacing, size: DVec2::splat(longest), ..Self::default() };
        for (number, line) in lines.iter().enumerate() {
            let links = ((line.length() / spacing).round() as u32).clamp(2, cloth.detail) + u32::from(line.closed);
            let (first, count) = (weave.rest.len() as u32, links + u32::from(!line.closed));
            weave.rest.extend(line.resampled(links as usize + 1).into_iter().take(count as usize).map(vector));
            weave.print.extend((0..count).map(|index| Vec2::new(index as f32 / links as f32, number as f32)));
            weave.strands.push((0..=links).map(|index| first + index % count).collect());
        }
        weave
    }

    /// Adds a twin of `point` that nothing is joined to yet.
    pub(super) fn split(&mut self, point: u32) -> u32 {
        self.rest.push(self.rest[point as usize]);
        self.print.push(self.print[point as usize]);
        self.parents.push(point);
        self.rest.len() as u32 - 1
    }

    /// Whether each point has been split.
    pub fn torn(&self) -> Vec<bool> {
        let mut torn = vec![false; self.parents.len()];
        for (point, &parent) in self.parents.iter().enumerate().filter(|&(point, &parent)| point != parent as usize) {
            (torn[point], torn[parent as usize]) = (true, true);
        }
        torn
    }

    pub fn bytes(&self) -> usize {
        self.rest.len() * (size_of::<DVec2>() + size_of::<Vec2>() + size_of::<u32>()) + size_of_val(&self.triangles[..])
    }
}

/// The locks of a tuft along `line`, from its sides inwards. They fan out, and the outer ones are shorter.
fn locks(line: &Polyline, count: u32, spread: f64, seed: u64) -> Vec<Polyline> {
    const STOPS: usize = 64;
    let spine = line.resampled(STOPS + 1);
    let key = random::mix(seed, line.length().round() as u64);
    let lock = |number: u32| {
        let from_left = if number.is_multiple_of(2) { number / 2 } else { count - 1 - number / 2 };
        let side = (2.0 * f64::from(from_left) + 1.0 - f64::from(count)) / f64::from(count - 1).max(1.0);
        let chance = |salt: u32| f64::from(random::unit(key, (2 * number + salt).into())) * side.abs().sqrt();
        let (length, flick) =
            (1.0 - OUTER_SHORTENING[0] * side * side - OUTER_SHORTENING[1] * chance(0), MAX_FLICK * chance(1));
        let last = (length * STOPS as f64) as usize;
        let point = |index: usize| {
            let heading = spine[(index + 2).min(STOPS)] - spine[index.saturating_sub(2)];
            let fraction = index as f64 / last as f64;
            let fan =
                ROOT_SPREAD + (1.0 - ROOT_SPREAD) * fraction * (1.0 + flick * (fraction * fraction * fraction - 0.5));
            spine[index] + direction(heading).turn_90() * (0.5 * spread * side * fan)
        };
        Polyline::new((0..=last).map(point).collect(), false)
    };
    (0..count).map(lock).collect()
}
