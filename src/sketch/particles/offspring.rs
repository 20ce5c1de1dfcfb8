//! Particles born of other particles, or of the liquid. They appear at the end of the frame that gave rise to them.

use glam::Vec2;
use kurbo::Shape;

use super::birth::{Cradle, Nursery};
use super::breed::{Breed, Group};
use super::mote::{Lot, Mote};
use super::system::System;
use crate::scene::kinds::particles::Born;
use crate::sketch::Surroundings;
use crate::sketch::current::Current;
use crate::stage::space::widen;

/// An emitter of spray or bubbles reaches its full rate once this many square pixels of liquid are well stirred.
const FULL_STIR: f32 = 2500.0;
/// The share of liquid's speed that counts as stir, beside its impacts.
const RUSH: f32 = 0.15;
/// Liquid is at the surface if there is air this many cells above it.
const SKIN: f32 = 2.0;

/// A death or an impact.
#[derive(Clone, Copy)]
pub struct Event {
    pub born: Born,
    pub group: Group,
    pub cradle: Cradle,
    /// How hard it was, in px/s.
    pub force: f32,
}

impl Event {
    /// `None` if the particle is of no group, so that nothing can be born of it.
    pub fn of(mote: &Mote, breed: &Breed, born: Born, outward: Vec2, force: f32) -> Option<Self> {
        Some(Self { born, group: breed.group?, cradle: Cradle { outward, ..cradle_of(mote) }, force })
    }
}

fn cradle_of(mote: &Mote) -> Cradle {
    Cradle { at: mote.phase.position, outward: Vec2::ZERO, motion: mote.phase.velocity, family: Some(mote.family) }
}

pub struct Parents<'a> {
    pub events: &'a [Event],
    pub systems: &'a [System],
    pub breeds: &'a [Breed<'a>],
}

impl Parents<'_> {
    pub fn bear(
        &self,
        around: &Surroundings,
        current: Option<&Current>,
        nursery: &mut Nursery,
    ) -> Result<Vec<Mote>, String> {
        let mut young = Vec::new();
        for breed in self.breeds.iter().filter(|breed| breed.element.is_active(around.frame)) {
            match (breed.emitter.born, current) {
                (Born::Death | Born::Impact, _) => self.at_events(breed, nursery, &mut young)?,
                (Born::Trail, _) => self.along_trails(breed, nursery, &mut young)?,
                (Born::Spray | Born::Bubbles, Some(current)) => of_liquid(breed, around, current, nursery, &mut young)?,
                _ => {}
            }
        }
        Ok(young)
    }

    fn at_events(&self, breed: &Breed, nursery: &mut Nursery, young: &mut Vec<Mote>) -> Result<(), String> {
        let (emitter, parents) = (breed.emitter, Group::named(&breed.emitter.of));
        let [burst, threshold] = [&emitter.burst, &emitter.threshold].map(|keyed| keyed.within(nursery.frame, 1.0));
        let is_heard = |event: &&Event| {
            event.born == emitter.born && Some(event.group) == parents && f64::from(event.force) >= threshold
        };
        for event in self.events.iter().filter(is_heard) {
            let count = nursery.due(breed, burst);
            nursery.admit(breed, count)?;
            young.extend((0..count).map(|_| nursery.make(breed, event.cradle, 1.0)));
        }
        Ok(())
    }

    fn along_trails(&self, breed: &Breed, nursery: &mut Nursery, young: &mut Vec<Mote>) -> Result<(), String> {
        let Some(parents) = Group::named(&breed.emitter.of) else { return Ok(()) };
        let rate = breed.emitter.per_second.within(nursery.frame, 1.0).max(0.0) as f32;
        let seconds = nursery.scene.canvas.fps.recip() as f32;
        let all = self.systems.iter().flat_map(|system| &system.motes);
        for parent in all.filter(|mote| mote.breed(self.breeds).group == Some(parents)) {
            // Each keeps its own beat, or a whole burst would shed in rings.
            let beats = |age: f32| age.max(0.0) * rate + parent.lot(Lot::Whim).abs();
            let (before, now) = (beats(parent.age - seconds), beats(parent.age));
            let count = (now.floor() - before.floor()) as usize;
            nursery.admit(breed, count)?;
            young.extend((0..count).map(|index| {
                let age = (now.fract() + index as f32) / rate;
                let at = parent.phase.position - parent.phase.velocity * age;
                Mote { age, ..nursery.make(breed, Cradle { at, ..cradle_of(parent) }, 1.0) }
            }));
        }
        Ok(())
    }
}

/// Births go to the liquid's particles in proportion to how hard each is stirred, after Ihmsen et al. 2012.
fn of_liquid(
    breed: &Breed,
    around: &Surroundings,
    current: &Current,
    nursery: &mut Nursery,
    young: &mut Vec<Mote>,
) -> Result<(), String> {
    let (emitter, space, scene, frame) = (breed.emitter, &around.poser.space, nursery.scene, around.frame);
    let threshold = space.length(emitter.threshold.within(frame, 1.0));
    let up = -space.vector(scene.world.gravity.within(frame, 1.0)).normalize_or(Vec2::Y);
    let (only, area) =
        (emitter.material.as_deref().and_then(|name| scene.material_index(name)), breed.element.line(frame));
    let (particles, is_spray) = (&around.liquid.particles, emitter.born == Born::Spray);
    let (mut total, mut stirred) = (0.0, Vec::new());
    for (motion, tag) in particles.living().filter(|(_, tag)| only.is_none_or(|only| only == usize::from(tag.liquid))) {
        let stir = particles.lives[tag.life as usize].impact + RUSH * motion.velocity.length();
        if stir < threshold
            || !space.contains(motion.position)
            || (current.at(motion.position + SKIN * up).1 < 0.5) != is_spray
        {
            continue;
        }
        let at = Vec2::from(space.canvas_point(motion.position));
        if area.as_ref().is_none_or(|area| area.contains(widen(at))) {
            total += if threshold > 0.0 { (stir / threshold - 1.0).min(1.0) } else { 1.0 };
            let motion = space.canvas_vector(motion.velocity).into();
            stirred.push((total, Cradle { at, outward: if is_spray { up } else { Vec2::ZERO }, motion, family: None }));
        }
    }
    let share = f64::from(total / FULL_STIR) * scene.world.spacing() * scene.world.spacing();
    let count = nursery.due(breed, emitter.per_second.within(frame, 1.0) * share.min(1.0) / scene.canvas.fps);
    nursery.admit(breed, count)?;
    for _ in 0..count {
        // Not the even sequence itself, which also gives the bearing.
        let drawn = (nursery.next_share(breed) * 97.0).fract() * total;
        let index = stirred.partition_point(|&(reached, _)| reached < drawn).min(stirred.len() - 1);
        young.push(nursery.make(breed, stirred[index].1, 1.0));
    }
    Ok(())
}
