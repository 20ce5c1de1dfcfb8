//! Lays out what particles will read from the grid, with a flow inside walls that slides along them.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec2;

use super::grid::{Grid, WET};
use crate::numerics::lanes::{pack, set_bits};
use crate::numerics::region::{above, around, load};

pub fn prepare_samples<S: Simd>(simd: S, grid: &mut Grid) {
    let mut samples = std::mem::take(&mut grid.samples);
    grid.region.update(
        simd,
        &mut samples,
        #[inline(always)]
        |at, samples| {
            let mut lanes = [f32x8::splat(simd, 0.0); 8];
            for axis in 0..2 {
                let (velocity, mass) = (load(simd, &grid.velocity[axis], at), &grid.mass[axis]);
                let own = load(simd, mass, at);
                let near = if own.simd_gt(1e-12).all_true() { own } else { own + around(simd, mass, at, grid.stride) };
                let known = above(near, 1e-12);
                lanes[4 * axis] = velocity * known;
                lanes[4 * axis + 2] = velocity - load(simd, &grid.before[axis], at);
                lanes[4 * axis + 3] = load(simd, &grid.shift[axis], at);
                lanes[4 * axis + 1] = known;
            }
            for (sample, lanes) in samples.iter_mut().zip(pack(lanes)) {
                lanes.store_array(sample);
            }
            for axis in 0..2 {
                let closed = (load(simd, &grid.walls.open[axis], at).simd_eq(0.0) & lanes[4 * axis + 1].simd_gt(0.0))
                    .to_bitmask();
                for lane in set_bits(closed) {
                    if let Some([velocity, change]) = in_wall(grid, axis, at + lane) {
                        samples[lane][4 * axis..][..4].copy_from_slice(&[velocity, 1.0, change, 0.0]);
                    }
                }
            }
        },
    );
    grid.samples = samples;
}

/// The velocity and its change for a closed face that liquid presses on. Spray meets the wall particle by particle.
fn in_wall(grid: &Grid, axis: usize, face: usize) -> Option<[f32; 2]> {
    let (walls, steps) = (&grid.walls, grid.steps());
    let (along, across) = (steps[axis], steps[1 - axis]);
    let cells = [face, face - along, face - across, face + across, face - along - across, face - along + across];
    let wet = cells.into_iter().find(|&cell| grid.fill[cell] > WET)?;
    let solid = walls.velocity[axis][face];
    let donors = [face - along, face + along, face - across, face + across]
        .map(|donor| (grid.coefficient[axis][donor] > 0.0).then_some(donor));
    // A thin wall that is wet on both sides must not carry either side's flow to the other.
    if donors.chunks(2).any(|pair| pair[0].is_some() && pair[1].is_some()) {
        return Some([solid, 0.0]);
    }
    let with_change = |velocity: f32| Some([velocity, velocity - grid.before[axis][face]]);
    if grid.viscosity[wet] > 0.0 {
        return with_change(solid);
    }
    let (mut sum, mut total) = (0.0, 0.0);
    for donor in donors.into_iter().flatten() {
        let mut slip = Vec2::ZERO;
        slip[axis] = grid.velocity[axis][donor] - solid;
        slip[1 - axis] = crosswise(grid, axis, donor) - walls.velocity[1 - axis][face];
        let normal = (walls.outward(donor) + walls.outward(donor - along)).normalize_or_zero();
        let open = walls.open[axis][donor];
        (sum, total) = (sum + open * (slip - normal * slip.dot(normal))[axis], total + open);
    }
    with_change(solid + if total > 0.0 { sum / total } else { 0.0 })
}

/// The other component of the velocity at a face, from the open faces round it.
fn crosswise(grid: &Grid, axis: usize, face: usize) -> f32 {
    let (other, along, across) = (1 - axis, grid.steps()[axis], grid.steps()[1 - axis]);
    let (mut sum, mut total) = (0.0, 0.0);
    for near in [face, face + across, face - along, face - along + across]
        .into_iter()
        .filter(|&near| grid.coefficient[other][near] > 0.0)
    {
        let open = grid.walls.open[other][near];
        (sum, total) = (sum + open * grid.velocity[other][near], total + open);
    }
    if total > 0.0 { sum / total } else { grid.walls.velocity[other][face] }
}
