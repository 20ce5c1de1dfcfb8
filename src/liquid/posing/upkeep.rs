//! Keeps a pose just full: particles shift towards where they are too few, and are made or removed where that is not
//! enough. That is nearly all in the pool under it, where the flow has its sources.

use glam::Vec2;
use rayon::prelude::*;

use super::{AGE, Acting, firmness};
use crate::directing::posing::{Region, Stride};
use crate::geom::field::{Field, Lattice};
use crate::geom::random;
use crate::liquid::collide::Collider;
use crate::liquid::grid::Grid;
use crate::liquid::particles::{Motion, ParticleState, Particles, Tag};
use crate::liquid::sort::GRAIN;
use crate::liquid::{SolveError, emit};
use crate::stage::Stage;
use crate::stage::space::{Space, is_within, narrow, rect, widen};

/// The cells by which a particle shifts, for each unit of the slope of the excess density.
const SHIFTING: f32 = 0.45;
/// The fraction of a cell's excess that is removed in a sub-step, or of its lack that is made.
const MENDED: f32 = 0.6;
/// Particles keep this many spacings inside the surface.
const INSET: f32 = 0.3;

pub struct Upkeep<'a> {
    pub stride: &'a Stride,
    /// The pose's, among those that act.
    pub index: u16,
    pub grid: &'a Grid,
    pub stage: &'a Stage,
    pub collider: &'a Collider<'a>,
    pub space: &'a Space,
}

impl Upkeep<'_> {
    pub fn run(&self, acting: &mut Acting, particles: &mut Particles) -> Result<(), SolveError> {
        let mut excess = self.excess(particles);
        self.balance(acting, particles, &mut excess)?;
        particles.motions.par_iter_mut().zip(&mut particles.tags).with_min_len(GRAIN).for_each(|(motion, tag)| {
            if self.has(tag) {
                let (at, firmness) = (motion.position, firmness(self.stride, motion.position));
                let shifted = at - SHIFTING * slope(|at| excess.at(widen(at)), at);
                self.collider.carry(motion, tag, at.lerp(self.within(shifted), firmness));
            }
        });
        Ok(())
    }

    fn region(&self) -> &Region {
        &self.stride.regions[1]
    }

    #[inline]
    fn has(&self, tag: &Tag) -> bool {
        matches!(tag.state, ParticleState::Posed { .. }) && tag.holder == self.index
    }

    /// The nearest place that is inside the surface.
    #[inline]
    fn within(&self, at: Vec2) -> Vec2 {
        let out = self.region().distance(at) + INSET * self.space.spacing;
        if out > 0.0 { at - out * slope(|at| self.region().distance(at), at).clamp_length_max(1.0) } else { at }
    }

    /// At the middle of each cell: the density, less what it should be. Where the pose has no hold it is 0.
    fn excess(&self, particles: &Particles) -> Field {
        let (region, space) = (self.region(), self.space);
        let [low, high] = region.bounds();
        let (bounds, area) = ([low - 1.0, high + 1.0], space.spacing * space.spacing);
        let mut excess = Field::filled(Lattice::covering(rect(bounds), 1.0), 0.0);
        for (motion, tag) in particles.motions.iter().zip(&particles.tags) {
            if is_within(bounds, motion.position) && tag.state.is_on_grid() {
                excess.deposit(widen(motion.position), area);
            }
        }
        for (node, excess) in excess.lattice.nodes().map(narrow).zip(&mut excess.values) {
            let is_held = region.hold(node) > 0.0 && region.distance(node) < 1.0 && space.contains(node);
            let room = self.grid.walls.open_fraction[space.cell_at(node)];
            *excess = if is_held && room > 0.5 { *excess - room * coverage(region.distance(node)) } else { 0.0 };
        }
        excess
    }

    /// Makes and removes particles by diffusing the error along the rows (Floyd and Steinberg 1976), so that on the
    /// whole none is left.
    fn balance(&self, acting: &mut Acting, particles: &mut Particles, excess: &mut Field) -> Result<(), SolveError> {
        let Self { stride, stage, space, .. } = *self;
        let (lattice, area) = (excess.lattice, space.spacing * space.spacing);
        let (mut owed, mut doomed, mut births) = (0.0, vec![0_u8; excess.values.len()], Vec::new());
        for (index, node) in lattice.nodes().map(narrow).enumerate() {
            let lack = -excess.values[index] * MENDED * stride.strength / area;
            owed += lack;
            while owed >= 1.0 && lack > 0.0 {
                let key = random::mix(random::mix(acting.key, stage.time.to_bits()), births.len() as u64);
                births.push(self.within(node + 0.45 * Vec2::new(random::signed(key, 0), random::signed(key, 1))));
                owed -= 1.0;
            }
            while owed <= -1.0 && lack < 0.0 {
                (doomed[index], owed) = (doomed[index].saturating_add(1), owed + 1.0);
            }
        }
        for (motion, tag) in particles.motions.iter().zip(&mut particles.tags).filter(|(_, tag)| self.has(tag)) {
            let nearest = lattice.corners(widen(motion.position)).into_iter().max_by_key(|corner| corner.1.to_bits());
            if let Some((index, _)) = nearest.filter(|&(index, _)| doomed[index] > 0) {
                (doomed[index], tag.state, acting.made) = (doomed[index] - 1, ParticleState::Gone, acting.made - 1);
                excess.deposit(widen(motion.position), -area);
            }
        }
        emit::make_room(particles, births.len() as f64)?;
        let (maker, before) = (particles.enrol(acting.key), particles.len());
        for at in births.into_iter().filter(|&at| space.contains(at)) {
            let state = ParticleState::Posed { from: at };
            let tag = Tag { liquid: acting.passage.material, holder: self.index, state, ..Tag::default() };
            emit::launch(
                particles,
                maker,
                (Motion::new(at, stride.velocity(at)), tag),
                at,
                self.collider,
                stage.time - AGE,
            );
            excess.deposit(widen(at), area);
        }
        acting.made += (particles.len() - before) as i64;
        Ok(())
    }
}

/// The density that a cell sees from evenly spread liquid, whose flat surface is at a signed `distance` from it.
fn coverage(distance: f32) -> f32 {
    let distance = distance.clamp(-1.0, 1.0);
    0.5 - distance + 0.5 * distance * distance.abs()
}

#[inline]
fn slope(value: impl Fn(Vec2) -> f32, at: Vec2) -> Vec2 {
    Vec2::from(Vec2::AXES.map(|axis| value(at + 0.5 * axis) - value(at - 0.5 * axis)))
}
