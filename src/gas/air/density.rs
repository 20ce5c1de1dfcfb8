//! A material's density and heat, as a frame's record keeps them.

use std::collections::BTreeSet;

use glam::{IVec2, UVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::blocks::{SIDE, between, tiles_of};
use super::flow::Cloud;
use super::grid::Grid;
use crate::stage::space::{FURTHEST, Space};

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

/// No grid is larger.
fn is_small_enough(size: UVec2) -> bool {
    size.min_element() > 0 && size.max_element() <= u16::MAX.into() && size.element_product() <= 1 << 25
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

    /// Each material's, `t` of the way from one frame to another.
    pub fn between(before: &[Self], after: &[Self], t: f32) -> Vec<Self> {
        let weighted = || before.iter().map(|it| (it, 1.0 - t)).chain(after.iter().map(|it| (it, t)));
        let blend = |material: u8| Self::sum(&Vec::from_iter(weighted().filter(|(it, _)| it.material == material)));
        BTreeSet::from_iter(weighted().map(|(it, _)| it.material)).into_iter().filter_map(blend).collect()
    }

    /// Each part has a weight. They lie on one grid.
    fn sum(parts: &[(&Self, f32)]) -> Option<Self> {
        let Self { material, origin, cell, .. } = *parts.first()?.0;
        let corners = Vec::from_iter(parts.iter().map(|(part, _)| ((part.origin - origin) / cell).round().as_ivec2()));
        let low = corners.iter().copied().reduce(IVec2::min)?;
        let high =
            corners.iter().zip(parts).map(|(corner, (part, _))| corner + part.size.as_ivec2()).reduce(IVec2::max)?;
        let value =
            |at: IVec2| corners.iter().zip(parts).map(|(corner, (part, weight))| part.at(at - corner) * weight).sum();
        let (origin, size) = (origin + low.as_vec2() * cell, (high - low).as_uvec2());
        let values = is_small_enough(size).then(|| between([low, high - 1]).map(value))?;
        let (density, heat) = values.map(|value: Vec2| (encode(value.x), encode(value.y))).unzip();
        Some(Self { material, origin, cell, size, density, heat })
    }

    /// Keeps the share of each cell that `left` gives for its centre.
    pub fn thin(&mut self, left: impl Fn(Vec2) -> f32) {
        for (index, cell) in between([IVec2::ZERO, self.size.as_ivec2() - 1]).enumerate() {
            let value = self.at(cell) * left(self.origin + cell.as_vec2() * self.cell);
            (self.density[index], self.heat[index]) = (encode(value.x), encode(value.y));
        }
    }

    /// Whether it is such as a solver makes. A stored take may come from anywhere.
    pub fn is_sound(&self) -> bool {
        let is_placed =
            self.origin.abs().cmple(Vec2::splat(FURTHEST as f32)).all() && (0.5..=FURTHEST as f32).contains(&self.cell);
        let is_filled =
            || [&self.density, &self.heat].iter().all(|it| it.len() == self.size.element_product() as usize);
        is_placed && is_small_enough(self.size) && is_filled()
    }

    pub fn bytes(&self) -> usize {
        self.density.len() + self.heat.len()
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
