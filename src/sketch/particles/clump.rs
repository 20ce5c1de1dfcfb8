//! Clumping by the Lennard-Jones potential, whose well lies where two particles touch.

use glam::Vec2;
use rayon::prelude::*;

use super::integrate::Phase;
use super::particle::{Forcing, Particle};
use super::settings::EmitterSettings;
use super::tree::Interaction;
use crate::interrupt::Interrupt;
use crate::numerics::neighbours::Neighbours;

/// In touching distances: where the pull is cut off, and where the push stops growing, so that particles born on top
/// of each other don't explode.
const CUTOFF: f32 = 2.2;
const CORE: f32 = 0.9;
const MOST_NEIGHBOURS: usize = 192;
/// At full settling, the rate at which a particle takes up the motion of each that touches it.
const SETTLING_RATE: f32 = 16.0;

/// The potential at `apart` touching distances, for a well of depth 1, and its slope.
#[inline]
fn lennard_jones(apart: f32) -> (f32, f32) {
    let sixth = |apart: f32| (apart * apart * apart * apart * apart * apart).recip();
    let (outside, cut) = (apart.max(CORE), sixth(CUTOFF));
    let near = sixth(outside);
    let slope = 12.0 * near * (1.0 - near) / outside;
    (near * (near - 2.0) - cut * (cut - 2.0) + slope * (apart - outside), slope)
}

fn largest(particles: &[Particle]) -> f32 {
    particles.iter().map(|particle| particle.radius).fold(0.0, f32::max)
}

pub fn pulls(
    particles: &[Particle],
    state: &[Phase],
    emitters: &[EmitterSettings],
    interrupt: &Interrupt,
) -> Vec<Interaction> {
    let grid = Neighbours::new(state.iter().map(|phase| phase.position), 2.0 * CUTOFF * largest(particles));
    let pull = |(own, particle): (usize, &Particle)| {
        if interrupt.poll_at(own) {
            return Interaction::default();
        }
        let (mut pull, cling) = (Interaction::default(), particle.settings(emitters).behaviour.cling);
        grid.around(own, state[own].position, MOST_NEIGHBOURS, particle.id, |other, way| {
            let (touching, distance) = (particle.radius + particles[other].radius, way.length().max(1e-6));
            if distance < CUTOFF * touching {
                let depth = cling * particles[other].settings(emitters).behaviour.cling;
                let (potential, slope) = lennard_jones(distance / touching);
                pull.acceleration += way * (depth * slope / (touching * distance));
                pull.potential += depth * potential;
            }
        });
        pull
    };
    particles.par_iter().enumerate().with_min_len(128).map(pull).collect()
}

/// Friction between neighbours, without which a clump would boil off the energy that it gained in forming.
pub fn settle(
    particles: &[Particle],
    emitters: &[EmitterSettings],
    forcings: &mut [Forcing],
    dt: f32,
    interrupt: &Interrupt,
) {
    let grid = Neighbours::new(particles.iter().map(|particle| particle.phase.position), 3.0 * largest(particles));
    forcings.par_iter_mut().zip(particles).enumerate().with_min_len(128).for_each(|(own, (forcing, particle))| {
        if interrupt.poll_at(own) {
            return;
        }
        let (mut slip, mut total) = (Vec2::ZERO, 0.0);
        grid.around(own, particle.phase.position, MOST_NEIGHBOURS, particle.id, |other, way| {
            let other = &particles[other];
            let nearness = (3.0 - 2.0 * way.length() / (particle.radius + other.radius)).max(0.0);
            let rate = 0.5
                * SETTLING_RATE
                * nearness
                * (particle.settings(emitters).behaviour.settling + other.settings(emitters).behaviour.settling);
            (slip, total) = (slip + (other.phase.velocity - particle.phase.velocity) * rate, total + rate);
        });
        forcing.push += slip / (2.0 * total * dt).max(1.0);
    });
}

/// A particle among six others rings at about 20 · cling / touching distance radians a second.
pub fn steps_needed(cling: f32, radius: f32) -> f32 {
    25.0 * cling / radius
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_force_is_the_slope_of_the_potential_and_vanishes_where_two_touch() {
        for apart in [0.3, 0.89, 0.95, 1.0, 1.1, 2.0] {
            let rise = (lennard_jones(apart + 1e-3).0 - lennard_jones(apart - 1e-3).0) / 2e-3;
            assert!((rise - lennard_jones(apart).1).abs() < 0.01, "at {apart}");
        }
        assert_eq!((lennard_jones(1.0).1, lennard_jones(CUTOFF).0), (0.0, 0.0));
    }
}
