//! From drawings to files.

pub mod export;

use plash_geom::*;
use plash_render::*;
use plash_scene::*;
use plash_take::*;
