//! One step of the particles of one class.

use glam::Vec2;

use super::crowd::{self, Routes};
use super::integrate::{self, Phase};
use super::landing::Landing;
use super::offspring::Event;
use super::pairs::Pairs;
use super::particle::{Forcing, Particle, Status};
use super::settings::{Class, EmitterSettings};
use super::solids::{Hit, Solids};
use super::wire::Wires;
use super::{clump, contact, flock, splash, steer};
use crate::gas::air::Air;
use crate::interrupt::Interrupt;
use crate::scene::Scene;
use crate::scene::kinds::particles::{Born, Dies};
use crate::sketch::current::Current;
use crate::stage::Stage;
use crate::stage::forces::ForceField;
use crate::stage::space::{Space, narrow, widen};

/// The rate at which liquid brings a particle that it fully carries to its own velocity, each second.
pub const CARRYING: f32 = 24.0;
/// The same for gas, from this density up.
const WAFTING: f32 = 12.0;
const THICK_GAS: f32 = 0.25;
/// Too few steps can make a speed grow without end. It is held to this, in px/s.
const TOP_SPEED: f32 = 1e5;
/// The seconds for which a newborn is safe from the air or the liquid that it was born beside.
const GRACE: f32 = 0.15;
/// A particle counts as wholly under liquid from a fill of 1 / this.
const SUBMERSION: f32 = 1.5;
/// It is in air below the first submersion, and in liquid above the second.
const IN_AIR: f32 = 0.4;
const IN_LIQUID: f32 = 0.9;
/// A slower meeting with a solid, in px/s, is only resting on it.
const RESTING_SPEED: f32 = 1.0;

/// All that the step's particles meet.
pub struct ParticleStep<'a> {
    pub class: Class,
    pub scene: &'a Scene,
    pub emitters: &'a [EmitterSettings<'a>],
    pub stage: &'a Stage,
    pub space: &'a Space,
    pub solids: &'a Solids<'a>,
    pub fields: &'a [ForceField],
    pub current: Option<&'a Current>,
    pub air: &'a Air,
    pub routes: Option<&'a Routes>,
    pub wires: Option<Wires>,
    pub interrupt: &'a Interrupt<'a>,
}

/// What has befallen the particles in one step.
#[derive(Default)]
pub struct Outcome {
    pub events: Vec<Event>,
    pub landings: Vec<Landing>,
}

impl ParticleStep<'_> {
    /// Moves `particles`, which are all of their class unless it is free.
    pub fn take(&self, particles: &mut [Particle], pairs: &mut Pairs) -> Outcome {
        let forcings = self.decide(particles);
        self.launch(particles, &forcings, pairs);
        let before: Vec<Phase> = particles.iter().map(|particle| particle.phase).collect();
        let hits = match &self.wires {
            Some(wires) => self.slide(particles, &forcings, wires),
            None => self.fly(particles, &before, &forcings, pairs),
        };
        self.collide(particles);
        self.age(particles, &before, &forcings, &hits)
    }

    pub fn gravity(&self) -> Vec2 {
        self.stage.gravity * self.space.cell as f32
    }

    /// The liquid's velocity, and how far under it a place is, from 0 to 1.
    pub fn liquid_at(&self, at: Vec2) -> (Vec2, f32) {
        let (velocity, fill) = self.current.map_or_else(Default::default, |it| it.at(self.space.point(widen(at))));
        (velocity * self.space.cell as f32, (SUBMERSION * fill).min(1.0))
    }

    /// A particle's own drag is towards the air that gas stirs. In the gas itself, even one with no drag is carried.
    fn blow(&self, at: Vec2, forcing: &mut Forcing) {
        let ((draught, density), cell) = (self.air.draught(self.space.point(widen(at))), self.space.cell as f32);
        forcing.push += draught * (cell * forcing.drag);
        forcing.towards((self.air.wind() + draught) * cell, WAFTING * (density / THICK_GAS).min(1.0));
    }

    fn decide(&self, particles: &mut [Particle]) -> Vec<Forcing> {
        let (gravity, is_steered) = (self.gravity(), !self.stage.guides.is_empty() && self.class != Class::Beads);
        let own_forcing = |particle: &mut Particle| {
            let settings = particle.settings(self.emitters);
            let (mut forcing, mut weight) = (Forcing { push: Vec2::ZERO, drag: settings.air_drag }, settings.heaviness);
            if is_steered && settings.steered > 0.0 {
                weight *= 1.0 - steer::steer(particle, settings.steered, self.stage, self.space);
            }
            if !self.air.is_still() {
                self.blow(particle.phase.position, &mut forcing);
            }
            if settings.carried + settings.buoyancy > 0.0 {
                let (flow, wet) = self.liquid_at(particle.phase.position);
                forcing.towards(flow, CARRYING * settings.carried * wet);
                weight -= settings.buoyancy * wet;
            }
            Forcing { push: forcing.push + gravity * weight, ..forcing }
        };
        let mut forcings: Vec<Forcing> = particles.iter_mut().map(own_forcing).collect();
        match (self.class, self.routes) {
            (Class::Clump, _) => clump::settle(particles, self.emitters, &mut forcings, self.stage.dt, self.interrupt),
            (Class::Flock, _) => {
                flock::add_forcings(particles, self.emitters, self.solids, &mut forcings, self.interrupt)
            }
            (Class::Crowd, Some(routes)) => crowd::add_forcings(self, particles, routes, &mut forcings),
            _ => {}
        }
        forcings
    }

    #[inline]
    fn acceleration(&self, particle: &Particle, forcing: &Forcing, phase: Phase) -> Vec2 {
        let fields = self.fields.iter().filter(|field| field.acts_on(particle.settings(self.emitters).group));
        fields.fold(forcing.push - phase.velocity * forcing.drag, |sum, field| {
            sum + field.acceleration(phase.position, phase.velocity, self.space)
        })
    }

    fn accelerations(
        &self,
        particles: &[Particle],
        forcings: &[Forcing],
        state: &[Phase],
        pairs: &mut Pairs,
    ) -> Vec<Vec2> {
        // With no force left, every integrator is done at once.
        if self.interrupt.poll() {
            return vec![Vec2::ZERO; state.len()];
        }
        let own = particles
            .iter()
            .zip(forcings)
            .zip(state)
            .map(|((particle, forcing), &phase)| self.acceleration(particle, forcing, phase));
        let mut sums: Vec<Vec2> = own.collect();
        let pulls = pairs.pulls(self, particles, state);
        sums.iter_mut().zip(pulls).for_each(|(sum, pull)| *sum += pull.acceleration);
        sums
    }

    /// Gives newborns that orbit the speed that balances whatever pulls them inwards.
    fn launch(&self, particles: &mut [Particle], forcings: &[Forcing], pairs: &mut Pairs) {
        let is_launched =
            |particle: &Particle| particle.status == Status::Newborn && particle.settings(self.emitters).orbit != 0.0;
        if !particles.iter().any(is_launched) {
            return;
        }
        let at_rest: Vec<Phase> =
            particles.iter().map(|particle| Phase { velocity: Vec2::ZERO, ..particle.phase }).collect();
        let pulls = self.accelerations(particles, forcings, &at_rest, pairs);
        for (particle, pull) in particles.iter_mut().zip(pulls).filter(|(particle, _)| is_launched(particle)) {
            let settings = particle.settings(self.emitters);
            let arm = particle.phase.position - settings.centre;
            particle.phase.velocity +=
                arm.perp().normalize_or_zero() * (settings.orbit * (-pull.dot(arm)).max(0.0).sqrt());
            particle.facing = particle.phase.velocity.normalize_or(particle.facing);
        }
    }

    fn fly(
        &self,
        particles: &mut [Particle],
        before: &[Phase],
        forcings: &[Forcing],
        pairs: &mut Pairs,
    ) -> Vec<Option<Hit>> {
        let (integrator, dt) = (self.scene.world.particles.integrator, self.stage.dt);
        let after =
            integrate::step(integrator, before, dt, &mut |state| self.accelerations(particles, forcings, state, pairs));
        let land = |(particle, (&before, after)): (&mut Particle, (&Phase, Phase))| {
            let settings = particle.settings(self.emitters);
            particle.phase = if is_within_top_speed(before, after, dt) { after } else { limited(before, after, dt) };
            // Solids are not known out of range, so one that comes back may find itself inside one.
            let is_new = particle.status == Status::Newborn;
            let is_buried = |at: Vec2| self.solids.distance(at) < 0.0;
            let is_misplaced = match self.solids.is_in_range(before.position) {
                true => is_new && is_buried(before.position),
                false => is_buried(particle.phase.position),
            };
            if settings.emitter.solid && (is_misplaced || is_new && self.solids.overshoots(before, settings)) {
                particle.status = Status::Gone;
            }
            settings.emitter.solid.then(|| self.solids.meet(particle, settings, before)).flatten()
        };
        particles.iter_mut().zip(before.iter().zip(after)).map(land).collect()
    }

    fn slide(&self, particles: &mut [Particle], forcings: &[Forcing], wires: &Wires) -> Vec<Option<Hit>> {
        let (integrator, dt) = (self.scene.world.particles.integrator, self.stage.dt);
        let slide = |(particle, forcing): (&mut Particle, &Forcing)| {
            let wire = wires.of(particle)?;
            let push = |reduced: Phase| {
                let (phase, tangent) = wire.expand(reduced);
                (self.acceleration(particle, forcing, phase), tangent)
            };
            let mut accelerations = |state: &[Phase]| {
                let (push, tangent) = push(state[0]);
                vec![Vec2::X * push.dot(tangent)]
            };
            let before = wire.reduce(particle);
            let after = limited(before, integrate::step(integrator, &[before], dt, &mut accelerations)[0], dt);
            let push = push(after).0;
            wire.land(particle, after, particle.settings(self.emitters), push, dt)
        };
        particles
            .iter_mut()
            .zip(forcings)
            .enumerate()
            .take_while(|(index, _)| !self.interrupt.poll_at(*index))
            .map(|(_, it)| slide(it))
            .collect()
    }

    fn collide(&self, particles: &mut [Particle]) {
        if !self.emitters.iter().any(|settings| settings.class == self.class && settings.emitter.collide) {
            return;
        }
        contact::collide(particles, self.emitters, self.stage.dt, self.interrupt, |particle, from| {
            let settings = particle.settings(self.emitters);
            match self.wires.as_ref().and_then(|wires| wires.of(particle)) {
                Some(wire) => wire.confine(particle, from),
                None if settings.emitter.solid => self.solids.confine(particle, settings, from),
                None => {}
            }
        });
    }

    /// Whether a particle is out of range for good. Weight brings it back from any height. A pull that fades with the
    /// square of the distance does so if the particle is under the speed of escape: v² < 2 · a · r.
    fn has_escaped(&self, particle: &Particle, before: Phase, forcing: &Forcing) -> bool {
        if self.solids.is_in_range(particle.phase.position) {
            return false;
        }
        let (settings, Phase { position, velocity }) = (particle.settings(self.emitters), particle.phase);
        let pull = match self.class {
            Class::Gravity => (velocity - before.velocity) / self.stage.dt + velocity * forcing.drag,
            _ => self.acceleration(particle, forcing, Phase { position, velocity: Vec2::ZERO }),
        };
        let inward = narrow(self.scene.canvas.bounds().center()) - position;
        let weight = self.gravity() * settings.heaviness;
        let is_bound = velocity.length_squared() < 2.0 * (pull - weight).dot(inward);
        let is_steered = particle.holder != 0 && !self.stage.guides.is_empty();
        let acceleration = if is_bound || is_steered { inward } else { weight };
        self.solids.has_escaped(particle.phase, acceleration)
    }

    fn age(&self, particles: &mut [Particle], before: &[Phase], forcings: &[Forcing], hits: &[Option<Hit>]) -> Outcome {
        let (mut events, mut landings) = (Vec::new(), Vec::new());
        for ((particle, forcing), (&before, &hit)) in particles.iter_mut().zip(forcings).zip(before.iter().zip(hits)) {
            let (settings, at) = (particle.settings(self.emitters), particle.phase.position);
            if particle.status == Status::Gone
                || self.solids.is_sunk(before.position, at)
                || self.has_escaped(particle, before, forcing)
            {
                particle.status = Status::Gone;
                continue;
            }
            particle.age += self.stage.dt;
            let entry = settings.splashes.then(|| splash::entry(self, before.position, particle.phase)).flatten();
            if let Some((surface, hit)) = entry {
                let on_surface = Particle { phase: Phase { position: surface, ..particle.phase }, ..*particle };
                events.extend(Event::of(&on_surface, settings, Born::Impact, hit.normal, hit.speed));
                landings.extend(Landing::of(&on_surface, settings, hit, true));
                if settings.emitter.dies == Dies::OnImpact {
                    *particle = on_surface;
                }
            }
            // Merely lying on a solid is no impact, and nor is sinking to the bottom of a pool.
            let is_dry =
                |hit: &Hit| entry.is_none() && !splash::is_under(self, at + hit.normal * self.space.cell as f32);
            let impact = hit.filter(|hit| hit.speed > RESTING_SPEED).filter(is_dry);
            events.extend(impact.and_then(|hit| Event::of(particle, settings, Born::Impact, hit.normal, hit.speed)));
            landings.extend(impact.and_then(|hit| Landing::of(particle, settings, hit, false)));
            let is_dead = particle.age >= particle.life
                || match settings.emitter.dies {
                    Dies::OfAge => false,
                    Dies::OnImpact => hit.is_some() || entry.is_some(),
                    Dies::InAir => particle.age > GRACE && self.liquid_at(at).1 < IN_AIR,
                    Dies::InLiquid => particle.age > GRACE && self.liquid_at(at).1 > IN_LIQUID,
                    Dies::AtGoal => crowd::has_arrived(at, self.fields, settings),
                };
            particle.status = if is_dead { Status::Gone } else { Status::Living };
            if is_dead {
                events.extend(Event::of(particle, settings, Born::Death, Vec2::ZERO, f32::INFINITY));
            }
        }
        Outcome { events, landings }
    }

    /// Flies a newborn on for as long as it has lived, so that a stream is even and not a string of puffs.
    pub fn catch_up(&self, particle: &mut Particle) {
        let (settings, phase) = (particle.settings(self.emitters), &mut particle.phase);
        let fall = self.gravity() * (settings.heaviness * particle.age);
        let way = (phase.velocity + 0.5 * fall) * particle.age;
        if self.class != Class::Beads && (!settings.emitter.solid || self.solids.is_open(phase.position, way)) {
            *phase = Phase { position: phase.position + way, velocity: phase.velocity + fall };
        }
    }
}

#[inline]
fn is_within_top_speed(before: Phase, after: Phase, dt: f32) -> bool {
    after.velocity.length_squared() + before.position.distance_squared(after.position) / (dt * dt)
        < TOP_SPEED * TOP_SPEED
}

fn limited(before: Phase, after: Phase, dt: f32) -> Phase {
    let limit =
        |vector: Vec2, most: f32| if vector.length() <= most { vector } else { vector.normalize_or_zero() * most };
    let position = before.position + limit(after.position - before.position, TOP_SPEED * dt);
    Phase { position, velocity: limit(after.velocity, TOP_SPEED) }
}
