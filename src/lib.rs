//! Plash: draw a line, and real liquid follows it.

mod assets;
mod geom;
mod look;
mod scene;
mod take;
