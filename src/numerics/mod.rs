//! Grids, linear solvers and searches that any solver may use. They know nothing of scenes or materials.

pub mod conjugate;
pub mod grid_system;
pub mod lanes;
pub mod multigrid;
pub mod neighbours;
pub mod network;
pub mod noise;
pub mod plane;
pub mod region;
