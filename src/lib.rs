//! Plash: draw a line, and real liquid follows it.
//!
//! A [`Shot`] is a scene, ready to be simulated, drawn or exported. Scenes are JSON; `plash schema` and the manual
//! describe them. The work runs on rayon's threads, and its result is the same for any number of them.
//!
//! ```no_run
#![doc = include_str!("../examples/highest_splash.rs")]
//! ```
#![warn(missing_docs)]

#[cfg(feature = "app")]
mod app;
#[doc(hidden)]
pub mod bench;
pub mod cli;
mod shot;
#[cfg(test)]
mod tests;

use plash_export::*;
#[cfg(any(feature = "app", test))]
use plash_geom::*;
use plash_render::*;
use plash_scene::*;
use plash_take::*;

pub use export::Report;
pub use shot::{Error, Frame, Particle, Picture, Shot};
