//! The liquid as a sketch feels it: how much there is at a place, and how it moves.

use glam::{Vec2, Vec3};

use crate::liquid::Liquid;
use crate::stage::space::{self, Space};

/// In cells and seconds. Strands and gobs count too, though the solver's grid leaves some out.
pub struct Current {
    columns: usize,
    last: Vec2,
    /// Momentum and mass at each grid node; empty if there is no liquid.
    nodes: Vec<[f32; 3]>,
}

impl Current {
    pub fn of(liquid: &Liquid, space: &Space) -> Self {
        let nodes = vec![[0.0; 3]; if liquid.particles.is_empty() { 0 } else { space.cells() }];
        let last = Vec2::new(space.columns as f32, space.rows as f32) - 1.01;
        let mut current = Self { columns: space.columns, last, nodes };
        for (motion, _) in liquid.particles.living().filter(|(motion, _)| space.contains(motion.position)) {
            let carried = motion.velocity.extend(1.0) * (space.spacing * space.spacing);
            for (node, weight) in current.corners(motion.position) {
                current.nodes[node] = (Vec3::from(current.nodes[node]) + carried * weight).into();
            }
        }
        current
    }

    pub fn is_dry(&self) -> bool {
        self.nodes.is_empty()
    }

    /// The liquid's velocity, and its fill: about 1 inside it, and 0 in air.
    #[inline]
    pub fn at(&self, at: Vec2) -> (Vec2, f32) {
        let weighted = |(node, weight): (usize, f32)| self.nodes.get(node).map(|&sums| Vec3::from(sums) * weight);
        let sum: Vec3 = self.corners(at).into_iter().filter_map(weighted).sum();
        (sum.truncate() / sum.z.max(1e-6), sum.z)
    }

    #[inline]
    fn corners(&self, at: Vec2) -> [(usize, f32); 4] {
        space::corners(at.max(Vec2::ZERO).min(self.last), self.columns)
    }
}
