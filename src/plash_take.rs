//! The solvers, and the take that they make of a scene.

pub mod directing;
pub mod floats;
pub mod interrupt;
pub mod liquid;
pub mod numerics;
pub mod sketch;
pub mod stage;
pub mod take;

#[allow(unused_imports)]
use plash_geom::geom;
#[allow(unused_imports)]
use plash_scene::{disk, edit, evaluated, format, scene};
