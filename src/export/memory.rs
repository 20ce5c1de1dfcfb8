//! Refuses at once what would otherwise abort for lack of memory, as under a farm's limit on each task.

use std::hint::black_box;

use super::{ExportError, Result};
use crate::scene::Scene;

/// What the solvers' grids reserve for each cell of the world, wet or not: about 310 as measured, and a margin.
const BYTES_PER_CELL: f64 = 360.0;
/// A picture is painted while the one before it is still being written.
const PICTURES_AT_ONCE: usize = 2;

/// `picture_bytes` is the size of one picture in memory, or 0 if none is drawn.
pub fn check(scene: &Scene, picture_bytes: usize) -> Result<()> {
    let grids_of = |scene: &Scene| (BYTES_PER_CELL * scene.world_bounds().area() / scene.world.cell.powi(2)) as usize;
    let largest_effect = scene.effects_within(scene).values().map(|effect| grids_of(effect)).max();
    let grids = grids_of(scene) + largest_effect.unwrap_or(0);
    let pictures = PICTURES_AT_ONCE * picture_bytes;
    // Memory that is reserved and never touched costs nothing, and is given back at once.
    let mut probe = Vec::<u8>::new();
    if probe.try_reserve_exact(grids + pictures).is_ok() {
        black_box(&probe);
        return Ok(());
    }
    let remedy = if grids > pictures { "use a larger cell or a smaller canvas" } else { "lower the scale or crop it" };
    let megabytes = (grids + pictures) >> 20;
    Err(ExportError::Refused(format!(
        "this shot needs about {megabytes} MB of memory, which is more than Plash may have here; {remedy}"
    )))
}
