//! The social forces of Helbing and Molnár 1995: each walker makes for its goal, and shies from others and from walls.

use glam::Vec2;
use rayon::prelude::*;

use super::particle::{Forcing, Particle, Salt};
use super::route::Route;
use super::settings::{Class, EmitterSettings};
use super::solids::Solids;
use super::step::ParticleStep;
use crate::numerics::neighbours::Neighbours;
use crate::scene::kinds::particles::Effect;
use crate::scene::{Frame, Scene};
use crate::stage::forces::{ForceField, Group};

/// The rate at which a walker takes up the velocity that it wants, each second.
const RELAXATION_RATE: f32 = 3.0;
/// At full separation, the push between two that touch, over the push to the goal.
const REPULSION: f32 = 4.0;
/// The gap over which that push falls to 1/e, and past which it is left out, in radii.
const FALLOFF: f32 = 0.7;
const FARTHEST: f32 = 3.0;
/// Those behind count this much of those ahead.
const BEHIND: f32 = 0.25;
/// The fraction of the push from one who comes the other way that is turned into a step to the right.
const SIDESTEP: f32 = 0.6;
const MOST_NEIGHBOURS: usize = 96;
/// Walkers differ in speed by up to this fraction.
const SPEED_JITTER: f32 = 0.2;
/// A wall's push, over another walker's.
const WALL_PUSH: f32 = 0.5;

/// One for each group of walkers that has a goal.
pub struct Routes(Vec<(Option<Group>, Route)>);

impl Routes {
    pub fn new(
        emitters: &[EmitterSettings],
        fields: &[ForceField],
        solids: &Solids,
        scene: &Scene,
        frame: Frame,
    ) -> Self {
        let mut routes = Self(Vec::new());
        for settings in emitters.iter().filter(|settings| settings.class == Class::Crowd) {
            let goals: Vec<_> = goals(fields, settings).map(|goal| (goal.at, goal.radius)).collect();
            if !goals.is_empty() && routes.of(settings).is_none() {
                let radius = settings.emitter.radius.within(frame, 0.0) as f32;
                routes
                    .0
                    .push((settings.group, Route::new(&goals, radius, solids, scene.world_bounds(), scene.world.cell)));
            }
        }
        routes
    }

    /// A unit vector, or zero where there is no way to a goal.
    pub fn heading(&self, settings: &EmitterSettings, at: Vec2) -> Vec2 {
        self.of(settings).map_or(Vec2::ZERO, |route| route.heading(at))
    }

    fn of(&self, settings: &EmitterSettings) -> Option<&Route> {
        self.0.iter().find(|(group, _)| *group == settings.group).map(|(_, route)| route)
    }
}

fn goals<'a>(fields: &'a [ForceField], settings: &EmitterSettings) -> impl Iterator<Item = &'a ForceField> + use<'a> {
    let group = settings.group;
    fields.iter().filter(move |field| field.effect == Effect::Goal && field.acts_on(group))
}

pub fn has_arrived(at: Vec2, fields: &[ForceField], settings: &EmitterSettings) -> bool {
    goals(fields, settings).any(|goal| goal.at.distance(at) < goal.radius)
}

pub fn add_forcings(step: &ParticleStep, particles: &[Particle], routes: &Routes, forcings: &mut [Forcing]) {
    let ParticleStep { emitters, fields, solids, interrupt, .. } = *step;
    let largest = particles.iter().map(|particle| particle.radius).fold(0.0, f32::max);
    let grid = Neighbours::new(particles.iter().map(|particle| particle.phase.position), (2.0 + FARTHEST) * largest);
    forcings.par_iter_mut().zip(particles).enumerate().with_min_len(128).for_each(|(own, (forcing, particle))| {
        if interrupt.poll_at(own) {
            return;
        }
        let (settings, at) = (particle.settings(emitters), particle.phase.position);
        let pace = settings.behaviour.cruise * (1.0 + SPEED_JITTER * particle.random(Salt::Pace));
        let heading = routes.heading(settings, at);
        // They slow over the goal, and so spread across it rather than fight for its middle.
        let haste = goals(fields, settings).map(|goal| goal.at.distance_squared(at) / (goal.radius * goal.radius));
        forcing.towards(heading * (pace * haste.fold(1.0, f32::min)), RELAXATION_RATE);

        let repulsion = |gap: f32| libm::expf(-gap.max(0.0) / (FALLOFF * particle.radius));
        let mut push = Vec2::ZERO;
        grid.around(own, at, MOST_NEIGHBOURS, particle.id, |other, way| {
            let (towards, other) = (way.normalize_or_zero(), &particles[other]);
            let ahead = 0.5 + 0.5 * towards.dot(heading);
            let oncoming = (-other.facing.dot(heading)).max(0.0) * ahead;
            let away = heading.perp() * (SIDESTEP * oncoming) - towards * (BEHIND + (1.0 - BEHIND) * ahead * ahead);
            push += away * repulsion(way.length() - particle.radius - other.radius);
        });
        // A wall only turns a walker. If it held one back, none would enter a narrow door.
        if let Some((distance, away)) = solids.nearest(at).filter(|_| settings.emitter.solid) {
            push += WALL_PUSH * repulsion(distance - particle.radius) * (away - heading * away.dot(heading).min(0.0));
        }
        forcing.push += push * (REPULSION * settings.behaviour.separation * RELAXATION_RATE * pace);
    });
}
