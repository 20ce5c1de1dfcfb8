//! A placed effect that is open for editing.

use crate::evaluated::Evaluated;
use crate::scene::Scene;
use crate::scene::element::{Element, ElementId};

#[derive(Clone)]
pub struct Level {
    /// In the scene one level further out.
    pub placement: ElementId,
    /// The effect's name.
    pub name: String,
    /// The effect, with all the effects of the whole scene, so that any of them can be placed in it.
    pub scene: Evaluated,
}

impl Level {
    /// One for each placement, each inside the one before, until one is missing.
    pub(super) fn along(whole: &Scene, placements: Vec<ElementId>) -> Vec<Self> {
        let mut holder = whole;
        let open = |placement: ElementId| {
            let name = holder.element(&placement).and_then(Element::effect)?.of.clone();
            holder = whole.effects.get(&name)?;
            let scene = Evaluated::new(Scene { effects: whole.effects.clone(), ..holder.clone() });
            Some(Self { placement, name, scene })
        };
        placements.into_iter().map_while(open).collect()
    }

    /// `edited` is its scene after a change.
    pub(super) fn put_back(&self, mut edited: Scene, whole: &mut Scene) {
        whole.effects = std::mem::take(&mut edited.effects);
        whole.effects.insert(&self.name, edited);
    }
}
