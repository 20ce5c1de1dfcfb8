//! Drives the `plash` binary as a user would, and reads what it writes with other people's decoders.
//!
//! The tests marked `#[ignore]` need the program that they name on the PATH: `cargo test -- --include-ignored`.

mod animations;
mod atlas;
mod character;
mod commands;
mod effects;
mod farm;
mod freezing;
mod gases;
mod imports;
mod input;
mod library;
mod limits;
mod loops;
mod missing;
mod notes;
mod overwriting;
mod schema;
mod sequences;
mod shot;
mod sprites;
mod survival;
mod svg;
mod video;
