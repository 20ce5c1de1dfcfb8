//! The document: plain data, and the only thing that is saved or undone.
//!
//! Its files import one another in no cycle: values and limits first, then the kinds of element and the other parts,
//! then `document`, and last what reads the whole scene.

mod canvas;
mod carriers;
pub mod channel;
pub mod clock;
pub mod color;
mod defaults;
mod depth;
mod document;
pub mod effects;
pub mod element;
pub mod export;
pub mod fields;
pub mod frames;
pub mod frozen;
pub mod gas_style;
pub mod hierarchy;
mod id;
pub mod identity;
pub mod keys;
pub mod kinds;
pub mod limits;
pub mod look;
mod material;
pub mod notes;
pub mod palette;
pub mod pass;
mod ready;
pub mod reference;
mod simulated;
pub mod sprite;
pub mod style;
mod table;
mod time;
pub mod timeline;
pub mod track;
mod validate;
mod world;

pub use canvas::Canvas;
pub use depth::Depth;
pub use document::{FORMAT, Scene};
pub(crate) use material::Written as WrittenMaterial;
pub use material::{Material, MaterialKind};
pub use time::Frame;
pub use world::{Edge, Edges, Side, Swell, World};
