//! Changes to the scene, and their history.

mod arrange;
mod attach;
mod dress;
mod effects;
pub mod history;
pub mod keying;
pub mod level;
mod materials;
mod mirror;
pub mod reshape;
pub mod retime;
#[cfg(test)]
mod tests;
mod timing;

use crate::evaluated::Evaluated;
use crate::evaluated::invalidation::first_invalidated;
use crate::scene::Scene;
use crate::scene::frozen::Frozen;
use crate::scene::limits::Fault;

/// A valid scene, and what was done to reach it, as the animator would say it. Scenes share their paths and keys, so
/// whole copies are cheap, and no tool has to know how to undo itself.
#[derive(Clone)]
pub struct Edit {
    label: String,
    scene: Evaluated,
}

impl Edit {
    /// Applies `change` to a copy of `scene`, and refuses a result that could not be saved and opened again,
    /// or that would invalidate frozen frames.
    pub fn new(label: impl Into<String>, scene: &Scene, change: impl FnOnce(&mut Scene)) -> Result<Self, Fault> {
        let mut edited = scene.clone();
        change(&mut edited);
        edited.forget_removed(scene);
        edited.validate()?;
        edited.confine_eases();
        scene.spare_frozen_frames(&edited)?;
        Ok(Self { label: label.into(), scene: Evaluated::new(edited) })
    }

    #[cfg(test)]
    pub fn scene(&self) -> &Evaluated {
        &self.scene
    }
}

impl Scene {
    /// Refuses a change to `edited` that would invalidate frames which stay frozen.
    pub fn spare_frozen_frames(&self, edited: &Self) -> Result<(), Fault> {
        let Some(Frozen { through, .. }) = self.frozen.as_ref().and(edited.frozen.as_ref()) else { return Ok(()) };
        match first_invalidated(self, edited).filter(|first| first <= through) {
            None => Ok(()),
            Some(first) => Err(Fault::new(
                Frozen::PLACE,
                format!("It would change the take from frame {first}, which is frozen through frame {through}."),
            )),
        }
    }
}
