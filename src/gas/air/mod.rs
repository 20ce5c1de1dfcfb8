//! The air that gases move in. Materials of one spacing share a grid, which is solved only near them. `stages` has
//! the order of a sub-step.

mod advect;
mod blocks;
mod cloud;
mod density;
mod flow;
mod forces;
mod friction;
mod grid;
mod inflow;
mod pressure;
mod solids;
mod stages;
#[cfg(test)]
mod tests;

use fearless_simd::{Level, dispatch};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::step::{Current, Parcel};
use crate::geom::ease::approach;
use crate::interrupt::Interrupt;
use crate::scene::MaterialKind;
use crate::stage::Stage;
use crate::stage::evaluator::StepLimits;
use crate::stage::forces::ambient_wind;
use crate::stage::space::{Space, is_within};
pub use density::Density;
use flow::{Cloud, Flow};
use friction::Friction;
use grid::Grid;
pub use inflow::Inflow;
use stages::{Conditions, Stages};

/// How many cells the fastest air may cross in a sub-step, while that takes no more than the most steps.
const COURANT: f64 = 3.0;
/// The fewest and the most sub-steps in a second.
const STEP_RATES: [f64; 2] = [48.0, 240.0];

/// Places and velocities are in the world's cells, whatever the spacing of a material's own grid.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Air {
    wind: Vec2,
    flows: Vec<Flow>,
}

/// What acts on the air through a sub-step.
pub struct Given<'a> {
    pub inflows: &'a [Inflow],
    /// The air is solved round the gas, and round these.
    pub watched: &'a [Parcel],
    pub stage: &'a Stage,
    pub space: &'a Space,
    pub current: Current<'a>,
    pub interrupt: &'a Interrupt<'a>,
}

/// Room to work in.
pub struct Solver {
    pub simd: Level,
    friction: Friction,
    grids: Vec<Stages>,
}

impl Default for Solver {
    fn default() -> Self {
        Self { simd: Level::new(), friction: Friction::default(), grids: Vec::new() }
    }
}

impl Air {
    /// Far from any gas, it is the ambient wind.
    #[inline]
    pub fn velocity(&self, material: u8, at: Vec2) -> Vec2 {
        self.flow(material).map_or(self.wind, |flow| self.wind + flow.velocity(at))
    }

    /// What the gases add to the ambient wind, and their density together. It is for what is not itself gas.
    pub fn draught(&self, at: Vec2) -> (Vec2, f32) {
        let flows = self.flows.iter().filter(|flow| is_within(flow.grid.bounds, flow.grid.to_own(at)));
        flows.fold((Vec2::ZERO, 0.0), |(velocity, density), flow| {
            let own = flow.clouds.iter().map(|cloud| self.density(cloud.material, at));
            (velocity + flow.velocity(at), density + own.sum::<f32>())
        })
    }

    /// The steady part of the winds that blow everywhere.
    pub fn wind(&self) -> Vec2 {
        self.wind
    }

    /// Twice the rate at which it turns, clockwise on the page.
    pub fn vorticity(&self, material: u8, at: Vec2) -> f32 {
        self.flow(material).map_or(0.0, |flow| flow.vorticity(at))
    }

    pub fn density(&self, material: u8, at: Vec2) -> f32 {
        self.flow(material).map_or(0.0, |flow| flow.sample(material, |cloud| &cloud.density, at))
    }

    pub fn heat(&self, material: u8, at: Vec2) -> f32 {
        self.flow(material).map_or(0.0, |flow| flow.sample(material, |cloud| &cloud.heat, at))
    }

    #[inline]
    fn flow(&self, material: u8) -> Option<&Flow> {
        self.flows.iter().find(|flow| flow.materials.contains(&material))
    }

    pub fn is_still(&self) -> bool {
        self.flows.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.flows.iter().map(Flow::bytes).sum()
    }

    /// How many sub-steps a frame of `seconds` needs.
    pub fn sub_steps(&self, limits: &StepLimits, seconds: f64) -> f64 {
        let speed = self.flows.iter().map(|flow| f64::from(flow.top_speed)).fold(limits.speed, f64::max);
        let [fewest, most] = STEP_RATES.map(|rate| rate * seconds);
        (speed * seconds / COURANT).max(limits.least_steps).max(fewest).min(most)
    }

    pub fn densities(&self, space: &Space) -> Vec<Density> {
        let clouds = self.flows.iter().flat_map(|flow| flow.clouds.iter().map(move |cloud| (cloud, &flow.grid)));
        clouds.filter_map(|(cloud, grid)| Density::of(cloud, grid, space)).collect()
    }
}

impl Solver {
    /// Adds the bodies that appear.
    pub fn add(&mut self, air: &mut Air, given: &Given) {
        let level = self.simd;
        self.solve(air, 0.0, given, &|stages, flow, now| dispatch!(level, simd => stages.add(simd, flow, now)));
    }

    pub fn step(&mut self, air: &mut Air, given: &Given) {
        let (level, dt) = (self.simd, given.stage.dt);
        self.solve(air, dt, given, &|stages, flow, now| dispatch!(level, simd => stages.step(simd, flow, now)));
    }

    /// Lets `dt` pass for the wind, and does `work` on each grid that has anything in it.
    fn solve(&mut self, air: &mut Air, dt: f32, given: &Given, work: &dyn Fn(&mut Stages, &mut Flow, &Conditions)) {
        let Given { inflows, watched, stage, space, current, interrupt } = *given;
        let (wind, rate) = ambient_wind(&stage.forces, space);
        air.wind = if air.is_still() { wind } else { air.wind.lerp(wind, approach(rate, dt)) };
        let mut earlier = std::mem::take(&mut air.flows);
        for (grid, materials) in grids(stage, space) {
            let inflows = inflows.iter().filter(|inflow| materials.contains(&inflow.material));
            let watched =
                watched.iter().map(|parcel| &parcel.marker).filter(|marker| materials.contains(&marker.material));
            let now = Conditions {
                inflows: inflows.filter_map(|inflow| inflow.on(&grid)).collect(),
                watched: watched.map(|marker| grid.block_at(grid.to_own(marker.position))).collect(),
                wind: (air.wind / grid.cell).clamp_length_max(stages::MAX_SPEED),
                friction: self.friction,
                grid,
                stage,
                space,
                current,
                interrupt,
            };
            let kept = earlier.iter_mut().find(|flow| flow.grid == grid && flow.lies_within(grid.limits()));
            let mut flow = Flow { grid, materials, ..kept.map(std::mem::take).unwrap_or_default() };
            flow.clouds.retain(|cloud| flow.materials.contains(&cloud.material));
            for &Inflow { material, .. } in now.inflows.iter().filter(|inflow| inflow.has_gas()) {
                if let Err(index) = flow.clouds.binary_search_by_key(&material, |cloud| cloud.material) {
                    flow.clouds.insert(index, Cloud { material, ..Cloud::default() });
                }
            }
            if !(flow.clouds.is_empty() && now.inflows.is_empty() && now.watched.is_empty()) {
                work(self.stages(grid), &mut flow, &now);
                air.flows.push(flow);
            }
        }
        if air.is_still() {
            *air = Air::default();
        }
    }

    fn stages(&mut self, grid: Grid) -> &mut Stages {
        let index = self.grids.iter().position(|stages| stages.grid == grid).unwrap_or_else(|| {
            self.grids.push(Stages::new(grid));
            self.grids.len() - 1
        });
        &mut self.grids[index]
    }
}

/// A grid for each spacing that a gas has, with the materials that share it.
fn grids(stage: &Stage, space: &Space) -> Vec<(Grid, Vec<u8>)> {
    let mut grids: Vec<(Grid, Vec<u8>)> = Vec::new();
    for (gas, material) in stage.gases.iter().zip(0..=u8::MAX).filter(|(gas, _)| gas.kind != MaterialKind::Liquid) {
        match grids.iter_mut().find(|(grid, _)| grid.cell == gas.cell) {
            Some((_, materials)) => materials.push(material),
            None => grids.push((Grid::new(gas.cell, space), vec![material])),
        }
    }
    grids
}
