//! Particles and cloth. They step once a frame, after the liquid, which they feel but don't move.

pub mod cloth;
pub mod current;
pub mod particles;

use crate::interrupt::Interrupt;
use crate::liquid::Liquid;
use crate::scene::Frame;
use crate::stage::evaluator::StageEvaluator;
use crate::stage::solid::Solid;

/// What a sketch can see as it goes from `frame` to the next.
pub struct Surroundings<'a> {
    pub frame: Frame,
    pub evaluator: &'a mut StageEvaluator,
    /// Already on the next frame.
    pub liquid: &'a Liquid,
    /// Each as it moves through the whole frame.
    pub floats: &'a [Solid],
    pub interrupt: &'a Interrupt<'a>,
}
