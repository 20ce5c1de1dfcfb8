//! Grid to particles: new velocities by a blend of APIC and FLIP (Zhu and Bridson 2005), then the midpoint rule.
//! Eight particles go at once. The few that are ghosts or near a solid are then seen to one by one.

use fearless_simd::{f32x8, i32x8, prelude::*};
use glam::Vec2;
use rayon::prelude::*;

use super::collide::Collider;
use super::flags::{FlagLanes, Flags};
use super::grid::{Grid, Samples, WET};
use super::particles::{Motion, ParticleState, Particles, Tag};
use super::sort::GRAIN;
use super::speeds::Speeds;
use crate::numerics::lanes::{AxisWeights, gather, pack, set_bits, unpack};
use crate::numerics::region::LANES;
use crate::stage::Stage;
use crate::stage::space::Space;

/// No particle goes faster, in px/s: a crushed film could otherwise ask for endless sub-steps.
const SPEED_LIMIT: f64 = 60_000.0;
/// Spray has no pressure to resolve, so its speed counts for this fraction of the body's.
const SPRAY: f32 = 1.0 / 3.0;
/// Liquid is slow if a fall of this many seconds would give it its speed.
const SLOW: f32 = 0.05;

struct Transfer<'a> {
    grid: &'a Grid,
    stage: &'a Stage,
    space: &'a Space,
    collider: Collider<'a>,
    limit: f32,
    /// For each liquid, held and then free, at each of the grid's three depths: the fractions of its own velocity and
    /// of its strain that it keeps, its settling, and what its squared speed counts for.
    dampings: Vec<[f32; 4]>,
}

/// Moves every particle through the sub-step. Returns the speed that the next one must be short enough for.
pub fn advect<S: Simd>(
    simd: S,
    particles: &mut Particles,
    all_flags: &[Flags],
    grid: &Grid,
    stage: &Stage,
    space: &Space,
) -> f32 {
    let dampings = stage.materials.iter().flat_map(|material| {
        let ([deep, surface], spray) = (material.kept, SPRAY * SPRAY);
        let depths = [(surface, spray), (surface, 1.0), (deep, 1.0)];
        [0.0, material.settling].map(|settling| depths.map(|(kept, counts)| [kept.flip, kept.strain, settling, counts]))
    });
    let (collider, limit) = (Collider::of(stage, space), space.length(SPEED_LIMIT));
    let transfer = Transfer { grid, stage, space, collider, limit, dampings: dampings.flatten().collect() };
    let tasks = particles.motions.par_chunks_mut(GRAIN).zip(particles.tags.par_chunks_mut(GRAIN));
    let speeds = tasks.zip(all_flags.par_chunks(GRAIN)).map(|((motions, tags), all_flags)| {
        let mut speeds = Speeds::default();
        let ((motions, last_motions), (tags, last_tags)) = (motions.as_chunks_mut(), tags.as_chunks_mut());
        let (all_flags, last_flags) = all_flags.as_chunks();
        transfer.advance(simd, motions, tags, all_flags, &mut speeds);
        if let Some(&first) = last_motions.first() {
            let (mut motions, mut tags) =
                ([[first; LANES]], [[Tag { state: ParticleState::Gone, ..Tag::default() }; LANES]]);
            let count = last_motions.len();
            motions[0][..count].copy_from_slice(last_motions);
            tags[0][..count].copy_from_slice(last_tags);
            let all_flags =
                std::array::from_fn(|lane| last_flags.get(lane).copied().unwrap_or(Flags::of(&tags[0][lane])));
            transfer.advance(simd, &mut motions, &mut tags, &[all_flags], &mut speeds);
            last_motions.copy_from_slice(&motions[0][..count]);
            last_tags.copy_from_slice(&tags[0][..count]);
        }
        speeds
    });
    speeds.reduce(Speeds::default, Speeds::join).limiting_speed()
}

impl Transfer<'_> {
    #[inline(never)]
    fn advance<S: Simd>(
        &self,
        simd: S,
        motions: &mut [[Motion; LANES]],
        tags: &mut [[Tag; LANES]],
        all_flags: &[[Flags; LANES]],
        speeds: &mut Speeds,
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                let (mut fastest, mut total) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 0.0));
                for ((motions, tags), all_flags) in motions.iter_mut().zip(tags).zip(all_flags) {
                    let squared = self.advance_eight(simd, motions, tags, all_flags);
                    (fastest, total) = (fastest.max(squared), total + squared);
                    speeds.sample(squared[0]);
                }
                speeds.reach(if total.is_nan().any_true() { f32::NAN } else { fastest.reduce_max() });
            },
        );
    }

    /// Returns what their squared speeds count for.
    #[inline(always)]
    fn advance_eight<S: Simd>(
        &self,
        simd: S,
        motions: &mut [Motion; LANES],
        tags: &mut [Tag; LANES],
        all_flags: &[Flags; LANES],
    ) -> f32x8<S> {
        let (grid, dt) = (self.grid, self.stage.dt);
        let [x, y, own_u, own_v, ..] = unpack(simd, motions.each_ref().map(Motion::numbers));
        let ([line_x, centre_x], [line_y, centre_y]) = self.axis_weights(x, y);
        let ([u, _, change_u, shift_x], [du_dx, du_dy]) = sample(simd, grid, 0, line_x, centre_y);
        let ([v, _, change_v, shift_y], [dv_dx, dv_dy]) = sample(simd, grid, 1, centre_x, line_y);

        let cells = (line_y.node * grid.stride as i32 + line_x.node).to_array();
        let mut depths = [0.0; LANES];
        for (depth, cell) in depths.iter_mut().zip(cells) {
            *depth = grid.depth[cell as u32 as usize];
        }
        let (depths, all_flags) = (f32x8::load_array(simd, depths), FlagLanes::new(simd, all_flags));
        let mut dampings: [&[f32]; LANES] = [&[]; LANES];
        for (damping, index) in dampings.iter_mut().zip((all_flags.kind() * 3 + depths.to_int::<i32x8<S>>()).to_array())
        {
            *damping = &self.dampings[index as u32 as usize];
        }
        let [flip, strain, settling, counts] = gather(simd, dampings);
        for lane in set_bits((depths.simd_gt(0.0) ^ all_flags.are_immersed()).to_bitmask()) {
            tags[lane].immersed ^= true;
        }

        let left = 1.0 - settling * self.repose([u, v], [change_u, change_v]);
        let (new_u, new_v) = ((u + (own_u + change_u - u) * flip) * left, (v + (own_v + change_v - v) * flip) * left);
        let squared = new_u * new_u + new_v * new_v;
        let (shear, turn) = ((dv_dx + du_dy) * 0.5 * strain, (dv_dx - du_dy) * 0.5);

        // Where the grid has no velocity half a step on, the particle's first one stands in.
        let ([line_x, centre_x], [line_y, centre_y]) = self.axis_weights(x + u * (0.5 * dt), y + v * (0.5 * dt));
        let ([middle_u, known_u, ..], _) = sample(simd, grid, 0, line_x, centre_y);
        let ([middle_v, known_v, ..], _) = sample(simd, grid, 1, centre_x, line_y);
        let to_x = x + (middle_u + u * (1.0 - known_u)) * dt + shift_x;
        let to_y = y + (middle_v + v * (1.0 - known_v)) * dt + shift_y;

        let is_wild = squared.simd_gt(self.limit * self.limit).to_bitmask();
        let needs_care =
            (!all_flags.are_on_grid()).to_bitmask() | is_wild | self.collider.may_meet(grid, [x, y], [to_x, to_y]);
        let moved = pack([to_x, to_y, new_u, new_v, du_dx * strain, shear - turn, shear + turn, dv_dy * strain]);
        let before = (needs_care != 0).then_some(*motions);
        for (motion, moved) in motions.iter_mut().zip(moved) {
            moved.store_array(bytemuck::cast_mut(motion));
        }
        let Some(before) = before else { return squared * counts };
        let mut counted = (squared * counts).to_array();
        for lane in set_bits(needs_care) {
            counted[lane] = self.move_with_care(&mut motions[lane], &mut tags[lane], &before[lane]);
        }
        f32x8::load_array(simd, counted)
    }

    #[inline(always)]
    fn axis_weights<S: Simd>(&self, x: f32x8<S>, y: f32x8<S>) -> ([AxisWeights<S>; 2], [AxisWeights<S>; 2]) {
        let [low, high] = self.space.world;
        (AxisWeights::of(x.max(low.x).min(high.x)), AxisWeights::of(y.max(low.y).min(high.y)))
    }

    /// Near 1 for liquid that is slow and held up against gravity, and 0 for liquid that is fast or falling. Eddies in
    /// two dimensions last for ever, where real ones break up, so without a drag on these a pool would never rest.
    #[inline(always)]
    fn repose<S: Simd>(&self, [u, v]: [f32x8<S>; 2], change: [f32x8<S>; 2]) -> f32x8<S> {
        let (weight, down) = (self.stage.gravity.length_squared(), self.stage.gravity / self.stage.dt);
        let held_up = (weight - (change[0] * down.x + change[1] * down.y)).min(weight).max(0.0);
        held_up / ((u * u + v * v) * (1.0 / (SLOW * SLOW)) + (weight + 1e-12))
    }

    /// Takes a particle that has been moved with no care back to where it was `before`, and moves it properly.
    #[inline(never)]
    fn move_with_care(&self, motion: &mut Motion, tag: &mut Tag, before: &Motion) -> f32 {
        let mut to = std::mem::replace(&mut motion.position, before.position);
        if tag.state == ParticleState::Gone {
            *motion = *before;
            return 0.0;
        } else if tag.state.is_ghost() {
            *motion = Motion::new(before.position, before.velocity);
            to = self.fly(motion, tag);
        }
        self.collider.carry(motion, tag, to);
        if motion.velocity.length_squared() > self.limit * self.limit {
            motion.velocity *= self.limit / motion.velocity.length();
        }
        let was_beyond = !self.space.contains(before.position);
        if self.space.contains(motion.position) {
            if was_beyond {
                tag.rejoin_grid();
            }
        } else if !matches!(tag.state, ParticleState::Strand { .. } | ParticleState::Gathered { .. })
            && self.space.is_lost(motion.position, motion.velocity, self.stage.gravity)
        {
            (motion.position, tag.state) = (before.position, ParticleState::Gone);
        } else if was_beyond {
            // Free flight is right at any length of step.
            return 0.0;
        }
        motion.velocity.length_squared() * if tag.immersed { 1.0 } else { SPRAY * SPRAY }
    }

    /// A ghost feels only gravity. A gob is liquid like any other again once it has flown into some.
    fn fly(&self, motion: &mut Motion, tag: &mut Tag) -> Vec2 {
        let dt = self.stage.dt;
        motion.velocity += self.stage.gravity * dt;
        let to = motion.position + motion.velocity * dt;
        tag.immersed = !matches!(tag.state, ParticleState::Gob { .. });
        let ParticleState::Gob { shaping, time_left } = &mut tag.state else { return to };
        let shift = *shaping * time_left.min(dt);
        *time_left = (*time_left - dt).max(0.0);
        if self.grid.free[self.space.cell_at(to)] > WET {
            tag.state = ParticleState::Free;
        }
        to + shift
    }
}

/// The bilinear blend of the samples on the faces across `axis`, and the velocity's slopes along each axis.
#[inline(always)]
fn sample<S: Simd>(
    simd: S,
    grid: &Grid,
    axis: usize,
    across: AxisWeights<S>,
    down: AxisWeights<S>,
) -> ([f32x8<S>; 4], [f32x8<S>; 2]) {
    let (samples, stride): (&[Samples], usize) = (&grid.samples, grid.stride as u32 as usize);
    let mut corners: [[&[f32]; LANES]; 4] = [[&[]; LANES]; 4];
    for (lane, node) in (down.node * stride as i32 + across.node).to_array().into_iter().enumerate() {
        let node = node as u32 as usize;
        let window = &samples[node..node + stride + 2];
        for (corner, samples) in corners.iter_mut().zip([&window[0], &window[1], &window[stride], &window[stride + 1]])
        {
            corner[lane] = &samples[4 * axis..];
        }
    }
    let [a, b, c, d] =
        [gather(simd, corners[0]), gather(simd, corners[1]), gather(simd, corners[2]), gather(simd, corners[3])];
    let (mut blend, mut slopes) = (a, [a[0]; 2]);
    for field in (0..4).rev() {
        let (top, bottom) = (b[field] - a[field], d[field] - c[field]);
        let (upper, lower) = (a[field] + top * across.fraction, c[field] + bottom * across.fraction);
        blend[field] = upper + (lower - upper) * down.fraction;
        slopes = [top + (bottom - top) * down.fraction, lower - upper];
    }
    (blend, slopes)
}
