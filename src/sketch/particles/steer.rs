//! Strokes catch particles and carry them along their lines, as they do liquid.

use glam::Vec2;

use super::particle::{Forcing, Particle, Salt};
use crate::stage::Stage;
use crate::stage::guide::Guide;
use crate::stage::space::{Space, widen};

/// How fast a stray is drawn back, each second.
const PULL_RATE: f32 = 10.0;
/// At full pull, a particle is lost this many half-widths from the line.
const LEASH: f32 = 2.5;
/// At full wildness, particles differ in speed by up to this fraction.
const UNEVEN: f32 = 0.3;

/// What a particle that it carries knows a guide by. It is never 0.
pub fn tag(guide: &Guide) -> u32 {
    guide.key as u32 | 1
}

/// Adds to the forcing of a particle that is `steered` this firmly, and returns the fraction of its weight that is lifted.
#[inline]
pub fn steer(particle: &mut Particle, forcing: &mut Forcing, steered: f32, stage: &Stage, space: &Space) -> f32 {
    let at = space.point(widen(particle.phase.position));
    let holder = stage.guides.iter().find(|guide| tag(guide) == particle.holder);
    let found = holder.and_then(|guide| keep(guide, particle.along, at)).or_else(|| catch(&stage.guides, at));
    let Some((guide, place)) = found else {
        particle.holder = 0;
        return 0.0;
    };
    let (centreline, section, cell) = (&guide.profile.centreline, guide.profile.section(place), space.cell as f32);
    (particle.holder, particle.along) = (tag(guide), place / centreline.end());

    let ((centre, tangent), drift) = (centreline.frame(place), guide.motion_at(place));
    let (across, own) = ((at - centre).dot(tangent.perp()), particle.phase.velocity / cell - drift);
    let asked = guide.speed * section.speed_factor * (1.0 + UNEVEN * guide.wildness * particle.random(Salt::Pace));
    let speed = if guide.keep_speed { own.length() } else { asked };
    let (firmness, urgency) = (guide.strength * steered, guide.pull * speed / section.radius);
    let rate = (firmness * guide.steering_rate(speed, section.radius)).min(0.8 / stage.dt);
    let stray = across - across.clamp(-0.8 * section.radius, 0.8 * section.radius);
    let pull = (steered * PULL_RATE.max(0.3 * urgency)).min(0.4 / stage.dt) * guide.pull * stray;
    forcing.towards((speed * tangent - pull * tangent.perp() + drift) * cell, rate);
    // Turning with the line, not after it, is what gets a particle round a loop.
    let (bend, grip) = (centreline.curvature(place), (4.0 * firmness).min(1.0));
    let turning = (own.dot(tangent) * bend / (1.0 - bend * across).max(0.5)).clamp(-0.5 / stage.dt, 0.5 / stage.dt);
    forcing.push += own.perp() * (turning * guide.pull * grip * cell);
    guide.lift * grip
}

/// Where a particle that was `along` a guide is now, unless the guide lets go of it.
fn keep(guide: &Guide, along: f32, at: Vec2) -> Option<(&Guide, f32)> {
    let centreline = &guide.profile.centreline;
    let mut place = centreline.follow(along * centreline.end(), at);
    if place >= centreline.end() && centreline.closed && guide.open {
        place = centreline.follow(0.0, at);
    }
    let leash = guide.profile.section(place).radius * (1.05 + (LEASH - 1.05) * guide.pull);
    let is_overdue = !guide.open && (guide.speed == 0.0 || guide.overtime * guide.speed > 2.0 * guide.profile.trip());
    let holds = guide.strength > 0.0
        && !is_overdue
        && place < centreline.end()
        && centreline.frame(place).0.distance(at) < leash;
    holds.then_some((guide, place))
}

/// The highest open stroke whose band holds `at`. One that names a liquid steers nothing else.
fn catch(guides: &[Guide], at: Vec2) -> Option<(&Guide, f32)> {
    guides.iter().rev().filter(|guide| guide.open && guide.strength > 0.0 && guide.liquid.is_none()).find_map(|guide| {
        let (profile, centreline) = (&guide.profile, &guide.profile.centreline);
        let place = centreline.follow(profile.vicinity.nearest(at)? as f32, at);
        (place < guide.drawn && centreline.frame(place).0.distance(at) < profile.section(place).radius)
            .then_some((guide, place))
    })
}
