//! Closes the air that deep liquid has shut in. In a slice it would stay a hole for as long as the liquid turns round it;
//! really it escapes towards the viewer, and liquid takes its place.
//!
//! To the pressure solve a cavity is liquid, so its walls can't slam together. The solve that evens out density then
//! draws them in by moving positions only, which adds no energy.

use fearless_simd::prelude::*;
use glam::{UVec2, Vec2};

use super::grid::{Grid, WET};
use crate::numerics::region::{LANES, Region, load};
use crate::stage::Stage;
use crate::stage::space::{Space, downward};
use crate::stage::walls::{NORMALS, side_towards};

/// The speed at which a cavity's walls close in, over √(gravity × its radius).
const CLOSING: f32 = 1.2;
/// The most of its area that it loses in a sub-step.
const MOST_CLOSED: f32 = 0.3;
/// The rate at which its walls lose their own speed inwards, each second.
const CUSHIONING: f32 = 4.0;
/// Air is deep in liquid if all but the thinnest fifth of the liquid round it is this many of its radii thick; and this
/// many more, times the fraction of its outline that is solid. Under an arch or behind a waterfall it is not.
const THINNEST: f32 = 0.2;
const DEEP: [f32; 2] = [0.4, 2.5];
/// Air is left as it is if strokes or targets hold this fraction of the liquid round it.
const HELD: f32 = 0.1;
/// Liquid keeps its holes as it falls, until this fraction of what is under them lies on a solid.
const GROUNDED: f32 = 0.25;

/// A gap under a float is a slit if it is narrower than this many cells. Particles can't fill one evenly.
const SLIT: f32 = 2.5;

/// Air that is closing.
pub struct Cavity {
    pub cells: Vec<usize>,
    /// The fraction of its area that its walls' own motion takes, each second.
    pub contraction: f32,
    /// The fraction that is taken besides, in this sub-step.
    pub closed: f32,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Mark {
    #[default]
    Unseen,
    Searching,
    Open,
}

#[derive(Default)]
pub struct Finder {
    marks: Vec<Mark>,
    /// The cells whose neighbours have yet to be searched.
    front: Vec<usize>,
}

/// A face between a pocket of air and the liquid round it.
struct Lining {
    axis: usize,
    face: usize,
    /// Out of the pocket.
    normal: Vec2,
    /// The cell of liquid, and how many there are in a line from it.
    cell: usize,
    thickness: usize,
    /// Whether that line ends in air, rather than at a solid.
    is_vented: bool,
}

impl Finder {
    /// Sets the grid's cavities, and fills them.
    pub fn flood<S: Simd>(&mut self, simd: S, grid: &mut Grid, stage: &Stage, space: &Space) {
        grid.cavities.clear();
        let Some(down) = downward(stage.gravity) else { return };
        let slits = slits(grid, stage, space);
        for pocket in self.pockets(simd, grid, &slits, down, space) {
            let radius = (pocket.len() as f32 / std::f32::consts::PI).sqrt();
            let (lining, solid) = outline(grid, &pocket);
            // Left as air, it would hold a cork to the floor like a suction cup.
            let is_slit = !lining.is_empty() && pocket.iter().all(|cell| slits.binary_search(cell).is_ok());
            if is_slit || is_deep(grid, &lining, &solid, radius, down) {
                let contraction = set_flow(grid, &pocket, &lining, stage, space);
                let closed = (2.0 * CLOSING * (stage.gravity.length() / radius).sqrt() * stage.dt).min(MOST_CLOSED);
                pocket.iter().for_each(|&cell| grid.fill[cell] = 1.0);
                grid.cavities.push(Cavity { cells: pocket, contraction, closed });
            }
        }
        let cells = grid.cavities.iter().flat_map(|cavity| &cavity.cells);
        let mut added: Vec<u32> = cells.map(|&cell| (cell / LANES * LANES) as u32).collect();
        added.retain(|tile| grid.region.0.binary_search(tile).is_err());
        if !added.is_empty() {
            added.extend(&grid.region.0);
            added.sort();
            added.dedup();
            grid.region = Region(added);
        }
    }

    /// The cells of each body of air that has no way out, and has liquid over it or lies in `slits`.
    fn pockets<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        slits: &[usize],
        down: Vec2,
        space: &Space,
    ) -> Vec<Vec<usize>> {
        let (fill, upwards) = (&grid.fill, side_towards(-down));
        // As offsets from the first cell that has all its neighbours.
        let (axis, face, above) = grid.walls.sides(grid.stride)[upwards];
        let (open, stride) = (&grid.walls.open[axis][..], grid.stride);
        let roofed = grid.region.cells_where(
            simd,
            #[inline(always)]
            |at| {
                load(simd, fill, at).simd_le(WET)
                    & load(simd, fill, at + above - stride).simd_gt(WET)
                    & load(simd, open, at + face - stride).simd_gt(0.0)
            },
        );
        if roofed.is_empty() && slits.is_empty() {
            return Vec::new();
        }
        let wet = grid.region.with_any(
            simd,
            #[inline(always)]
            |at| load(simd, fill, at).simd_gt(WET),
        );
        // Air is free if it gets beyond all the liquid or up to the world's ceiling, or if there is more of it.
        let place = |cell: usize| UVec2::new(cell as u32 % stride as u32, cell as u32 / stride as u32);
        let [low, high] = wet.tiles().map(place).fold([UVec2::MAX, UVec2::MIN], |[low, high], corner| {
            [low.min(corner), high.max(corner + UVec2::X * (LANES as u32 - 1))]
        });
        let low = UVec2::select(down.cmpgt(Vec2::ZERO), low.max((space.walls[0] + 1.0).as_uvec2()), low);
        let high = UVec2::select(down.cmplt(Vec2::ZERO), high.min((space.walls[1] - 1.5).as_uvec2()), high);
        let is_beyond = |cell: usize| (place(cell).cmplt(low) | place(cell).cmpgt(high)).any();
        let largest = wet.0.len() * LANES / 2;

        self.marks.resize(fill.len(), Mark::Unseen);
        let (mut pockets, mut seen) = (Vec::new(), Vec::new());
        for &seed in roofed.iter().chain(slits) {
            if self.marks[seed] == Mark::Unseen {
                let first = seen.len();
                let is_closed = self
                    .search(grid, seed, upwards, &mut seen, |cell, count| count - first > largest || is_beyond(cell));
                seen[first..].iter().for_each(|&cell| self.marks[cell] = Mark::Open);
                pockets.extend(is_closed.then(|| seen[first..].to_vec()));
            }
        }
        seen.into_iter().for_each(|cell| self.marks[cell] = Mark::Unseen);
        pockets
    }

    /// Adds the air that `seed` is joined to to `seen`, until it finds a way out. Returns whether there is none.
    fn search(
        &mut self,
        grid: &Grid,
        seed: usize,
        upwards: usize,
        seen: &mut Vec<usize>,
        is_out: impl Fn(usize, usize) -> bool,
    ) -> bool {
        self.front.clear();
        self.front.push(seed);
        self.marks[seed] = Mark::Searching;
        seen.push(seed);
        while let Some(cell) = self.front.pop() {
            if is_out(cell, seen.len()) {
                return false;
            }
            let sides = grid.walls.sides(cell);
            // The way up is tried first, since that is where the way out usually is.
            for (axis, face, next) in [1, 2, 3, 0].map(|turn| sides[upwards ^ turn]) {
                if grid.walls.open[axis][face] == 0.0 || grid.fill[next] > WET {
                    continue;
                }
                match self.marks[next] {
                    Mark::Open => return false,
                    Mark::Searching => {}
                    Mark::Unseen => {
                        self.marks[next] = Mark::Searching;
                        seen.push(next);
                        self.front.push(next);
                    }
                }
            }
        }
        true
    }
}

/// The dry cells in the slits between floats and what stands still, in order.
fn slits(grid: &Grid, stage: &Stage, space: &Space) -> Vec<usize> {
    let mut slits = Vec::new();
    for float in stage.obstacles.moving.iter().filter(|solid| solid.inertia.is_some()) {
        let is_dry = |cell: usize| {
            let is_open = |(axis, face, _): (usize, usize, usize)| grid.walls.open[axis][face] > 0.0;
            grid.walls.open_fraction[cell] > 0.0
                && grid.walls.distance[cell] < SLIT
                && grid.fill[cell] <= WET
                && grid.walls.sides(cell).into_iter().any(is_open)
        };
        let is_narrow = |at: Vec2| {
            let still = stage.obstacles.still.iter().fold(space.to_walls(at), |gap, still| gap.min(still.distance(at)));
            still < SLIT && still + float.distance(at) < SLIT
        };
        let cells = space.cells_within(float.reach).filter(|&(cell, corner)| is_dry(cell) && is_narrow(corner + 0.5));
        slits.extend(cells.map(|(cell, _)| cell));
    }
    slits.sort_unstable();
    slits
}

/// The faces at which a pocket meets liquid, and the normals of those at which it meets solid.
fn outline(grid: &Grid, pocket: &[usize]) -> (Vec<Lining>, Vec<Vec2>) {
    let (mut lining, mut solid) = (Vec::new(), Vec::new());
    for &inside in pocket {
        for (way, (axis, face, cell)) in grid.walls.sides(inside).into_iter().enumerate() {
            if grid.walls.open[axis][face] == 0.0 {
                solid.push(NORMALS[way]);
            } else if grid.fill[cell] > WET {
                let (mut at, mut thickness) = (cell, 1);
                let is_vented = loop {
                    let (axis, face, next) = grid.walls.sides(at)[way];
                    if grid.walls.open[axis][face] == 0.0 || grid.fill[next] <= WET {
                        break grid.walls.open[axis][face] > 0.0;
                    }
                    (at, thickness) = (next, thickness + 1);
                };
                lining.push(Lining { axis, face, normal: NORMALS[way], cell, thickness, is_vented });
            }
        }
    }
    (lining, solid)
}

/// Whether a pocket lies deep in free liquid that rests on something, and has a surface to sink in its place.
fn is_deep(grid: &Grid, lining: &[Lining], solid: &[Vec2], radius: f32, down: Vec2) -> bool {
    let count = |is_counted: &dyn Fn(&Lining) -> bool| lining.iter().filter(|it| is_counted(it)).count() as f32;
    let solid_facing = |way: Vec2| solid.iter().filter(|&&normal| normal == way).count() as f32;
    let (all, solid_fraction) = (lining.len() as f32, solid.len() as f32 / (solid.len() + lining.len()) as f32);
    let least = radius * (DEEP[0] + DEEP[1] * solid_fraction);
    let under = count(&|it| it.normal == down) + solid_facing(down);

    let is_thick = count(&|it| it.is_vented && (it.thickness as f32) < least) <= THINNEST * all;
    let is_free = count(&|it| grid.free[it.cell] < 0.5 * grid.density[it.cell]) <= HELD * all;
    let is_grounded = under - count(&|it| it.normal == down && it.is_vented) >= GROUNDED * under;
    let is_headspace = solid_facing(-down) > count(&|it| it.normal == -down);
    is_thick && is_free && is_grounded && !is_headspace && lining.iter().any(|it| it.is_vented)
}

/// Makes the empty faces of a pocket move and contract with its walls. Returns its rate of contraction.
fn set_flow(grid: &mut Grid, pocket: &[usize], lining: &[Lining], stage: &Stage, space: &Space) -> f32 {
    let (mut sum, mut count) = (Vec2::ZERO, Vec2::ZERO);
    for &Lining { axis, face, .. } in lining {
        (sum[axis], count[axis]) = (sum[axis] + grid.before[axis][face], count[axis] + 1.0);
    }
    let (mean, area) = (sum / count.max(Vec2::ONE), pocket.len() as f32);
    let inflow: f32 =
        lining.iter().map(|it| (mean[it.axis] - grid.before[it.axis][it.face]) * it.normal[it.axis]).sum();
    let contraction = inflow.max(0.0) / area / (1.0 + CUSHIONING * stage.dt);
    let middle = pocket.iter().map(|&cell| space.corner(cell)).sum::<Vec2>() / area + 0.5;
    for &cell in pocket {
        let flow = mean - 0.5 * contraction * (space.corner(cell) - middle);
        for axis in (0..2).filter(|&axis| grid.mass[axis][cell] == 0.0) {
            grid.before[axis][cell] = flow[axis];
            grid.velocity[axis][cell] = flow[axis] + stage.gravity[axis] * stage.dt;
        }
    }
    contraction
}
