//! After the last pose of a motion, the liquid gets its weight back.

use rayon::prelude::*;

use super::{Acting, is_solid};
use crate::geom::ease::smoothstep;
use crate::liquid::particles::{ParticleState, Particles};
use crate::liquid::sort::GRAIN;
use crate::stage::Stage;
use crate::stage::space::Space;

/// What overhangs is let go in this fraction of the time, so a wave's lip falls while its body still stands.
const OVERHANG: f32 = 0.2;
/// Liquid is let go at no more than this many of its pose's sizes a second, or this many px/s if that is more. A pose that
/// was reached in a frame or two would otherwise explode.
const TOP_SPEED: (f32, f64) = (3.0, 900.0);

/// Frees the liquid of the pose that was at `index` among those that act.
pub fn let_go(particles: &mut Particles, acting: &Acting, index: usize, stage: &Stage, space: &Space) {
    let region = acting.passage.region();
    let support = region.support(|at| is_solid(at, &stage.obstacles, space));
    let top_speed = (TOP_SPEED.0 * region.size()).max(space.length(TOP_SPEED.1));
    for (motion, tag) in particles.motions.iter_mut().zip(&mut particles.tags) {
        if matches!(tag.state, ParticleState::Posed { .. }) && usize::from(tag.holder) == index {
            let seconds = acting.release * (OVERHANG + (1.0 - OVERHANG) * support(motion.position));
            let is_eased = seconds > 0.0 && !region.is_submerged(motion.position);
            tag.state = if is_eased { ParticleState::Eased { seconds, left: seconds } } else { ParticleState::Free };
            motion.velocity = motion.velocity.clamp_length_max(top_speed);
        }
    }
}

/// Bears part of the weight of what has been let go, through a sub-step. What still rises has all of its weight, or it
/// would sail on up out of the shape.
pub fn ease(particles: &mut Particles, stage: &Stage, is_over: bool) {
    let (down, fall) = (stage.gravity * stage.dt).normalize_and_length();
    particles.motions.par_iter_mut().zip(&mut particles.tags).with_min_len(GRAIN).for_each(|(motion, tag)| {
        let ParticleState::Eased { seconds, left } = &mut tag.state else { return };
        *left -= stage.dt;
        motion.velocity -= down * (motion.velocity.dot(down) + fall).clamp(0.0, fall * smoothstep(*left / *seconds));
        if *left <= 0.0 || is_over {
            tag.state = ParticleState::Free;
        }
    });
}
