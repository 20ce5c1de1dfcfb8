//! A material's density and heat, as a frame's record keeps them.

use glam::{IVec2, UVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::blocks::{SIDE, tiles_of};
use super::flow::Cloud;
use super::grid::Grid;
use crate::stage::space::Space;

/// Cropped to the gas. Lengths are canvas pixels.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Density {
    pub material: u8,
    /// The centre of the first cell, and the spacing.
    pub origin: Vec2,
    pub cell: f32,
    pub size: UVec2,
    /// Row by row. A byte is the square root of its value, so that thin gas has fine steps.
    density: Vec<u8>,
    heat: Vec<u8>,
}

#[inline]
fn encode(value: f32) -> u8 {
    (value.sqrt() * 255.0 + 0.5) as u8
}

impl Density {
    pub(super) fn of(cloud: &Cloud, grid: &Grid, space: &Space) -> Option<Self> {
        let [first, last] = cloud.blocks.corners().filter(|_| cloud.blocks.lies_within(grid.limits()))?;
        let (corner, size) = (first * SIDE as i32, (last - first + 1).as_uvec2() * SIDE as u32);
        let bytes = |packed: &[f32]| {
            let mut bytes = vec![0; size.element_product() as usize];
            for (block, values) in cloud.blocks.iter().zip(packed.chunks_exact(SIDE * SIDE)) {
                for (tile, row) in tiles_of(block - first, size.x as usize).zip(values.as_chunks::<SIDE>().0) {
                    bytes.as_chunks_mut().0[tile / SIDE] = row.map(encode);
                }
            }
            bytes
        };
        Some(Self {
            material: cloud.material,
            origin: space.canvas_point(grid.to_world(corner.as_vec2() + 0.5)).into(),
            cell: grid.cell * space.cell as f32,
            size,
            density: bytes(&cloud.density),
            heat: bytes(&cloud.heat),
        })
    }

    /// The density and the heat in a cell, each from 0 to 1.
    pub fn at(&self, cell: IVec2) -> Vec2 {
        if !cell.as_uvec2().cmplt(self.size).all() {
            return Vec2::ZERO;
        }
        let index = cell.y as usize * self.size.x as usize + cell.x as usize;
        let roots = Vec2::new(self.density[index].into(), self.heat[index].into()) / 255.0;
        roots * roots
    }
}
