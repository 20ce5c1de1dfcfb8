//! The solids as the grid sees them.

use glam::{UVec2, Vec2};

use super::barriers::{Barriers, Nearby};
use super::sdf::BAND;
use super::solid::Solid;
use super::space::Space;
use crate::numerics::plane::Plane;
use crate::numerics::region::{Faces, zeroed};

/// A face less open than this is closed: a sliver would only make the solve harder.
const NARROWEST: f32 = 0.02;

/// The middle of a face that is less open than this lies in the solid.
pub const HALF_OPEN: f32 = 0.5;

/// The way out through each of `Walls::sides`.
pub const NORMALS: [Vec2; 4] = [Vec2::NEG_X, Vec2::X, Vec2::Y, Vec2::NEG_Y];

/// The index among `Walls::sides` of the one that faces `way`, which is along an axis.
pub fn side_towards(way: Vec2) -> usize {
    NORMALS.iter().position(|&normal| normal == way).unwrap_or(0)
}

/// That of a face, given the signed distances at its ends.
#[inline]
pub fn open_fraction(here: f32, there: f32) -> f32 {
    let open = (here.max(0.0) + there.max(0.0)) / (here.abs() + there.abs()).max(1e-12);
    if open < NARROWEST { 0.0 } else { open }
}

/// A pure function of the stage. Only the surroundings of what moves are worked out again.
pub struct Walls {
    /// The signed distance at each cell's top left corner.
    pub distance: Plane,
    /// The open fraction of each face (Batty, Bertails and Bridson 2007).
    pub open: Faces,
    /// The open fraction of the tent that each cell gathers particles with.
    pub open_fraction: Plane,
    /// The velocity of the solid at each face near one.
    pub velocity: Faces,
    stride: usize,
    /// The still solid that is drawn in, once anything is.
    still: Option<Option<Solid>>,
    disturbed: Vec<[Vec2; 2]>,
}

impl Walls {
    pub fn new(space: &Space) -> Self {
        let ([distance, open_fraction], cells) = (zeroed(space.cells()), space.cells());
        let (open, velocity) = (zeroed(cells), zeroed(cells));
        Self { distance, open, open_fraction, velocity, stride: space.columns, still: None, disturbed: Vec::new() }
    }

    pub fn follow(&mut self, solids: &Barriers, dt: f32, space: &Space) {
        let mut boxes = std::mem::replace(&mut self.disturbed, solids.moving.iter().map(|solid| solid.reach).collect());
        // A solid that has hardly moved is redrawn once, not where it was and where it is.
        for now in &self.disturbed {
            match boxes.iter_mut().find(|was| was[0].distance(now[0]) < BAND && was[1].distance(now[1]) < BAND) {
                Some(was) => *was = [was[0].min(now[0]), was[1].max(now[1])],
                None => boxes.push(*now),
            }
        }
        match (self.still.replace(solids.still.clone()), &solids.still) {
            (None, _) => boxes = vec![[Vec2::ZERO, Vec2::MAX]],
            (Some(Some(was)), Some(now)) if was.is_same_shape(now) => {}
            (Some(was), now) => boxes.extend(was.iter().chain(now).map(|solid| solid.reach)),
        }
        let last = UVec2::new(space.columns as u32, space.rows as u32) - 3;
        for [low, high] in boxes {
            let [low, high] = [low - 3.0, high + 4.0].map(|corner| corner.as_uvec2().clamp(UVec2::ONE, last));
            self.redraw([low, high], solids, dt, space);
        }
    }

    fn redraw(&mut self, [low, high]: [UVec2; 2], solids: &Barriers, dt: f32, space: &Space) {
        let (stride, solids) = (self.stride, &solids.near([(low - 1).as_vec2(), (high + 3).as_vec2()]));
        let cells = |low: UVec2, high: UVec2| {
            (low.y..high.y).flat_map(move |y| {
                (low.x..high.x).map(move |x| (y as usize * stride + x as usize, Vec2::new(x as f32, y as f32)))
            })
        };
        for (cell, corner) in cells(low - 1, high + 3) {
            let inside_walls = space.to_walls(corner).min(BAND);
            self.distance[cell] =
                solids.iter().fold(inside_walls, |nearest, solid| nearest.min(solid.distance(corner)));
        }
        for (cell, corner) in cells(low, high) {
            let here = self.distance[cell];
            if here.abs() > 2.9 {
                let open = if here > 0.0 { 1.0 } else { 0.0 };
                (self.open[0][cell], self.open[1][cell], self.open_fraction[cell]) = (open, open, open);
                (self.velocity[0][cell], self.velocity[1][cell]) = (0.0, 0.0);
                continue;
            }
            self.open_fraction[cell] = self.open_fraction_of_tent(cell);
            for (axis, along, middle) in [(0, stride, Vec2::new(0.0, 0.5)), (1, 1, Vec2::new(0.5, 0.0))] {
                self.open[axis][cell] = open_fraction(here, self.distance[cell + along]);
                self.velocity[axis][cell] = velocity(solids, corner + middle, dt, space)[axis];
            }
        }
    }

    /// By the midpoint rule on half cells, which is exact beside a wall that lies on the grid.
    fn open_fraction_of_tent(&self, cell: usize) -> f32 {
        const TENT: [f32; 4] = [0.125, 0.375, 0.375, 0.125];
        let halves = |[a, b, c, d]: [f32; 4]| {
            [0.25 * a + 0.75 * b, 0.75 * b + 0.25 * c, 0.25 * b + 0.75 * c, 0.75 * c + 0.25 * d]
        };
        let rows = [0, 1, 2, 3].map(|row| {
            halves([0, 1, 2, 3].map(|column| self.distance[cell + row * self.stride + column - self.stride - 1]))
        });
        let column_fraction = |column: usize| {
            let open = halves(rows.map(|row| row[column])).map(|distance| (0.5 + 2.0 * distance).clamp(0.0, 1.0));
            open.into_iter().zip(TENT).map(|(open, weight)| open * weight).sum::<f32>()
        };
        (0..4).map(|column| TENT[column] * column_fraction(column)).sum()
    }

    /// The direction out of the nearest solid, at a cell's centre. It is not of unit length.
    #[inline]
    pub fn outward(&self, cell: usize) -> Vec2 {
        let [a, b, c, d] = [0, 1, self.stride, self.stride + 1].map(|step| self.distance[cell + step]);
        0.5 * Vec2::new(b - a + d - c, c - a + d - b)
    }

    /// A cell's four faces as (axis, face, the cell beyond).
    #[inline]
    pub fn sides(&self, cell: usize) -> [(usize, usize, usize); 4] {
        let stride = self.stride;
        [(0, cell, cell - 1), (0, cell + 1, cell + 1), (1, cell + stride, cell + stride), (1, cell, cell - stride)]
    }
}

fn velocity(solids: &Nearby, at: Vec2, dt: f32, space: &Space) -> Vec2 {
    solids.mover_at(at, space).map_or(Vec2::ZERO, |solid| match solid.inertia {
        // Exactly what the coupling assumes, where a chord of its turn would only be near.
        Some(inertia) => inertia.velocity.truncate() + (at - inertia.centre).perp() * inertia.velocity.z,
        None => solid.travel(at) / dt,
    })
}
