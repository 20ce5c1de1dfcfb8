//! The scene with its attachments followed, its rigs posed and its skins bent.
//!
//! As in Blender, the original is what is saved and edited, and solvers and drawing read what is evaluated from it.
//! A pose is a function of the scene, the time and the floats alone.

pub mod invalidation;
pub mod key_poses;
mod posed;
mod skeleton;
mod skin;
#[cfg(test)]
mod tests;

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use crate::scene::Scene;
use crate::scene::element::ElementId;
use crate::scene::hierarchy::Hierarchy;
use crate::scene::kinds::float::FloatPose;
use key_poses::KeyPose;
pub use posed::Posed;
use skeleton::PoseCache;
use skin::Binding;

/// It is cheap to clone, and reads as its original. Whatever depends on other elements is asked of a `Posed`.
#[derive(Clone)]
pub struct Evaluated {
    scene: Arc<Scene>,
    rigging: Arc<Rigging>,
    /// Without them, floats stay where they were placed.
    floats: Option<Arc<FloatsAt>>,
    /// One for each skeleton.
    poses: Arc<[PoseCache]>,
}

/// What depends on neither the time nor the floats.
struct Rigging {
    hierarchy: Hierarchy,
    /// One for each element that is a skin.
    bindings: Vec<Option<Arc<Binding>>>,
    has_anything_afloat: bool,
    key_poses: OnceLock<Vec<KeyPose>>,
}

/// Where the take has the floats at `time`, in frames.
struct FloatsAt {
    time: f64,
    poses: Vec<FloatPose>,
}

impl Evaluated {
    pub fn new(scene: impl Into<Arc<Scene>>) -> Self {
        let scene: Arc<Scene> = scene.into();
        // A scene with unsound references never gets past validation.
        let hierarchy = Hierarchy::of(&scene.elements).unwrap_or_else(|_| Hierarchy::flat(&scene.elements));
        let bindings = (0..scene.elements.len()).map(|index| Binding::of(&scene, &hierarchy, index)).collect();
        let has_anything_afloat = (0..scene.elements.len()).any(|index| posed::is_afloat(&scene, &hierarchy, index));
        let poses = hierarchy.skeletons.iter().map(|_| PoseCache::default()).collect();
        let rigging = Rigging { hierarchy, bindings, has_anything_afloat, key_poses: OnceLock::new() };
        Self { scene, rigging: Arc::new(rigging), floats: None, poses }
    }

    /// The same with its floats at `floats`, which is where the take has them at `time`, in frames.
    pub fn at(&self, time: f64, floats: &[FloatPose]) -> Self {
        if !self.rigging.has_anything_afloat {
            return self.clone();
        }
        let poses = self.fresh_poses();
        Self { floats: Some(Arc::new(FloatsAt { time, poses: floats.to_vec() })), poses, ..self.clone() }
    }

    fn fresh_poses(&self) -> Arc<[PoseCache]> {
        self.poses.iter().map(|_| PoseCache::default()).collect()
    }

    pub fn original(&self) -> &Arc<Scene> {
        &self.scene
    }

    /// In the order of the scene's list.
    pub fn posed_elements(&self) -> impl DoubleEndedIterator<Item = Posed<'_>> + ExactSizeIterator + Clone {
        (0..self.scene.elements.len()).map(|index| self.posed_at(index))
    }

    pub fn posed(&self, id: &ElementId) -> Option<Posed<'_>> {
        self.rigging.hierarchy.index_of(id).map(|index| self.posed_at(index))
    }

    /// The element at `index` in the scene's list.
    pub fn posed_at(&self, index: usize) -> Posed<'_> {
        Posed::new(self, index)
    }
}

impl Deref for Evaluated {
    type Target = Scene;

    fn deref(&self) -> &Scene {
        &self.scene
    }
}
