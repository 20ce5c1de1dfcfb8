//! Keeps each particle's `Trail` up to date.

use super::ActiveStroke;
use crate::directing::Trail;
use crate::liquid::particles::{ParticleState, Particles};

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
