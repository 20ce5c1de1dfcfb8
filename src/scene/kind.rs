//! The table of the kinds of element, and what each must say about its fields.

use std::ops::{Deref, DerefMut};
use std::path::PathBuf;

use kurbo::{Circle, Point};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, de};

use super::attach::Solidity;
use super::channel::{Channel, ChannelMut, Channels};
use super::keys::Keyed;
use super::validate::Fault;
use super::{Frame, Scene, float, kinds, particles, rig};
use crate::geom::path::Path;

/// What validation, comparing scenes and the app ask of every kind.
pub trait Fields: Channels {
    fn path(&self) -> Option<&Keyed<Path>> {
        None
    }

    /// For one that has a place but no path: the circle that stands for it, `share` of the way from `frame` on.
    fn disc(&self, _frame: Frame, _share: f64) -> Option<Circle> {
        None
    }

    /// The material that it names. With none it makes the first material, and steers every one.
    fn material(&self) -> Option<&str> {
        None
    }

    fn material_mut(&mut self) -> Option<&mut Option<String>> {
        None
    }

    /// What it turns about unless it is given a pivot, if not the centre of its path.
    fn natural_pivot(&self, frame: Frame, share: f64) -> Option<Point> {
        self.disc(frame, share).map(|disc| disc.center)
    }

    /// `Some` if it stands in the way as an obstacle does.
    fn solidity(&self) -> Option<Solidity<'_>> {
        None
    }

    /// Whether it is in the take itself, rather than only moving what is.
    fn acts(&self) -> bool {
        true
    }

    /// The files that it names.
    fn links(&mut self) -> Vec<&mut PathBuf> {
        Vec::new()
    }

    /// Checks what its channels don't cover.
    fn check(&self, _scene: &Scene) -> Result<(), Fault> {
        Ok(())
    }

    /// Resets whatever shows only in the picture, so that changing it invalidates no frame of the take.
    fn forget_look(&mut self) {}

    /// Whether a look reads it. One that none does shows only through the take.
    fn is_drawn(&self) -> bool {
        true
    }

    /// Whether it is in the record of its first frame, rather than changing the frame after.
    fn shows_at_once(&self) -> bool {
        false
    }
}

impl Kind {
    pub fn makes_liquid(&self) -> bool {
        matches!(self, Self::Body(_) | Self::Source(_) | Self::Stroke(kinds::Stroke { feed: true, .. }))
    }
}

impl Channels for Kind {
    fn channels(&self) -> Vec<Channel<'_>> {
        (**self).channels()
    }

    fn channels_mut(&mut self) -> Vec<ChannelMut<'_>> {
        (**self).channels_mut()
    }
}

macro_rules! kinds {
    ($($name:literal => $kind:ident($fields:ty),)*) => {
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[serde(tag = "kind")]
        pub enum Kind {
            $(#[serde(rename = $name)] $kind($fields),)*
        }

        impl Kind {
            pub const NAMES: &[&str] = &[$($name),*];

            pub fn name(&self) -> &'static str {
                match self { $(Self::$kind(_) => $name,)* }
            }

            /// Of each kind's own fields, in the order of `NAMES`.
            pub fn schemas(generator: &mut SchemaGenerator) -> Vec<Schema> {
                vec![$(<$fields>::json_schema(generator)),*]
            }

            /// The kind of that name, from its own fields.
            pub fn deserialize_as<'de, D: Deserializer<'de>>(name: &str, fields: D) -> Result<Self, D::Error> {
                match name {
                    $($name => Deserialize::deserialize(fields).map(Self::$kind),)*
                    _ => Err(de::Error::unknown_variant(name, Self::NAMES)),
                }
            }
        }

        impl Deref for Kind {
            type Target = dyn Fields;

            fn deref(&self) -> &(dyn Fields + 'static) {
                match self { $(Self::$kind(fields) => fields,)* }
            }
        }

        impl DerefMut for Kind {
            fn deref_mut(&mut self) -> &mut (dyn Fields + 'static) {
                match self { $(Self::$kind(fields) => fields,)* }
            }
        }
    };
}

kinds! {
    "body" => Body(kinds::Body),
    "source" => Source(kinds::Source),
    "sink" => Sink(kinds::Sink),
    "obstacle" => Obstacle(kinds::Obstacle),
    "stroke" => Stroke(kinds::Stroke),
    "target" => Target(kinds::Target),
    "cloth" => Cloth(Box<super::cloth::Cloth>),
    "pin" => Pin(super::cloth::Pin),
    "float" => Float(float::Float),
    "bone" => Bone(rig::Bone),
    "goal" => Goal(rig::Goal),
    "skin" => Skin(rig::Skin),
    "morph" => Morph(rig::Morph),
    "emitter" => Emitter(Box<particles::Emitter>),
    "force" => Force(particles::Force),
}
