//! What the programs in `benches/` measure. It is no part of the library's interface.

pub mod cloth;
pub mod look;
pub mod particles;
pub mod solver;
