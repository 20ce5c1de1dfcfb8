//! The social forces of Helbing and Molnár 1995: each walker makes for its goal, and shies from others and from walls.

use glam::Vec2;
use rayon::prelude::*;

use super::breed::{Breed, Class, Group};
use super::forces::Field;
use super::mote::{Lot, Mote, Urge};
use super::neighbours::Neighbours;
use super::route::Route;
use super::solids::Solids;
use super::step::Step;
use crate::scene::kinds::particles::Effect;
use crate::scene::{Frame, Scene};

/// The rate at which a walker takes up the velocity that it wants, each second.
const RESOLVE: f32 = 3.0;
/// At full separation, the push between two that touch, over the push to the goal.
const SHYNESS: f32 = 4.0;
/// The gap over which that push falls to 1/e, and past which it is left out, in radii.
const FALLOFF: f32 = 0.7;
const FARTHEST: f32 = 3.0;
/// Those behind count this much of those ahead.
const BEHIND: f32 = 0.25;
/// The share of the push from one who comes the other way that is turned into a step to the right.
const SIDESTEP: f32 = 0.6;
const MOST_NEIGHBOURS: usize = 96;

/// One for each group of walkers that has a goal.
pub struct Routes(Vec<(Option<Group>, Route)>);

impl Routes {
    pub fn new(breeds: &[Breed], fields: &[Field], solids: &Solids, scene: &Scene, frame: Frame) -> Self {
        let mut routes = Self(Vec::new());
        for breed in breeds.iter().filter(|breed| breed.class == Class::Crowd) {
            let goals: Vec<_> = goals(fields, breed).map(|goal| (goal.at, goal.radius)).collect();
            if !goals.is_empty() && routes.of(breed).is_none() {
                let radius = breed.emitter.radius.within(frame, 0.0) as f32;
                routes
                    .0
                    .push((breed.group, Route::new(&goals, radius, solids, scene.world_bounds(), scene.world.cell)));
            }
        }
        routes
    }

    /// A unit vector, or zero where there is no way to a goal.
    pub fn heading(&self, breed: &Breed, at: Vec2) -> Vec2 {
        self.of(breed).map_or(Vec2::ZERO, |route| route.heading(at))
    }

    fn of(&self, breed: &Breed) -> Option<&Route> {
        self.0.iter().find(|(group, _)| *group == breed.group).map(|(_, route)| route)
    }
}

fn goals<'a>(fields: &'a [Field], breed: &Breed) -> impl Iterator<Item = &'a Field> + use<'a> {
    let group = breed.group;
    fields.iter().filter(move |field| field.effect == Effect::Goal && field.acts_on(group))
}

pub fn has_arrived(at: Vec2, fields: &[Field], breed: &Breed) -> bool {
    goals(fields, breed).any(|goal| goal.at.distance(at) < goal.radius)
}

pub fn urge(step: &Step, motes: &[Mote], routes: &Routes, urges: &mut [Urge]) {
    let Step { breeds, fields, solids, interrupt, .. } = *step;
    let largest = motes.iter().map(|mote| mote.radius).fold(0.0, f32::max);
    let grid = Neighbours::new(motes.iter().map(|mote| mote.phase.position), (2.0 + FARTHEST) * largest);
    urges.par_iter_mut().zip(motes).enumerate().with_min_len(128).for_each(|(own, (urge, mote))| {
        if interrupt.poll_at(own) {
            return;
        }
        let (breed, at) = (mote.breed(breeds), mote.phase.position);
        let pace = breed.ways.cruise * (1.0 + 0.2 * mote.lot(Lot::Pace));
        let heading = routes.heading(breed, at);
        // They slow over the goal, and so spread across it rather than fight for its middle.
        let haste = goals(fields, breed).map(|goal| goal.at.distance_squared(at) / (goal.radius * goal.radius));
        urge.towards(heading * (pace * haste.fold(1.0, f32::min)), RESOLVE);

        let unease = |gap: f32| libm::expf(-gap.max(0.0) / (FALLOFF * mote.radius));
        let mut push = Vec2::ZERO;
        grid.around(own, at, MOST_NEIGHBOURS, mote.id, |other, way| {
            let (towards, other) = (way.normalize_or_zero(), &motes[other]);
            let ahead = 0.5 + 0.5 * towards.dot(heading);
            let oncoming = (-other.facing.dot(heading)).max(0.0) * ahead;
            let away = heading.perp() * (SIDESTEP * oncoming) - towards * (BEHIND + (1.0 - BEHIND) * ahead * ahead);
            push += away * unease(way.length() - mote.radius - other.radius);
        });
        // A wall only turns a walker. If it held one back, none would enter a narrow door.
        if let Some((distance, away)) = solids.nearest(at).filter(|_| breed.emitter.solid) {
            push += 0.5 * unease(distance - mote.radius) * (away - heading * away.dot(heading).min(0.0));
        }
        urge.push += push * (SHYNESS * breed.ways.separation * RESOLVE * pace);
    });
}
