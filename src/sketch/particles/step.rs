//! One step of the particles of one class.

use glam::Vec2;

use super::breed::{Breed, Class};
use super::crowd::{self, Routes};
use super::forces::Field;
use super::integrate::{self, Phase};
use super::mote::{Mote, Status, Urge};
use super::offspring::Event;
use super::pairs::Pairs;
use super::solids::{Hit, Solids};
use super::wire::Wires;
use super::{clump, contact, flock, splash, steer};
use crate::interrupt::Interrupt;
use crate::scene::Scene;
use crate::scene::kinds::particles::{Born, Dies};
use crate::sketch::current::Current;
use crate::stage::Stage;
use crate::stage::space::{Space, narrow, widen};

/// The rate at which liquid brings a particle that it fully carries to its own velocity, each second.
pub const CARRYING: f32 = 24.0;
/// Too few steps can make a speed grow without end. It is held to this, in px/s.
const TOP_SPEED: f32 = 1e5;
/// The seconds for which a newborn is safe from the air or the liquid that it was born beside.
const GRACE: f32 = 0.15;

/// All that the step's particles meet.
pub struct Step<'a> {
    pub class: Class,
    pub scene: &'a Scene,
    pub breeds: &'a [Breed<'a>],
    pub stage: &'a Stage,
    pub space: &'a Space,
    pub solids: &'a Solids<'a>,
    pub fields: &'a [Field],
    pub current: Option<&'a Current>,
    pub routes: Option<&'a Routes>,
    pub wires: Option<Wires>,
    pub interrupt: &'a Interrupt<'a>,
}

impl Step<'_> {
    /// Moves `motes`, which are all of their class unless it is free. Returns their deaths and impacts.
    pub fn take(&self, motes: &mut [Mote], pairs: &mut Pairs) -> Vec<Event> {
        let urges = self.decide(motes);
        self.launch(motes, &urges, pairs);
        let before: Vec<Phase> = motes.iter().map(|mote| mote.phase).collect();
        let hits = match &self.wires {
            Some(wires) => self.slide(motes, &urges, wires),
            None => self.fly(motes, &before, &urges, pairs),
        };
        self.collide(motes);
        self.age(motes, &before, &urges, &hits)
    }

    pub fn gravity(&self) -> Vec2 {
        self.stage.gravity * self.space.cell as f32
    }

    /// The liquid's velocity, and how far under it a place is, from 0 to 1.
    pub fn liquid_at(&self, at: Vec2) -> (Vec2, f32) {
        let (velocity, fill) = self.current.map_or_else(Default::default, |it| it.at(self.space.point(widen(at))));
        (velocity * self.space.cell as f32, (1.5 * fill).min(1.0))
    }

    fn decide(&self, motes: &mut [Mote]) -> Vec<Urge> {
        let (gravity, is_steered) = (self.gravity(), !self.stage.guides.is_empty() && self.class != Class::Beads);
        let own_urge = |mote: &mut Mote| {
            let breed = mote.breed(self.breeds);
            let (mut urge, mut weight) = (Urge { push: Vec2::ZERO, drag: breed.air_drag }, breed.heaviness);
            if is_steered && breed.steered > 0.0 {
                weight *= 1.0 - steer::steer(mote, &mut urge, breed.steered, self.stage, self.space);
            }
            if breed.carried + breed.buoyancy > 0.0 {
                let (flow, wet) = self.liquid_at(mote.phase.position);
                urge.towards(flow, CARRYING * breed.carried * wet);
                weight -= breed.buoyancy * wet;
            }
            Urge { push: urge.push + gravity * weight, ..urge }
        };
        let mut urges: Vec<Urge> = motes.iter_mut().map(own_urge).collect();
        match (self.class, self.routes) {
            (Class::Clump, _) => clump::settle(motes, self.breeds, &mut urges, self.stage.dt, self.interrupt),
            (Class::Flock, _) => flock::urge(motes, self.breeds, self.solids, &mut urges, self.interrupt),
            (Class::Crowd, Some(routes)) => crowd::urge(self, motes, routes, &mut urges),
            _ => {}
        }
        urges
    }

    #[inline]
    fn acceleration(&self, mote: &Mote, urge: &Urge, phase: Phase) -> Vec2 {
        let fields = self.fields.iter().filter(|field| field.acts_on(mote.breed(self.breeds).group));
        fields.fold(urge.push - phase.velocity * urge.drag, |sum, field| sum + field.acceleration(phase, self.space))
    }

    fn law(&self, motes: &[Mote], urges: &[Urge], state: &[Phase], pairs: &mut Pairs) -> Vec<Vec2> {
        // With no force left, every integrator is done at once.
        if self.interrupt.poll() {
            return vec![Vec2::ZERO; state.len()];
        }
        let own = motes.iter().zip(urges).zip(state).map(|((mote, urge), &phase)| self.acceleration(mote, urge, phase));
        let mut sums: Vec<Vec2> = own.collect();
        let pulls = pairs.pulls(self, motes, state);
        sums.iter_mut().zip(pulls).for_each(|(sum, pull)| *sum += pull.acceleration);
        sums
    }

    /// Gives newborns that orbit the speed that balances whatever pulls them inwards.
    fn launch(&self, motes: &mut [Mote], urges: &[Urge], pairs: &mut Pairs) {
        let is_launched = |mote: &Mote| mote.status == Status::Newborn && mote.breed(self.breeds).orbit != 0.0;
        if !motes.iter().any(is_launched) {
            return;
        }
        let at_rest: Vec<Phase> = motes.iter().map(|mote| Phase { velocity: Vec2::ZERO, ..mote.phase }).collect();
        let pulls = self.law(motes, urges, &at_rest, pairs);
        for (mote, pull) in motes.iter_mut().zip(pulls).filter(|(mote, _)| is_launched(mote)) {
            let breed = mote.breed(self.breeds);
            let arm = mote.phase.position - breed.centre;
            mote.phase.velocity += arm.perp().normalize_or_zero() * (breed.orbit * (-pull.dot(arm)).max(0.0).sqrt());
            mote.facing = mote.phase.velocity.normalize_or(mote.facing);
        }
    }

    fn fly(&self, motes: &mut [Mote], before: &[Phase], urges: &[Urge], pairs: &mut Pairs) -> Vec<Option<Hit>> {
        let (integrator, dt) = (self.scene.world.particles.integrator, self.stage.dt);
        let after = integrate::step(integrator, before, dt, &mut |state| self.law(motes, urges, state, pairs));
        let land = |(mote, (&before, after)): (&mut Mote, (&Phase, Phase))| {
            let breed = mote.breed(self.breeds);
            mote.phase = if is_sane(before, after, dt) { after } else { tamed(before, after, dt) };
            // Solids are not known out of range, so one that comes back may find itself inside one.
            let is_new = mote.status == Status::Newborn;
            let is_buried = |at: Vec2| self.solids.distance(at) < 0.0;
            let is_misplaced = match self.solids.is_in_range(before.position) {
                true => is_new && is_buried(before.position),
                false => is_buried(mote.phase.position),
            };
            if breed.emitter.solid && (is_misplaced || is_new && self.solids.overshoots(before, breed)) {
                mote.status = Status::Gone;
            }
            breed.emitter.solid.then(|| self.solids.meet(mote, breed, before)).flatten()
        };
        motes.iter_mut().zip(before.iter().zip(after)).map(land).collect()
    }

    fn slide(&self, motes: &mut [Mote], urges: &[Urge], wires: &Wires) -> Vec<Option<Hit>> {
        let (integrator, dt) = (self.scene.world.particles.integrator, self.stage.dt);
        let slide = |(mote, urge): (&mut Mote, &Urge)| {
            let wire = wires.of(mote)?;
            let push = |reduced: Phase| {
                let (phase, tangent) = wire.expand(reduced);
                (self.acceleration(mote, urge, phase), tangent)
            };
            let mut law = |state: &[Phase]| {
                let (push, tangent) = push(state[0]);
                vec![Vec2::X * push.dot(tangent)]
            };
            let before = wire.reduce(mote);
            let after = tamed(before, integrate::step(integrator, &[before], dt, &mut law)[0], dt);
            let push = push(after).0;
            wire.land(mote, after, mote.breed(self.breeds), push, dt)
        };
        motes
            .iter_mut()
            .zip(urges)
            .enumerate()
            .take_while(|(index, _)| !self.interrupt.poll_at(*index))
            .map(|(_, it)| slide(it))
            .collect()
    }

    fn collide(&self, motes: &mut [Mote]) {
        if !self.breeds.iter().any(|breed| breed.class == self.class && breed.emitter.collide) {
            return;
        }
        contact::collide(motes, self.breeds, self.stage.dt, self.interrupt, |mote, from| {
            let breed = mote.breed(self.breeds);
            match self.wires.as_ref().and_then(|wires| wires.of(mote)) {
                Some(wire) => wire.confine(mote, from),
                None if breed.emitter.solid => self.solids.confine(mote, breed, from),
                None => {}
            }
        });
    }

    /// Whether a particle is out of range for good. Weight brings it back from any height. A pull that fades with the square
    /// of the distance does so if the particle is under the speed of escape: v² < 2 · a · r.
    fn has_escaped(&self, mote: &Mote, before: Phase, urge: &Urge) -> bool {
        if self.solids.is_in_range(mote.phase.position) {
            return false;
        }
        let (breed, Phase { position, velocity }) = (mote.breed(self.breeds), mote.phase);
        let pull = match self.class {
            Class::Gravity => (velocity - before.velocity) / self.stage.dt + velocity * urge.drag,
            _ => self.acceleration(mote, urge, Phase { position, velocity: Vec2::ZERO }),
        };
        let inward = narrow(self.scene.canvas.bounds().center()) - position;
        let weight = self.gravity() * breed.heaviness;
        let is_bound = velocity.length_squared() < 2.0 * (pull - weight).dot(inward);
        let is_steered = mote.holder != 0 && !self.stage.guides.is_empty();
        let acceleration = if is_bound || is_steered { inward } else { weight };
        self.solids.has_escaped(mote.phase, acceleration)
    }

    fn age(&self, motes: &mut [Mote], before: &[Phase], urges: &[Urge], hits: &[Option<Hit>]) -> Vec<Event> {
        let mut events = Vec::new();
        for ((mote, urge), (&before, &hit)) in motes.iter_mut().zip(urges).zip(before.iter().zip(hits)) {
            let (breed, at) = (mote.breed(self.breeds), mote.phase.position);
            if mote.status == Status::Gone
                || self.solids.is_sunk(before.position, at)
                || self.has_escaped(mote, before, urge)
            {
                mote.status = Status::Gone;
                continue;
            }
            mote.age += self.stage.dt;
            let entry = breed.splashes.then(|| splash::entry(self, before.position, mote.phase)).flatten();
            if let Some((surface, hit)) = entry {
                let on_surface = Mote { phase: Phase { position: surface, ..mote.phase }, ..*mote };
                events.extend(Event::of(&on_surface, breed, Born::Impact, hit.normal, hit.speed));
                if breed.emitter.dies == Dies::OnImpact {
                    *mote = on_surface;
                }
            }
            // Merely lying on a solid is no impact, and nor is sinking to the bottom of a pool.
            let is_dry =
                |hit: &Hit| entry.is_none() && !splash::is_under(self, at + hit.normal * self.space.cell as f32);
            let blow = hit.filter(|hit| hit.speed > 1.0).filter(is_dry);
            events.extend(blow.and_then(|hit| Event::of(mote, breed, Born::Impact, hit.normal, hit.speed)));
            let is_dead = mote.age >= mote.life
                || match breed.emitter.dies {
                    Dies::OfAge => false,
                    Dies::OnImpact => hit.is_some() || entry.is_some(),
                    Dies::InAir => mote.age > GRACE && self.liquid_at(at).1 < 0.4,
                    Dies::InLiquid => mote.age > GRACE && self.liquid_at(at).1 > 0.9,
                    Dies::AtGoal => crowd::has_arrived(at, self.fields, breed),
                };
            mote.status = if is_dead { Status::Gone } else { Status::Living };
            if is_dead {
                events.extend(Event::of(mote, breed, Born::Death, Vec2::ZERO, f32::INFINITY));
            }
        }
        events
    }

    /// Flies a newborn on for as long as it has lived, so that a stream is even and not a string of puffs.
    pub fn catch_up(&self, mote: &mut Mote) {
        let (breed, phase) = (mote.breed(self.breeds), &mut mote.phase);
        let fall = self.gravity() * (breed.heaviness * mote.age);
        let way = (phase.velocity + 0.5 * fall) * mote.age;
        if self.class != Class::Beads && (!breed.emitter.solid || self.solids.is_open(phase.position, way)) {
            *phase = Phase { position: phase.position + way, velocity: phase.velocity + fall };
        }
    }
}

#[inline]
fn is_sane(before: Phase, after: Phase, dt: f32) -> bool {
    after.velocity.length_squared() + before.position.distance_squared(after.position) / (dt * dt)
        < TOP_SPEED * TOP_SPEED
}

fn tamed(before: Phase, after: Phase, dt: f32) -> Phase {
    let limit =
        |vector: Vec2, most: f32| if vector.length() <= most { vector } else { vector.normalize_or_zero() * most };
    let position = before.position + limit(after.position - before.position, TOP_SPEED * dt);
    Phase { position, velocity: limit(after.velocity, TOP_SPEED) }
}
