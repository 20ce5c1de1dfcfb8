//! The material in hand. A ready one joins the scene only once something is made of it, or it is changed.

use std::collections::BTreeSet;

use super::workspace::{Tool, Toolbar};
use super::{Action, Change, Session};
use crate::scene::element::{Element, ElementId};
use crate::scene::kinds::Kind;
use crate::scene::palette::{Handling, Ready};
use crate::scene::{Material, MaterialKind, Scene};

impl Session {
    /// The materials to pick from. One of the scene's stands in the place of its ready namesake, so none moves when
    /// it is first used.
    pub fn palette(&self) -> impl Iterator<Item = &Material> + Clone {
        let scene = self.scene();
        let own =
            |ready: &'static Ready| scene.material_index(ready.name).map_or(&ready.material, |at| &scene.materials[at]);
        scene
            .materials
            .iter()
            .filter(|material| Ready::named(&material.name).is_none())
            .chain(Ready::all().iter().map(own))
    }

    /// What is drawn next is made of it, and the inspector shows it.
    pub fn material(&self) -> Material {
        self.material_named(&self.selection.material)
    }

    /// The scene's own, or else a ready one as it would join the scene, or else the first.
    fn material_named(&self, name: &str) -> Material {
        let scene = self.scene();
        match Ready::named(name).filter(|_| scene.material_index(name).is_none()) {
            Some(ready) => ready.fitted_to(scene),
            None => scene.materials[scene.material_made(Some(name))].clone(),
        }
    }

    /// For what only a liquid can do, whatever is in hand.
    pub fn liquid(&self) -> Material {
        let own = self.scene().materials.iter().find(|material| material.kind == MaterialKind::Liquid);
        own.cloned().unwrap_or_else(|| Ready::of_kind(MaterialKind::Liquid).fitted_to(self.scene()))
    }

    pub fn handling(&self) -> Handling {
        Ready::like(&self.material()).handling_on(&self.scene().canvas)
    }

    /// Whether a new stroke is likely meant to carry what is there, rather than pour more. A gas is thin, and gone
    /// in a moment.
    pub fn has_some_to_carry(&self) -> bool {
        let (scene, material) = (self.settled(), self.material());
        let is_load = |element: &Element| {
            matches!(element.kind, Kind::Body(_) | Kind::Source(_) | Kind::Emitter(_))
                && scene.material_of(&element.kind).name == material.name
        };
        !material.is_gas() && scene.elements.iter().any(is_load)
    }

    /// Changes the material in hand.
    pub fn change_material(&self, label: &str, edit: impl FnOnce(&mut Material) + 'static) -> Change {
        let material = self.material();
        Change::new(label, move |scene| {
            let index = scene.adopt_material(&material);
            edit(&mut scene.materials[index]);
        })
    }

    /// The elements that picking a material would repaint. What is selected only for having just been drawn is not
    /// among them, since the next material is meant for the next line.
    pub fn to_repaint(&self) -> BTreeSet<ElementId> {
        let is_meant = !self.selection.is_spared || self.tool().toolbar != Toolbar::Material;
        let mut ids = if is_meant { self.unlocked_selection() } else { BTreeSet::new() };
        ids.retain(|id| self.scene().element(id).is_some_and(|it| it.kind.can_be_made_of(&self.liquid())));
        ids
    }

    pub(super) fn pick_material(&mut self, name: &str) {
        let (material, ids) = (self.material_named(name), self.to_repaint());
        if material.name != self.material().name {
            self.tool_settings.brush = None;
        }
        self.selection.material.clone_from(&material.name);
        // The tools that draw the set use no material.
        let tool = self.tool();
        let draws_with_it = tool.toolbar == Toolbar::Material && tool.suits(material.kind) && !tool.draws_from_start;
        if ids.is_empty() && !draws_with_it {
            self.apply_one(Action::SetTool(Tool::STROKE));
        }
        let mut kinds = ids.iter().filter_map(|id| Some(&self.scene().element(id)?.kind));
        if let Some(kind) = kinds.find(|kind| !kind.can_be_made_of(&material)) {
            self.notices.tell(format!("The {} stays as it is: it can't be made of {name}.", kind.name()));
        }
        if !ids.is_empty() {
            self.edit(Change::new(format!("Repaint with {name}"), move |scene| scene.repaint(&ids, &material)));
        }
    }

    /// Takes up the material of the one element that is selected.
    pub(super) fn take_selected_material(&mut self) {
        let (scene, selected) = (self.scene().clone(), &self.selection.elements);
        let only = selected.first().filter(|_| selected.len() == 1).and_then(|id| scene.element(id));
        if let Some(only) = only.filter(|it| it.kind.makes_material() || it.kind.material().is_some()) {
            self.selection.material.clone_from(&scene.material_of(&only.kind).name);
        }
    }

    /// Keeps the same material in hand though it was renamed since the scene was `before`, and suits the tools to it.
    pub(super) fn follow_material(&mut self, before: &Scene) {
        let (scene, name) = (self.scene().clone(), &mut self.selection.material);
        let is_renamed = scene.material_index(name).is_none() && scene.materials.len() == before.materials.len();
        if let Some(index) = before.material_index(name).filter(|_| is_renamed) {
            name.clone_from(&scene.materials[index].name);
        }
        let material = self.material();
        self.tool_settings.suit(Ready::like(&material), &scene.canvas);
        self.selection.material = material.name;
    }
}
