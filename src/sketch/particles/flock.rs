//! The boids of Reynolds 1987: each keeps its distance, matches its flockmates' motion, and makes for their middle.

use glam::Vec2;
use rayon::prelude::*;

use super::particle::{Forcing, Particle, Salt};
use super::settings::{BehaviourSettings, EmitterSettings};
use super::solids::Solids;
use crate::geom::random;
use crate::interrupt::Interrupt;
use crate::numerics::neighbours::Neighbours;

/// A boid minds a sample of about this many, as a starling does, so a dense flock costs no more than a thin one.
const MINDED: usize = 32;
/// It keeps others between these fractions of its sight away. If all wanted the same, a flock would set like a crystal.
const SEPARATION_DISTANCE: [f32; 2] = [0.2, 0.4];
/// The rate of each rule at its full setting, each second.
const SEPARATION: f32 = 16.0;
const ALIGNMENT: f32 = 8.0;
const COHESION: f32 = 6.0;
const WANDER: f32 = 5.0;
const CRUISING: f32 = 2.5;
const DODGING: f32 = 14.0;
/// How far it looks ahead for solids, in seconds and at most in probes.
const FORESIGHT: (f32, u32) = (0.45, 10);
/// The most push from those too near, in units of one that is on top of it.
const MAX_CROWDING: f32 = 2.0;
/// Boids differ in speed by up to this fraction.
const SPEED_JITTER: f32 = 0.1;
/// How often a boid picks a new way to wander, each second.
const WANDER_RATE: f32 = 2.0;
/// The distance between probes, in the distances that one probe can see.
const PROBE_SPACING: f32 = 1.8;
/// A swerve is this much straight away from the solid, and this much weaker for one at the furthest probe.
const BRAKING: f32 = 0.3;
const FAR_FADE: f32 = 0.8;

pub fn add_forcings(
    particles: &[Particle],
    emitters: &[EmitterSettings],
    solids: &Solids,
    forcings: &mut [Forcing],
    interrupt: &Interrupt,
) {
    let sight = particles.iter().map(|particle| particle.settings(emitters).behaviour.sight).fold(0.0, f32::max);
    let grid = |reach: f32| Neighbours::new(particles.iter().map(|particle| particle.phase.position), reach);
    let (far, near) = rayon::join(|| grid(sight), || grid(SEPARATION_DISTANCE[1] * sight));
    let seen: Vec<(Vec2, u16)> =
        particles.iter().map(|particle| (particle.phase.velocity, particle.emitter_index)).collect();
    forcings.par_iter_mut().zip(particles).enumerate().with_min_len(256).for_each(|(own, (forcing, particle))| {
        if interrupt.poll_at(own) {
            return;
        }
        let (settings, at, velocity) = (particle.settings(emitters), particle.phase.position, particle.phase.velocity);
        let BehaviourSettings { cruise, sight, separation, alignment, cohesion, wander, .. } = settings.behaviour;
        let seed = random::mix(particle.id, particle.age.to_bits().into());

        let (mut mates, mut middle, mut motion, mut crowding) = (0.0_f32, Vec2::ZERO, Vec2::ZERO, Vec2::ZERO);
        far.around(own, at, MINDED, seed, |other, way| {
            let (theirs, emitter_index) = seen[other];
            if way.length_squared() < sight * sight && emitters[usize::from(emitter_index)].group == settings.group {
                (mates, middle, motion) = (mates + 1.0, middle + way, motion + theirs - velocity);
            }
        });
        let separation_distance = sight
            * (SEPARATION_DISTANCE[0]
                + (SEPARATION_DISTANCE[1] - SEPARATION_DISTANCE[0]) * particle.random(Salt::Separation).abs());
        near.around(own, at, MINDED, seed, |_, way| {
            crowding -= way * (way.length().max(1e-3).recip() - separation_distance.recip()).max(0.0);
        });

        let heading = velocity.normalize_or(particle.facing);
        forcing.push +=
            (motion * (ALIGNMENT * alignment) + middle * (COHESION * cohesion * cruise / sight)) / mates.max(1.0);
        forcing.push += crowding.clamp_length_max(MAX_CROWDING) * (SEPARATION * separation * cruise);
        forcing.push += heading.perp() * (WANDER * wander * cruise * wander_noise(particle));
        forcing.towards(heading * (cruise * (1.0 + SPEED_JITTER * particle.random(Salt::Pace))), CRUISING);
        if settings.emitter.solid {
            forcing.push += dodge(at, velocity, solids) * (DODGING * velocity.length());
        }
    });
}

/// From -1 to 1, changing smoothly.
fn wander_noise(particle: &Particle) -> f32 {
    let beat = WANDER_RATE * particle.age + particle.random(Salt::Wander) + 1.0;
    let [last, next] = [0, 1].map(|later| random::signed(!particle.id, beat as u64 + later));
    last + (next - last) * beat.fract()
}

/// The way to swerve from the first solid ahead: the nearer it is, the harder, up to 1.
fn dodge(at: Vec2, velocity: Vec2, solids: &Solids) -> Vec2 {
    let ahead = (velocity * FORESIGHT.0).clamp_length_max(PROBE_SPACING * solids.horizon() * FORESIGHT.1 as f32);
    let probes = (ahead.length() / (PROBE_SPACING * solids.horizon())).ceil().max(1.0);
    let swerve = (0..=probes as u32).map(|probe| probe as f32 / probes).find_map(|fraction| {
        let (_, away) = solids.nearest(at + ahead * fraction).filter(|(_, away)| away.dot(velocity) < 0.0)?;
        let aside = velocity.perp().normalize_or_zero();
        Some(
            (BRAKING * away + aside * aside.dot(away).signum())
                * (1.0 - FAR_FADE * fraction)
                * -away.dot(velocity.normalize()),
        )
    });
    swerve.unwrap_or_default()
}
