//! The settings of a liquid, and its look.

use std::sync::LazyLock;

use crate::app::session::Action;
use crate::app::session::files::FileUse;
use crate::app::widgets::form::Form;
use crate::app::widgets::theme::Icon;
use crate::app::widgets::{self, in_words};
use crate::scene::Scene;
use crate::scene::channel::{Channels, Section};
use crate::scene::look::{Look, LookKind, Metaballs, Squares};
use crate::scene::style::Style;

static STYLES: LazyLock<Vec<(Style, String)>> =
    LazyLock::new(|| Style::ready().map(|(name, style)| (style, in_words(name))).collect());

pub fn show(form: &mut Form, scene: &mut Scene) {
    let index = choose_liquid(form, scene);
    if let Some(name) = form.text("Name", "", &scene.materials[index].name) {
        scene.rename_material(index, &name);
    }
    let liquid = &mut scene.materials[index];
    form.channels(liquid.section_mut(Section::Physics));

    look(form, &mut liquid.look);
}

/// Returns the index of the one whose rows to show. New elements are made of the one that is chosen.
fn choose_liquid(form: &mut Form, scene: &mut Scene) -> usize {
    let (mut chosen, mut change) = (form.session.selection.material, None);
    form.ui.horizontal_wrapped(|ui| {
        for (index, liquid) in scene.materials.iter().enumerate() {
            ui.selectable_value(&mut chosen, index, &liquid.name).on_hover_text("What you draw next is made of this");
        }
        if widgets::small_button(ui, Icon::Plus, "Add a liquid", false).clicked() {
            scene.add_material(chosen);
            (chosen, change) = (scene.materials.len() - 1, Some("Add a liquid"));
        } else if scene.materials.len() > 1
            && widgets::small_button(ui, Icon::Trash, "Remove this liquid", false).clicked()
        {
            scene.remove_material(chosen);
            change = Some("Remove a liquid");
        }
    });
    change.into_iter().for_each(|label| form.mark_changed(label));
    if chosen != form.session.selection.material {
        form.request(Action::SelectMaterial(chosen));
    }
    // The rows below go with the old choice for this pass, so that a value being typed lands where it was meant to.
    form.session.selection.material.min(scene.materials.len() - 1)
}

fn look(form: &mut Form, look: &mut Look) {
    form.heading("Look");
    let kinds = LookKind::ALL.map(|kind| (kind, in_words(kind.name())));
    form.choice("Drawn as", "Changing the look needs no new simulation.", &mut look.kind, &kinds);
    match look.kind {
        LookKind::Cel => {
            form.choice("Style", "A ready set of colours and dials.", &mut look.cel, &STYLES);
            match form.buttons("Style file", "Keep a style for other scenes.", &["Load style…", "Save style…"]) {
                Some(0) => form.request(Action::ChooseFile(FileUse::LoadStyle)),
                Some(_) => form.request(Action::ChooseFile(FileUse::SaveStyle)),
                None => {}
            }
        }
        LookKind::Sprites => {
            form.picture("What each particle is drawn with.", &mut look.sprites.picture, "Soft spot", FileUse::Sprite);
        }
        LookKind::Squares => {
            let refinements = Squares::REFINEMENTS.map(|count| (count, count.to_string()));
            form.choice("Refinement", "Squares to a side of a cell.", &mut look.squares.refinement, &refinements);
        }
        LookKind::Metaballs => {
            let help = "The frames over which motion is measured.";
            form.number("Motion over", help, &mut look.metaballs.window, 1..=Metaballs::LONGEST_WINDOW);
        }
        LookKind::Points | LookKind::Soft => {}
    }
    let colors = look.colors().into_iter().map(|(name, color)| (in_words(name), color));
    form.swatches("Colours", "Rest the pointer on one for its name.", colors);
    form.channels(look.channels_mut());
}
