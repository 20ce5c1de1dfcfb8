//! The scene simulated: a pure function of it.

pub mod cycle;
pub mod record;
mod simulation;

pub use simulation::{Checkpoint, Simulation, TakeError};
