//! Curves, fields and contours. Nothing here knows of liquid.

pub mod chase;
pub mod contour;
pub mod ease;
pub mod fair;
pub mod field;
pub mod fit;
pub mod ik;
pub mod mesh;
pub mod morph;
pub mod nodes;
pub mod path;
pub mod polyline;
pub mod random;
pub mod shore;
pub mod similar;
pub mod sites;
pub mod skinning;
pub mod spline;
pub mod sweep;
pub mod taper;
pub mod weights;
