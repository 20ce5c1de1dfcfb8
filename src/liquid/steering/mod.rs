//! Strokes and targets take hold of liquid and steer it.

mod carry;
mod dress;
mod feed;
mod gather;
mod gob;
mod trail;

use glam::Vec2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::SolveError;
use super::collide::Collider;
use super::grid::{Grid, WET};
use super::particles::{ParticleState, Particles};
use super::sort::GRAIN;
use crate::stage::Stage;
use crate::stage::guide::Guide;
use crate::stage::space::Space;
use crate::stage::target::TargetSlots;

/// How far outside a strand liquid must lie for its end to be submerged, in cells.
const BESIDE_END: f32 = 2.0;

/// Every piece of a stroke and every target that has been on the stage, in order of appearance.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Holders(Vec<Holder>);

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Holder {
    key: u64,
    element_key: u64,
    /// Its particles, as the last frame ended.
    held: u32,
    /// How far a stroke's flow has run in all. It gives each bit of the strand a label that travels with it.
    flowed: f32,
    /// Whether a stroke's end is under liquid, where there is no air to break up in.
    ends_submerged: bool,
    /// A hash of the slots that a target's particles were paired with, and where it fills from.
    paired: u64,
    fills_from: Vec2,
}

/// A guide with its holder.
#[derive(Clone, Copy)]
struct ActiveStroke<'a> {
    guide: &'a Guide,
    holder: &'a Holder,
    index: u16,
    /// For randomness.
    key: u64,
}

impl Holders {
    /// For each element that holds liquid, its key and how many particles.
    pub fn held(&self) -> Vec<(u64, u32)> {
        let mut held: Vec<(u64, u32)> = Vec::new();
        for holder in self.0.iter().filter(|holder| holder.held > 0) {
            match held.iter_mut().find(|(key, _)| *key == holder.element_key) {
                Some((_, count)) => *count += holder.held,
                None => held.push((holder.element_key, holder.held)),
            }
        }
        held
    }

    fn index(&self, key: u64) -> Option<u16> {
        self.0.iter().position(|holder| holder.key == key).and_then(|index| u16::try_from(index).ok())
    }

    fn strokes<'a>(&'a self, stage: &'a Stage) -> Vec<ActiveStroke<'a>> {
        let stroke = |guide: &'a Guide| {
            let (index, key) = (self.index(guide.key)?, crate::geom::random::mix(stage.seed, guide.key));
            Some(ActiveStroke { guide, holder: &self.0[usize::from(index)], index, key })
        };
        stage.guides.iter().filter_map(stroke).collect()
    }

    /// What each holder has on the stage, if anything.
    fn by_holder<T: Copy>(&self, things: impl Iterator<Item = (u16, T)>) -> Vec<Option<T>> {
        let mut table = vec![None; self.0.len()];
        things.for_each(|(index, thing)| table[usize::from(index)] = Some(thing));
        table
    }

    fn targets<'a>(&self, stage: &'a Stage) -> Vec<Option<&'a TargetSlots>> {
        self.by_holder(stage.targets.iter().filter_map(|target| Some((self.index(target.key)?, target))))
    }

    pub fn begin_frame(&mut self, particles: &mut Particles, stage: &Stage, space: &Space) {
        let guides = stage.guides.iter().map(|guide| (guide.key, guide.element_key));
        for (key, element_key) in guides.chain(stage.targets.iter().map(|target| (target.key, target.key))) {
            if !self.0.iter().any(|holder| holder.key == key) {
                self.0.push(Holder { key, element_key, ..Holder::default() });
            }
        }
        let targets = self.targets(stage);
        for (index, target) in targets.iter().enumerate().filter_map(|(index, target)| Some((index, (*target)?))) {
            gather::recruit(particles, target, (index as u16, &mut self.0[index]), &targets, space);
        }
    }

    pub fn steer(&mut self, particles: &mut Particles, stage: &Stage, space: &Space) {
        if stage.guides.is_empty() && stage.targets.is_empty() && self.0.iter().all(|holder| holder.held == 0) {
            return;
        }
        let (strokes, targets) = (self.strokes(stage), self.targets(stage));
        let stroke_of = self.by_holder(strokes.iter().map(|stroke| (stroke.index, stroke)));
        particles.motions.par_iter_mut().zip(&mut particles.tags).with_min_len(GRAIN).for_each(|(motion, tag)| {
            if matches!(tag.state, ParticleState::Free | ParticleState::Gob { .. }) {
                carry::catch(motion, tag, &strokes);
            }
            match tag.state {
                ParticleState::Strand { .. } => {
                    carry::carry(motion, tag, stroke_of[usize::from(tag.holder)], stage, space)
                }
                ParticleState::Gathered { .. } => {
                    gather::steer(motion, tag, targets[usize::from(tag.holder)], stage, space)
                }
                ParticleState::Free
                | ParticleState::Gob { .. }
                | ParticleState::Posed { .. }
                | ParticleState::Eased { .. }
                | ParticleState::Gone => {}
            }
            if !space.contains(motion.position) {
                tag.leave_grid();
            }
        });
    }

    /// Runs each stroke's flow on through the sub-step, and makes the liquid that fed ones lack.
    pub fn feed(
        &mut self,
        particles: &mut Particles,
        grid: &Grid,
        stage: &Stage,
        collider: &Collider,
        space: &Space,
    ) -> Result<(), SolveError> {
        for guide in &stage.guides {
            let Some(index) = self.index(guide.key) else { continue };
            let (holder, (end, tangent)) = (&mut self.0[usize::from(index)], guide.profile.centreline.frame(f32::MAX));
            holder.flowed += guide.speed * stage.dt;
            let beside = tangent.perp() * (guide.profile.section(f32::MAX).flow_radius + BESIDE_END);
            holder.ends_submerged =
                [end + beside, end - beside].into_iter().all(|at| is_in_free_liquid(grid, space, at));
            if guide.feed && guide.open && guide.strength > 0.0 {
                feed::rows(particles, guide, index, stage, collider, space)?;
            }
        }
        Ok(())
    }

    /// Counts what each holder has, and shapes how strands are drawn. The lives must be in the particles' order.
    pub fn end_frame(&mut self, particles: &mut Particles, grid: &Grid, stage: &Stage, space: &Space, seconds: f32) {
        if self.0.is_empty() {
            return;
        }
        self.0.iter_mut().for_each(|holder| holder.held = 0);
        for tag in particles
            .tags
            .iter()
            .filter(|tag| matches!(tag.state, ParticleState::Strand { .. } | ParticleState::Gathered { .. }))
        {
            self.0[usize::from(tag.holder)].held += 1;
        }
        dress::undress(particles, seconds);
        let strokes = self.strokes(stage);
        trail::note(particles, &self.by_holder(strokes.iter().map(|stroke| (stroke.index, stroke))));
        for stroke in strokes.iter().filter(|stroke| stroke.holder.held > 0) {
            let inlet = stroke.guide.inlet(&stage.obstacles, space);
            dress::strand(particles, stroke, inlet, &|at| is_in_free_liquid(grid, space, at), stage, seconds);
        }
    }
}

fn is_in_free_liquid(grid: &Grid, space: &Space, at: Vec2) -> bool {
    grid.free[space.cell_at(at)] > WET
}
