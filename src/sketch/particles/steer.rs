//! Strokes catch particles and carry them along their lines, by the same steering as liquid.

use glam::Vec2;

use super::particle::{Particle, Salt};
use crate::directing::{self, Hold, Response};
use crate::stage::Stage;
use crate::stage::guide::Guide;
use crate::stage::space::{Space, widen};

/// At full wildness, particles differ in speed by up to this fraction.
const SPEED_JITTER: f32 = 0.3;

/// What a particle that it carries knows a guide by. It is never 0.
pub fn tag(guide: &Guide) -> u32 {
    guide.key as u32 | 1
}

/// Steers a particle with this `firmness`, and returns the fraction of its weight that is lifted.
#[inline]
pub fn steer(particle: &mut Particle, firmness: f32, stage: &Stage, space: &Space) -> f32 {
    let (at, cell) = (space.point(widen(particle.phase.position)), space.cell as f32);
    let holder = stage.guides.iter().find(|guide| tag(guide) == particle.holder);
    let held = holder.and_then(|guide| follow(guide, particle.along, at));
    let Some((hold, last_place)) = held.or_else(|| catch(&stage.guides, at)) else {
        particle.holder = 0;
        return 0.0;
    };
    let speed_factor = 1.0 + SPEED_JITTER * hold.guide.wildness * particle.random(Salt::Pace);
    let response = Response { firmness, speed_factor, lookahead: 0.5 * stage.dt };
    let mut velocity = particle.phase.velocity / cell;
    hold.steer(&mut velocity, hold.flow_at(last_place, response), response, stage.dt);
    (particle.holder, particle.along, particle.phase.velocity) = (tag(hold.guide), hold.t(), velocity * cell);
    hold.lift(response)
}

/// A particle that was at the fraction `t` of the line, and the place that this was.
fn follow(guide: &Guide, t: f32, at: Vec2) -> Option<(Hold<'_>, f32)> {
    Hold::follow(guide, t, at).filter(|hold| !hold.is_past_end()).map(|hold| (hold, t * guide.profile.centreline.end()))
}

/// By the highest stroke that will take it. One that names a liquid steers nothing else.
fn catch<'a>(guides: &'a [Guide], at: Vec2) -> Option<(Hold<'a>, f32)> {
    let caught = |guide: &'a Guide| follow(guide, directing::catch(guide, at)? / guide.profile.centreline.end(), at);
    guides.iter().rev().filter(|guide| guide.liquid.is_none()).find_map(caught)
}
