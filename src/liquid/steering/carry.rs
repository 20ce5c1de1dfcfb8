//! A stroke catches particles and carries them along its line. With `pull` and `lift` at 0, this is the nudge of
//! Churi, Bhagwat and Chaudhuri 2013, on particles rather than cells.

use glam::Vec2;

use super::gob::{self, Spot};
use super::{ActiveStroke, approach};
use crate::liquid::particles::{Duty, Motion, Tag};
use crate::stage::Stage;
use crate::stage::guide::Guide;
use crate::stage::space::Space;

/// How fast a stray is drawn back, each second.
const PULL_RATE: f32 = 10.0;
/// At full pull, a particle is lost this many half-widths from the line.
const LEASH: f32 = 2.5;
/// Liquid that is fed out of a solid joins the grid this many cells from it.
const EMERGENCE: f32 = 2.0;

/// Hands a loose particle to the highest open stroke whose band it is in.
#[inline]
pub fn catch(motion: &Motion, tag: &mut Tag, strokes: &[ActiveStroke]) {
    for &ActiveStroke { guide, index, .. } in strokes.iter().rev() {
        let Some(nearest) = guide.profile.vicinity.nearest(motion.position) else { continue };
        let threw_it = tag.duty != Duty::Free && tag.holder == index;
        if !guide.open || guide.strength == 0.0 || threw_it || guide.liquid.is_some_and(|liquid| liquid != tag.liquid) {
            continue;
        }
        let track = &guide.profile.track;
        let place = track.follow(nearest as f32, motion.position);
        if place < guide.drawn && track.frame(place).0.distance(motion.position) < guide.profile.section(place).radius {
            let (layer, asked) = (guide.layer_at(place), flow(guide, place, 0.0));
            let is_ghost = tag.duty.is_ghost();
            tag.duty = Duty::Strand {
                share: place / track.end(),
                asked,
                layer: 0,
                native: layer > 0 && !is_ghost,
                emerging: false,
            };
            tag.holder = index;
            return;
        }
    }
}

/// The velocity that a stroke asks for at `place`, or `seconds` further on.
#[inline]
pub fn flow(guide: &Guide, place: f32, seconds: f32) -> Vec2 {
    let (profile, track) = (&guide.profile, &guide.profile.track);
    let speed = guide.speed * profile.section(place).speed_factor;
    let ahead = place + speed * seconds * track.end() / track.length;
    speed * track.frame(ahead).1 + guide.motion_at(place)
}

#[inline]
pub fn steer(motion: &mut Motion, tag: &mut Tag, stroke: Option<&ActiveStroke>, stage: &Stage, space: &Space) {
    let (Duty::Strand { share, asked, native, emerging, .. }, Some(stroke)) =
        (tag.duty, stroke.filter(|stroke| still_carries(stroke.guide)))
    else {
        tag.duty = Duty::Free;
        return;
    };
    let (guide, profile, track, dt) = (stroke.guide, &stroke.guide.profile, &stroke.guide.profile.track, stage.dt);
    let mut place = track.follow(share * track.end(), motion.position);
    if place >= track.end() && track.closed && guide.open && !guide.feed {
        place = track.follow(0.0, motion.position);
    }
    let ((centre, tangent), section) = (track.frame(place), profile.section(place));
    let (offset, band) = (motion.position - centre, section.radius.max(section.flow_radius));
    let across = offset.dot(tangent.perp());
    let stray = if place >= track.end() { across.abs() } else { offset.length() };
    if stray > band * (1.05 + (LEASH - 1.05) * guide.pull) {
        tag.duty = Duty::Free;
        return;
    }
    let spot = Spot {
        tangent,
        across,
        flow_radius: section.flow_radius,
        label: stroke.holder.flowed - section.trip - offset.dot(tangent) / section.speed_factor,
    };
    if place >= track.end() {
        return gob::throw_off_end(motion, tag, stroke, &spot);
    }
    if gob::shed(motion, tag, stroke, &spot, share..place / track.end()) {
        return;
    }

    let crossing = guide.layer_at(place);
    let (native, grip) = (native && crossing > 0, guide.strength * guide.pull);
    let layer = if native { 0 } else { crossing };
    let emerging = emerging && !stage.obstacles.is_open(motion.position - EMERGENCE * tangent, space);
    // The grid moves a particle by the midpoint rule; a ghost must look half a step ahead for itself.
    let mut wanted = flow(guide, place, if layer > 0 || emerging { 0.5 * dt } else { 0.0 });
    // The outside of a bend has further to go. At one speed for all, a slug would shear into a thread.
    wanted -= (wanted - guide.motion_at(place)) * (track.curvature(place) * across).clamp(-0.6, 0.6) * guide.pull;
    if guide.keep_speed {
        wanted = (motion.velocity - guide.motion_at(place)).length() * tangent + guide.motion_at(place);
    } else {
        // Turning with the line, not after it, is what gets liquid round a loop.
        motion.velocity += (wanted - asked) * grip;
    }
    tag.duty = Duty::Strand { share: place / track.end(), asked: wanted, layer, native, emerging };

    let urgency = guide.pull * guide.speed * section.speed_factor / band;
    let slack = band * if guide.feed { 1.0 } else { 0.8 };
    let pull = PULL_RATE.max(0.3 * urgency).min(0.4 / dt) * guide.pull * (across - across.clamp(-slack, slack));
    let rate = guide.strength * guide.steering_rate(guide.speed * section.speed_factor, band);
    let speed = motion.velocity.length();
    motion.velocity += (wanted - pull * tangent.perp() - motion.velocity) * approach(rate, dt);
    if guide.keep_speed && guide.motion.is_empty() {
        motion.velocity = motion.velocity.normalize_or(tangent) * speed;
    }
    motion.velocity -= stage.gravity * (dt * guide.lift * (4.0 * guide.strength).min(1.0));
}

/// A closed stroke gives up on what is still stuck in it long after the last of it should have left.
fn still_carries(guide: &Guide) -> bool {
    guide.strength > 0.0
        && (guide.open || guide.speed > 0.0 && (guide.overtime - 0.5) * guide.speed < 1.5 * guide.profile.trip())
}
