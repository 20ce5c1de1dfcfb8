//! The pools that go on past sea edges, as a pure function of the bodies that have appeared so far.
//!
//! Each is continued through the margin, in a basin that nobody sees. `liquid::sea` keeps its level and calms it.

mod survey;
pub mod swell;

use glam::Vec2;
use kurbo::Rect;

use super::emitters::Fill;
use super::space::{Space, widen};
use crate::geom::polyline::Polyline;
use crate::geom::random;
pub(super) use survey::Survey;

/// The thickness of the basin's walls, in cells.
const WALL: f32 = 3.0;
/// The basin's far wall stands this many cells inside the world.
const INSET: f32 = 1.0;
/// How far that wall rises above the level, as a fraction of the margin. Above that, things can fly in.
const FREEBOARD: f32 = 0.6;
/// The surface as it was drawn eases to the level over this fraction of the margin.
const EASING: f32 = 0.7;

/// A side of the canvas. A place is known by how far `offshore` of it it is, and by its `depth`, which grows along
/// gravity from no height in particular.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coast {
    /// Unit vectors along the grid's axes.
    pub out: Vec2,
    pub down: Vec2,
    /// Where the canvas ends, along `out`.
    edge: f32,
    /// From there to the basin's far wall.
    pub width: f32,
}

/// One liquid of a sea, down to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layer {
    /// That of the body which it continues.
    key: u64,
    pub liquid: u8,
    /// The depth of its surface at rest, and as it was drawn at the canvas's edge.
    pub level: f32,
    drawn: f32,
}

/// The pool beyond one side of the canvas.
#[derive(Clone, Debug, PartialEq)]
pub struct Sea {
    pub coast: Coast,
    /// The depth of the ground at the canvas's edge, which goes on flat.
    pub bed: f32,
    /// From the bed up. There is at least one.
    layers: Vec<Layer>,
}

/// The pool beneath a canvas whose floor is sea.
#[derive(Clone, Debug, PartialEq)]
struct Deep {
    down: Vec2,
    corners: [Vec2; 2],
    key: u64,
    liquid: u8,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Seas {
    pub sides: Vec<Sea>,
    deeps: Vec<Deep>,
}

impl Coast {
    fn new(out: Vec2, down: Vec2, space: &Space) -> Self {
        let edge = furthest(space.canvas, out);
        Self { out, down, edge, width: furthest(space.world, out) - edge - INSET }
    }

    #[inline]
    pub fn offshore(&self, at: Vec2) -> f32 {
        at.dot(self.out) - self.edge
    }

    pub fn point(&self, offshore: f32, depth: f32) -> Vec2 {
        self.out * (self.edge + offshore) + self.down * depth
    }

    /// How far offshore the first whole column of cells starts.
    pub fn first_column(&self) -> f32 {
        self.edge.ceil() - self.edge
    }
}

impl Sea {
    pub fn top(&self) -> &Layer {
        &self.layers[self.layers.len() - 1]
    }

    /// What the particles that it makes are numbered by.
    pub fn key(&self) -> u64 {
        self.key_of(self.top())
    }

    fn key_of(&self, layer: &Layer) -> u64 {
        random::mix(layer.key, self.coast.edge.is_sign_positive().into())
    }

    fn basin(&self, space: &Space) -> impl Iterator<Item = Rect> {
        let Coast { width, down, .. } = self.coast;
        let corners = |one: [f32; 2], other: [f32; 2]| {
            Rect::from_points(widen(self.coast.point(one[0], one[1])), widen(self.coast.point(other[0], other[1])))
        };
        let far_wall = corners([width, self.top().level - FREEBOARD * width], [width + WALL, self.bed + WALL]);
        let shelf = corners([0.0, self.bed], [width + WALL, self.bed + WALL]);
        [far_wall].into_iter().chain((self.bed < furthest(space.walls, down)).then_some(shelf))
    }

    fn fills(&self, space: &Space) -> impl Iterator<Item = Fill> {
        let width = self.coast.width;
        // Each reaches the bed, and takes the room that those under it have left.
        self.layers.iter().map(move |layer| {
            let Layer { level, drawn, .. } = *layer;
            let corners = [(0.0, drawn), (EASING * width, level), (width, level), (width, self.bed), (0.0, self.bed)];
            let points = corners.map(|(offshore, depth)| widen(self.coast.point(offshore, depth)));
            Fill::at_rest(self.key_of(layer), layer.liquid, Polyline::new(points.into(), true), space)
        })
    }
}

impl Deep {
    /// Its floor, and a wall at each end that does not open into one of `sides`.
    fn basin(&self, sides: &[Sea]) -> impl Iterator<Item = Rect> {
        let (across, [near, far]) = (self.down.perp(), self.corners);
        let (sink, beneath) = ((far - near).project_onto(self.down), self.down * WALL);
        let is_walled = |&(top, out): &(Vec2, Vec2)| {
            !sides.iter().any(|sea| sea.coast.out == out && sea.coast.offshore(top) > -0.5)
        };
        let ends = [(near, -across), (far - sink, across)].into_iter().filter(is_walled);
        let walls = Vec::from_iter(ends.map(|(top, out)| (top, top + sink + beneath + out * WALL)));
        let slabs = walls.into_iter().chain([(near + sink, far + beneath)]);
        slabs.map(|(one, other)| Rect::from_points(widen(one), widen(other)))
    }

    fn fill(&self, space: &Space) -> Fill {
        let [a, b] = self.corners;
        let points = [a, a.with_x(b.x), b, a.with_y(b.y)].map(widen);
        Fill::at_rest(random::mix(self.key, 2), self.liquid, Polyline::new(points.into(), true), space)
    }
}

impl Seas {
    /// The solid slabs, on the grid, that hold them.
    pub(super) fn basins(&self, space: &Space) -> Vec<Rect> {
        self.sides
            .iter()
            .flat_map(|sea| sea.basin(space))
            .chain(self.deeps.iter().flat_map(|deep| deep.basin(&self.sides)))
            .collect()
    }

    /// The liquid that they have and `before` had not.
    pub(super) fn fills_since(&self, before: &Self, space: &Space) -> Vec<Fill> {
        let sides = self.sides.iter().filter(|sea| !before.sides.contains(sea)).flat_map(|sea| sea.fills(space));
        let deeps = self.deeps.iter().filter(|deep| !before.deeps.contains(deep)).map(|deep| deep.fill(space));
        deeps.chain(sides).collect()
    }
}

/// How far a box reaches in the direction of an axis.
fn furthest([low, high]: [Vec2; 2], direction: Vec2) -> f32 {
    let axis = usize::from(direction.x == 0.0);
    if direction[axis] > 0.0 { high[axis] } else { -low[axis] }
}
