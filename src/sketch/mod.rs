//! Particles and cloth. They step once a frame, after the liquid and the gas, which they feel but don't move.

pub mod cloth;
pub mod current;
pub mod particles;

use crate::gas::air::Air;
use crate::interrupt::Interrupt;
use crate::liquid::Liquid;
use crate::scene::Frame;
use crate::stage::evaluator::StageEvaluator;
use crate::stage::solid::Solid;

/// What a sketch can see as it goes from `frame` to the next.
pub struct Surroundings<'a> {
    pub frame: Frame,
    pub evaluator: &'a mut StageEvaluator,
    /// Both are already on the next frame.
    pub liquid: &'a Liquid,
    pub air: &'a Air,
    /// Each as it moves through the whole frame.
    pub floats: &'a [Solid],
    pub interrupt: &'a Interrupt<'a>,
}
