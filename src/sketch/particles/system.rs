//! The particles of one class, taken through a frame.

use glam::Vec2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::birth::Nursery;
use super::breed::{Breed, Class};
use super::crowd::Routes;
use super::forces::Field;
use super::mote::{Mote, Status};
use super::offspring::Event;
use super::pairs::Pairs;
use super::record::Energy;
use super::solids::Solids;
use super::step::{CARRYING, Step};
use super::wire::Wires;
use super::{clump, steer};
use crate::evaluated::Evaluated;
use crate::scene::Frame;
use crate::scene::kinds::particles::Stepping;
use crate::sketch::Surroundings;
use crate::sketch::current::Current;

/// Steps a second: the fewest, those that keep a pile from sagging, and the most that are taken to catch fast contacts.
const LEAST_RATE: f32 = 96.0;
const PILE_RATE: f32 = 384.0;
const CONTACT_RATE: f32 = 480.0;
/// The most that are taken for any reason, unless the scene sets a number.
const TOP_RATE: f32 = 2400.0;
/// Free particles go through a step in runs this long, which fit the cache and don't depend on the thread count.
const RUN: usize = 512;
/// Below about this speed, in px/s, a particle is slow to turn to the way that it goes.
const DAWDLE: f32 = 12.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct System {
    /// From the oldest to the youngest.
    pub motes: Vec<Mote>,
    pub energy: Energy,
    /// The keys of the strokes that carry any of them.
    pub holding: Vec<u64>,
}

impl System {
    /// Returns the frame's deaths and impacts.
    pub fn advance(
        &mut self,
        class: Class,
        breeds: &[Breed],
        around: &mut Surroundings,
        current: Option<&Current>,
        nursery: &mut Nursery,
    ) -> Result<Vec<Event>, String> {
        let (scene, frame, interrupt) = (nursery.scene, nursery.frame, around.interrupt);
        let mut streams = Vec::new();
        for breed in breeds.iter().filter(|breed| breed.class == class && breed.element.is_active(frame)) {
            if nursery.bursts_again(breed) {
                nursery.burst(breed, &mut self.motes)?;
            }
            let rate = &breed.emitter.per_second;
            if breed.emitter.born.is_in_place() && (!rate.is_still(frame) || rate.within(frame, 0.0) > 0.0) {
                streams.push((breed, nursery.place(breed)));
            }
        }
        if self.motes.is_empty() && streams.is_empty() {
            *self = Self::default();
            return Ok(Vec::new());
        }

        let (mut events, mut pairs, mut routes) = (Vec::new(), Pairs::default(), None);
        let steps = self.steps(class, breeds, scene, frame);
        for index in 0..steps {
            let shares = [index, index + 1].map(|index| f64::from(index) / f64::from(steps));
            let (mut stage, space) = (around.poser.stage(frame, shares, &self.holding), &around.poser.space);
            stage.obstacles.moving.extend(around.floats.iter().map(|float| float.part(shares)));
            let (solids, fields) =
                (&Solids::new(&stage, space, scene), &Field::all(scene, frame, 0.5 * (shares[0] + shares[1])));
            let routes = (class == Class::Crowd)
                .then(|| &*routes.get_or_insert_with(|| Routes::new(breeds, fields, solids, scene, frame)));
            let wires = (class == Class::Beads).then(|| Wires::new(breeds, frame, shares, stage.dt));
            let step =
                Step { class, scene, breeds, stage: &stage, space, solids, fields, current, routes, wires, interrupt };
            events.extend(self.take(&step, &mut pairs, nursery));
            if interrupt.poll() {
                return Ok(Vec::new());
            }
            for (breed, place) in &streams {
                let mut young = nursery.stream(breed, place, shares)?;
                young.iter_mut().for_each(|mote| step.catch_up(mote));
                self.motes.append(&mut young);
            }
            if index + 1 == steps {
                let carrying =
                    stage.guides.iter().filter(|&it| self.motes.iter().any(|mote| mote.holder == steer::tag(it)));
                self.holding = carrying.map(|guide| guide.element_key).collect();
                self.energy = Energy::of(&self.motes, &step, &mut pairs);
            }
        }
        self.turn(breeds, routes.as_ref(), scene.canvas.fps as f32);
        Ok(events)
    }

    fn take(&mut self, step: &Step, pairs: &mut Pairs, nursery: &mut Nursery) -> Vec<Event> {
        let take = |motes: &mut [Mote], pairs: &mut Pairs| {
            if step.interrupt.poll() {
                return (Vec::new(), 0);
            }
            (step.take(motes, pairs), motes.iter().filter(|mote| mote.status == Status::Gone).count())
        };
        let runs: Vec<(Vec<Event>, usize)> = match step.class {
            Class::Free => self.motes.par_chunks_mut(RUN).map(|run| take(run, &mut Pairs::default())).collect(),
            _ => vec![take(&mut self.motes, pairs)],
        };
        let gone: usize = runs.iter().map(|run| run.1).sum();
        if gone > 0 {
            self.motes.retain(|mote| mote.status != Status::Gone);
            nursery.living -= gone;
        }
        runs.into_iter().flat_map(|run| run.0).collect()
    }

    fn steps(&self, class: Class, breeds: &[Breed], scene: &Evaluated, frame: Frame) -> u32 {
        scene.world.particles.steps.unwrap_or_else(|| {
            let fields: f32 = Field::all(scene, frame, 0.5).iter().map(Field::steps_needed).sum();
            let drags = breeds.iter().filter(|it| it.class == class).map(|it| it.air_drag + CARRYING * it.carried);
            let mut rate = LEAST_RATE.max(fields + drags.fold(0.0, f32::max));
            for mote in self.motes.iter().take_while(|_| class != Class::Free) {
                let breed = mote.breed(breeds);
                rate = rate.max(clump::steps_needed(breed.ways.cling, mote.radius));
                if breed.emitter.collide {
                    let least = if breed.heaviness == 0.0 { LEAST_RATE } else { PILE_RATE };
                    rate = rate.max((2.0 * mote.phase.velocity.length() / mote.radius).clamp(least, CONTACT_RATE));
                }
            }
            ((f64::from(rate.min(TOP_RATE)) / scene.canvas.fps).ceil() as u32).clamp(1, Stepping::MAX_STEPS)
        })
    }

    fn turn(&mut self, breeds: &[Breed], routes: Option<&Routes>, fps: f32) {
        self.motes.par_iter_mut().with_min_len(8 * RUN).for_each(|mote| {
            // A walker who is jostled doesn't spin round, and one who is held up still looks the way to go.
            let breed = mote.breed(breeds);
            let (purpose, heading) =
                routes.map_or((0.0, Vec2::ZERO), |it| (breed.ways.cruise, it.heading(breed, mote.phase.position)));
            let habit = (DAWDLE + 2.0 * purpose) * fps / 24.0;
            let facing =
                (mote.facing * habit + heading * (0.5 * purpose) + mote.phase.velocity).normalize_or(mote.facing);
            (mote.turn, mote.facing) = (mote.facing.perp_dot(facing) * fps, facing);
        });
    }
}
