//! The window.
//!
//! Panels and tools read the `Session` and return actions, and only `Session::apply` changes it. The `Viewer` keeps
//! the take and its pictures in step with the session. Each module here imports only from the groups above its own.

// No egui.
mod job;
mod stroke_path;

mod records;

mod session;

// What panels and tools are built from.
mod widgets;

mod gesture;
mod viewer;

mod tool_ui;

// The tables: of element kinds, of tools and of commands.
mod kinds;

mod tools;

mod commands;

// The panels.
mod bars;
mod canvas;
mod dialogs;
mod inspector;
mod platform;
mod timeline;

mod window;

pub mod bench;
#[cfg(test)]
mod tests;

pub use window::run;
