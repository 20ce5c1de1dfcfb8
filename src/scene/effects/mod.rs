//! What a scene does with its effects: finds when they play, checks them, and takes them in and out.

mod check;
mod sharing;
#[cfg(test)]
mod tests;
mod timing;

pub use super::table::{MAX_NAME, Table};
pub use check::{MAX_EFFECTS, MAX_NESTING, MAX_PLACEMENTS};
pub use timing::Timing;

use super::document::Scene;
use super::pass::ExportPass;

pub type Effects = Table<Scene>;

impl ExportPass {
    /// Those to offer for `scene`, with any that it asks for already.
    pub fn of(scene: &Scene) -> Vec<Self> {
        let placed = scene.effects.names().filter(|&name| scene.placed_effects().any(|placed| placed.of == name));
        let mut passes = Vec::from_iter(Self::all().filter(|pass| *pass != Self::Base || !scene.effects.is_empty()));
        passes.extend(placed.map(|name| Self::Effect(name.into())));
        passes.extend(Vec::from_iter(scene.export.passes.iter().filter(|pass| !passes.contains(pass)).cloned()));
        passes
    }
}
