//! What the panels and tools work on.

use std::collections::BTreeSet;

use super::corrections::CorrectionId;
use crate::scene::Scene;
use crate::scene::element::ElementId;
use crate::scene::notes::sculpt::Sculpt;
use crate::scene::notes::splash::SplashNote;
use crate::scene::track::KeySet;

#[derive(Clone, Default)]
pub struct Selection {
    pub elements: BTreeSet<ElementId>,
    pub keys: KeySet,
    /// One of the take's splashes, in place of any elements, by the note that a change to it would add.
    pub splash: Option<SplashNote>,
    pub correction: Option<CorrectionId>,
    /// A grab that is added to the scene once one of its handles is dragged.
    pub held: Option<Sculpt>,
    /// The name of the material in hand, which may be a ready one that the scene lacks.
    pub material: String,
    /// The animator has gone on to draw, so picking a material leaves `elements` as they are.
    pub is_spared: bool,
    /// The element whose name is being typed.
    pub renaming: Option<ElementId>,
}

impl Selection {
    pub fn is_empty(&self) -> bool {
        self.elements.is_empty() && self.keys.is_empty()
    }

    /// The elements after a press on one. With `toggle` it joins them or leaves. Otherwise it takes their place,
    /// unless it is one of them, since all may be about to be dragged.
    pub fn elements_after_press(&self, id: &ElementId, toggle: bool) -> BTreeSet<ElementId> {
        after_press(&self.elements, [id.clone()].into(), toggle)
    }

    /// The same for a press on the keys that share a diamond.
    pub fn keys_after_press(&self, keys: KeySet, toggle: bool) -> KeySet {
        after_press(&self.keys, keys, toggle)
    }

    pub(super) fn keep_within(&mut self, scene: &Scene) {
        self.elements.retain(|id| scene.element(id).is_some());
        self.correction.take_if(|id| id.get(scene).is_none());
        self.renaming.take_if(|id| scene.element(id).is_none());
    }

    pub(super) fn keep_keys_within(&mut self, scene: &Scene) {
        self.keys.retain(|(track, frame)| scene.value(track).is_some_and(|value| value.frames().contains(frame)));
    }
}

fn after_press<T: Ord + Clone>(selected: &BTreeSet<T>, pressed: BTreeSet<T>, toggle: bool) -> BTreeSet<T> {
    match (toggle, pressed.is_subset(selected)) {
        (true, true) => selected - &pressed,
        (true, false) => selected | &pressed,
        (false, true) => selected.clone(),
        (false, false) => pressed,
    }
}
