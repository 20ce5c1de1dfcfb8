//! Adds, renames and removes materials, and gives them to elements.

use std::collections::BTreeSet;

use super::arrange::unused_name;
use crate::scene::element::{Element, ElementId};
use crate::scene::kinds::Kind;
use crate::scene::palette::Ready;
use crate::scene::{Material, MaterialKind, Scene};

impl Kind {
    pub fn can_be_made_of(&self, material: &Material) -> bool {
        let mut kind = self.clone();
        kind.material_mut().map(|name| *name = Some(material.name.clone())).is_some()
            && kind.refusal(material.kind).is_none()
    }
}

impl Scene {
    /// Adds `material` under a name of its own, and returns its index.
    pub fn add_material(&mut self, material: Material) -> usize {
        self.materials.push(Material { name: self.unused_material_name(&material.name), ..material });
        self.materials.len() - 1
    }

    /// The index of the scene's own material of that name and kind. If it has none, it gets this one.
    pub fn adopt_material(&mut self, material: &Material) -> usize {
        let is_copy = |own: &Material| *own == Material { name: own.name.clone(), ..material.clone() };
        let found = match self.material_index(&material.name) {
            // It may have been taken in before, under another name.
            Some(index) if self.materials[index].kind != material.kind => self.materials.iter().position(is_copy),
            namesake => namesake,
        };
        found.unwrap_or_else(|| self.add_material(material.clone()))
    }

    /// As `add`, for one that has been drawn with `material`. It is named after any but the first.
    pub fn add_made_of(&mut self, mut element: Element, material: &Material) -> ElementId {
        let is_first = material.name == self.materials[0].name;
        if !is_first && element.common.name.is_empty() && element.kind.can_be_made_of(material) {
            element.common.name = format!("{} {}", material.name, element.kind.name());
        }
        // Particles follow only a stroke that names no material.
        let is_for_particles = matches!(element.kind, Kind::Stroke(_))
            && is_first
            && self.elements.iter().any(|other| matches!(other.kind, Kind::Emitter(_)));
        let id = self.add(element);
        if !is_for_particles {
            self.paint(&id, material);
        }
        id
    }

    /// Makes an element of `material`, if it can be.
    pub fn paint(&mut self, id: &ElementId, material: &Material) {
        if !self.element(id).is_some_and(|element| element.kind.can_be_made_of(material)) {
            return;
        }
        let index = self.adopt_material(material);
        let name = self.materials[index].name.clone();
        let Some(element) = self.element_mut(id) else { return };
        let is_implied = index == 0 && !element.kind.steers() && element.kind.material().is_none();
        element.kind.material_mut().filter(|_| !is_implied).into_iter().for_each(|own| *own = Some(name.clone()));
    }

    /// The same for several. A ready material that was only tried on them goes again.
    pub fn repaint(&mut self, ids: &BTreeSet<ElementId>, material: &Material) {
        let last = self.materials.len() - 1;
        let (tried, users) = (self.materials[last].clone(), |scene: &Self, name: &str| {
            let elements = scene.elements.iter().map(|element| element.kind.material());
            let corrections = scene.notes.corrections().map(|correction| correction.material.as_deref());
            elements.chain(corrections).filter(|named| *named == Some(name)).count()
        });
        let was_used = users(self, &tried.name) > 0;
        ids.iter().for_each(|id| self.paint(id, material));
        let is_untouched = Ready::named(&tried.name).is_some_and(|ready| ready.fitted_to(self) == tried);
        if last > 0 && was_used && is_untouched && users(self, &tried.name) == 0 {
            self.materials.remove(last);
        }
    }

    /// It gets the dials of the new kind, and that kind's name unless it has one of the animator's.
    pub fn change_material_kind(&mut self, index: usize, kind: MaterialKind) {
        let (usual, old) = (Ready::of_kind(kind).fitted_to(self), self.materials[index].clone());
        if Ready::named(&old.name).is_some() && old.name != usual.name {
            self.rename_material(index, &self.unused_material_name(&usual.name));
        }
        let material = &mut self.materials[index];
        *material = Material { name: material.name.clone(), look: old.look.clone(), ..usual };
        *material.light_mut() = old.light().clone();
    }

    pub fn rename_material(&mut self, index: usize, name: &str) {
        let old = std::mem::replace(&mut self.materials[index].name, name.into());
        self.redirect_material(&old, Some(name));
    }

    /// Elements that named it fall back to the default, and corrections of it alone go with it.
    pub fn remove_material(&mut self, index: usize) {
        let old = self.materials.remove(index).name;
        self.notes.retain_corrections(|correction| correction.material.as_ref() != Some(&old));
        self.redirect_material(&old, None);
    }

    fn unused_material_name(&self, wanted: &str) -> String {
        unused_name(wanted, self.materials.iter().map(|material| material.name.as_str()))
    }

    fn redirect_material(&mut self, old: &str, new: Option<&str>) {
        let references = self.elements.iter_mut().filter_map(|element| element.kind.material_mut());
        let references = references.chain(self.notes.corrections_mut().map(|correction| &mut correction.material));
        references.filter(|name| name.as_deref() == Some(old)).for_each(|name| *name = new.map(String::from));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::edit::Edit;

    fn scene(materials: Value, elements: Value) -> Scene {
        let document = json!({ "format": 2, "materials": materials, "elements": elements });
        Scene::from_json(&document.to_string(), "shot".as_ref()).unwrap()
    }

    fn names(scene: &Scene) -> Vec<&str> {
        scene.materials.iter().map(|material| material.name.as_str()).collect()
    }

    fn made(scene: &Scene) -> Vec<MaterialKind> {
        scene.elements.iter().map(|element| scene.material_of(&element.kind).kind).collect()
    }

    #[test]
    fn pasted_elements_are_still_made_of_what_they_were() {
        let source = json!([{ "kind": "source", "at": [9, 9] }]);
        let (torch, mut shot) =
            (scene(json!([{ "kind": "fire" }]), source.clone()), scene(json!([{}]), source.clone()));
        let mut namesake = scene(json!([{ "name": "fire" }]), source);
        for _ in 0..2 {
            shot.merge(&torch);
            namesake.merge(&torch);
        }
        assert_eq!([names(&shot), names(&namesake)], [["water", "fire"], ["fire", "fire 2"]]);
        assert_eq!([made(&shot), made(&namesake)], [[MaterialKind::Liquid, MaterialKind::Fire, MaterialKind::Fire]; 2]);
    }

    #[test]
    fn trying_one_ready_material_after_another_leaves_only_the_last_and_spares_a_splash() {
        let elements = json!([{ "kind": "source", "at": [9, 9] }, { "kind": "splash", "at": [9, 9] }]);
        let mut shot = scene(json!([{}]), elements);
        let all = shot.elements.iter().map(|element| element.id.clone()).collect();
        for name in ["fire", "dust", "smoke"] {
            shot.repaint(&all, &Ready::named(name).unwrap().fitted_to(&shot));
        }
        assert_eq!(
            (names(&shot), made(&shot)),
            (vec!["water", "smoke"], vec![MaterialKind::Smoke, MaterialKind::Liquid])
        );
    }

    #[test]
    fn a_material_of_a_new_kind_is_saved_as_it_is() {
        let shot = scene(json!([{ "tension": 5 }, { "name": "torch", "kind": "fire", "cell": 9 }]), json!([]));
        let changed = Edit::new("", &shot, |shot| {
            shot.change_material_kind(0, MaterialKind::Smoke);
            shot.change_material_kind(1, MaterialKind::Liquid);
        });
        let changed = Scene::clone(changed.unwrap().scene());
        assert_eq!((names(&changed), changed.materials[0].cell), (vec!["smoke", "torch"], Some(12.0)));
        assert_eq!(Scene::from_json(&changed.to_json(), "saved".as_ref()).unwrap(), changed);
    }
}
