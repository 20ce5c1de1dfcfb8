//! What pushes the air: its gases, vorticity confinement, and the scene's forces.

use std::ops::{Add, Mul};

use fearless_simd::{f32x8, prelude::*};
use glam::Vec2;

use super::blocks::{Blocks, SIDE, cells_of, corner};
use super::stages::Conditions;
use crate::numerics::plane::Plane;
use crate::numerics::region::{Faces, Region, load, ratio, slices, zeroed};
use crate::scene::kinds::particles::Effect;
use crate::stage::forces::ForceField;

/// The most swirl times sub-step. With more, eddies would grow faster than advection wears them down.
const MOST_CONFINEMENT: f32 = 0.25;
/// The scene's forces are smooth, so they are found only this many cells apart.
const FORCE_STEP: usize = SIDE / 2;

/// What the gases do to the air in one sub-step, at the centre of each cell.
pub struct Loads {
    pub acceleration: Faces,
    /// The strength of vorticity confinement.
    pub swirl: Plane,
    /// 1 where there is gas, and 0 in clear air.
    pub presence: Plane,
    /// The divergence that the air is to have.
    pub swelling: Plane,
    vorticity: Plane,
    stride: usize,
}

impl Loads {
    pub fn new(stride: usize, cells: usize) -> Self {
        let [swirl, presence, swelling, vorticity] = zeroed(cells);
        Self { acceleration: zeroed(cells), swirl, presence, swelling, vorticity, stride }
    }

    pub fn clear(&mut self, tiles: &Region) {
        let Self { acceleration: [across, down], swirl, presence, swelling, vorticity, .. } = self;
        [across, down, swirl, presence, swelling, vorticity].into_iter().for_each(|plane| tiles.clear(plane));
    }

    /// Spins each eddy up about its own centre, to make up for what the grid loses (Fedkiw, Stam and Jensen 2001).
    pub fn confine_vorticity<S: Simd>(&mut self, simd: S, region: &Region, [u, v]: &Faces, dt: f32) {
        let stride = self.stride;
        region.map(
            simd,
            [&mut self.vorticity],
            #[inline(always)]
            move |at, _| {
                let across = pair(simd, v, at + 1, stride) - pair(simd, v, at - 1, stride);
                [(across - (pair(simd, u, at + stride, 1) - pair(simd, u, at - stride, 1))) * 0.25]
            },
        );
        let (vorticity, swirl) = (&self.vorticity[..], &self.swirl[..]);
        region.map(
            simd,
            slices(&mut self.acceleration),
            #[inline(always)]
            move |at, [across, down]| {
                let x = load(simd, vorticity, at + 1).abs() - load(simd, vorticity, at - 1).abs();
                let y = load(simd, vorticity, at + stride).abs() - load(simd, vorticity, at - stride).abs();
                let strength = load(simd, swirl, at).min(MOST_CONFINEMENT / dt) * load(simd, vorticity, at);
                let strength = ratio(strength, (x * x + y * y).sqrt());
                [across + y * strength, down - x * strength]
            },
        );
    }

    pub fn accelerate<S: Simd>(&self, simd: S, region: &Region, velocity: &mut Faces, dt: f32) {
        let ([across, down], stride) = (&self.acceleration, self.stride);
        region.map(
            simd,
            slices(velocity),
            #[inline(always)]
            move |at, [u, v]| {
                [u + pair(simd, across, at - 1, 1) * (0.5 * dt), v + pair(simd, down, at - stride, stride) * (0.5 * dt)]
            },
        );
    }

    /// Applies the scene's forces. Their drag is implicit, so it never overshoots.
    pub fn blow(&self, blocks: &Blocks, velocity: &mut Faces, now: &Conditions) {
        let forces = Vec::from_iter(now.stage.forces.iter().filter(|force| !force.is_steady_wind()));
        let ([u, v], dt) = (slices(velocity), now.stage.dt);
        for block in blocks.iter().filter(|_| !forces.is_empty()) {
            let node = |x: usize, y: usize| {
                let at = corner(block) + Vec2::new(x as f32, y as f32) * FORCE_STEP as f32;
                forces.iter().fold(Draught::default(), |sum, force| sum + Draught::of(force, at, now))
            };
            let nodes: [[Draught; 3]; 3] = std::array::from_fn(|y| std::array::from_fn(|x| node(x, y)));
            let blend = |index: usize, node: &dyn Fn(usize) -> Draught| {
                let t = ((index % FORCE_STEP) as f32 + 0.5) / FORCE_STEP as f32;
                node(index / FORCE_STEP) * (1.0 - t) + node(index / FORCE_STEP + 1) * t
            };
            let rows: [[Draught; 3]; SIDE] =
                std::array::from_fn(|y| std::array::from_fn(|x| blend(y, &|row| nodes[row][x])));
            cells_of(block, self.stride).for_each(|(cell, [x, y])| {
                let Draught { on_gas, on_air, drag } = blend(x, &|column| rows[y][column]);
                let pushed = Vec2::new(u[cell], v[cell]) + (on_gas * self.presence[cell] + on_air) * dt;
                [u[cell], v[cell]] = (pushed / (1.0 + drag * dt)).to_array();
            });
        }
    }
}

/// The sum of the values from `at` on and those `step` further.
#[inline(always)]
fn pair<S: Simd>(simd: S, values: &[f32], at: usize, step: usize) -> f32x8<S> {
    load(simd, values, at) + load(simd, values, at + step)
}

/// What forces do at a place: du/dt = presence · `on_gas` + `on_air` − `drag` · u.
#[derive(Clone, Copy, Default)]
struct Draught {
    on_gas: Vec2,
    on_air: Vec2,
    drag: f32,
}

impl Draught {
    fn of(force: &ForceField, own: Vec2, Conditions { grid, space, wind, .. }: &Conditions) -> Self {
        let (at, pixels) = (space.canvas_point(grid.to_world(own)).into(), grid.cell * space.cell as f32);
        let towards = |velocity: Vec2, drag: f32| Self { on_air: velocity * drag, drag, ..Self::default() };
        match force.effect {
            // On all the air these would only raise its pressure.
            Effect::Attract | Effect::Repel => Self { on_gas: force.pull(at) / pixels, ..Self::default() },
            Effect::Vortex => towards(force.whirl(at) / pixels - wind, force.grip_at(at)),
            // Its steady part is in the ambient wind, which carries eddies along and doesn't still them.
            Effect::Wind if force.is_everywhere() => towards(force.eddies(at, space) / pixels, force.gusting_rate()),
            Effect::Drag if force.is_everywhere() => towards(Vec2::ZERO, force.grip_at(at)),
            Effect::Wind | Effect::Drag => towards(force.air(at, space) / pixels - wind, force.grip_at(at)),
            Effect::Goal => Self::default(),
        }
    }
}

impl Add for Draught {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { on_gas: self.on_gas + other.on_gas, on_air: self.on_air + other.on_air, drag: self.drag + other.drag }
    }
}

impl Mul<f32> for Draught {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self { on_gas: self.on_gas * factor, on_air: self.on_air * factor, drag: self.drag * factor }
    }
}
