//! The small impacts of rain, and of any other particles that have a depth.

use glam::Vec2;

use super::{Impact, ImpactKind};
use crate::geom::random;
use crate::scene::Scene;
use crate::sketch::particles::Landing;
use crate::take::record::{Particle, Record};

/// No more than this many a second leave a mark. A downpour would otherwise be all foam, and slow to draw.
const MAX_RATE: f64 = 120.0;
/// A splash's foot is this many of the particle's radii across.
const WIDTH: f64 = 5.0;
/// A particle that would rise less than this many radii at the speed of its landing leaves none.
const MIN_RISE: f64 = 4.0;
/// Rain is drawn far faster than it should splash, so speed² over gravity × width is held to this.
const MAX_FROUDE: f64 = 4.0;
/// Weaker gravity counts as this, in px/s².
const MIN_GRAVITY: f64 = 500.0;
/// The fraction of a slanting fall's sideways speed that tips its splash.
const SLANT: f32 = 0.6;

pub fn find(now: &Record, scene: &Scene) -> Vec<Impact> {
    let [across, down] = scene.world.gravity.at(now.frame.into());
    let gravity = libm::hypot(across, down).max(MIN_GRAVITY);
    let is_hard = |it: &&Landing| f64::from(it.speed * it.speed / it.radius) > 2.0 * MIN_RISE * gravity;
    let is_seen = |it: &&Landing| (0.0..=f64::from(scene.canvas.width)).contains(&it.at.x.into());
    let id = |landing: &Landing| random::mix(landing.particle, now.frame as u64) >> 11;
    let mut landings = Vec::from_iter(now.particle_systems.landings.iter().filter(is_hard).filter(is_seen));
    landings.sort_by_key(|landing| id(landing));
    landings.dedup_by_key(|landing| landing.particle);
    landings.truncate((MAX_RATE / scene.canvas.fps).ceil() as usize);
    let impact = |landing: &Landing| {
        let sideways = landing.velocity.reject_from_normalized(landing.normal);
        let axis = (landing.normal * landing.speed + SLANT * sideways).normalize();
        let [at, normal, axis] = [landing.at, landing.normal, axis].map(|vector| vector.as_dvec2().to_array());
        Impact {
            id: id(landing),
            material: material(landing, now, scene),
            kind: if landing.is_in_liquid { ImpactKind::Plunge } else { ImpactKind::Splat },
            at,
            depth: landing.depth,
            normal,
            axis,
            width: WIDTH * f64::from(landing.radius),
            speed: f64::from(landing.speed).min((MAX_FROUDE * gravity * WIDTH * f64::from(landing.radius)).sqrt()),
            age: landing.age,
            ..Impact::default()
        }
    };
    landings.into_iter().map(impact).collect()
}

/// That of the liquid that is struck, or else the first.
fn material(landing: &Landing, now: &Record, scene: &Scene) -> u8 {
    if !landing.is_in_liquid || scene.materials.len() == 1 {
        return 0;
    }
    let distance = |particle: &Particle| Vec2::from(particle.position).distance_squared(landing.at);
    let nearest = now.liquid.particles.iter().min_by(|one, other| distance(one).total_cmp(&distance(other)));
    nearest.map_or(0, |particle| particle.liquid)
}
