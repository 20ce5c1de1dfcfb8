//! Moves one particle among solids, sinks and the world's edges.

use fearless_simd::{f32x8, i32x8, prelude::*};
use glam::Vec2;
use rayon::prelude::*;

use super::grid::Grid;
use super::particles::{Motion, ParticleState, Particles, Tag};
use super::sort::GRAIN;
use crate::stage::Stage;
use crate::stage::barriers::Barriers;
use crate::stage::solid::{CLEARANCE, Solid};
use crate::stage::space::Space;

pub struct Collider<'a> {
    obstacles: &'a Barriers,
    sinks: &'a Barriers,
    space: &'a Space,
    dt: f32,
    /// The corners of where a particle meets no edge.
    clear: [Vec2; 2],
    is_bare: bool,
    /// How far a path must keep from where the solids start, to be sure of missing them.
    margin: f32,
}

impl<'a> Collider<'a> {
    pub fn of(stage: &'a Stage, space: &'a Space) -> Self {
        Self::new(&stage.obstacles, &stage.sinks, stage.dt, space)
    }

    pub fn new(obstacles: &'a Barriers, sinks: &'a Barriers, dt: f32, space: &'a Space) -> Self {
        let clear = [space.world[0] + CLEARANCE, space.world[1] - CLEARANCE];
        let margin = CLEARANCE + obstacles.moving.iter().map(Solid::furthest_travel).fold(0.0, f32::max);
        Self { obstacles, sinks, space, dt, clear, margin, is_bare: obstacles.is_empty() && sinks.is_empty() }
    }

    pub fn is_in_solid(&self, at: Vec2) -> bool {
        self.obstacles.iter().any(|solid| solid.distance(at) <= 0.0)
    }

    /// A bit for each of eight particles that might meet something on its way.
    #[inline(always)]
    pub fn may_meet<S: Simd>(&self, grid: &Grid, from: [f32x8<S>; 2], to: [f32x8<S>; 2]) -> u64 {
        let ([x, y], [low, high]) = (to, self.clear);
        let mut is_clear = x.simd_ge(low.x) & y.simd_ge(low.y) & x.simd_le(high.x) & y.simd_le(high.y);
        if !self.obstacles.is_empty() {
            let (across, down) = (x - from[0], y - from[1]);
            let (length, clearance) =
                ((across * across + down * down).sqrt(), self.clearance(grid, from) - self.margin);
            // The way is clear if the clear disc round its start covers it, or meets the one round its end.
            if clearance.simd_gt(length).any_false() {
                is_clear &= (clearance + self.clearance(grid, to) - self.margin).simd_gt(length);
            }
        }
        for Solid { reach: [low, high], .. } in self.sinks.iter() {
            is_clear &= x.max(from[0]).simd_lt(low.x)
                | y.max(from[1]).simd_lt(low.y)
                | x.min(from[0]).simd_gt(high.x)
                | y.min(from[1]).simd_gt(high.y);
        }
        (!is_clear).to_bitmask()
    }

    /// The least that each place can be from a solid, going by the nearest corner of a cell.
    #[inline(always)]
    fn clearance<S: Simd>(&self, grid: &Grid, [x, y]: [f32x8<S>; 2]) -> f32x8<S> {
        let [low, high] = self.space.world;
        let (column, row): (i32x8<S>, i32x8<S>) =
            ((x.max(low.x).min(high.x) + 0.5).to_int(), (y.max(low.y).min(high.y) + 0.5).to_int());
        let mut distances = [0.0; 8];
        for (distance, cell) in distances.iter_mut().zip((row * grid.stride as i32 + column).to_array()) {
            *distance = grid.walls.distance[cell as u32 as usize];
        }
        let (across, down) = (x - column.to_float::<f32x8<S>>(), y - row.to_float::<f32x8<S>>());
        f32x8::load_array(x.simd, distances) - (across * across + down * down).sqrt()
    }

    /// Moves a particle as far towards `to` as it can go.
    #[inline(always)]
    pub fn carry(&self, motion: &mut Motion, tag: &mut Tag, to: Vec2) {
        if self.is_bare && (to.cmpge(self.clear[0]) & to.cmple(self.clear[1])).all() {
            motion.position = to;
        } else {
            self.carry_with_care(motion, tag, to);
        }
    }

    fn carry_with_care(&self, motion: &mut Motion, tag: &mut Tag, to: Vec2) {
        let from = motion.position;
        motion.position = to;
        let mut met = self.stop_at_walls(motion);
        if !self.space.contains(from) {
            return self.carry_from_beyond(motion, tag);
        }
        // Sliding along one solid can lead into another, so go round again until none objects.
        for _ in 0..3 {
            let mut turned = false;
            for solid in self.obstacles.iter() {
                let Some(contact) = solid.sweep(from, motion.position) else { continue };
                let approach = (motion.velocity - solid.travel(from) / self.dt).dot(contact.normal);
                motion.velocity -= contact.normal * approach.min(0.0);
                turned |= contact.at.distance_squared(motion.position) > CLEARANCE * CLEARANCE;
                (motion.position, met) = (contact.at, true);
            }
            let pinched = self.stop_at_walls(motion);
            if !(turned && (pinched || !self.obstacles.moving.is_empty())) {
                break;
            }
        }
        if self.sinks.iter().any(|sink| sink.sweep(from, motion.position).is_some()) {
            (motion.position, tag.state) = (from, ParticleState::Gone);
        } else if !self.space.contains(motion.position) {
            tag.leave_grid();
        } else if met && matches!(tag.state, ParticleState::Gob { .. }) {
            tag.state = ParticleState::Free;
        }
    }

    /// Solids are not known beyond the world, so a particle may come back inside one.
    fn carry_from_beyond(&self, motion: &Motion, tag: &mut Tag) {
        if !self.space.contains(motion.position) {
            tag.leave_grid();
        } else if self.is_in_solid(motion.position) {
            tag.state = ParticleState::Gone;
        }
    }

    fn stop_at_walls(&self, motion: &mut Motion) -> bool {
        let [low, high] = self.space.walls;
        let inside = motion.position.min(high - CLEARANCE).max(low + CLEARANCE);
        let push = inside - motion.position;
        motion.position = inside;
        motion.velocity = Vec2::select((push * motion.velocity).cmplt(Vec2::ZERO), Vec2::ZERO, motion.velocity);
        push != Vec2::ZERO
    }
}

/// Removes the particles that are more than `depth` inside any of `solids`.
pub fn remove_covered(particles: &mut Particles, solids: &Barriers, depth: f32) {
    if solids.is_empty() {
        return;
    }
    particles.motions.par_chunks(GRAIN).zip(particles.tags.par_chunks_mut(GRAIN)).for_each(|(motions, tags)| {
        for solid in solids.iter() {
            let covered = motions.iter().zip(&mut *tags).filter(|(motion, _)| solid.covers(motion.position, depth));
            covered.for_each(|(_, tag)| tag.state = ParticleState::Gone);
        }
    });
}
