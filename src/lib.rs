//! Plash: draw a line, and real liquid follows it.
//!
//! A [`Shot`] is a scene, ready to be simulated, drawn or exported. Scenes are JSON; `plash schema` and the manual
//! describe them. The work runs on rayon's threads, and its result is the same for any number of them.
//!
//! ```no_run
#![doc = include_str!("../examples/highest_splash.rs")]
//! ```
#![warn(missing_docs)]
// Editing and the worker serve only the window.
#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports))]

#[cfg(feature = "app")]
mod app;
mod assets;
#[doc(hidden)]
pub mod bench;
pub mod cli;
mod disk;
mod export;
mod floats;
mod geom;
mod interrupt;
mod liquid;
mod look;
mod scene;
mod shot;
mod sketch;
mod stage;
mod take;
#[cfg(test)]
mod tests;

pub use export::Report;
pub use shot::{Error, Frame, Particle, Picture, Shot};
