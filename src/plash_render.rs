//! From a scene and its take to drawings and pixels.

pub mod assets;
pub mod look;
pub mod render;

#[allow(unused_imports)]
use plash_geom::geom;
#[allow(unused_imports)]
use plash_scene::{disk, edit, evaluated, format, scene};
#[allow(unused_imports)]
use plash_take::{floats, interrupt, liquid, sketch, stage, take};
