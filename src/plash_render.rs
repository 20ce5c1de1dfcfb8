//! From a scene and its take to drawings and pixels.

pub mod assets;
pub mod look;
pub mod render;

use plash_geom::*;
use plash_scene::*;
use plash_take::*;
