//! What is noted about each particle once a frame.

use rayon::prelude::*;

use super::particles::{ParticleState, Particles};
use super::sort::GRAIN;
use crate::geom::random;
use crate::stage::Stage;
use crate::stage::space::Space;

const IMPACT_HALF_LIFE: f32 = 0.25;
/// Only an impact harder than this, in px/s², beyond what gravity and tension give, is perturbed by the seed.
const GENTLE: f64 = 1500.0;
/// The fraction of an impact that is turned along seeded eddies.
const PERTURBATION: f32 = 0.24;
/// The size of the small eddies in pixels, and their life in seconds. Larger ones make a whole splash lean.
const EDDY: (f64, f64) = (90.0, 0.4);
/// The size of the large eddies, over that of the small.
const LARGE_EDDY: f32 = 4.0;

/// Notes impacts, and time spent apart from other liquid, over a frame of `seconds`. The lives must be in the
/// particles' order.
pub fn update(particles: &mut Particles, stage: &Stage, space: &Space, seconds: f32) {
    let (fall, fading) = (stage.gravity * seconds, libm::exp2f(-seconds / IMPACT_HALF_LIFE));

    let gentle = fall.length() + space.length(GENTLE) * seconds;
    let (eddy, key) = (space.length(EDDY.0), random::mix(stage.seed, (stage.time / EDDY.1).floor() as i64 as u64));
    let all = particles.motions.par_iter_mut().zip(&particles.tags).zip(&mut particles.lives).with_min_len(GRAIN);
    all.for_each(|((motion, tag), life)| {
        // Both flying and lying still are calm.
        let change = motion.velocity - life.last_velocity;
        let impact = if tag.state == ParticleState::Free {
            change.length_squared().min(change.distance_squared(fall)).sqrt()
        } else {
            0.0
        };
        // The seed shows only where liquid is struck, so pools rest and free fall is exact in every take.
        let material = &stage.materials[usize::from(tag.liquid)];
        let gentle = gentle + 0.5 * material.tension * seconds;
        if impact > gentle && material.viscosity == 0.0 {
            let [small, large] =
                [(key, eddy), (!key, LARGE_EDDY * eddy)].map(|(key, size)| space.swirl(key, motion.position, size));
            motion.velocity += (small + large) * (PERTURBATION * (impact - gentle));
        }
        life.impact = (life.impact * fading).max(impact);
        life.alone = if tag.immersed { 0.0 } else { life.alone + seconds };
        life.last_velocity = motion.velocity;
    });
}
