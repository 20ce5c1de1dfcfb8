//! Feeds the grid from sources, strokes and bodies, and gives off tracers: markers that only follow.

use super::air::Inflow;
use super::step::{Emitted, Parcel, Step};
use crate::stage::emitters::Fill;

pub fn fill(_fill: &Fill, _step: &Step, _emitted: &mut Emitted) {}

pub fn step(_parcels: &mut [Parcel], step: &Step, emitted: &mut Emitted) {
    emitted.inflows.extend(step.stage.nozzles.iter().map(|nozzle| Inflow {
        material: nozzle.liquid,
        at: nozzle.at[1],
        radius: nozzle.radius,
        density: 1.0,
        heat: 1.0,
        ..Inflow::default()
    }));
}
