//! Completes each record from the one before it and the scene's solids. It never sees the solvers, so frozen frames
//! that lack its work can be given it as they are read.

use std::sync::Arc;

use super::flow::{Flow, lattice_round};
use super::history::Earlier;
use super::ids::{self, IdTable};
use super::riding::Ride;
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
    /// Those of the record that it last completed.
    kept: Option<(Frame, Flow, IdTable)>,
}

impl Finder {
    pub fn new(scene: Arc<Scene>) -> Self {
        Self { solids: SolidPoser::new(scene.clone()), scene, kept: None }
    }

    /// Gives `now` its impacts, and its particles their history. `before` is the record of the frame before, or an
    /// empty one of the same frame where the take begins.
    pub fn complete(&mut self, before: &Record, now: &mut Record) {
        let frame = self.scene.canvas.fps.recip();
        let older = before.impacts.iter().map(|impact| Impact { age: impact.age + frame, ..*impact });
        now.impacts = older.filter(|impact| impact.age < Impact::LONGEST_LIFE).collect();
        if !now.liquid.particles.is_empty() || now.impacts.iter().any(|impact| impact.depth == 0.0) {
            let solids = self.solids.between([before.frame, now.frame], [&before.floats, &now.floats]);
            let ride = Ride { solids, scale: Scale::of(&self.scene, now.frame) };
            now.impacts.iter_mut().for_each(|impact| ride.carry(impact));
            if !now.liquid.particles.is_empty() {
                self.follow_liquid(before, now, &ride);
            }
        }
        let landings = landings::find(now, &self.scene);
        now.impacts.extend(landings);
    }

    fn follow_liquid(&mut self, before: &Record, now: &mut Record, ride @ Ride { solids, scale }: &Ride) {
        let (was, key) = (&before.liquid.particles, random::mix(self.scene.world.seed, now.frame as u64));
        let kept = self.kept.take().filter(|kept| kept.0 == before.frame).map(|(_, flow, ids)| (flow, ids));
        let (flow, ids) = kept.unwrap_or_else(|| {
            let scale = &Scale::of(&self.scene, before.frame);
            let lattice = lattice_round(was.iter().map(|one| one.position.into()), scale);
            (Flow::of(was, lattice, scale), IdTable::new(was.iter().map(ids::hash)))
        });
        let known = now.impacts.len();
        choice::admit(strikes::find(&flow, solids, scale), &mut now.impacts, key, solids, scale);
        now.impacts[known..].iter_mut().for_each(|impact| ride.carry(impact));

        let (earlier, particles) = (Earlier { particles: was, ids: &ids, flow: &flow }, &mut now.liquid.particles);
        let (lattice, ids) = history::update(&earlier, particles, &now.impacts, solids, scale);
        let flow = Flow::of(particles, lattice, scale);
        ride.follow(&mut now.impacts[..known], &flow);
        choice::admit(surges::find(&flow, solids, scale), &mut now.impacts, !key, solids, scale);
        self.kept = Some((now.frame, flow, ids));
    }
}
