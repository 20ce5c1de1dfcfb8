//! The particles, in three columns by how often each is read.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::sort::GRAIN;
use crate::directing::Trail;
use crate::geom::random;

/// What every transfer reads and writes. It fills one vector register.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, Pod, Zeroable)]
#[serde(default)]
#[repr(C, align(32))]
pub struct Motion {
    pub position: Vec2,
    pub velocity: Vec2,
    /// The gradient of each component of the velocity (APIC).
    pub gradients: [Vec2; 2],
}

impl Motion {
    pub fn new(position: Vec2, velocity: Vec2) -> Self {
        Self { position, velocity, gradients: [Vec2::ZERO; 2] }
    }

    #[inline(always)]
    pub fn numbers(&self) -> &[f32; 8] {
        bytemuck::cast_ref(self)
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Tag {
    /// Its index among the lives.
    pub life: u32,
    pub liquid: u8,
    /// Whether it was in or at a body of liquid in the last sub-step.
    pub immersed: bool,
    /// The stroke or target that has it, or that threw it: an index among the holders.
    pub holder: u16,
    #[serde(rename = "duty")]
    pub state: ParticleState,
}

impl Tag {
    /// The holder of a gob that no stroke threw, so that any may catch it.
    pub const NO_HOLDER: u16 = u16::MAX;

    /// Makes it a ghost, as every particle beyond the world must be.
    #[inline]
    pub fn leave_grid(&mut self) {
        match &mut self.state {
            ParticleState::Free | ParticleState::Posed { .. } | ParticleState::Eased { .. } => {
                (self.state, self.holder) =
                    (ParticleState::Gob { shaping: Vec2::ZERO, time_left: 0.0 }, Self::NO_HOLDER)
            }
            ParticleState::Strand { layer, .. } => *layer = (*layer).max(1),
            ParticleState::Gathered { flying, .. } => *flying = true,
            ParticleState::Gob { .. } | ParticleState::Gone => {}
        }
    }

    /// Undoes `leave_grid` for a free particle. Strokes and targets see to their own.
    pub fn rejoin_grid(&mut self) {
        if matches!(self.state, ParticleState::Gob { .. }) && self.holder == Self::NO_HOLDER {
            self.state = ParticleState::Free;
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum ParticleState {
    #[default]
    Free,
    Strand {
        /// How far along the centreline it is, from 0 to 1.
        #[serde(rename = "share")]
        t: f32,
        /// The velocity that the stroke last asked of it.
        #[serde(rename = "asked")]
        flow: Vec2,
        /// Above 0 while it passes over another strand.
        layer: u8,
        /// Caught at a crossing, so part of what lies there until it has left.
        native: bool,
        /// Just out of a wall or a solid. On the grid, pressure would hold it there.
        #[serde(default)]
        emerging: bool,
    },
    Gob {
        /// The velocity that draws its gob into a teardrop, and the seconds for which it still acts.
        shaping: Vec2,
        time_left: f32,
    },
    Gathered {
        /// Its place in the target's own frame.
        slot: Vec2,
        /// How long it has been called for.
        seconds: f32,
        /// On its way there. Pulled up through the grid, it would tear the pool into threads.
        flying: bool,
    },
    /// In a pose, which is its holder among those that act.
    Posed {
        /// Where it was as the sub-step started.
        from: Vec2,
    },
    /// Let go by a pose, and getting its weight back over `seconds`.
    Eased { seconds: f32, left: f32 },
    /// To be removed.
    Gone,
}

impl ParticleState {
    #[inline(always)]
    pub fn is_on_grid(&self) -> bool {
        matches!(self, Self::Free) || !(self.is_ghost() || matches!(self, Self::Gone))
    }

    /// A ghost takes no part in the grid, so it passes through liquid. It still meets solids and sinks.
    #[inline]
    pub fn is_ghost(&self) -> bool {
        matches!(
            self,
            Self::Gob { .. }
                | Self::Strand { layer: 1.., .. }
                | Self::Strand { emerging: true, .. }
                | Self::Gathered { flying: true, .. }
        )
    }
}

/// What changes once a frame at most, so sorting leaves it where it is.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Life {
    pub id: u64,
    /// Seconds since frame 1.
    pub born: f32,
    pub alone: f32,
    pub impact: f32,
    pub last_velocity: Vec2,
    /// From its position to where it is drawn, and the area that it is drawn with.
    pub shift: Vec2,
    pub weight: f32,
    pub trail: Trail,
    /// Whether a stroke had it as the last frame ended.
    pub is_carried: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Particles {
    pub motions: Vec<Motion>,
    pub tags: Vec<Tag>,
    pub lives: Vec<Life>,
    makers: Vec<Maker>,
}

/// An element that has made particles. Their ids are its prefix and a serial number, so that adding one element
/// does not renumber another's.
#[derive(Clone, Serialize, Deserialize)]
pub struct Maker {
    key: u64,
    prefix: u64,
    pub made: u64,
    /// What it has yet to make, in its own units: particles, blobs or rows.
    pub owed: f64,
}

impl Particles {
    pub const SERIAL_BITS: u32 = 33;
    const PREFIXES: u64 = 1 << (53 - Self::SERIAL_BITS);

    pub fn len(&self) -> usize {
        self.motions.len()
    }

    pub fn is_empty(&self) -> bool {
        self.motions.is_empty()
    }

    /// The index of the maker with this key.
    pub fn enrol(&mut self, key: u64) -> usize {
        self.makers.iter().position(|maker| maker.key == key).unwrap_or_else(|| {
            let mut prefix = random::mix(key, 0) % Self::PREFIXES;
            while self.makers.iter().any(|maker| maker.prefix == prefix) {
                prefix = (prefix + 1) % Self::PREFIXES;
            }
            self.makers.push(Maker { key, prefix, made: 0, owed: 0.0 });
            self.makers.len() - 1
        })
    }

    pub fn maker(&mut self, index: usize) -> &mut Maker {
        &mut self.makers[index]
    }

    pub fn add(&mut self, maker: usize, motion: Motion, tag: Tag, born: f64) {
        let maker = &mut self.makers[maker];
        let id = (maker.prefix << Self::SERIAL_BITS) | (maker.made % (1 << Self::SERIAL_BITS));
        maker.made += 1;
        self.tags.push(Tag { life: self.lives.len() as u32, immersed: true, ..tag });
        self.lives.push(Life { id, born: born as f32, last_velocity: motion.velocity, weight: 1.0, ..Life::default() });
        self.motions.push(motion);
    }

    /// Those that are not on their way out.
    pub fn living(&self) -> impl Iterator<Item = (&Motion, &Tag)> {
        self.motions.iter().zip(&self.tags).filter(|(_, tag)| tag.state != ParticleState::Gone)
    }

    /// Removes what has gone, and puts the lives in the particles' order.
    pub fn compact(&mut self) {
        if self.tags.par_iter().with_min_len(4 * GRAIN).any(|tag| matches!(tag.state, ParticleState::Gone)) {
            let mut tags = self.tags.iter();
            self.motions.retain(|_| tags.next().is_some_and(|tag| tag.state != ParticleState::Gone));
            self.tags.retain(|tag| tag.state != ParticleState::Gone);
        }
        let renumber =
            |(index, tag): (usize, &mut Tag)| self.lives[std::mem::replace(&mut tag.life, index as u32) as usize];
        self.lives = self.tags.par_iter_mut().enumerate().with_min_len(GRAIN).map(renumber).collect();
    }
}
