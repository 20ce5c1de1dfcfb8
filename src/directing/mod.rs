//! How a stroke steers whatever a solver moves, in cells and seconds. It knows nothing of any solver.
//!
//! For each of its particles, a solver stores which stroke has it and how far along. In each step it tries [`catch`]
//! on the loose ones, and on the rest [`Hold::follow`] and then [`Hold::steer`]. A solver with only a grid can catch
//! each cell anew in every step. Poses have a module of their own, [`posing`], and
//! [`ribs`] follow the inside of any shape.

mod control;
mod hold;
pub mod posing;
pub mod ribs;
#[cfg(test)]
mod tests;
mod trail;

pub use control::{Response, flow_velocity};
pub use hold::{Hold, catch};
pub use trail::Trail;
