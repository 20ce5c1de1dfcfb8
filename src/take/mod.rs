//! The scene simulated: a pure function of it.

pub mod between;
pub mod cycle;
pub mod effects;
mod error;
pub mod fork;
pub mod frozen;
pub mod impact;
pub mod media;
pub mod piece;
mod pool;
pub mod record;
mod simulation;
pub mod store;
#[cfg(test)]
mod tests;
pub mod worker;

pub use error::TakeError;
pub use simulation::{Checkpoint, Simulation};
