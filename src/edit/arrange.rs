//! Adds, copies and removes elements, keeping ids, names and references whole.

use std::collections::{BTreeMap, BTreeSet};

use crate::scene::element::{Element, ElementId};
use crate::scene::kinds::Kind;
use crate::scene::limits::MAX_FRAMES;
use crate::scene::{Frame, Scene};

impl Element {
    /// A span that covers the whole shot is left out, so that it goes on covering it. A placed effect's is its delay.
    pub fn set_span(&mut self, [first, last]: [Frame; 2], start: Frame) {
        if let Kind::Pose(pose) = &mut self.kind {
            // A pose can't last to the end of the shot, and stays on its frame.
            return pose.set_span([first, if last < MAX_FRAMES { last } else { pose.frame }]);
        }
        let is_needed = first > start || last < MAX_FRAMES || self.effect().is_some();
        self.common.active = is_needed.then_some([first, last.min(MAX_FRAMES)]);
    }
}

impl Scene {
    /// Adds `element` under an id and a name of its own.
    pub fn add(&mut self, mut element: Element) -> ElementId {
        element.id = self.fresh_id(&element.kind);
        element.common.name = unused_name(element.title(), self.elements.iter().map(Element::title));
        let id = element.id.clone();
        self.elements.push(element);
        id
    }

    /// A scene of only these elements, to be merged into this or another.
    pub fn excerpt(&self, ids: &BTreeSet<ElementId>) -> Scene {
        let elements = self.elements.iter().filter(|element| ids.contains(&element.id)).cloned().collect();
        let excerpt = Scene { elements, materials: self.materials.clone(), ..Scene::default() };
        Scene { effects: self.effects_within(&excerpt), ..excerpt }
    }

    /// Adds the elements of `other`, and the materials and effects that they need and this scene lacks. Those that
    /// were attached to each other still are.
    pub fn merge(&mut self, other: &Scene) -> BTreeSet<ElementId> {
        let first = self.elements.len();
        let copies: BTreeMap<_, _> = other.elements.iter().map(|old| (&old.id, self.add(old.clone()))).collect();
        for old in &other.elements {
            let material = other.material_of(&old.kind);
            let is_made = old.kind.makes_material() || matches!(old.kind, Kind::Splash(_));
            let is_first_here = (&material.name, material.kind) == (&self.materials[0].name, self.materials[0].kind);
            if old.kind.material().is_some() || is_made && !is_first_here {
                self.paint(&copies[&old.id], material);
            }
        }
        let effects = BTreeSet::from_iter(other.placed_effects().map(|placed| &placed.of)).into_iter();
        let names: BTreeMap<_, _> =
            effects.filter_map(|old| Some((old, self.adopt_effect(old, other.effect_alone(old)?)))).collect();
        for copy in &mut self.elements[first..] {
            copy.redirect(|id| Some(copies.get(id).unwrap_or(id).clone()));
            if let Kind::Effect(placed) = &mut copy.kind
                && let Some(name) = names.get(&placed.of)
            {
                placed.of.clone_from(name);
            }
        }
        copies.into_values().collect()
    }

    /// Moves an element to `index` in the list.
    pub fn reorder(&mut self, id: &ElementId, index: usize) {
        if let Some(from) = self.elements.iter().position(|element| element.id == *id) {
            let element = self.elements.remove(from);
            self.elements.insert(index.min(self.elements.len()), element);
        }
    }
}

/// `wanted`, or if that is taken, the same with the lowest free number at its end.
pub(super) fn unused_name<'a>(wanted: &str, taken: impl Iterator<Item = &'a str>) -> String {
    let taken: BTreeSet<&str> = taken.collect();
    let stem = wanted.rsplit_once(' ').filter(|(_, end)| end.parse::<u32>().is_ok()).map_or(wanted, |(stem, _)| stem);
    let mut names = std::iter::once(wanted.to_string()).chain((2..).map(|number| format!("{stem} {number}")));
    names.find(|name| !taken.contains(name.as_str())).expect("there are more numbers than names")
}
