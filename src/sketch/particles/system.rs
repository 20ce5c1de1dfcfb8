//! The particles of one class, taken through a frame.

use glam::Vec2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::birth::Spawner;
use super::crowd::Routes;
use super::landing::Landing;
use super::offspring::Event;
use super::pairs::Pairs;
use super::particle::{Particle, Status};
use super::record::Energy;
use super::settings::{Class, EmitterSettings};
use super::solids::Solids;
use super::step::{CARRYING, Outcome, ParticleStep};
use super::wire::Wires;
use super::{clump, steer};
use crate::evaluated::Evaluated;
use crate::scene::Frame;
use crate::scene::kinds::particles::Stepping;
use crate::sketch::Surroundings;
use crate::sketch::current::Current;
use crate::stage::forces::ForceField;

/// Steps a second: the fewest, those that keep a pile from sagging, and the most that are taken to catch fast contacts.
const LEAST_RATE: f32 = 96.0;
const PILE_RATE: f32 = 384.0;
const CONTACT_RATE: f32 = 480.0;
/// The most that are taken for any reason, unless the scene sets a number.
const TOP_RATE: f32 = 2400.0;
/// Free particles go through a step in runs this long, which fit the cache and don't depend on the thread count.
const RUN: usize = 512;
/// Below about this speed, in px/s, a particle is slow to turn to the way that it goes.
const TURNING_SPEED: f32 = 12.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ParticleSystem {
    /// From the oldest to the youngest.
    #[serde(rename = "motes")]
    pub particles: Vec<Particle>,
    pub energy: Energy,
    /// The keys of the strokes that carry any of them.
    pub holding: Vec<u64>,
    /// Those of the last frame.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub landings: Vec<Landing>,
}

impl ParticleSystem {
    /// Returns the frame's deaths and impacts.
    pub fn advance(
        &mut self,
        class: Class,
        emitters: &[EmitterSettings],
        around: &mut Surroundings,
        current: Option<&Current>,
        spawner: &mut Spawner,
    ) -> Result<Vec<Event>, String> {
        let (scene, frame, interrupt) = (spawner.scene, spawner.frame, around.interrupt);
        self.landings.clear();
        let mut streams = Vec::new();
        for settings in emitters.iter().filter(|settings| settings.class == class && settings.element.is_active(frame))
        {
            if spawner.bursts_again(settings) {
                spawner.burst(settings, &mut self.particles)?;
            }
            let rate = &settings.emitter.per_second;
            if settings.emitter.born.is_in_place() && (!rate.is_still(frame) || rate.within(frame, 0.0) > 0.0) {
                streams.push((settings, spawner.place(settings)));
            }
        }
        if self.particles.is_empty() && streams.is_empty() {
            *self = Self::default();
            return Ok(Vec::new());
        }

        let (mut events, mut pairs, mut routes) = (Vec::new(), Pairs::default(), None);
        let steps = self.steps(class, emitters, scene, frame);
        for index in 0..steps {
            let span = [index, index + 1].map(|index| f64::from(index) / f64::from(steps));
            let (mut stage, space) = (around.evaluator.stage(frame, span, &self.holding), &around.evaluator.space);
            stage.obstacles.moving.extend(around.floats.iter().map(|float| float.part(span)));
            let (solids, fields) =
                (&Solids::new(&stage, space, scene), &ForceField::all(scene, frame, 0.5 * (span[0] + span[1])));
            let routes = (class == Class::Crowd)
                .then(|| &*routes.get_or_insert_with(|| Routes::new(emitters, fields, solids, scene, frame)));
            let wires = (class == Class::Beads).then(|| Wires::new(emitters, frame, span, stage.dt));
            let step = ParticleStep {
                class,
                scene,
                emitters,
                stage: &stage,
                space,
                solids,
                fields,
                current,
                air: around.air,
                routes,
                wires,
                interrupt,
            };
            for Outcome { events: new, landings } in self.take(&step, &mut pairs, spawner) {
                let age = (1.0 - span[1]) / scene.canvas.fps;
                events.extend(new);
                self.landings.extend(landings.into_iter().map(|landing| Landing { age, ..landing }));
            }
            if interrupt.poll() {
                return Ok(Vec::new());
            }
            for (settings, place) in &streams {
                let mut young = spawner.stream(settings, place, span)?;
                young.iter_mut().for_each(|particle| step.catch_up(particle));
                self.particles.append(&mut young);
            }
            if index + 1 == steps {
                let carrying = stage
                    .guides
                    .iter()
                    .filter(|&it| self.particles.iter().any(|particle| particle.holder == steer::tag(it)));
                self.holding = carrying.map(|guide| guide.element_key).collect();
                self.energy = Energy::of(&self.particles, &step, &mut pairs);
            }
        }
        self.turn(emitters, routes.as_ref(), scene.canvas.fps as f32);
        Ok(events)
    }

    fn take(&mut self, step: &ParticleStep, pairs: &mut Pairs, spawner: &mut Spawner) -> Vec<Outcome> {
        let take = |particles: &mut [Particle], pairs: &mut Pairs| {
            if step.interrupt.poll() {
                return (Outcome::default(), 0);
            }
            (step.take(particles, pairs), particles.iter().filter(|particle| particle.status == Status::Gone).count())
        };
        let runs: Vec<(Outcome, usize)> = match step.class {
            Class::Free => self.particles.par_chunks_mut(RUN).map(|run| take(run, &mut Pairs::default())).collect(),
            _ => vec![take(&mut self.particles, pairs)],
        };
        let gone: usize = runs.iter().map(|run| run.1).sum();
        if gone > 0 {
            self.particles.retain(|particle| particle.status != Status::Gone);
            spawner.living -= gone;
        }
        runs.into_iter().map(|run| run.0).collect()
    }

    fn steps(&self, class: Class, emitters: &[EmitterSettings], scene: &Evaluated, frame: Frame) -> u32 {
        scene.world.particles.steps.unwrap_or_else(|| {
            let fields: f32 = ForceField::all(scene, frame, 0.5).iter().map(ForceField::steps_needed).sum();
            let drags = emitters.iter().filter(|it| it.class == class).map(|it| it.air_drag + CARRYING * it.carried);
            let mut rate = LEAST_RATE.max(fields + drags.fold(0.0, f32::max));
            for particle in self.particles.iter().take_while(|_| class != Class::Free) {
                let settings = particle.settings(emitters);
                rate = rate.max(clump::steps_needed(settings.behaviour.cling, particle.radius));
                if settings.emitter.collide {
                    let least = if settings.heaviness == 0.0 { LEAST_RATE } else { PILE_RATE };
                    rate =
                        rate.max((2.0 * particle.phase.velocity.length() / particle.radius).clamp(least, CONTACT_RATE));
                }
            }
            ((f64::from(rate.min(TOP_RATE)) / scene.canvas.fps).ceil() as u32).clamp(1, Stepping::MAX_STEPS)
        })
    }

    fn turn(&mut self, emitters: &[EmitterSettings], routes: Option<&Routes>, fps: f32) {
        self.particles.par_iter_mut().with_min_len(8 * RUN).for_each(|particle| {
            // A walker who is jostled doesn't spin round, and one who is held up still looks the way to go.
            let settings = particle.settings(emitters);
            let (cruise, heading) = routes.map_or((0.0, Vec2::ZERO), |it| {
                (settings.behaviour.cruise, it.heading(settings, particle.phase.position))
            });
            let inertia = (TURNING_SPEED + 2.0 * cruise) * fps / 24.0;
            let facing = (particle.facing * inertia + heading * (0.5 * cruise) + particle.phase.velocity)
                .normalize_or(particle.facing);
            (particle.turn, particle.facing) = (particle.facing.perp_dot(facing) * fps, facing);
        });
    }
}
