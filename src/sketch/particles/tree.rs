//! Softened gravity between all particles in n log n steps, by the quadtree of Barnes and Hut 1986.

use std::ops::Range;

use glam::Vec2;
use rayon::prelude::*;

use crate::geom::sites::extent;
use crate::interrupt::Interrupt;

/// A square counts as one body once it is narrower than this fraction of its distance.
const OPENING: f32 = 0.6;
const LEAF: usize = 8;
const LEVELS: u32 = 16;

#[derive(Clone, Copy)]
pub struct PointMass {
    pub at: Vec2,
    /// Times the constant of gravity, in px³/s².
    pub mass: f32,
    /// The square of the distance within which its pull fades.
    pub softening: f32,
}

/// What others do to one particle.
#[derive(Clone, Copy, Debug, Default)]
pub struct Interaction {
    pub acceleration: Vec2,
    pub potential: f32,
}

impl Interaction {
    /// Adds a Plummer sphere. The mean of two softenings keeps action and reaction equal.
    #[inline]
    fn add(&mut self, own: &PointMass, other: &PointMass) {
        let way = other.at - own.at;
        let nearness = (way.length_squared() + 0.5 * (own.softening + other.softening)).sqrt().recip();
        self.acceleration += way * (other.mass * nearness * nearness * nearness);
        self.potential -= other.mass * nearness;
    }
}

struct Node {
    whole: PointMass,
    /// The square of the distance beyond which `whole` stands for it.
    far: f32,
    /// The node that follows all its descendants, so that a walk needs no stack.
    next: usize,
    /// Its bodies, if it is a leaf.
    leaf: Range<usize>,
}

struct Tree {
    /// In Morton order, each with its code and its index.
    sorted: Vec<(u32, usize, PointMass)>,
    nodes: Vec<Node>,
}

pub fn pulls(bodies: &[PointMass], interrupt: &Interrupt) -> Vec<Interaction> {
    let (low, high) = extent(bodies.iter().map(|body| body.at));
    let side = (high - low).max_element().max(1.0);
    let coded = bodies.iter().enumerate().map(|(index, body)| (morton((body.at - low) / side), index, *body));
    let mut tree = Tree { sorted: coded.collect(), nodes: Vec::new() };
    tree.sorted.sort_unstable_by_key(|&(code, index, _)| (code, index));
    tree.grow(0..bodies.len(), 0, side);
    let pull = |own| if interrupt.poll_at(own) { Interaction::default() } else { tree.pull(own) };
    let found: Vec<Interaction> = (0..bodies.len()).into_par_iter().with_min_len(128).map(pull).collect();
    let mut pulls = vec![Interaction::default(); bodies.len()];
    tree.sorted.iter().zip(found).for_each(|(&(_, index, _), pull)| pulls[index] = pull);
    pulls
}

/// Interleaves the bits of a place in the unit square.
fn morton(at: Vec2) -> u32 {
    let spread = |fraction: f32| {
        let masks = [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)];
        masks.into_iter().fold(u32::from((fraction * 65536.0) as u16), |bits, (by, mask)| (bits | bits << by) & mask)
    };
    spread(at.x) | spread(at.y) << 1
}

impl Tree {
    fn grow(&mut self, bodies: Range<usize>, level: u32, side: f32) {
        if bodies.is_empty() {
            return;
        }
        let members = || self.sorted[bodies.clone()].iter().map(|(.., body)| body);
        let (first, mass) = (self.sorted[bodies.start].2.at, members().map(|body| body.mass).sum::<f32>());
        let fraction = |body: &PointMass| body.mass / mass.max(f32::MIN_POSITIVE);
        let at = first + members().map(|body| (body.at - first) * fraction(body)).sum::<Vec2>();
        let whole = PointMass { at, mass, softening: members().map(|body| body.softening * fraction(body)).sum() };
        let index = self.nodes.len();
        // Bodies that the finest square can't part are one body from any distance.
        let far = if level == LEVELS && bodies.len() > LEAF { -1.0 } else { (side / OPENING) * (side / OPENING) };
        self.nodes.push(Node { whole, far, next: 0, leaf: 0..0 });
        if bodies.len() <= LEAF || level == LEVELS {
            self.nodes[index].leaf = bodies;
        } else {
            let (shift, mut start) = (2 * (LEVELS - level - 1), bodies.start);
            for quarter in 0..4 {
                let count =
                    self.sorted[start..bodies.end].partition_point(|&(code, ..)| (code >> shift) & 3 <= quarter);
                self.grow(start..start + count, level + 1, 0.5 * side);
                start += count;
            }
        }
        self.nodes[index].next = self.nodes.len();
    }

    fn pull(&self, own: usize) -> Interaction {
        let (body, mut pull, mut index) = (&self.sorted[own].2, Interaction::default(), 0);
        while let Some(node) = self.nodes.get(index) {
            if node.whole.at.distance_squared(body.at) > node.far {
                pull.add(body, &node.whole);
                index = node.next;
            } else {
                let others = node.leaf.clone().filter(|&other| other != own);
                others.for_each(|other| pull.add(body, &self.sorted[other].2));
                index += 1;
            }
        }
        pull
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geom::random;

    #[test]
    fn the_tree_agrees_with_the_sum_over_all_pairs() {
        let body = |index: u64| PointMass {
            at: Vec2::from_angle(7.0 * random::unit(1, index)) * 400.0 * random::unit(2, index),
            mass: 500.0 + 1000.0 * random::unit(3, index),
            softening: 100.0,
        };
        let bodies: Vec<PointMass> = (0..1500).map(body).collect();
        let (mut error, mut size) = (0.0, 0.0);
        for (own, pull) in bodies.iter().zip(pulls(&bodies, &Interrupt::never())) {
            let newton = |other: &PointMass| {
                (other.at - own.at) * other.mass / (other.at.distance_squared(own.at) + 100.0).powf(1.5)
            };
            let exact: Vec2 = bodies.iter().map(newton).sum();
            (error, size) = (error + exact.distance(pull.acceleration), size + exact.length());
        }
        assert!(error / size < 0.03, "{}", error / size);
    }

    #[test]
    fn bodies_in_one_place_pull_no_way_at_all() {
        let bodies = [PointMass { at: Vec2::new(3.0, 4.0), mass: 1000.0, softening: 1.0 }; 50];
        assert!(pulls(&bodies, &Interrupt::never()).iter().all(|pull| pull.acceleration == Vec2::ZERO));
    }
}
