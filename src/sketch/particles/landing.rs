//! Where a particle that has a depth comes down. The take makes a small impact of each.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::particle::Particle;
use super::settings::EmitterSettings;
use super::solids::Hit;

/// A surface is level enough to land on if the cosine between its normal and the way up the page is more than this.
const LEVEL: f32 = 0.5;

/// Lengths are canvas pixels and times are seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Landing {
    pub particle: u64,
    /// On the surface.
    pub at: Vec2,
    pub depth: f64,
    pub normal: Vec2,
    pub velocity: Vec2,
    /// Into the surface.
    pub speed: f32,
    pub radius: f32,
    pub is_in_liquid: bool,
    /// At the end of the frame.
    pub age: f64,
}

impl Landing {
    /// A particle meets liquid at its middle, and a solid at its edge.
    pub(super) fn of(particle: &Particle, settings: &EmitterSettings, hit: Hit, is_in_liquid: bool) -> Option<Self> {
        let depth = settings.emitter.depth_of(particle.family).filter(|_| -hit.normal.y > LEVEL)?;
        Some(Self {
            particle: particle.id,
            at: particle.phase.position - hit.normal * if is_in_liquid { 0.0 } else { particle.radius },
            depth,
            normal: hit.normal,
            velocity: particle.phase.velocity,
            speed: hit.speed,
            radius: particle.radius,
            is_in_liquid,
            age: 0.0,
        })
    }
}
