//! Particles against each other: impulses for bounce and friction, and shoves that undo their overlap.

use glam::Vec2;

use super::particle::{Particle, Salt, bearing};
use super::settings::EmitterSettings;
use crate::interrupt::Interrupt;
use crate::numerics::neighbours::Neighbours;

/// A pile needs several rounds for the floor's push to reach its top.
const ROUNDS: usize = 4;
/// Pairs this much further apart than touching are listed too, since a shove may bring them together.
const SLACK: f32 = 1.15;
const MOST_NEIGHBOURS: usize = 96;
/// A slower meeting than this, in px/s, has no rebound, so that piles come to rest.
const GENTLE: f32 = 30.0;
/// The fastest that overlap alone parts two, in px/s.
const MOST_SPRINGBACK: f32 = 100.0;

/// `confine` puts a particle that was shoved from a place back where it may be.
pub fn collide(
    particles: &mut [Particle],
    emitters: &[EmitterSettings],
    dt: f32,
    interrupt: &Interrupt,
    confine: impl Fn(&mut Particle, Vec2),
) {
    let pairs = pairs(particles, emitters, interrupt);
    let mut shoved_from: Vec<Option<Vec2>> = vec![None; particles.len()];
    for _ in 0..ROUNDS {
        for (index, &pair) in pairs.iter().enumerate() {
            if interrupt.poll_at(index) {
                return;
            }
            let Ok([one, other]) = particles.get_disjoint_mut(pair) else { continue };
            let places = [one.phase.position, other.phase.position];
            if part(one, other, emitters, dt) {
                pair.into_iter().zip(places).for_each(|(index, at)| _ = shoved_from[index].get_or_insert(at));
            }
        }
        for (particle, from) in particles.iter_mut().zip(&mut shoved_from) {
            from.take().into_iter().for_each(|from| confine(particle, from));
        }
    }
}

fn pairs(particles: &[Particle], emitters: &[EmitterSettings], interrupt: &Interrupt) -> Vec<[usize; 2]> {
    let colliding: Vec<usize> =
        (0..particles.len()).filter(|&index| particles[index].settings(emitters).emitter.collide).collect();
    let largest = colliding.iter().map(|&index| particles[index].radius).fold(0.0, f32::max);
    let grid = Neighbours::new(colliding.iter().map(|&index| particles[index].phase.position), 2.0 * SLACK * largest);
    let mut pairs = Vec::new();
    for (own, &index) in colliding.iter().enumerate().take_while(|(own, _)| !interrupt.poll_at(*own)) {
        let particle = &particles[index];
        grid.around(
            own,
            particle.phase.position,
            MOST_NEIGHBOURS,
            particle.id ^ u64::from(particle.age.to_bits()),
            |other, way| {
                if other > own && way.length() < SLACK * (particle.radius + particles[colliding[other]].radius) {
                    pairs.push([index, colliding[other]]);
                }
            },
        );
    }
    pairs
}

/// Returns whether they touched. Mass goes with area.
fn part(one: &mut Particle, other: &mut Particle, emitters: &[EmitterSettings], dt: f32) -> bool {
    let way = other.phase.position - one.phase.position;
    let touching = one.radius + other.radius;
    if way.length_squared() >= touching * touching {
        return false;
    }
    let overlap = touching - way.length();
    let normal = way.try_normalize().unwrap_or_else(|| bearing(one.random(Salt::Wander)));
    let relative = one.phase.velocity - other.phase.velocity;
    let approach = relative.dot(normal);
    let [a, b] = [one.settings(emitters), other.settings(emitters)];
    let rebound = if approach > GENTLE { 0.5 * (a.bounce + b.bounce) * approach } else { 0.0 };
    // Overlap that this step's approach doesn't explain is load. Pushing back on it is what holds a deep pile up.
    let springback = (overlap / dt - approach.max(0.0)).clamp(0.0, MOST_SPRINGBACK);
    let impulse = (approach + rebound.max(springback)).max(0.0);
    let rub = relative.reject_from_normalized(normal).clamp_length_max(0.5 * (a.friction + b.friction) * impulse);
    let fraction = other.radius * other.radius / (one.radius * one.radius + other.radius * other.radius);
    for (particle, fraction) in [(one, -fraction), (other, 1.0 - fraction)] {
        particle.phase.position += normal * (overlap * fraction);
        particle.phase.velocity += (normal * impulse + rub) * fraction;
    }
    true
}
