//! The grid's place on the canvas. Solvers measure in cells and seconds.

use glam::Vec2;
use kurbo::{Affine, Point, Rect};

use crate::numerics::noise;
use crate::scene::keys::Pair;
use crate::scene::{Edge, Scene};

/// Spare cells round the world, so that no stencil needs a test for the grid's edge.
const BORDER: f64 = 8.0;
/// Nothing is followed further than this from the world, in pixels.
pub const FURTHEST: f64 = 100_000.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Space {
    /// Pixels to a cell.
    pub cell: f64,
    /// A multiple of 16, so that rows are whole vectors, halved too.
    pub columns: usize,
    pub rows: usize,
    /// The side of the square that one particle stands for.
    pub spacing: f32,
    pub canvas: [Vec2; 2],
    /// The corners of the canvas and its margins. Beyond them liquid only flies, and meets nothing.
    pub world: [Vec2; 2],
    /// The corners of what the walls enclose; an open side is at infinity.
    pub walls: [Vec2; 2],
    /// The canvas's top left corner, which is always on a grid node.
    origin: Point,
}

impl Space {
    pub fn of(scene: &Scene) -> Self {
        let (cell, bounds, edges) = (scene.world.cell, scene.world_bounds(), scene.world.edges);
        let origin = Point::new(BORDER + (-bounds.x0 / cell).ceil(), BORDER + (-bounds.y0 / cell).ceil());
        let corners = |Rect { x0, y0, x1, y1 }| {
            [(x0, y0), (x1, y1)].map(|(x, y)| narrow(Point::new(origin.x + x / cell, origin.y + y / cell)))
        };
        let [low, high] = corners(bounds);
        let wall = |edge: Edge, at: f32, open: f32| if edge == Edge::Wall { at } else { open * f32::INFINITY };
        let cells = |extent: f32| (extent.ceil() as usize + BORDER as usize).next_multiple_of(16);
        Self {
            cell,
            columns: cells(high.x),
            rows: cells(high.y),
            spacing: (scene.world.spacing() / cell) as f32,
            canvas: corners(scene.canvas.bounds()),
            world: [low, high],
            walls: [
                Vec2::new(wall(edges.left, low.x, -1.0), wall(edges.top, low.y, -1.0)),
                Vec2::new(wall(edges.right, high.x, 1.0), wall(edges.bottom, high.y, 1.0)),
            ],
            origin,
        }
    }

    pub fn grid_from_canvas(&self) -> Affine {
        Affine::scale(1.0 / self.cell).then_translate(self.origin.to_vec2())
    }

    pub fn point(&self, on_canvas: Point) -> Vec2 {
        narrow(self.grid_from_canvas() * on_canvas)
    }

    pub fn vector(&self, [x, y]: Pair) -> Vec2 {
        narrow(Point::new(x / self.cell, y / self.cell))
    }

    pub fn length(&self, pixels: f64) -> f32 {
        (pixels / self.cell) as f32
    }

    pub fn canvas_point(&self, at: Vec2) -> [f32; 2] {
        self.canvas_vector(at - narrow(self.origin))
    }

    pub fn canvas_vector(&self, vector: Vec2) -> [f32; 2] {
        // Adding zero turns -0 into 0, which files would spell differently.
        (vector * self.cell as f32 + 0.0).to_array()
    }

    /// Eddies of `size` and about unit speed. They are placed from the canvas's corner, so a draft has the same.
    pub fn swirl(&self, key: u64, at: Vec2, size: f32) -> Vec2 {
        noise::curl(key, (at - self.canvas[0]) / size)
    }

    pub fn bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.columns as f64, self.rows as f64)
    }

    pub fn cells(&self) -> usize {
        self.columns * self.rows
    }

    /// The index of the cell that `at` is in, or of the nearest.
    #[inline]
    pub fn cell_at(&self, at: Vec2) -> usize {
        let index = |at: f32, count: usize| (at as i32).clamp(0, count as i32 - 1) as usize;
        index(at.y, self.rows) * self.columns + index(at.x, self.columns)
    }

    /// The top left corner of a cell.
    pub fn corner(&self, cell: usize) -> Vec2 {
        Vec2::new((cell % self.columns) as f32, (cell / self.columns) as f32)
    }

    /// Each cell of the square within `reach` of `at`, with its top left corner.
    pub fn cells_near(&self, at: Vec2, reach: f32) -> impl Iterator<Item = (usize, Vec2)> + use<> {
        self.cells_within([at - reach, at + reach])
    }

    /// Each cell between two corners, with its own top left corner.
    pub fn cells_within(&self, corners: [Vec2; 2]) -> impl Iterator<Item = (usize, Vec2)> + use<> {
        let (columns, [first, last]) = (self.columns, corners.map(|corner| self.cell_at(corner)));
        let row = move |y: usize| {
            (first % columns..=last % columns).map(move |x| (y * columns + x, Vec2::new(x as f32, y as f32)))
        };
        (first / columns..=last / columns).flat_map(row)
    }

    /// The distance to the nearest of the canvas's walls; negative beyond it.
    #[inline]
    pub fn to_walls(&self, at: Vec2) -> f32 {
        (at - self.walls[0]).min(self.walls[1] - at).min_element()
    }

    #[inline]
    pub fn contains(&self, at: Vec2) -> bool {
        is_within(self.world, at)
    }

    /// Whether something in free flight has left the world for good.
    #[inline]
    pub fn is_lost(&self, at: Vec2, velocity: Vec2, gravity: Vec2) -> bool {
        has_escaped(self.world, self.length(FURTHEST), at, velocity, gravity)
    }
}

#[inline]
pub fn is_within([low, high]: [Vec2; 2], at: Vec2) -> bool {
    at.cmpge(low).all() && at.cmple(high).all()
}

/// Whether `at` is past a side of a box to which neither its velocity nor its acceleration leads back, or is more
/// than `furthest` past any.
#[inline]
pub fn has_escaped([low, high]: [Vec2; 2], furthest: f32, at: Vec2, velocity: Vec2, acceleration: Vec2) -> bool {
    let outward = at - at.max(low).min(high);
    let is_leaving = |motion: Vec2| (outward * motion).cmpge(Vec2::ZERO);
    (outward.cmpne(Vec2::ZERO) & is_leaving(velocity) & is_leaving(acceleration)).any()
        || !outward.abs().cmple(Vec2::splat(furthest)).all()
}

/// The unit vector along an axis that is nearest to `gravity`, if there is any.
pub fn downward(gravity: Vec2) -> Option<Vec2> {
    let axis = if gravity.x.abs() > gravity.y.abs() { Vec2::X } else { Vec2::Y };
    (gravity != Vec2::ZERO).then(|| axis * gravity.dot(axis).signum())
}

pub fn rect([low, high]: [Vec2; 2]) -> Rect {
    Rect::from_points(widen(low), widen(high))
}

pub fn narrow(point: Point) -> Vec2 {
    Vec2::new(point.x as f32, point.y as f32)
}

pub fn widen(point: Vec2) -> Point {
    Point::new(point.x.into(), point.y.into())
}

/// The four grid nodes round `at`, which must be on the grid, with their bilinear weights.
#[inline]
pub fn corners(at: Vec2, columns: usize) -> [(usize, f32); 4] {
    let corner = at.as_ivec2();
    let (Vec2 { x, y }, node) = (at - corner.as_vec2(), corner.y as usize * columns + corner.x as usize);
    let below = node + columns;
    [(node, (1.0 - x) * (1.0 - y)), (node + 1, x * (1.0 - y)), (below, (1.0 - x) * y), (below + 1, x * y)]
}
