//! Flames.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::step::{Emitted, Parcel, Step};
use crate::stage::emitters::Fill;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part;

impl Part {
    pub fn mix(self, _later: Self, _t: f32) -> Self {
        self
    }
}

/// Gives off what a body is drawn with.
pub(super) fn fill(_fill: &Fill, _step: &Step, _emitted: &mut Emitted) {}

/// How one moves that no stroke holds, where the air moves at `air`.
pub(super) fn velocity(_parcel: &Parcel, air: Vec2, _step: &Step) -> Vec2 {
    air
}

/// Tends those that have just moved, and gives off new ones.
pub(super) fn step(_parcels: &mut [Parcel], _step: &Step, _emitted: &mut Emitted) {}
