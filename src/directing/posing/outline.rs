//! Closed outlines, with what posing must know of each vertex.

use glam::Vec2;
use kurbo::Point;
use serde::{Deserialize, Serialize};

use super::survey::Pool;
use crate::geom::sites::extent;
use crate::stage::space::narrow;

/// An outline has this many vertices until it is paired with another.
pub const VERTICES: usize = 384;
/// A tip is found by how far the outline turns over this fraction of its length, either way.
const TIP_REACH: f32 = 0.035;
/// In radians. An outline that turns less than this anywhere has no full tip.
const BLUNT: f32 = 0.6;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Vertex {
    pub at: Vec2,
    pub velocity: Vec2,
    /// 1 where it is the surface even below a pool's level, as in a trough. 0 where the pool would cover it.
    pub carving: f32,
    /// From 0 to 1: 1 at the sharpest tip.
    pub tip: f32,
}

impl Vertex {
    pub fn lerp(self, other: Self, t: f32) -> Self {
        let mix = |one: f32, other: f32| one + (other - one) * t;
        Self {
            at: self.at.lerp(other.at, t),
            velocity: self.velocity.lerp(other.velocity, t),
            carving: mix(self.carving, other.carving),
            tip: mix(self.tip, other.tip),
        }
    }

    /// Whether a pool covers it.
    pub fn is_hidden(&self, pool: Option<Pool>) -> bool {
        self.carving < 0.5 && Pool::depth(pool, self.at) >= 0.0
    }
}

/// It runs clockwise.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outline(pub Vec<Vertex>);

impl Outline {
    /// Evenly spaced along the closed line through `points`.
    pub fn through(points: &[Point]) -> Self {
        Self(points.iter().map(|&point| Vertex { at: narrow(point), ..Vertex::default() }).collect()).evenly(VERTICES)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The place of a vertex, counting round and round.
    pub fn at(&self, index: usize) -> Vec2 {
        self.0[index % self.len()].at
    }

    /// From a vertex to the next.
    pub fn edge(&self, index: usize) -> Vec2 {
        self.at(index + 1) - self.at(index)
    }

    /// From `reach` vertices before one to as many after it.
    pub fn chord(&self, index: usize, reach: usize) -> Vec2 {
        self.at(index + reach) - self.at(index + self.len() - reach)
    }

    pub fn outward(&self, index: usize) -> Vec2 {
        -self.chord(index, 2).perp().normalize_or_zero()
    }

    pub fn perimeter(&self) -> f32 {
        (0..self.len()).map(|index| self.edge(index).length()).sum()
    }

    pub fn bounds(&self) -> [Vec2; 2] {
        extent(self.0.iter().map(|vertex| vertex.at)).into()
    }

    /// The longer side of its bounds, and at least a cell.
    pub fn size(&self) -> f32 {
        let [low, high] = self.bounds();
        (high - low).max_element().max(1.0)
    }

    pub fn middle(&self) -> Vec2 {
        self.0.iter().map(|vertex| vertex.at).sum::<Vec2>() / self.len() as f32
    }

    /// The vertex at a fractional index, counting round and round.
    pub fn sample(&self, index: f32) -> Vertex {
        let whole = index.floor();
        let first = (whole as isize).rem_euclid(self.len() as isize) as usize;
        self.0[first].lerp(self.0[(first + 1) % self.len()], index - whole)
    }

    pub fn evenly(&self, count: usize) -> Self {
        let lengths = Vec::from_iter((0..self.len()).map(|index| self.edge(index).length()));
        Self(divide(&lengths, count).into_iter().map(|index| self.sample(index)).collect())
    }

    /// The same with its tips marked. It must be evenly spaced.
    pub fn with_tips(mut self, pool: Option<Pool>) -> Self {
        let reach = ((TIP_REACH * self.len() as f32) as usize).max(1);
        let turn_at = |index: usize| {
            let here = self.at(index);
            let (before, after) = (here - self.at(index + self.len() - reach), self.at(index + reach) - here);
            // Round a needle the cross product has no sign to trust.
            let turn = libm::atan2f(before.perp_dot(after) + 1e-3 * before.length_squared(), before.dot(after));
            let near = [index + self.len() - reach, index, index + reach].map(|index| self.0[index % self.len()]);
            if near.iter().any(|vertex| vertex.is_hidden(pool)) { 0.0 } else { turn.max(0.0) }
        };
        let turns = Vec::from_iter((0..self.len()).map(turn_at));
        let sharpest = turns.iter().copied().fold(BLUNT, f32::max);
        self.0.iter_mut().zip(turns).for_each(|(vertex, turn)| vertex.tip = (turn / sharpest) * (turn / sharpest));
        self
    }
}

/// The fractional indices that cut a run of `lengths` into `count` equal parts.
pub fn divide(lengths: &[f32], count: usize) -> Vec<f32> {
    let (part, mut passed) = (lengths.iter().sum::<f32>() / count as f32, 0.0);
    let mut cuts = Vec::with_capacity(count);
    for (index, &length) in lengths.iter().enumerate() {
        while cuts.len() < count && part * (cuts.len() as f32) < passed + length {
            cuts.push(index as f32 + (part * cuts.len() as f32 - passed) / length);
        }
        passed += length;
    }
    cuts.resize(count, 0.0);
    cuts
}

/// The radians, clockwise, from one direction to another.
pub fn turn(from: Vec2, to: Vec2) -> f32 {
    libm::atan2f(from.perp_dot(to), from.dot(to))
}

/// The angle of each direction, with no jumps of a whole turn between neighbours.
pub fn headings(directions: impl Iterator<Item = Vec2>) -> Vec<f32> {
    let follow = |(last, heading): &mut (Vec2, f32), direction: Vec2| {
        if direction != Vec2::ZERO {
            (*last, *heading) = (direction, *heading + turn(*last, direction));
        }
        Some(*heading)
    };
    directions.scan((Vec2::X, 0.0), follow).collect()
}

/// Diffuses values that lie round a ring.
pub fn blur(values: &mut [Vec2], passes: usize) {
    let count = values.len();
    for _ in 0..passes {
        let old = values.to_vec();
        for (index, value) in values.iter_mut().enumerate() {
            *value = 0.5 * old[index] + 0.25 * (old[(index + 1) % count] + old[(index + count - 1) % count]);
        }
    }
}
