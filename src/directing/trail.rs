//! Where on which stroke a particle was last. It keeps this once it is shed, so that a stretch of a stroke can be
//! marked, and the liquid that came from there found, with no new simulation.

use serde::{Deserialize, Serialize};

/// A hash of the stroke's id in the upper bits, and a fraction of its length in the lower. 0 is no stroke at all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Trail(pub u32);

impl Trail {
    const T_MASK: u32 = (1 << 12) - 1;

    /// `stroke` is its `ElementId::key`.
    pub fn new(stroke: u64, t: f32) -> Self {
        Self(Self::name(stroke) | (t.clamp(0.0, 1.0) * Self::T_MASK as f32).round() as u32)
    }

    /// The trail at the start of the same stroke.
    pub fn start(self) -> Self {
        Self(self.0 & !Self::T_MASK)
    }

    fn name(stroke: u64) -> u32 {
        (stroke as u32 & !Self::T_MASK).max(Self::T_MASK + 1)
    }

    /// How far along `stroke` it is, from 0 to 1, if that is its stroke.
    #[inline]
    pub fn t_on(self, stroke: u64) -> Option<f32> {
        (self.0 & !Self::T_MASK == Self::name(stroke)).then(|| (self.0 & Self::T_MASK) as f32 / Self::T_MASK as f32)
    }
}
