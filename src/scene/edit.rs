//! A change to the scene, named as the animator would name it.

use std::sync::Arc;

use super::Scene;
use super::validate::Fault;

/// A valid scene, and what was done to reach it. Scenes share their paths, so whole copies are cheap,
/// and no tool has to know how to undo itself.
#[derive(Clone, Debug)]
pub struct Edit {
    pub(super) label: String,
    pub(super) scene: Arc<Scene>,
}

impl Edit {
    /// Applies `change` to a copy of `scene`, and refuses a result that could not be saved and opened again,
    /// or that would spoil frozen frames.
    pub fn new(label: impl Into<String>, scene: &Scene, change: impl FnOnce(&mut Scene)) -> Result<Self, Fault> {
        let mut edited = scene.clone();
        change(&mut edited);
        edited.forget_removed(scene);
        edited.validate()?;
        edited.confine_eases();
        edited.mount()?;
        scene.spare_frozen_frames(&edited)?;
        Ok(Self { label: label.into(), scene: Arc::new(edited) })
    }
}
