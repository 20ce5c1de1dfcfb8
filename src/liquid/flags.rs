//! All that the transfers need of a particle's tag, in a byte: they are bound by memory, and a tag is 28.

use fearless_simd::{i32x8, mask32x8, prelude::*};

use super::particles::{ParticleState, Tag};
use crate::numerics::region::LANES;

const ON_GRID: u8 = 1;
const IMMERSED: u8 = 2;
/// Its liquid's index lies above this bit.
const FREE: u8 = 4;

/// The default is a particle that has gone.
#[derive(Clone, Copy, Default)]
pub struct Flags(u8);

impl Flags {
    #[inline(always)]
    pub fn of(tag: &Tag) -> Self {
        let (on_grid, free) = (u8::from(tag.state.is_on_grid()), u8::from(matches!(tag.state, ParticleState::Free)));
        Self((on_grid * ON_GRID) | (u8::from(tag.immersed) * IMMERSED) | (free * FREE) | (tag.liquid * 2 * FREE))
    }

    #[inline(always)]
    pub fn is_on_grid(self) -> bool {
        self.0 & ON_GRID != 0
    }

    #[inline(always)]
    pub fn liquid(self) -> usize {
        usize::from(self.0 / (2 * FREE))
    }
}

#[derive(Clone, Copy)]
pub struct FlagLanes<S: Simd>(i32x8<S>);

impl<S: Simd> FlagLanes<S> {
    #[inline(always)]
    pub fn new(simd: S, all_flags: &[Flags; LANES]) -> Self {
        let mut lanes = [0; LANES];
        for (lane, flags) in lanes.iter_mut().zip(all_flags) {
            *lane = flags.0.into();
        }
        Self(i32x8::load_array(simd, lanes))
    }

    #[inline(always)]
    pub fn are_on_grid(self) -> mask32x8<S> {
        (self.0 & i32::from(ON_GRID)).simd_gt(0)
    }

    #[inline(always)]
    pub fn are_immersed(self) -> mask32x8<S> {
        (self.0 & i32::from(IMMERSED)).simd_gt(0)
    }

    #[inline(always)]
    pub fn are_free(self) -> mask32x8<S> {
        (self.0 & i32::from(FREE)).simd_gt(0)
    }

    /// Twice the liquid's index, and one more for a free particle.
    #[inline(always)]
    pub fn kind(self) -> i32x8<S> {
        self.0 >> FREE.ilog2()
    }
}
