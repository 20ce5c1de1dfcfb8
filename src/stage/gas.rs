//! A gas's dials, in cells and seconds.

use glam::Vec2;

use super::space::Space;
use crate::scene::{Frame, Material, MaterialKind};

#[derive(Clone, Copy, Debug)]
pub struct GasParameters {
    pub kind: MaterialKind,
    /// The acceleration at full heat.
    pub buoyancy: Vec2,
    pub cooling: f32,
    pub swirl: f32,
    pub life: f32,
    pub expansion: f32,
    pub smoke: f32,
    /// The spacing of its grid, in the world's cells.
    pub cell: f32,
}

impl GasParameters {
    pub(super) fn pose(material: &Material, frame: Frame, t: f64, space: &Space) -> Self {
        let Material { buoyancy, cooling, swirl, life, expansion, smoke, .. } = material;
        let [cooling, swirl, life, expansion, smoke] =
            [cooling, swirl, life, expansion, smoke].map(|keyed| keyed.within(frame, t) as f32);
        Self {
            kind: material.kind,
            buoyancy: space.vector([0.0, -buoyancy.within(frame, t)]),
            cooling,
            swirl,
            life,
            expansion,
            smoke,
            cell: space.length(material.cell.unwrap_or(space.cell)),
        }
    }
}
