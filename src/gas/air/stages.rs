//! One sub-step of one grid of air: Stable Fluids (Stam 1999), as a run of stages.

use fearless_simd::{f32x8, prelude::*};
use glam::{IVec2, Vec2};

use super::advect::{Advector, Paths, Place};
use super::blocks::{Blocks, SIDE};
use super::cloud::CloudPlanes;
use super::flow::{Cloud, Flow};
use super::forces::Loads;
use super::friction::Friction;
use super::grid::Grid;
use super::inflow::{self, Inflow};
use super::pressure::Projector;
use super::solids::Solids;
use crate::gas::step::Current;
use crate::geom::ease::approach;
use crate::interrupt::Interrupt;
use crate::numerics::region::{Faces, Region, zeroed};
use crate::scene::MaterialKind;
use crate::stage::Stage;
use crate::stage::space::Space;

/// In cells a second. Air that is pinched between solids would otherwise have no bound.
pub const MAX_SPEED: f32 = 4000.0;
/// The blocks of clear air that are solved round gas: the fewest, and more for each block across that it is, since a
/// larger cloud has to push aside air that is further off.
const MARGIN: i32 = 3;
const WIDENING: f32 = 0.8;
/// A body that appears shares its speed with the air round it, so it is given its speed again, this often in all.
const LAUNCHES: usize = 3;

/// What acts on one grid through a sub-step. Only `stage`, `space` and `current` are not in the grid's own cells.
pub struct Conditions<'a> {
    pub grid: Grid,
    pub stage: &'a Stage,
    pub space: &'a Space,
    pub wind: Vec2,
    pub inflows: Vec<Inflow>,
    /// The blocks that markers are in.
    pub watched: Vec<IVec2>,
    pub current: Current<'a>,
    pub friction: Friction,
    pub interrupt: &'a Interrupt<'a>,
}

/// A flow, unpacked into planes that cover its whole grid. The system zeroes those lazily, so only the part that is
/// used costs anything. Nothing that is left here by one sub-step changes the next.
pub struct Stages {
    pub grid: Grid,
    blocks: Blocks,
    region: Region,
    velocity: Faces,
    spare: Faces,
    solids: Solids,
    cloud: CloudPlanes,
    paths: [Paths; 2],
    advector: Advector,
    loads: Loads,
    projector: Projector,
}

impl Stages {
    pub fn new(grid: Grid) -> Self {
        let (stride, cells) = (grid.stride(), grid.cells());
        Self {
            grid,
            blocks: Blocks::default(),
            region: Region::default(),
            velocity: zeroed(cells),
            spare: zeroed(cells),
            solids: Solids::new(stride, cells),
            cloud: CloudPlanes::new(stride, cells),
            paths: [Paths::new(cells), Paths::new(cells)],
            advector: Advector::new(stride, cells),
            loads: Loads::new(stride, cells),
            projector: Projector::new(stride, cells),
        }
    }

    pub fn step<S: Simd>(&mut self, simd: S, flow: &mut Flow, now: &Conditions) {
        let dt = now.stage.dt;
        self.load(simd, flow, now);
        let reach = ((flow.top_speed * dt + 1.0) / SIDE as f32).ceil().clamp(1.0, MARGIN as f32) as i32;
        for cloud in &mut flow.clouds {
            self.step_cloud(simd, cloud, reach, now);
        }
        self.advect_velocity(simd, now);
        self.loads.confine_vorticity(simd, &self.region, &self.velocity, dt);
        inflow::accelerate(&mut self.loads.acceleration, now);
        self.loads.accelerate(simd, &self.region, &mut self.velocity, dt);
        self.loads.blow(&self.blocks, &mut self.velocity, now);
        inflow::push(&mut self.velocity, now, |grip| approach(grip, dt));
        now.friction.rub(simd, &self.region, &self.solids, [&mut self.velocity, &mut self.spare], now);
        self.project(simd, now);
        self.store(simd, flow, now);
    }

    /// Puts in what appears at once, with no time passing.
    pub fn add<S: Simd>(&mut self, simd: S, flow: &mut Flow, now: &Conditions) {
        self.load(simd, flow, now);
        for cloud in &mut flow.clouds {
            self.cloud.load(cloud, filled(cloud, now).collect());
            self.cloud.feed(cloud.material, now);
            self.cloud.keep_out_of(simd, &self.solids);
            self.cloud.store(cloud);
        }
        let is_pushed = now.inflows.iter().any(|inflow| inflow.grip > 0.0 || inflow.divergence != 0.0);
        for _ in 0..if is_pushed { LAUNCHES } else { 0 } {
            inflow::push(&mut self.velocity, now, |_| 1.0);
            self.project(simd, now);
        }
        self.store(simd, flow, now);
    }

    fn step_cloud<S: Simd>(&mut self, simd: S, cloud: &mut Cloud, reach: i32, now: &Conditions) {
        let (gas, [paths, _]) = (&now.stage.gases[usize::from(cloud.material)], &mut self.paths);
        self.cloud.load(cloud, Blocks::from_iter(filled(cloud, now)).grown(reach, now.grid.limits()));
        self.cloud.keep_out_of(simd, &self.solids);
        paths.trace(simd, &self.cloud.region, &self.velocity, Place::Centre, now);
        paths.avoid(simd, &self.cloud.region, &self.solids);
        self.cloud.advect(simd, cloud, &mut self.advector, paths);
        self.cloud.react(simd, gas, now.stage.dt, &mut self.loads.swelling);
        self.cloud.feed(cloud.material, now);
        if gas.kind == MaterialKind::Fire {
            self.cloud.quench(simd, now);
        }
        self.cloud.drain(paths, now);
        self.cloud.load_air(simd, gas, now.grid.cell, &mut self.loads);
        self.cloud.store(cloud);
    }

    fn advect_velocity<S: Simd>(&mut self, simd: S, now: &Conditions) {
        for (axis, paths) in self.paths.iter_mut().enumerate() {
            paths.trace(simd, &self.region, &self.velocity, Place::Face(axis), now);
        }
        for (part, paths) in self.velocity.iter_mut().zip(&self.paths) {
            self.advector.carry(simd, &self.region, paths, part);
        }
    }

    fn project<S: Simd>(&mut self, simd: S, now: &Conditions) {
        self.projector.project(simd, &mut self.velocity, &self.solids, &self.loads.swelling, now.interrupt);
    }

    /// Unpacks the flow into the blocks that it now needs, and draws the solids there.
    fn load<S: Simd>(&mut self, simd: S, flow: &Flow, now: &Conditions) {
        let stride = now.grid.stride();
        self.loads.clear(&self.region);
        self.velocity.iter_mut().for_each(|part| self.region.clear(part));
        self.region.clear(self.projector.pressure());

        let drawn = std::mem::replace(&mut self.blocks, needed(flow, now));
        let has_moved = self.blocks != drawn;
        if has_moved {
            let left = std::mem::replace(&mut self.region, self.blocks.region(stride)).without(&self.region);
            self.spare.iter_mut().for_each(|part| left.clear(part));
            self.solids.clear(&left);
            self.projector.move_to(&self.blocks, &self.region);
        }
        if self.solids.follow(&self.blocks, &drawn, now) || has_moved {
            self.projector.assemble(simd, &self.solids);
        }

        let [u, v] = &mut self.velocity;
        for (packed, plane) in
            [(&flow.velocity[0], &mut u[..]), (&flow.velocity[1], v), (&flow.pressure, self.projector.pressure())]
        {
            flow.blocks.unpack(packed, &self.blocks, plane, stride);
        }
        inflow::swell(&mut self.loads.swelling, now);
    }

    fn store<S: Simd>(&mut self, simd: S, flow: &mut Flow, now: &Conditions) {
        let stride = now.grid.stride();
        flow.blocks.clone_from(&self.blocks);
        flow.velocity = self.velocity.each_ref().map(|part| self.blocks.pack(part, stride));
        flow.pressure = self.blocks.pack(self.projector.pressure(), stride);
        flow.top_speed = top_speed(simd, &flow.velocity, now.wind);
        flow.clouds.retain(|cloud| !cloud.blocks.is_empty());
    }
}

fn top_speed<S: Simd>(simd: S, velocity: &[Vec<f32>; 2], wind: Vec2) -> f32 {
    simd.vectorize(
        #[inline(always)]
        || {
            let mut top = f32x8::splat(simd, 0.0);
            for axis in 0..2 {
                for tile in velocity[axis].as_chunks().0 {
                    top = top.max((f32x8::load_array_ref(simd, tile) + wind[axis]).abs());
                }
            }
            top.to_array().into_iter().fold(0.0, f32::max)
        },
    )
}

/// The blocks that a cloud is in, or is fed in.
fn filled<'a>(cloud: &'a Cloud, now: &'a Conditions) -> impl Iterator<Item = IVec2> + 'a {
    let feeding = now.inflows.iter().filter(|inflow| inflow.material == cloud.material && inflow.has_gas());
    cloud.blocks.iter().chain(feeding.flat_map(|inflow| inflow.blocks(&now.grid)))
}

fn needed(flow: &Flow, now: &Conditions) -> Blocks {
    let clouds = flow.clouds.iter().flat_map(|cloud| cloud.blocks.iter());
    let inflows = now.inflows.iter().flat_map(|inflow| inflow.blocks(&now.grid));
    let busy = Blocks::from_iter(clouds.chain(inflows).chain(now.watched.iter().copied()));
    let margin = MARGIN + (WIDENING * (busy.iter().count() as f32).sqrt()) as i32;
    // A block is kept until it is one further away, or those at the edge would come and go.
    let [near, further] = [margin, margin + 1].map(|reach| busy.grown(reach, now.grid.limits()));
    further.iter().filter(|&block| near.contains(block) || flow.blocks.contains(block)).collect()
}
