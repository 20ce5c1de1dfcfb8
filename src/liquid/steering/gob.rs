//! Where a strand breaks up: gobs off its end, and drops from its bends.

use std::ops::Range;

use glam::Vec2;

use super::ActiveStroke;
use crate::geom::random;
use crate::liquid::particles::{Duty, Motion, Tag};

/// The seconds in which a gob draws itself into a teardrop.
const SHAPING: f32 = 0.12;
/// The strand leaves in blocks this many half-widths long, each cut into its own number of lanes.
const BLOCK: f32 = 4.0;
/// The length of a clump that may be shed, in half-widths, and the share of the radius beyond which it lies.
const CLUMP: f32 = 0.7;
const SKIN: f32 = 0.5;

/// A particle's place in its strand.
pub struct Spot {
    pub tangent: Vec2,
    /// Its signed distance from the line.
    pub across: f32,
    pub flow_radius: f32,
    /// The length of strand ahead of it, which stays the same as it travels.
    pub label: f32,
}

/// A whole jet that slows in the air fattens into a club, so it is cut into gobs that fan out.
pub fn throw_off_end(motion: &mut Motion, tag: &mut Tag, stroke: &ActiveStroke, spot: &Spot) {
    let ActiveStroke { guide, holder, key, .. } = *stroke;
    if guide.pull < 0.5 || holder.ends_submerged {
        tag.duty = Duty::Free;
        return;
    }
    let (wildness, side) = (guide.wildness, (spot.across / spot.flow_radius).clamp(-0.999, 0.999));
    // Slanted cuts, or the blocks would show as rungs.
    let along = spot.label / (BLOCK * spot.flow_radius) + 0.2 * side * side;
    let block = random::mix(key, along.floor() as i64 as u64);
    let lanes = (1.5 + 2.0 * wildness + 1.3 * random::unit(block, 0)).floor();
    let (lane, in_lane) = whole_and_rest(0.5 * (side + 1.0) * lanes);
    let pieces = (1.0 + (0.8 + 2.5 * wildness) * random::unit(block, 1 + lane as u64).powi(2)).floor();
    let (piece, from_head) = whole_and_rest((along - along.floor()) * pieces);
    let gob = random::mix(block, (8.0 * lane + piece) as u64 + 16);

    let middle = (2.0 * lane + 1.0) / lanes - 1.0;
    let angle = (0.06 + 0.5 * wildness) * (middle + 0.45 * random::signed(gob, 0));
    let speed_factor = 1.0 + (0.04 + 0.2 * wildness) * random::signed(gob, 1);
    let size = Vec2::new(BLOCK * spot.flow_radius / pieces, spot.flow_radius / lanes);
    release(
        motion,
        tag,
        stroke,
        Vec2::new(1.0, angle).normalize() * speed_factor,
        teardrop(from_head, 2.0 * in_lane - 1.0) * size,
        spot,
    );
}

/// Lets a few clumps of the strand's skin go, each at its own point of the line, and never from inside a bend.
pub fn shed(motion: &mut Motion, tag: &mut Tag, stroke: &ActiveStroke, spot: &Spot, passed: Range<f32>) -> bool {
    let (guide, depth) = (stroke.guide, spot.across.abs() / spot.flow_radius);
    if depth < SKIN || guide.pull < 0.5 {
        return false;
    }
    let (clump, from_head) = whole_and_rest(spot.label / (CLUMP * spot.flow_radius));
    let clump = random::mix(!stroke.key, (2.0 * clump + f32::from(u8::from(spot.across > 0.0))) as i64 as u64);
    let point = 0.15 + 0.8 * random::unit(clump, 1);
    if random::unit(clump, 0) >= guide.wildness * (0.08 + 0.4 * guide.wildness) || !passed.contains(&point) {
        return false;
    }
    let track = &guide.profile.track;
    let bend = spot.tangent.perp_dot(track.frame((point + spot.flow_radius / track.length) * track.end()).1);
    if bend * spot.across.signum() > 0.03 {
        return false;
    }
    let heading =
        Vec2::new(0.7 + 0.2 * random::unit(clump, 2), spot.across.signum() * (0.1 + 0.15 * random::unit(clump, 3)));
    let in_clump = (spot.across.signum() * (2.0 * (depth - SKIN) / (1.0 - SKIN) - 1.0)).clamp(-1.0, 1.0);
    release(
        motion,
        tag,
        stroke,
        heading,
        teardrop(from_head, in_clump) * Vec2::new(CLUMP, 0.5 * (1.0 - SKIN)) * spot.flow_radius,
        spot,
    );
    true
}

/// `heading` and `reshaping` are along and across the line. All of a gob gets one velocity, so it keeps together.
fn release(motion: &mut Motion, tag: &mut Tag, stroke: &ActiveStroke, heading: Vec2, reshaping: Vec2, spot: &Spot) {
    let (Duty::Strand { asked, share, .. }, guide) = (tag.duty, stroke.guide) else { return };
    let place = share * guide.profile.track.end();
    let own = guide.motion_at(place);
    let speed =
        if guide.keep_speed { (asked - own).length() } else { guide.speed * guide.profile.section(place).speed_factor };
    // Liquid that the stroke never got up to speed leaves as it is.
    let obedience = super::smoothstep(4.0 * (motion.velocity - own).dot(spot.tangent) / speed.max(1e-6) - 2.0);
    motion.velocity = motion.velocity.lerp(own + spot.tangent.rotate(heading) * speed, obedience);
    tag.duty = Duty::Gob { shaping: spot.tangent.rotate(reshaping) / SHAPING, time_left: SHAPING };
}

/// The move, in lengths and half-widths, that turns a rectangle into a teardrop of about its area: a round, heavy
/// head and a thin tail.
fn teardrop(from_head: f32, side: f32) -> Vec2 {
    let left = (1.0 - from_head).max(0.0).sqrt();
    let nose = (1.0 - (from_head / 0.3).min(1.0)).powi(2);
    Vec2::new(from_head - 1.25 * (1.0 - left) + 0.1 * nose, side * (1.55 * left * (1.0 - 0.9 * nose).sqrt() - 1.0))
}

fn whole_and_rest(value: f32) -> (f32, f32) {
    (value.floor(), value - value.floor())
}
