//! Completes each record from the one before it and the scene's solids. It never sees the solvers, so frozen frames
//! that lack its work can be given it as they are read.

use std::sync::Arc;

use super::flow::{Flow, lattice_round};
use super::scale::Scale;
use super::solids::SolidPoser;
use super::{Impact, choice, history, landings, strikes, surges};
use crate::geom::random;
use crate::scene::{Frame, Scene};
use crate::take::record::Record;

/// It keeps only what it could work out again, so a take can be resumed with a new one.
pub struct Finder {
    scene: Arc<Scene>,
    solids: SolidPoser,
    /// That of the record that it last completed.
    flow: Option<(Frame, Flow)>,
}

impl Finder {
    pub fn new(scene: Arc<Scene>) -> Self {
        Self { solids: SolidPoser::new(scene.clone()), scene, flow: None }
    }

    /// Gives `now` its impacts, and its particles their history. `before` is the record of the frame before, or an
    /// empty one of the same frame where the take begins.
    pub fn complete(&mut self, before: &Record, now: &mut Record) {
        let frame = self.scene.canvas.fps.recip();
        let older = before.impacts.iter().map(|impact| Impact { age: impact.age + frame, ..*impact });
        now.impacts = older.filter(|impact| impact.age < Impact::LONGEST_LIFE).collect();
        if !now.liquid.particles.is_empty() {
            self.follow_liquid(before, now);
        }
        let landings = landings::find(now, &self.scene);
        now.impacts.extend(landings);
    }

    fn follow_liquid(&mut self, before: &Record, now: &mut Record) {
        let (scale, solids) = (Scale::of(&self.scene, now.frame), self.solids.between(before, now));
        let key = random::mix(self.scene.world.seed, now.frame as u64);
        let kept = self.flow.take().filter(|(frame, _)| *frame == before.frame).map(|(_, flow)| flow);
        let earlier = kept.unwrap_or_else(|| {
            let (particles, scale) = (&before.liquid.particles, Scale::of(&self.scene, before.frame));
            Flow::of(particles, lattice_round(particles.iter().map(|one| one.position.into()), &scale), &scale)
        });
        choice::admit(strikes::find(&earlier, &solids, &scale), &mut now.impacts, key, &solids, &scale);

        let (was, particles) = (&before.liquid.particles, &mut now.liquid.particles);
        let lattice = history::update(was, particles, &now.impacts, &solids, &scale);
        let flow = Flow::of(particles, lattice, &scale);
        choice::admit(surges::find(&flow, &solids, &scale), &mut now.impacts, !key, &solids, &scale);
        self.flow = Some((now.frame, flow));
    }
}
