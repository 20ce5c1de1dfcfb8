//! Why a take stops short.

use super::frozen::FrozenError;
use crate::gas::GasError;
use crate::liquid::SolveError;
use crate::scene::Frame;

/// Past this many sub-steps in a frame, the scene asks for more than anyone would wait for.
pub const MAX_STEPS: f64 = 20_000.0;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TakeError {
    #[error("on frame {0}, {1}")]
    Liquid(Frame, SolveError),
    #[error(
        "frame {0} would take over {MAX_STEPS} sub-steps; use a larger cell, a higher fps, or less speed or tension"
    )]
    TooFast(Frame),
    #[error("on frame {0}, {1}")]
    Gas(Frame, GasError),
    #[error("on frame {0}, {1}")]
    Sketch(Frame, String),
    #[error(transparent)]
    Frozen(#[from] FrozenError),
}
