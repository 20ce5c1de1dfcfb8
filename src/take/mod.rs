//! The scene simulated: a pure function of it.

pub mod cycle;
pub mod fork;
pub mod record;
mod simulation;
pub mod store;
pub mod worker;

pub use simulation::{Checkpoint, Simulation, TakeError};
