//! The scene on disk: reading and writing it, its schema, older formats, and the scenes built into the program.

mod file;
mod frozen;
mod json;
#[cfg(test)]
mod killing;
mod lenient;
mod links;
mod locate;
mod nested;
pub mod presets;
pub mod schema;
mod style;
#[cfg(test)]
mod tests;
mod upgrade;

pub use json::{FileError, MAX_MEGABYTES};
