//! The scene: its data, its file format, its posing and its editing.

pub mod disk;
pub mod edit;
pub mod evaluated;
pub mod format;
pub mod scene;

use plash_geom::*;
