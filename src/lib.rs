//! Plash: draw a line, and real liquid follows it.

mod app;
mod assets;
#[doc(hidden)]
pub mod bench;
pub mod cli;
mod disk;
mod export;
mod floats;
mod geom;
mod liquid;
mod look;
mod scene;
mod sketch;
mod stage;
mod take;
#[cfg(test)]
mod tests;
