//! The forces between particles that have a potential.

use glam::Vec2;

use super::clump;
use super::integrate::Phase;
use super::particle::Particle;
use super::settings::Class;
use super::step::ParticleStep;
use super::tree::{self, Interaction, PointMass};

/// Remembers its last answer, since one step of Verlet begins where the last one ended. It serves one frame.
#[derive(Default)]
pub struct Pairs {
    asked: Vec<(u64, Vec2)>,
    pulls: Vec<Interaction>,
}

impl Pairs {
    /// One for each particle, or none if their class has no such force.
    pub fn pulls(&mut self, step: &ParticleStep, particles: &[Particle], state: &[Phase]) -> &[Interaction] {
        let ParticleStep { class, emitters, interrupt, .. } = *step;
        let asked = || particles.iter().zip(state).map(|(particle, phase)| (particle.id, phase.position));
        if matches!(class, Class::Gravity | Class::Clump) && !asked().eq(self.asked.iter().copied()) {
            let body = |(particle, phase): (&Particle, &Phase)| {
                let behaviour = &particle.settings(emitters).behaviour;
                PointMass {
                    at: phase.position,
                    mass: behaviour.mass,
                    softening: behaviour.softening * behaviour.softening,
                }
            };
            self.asked = asked().collect();
            self.pulls = match class {
                Class::Gravity => tree::pulls(&particles.iter().zip(state).map(body).collect::<Vec<_>>(), interrupt),
                _ => clump::pulls(particles, state, emitters, interrupt),
            };
        }
        &self.pulls
    }
}
