//! From drawings to files.

pub mod export;

#[allow(unused_imports)]
use plash_geom::geom;
#[allow(unused_imports)]
use plash_render::{assets, look, render};
#[allow(unused_imports)]
use plash_scene::{disk, edit, evaluated, format, scene};
#[allow(unused_imports)]
use plash_take::{floats, interrupt, liquid, sketch, stage, take};
