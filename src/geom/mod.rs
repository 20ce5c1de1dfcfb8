//! Curves, fields and contours. Nothing here knows of liquid.

pub mod path;
pub mod polyline;
pub mod random;
pub mod shore;
