//! What a solid does to the liquid near it, besides keeping it out: it takes the force out of a blow, grips, and wets.
//!
//! All three only take away motion that the liquid has against the solid, so none can stir a pool.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec2;

use super::grid::Grid;
use super::mouth;
use crate::numerics::region::load;
use crate::stage::Stage;
use crate::stage::barriers::Finish;
use crate::stage::space::Space;

/// Liquid that a solid turns aside spreads towards the viewer too, and loses speed in the slice. This is felt within
/// so many cells, where the solid pushes harder than so many times gravity.
const BLOW_REACH: f32 = 4.0;
const GENTLE: f32 = 2.0;
/// The speed along the solid that it loses, over the speed that the blow takes from it.
const BEND_LOSS: f32 = 0.7;
/// Grip and wetness fade out at this many cells from the solid.
const FILM: f32 = 2.5;
/// At full grip: Coulomb's coefficient, which stops a film; a drag each second; and one each cell travelled (Chézy).
const STICTION: f32 = 0.25;
const DRAG: f32 = 5.0;
const ROUGHNESS: f32 = 0.04;
/// The pull of a fully wet solid at its surface, over gravity.
const ADHESION: f32 = 12.0;
/// It closes a gap under the liquid at this rate each second, down to this many cells.
const WETTING_RATE: f32 = 30.0;
const TOUCHING: f32 = 0.6;

/// One cell of liquid near a solid.
struct Contact {
    cell: usize,
    distance: f32,
    normal: Vec2,
    /// Against the solid.
    velocity: Vec2,
    /// The speed that pressure has given it along the normal, in this sub-step.
    push: f32,
}

/// Acts on the velocity that pressure has left.
pub fn apply<S: Simd>(simd: S, grid: &mut Grid, stage: &Stage, space: &Space) {
    let bend_loss = BEND_LOSS * stage.turbulence();
    let (fall, has_finishes) = (stage.gravity * stage.dt, stage.obstacles.has_finishes());
    let near = grid.region.cells_where(
        simd,
        #[inline(always)]
        |at| {
            let is_near = load(simd, &grid.walls.distance, at).simd_lt(BLOW_REACH + 1.0);
            if has_finishes || is_near.all_false() {
                return is_near;
            }
            let mut squared = f32x8::splat(simd, 0.0);
            for (axis, step) in grid.steps().into_iter().enumerate() {
                let change =
                    |face: usize| load(simd, &grid.velocity[axis], face) - load(simd, &grid.before[axis], face);
                let push = (change(at) + change(at + step)) * 0.5 - fall[axis];
                squared += push * push;
            }
            is_near & squared.simd_gt(GENTLE * GENTLE * fall.length_squared())
        },
    );
    let change = |cell: usize| {
        let mut contact = Contact::at(cell, grid, stage)?;
        let middle = space.corner(cell) + 0.5;
        let blow =
            bend_loss * (contact.push - GENTLE * fall.length()).max(0.0) * (BLOW_REACH - contact.distance).min(1.0);
        let finish = stage.obstacles.finish_at(middle, contact.distance + 0.5).filter(|_| contact.distance < FILM);
        if blow == 0.0 && finish.is_none() {
            return None;
        }
        contact.velocity -= solid_velocity(middle, contact.distance, stage)?;
        let Finish { grip, wetness } = finish.unwrap_or_default();
        let slip = contact.velocity.reject_from_normalized(contact.normal);
        let braking = blow + grip * contact.friction(slip.length(), stage);
        let change = -slip.clamp_length_max(braking) - contact.normal * contact.adhesion(wetness, grid, stage, space);
        // What a stroke or a target holds goes as it is told.
        Some((cell, change * grid.free[cell] / grid.density[cell]))
    };
    let changes: Vec<(usize, Vec2)> = near.into_iter().filter_map(change).collect();
    grid.accelerate(&changes);
    mouth::restore(grid);
}

/// That of the solid which is `distance` from `at`. `None` near a float, which would have to take the reaction.
fn solid_velocity(at: Vec2, distance: f32, stage: &Stage) -> Option<Vec2> {
    let mut velocity = Vec2::ZERO;
    for solid in stage.obstacles.moving.iter().filter(|solid| solid.covers(at, -BLOW_REACH)) {
        if solid.inertia.is_some() {
            return None;
        } else if solid.distance(at) < distance + 0.5 {
            velocity = solid.travel(at) / stage.dt;
        }
    }
    Some(velocity)
}

impl Contact {
    fn at(cell: usize, grid: &Grid, stage: &Stage) -> Option<Self> {
        let corners = [0, 1, grid.stride, grid.stride + 1].map(|step| grid.walls.distance[cell + step]);
        let distance = 0.25 * corners.into_iter().sum::<f32>();
        if grid.free[cell] == 0.0 || !(-0.5..BLOW_REACH).contains(&distance) {
            return None;
        }
        let (normal, velocity) = (grid.walls.outward(cell).try_normalize()?, grid.at_centre(&grid.velocity, cell));
        let push = (velocity - grid.at_centre(&grid.before, cell) - stage.gravity * stage.dt).dot(normal);
        Some(Self { cell, distance, normal, velocity, push })
    }

    /// The most speed that full grip takes in the sub-step.
    fn friction(&self, speed: f32, stage: &Stage) -> f32 {
        // A film too thin for pressure has its weight all the same.
        let load = self.push.max(-stage.gravity.dot(self.normal) * stage.dt).max(0.0);
        let rate = DRAG + ROUGHNESS * speed;
        (STICTION * load + rate * speed * stage.dt) * (FILM - self.distance).clamp(0.0, 1.0)
    }

    /// The speed towards the solid that it is given. Pressure holds deep liquid there, so this is for films.
    fn adhesion(&self, wetness: f32, grid: &Grid, stage: &Stage, space: &Space) -> f32 {
        if wetness == 0.0 || grid.depth[self.cell] == 2.0 {
            return 0.0;
        }
        let nearness = (1.0 - self.distance / FILM).clamp(0.0, 1.0);
        let most = wetness * ADHESION * stage.gravity.length() * stage.dt * nearness;
        let touching = space.cell_at(space.corner(self.cell) + 0.5 - self.normal * (self.distance - TOUCHING));
        let has_gap = grid.fill[touching] < grid.fill[self.cell];
        let closing = if has_gap { WETTING_RATE * (self.distance - TOUCHING).max(0.0) } else { 0.0 };
        (self.velocity.dot(self.normal) + closing).clamp(0.0, most)
    }
}
