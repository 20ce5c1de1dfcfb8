//! The particles on one frame, as the looks and the app read them.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::birth::EmitterState;
use super::integrate::Phase;
use super::landing::Landing;
use super::pairs::Pairs;
use super::particle::Particle;
use super::settings::Class;
use super::step::ParticleStep;
use super::system::ParticleSystem;
use crate::scene::element::ElementId;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// One for each emitter that has begun.
    pub swarms: Vec<Swarm>,
    pub energy: Energy,
    /// The `ElementId::key` of each stroke that carries any of them.
    pub holding: Vec<u64>,
    /// Those since the frame before.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub landings: Vec<Landing>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Swarm {
    pub emitter: ElementId,
    /// In the order of their birth.
    #[serde(rename = "specks")]
    pub particles: Vec<ParticleSnapshot>,
}

/// Lengths are canvas pixels and times are seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ParticleSnapshot {
    /// Kept for life, and below 2^53.
    pub id: u64,
    pub position: Vec2,
    pub velocity: Vec2,
    /// A unit vector.
    pub facing: Vec2,
    /// Radians a second, clockwise.
    pub turn: f32,
    pub radius: f32,
    pub age: f32,
    pub life: f32,
    /// A random number that all the children of one parent share.
    pub family: u16,
}

/// In px²/s², for particles whose mean mass is 1. Height counts from the middle of the canvas's bottom edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Energy {
    pub kinetic: f64,
    pub potential: f64,
}

impl Record {
    pub(super) fn of(emitter_states: &[EmitterState], systems: &[ParticleSystem]) -> Self {
        let particles = || systems.iter().flat_map(|system| &system.particles);
        let mut counts = vec![0; emitter_states.len()];
        particles().for_each(|particle| counts[usize::from(particle.emitter_index)] += 1);
        let swarm = |(state, count): (&EmitterState, usize)| Swarm {
            emitter: state.emitter.clone(),
            particles: Vec::with_capacity(count),
        };
        let mut swarms: Vec<Swarm> = emitter_states.iter().zip(counts).map(swarm).collect();
        for &Particle {
            id,
            phase: Phase { position, velocity },
            facing,
            turn,
            radius,
            age,
            life,
            emitter_index,
            family,
            ..
        } in particles()
        {
            let particle = ParticleSnapshot { id, position, velocity, facing, turn, radius, age, life, family };
            swarms[usize::from(emitter_index)].particles.push(particle);
        }
        let sum = |part: fn(&Energy) -> f64| systems.iter().map(|system| part(&system.energy)).sum();
        let holding = systems.iter().flat_map(|system| &system.holding).copied().collect();
        let landings = systems.iter().flat_map(|system| &system.landings).copied().collect();
        Self {
            swarms,
            holding,
            landings,
            energy: Energy { kinetic: sum(|it| it.kinetic), potential: sum(|it| it.potential) },
        }
    }

    pub fn count(&self) -> usize {
        self.swarms.iter().map(|swarm| swarm.particles.len()).sum()
    }

    pub fn bytes(&self) -> usize {
        self.count() * size_of::<ParticleSnapshot>() + size_of_val(&self.landings[..])
    }
}

impl Energy {
    pub(super) fn of(particles: &[Particle], step: &ParticleStep, pairs: &mut Pairs) -> Self {
        let canvas = &step.scene.canvas;
        let (gravity, ground) = (step.gravity(), Vec2::new(0.5 * canvas.width as f32, canvas.height as f32));
        let state: Vec<Phase> = particles.iter().map(|particle| particle.phase).collect();
        let pulls = pairs.pulls(step, particles, &state);
        let (mut sum, mut total) = (Self::default(), 0.0);
        for (index, particle) in particles.iter().enumerate() {
            let (settings, Phase { position, velocity }) = (particle.settings(step.emitters), particle.phase);
            let mass = f64::from(match step.class {
                Class::Gravity => settings.behaviour.mass,
                Class::Clump => 1.0,
                _ => particle.radius * particle.radius,
            });
            let fields = step.fields.iter().filter(|field| field.acts_on(settings.group));
            let potential = settings.heaviness * gravity.dot(ground - position)
                + fields.map(|field| field.potential(position)).sum::<f32>()
                + pulls.get(index).map_or(0.0, |pull| 0.5 * pull.potential);
            sum.kinetic += mass * f64::from(0.5 * velocity.length_squared());
            sum.potential += mass * f64::from(potential);
            total += mass;
        }
        let scale = if total > 0.0 { particles.len() as f64 / total } else { 0.0 };
        Self { kinetic: sum.kinetic * scale, potential: sum.potential * scale }
    }

    pub fn total(self) -> f64 {
        self.kinetic + self.potential
    }
}
