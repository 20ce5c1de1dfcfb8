//! What is kept of one grid of air between sub-steps.

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::blocks::Blocks;
use super::grid::Grid;

/// Where in its cell each part of the velocity is stored: on the left face, and on the top one.
pub const FACES: [Vec2; 2] = [Vec2::new(0.0, 0.5), Vec2::new(0.5, 0.0)];

/// The air that the materials of one spacing share. Its fields are packed by `blocks`, in the grid's own cells.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Flow {
    pub grid: Grid,
    pub materials: Vec<u8>,
    pub blocks: Blocks,
    /// Less the ambient wind, so that it is zero far from the gas.
    pub velocity: [Vec<f32>; 2],
    /// Times the sub-step. The next solve starts from it.
    pub pressure: Vec<f32>,
    /// The most that either part of the velocity is, with the wind.
    pub top_speed: f32,
    pub clouds: Vec<Cloud>,
}

/// What there is of one material. Each field is from 0 to 1, and one that is zero all over is empty.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Cloud {
    pub material: u8,
    pub blocks: Blocks,
    pub density: Vec<f32>,
    pub heat: Vec<f32>,
    pub fuel: Vec<f32>,
}

impl Flow {
    /// Less the ambient wind, in the world's cells. Past the grid's edge it is as at the edge, so what leaves goes on.
    #[inline]
    pub fn velocity(&self, in_world: Vec2) -> Vec2 {
        let at = self.within(in_world);
        Vec2::new(self.part(0, at), self.part(1, at)) * self.grid.cell
    }

    pub fn vorticity(&self, in_world: Vec2) -> f32 {
        let at = self.within(in_world);
        let slope = |axis: usize, step: Vec2| 0.5 * (self.part(axis, at + step) - self.part(axis, at - step));
        slope(1, Vec2::X) - slope(0, Vec2::Y)
    }

    /// One field of a material's cloud.
    pub fn sample(&self, material: u8, field: impl Fn(&Cloud) -> &[f32], in_world: Vec2) -> f32 {
        let cloud = self.clouds.iter().find(|cloud| cloud.material == material);
        cloud.map_or(0.0, |cloud| cloud.blocks.sample(field(cloud), self.grid.to_own(in_world) - 0.5))
    }

    #[inline]
    fn within(&self, in_world: Vec2) -> Vec2 {
        self.grid.to_own(in_world).max(self.grid.bounds[0] + 1.0).min(self.grid.bounds[1] - 1.0)
    }

    #[inline]
    fn part(&self, axis: usize, at: Vec2) -> f32 {
        self.blocks.sample(&self.velocity[axis], at - FACES[axis])
    }

    pub fn lies_within(&self, limits: [IVec2; 2]) -> bool {
        self.blocks.lies_within(limits) && self.clouds.iter().all(|cloud| cloud.blocks.lies_within(limits))
    }

    pub fn bytes(&self) -> usize {
        let bytes =
            |blocks: &Blocks, fields: [&[f32]; 3]| blocks.bytes() + fields.map(size_of_val).iter().sum::<usize>();
        let clouds = self.clouds.iter().map(|it| bytes(&it.blocks, [&it.density, &it.heat, &it.fuel]));
        bytes(&self.blocks, [&self.velocity[0], &self.velocity[1], &self.pressure]) + clouds.sum::<usize>()
    }
}
