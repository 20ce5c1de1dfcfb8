//! Several liquids in one flow: the weight of each place, the tension between them, and what keeps them apart.

use fearless_simd::prelude::*;
use glam::Vec2;
use rayon::prelude::*;

use super::collide::Collider;
use super::grid::{Grid, WET};
use super::particles::{ParticleState, Particles};
use super::sort::GRAIN;
use super::tension;
use crate::numerics::plane::Plane;
use crate::numerics::region::{Region, above, load, ratio, zeroed};
use crate::stage::Stage;
use crate::stage::space::Space;

/// A drop too small for the grid rises or sinks at the speed that its buoyancy gives it in this many seconds.
/// Without it, liquids that have been stirred stay an emulsion.
const CREAMING: f32 = 0.1;
/// How fast a tense liquid's strays go up the slope of their own kind, in cells a second.
const HERDING: f32 = 12.0;
/// A tense liquid's particle is herded where that liquid's fraction is below the first, and any other where it is
/// above the second.
const STRAY_BELOW: f32 = 0.6;
const INTRUDER_ABOVE: f32 = 0.4;
/// The most that a particle drifts in a sub-step, in cells.
const MAX_DRIFT: f32 = 0.5;

/// Every grid is zero outside `region`.
pub struct Mixture {
    region: Region,
    /// One liquid's particles in each cell, then its fraction of all there.
    own: Plane,
    smooth: Plane,
    /// The velocity of each particle through the liquid round it.
    drifts: Vec<Vec2>,
}

impl Mixture {
    pub fn new(cells: usize) -> Self {
        let [own, smooth] = zeroed(cells);
        Self { region: Region::default(), own, smooth, drifts: Vec::new() }
    }

    /// Sets the grid's mass density, and pulls on the boundaries between liquids.
    pub fn weigh<S: Simd>(&mut self, simd: S, grid: &mut Grid, particles: &Particles, stage: &Stage, space: &Space) {
        let left = std::mem::replace(&mut self.region, grid.region.clone());
        if grid.mass_density.is_empty() {
            grid.mass_density = Plane::zeroed(space.cells());
        }
        [&mut self.own, &mut self.smooth, &mut grid.mass_density].into_iter().for_each(|values| left.clear(values));
        self.drifts.clear();
        self.drifts.resize(particles.len(), Vec2::ZERO);

        gather(&mut grid.mass_density, particles, space, |liquid| stage.materials[liquid].density);
        for (axis, step) in grid.steps().into_iter().enumerate().filter(|_| stage.is_tense()) {
            // A liquid's tension is given over its density.
            let mut jump = std::mem::take(&mut grid.jump[axis]);
            self.region.map(
                simd,
                [&mut jump],
                #[inline(always)]
                |at, [jump]| [jump * grid.face_density(simd, at, step)],
            );
            grid.jump[axis] = jump;
        }
        self.cream(grid, particles, stage);
        for liquid in (0..stage.materials.len()).filter(|&liquid| stage.materials[liquid].tension > 0.0) {
            self.region.clear(&mut self.own);
            gather(&mut self.own, particles, space, |other| f32::from(other == liquid));
            self.pull(simd, grid, stage.materials[liquid].tension * stage.dt);
            self.herd(grid.stride, particles, liquid);
        }
    }

    fn cream(&mut self, grid: &Grid, particles: &Particles, stage: &Stage) {
        let all = self.drifts.par_iter_mut().zip(&particles.motions).zip(&particles.tags).with_min_len(GRAIN);
        all.filter(|(_, tag)| tag.state == ParticleState::Free).for_each(|((drift, motion), tag)| {
            let corners = corners(motion.position, grid.stride);
            let [mass_density, amount] = [&grid.mass_density, &grid.density].map(|values| blend(values, corners));
            let material = &stage.materials[usize::from(tag.liquid)];
            let buoyancy = ((material.density * amount - mass_density) / mass_density.max(1e-6)).min(1.0);
            // Tension keeps a liquid together by itself, and thick liquid is slow to part.
            let seconds = 1.0 / (1.0 / CREAMING + material.viscosity + material.tension.sqrt());
            *drift = stage.gravity * (seconds * buoyancy * f32::from(amount > WET));
        });
    }

    /// The continuum surface force of Brackbill, Kothe and Zemach 1992, between the liquid in `own` and all others.
    fn pull<S: Simd>(&mut self, simd: S, grid: &mut Grid, impulse: f32) {
        let steps = grid.steps();
        let Self { region, own, smooth, .. } = self;
        let Grid { walls, density, fill, velocity, spare: [total, first, second], .. } = grid;
        // Blurred apart and then divided, so that air and walls count as neither liquid.
        region.copy(density, total);
        for blur in 0..=tension::CURVATURE_BLURS {
            [&mut *own, total].into_iter().for_each(|values| tension::blur(simd, region, walls, steps, values, first));
            if blur == 0 {
                fraction(simd, region, own, total, smooth);
            }
        }
        fraction(simd, region, own, total, first);
        region.copy(smooth, own);
        region.copy(first, smooth);
        tension::find_normals(simd, region, walls, steps, smooth, [first, second]);
        tension::find_curvature(simd, region, steps, [first, second], total);
        for (velocity, step) in velocity.iter_mut().zip(steps) {
            region.map(
                simd,
                [velocity],
                #[inline(always)]
                |at, [velocity]| {
                    let curvature = ((load(simd, total, at) + load(simd, total, at - step)) * 0.5).min(1.0).max(-1.0);
                    let is_wet = above(load(simd, fill, at).min(load(simd, fill, at - step)), WET);
                    [velocity + curvature * (load(simd, own, at) - load(simd, own, at - step)) * is_wet * impulse]
                },
            );
        }
    }

    /// Draws the particles of a tense liquid towards their own kind, and those of others out of it.
    fn herd(&mut self, stride: usize, particles: &Particles, liquid: usize) {
        let all = self.drifts.par_iter_mut().zip(&particles.motions).zip(&particles.tags).with_min_len(GRAIN);
        all.filter(|(_, tag)| tag.state == ParticleState::Free).for_each(|((drift, motion), tag)| {
            let corners = corners(motion.position, stride);
            let [a, b, c, d] = corners.map(|(cell, _)| self.smooth[cell]);
            let (uphill, own) = (Vec2::new(b - a + d - c, c - a + d - b), blend(&self.own, corners));
            let astray = if usize::from(tag.liquid) == liquid {
                (STRAY_BELOW - own).max(0.0)
            } else {
                (INTRUDER_ABOVE - own).min(0.0)
            };
            *drift += uphill * (HERDING * astray / (uphill.length() + 0.01));
        });
    }

    /// Moves each particle by its drift, once the flow has carried it through the sub-step.
    pub fn drift(&self, particles: &mut Particles, collider: &Collider, dt: f32) {
        let all = particles.motions.par_iter_mut().zip(&mut particles.tags).zip(&self.drifts).with_min_len(GRAIN);
        all.filter(|(_, drift)| drift.length_squared() > 1e-6).for_each(|((motion, tag), drift)| {
            collider.carry(motion, tag, motion.position + (drift * dt).clamp_length_max(MAX_DRIFT));
        });
    }
}

fn fraction<S: Simd>(simd: S, region: &Region, part: &[f32], whole: &[f32], fraction: &mut [f32]) {
    region.map(
        simd,
        [fraction],
        #[inline(always)]
        |at, _| [ratio(load(simd, part, at), load(simd, whole, at))],
    );
}

/// Adds the mass of each particle on the grid to `sums`, times `factor` of its liquid.
fn gather(sums: &mut [f32], particles: &Particles, space: &Space, factor: impl Fn(usize) -> f32) {
    for (motion, tag) in particles.motions.iter().zip(&particles.tags).filter(|(_, tag)| tag.state.is_on_grid()) {
        let mass = factor(tag.liquid.into()) * space.spacing * space.spacing;
        if mass > 0.0 {
            corners(motion.position, space.columns).into_iter().for_each(|(cell, weight)| sums[cell] += mass * weight);
        }
    }
}

/// The four cell centres round `at`, with their bilinear weights.
#[inline]
fn corners(at: Vec2, stride: usize) -> [(usize, f32); 4] {
    crate::stage::space::corners(at - 0.5, stride)
}

#[inline]
fn blend(values: &[f32], corners: [(usize, f32); 4]) -> f32 {
    corners.into_iter().map(|(cell, weight)| values[cell] * weight).sum()
}
