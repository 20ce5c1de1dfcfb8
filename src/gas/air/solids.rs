//! The solids as a grid of air sees them. Only its blocks are drawn, and only when something there has changed.

use fearless_simd::{f32x8, prelude::*};
use glam::{IVec2, Vec2};

use super::blocks::{Blocks, SIDE, cells_of, corner};
use super::flow::FACES;
use super::stages::{Conditions, MAX_SPEED};
use crate::numerics::plane::Plane;
use crate::numerics::region::{Faces, Region, load, zeroed};
use crate::stage::barriers::THINNEST_WALL;
use crate::stage::sdf::BAND;
use crate::stage::solid::{Solid, from_edge};
use crate::stage::walls::open_fraction;

/// Distances are known this far from a solid.
pub const FAR: f32 = 4.0;
/// Solids are this much larger, so that rounding can't open a face that lies along one.
const SKIN: f32 = 1e-3;
/// A path keeps this far from solids if it can, so that what it samples is not in them.
pub const BERTH: f32 = 0.5;
/// The longest blind stride of a path, and the deepest that it is lifted from. Neither reaches the middle of a wall.
const STRIDE: f32 = 0.35;
const DEEPEST: f32 = 0.15;

/// A pure function of the stage and the blocks. Outside those, every plane is zero.
pub struct Solids {
    /// `FAR` less the signed distance at each cell's centre.
    nearness: Plane,
    /// The open fraction of each face (Batty, Bertails and Bridson 2007).
    pub open: Faces,
    /// The velocity of the solid at each face near one, less the ambient wind.
    pub velocity: Faces,
    stride: usize,
    /// What was drawn last: the still solid, the reach of each moving one, and the wind.
    still: Option<Solid>,
    moved: Vec<[Vec2; 2]>,
    wind: Vec2,
}

impl Solids {
    pub fn new(stride: usize, cells: usize) -> Self {
        let ([nearness], open, velocity) = (zeroed(cells), zeroed(cells), zeroed(cells));
        Self { nearness, open, velocity, stride, still: None, moved: Vec::new(), wind: Vec2::ZERO }
    }

    pub fn clear(&mut self, tiles: &Region) {
        self.open.iter_mut().chain(&mut self.velocity).chain([&mut self.nearness]).for_each(|plane| tiles.clear(plane));
    }

    /// Draws `blocks`, of which those in `drawn` were drawn last time. Returns whether it drew any.
    pub fn follow(&mut self, blocks: &Blocks, drawn: &Blocks, now: &Conditions) -> bool {
        let obstacles = &now.stage.obstacles;
        let is_same = match (std::mem::replace(&mut self.still, obstacles.still.clone()), &obstacles.still) {
            (Some(was), Some(still)) => was.is_same_shape(still),
            (was, still) => was.is_none() && still.is_none(),
        } & (std::mem::replace(&mut self.wind, now.wind) == now.wind);
        let mut disturbed = std::mem::replace(&mut self.moved, obstacles.moving.iter().map(|it| it.reach).collect());
        disturbed.extend(&self.moved);
        let is_stale = |block: &IVec2| {
            !is_same || !drawn.contains(*block) || disturbed.iter().any(|&it| overlaps(it, surroundings(*block, now)))
        };
        blocks.iter().filter(is_stale).map(|block| self.draw(block, now)).count() > 0
    }

    fn draw(&mut self, block: IVec2, now: &Conditions) {
        let (Conditions { grid, stage, space, .. }, around) = (now, surroundings(block, now));
        let near = stage.obstacles.iter().filter(|solid| overlaps(solid.reach, around));
        let near = Vec::from_iter(near.map(|solid| Seen::new(solid, grid.cell, around)));
        let is_clear = near.is_empty() && around.iter().all(|&corner| space.to_walls(corner) > 0.0);
        let in_world =
            |x: usize, y: usize, within: Vec2| grid.to_world(corner(block) + Vec2::new(x as f32, y as f32) + within);
        let nearest = |at: Vec2| {
            let solids = near.iter().map(|seen| (seen.distance(at), Some(seen.solid)));
            solids.fold((space.to_walls(at) / grid.cell, None), |best, next| if next.0 < best.0 { next } else { best })
        };
        let distance = |at: Vec2| if is_clear { FAR } else { (nearest(at).0 - SKIN).clamp(-FAR, FAR) };
        let velocity = |at: Vec2| match nearest(at).1 {
            Some(solid) => (solid.travel(at) / (stage.dt * grid.cell)).clamp_length_max(MAX_SPEED) - now.wind,
            // Wind comes in through the canvas's walls, or there could be none between two. Nothing leaves by one.
            None => {
                let inward = |side: Vec2| {
                    Vec2::select((at - side).abs().cmplt(Vec2::splat(FAR * grid.cell)), now.wind, Vec2::ZERO)
                };
                inward(space.walls[0]).max(Vec2::ZERO) + inward(space.walls[1]).min(Vec2::ZERO) - now.wind
            }
        };
        let nodes: [[f32; SIDE + 1]; SIDE + 1] =
            std::array::from_fn(|y| std::array::from_fn(|x| distance(in_world(x, y, Vec2::ZERO))));
        for (cell, [x, y]) in cells_of(block, self.stride) {
            let centre = distance(in_world(x, y, Vec2::splat(0.5)));
            self.nearness[cell] = FAR - centre;
            for (axis, other_end) in [nodes[y + 1][x], nodes[y][x + 1]].into_iter().enumerate() {
                self.open[axis][cell] = open_fraction(nodes[y][x], other_end);
                self.velocity[axis][cell] =
                    if centre < 2.0 { velocity(in_world(x, y, FACES[axis]))[axis] } else { 0.0 };
            }
        }
    }

    /// From the centres of the cells from `at` on.
    #[inline(always)]
    pub fn distance<S: Simd>(&self, simd: S, at: usize) -> f32x8<S> {
        -load(simd, &self.nearness, at) + FAR
    }

    /// What passes through the faces from `at` on: air through their open part, and solid through the rest.
    #[inline(always)]
    pub fn flux<S: Simd>(&self, simd: S, air: &Faces, axis: usize, at: usize) -> f32x8<S> {
        let solid = load(simd, &self.velocity[axis], at);
        solid + load(simd, &self.open[axis], at) * (load(simd, &air[axis], at) - solid)
    }

    /// How far a path gets that sets out to go `way` from the centre of `cell`, and slides along what it meets.
    pub fn walk(&self, cell: usize, way: Vec2) -> Vec2 {
        let (mut at, mut distance, (heading, mut left)) =
            (Vec2::ZERO, FAR - self.nearness[cell], way.normalize_and_length());
        let berth = distance.min(BERTH);
        while left > 0.0 && berth > 0.0 {
            let stride = (distance - berth).max(STRIDE).min(left);
            let next = at + heading * stride;
            let (clearance, slope) = self.slope(cell, next);
            if clearance < -DEEPEST {
                break;
            }
            at = next + slope.normalize_or_zero() * (berth - clearance).max(0.0);
            (distance, left) = (clearance.max(berth), left - stride);
        }
        at
    }

    /// The distance and its gradient, at `offset` from the centre of `cell`.
    fn slope(&self, cell: usize, offset: Vec2) -> (f32, Vec2) {
        let (whole, stride) = (offset.floor(), self.stride);
        let (t, node) =
            (offset - whole, cell.wrapping_add_signed(whole.y as isize * stride as isize + whole.x as isize));
        let distance = |step: usize| FAR - self.nearness.get(node.wrapping_add(step)).unwrap_or(&0.0);
        let [a, b, c, d] = [0, 1, stride, stride + 1].map(distance);
        let (top, bottom) = (a + (b - a) * t.x, c + (d - c) * t.x);
        (top + (bottom - top) * t.y, Vec2::new(b - a + (d - c - b + a) * t.y, bottom - top))
    }
}

/// A solid as one block sees it.
struct Seen<'a> {
    solid: &'a Solid,
    /// The grid's spacing, in the world's cells.
    cell: f32,
    /// A coarser grid looks further than the solid's own distances go, so it has the pieces of outline near the block.
    edges: Vec<([Vec2; 2], f32)>,
}

impl<'a> Seen<'a> {
    fn new(solid: &'a Solid, cell: f32, around: [Vec2; 2]) -> Self {
        let is_near = |&([a, b], radius): &([Vec2; 2], f32)| overlaps([a.min(b) - radius, a.max(b) + radius], around);
        Self { solid, cell, edges: if cell > 1.0 { solid.edges().filter(is_near).collect() } else { Vec::new() } }
    }

    /// In the grid's cells. For a coarser grid the solid is fattened, so that a thin wall stays tight.
    fn distance(&self, at: Vec2) -> f32 {
        let to_edge = |&(ends, radius): &([Vec2; 2], f32)| from_edge(ends, at).length() - radius;
        let near = self.solid.distance(at);
        let distance = if near < BAND { near } else { self.edges.iter().map(to_edge).fold(f32::INFINITY, f32::min) };
        (distance - THINNEST_WALL as f32 * (self.cell - 1.0).max(0.0)) / self.cell
    }
}

/// The corners, in the world, of all that can be felt in a block.
fn surroundings(block: IVec2, now: &Conditions) -> [Vec2; 2] {
    [corner(block) - (FAR + 1.0), corner(block + 1) + (FAR + 1.0)].map(|own| now.grid.to_world(own))
}

pub fn overlaps(one: [Vec2; 2], other: [Vec2; 2]) -> bool {
    one[0].cmple(other[1]).all() && one[1].cmpge(other[0]).all()
}
