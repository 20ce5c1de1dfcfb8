//! Adds, copies and removes elements and materials, keeping ids, names and references whole.

use std::collections::{BTreeMap, BTreeSet};

use crate::scene::element::{Element, ElementId};
use crate::scene::kinds::Kind;
use crate::scene::limits::MAX_FRAMES;
use crate::scene::{Frame, Material, Scene};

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

    /// Adds the elements of `other`, and those of its materials and effects that they name and this scene lacks. Those that
    /// were attached to each other still are.
    pub fn merge(&mut self, other: &Scene) -> BTreeSet<ElementId> {
        for name in other.elements.iter().filter_map(|element| element.kind.material()) {
            if let (None, Some(index)) = (self.material_index(name), other.material_index(name)) {
                self.materials.push(other.materials[index].clone());
            }
        }
        let first = self.elements.len();
        let copies: BTreeMap<_, _> = other.elements.iter().map(|old| (&old.id, self.add(old.clone()))).collect();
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

    /// Adds a copy of a material.
    pub fn add_material(&mut self, like: usize) {
        let name =
            unused_name(&self.materials[like].name, self.materials.iter().map(|material| material.name.as_str()));
        self.materials.push(Material { name, ..self.materials[like].clone() });
    }

    pub fn rename_material(&mut self, index: usize, name: &str) {
        let old = std::mem::replace(&mut self.materials[index].name, name.into());
        self.redirect(&old, Some(name));
    }

    /// Elements that named it fall back to the default, and corrections of it alone go with it.
    pub fn remove_material(&mut self, index: usize) {
        let old = self.materials.remove(index).name;
        self.notes.retain_corrections(|correction| correction.material.as_ref() != Some(&old));
        self.redirect(&old, None);
    }

    fn redirect(&mut self, old: &str, new: Option<&str>) {
        let references = self.elements.iter_mut().filter_map(|element| element.kind.material_mut());
        let references = references.chain(self.notes.corrections_mut().map(|correction| &mut correction.material));
        references.filter(|name| name.as_deref() == Some(old)).for_each(|name| *name = new.map(String::from));
    }
}

/// `wanted`, or if that is taken, the same with the lowest free number at its end.
fn unused_name<'a>(wanted: &str, taken: impl Iterator<Item = &'a str>) -> String {
    let taken: BTreeSet<&str> = taken.collect();
    let stem = wanted.rsplit_once(' ').filter(|(_, end)| end.parse::<u32>().is_ok()).map_or(wanted, |(stem, _)| stem);
    let mut names = std::iter::once(wanted.to_string()).chain((2..).map(|number| format!("{stem} {number}")));
    names.find(|name| !taken.contains(name.as_str())).expect("there are more numbers than names")
}
