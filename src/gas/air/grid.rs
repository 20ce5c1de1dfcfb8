//! Where a grid of air lies in the world.

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::blocks::SIDE;
use crate::stage::space::Space;

/// How far air is solved past an open edge, in its own cells, so that gas is out of sight before it is dropped.
const OVERHANG: f32 = 8.0;

/// A staggered grid (Harlow and Welch 1965). A block that is never used runs all round it, so no stencil needs a test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    /// Its spacing, and its top left corner, in the world's cells.
    pub cell: f32,
    origin: Vec2,
    /// The corners of what is solved, in its own cells.
    pub bounds: [Vec2; 2],
}

impl Grid {
    /// The canvas's corner is on a node, and so are its walls wherever that can be.
    pub fn new(cell: f32, space: &Space) -> Self {
        let low = (space.world[0] - OVERHANG * cell).max(space.walls[0] - cell);
        let high = (space.world[1] + OVERHANG * cell).min(space.walls[1] + cell);
        let origin = space.canvas[0] - (((space.canvas[0] - low) / cell).ceil() + SIDE as f32) * cell;
        Self {
            cell,
            origin,
            bounds: [low, high].map(|corner| ((corner - origin) / cell).max(Vec2::splat(SIDE as f32))),
        }
    }

    /// The first and the last block that may be used.
    pub fn limits(&self) -> [IVec2; 2] {
        self.bounds.map(|corner| self.block_at(corner))
    }

    /// The cells in a row: a multiple of 16, so that rows are whole vectors, halved too.
    pub fn stride(&self) -> usize {
        ((self.limits()[1].x as usize + 2) * SIDE).next_multiple_of(2 * SIDE)
    }

    pub fn cells(&self) -> usize {
        self.stride() * (self.limits()[1].y as usize + 2) * SIDE
    }

    #[inline]
    pub fn to_own(self, in_world: Vec2) -> Vec2 {
        (in_world - self.origin) / self.cell
    }

    #[inline]
    pub fn to_world(self, own: Vec2) -> Vec2 {
        self.origin + own * self.cell
    }

    /// The block that a place of its own is in, or the nearest.
    #[inline]
    pub fn block_at(&self, own: Vec2) -> IVec2 {
        own.max(self.bounds[0]).min(self.bounds[1]).as_ivec2() / SIDE as i32
    }
}
