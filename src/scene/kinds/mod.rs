//! The kinds of element, a file to each, and the table that lists them.

pub mod artwork;
mod body;
pub mod burst;
pub mod cloth;
pub mod effect;
pub mod float;
mod obstacle;
pub mod particles;
mod pose;
pub mod rig;
mod sink;
mod source;
pub mod splash;
pub mod stretches;
mod stroke;
mod target;

use std::ops::{Deref, DerefMut};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, de};

use super::channel::{Channel, ChannelMut, Channels};
use super::fields::Fields;
pub use body::Body;
pub use obstacle::Obstacle;
pub use pose::Pose;
pub use sink::Sink;
pub use source::Source;
pub use stroke::{Profile, Stroke};
pub use target::Target;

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
    "body" => Body(Body),
    "source" => Source(Source),
    "sink" => Sink(Sink),
    "obstacle" => Obstacle(Obstacle),
    "stroke" => Stroke(Stroke),
    "target" => Target(Target),
    "pose" => Pose(Pose),
    "splash" => Splash(splash::Splash),
    "effect" => Effect(effect::PlacedEffect),
    "cloth" => Cloth(Box<cloth::Cloth>),
    "pin" => Pin(cloth::Pin),
    "float" => Float(float::Float),
    "bone" => Bone(rig::Bone),
    "goal" => Goal(rig::Goal),
    "skin" => Skin(rig::Skin),
    "morph" => Morph(rig::Morph),
    "emitter" => Emitter(Box<particles::Emitter>),
    "force" => Force(particles::Force),
}
