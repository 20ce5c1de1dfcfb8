//! The solvers, and the take that they make of a scene.

pub mod directing;
pub mod floats;
pub mod gas;
pub mod interrupt;
pub mod liquid;
pub mod numerics;
pub mod sketch;
pub mod stage;
pub mod take;

use plash_geom::*;
use plash_scene::*;
