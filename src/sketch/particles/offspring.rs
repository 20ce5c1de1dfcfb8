//! Particles born of other particles, or of the liquid. They appear at the end of the frame that gave rise to them.

use glam::Vec2;
use kurbo::Shape;

use super::birth::{Birthplace, Spawner};
use super::particle::{Particle, Salt};
use super::settings::EmitterSettings;
use super::system::ParticleSystem;
use crate::scene::kinds::particles::Born;
use crate::sketch::Surroundings;
use crate::sketch::current::Current;
use crate::stage::forces::Group;
use crate::stage::space::widen;

/// An emitter of spray or bubbles reaches its full rate once this many square pixels of liquid are well stirred.
const FULL_STIR: f32 = 2500.0;
/// The fraction of liquid's speed that counts as stir, beside its impacts.
const RUSH: f32 = 0.15;
/// Liquid is at the surface if there is air this many cells above it.
const SKIN: f32 = 2.0;

/// A death or an impact.
#[derive(Clone, Copy)]
pub struct Event {
    pub born: Born,
    pub group: Group,
    pub birthplace: Birthplace,
    /// How hard it was, in px/s.
    pub force: f32,
}

impl Event {
    /// `None` if the particle is of no group, so that nothing can be born of it.
    pub fn of(particle: &Particle, settings: &EmitterSettings, born: Born, outward: Vec2, force: f32) -> Option<Self> {
        Some(Self {
            born,
            group: settings.group?,
            birthplace: Birthplace { outward, ..birthplace_of(particle) },
            force,
        })
    }
}

fn birthplace_of(particle: &Particle) -> Birthplace {
    Birthplace {
        at: particle.phase.position,
        outward: Vec2::ZERO,
        motion: particle.phase.velocity,
        family: Some(particle.family),
    }
}

pub struct Parents<'a> {
    pub events: &'a [Event],
    pub systems: &'a [ParticleSystem],
    pub emitters: &'a [EmitterSettings<'a>],
}

impl Parents<'_> {
    pub fn spawn(
        &self,
        around: &Surroundings,
        current: Option<&Current>,
        spawner: &mut Spawner,
    ) -> Result<Vec<Particle>, String> {
        let mut young = Vec::new();
        for settings in self.emitters.iter().filter(|settings| settings.element.is_active(around.frame)) {
            match (settings.emitter.born, current) {
                (Born::Death | Born::Impact, _) => self.at_events(settings, spawner, &mut young)?,
                (Born::Trail, _) => self.along_trails(settings, spawner, &mut young)?,
                (Born::Spray | Born::Bubbles, Some(current)) => {
                    of_liquid(settings, around, current, spawner, &mut young)?
                }
                _ => {}
            }
        }
        Ok(young)
    }

    fn at_events(
        &self,
        settings: &EmitterSettings,
        spawner: &mut Spawner,
        young: &mut Vec<Particle>,
    ) -> Result<(), String> {
        let (emitter, parents) = (settings.emitter, Group::named(&settings.emitter.of));
        let [burst, threshold] = [&emitter.burst, &emitter.threshold].map(|keyed| keyed.within(spawner.frame, 1.0));
        let is_heard = |event: &&Event| {
            event.born == emitter.born && Some(event.group) == parents && f64::from(event.force) >= threshold
        };
        for event in self.events.iter().filter(is_heard) {
            let count = spawner.due(settings, burst);
            spawner.admit(settings, count)?;
            young.extend((0..count).map(|_| spawner.make(settings, event.birthplace, 1.0)));
        }
        Ok(())
    }

    fn along_trails(
        &self,
        settings: &EmitterSettings,
        spawner: &mut Spawner,
        young: &mut Vec<Particle>,
    ) -> Result<(), String> {
        let Some(parents) = Group::named(&settings.emitter.of) else { return Ok(()) };
        let rate = settings.emitter.per_second.within(spawner.frame, 1.0).max(0.0) as f32;
        let seconds = spawner.scene.canvas.fps.recip() as f32;
        let all = self.systems.iter().flat_map(|system| &system.particles);
        for parent in all.filter(|particle| particle.settings(self.emitters).group == Some(parents)) {
            // Each keeps its own beat, or a whole burst would shed in rings.
            let beats = |age: f32| age.max(0.0) * rate + parent.random(Salt::Wander).abs();
            let (before, now) = (beats(parent.age - seconds), beats(parent.age));
            let count = (now.floor() - before.floor()) as usize;
            spawner.admit(settings, count)?;
            young.extend((0..count).map(|index| {
                let age = (now.fract() + index as f32) / rate;
                let at = parent.phase.position - parent.phase.velocity * age;
                Particle { age, ..spawner.make(settings, Birthplace { at, ..birthplace_of(parent) }, 1.0) }
            }));
        }
        Ok(())
    }
}

/// Births go to the liquid's particles in proportion to how hard each is stirred, after Ihmsen et al. 2012.
fn of_liquid(
    settings: &EmitterSettings,
    around: &Surroundings,
    current: &Current,
    spawner: &mut Spawner,
    young: &mut Vec<Particle>,
) -> Result<(), String> {
    let (emitter, space, scene, frame) = (settings.emitter, &around.evaluator.space, spawner.scene, around.frame);
    let threshold = space.length(emitter.threshold.within(frame, 1.0));
    let up = -space.vector(scene.world.gravity.within(frame, 1.0)).normalize_or(Vec2::Y);
    let (only, area) =
        (emitter.material.as_deref().and_then(|name| scene.material_index(name)), settings.element.line(frame));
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
            stirred.push((
                total,
                Birthplace { at, outward: if is_spray { up } else { Vec2::ZERO }, motion, family: None },
            ));
        }
    }
    let fraction = f64::from(total / FULL_STIR) * scene.world.spacing() * scene.world.spacing();
    let count = spawner.due(settings, emitter.per_second.within(frame, 1.0) * fraction.min(1.0) / scene.canvas.fps);
    spawner.admit(settings, count)?;
    for _ in 0..count {
        // Not the even sequence itself, which also gives the bearing.
        let drawn = (spawner.next_fraction(settings) * 97.0).fract() * total;
        let index = stirred.partition_point(|&(reached, _)| reached < drawn).min(stirred.len() - 1);
        young.push(spawner.make(settings, stirred[index].1, 1.0));
    }
    Ok(())
}
