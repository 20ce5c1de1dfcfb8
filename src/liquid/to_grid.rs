//! Particles to grid, with the affine transfer of Jiang et al. 2015 (APIC).
//!
//! A particle adds what it gives to all four of its corners into one vector, kept at the first corner. Only two rows
//! of those are held: once a row is complete, it is spread over the grid's own rows.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec2;

use super::flags::{FlagLanes, Flags};
use super::grid::Grid;
use super::particles::{Motion, Particles};
use super::rows::Rows;
use crate::numerics::lanes::{AxisWeights, pack, unpack};
use crate::numerics::region::{LANES, around, load, ratio};
use crate::stage::Stage;

/// Left faces, top faces and centres, and centres again for thick or tense liquid. Each takes two quantities.
const LATTICES: usize = 4;
/// The fewest particles that are worth a task: each one goes over two rows of its neighbours' again.
const TASK: usize = 4000;

/// What a lattice's node is given for itself, the node after it and the two below: one quantity, then the other.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Corners([f32; 8]);

type Outputs<'a> = [&'a mut [f32]; 2 * LATTICES];

struct Transfer<'a> {
    particles: &'a Particles,
    rows: &'a Rows,
    stage: &'a Stage,
    stride: usize,
    lattices: usize,
    /// Of one particle.
    mass: f32,
    /// How many particles lie above each row.
    above: Vec<usize>,
}

/// Sets the grid's masses from the particles in `rows`, and leaves their momentum in its spare grids.
pub fn scatter<S: Simd>(simd: S, grid: &mut Grid, particles: &Particles, rows: &Rows, stage: &Stage, mass: f32) {
    let Grid { region, mass: [mass_u, mass_v], spare: [u, v, _], density, free, viscosity, tension, stride, .. } = grid;
    let lattices = if stage.is_thick() || stage.is_tense() { LATTICES } else { LATTICES - 1 };
    if lattices < LATTICES && std::mem::take(&mut grid.has_dials) {
        [&mut *viscosity, tension].into_iter().for_each(|values| region.clear(values));
    }
    grid.has_dials = lattices == LATTICES;
    let mut above = vec![0];
    (0..density.len() / *stride).for_each(|row| above.push(above[row] + rows.of(row).map(<[u32]>::len).sum::<usize>()));
    let tasks = rayon::current_num_threads().min(above[above.len() - 1] / TASK);
    let transfer = Transfer { particles, rows, stage, stride: *stride, lattices, mass, above };
    transfer.divide(simd, &region.0, 0, [u, mass_u, v, mass_v, density, free, viscosity, tension], tasks);
}

impl Transfer<'_> {
    /// Each node sums in the particles' order wherever the cuts are, so they may follow the number of threads.
    fn divide<S: Simd>(&self, simd: S, tiles: &[u32], base: usize, outputs: Outputs, tasks: usize) {
        let (Some(&first), Some(&last)) = (tiles.first(), tiles.last()) else { return };
        let [top, bottom] = [first, last].map(|tile| tile as usize / self.stride);
        if tasks < 2 {
            return simd.vectorize(
                #[inline(always)]
                || self.sweep(simd, tiles, [top, bottom], base, outputs),
            );
        }
        let fraction = self.above[top] + (self.above[bottom + 1] - self.above[top]) * (tasks / 2) / tasks;
        let cut = self.above.partition_point(|&count| count < fraction).clamp(top, bottom) * self.stride;
        let (early, late) = tiles.split_at(tiles.partition_point(|&tile| (tile as usize) < cut));
        let mut halves = outputs.map(|output| output.split_at_mut(cut - base));
        let heads = halves.each_mut().map(|half| std::mem::take(&mut half.0));
        rayon::join(
            || self.divide(simd, early, base, heads, tasks / 2),
            || self.divide(simd, late, cut, halves.map(|half| half.1), tasks - tasks / 2),
        );
    }

    /// Fills `tiles`, which lie in the rows from `top` to `bottom`.
    #[inline(always)]
    fn sweep<S: Simd>(&self, simd: S, mut tiles: &[u32], [top, bottom]: [usize; 2], base: usize, mut outputs: Outputs) {
        let stride = self.stride;
        let mut held = vec![Corners::default(); 2 * self.lattices * stride];
        // What the last row has left for the one below it.
        let mut owed = vec![0.0; 2 * self.lattices * stride];
        let whole_row: Vec<u32> = (0..stride as u32).step_by(LANES).collect();
        let (mut motions, mut all_flags): (Vec<Motion>, Vec<Flags>) = Default::default();
        for row in top - 1..=bottom + 1 {
            // Fetched in a loop of their own, many loads are in flight at once.
            motions.clear();
            all_flags.clear();
            for indices in self.rows.of(row) {
                motions.extend(indices.iter().map(|&index| self.particles.motions[index as usize]));
                all_flags.extend(indices.iter().map(|&index| self.rows.all_flags[index as usize]));
            }
            let count = motions.len().next_multiple_of(LANES);
            motions.resize(count, motions.first().copied().unwrap_or_default());
            all_flags.resize(count, Flags::default());
            for (motions, all_flags) in motions.as_chunks().0.iter().zip(all_flags.as_chunks().0) {
                self.deposit(simd, motions, all_flags, &mut held);
            }
            // The two rows above the first are another task's, but what they owe downwards is needed here.
            let (done, is_ours) = (row - 1, row > top);
            let count = tiles.partition_point(|&tile| (tile as usize) < row * stride);
            let (ours, start) = if is_ours { (&tiles[..count], done * stride) } else { (&whole_row[..], 0) };
            for (lattice, [one, other]) in outputs.as_chunks_mut().0.iter_mut().enumerate().take(self.lattices) {
                let held = &mut held[(2 * lattice + done % 2) * stride..][..stride];
                let (owed_one, owed_other) = owed[2 * lattice * stride..][..2 * stride].split_at_mut(stride);
                // A row's run of tiles ends in empty cells, so nothing is carried over a gap.
                let mut last = [f32x8::splat(simd, 0.0); 8];
                for &tile in ours {
                    let column = tile as usize - start;
                    let nodes = &mut held[column..column + LANES];
                    let sums = unpack(simd, std::array::from_fn(|lane| &nodes[lane].0));
                    nodes.fill(Corners::default());
                    for (first, owed, output) in [(0, &mut *owed_one, &mut **one), (4, owed_other, other)] {
                        let own = sums[first] + last[first + 1].slide::<7>(sums[first + 1]) + load(simd, owed, column);
                        let below = sums[first + 2] + last[first + 3].slide::<7>(sums[first + 3]);
                        below.store_slice(&mut owed[column..column + LANES]);
                        if is_ours {
                            own.store_slice(&mut output[tile as usize - base..][..LANES]);
                        }
                    }
                    last = sums;
                }
            }
            tiles = &tiles[count..];
        }
    }

    #[inline(always)]
    fn deposit<S: Simd>(&self, simd: S, motions: &[Motion; LANES], all_flags: &[Flags; LANES], held: &mut [Corners]) {
        let [x, y, u, v, du_dx, du_dy, dv_dx, dv_dy] = unpack(simd, motions.each_ref().map(Motion::numbers));
        let ([line_x, centre_x], [line_y, centre_y]) = (AxisWeights::of(x), AxisWeights::of(y));
        let (all, zero) = (FlagLanes::new(simd, all_flags), f32x8::splat(simd, 0.0));
        let mass = all.are_on_grid().select(zero + self.mass, zero);

        let faces = [(line_x, centre_y, u, du_dx, du_dy), (centre_x, line_y, v, dv_dx, dv_dy)];
        for (lattice, (across, down, velocity, per_column, per_row)) in faces.into_iter().enumerate() {
            let ([a, b, c, d], first) =
                (weights(across, down, mass), velocity - per_column * across.fraction - per_row * down.fraction);
            let momentum =
                [a * first, b * (first + per_column), c * (first + per_row), d * (first + per_row + per_column)];
            self.add(simd, held, lattice, [across, down], [momentum, [a, b, c, d]]);
        }
        let (centre, free) = ([centre_x, centre_y], all.are_free().select(mass, zero));
        self.add(simd, held, 2, centre, [weights(centre_x, centre_y, mass), weights(centre_x, centre_y, free)]);
        if self.lattices == LATTICES {
            let materials = all_flags.map(|flags| &self.stage.materials[flags.liquid()]);
            let viscosity = f32x8::load_array(simd, materials.map(|material| material.viscosity)) * mass;
            let tension = f32x8::load_array(simd, materials.map(|material| material.tension)) * mass;
            self.add(
                simd,
                held,
                3,
                centre,
                [weights(centre_x, centre_y, viscosity), weights(centre_x, centre_y, tension)],
            );
        }
    }

    #[inline(always)]
    fn add<S: Simd>(
        &self,
        simd: S,
        held: &mut [Corners],
        lattice: usize,
        [across, down]: [AxisWeights<S>; 2],
        [[a, b, c, d], [e, f, g, h]]: [[f32x8<S>; 4]; 2],
    ) {
        let nodes = ((down.node & 1) + 2 * lattice as i32) * self.stride as i32 + across.node;
        for (node, corners) in nodes.to_array().into_iter().zip(pack([a, b, c, d, e, f, g, h])) {
            let sums = &mut held[node as u32 as usize].0;
            (f32x8::load_array_ref(simd, sums) + corners).store_array(sums);
        }
    }
}

#[inline(always)]
fn weights<S: Simd>(across: AxisWeights<S>, down: AxisWeights<S>, mass: f32x8<S>) -> [f32x8<S>; 4] {
    let lower = mass * down.fraction;
    let (upper_right, lower_right) = ((mass - lower) * across.fraction, lower * across.fraction);
    [mass - lower - upper_right, upper_right, lower - lower_right, lower_right]
}

/// Turns momentum into velocity, and adds `kick` to it. A face with no mass borrows from its neighbours.
pub fn normalise<S: Simd>(simd: S, grid: &mut Grid, kick: Vec2) {
    for axis in 0..2 {
        let (momentum, mass, stride) = (&grid.spare[axis][..], &grid.mass[axis][..], grid.stride);
        grid.region.map(
            simd,
            [&mut grid.before[axis], &mut grid.velocity[axis]],
            #[inline(always)]
            move |at, _| {
                let (mut weight, mut sum) = (load(simd, mass, at), load(simd, momentum, at));
                let has_mass = weight.simd_gt(1e-12);
                if has_mass.any_false() {
                    sum = has_mass.select(sum, around(simd, momentum, at, stride));
                    weight = has_mass.select(weight, around(simd, mass, at, stride));
                }
                let before = ratio(sum, weight);
                [before, before + kick[axis]]
            },
        );
    }
}
