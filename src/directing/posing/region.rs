//! An outline together with its pool, as fields: where material should be, and how firmly it is held there.

use glam::Vec2;
use kurbo::{Point, Rect};

use super::outline::Outline;
use super::raster;
use super::survey::{Pool, Upright};
use crate::geom::ease::smoothstep_between;
use crate::geom::field::{Field, Lattice};
use crate::geom::sites::extent;
use crate::stage::space::{narrow, rect, widen};

/// The hold is full up to the first of these many cells from what shows of the outline, and gone at the second.
pub const HOLD: [f32; 2] = [1.0, 6.0];
/// An edge shows if there is air this many cells outside it.
const OUTSIDE: f32 = 0.75;
/// In cells: any less from the level is on it.
const HAIR: f32 = 1e-3;
/// Material this many of the outline's sizes from any that has more under it all the way down hangs in the air.
const OVERHANG: f32 = 0.2;

/// What is public of it is on the grid.
pub struct Region {
    pub(super) upright: Upright,
    /// To the surface, and negative under it. It has a node in the middle of each cell.
    pub(super) distance: Field,
    pub(super) hold: Field,
    pool: Option<Pool>,
    size: f32,
}

impl Region {
    pub(super) fn new(outline: &Outline, pool: Option<Pool>, upright: Upright, world: Rect) -> Self {
        // With its hidden parts raised to the level, it goes clockwise round what is above that and the other way round
        // a trough.
        let raised = Vec::from_iter(
            outline
                .0
                .iter()
                .map(|vertex| vertex.at - Vec2::Y * Pool::depth(pool, vertex.at).max(0.0) * (1.0 - vertex.carving)),
        );
        let bounds = rect(extent(raised.iter().copied()).into()).inset(f64::from(HOLD[1]) + 1.0);
        let seen = if bounds.overlaps(world) {
            bounds.intersect(world)
        } else {
            Rect::from_origin_size(world.origin(), (0.0, 0.0))
        };
        let (lattice, points) = (Lattice::covering(seen, 1.0), Vec::from_iter(raised.iter().map(|&at| widen(at))));
        let depth = |at: Point| Pool::depth(pool, narrow(at));
        let turns = raster::winding(&points, lattice);
        let wet =
            lattice.nodes().zip(&turns.values).map(|(node, turns)| f32::from(turns + i32::from(depth(node) > 0.0) > 0));
        let wet = Field { lattice, values: wet.collect() };

        let shows = |&(a, b): &(Point, Point)| {
            let beyond = narrow(a.midpoint(b)) - OUTSIDE * (narrow(b) - narrow(a)).perp().normalize_or_zero();
            depth(a).abs().max(depth(b).abs()) > HAIR && wet.at(widen(beyond)) < 0.75
        };
        let edges = points.iter().copied().zip(points.iter().copied().cycle().skip(1));
        let to_edges = raster::distance(edges.filter(shows), lattice, HOLD[1].into());
        let [over, under] = [-HAIR, HAIR]
            .map(|hair| raster::winding_at(&points, lattice, pool.map_or(0.0, |pool| pool.level + hair).into()));
        let crosses = |column: usize| over[column] != 0 || under[column] != 0;
        let mut to_root = Vec::from_iter((0..lattice.width).map(|column| if crosses(column) { 0.0 } else { HOLD[1] }));
        spread_gaps(&mut to_root);

        let (mut distance, mut hold) = (to_edges.clone(), to_edges);
        for (index, node) in lattice.nodes().enumerate() {
            let (column, depth, to_edge) = (index % lattice.width, depth(node), distance.values[index]);
            let to_surface = if crosses(column) { to_edge } else { to_edge.min(depth.abs()) };
            let to_body = match depth > 0.0 {
                true if over[column] > 0 => to_edge.min(depth),
                false if turns.values[index] > 0 => 0.0,
                // The pool is left alone under what only hangs over it, so that a dive strikes still water.
                _ if depth > -to_edge => to_edge.max(to_root[column]),
                _ => to_edge,
            };
            distance.values[index] = if wet.values[index] > 0.0 { -to_surface } else { to_surface };
            hold.values[index] = smoothstep_between(HOLD[1], HOLD[0], to_body);
        }
        Self { upright, distance, hold, pool, size: outline.size() }
    }

    /// The corners of a box outside which it holds nothing.
    pub fn bounds(&self) -> [Vec2; 2] {
        let Rect { x0, y0, x1, y1 } = self.distance.lattice.bounds().inset(-0.5);
        extent([(x0, y0), (x1, y1)].into_iter().map(|corner| self.upright.on_grid(narrow(corner.into())))).into()
    }

    /// To the surface, and negative under it. It is exact within a few cells.
    #[inline]
    pub fn distance(&self, at: Vec2) -> f32 {
        self.distance.at(widen(self.upright.of(at)))
    }

    /// From 0 to 1. It fades with depth into the pool, and there the flow has its sources.
    #[inline]
    pub fn hold(&self, at: Vec2) -> f32 {
        self.hold.at(widen(self.upright.of(at)))
    }

    /// A point on the pool's level, or with no pool any point near the outline.
    pub fn datum(&self) -> Vec2 {
        let middle = narrow(self.distance.lattice.bounds().center());
        self.upright.on_grid(self.pool.map_or(middle, |pool| middle.with_y(pool.level)))
    }

    /// Whether `at` is below the pool's level.
    pub fn is_submerged(&self, at: Vec2) -> bool {
        Pool::depth(self.pool, self.upright.of(at)) > 0.0
    }

    /// The longer side of the outline's bounds.
    pub fn size(&self) -> f32 {
        self.size
    }

    /// For any place: 1 if material there stands on the pool or on a solid, falling to 0 out along an overhang.
    pub fn support(&self, is_solid: impl Fn(Vec2) -> bool) -> impl Fn(Vec2) -> f32 {
        let (lattice, reach) = (self.distance.lattice, OVERHANG * self.size);
        let (width, mut gaps) = (lattice.width, Field::filled(lattice, reach));
        for row in (0..lattice.height - 1).rev() {
            for column in 0..width {
                let (index, at) = (row * width + column, narrow(lattice.node(column, row)));
                let stands = gaps.values[index + width] == 0.0 && self.distance.values[index] < OUTSIDE;
                if stands || Pool::depth(self.pool, at) > 0.0 || is_solid(self.upright.on_grid(at + Vec2::Y)) {
                    gaps.values[index] = 0.0;
                }
            }
        }
        // Gaps are measured sideways, since a lip is no better held up for being near the water under it.
        gaps.values.chunks_mut(width).for_each(spread_gaps);
        let upright = self.upright;
        move |at| smoothstep_between(reach, 0.0, gaps.at(widen(upright.of(at))))
    }
}

/// Makes each of a row of distances no more than one above its neighbours.
fn spread_gaps(row: &mut [f32]) {
    (1..row.len()).for_each(|column| row[column] = row[column].min(row[column - 1] + 1.0));
    (1..row.len()).rev().for_each(|column| row[column - 1] = row[column - 1].min(row[column] + 1.0));
}
