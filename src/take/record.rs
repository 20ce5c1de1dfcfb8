//! One frame of a take, as the looks and exports read it.

pub use super::media::{LiquidSnapshot, Record};
use crate::directing::Trail;
use crate::gas;
use crate::liquid::particles::Particles;
use crate::scene::Frame;
pub use crate::scene::kinds::float::FloatPose;

impl Record {
    /// A frame with nothing in it but liquid.
    pub fn of_liquid(frame: Frame, spacing: f32, particles: Vec<Particle>) -> Self {
        Self { frame, liquid: LiquidSnapshot { spacing, particles, held: Vec::new() }, ..Self::default() }
    }

    /// The tracers of its gases, for whatever treats all particles alike.
    pub fn tracer_particles(&self) -> impl Iterator<Item = Particle> {
        self.gas.markers.iter().filter(|marker| marker.role == gas::Role::Tracer).map(Particle::from)
    }
}

impl From<&gas::Marker> for Particle {
    fn from(marker: &gas::Marker) -> Self {
        Self {
            id: marker.id,
            position: marker.position.into(),
            velocity: marker.velocity.into(),
            weight: marker.weight,
            age: marker.age,
            liquid: marker.material,
            layer: marker.layer,
            trail: marker.trail,
            hidden: marker.hidden || marker.weight == 0.0,
            ..Self::default()
        }
    }
}

/// Lengths are canvas pixels and times are seconds. A new field needs a line in `frozen/columns.rs`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Particle {
    /// Kept for life, and below 2^53.
    pub id: u64,
    pub position: [f32; 2],
    pub velocity: [f32; 2],
    /// From `position` to where it is drawn. A stroke's swell and taper move the drawing, never the liquid.
    pub shift: [f32; 2],
    /// The area that it is drawn with, over `spacing` squared.
    pub weight: f32,
    pub age: f32,
    /// How long it has been flying apart from any body of liquid; 0 inside one.
    pub alone: f32,
    /// The sharpest recent change of its velocity, beyond gravity and steering, in px/s. It halves in a quarter second.
    pub impact: f32,
    /// How long it has been in the air with nothing to hold it up or steer it. It eases back to 0 as it lands.
    pub flown: f32,
    /// Its velocity as that flight began. While `flown` is 0, its velocity now.
    pub launch: [f32; 2],
    /// 0 in flight. It rises to 1 within a tenth of a second of meeting a solid, a pool or a stroke.
    pub landed: f32,
    /// From 0 to 1: how far it is part of a jet that an impact has thrown, which the impact's splash stands in for.
    pub thrown: f32,
    /// As `impact`, but a fast current raises it too, and it halves in `FROTH_HALF_LIFE`.
    pub froth: f32,
    /// The time since a hard blow trapped air in it, or 0. It goes back to 0 after `CHURN_SECONDS`.
    pub churned: f32,
    /// The index in the scene's liquids.
    pub liquid: u8,
    /// 0, or while its strand passes over others, how many lie under it. The strand changes layer along its
    /// length, clear of the crossing, so the layers of one strand must join without a seam.
    pub layer: u8,
    pub role: Role,
    pub trail: Trail,
    /// Left out of the picture by a note. It is never so in the take itself.
    pub hidden: bool,
}

/// What a particle is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Free,
    /// Carried by a stroke.
    Strand,
    /// Shed by a stroke or thrown off its end, and flying as part of a gob.
    Gob,
    /// Held by a target.
    Gathered,
    /// In a pose, or just let go by one.
    Posed,
}

impl Particle {
    pub const FROTH_HALF_LIFE: f32 = 0.75;
    pub const CHURN_SECONDS: f32 = 2.5;

    /// As the solver left it, before `impact::Finder` had seen it.
    pub fn without_history(&self) -> Self {
        Self { flown: 0.0, launch: [0.0; 2], landed: 0.0, thrown: 0.0, froth: 0.0, churned: 0.0, ..*self }
    }

    /// A number that all the particles of one element share.
    pub fn maker(&self) -> u64 {
        self.id >> Particles::SERIAL_BITS
    }

    #[inline]
    pub fn shown_weight(&self) -> f32 {
        if self.hidden { 0.0 } else { self.weight }
    }

    #[inline]
    pub fn drawn_position(&self) -> [f32; 2] {
        [self.position[0] + self.shift[0], self.position[1] + self.shift[1]]
    }
}
