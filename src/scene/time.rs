//! How time is counted.

/// Frames count from 1; those of the pre-roll are 0 and below.
pub type Frame = i32;
