//! Plash: draw a line, and real liquid follows it.

mod geom;
mod scene;
mod take;
