//! Paths, fields, meshes and inverse kinematics.

pub mod geom;
