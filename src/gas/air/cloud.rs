//! One material's density, heat and fuel through a sub-step. Each takes its turn in the same planes.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::advect::{Advector, Paths};
use super::blocks::{Blocks, SIDE, cells_of, corner, tiles_of};
use super::flow::Cloud;
use super::forces::Loads;
use super::solids::{Solids, overlaps};
use super::stages::Conditions;
use crate::geom::ease::approach;
use crate::numerics::plane::Plane;
use crate::numerics::region::{Region, above, load, slices, zeroed};
use crate::stage::gas::GasParameters;
use crate::stage::sdf::BAND;

/// The rate at which fuel burns, each second, and the least that there can be.
pub const BURN_RATE: f32 = 8.0;
const LAST_FUEL: f32 = 1e-3;
/// At an `expansion` of 1, air that is all fuel grows e to this power times as it burns.
pub const SWELL: f32 = 2.0;
/// In a life, density falls by e to the first power, and by the second outright, so that it comes to an end.
const FADE: [f32; 2] = [2.0, 0.15];
/// Gas that is thinner than this holds only a part of full heat. So heat goes with the last of it.
const THIN: f32 = 0.125;
/// The least heat that liquid acts on, and the wetness that puts a fire out at once.
const EMBER: f32 = 0.02;
const DOUSING: f32 = 0.5;

/// Density, heat and fuel. They are zero between turns.
pub struct CloudPlanes {
    planes: [Plane; 3],
    blocks: Blocks,
    pub region: Region,
    stride: usize,
}

impl CloudPlanes {
    pub fn new(stride: usize, cells: usize) -> Self {
        Self { planes: zeroed(cells), blocks: Blocks::default(), region: Region::default(), stride }
    }

    /// `blocks` are all that the cloud may come to fill.
    pub fn load(&mut self, cloud: &Cloud, blocks: Blocks) {
        for (packed, plane) in [&cloud.density, &cloud.heat, &cloud.fuel].into_iter().zip(&mut self.planes) {
            cloud.blocks.unpack(packed, &blocks, plane, self.stride);
        }
        (self.region, self.blocks) = (blocks.region(self.stride), blocks);
    }

    /// Keeps only the blocks that have any.
    pub fn store(&mut self, cloud: &mut Cloud) {
        let has_any = |plane: &Plane, block| {
            tiles_of(block, self.stride).any(|tile| plane.as_chunks().0[tile / SIDE] != [0.0; SIDE])
        };
        cloud.blocks = self.blocks.iter().filter(|&block| has_any(&self.planes[0], block)).collect();
        [cloud.density, cloud.heat, cloud.fuel] = self.planes.each_ref().map(|plane| {
            let is_needed = cloud.blocks.iter().any(|block| has_any(plane, block));
            if is_needed { cloud.blocks.pack(plane, self.stride) } else { Vec::new() }
        });
        self.planes.iter_mut().for_each(|plane| self.region.clear(plane));
    }

    pub fn keep_out_of<S: Simd>(&mut self, simd: S, solids: &Solids) {
        self.region.map(
            simd,
            slices(&mut self.planes),
            #[inline(always)]
            |at, [density, heat, fuel]| {
                let is_clear = above(solids.distance(simd, at), 0.0);
                [density * is_clear, heat * is_clear, fuel * is_clear]
            },
        );
    }

    pub fn advect<S: Simd>(&mut self, simd: S, cloud: &Cloud, advector: &mut Advector, paths: &Paths) {
        let fields = [&cloud.density, &cloud.heat, &cloud.fuel].into_iter().zip(&mut self.planes);
        for (_, plane) in fields.filter(|(packed, _)| !packed.is_empty()) {
            advector.carry(simd, &self.region, paths, plane);
        }
    }

    /// Fuel burns to heat and swells (Feldman, O'Brien and Arikan 2003), heat is lost, and gas thins away.
    pub fn react<S: Simd>(&mut self, simd: S, gas: &GasParameters, dt: f32, swelling: &mut [f32]) {
        let (burning, swell) = (approach(BURN_RATE, dt), SWELL * gas.expansion / dt);
        let [heat_kept, density_kept] = [gas.cooling, FADE[0] / gas.life].map(|rate| 1.0 - approach(rate, dt));
        let (worn, [density, heat, fuel]) = (FADE[1] / gas.life * dt, slices(&mut self.planes));
        self.region.map(
            simd,
            [density, heat, fuel, swelling],
            #[inline(always)]
            move |_, [density, heat, fuel, swelling]| {
                let (burnt, density) = (fuel * burning, (density * density_kept - worn).max(0.0));
                let heat = (heat * heat_kept + burnt).min(density * THIN.recip()).min(1.0);
                [
                    density,
                    heat * above(heat, worn * THIN),
                    (fuel - burnt) * above(fuel, LAST_FUEL),
                    swelling + burnt * swell,
                ]
            },
        );
    }

    pub fn feed(&mut self, material: u8, now: &Conditions) {
        let [density, heat, fuel] = slices(&mut self.planes);
        for inflow in now.inflows.iter().filter(|inflow| inflow.material == material && inflow.has_gas()) {
            let least = inflow.density.max(THIN * inflow.heat.max(inflow.fuel));
            let held = [least, inflow.heat, inflow.fuel].map(|value| value.clamp(0.0, 1.0));
            inflow.cover(&now.grid, Vec2::splat(0.5), |cell, cover| {
                for (value, held) in [&mut density[cell], &mut heat[cell], &mut fuel[cell]].into_iter().zip(held) {
                    *value = value.max(held * cover);
                }
            });
        }
    }

    /// Liquid takes the heat and the fuel of a fire that it is in.
    pub fn quench<S: Simd>(&mut self, simd: S, now: &Conditions) {
        let [_, heat, fuel] = slices(&mut self.planes);
        let burning = self.region.cells_where(
            simd,
            #[inline(always)]
            |at| load(simd, heat, at).simd_gt(EMBER),
        );
        for cell in burning {
            let centre = Vec2::new((cell % self.stride) as f32, (cell / self.stride) as f32) + 0.5;
            let dryness = (1.0 - (now.current)(now.grid.to_world(centre)).1 / DOUSING).max(0.0);
            (heat[cell], fuel[cell]) = (heat[cell] * dryness, fuel[cell] * dryness);
        }
    }

    /// Sinks take all that is in them, and all that may have been carried over them.
    pub fn drain(&mut self, paths: &Paths, now: &Conditions) {
        for sink in now.stage.sinks.iter() {
            let is_near =
                |block: &_| overlaps(sink.reach, [*block, *block + 1].map(|it| now.grid.to_world(corner(it))));
            for block in self.blocks.iter().filter(is_near) {
                for (cell, [x, y]) in cells_of(block, self.stride) {
                    let at = now.grid.to_world(corner(block) + Vec2::new(x as f32, y as f32) + 0.5);
                    if sink.distance(at) < (0.5 * (1.0 + paths.length(cell)) * now.grid.cell).min(BAND) {
                        self.planes.iter_mut().for_each(|plane| plane[cell] = 0.0);
                    }
                }
            }
        }
    }

    /// Heat lifts the air, as in the Boussinesq approximation, and the material's swirl acts wherever there is any.
    pub fn load_air<S: Simd>(&self, simd: S, gas: &GasParameters, cell: f32, loads: &mut Loads) {
        let (buoyancy, own_swirl) = (gas.buoyancy / cell, gas.swirl);
        let ([density, heat, _], [across, down]) = (&self.planes, slices(&mut loads.acceleration));
        self.region.map(
            simd,
            [across, down, &mut loads.swirl, &mut loads.presence],
            #[inline(always)]
            move |at, [across, down, swirl, presence]| {
                let (heat, here) = (load(simd, heat, at), (load(simd, density, at) * THIN.recip()).min(1.0));
                [across + heat * buoyancy.x, down + heat * buoyancy.y, swirl.max(here * own_swirl), presence.max(here)]
            },
        );
    }
}
