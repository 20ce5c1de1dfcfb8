//! The points that the air carries. Tracers show where gas goes, and the others carry the shapes that are drawn.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{billows, blast, flames};
use crate::directing::Trail;
use crate::geom::random;
use crate::stage::space::Space;

/// Ids stay below 2^53, so that any reader of a dump keeps them exact.
const SPARE_BITS: u32 = u64::BITS - f64::MANTISSA_DIGITS;

/// Lengths are cells in the solver, and canvas pixels in a record. Times are seconds.
///
/// Every shape grows from nothing and ends in nothing, and is drawn from its own markers with no clock. So whatever
/// moves, blends or repeats markers does the same to the drawing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Marker {
    /// Kept for life.
    pub id: u64,
    /// What the markers of one shape share, and the seed of its character.
    pub shape: u64,
    /// A loop shows one shape at several ages at once. This tells them apart.
    pub copy: u8,
    /// The index in the scene's materials.
    pub material: u8,
    pub role: Role,
    pub position: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
    /// The radius of whatever gave it off.
    pub scale: f32,
    pub age: f32,
    /// The age at which it is removed.
    pub life: f32,
    /// The time since the first marker of its shape was born.
    pub shape_age: f32,
    /// How far it has turned, in radians.
    pub angle: f32,
    /// 1 at birth. Liquid, a sink, a note or a loop wears a shape away by lowering it, and at 0 nothing is drawn.
    pub weight: f32,
    /// While its stroke passes over others, how many lie under it.
    pub layer: u8,
    pub trail: Trail,
    /// A note has left it out of the picture, or has painted it in. It is never so in the take itself.
    #[serde(skip)]
    pub hidden: bool,
    #[serde(skip)]
    pub painted: bool,
}

/// Any length in a role is a multiple of the marker's `scale`, so that it needs no converting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Role {
    #[default]
    Tracer,
    Flame(flames::Part),
    Billow(billows::Part),
    Blast(blast::Part),
}

impl Marker {
    /// The marker that is number `index` of the shape with this key.
    pub fn new(shape: u64, index: u64, material: u8, role: Role) -> Self {
        let (id, shape) = (random::mix(shape, index) >> SPARE_BITS, shape >> SPARE_BITS);
        Self { id, shape, material, role, weight: 1.0, ..Self::default() }
    }

    pub fn on_canvas(&self, space: &Space) -> Self {
        Self {
            position: space.canvas_point(self.position).into(),
            velocity: space.canvas_vector(self.velocity).into(),
            radius: self.radius * space.cell as f32,
            scale: self.scale * space.cell as f32,
            ..*self
        }
    }
}

impl Role {
    /// The same marker's role, `t` of the way to a later frame.
    pub fn mix(self, later: Self, t: f32) -> Self {
        match (self, later) {
            (Self::Flame(part), Self::Flame(later)) => Self::Flame(part.mix(later, t)),
            (Self::Billow(part), Self::Billow(later)) => Self::Billow(part.mix(later, t)),
            _ => self,
        }
    }
}
