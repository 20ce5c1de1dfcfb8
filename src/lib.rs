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
#[doc(hidden)]
pub mod bench;
pub mod cli;
mod shot;
#[cfg(test)]
mod tests;

#[allow(unused_imports)]
use plash_export::export;
#[allow(unused_imports)]
use plash_geom::geom;
#[allow(unused_imports)]
use plash_render::{assets, look, render};
#[allow(unused_imports)]
use plash_scene::{disk, edit, evaluated, format, scene};
#[allow(unused_imports)]
use plash_take::{floats, interrupt, liquid, sketch, stage, take};

pub use export::Report;
pub use shot::{Error, Frame, Particle, Picture, Shot};
