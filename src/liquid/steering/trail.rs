//! Where on which stroke a particle was last. It keeps this once it is shed, so that a stretch of a stroke can be
//! marked, and the liquid that came from there found, with no new simulation.

use serde::{Deserialize, Serialize};

use super::ActiveStroke;
use crate::liquid::particles::{ParticleState, Particles};

/// A hash of the stroke's id in the upper bits, and a fraction of its length in the lower. 0 is no stroke at all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trail(pub u32);

impl Trail {
    const T_MASK: u32 = (1 << 12) - 1;

    /// `stroke` is its `ElementId::key`.
    pub fn new(stroke: u64, t: f32) -> Self {
        Self(Self::name(stroke) | (t.clamp(0.0, 1.0) * Self::T_MASK as f32).round() as u32)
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

/// `stroke_of` is by holder. The lives must be in the particles' order.
pub(super) fn note(particles: &mut Particles, stroke_of: &[Option<&ActiveStroke>]) {
    for ((motion, tag), life) in particles.motions.iter().zip(&particles.tags).zip(&mut particles.lives) {
        let carried_at = if let ParticleState::Strand { t, .. } = tag.state { Some(t) } else { None };
        let was_carried = std::mem::replace(&mut life.is_carried, carried_at.is_some());
        if !was_carried && carried_at.is_none() {
            continue;
        }
        let Some(ActiveStroke { guide, .. }) = stroke_of.get(usize::from(tag.holder)).copied().flatten() else {
            continue;
        };
        // One that left during the frame is followed as far as it got, which for most is the very end.
        let centreline = &guide.profile.centreline;
        let followed = |t: f32| centreline.follow(t * centreline.end(), motion.position) / centreline.end();
        if let Some(t) = carried_at.or_else(|| life.trail.t_on(guide.element_key).map(followed)) {
            life.trail = Trail::new(guide.element_key, t);
        }
    }
}
