//! Plash: draw a line, and real liquid follows it.

mod assets;
pub mod cli;
mod export;
mod geom;
mod liquid;
mod look;
mod scene;
mod stage;
mod take;
#[doc(hidden)]
pub mod bench;
