//! Where a strand breaks up: gobs off its end, and drops from its bends.

use std::ops::Range;

use glam::Vec2;

use super::ActiveStroke;
use crate::directing::Hold;
use crate::geom::ease::smoothstep;
use crate::geom::random;
use crate::liquid::particles::{Motion, ParticleState, Tag};

/// A stroke with less pull only nudges, and breaks nothing up.
const MIN_PULL: f32 = 0.5;
/// The seconds in which a gob draws itself into a teardrop.
const SHAPING_SECONDS: f32 = 0.12;

/// How a strand is cut up as it leaves the end: into blocks, each block into lanes, and each lane into gobs.
mod exit {
    use super::ByWildness;

    /// In half-widths.
    pub const BLOCK_LENGTH: f32 = 4.0;
    /// How far a cut is bowed, in blocks. Straight cuts would show as rungs.
    pub const CUT_BOW: f32 = 0.2;
    /// The lanes of a block, and up to how many more at random.
    pub const LANES: ByWildness = ByWildness(1.5, 2.0);
    pub const RANDOM_LANES: f32 = 1.3;
    /// Up to how many more gobs than one a lane is cut into.
    pub const RANDOM_GOBS: ByWildness = ByWildness(0.8, 2.5);
    /// The slope at which the strand's edge fans out, and the fraction of that by which a gob strays at random.
    pub const FAN: ByWildness = ByWildness(0.06, 0.5);
    pub const FAN_JITTER: f32 = 0.45;
    pub const SPEED_JITTER: ByWildness = ByWildness(0.04, 0.2);
}

/// How clumps of a strand's skin are shed on the way.
mod shedding {
    use super::ByWildness;

    /// In half-widths: the length of a clump, and how far from the line the skin begins.
    pub const LENGTH: f32 = 0.7;
    pub const SKIN: f32 = 0.5;
    /// The chance that a clump is shed, over the wildness.
    pub const CHANCE: ByWildness = ByWildness(0.08, 0.4);
    /// The line may turn towards a clump's side by this much in a half-width, in radians.
    pub const MAX_INWARD_BEND: f32 = 0.03;
    /// Each is a least value, and a range above it: the fraction of the line at which it leaves, and of the flow's
    /// speed with which it goes forwards and outwards.
    pub const WHERE: [f32; 2] = [0.15, 0.8];
    pub const FORWARD: [f32; 2] = [0.7, 0.2];
    pub const OUTWARD: [f32; 2] = [0.1, 0.15];
}

/// A teardrop of about the area of the rectangle that it is drawn from, in that one's length and half-width.
mod teardrop {
    pub const LENGTH: f32 = 1.25;
    pub const HALF_WIDTH: f32 = 1.55;
    /// The part that is rounded off in front, how far it bulges forwards, and how much its width closes.
    pub const NOSE_LENGTH: f32 = 0.3;
    pub const NOSE_BULGE: f32 = 0.1;
    pub const NOSE_CLOSING: f32 = 0.9;
}

/// A value at no wildness, and what full wildness adds to it.
struct ByWildness(f32, f32);

impl ByWildness {
    fn at(&self, wildness: f32) -> f32 {
        self.0 + self.1 * wildness
    }
}

/// A particle's place in its strand.
pub struct StrandPoint {
    tangent: Vec2,
    /// Its signed distance from the line.
    across: f32,
    /// Half the strand's width there.
    radius: f32,
    /// The length of strand ahead of it, which stays the same as it travels.
    label: f32,
}

impl StrandPoint {
    #[inline]
    pub fn of(&Hold { section, tangent, offset, across, .. }: &Hold, stroke: &ActiveStroke) -> Self {
        let label = stroke.holder.flowed - section.trip - offset.dot(tangent) / section.speed_factor;
        Self { tangent, across, radius: section.flow_radius, label }
    }
}

/// A whole jet that slows in the air fattens into a club, so it is cut into gobs that fan out.
pub fn throw_off_end(motion: &mut Motion, tag: &mut Tag, stroke: &ActiveStroke, point: &StrandPoint) {
    let ActiveStroke { guide, holder, key, .. } = *stroke;
    if guide.pull < MIN_PULL || holder.ends_submerged {
        tag.state = ParticleState::Free;
        return;
    }
    let (wildness, side) = (guide.wildness, (point.across / point.radius).clamp(-0.999, 0.999));
    let along = point.label / (exit::BLOCK_LENGTH * point.radius) + exit::CUT_BOW * side * side;
    let block = random::mix(key, along.floor() as i64 as u64);
    let lanes = (exit::LANES.at(wildness) + exit::RANDOM_LANES * random::unit(block, 0)).floor();
    let (lane, in_lane) = whole_and_rest(0.5 * (side + 1.0) * lanes);
    let pieces = (1.0 + exit::RANDOM_GOBS.at(wildness) * random::unit(block, 1 + lane as u64).powi(2)).floor();
    let (piece, from_head) = whole_and_rest((along - along.floor()) * pieces);
    let gob = random::mix(block, (8.0 * lane + piece) as u64 + 16);

    let middle = (2.0 * lane + 1.0) / lanes - 1.0;
    let slope = exit::FAN.at(wildness) * (middle + exit::FAN_JITTER * random::signed(gob, 0));
    let heading = Vec2::new(1.0, slope).normalize() * (1.0 + exit::SPEED_JITTER.at(wildness) * random::signed(gob, 1));
    let size = Vec2::new(exit::BLOCK_LENGTH * point.radius / pieces, point.radius / lanes);
    release(motion, tag, stroke, heading, to_teardrop(from_head, 2.0 * in_lane - 1.0) * size, point);
}

/// Lets a few clumps of the strand's skin go, each at its own point of the line, and never from inside a bend.
/// `passed` is the part of the line that the particle has just gone over. Returns whether it was shed.
pub fn shed(
    motion: &mut Motion,
    tag: &mut Tag,
    stroke: &ActiveStroke,
    point: &StrandPoint,
    passed: Range<f32>,
) -> bool {
    use shedding::{CHANCE, FORWARD, LENGTH, MAX_INWARD_BEND, OUTWARD, SKIN, WHERE};
    let (guide, depth) = (stroke.guide, point.across.abs() / point.radius);
    if depth < SKIN || guide.pull < MIN_PULL {
        return false;
    }
    let (clump, from_head) = whole_and_rest(point.label / (LENGTH * point.radius));
    let clump = random::mix(!stroke.key, (2.0 * clump + f32::from(u8::from(point.across > 0.0))) as i64 as u64);
    let within = |[least, range]: [f32; 2], salt: u64| least + range * random::unit(clump, salt);
    let t = within(WHERE, 1);
    if random::unit(clump, 0) >= guide.wildness * CHANCE.at(guide.wildness) || !passed.contains(&t) {
        return false;
    }
    let (centreline, side) = (&guide.profile.centreline, point.across.signum());
    let bend = point.tangent.perp_dot(centreline.frame((t + point.radius / centreline.length) * centreline.end()).1);
    if bend * side > MAX_INWARD_BEND {
        return false;
    }
    let heading = Vec2::new(within(FORWARD, 2), side * within(OUTWARD, 3));
    let in_clump = (side * (2.0 * (depth - SKIN) / (1.0 - SKIN) - 1.0)).clamp(-1.0, 1.0);
    let reshaping = to_teardrop(from_head, in_clump) * Vec2::new(LENGTH, 0.5 * (1.0 - SKIN)) * point.radius;
    release(motion, tag, stroke, heading, reshaping, point);
    true
}

/// `heading` and `reshaping` are along and across the line. All of a gob gets one velocity, so it keeps together.
fn release(
    motion: &mut Motion,
    tag: &mut Tag,
    stroke: &ActiveStroke,
    heading: Vec2,
    reshaping: Vec2,
    point: &StrandPoint,
) {
    let (ParticleState::Strand { flow, t, .. }, guide) = (tag.state, stroke.guide) else { return };
    let place = t * guide.profile.centreline.end();
    let own = guide.motion_at(place);
    let speed =
        if guide.keep_speed { (flow - own).length() } else { guide.speed * guide.profile.section(place).speed_factor };
    // Liquid at under half the stroke's speed leaves as it is. From three quarters up, it is thrown in full.
    let thrown = smoothstep(4.0 * (motion.velocity - own).dot(point.tangent) / speed.max(1e-6) - 2.0);
    motion.velocity = motion.velocity.lerp(own + point.tangent.rotate(heading) * speed, thrown);
    tag.state =
        ParticleState::Gob { shaping: point.tangent.rotate(reshaping) / SHAPING_SECONDS, time_left: SHAPING_SECONDS };
}

/// The move, in lengths and half-widths, that turns a rectangle into a teardrop: a round, heavy head and a thin tail.
fn to_teardrop(from_head: f32, side: f32) -> Vec2 {
    use teardrop::{HALF_WIDTH, LENGTH, NOSE_BULGE, NOSE_CLOSING, NOSE_LENGTH};
    let left = (1.0 - from_head).max(0.0).sqrt();
    let nose = (1.0 - (from_head / NOSE_LENGTH).min(1.0)).powi(2);
    let forward = from_head - LENGTH * (1.0 - left) + NOSE_BULGE * nose;
    Vec2::new(forward, side * (HALF_WIDTH * left * (1.0 - NOSE_CLOSING * nose).sqrt() - 1.0))
}

fn whole_and_rest(value: f32) -> (f32, f32) {
    (value.floor(), value - value.floor())
}
