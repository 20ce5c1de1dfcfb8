//! How the canvas's take differs from the one that is exported.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::scene::Scene;
use crate::scene::element::ElementId;

/// A draft's cells are this much wider.
const DRAFT_CELL: f64 = 2.0;

#[derive(Clone, Default, PartialEq)]
pub struct Preview {
    pub draft: bool,
    /// If any, only these act.
    pub solo: BTreeSet<ElementId>,
}

impl Preview {
    /// A frozen take is shown as it was approved.
    pub fn is_draft(&self, scene: &Scene) -> bool {
        self.draft && scene.frozen.is_none()
    }

    pub fn is_final(&self, scene: &Scene) -> bool {
        !self.is_draft(scene) && self.solo.is_empty()
    }

    pub fn silences(&self, id: &ElementId) -> bool {
        !self.solo.is_empty() && !self.solo.contains(id)
    }

    /// `scene` as the canvas plays it.
    pub fn of(&self, scene: &Arc<Scene>) -> Arc<Scene> {
        if self.is_final(scene) {
            return scene.clone();
        }
        let mut scene = if self.is_draft(scene) { draft_of(scene) } else { Scene::clone(scene) };
        scene.frozen = None;
        scene.elements.iter_mut().for_each(|element| element.common.muted |= self.silences(&element.id));
        Arc::new(scene)
    }
}

pub fn draft_of(scene: &Scene) -> Scene {
    let mut draft = scene.clone();
    draft.world.cell *= DRAFT_CELL;
    draft.materials.iter_mut().flat_map(|material| &mut material.cell).for_each(|cell| *cell *= DRAFT_CELL);
    if draft.validate().is_ok() { draft } else { scene.clone() }
}
