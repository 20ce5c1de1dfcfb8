//! How poses move whatever a solver moves, in cells and seconds. It knows nothing of any solver.
//!
//! A solver keeps a [`Passage`] for each pose that is on the stage: the outline's whole way to it, from the pose before
//! or from the material as a [`Survey`] finds it. In each step it asks for a [`Stride`], carries what the stride holds
//! along its flow, and makes or removes whatever then keeps the outline just full.
//!
//! Within this module y is down, whichever way gravity points.

mod flow;
mod inbetween;
mod matching;
mod outline;
mod passage;
mod raster;
mod region;
mod silhouette;
mod start;
mod survey;
mod swell;
#[cfg(test)]
mod tests;

pub use passage::{Passage, Stride};
pub use region::Region;
pub use silhouette::clipped;
pub use survey::{Level, Survey};
