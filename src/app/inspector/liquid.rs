//! The settings of a liquid, and its look.

use std::sync::LazyLock;

use super::form::{Form, color_button};
use crate::app::dialog::Purpose;
use crate::app::document::file_name;
use crate::app::theme::{self, Icon};
use crate::app::widgets::{self, in_words};
use crate::scene::Scene;
use crate::scene::channel::{Channels, Section};
use crate::scene::look::{Look, LookKind, Metaballs, Squares};
use crate::scene::style::Style;

static STYLES: LazyLock<Vec<(Style, String)>> =
    LazyLock::new(|| Style::ready().map(|(name, style)| (style, in_words(name))).collect());

pub fn show(form: &mut Form, scene: &mut Scene) {
    choose_liquid(form, scene);
    let index = form.editor.liquid.min(scene.materials.len() - 1);
    if let Some(name) = form.text("Name", "", &scene.materials[index].name) {
        scene.rename_material(index, &name);
    }
    let liquid = &mut scene.materials[index];
    form.channels(liquid.section_mut(Section::Physics));

    look(form, &mut liquid.look);
}

/// New elements make the liquid that is chosen here.
fn choose_liquid(form: &mut Form, scene: &mut Scene) {
    let (chosen, mut change) = (&mut form.editor.liquid, None);
    form.ui.horizontal_wrapped(|ui| {
        for (index, liquid) in scene.materials.iter().enumerate() {
            ui.selectable_value(chosen, index, &liquid.name).on_hover_text("What you draw next is made of this");
        }
        if widgets::small_button(ui, Icon::Plus, "Add a liquid", false).clicked() {
            scene.add_material(*chosen);
            (*chosen, change) = (scene.materials.len() - 1, Some("Add a liquid"));
        } else if scene.materials.len() > 1
            && widgets::small_button(ui, Icon::Trash, "Remove this liquid", false).clicked()
        {
            scene.remove_material(*chosen);
            change = Some("Remove a liquid");
        }
    });
    change.into_iter().for_each(|label| form.touch(label));
}

fn look(form: &mut Form, look: &mut Look) {
    form.heading("Look");
    let kinds = LookKind::ALL.map(|kind| (kind, in_words(kind.name())));
    form.choice("Drawn as", "Changing the look needs no new simulation.", &mut look.kind, &kinds);
    match look.kind {
        LookKind::Cel => {
            form.choice("Style", "A ready set of colours and dials.", &mut look.cel, &STYLES);
            match form.buttons("Style file", "Keep a style for other scenes.", &["Load style…", "Save style…"]) {
                Some(0) => form.editor.browse(Purpose::LoadStyle),
                Some(_) => form.editor.browse(Purpose::SaveStyle),
                None => {}
            }
        }
        LookKind::Sprites => {
            let name = look.sprites.picture.as_deref().map_or("Choose…".into(), file_name);
            let names = [name.as_str(), "Soft spot"];
            match form.buttons(
                "Picture",
                "What each particle is drawn with.",
                &names[..1 + usize::from(look.sprites.picture.is_some())],
            ) {
                Some(0) => form.editor.browse(Purpose::Sprite),
                Some(_) => {
                    look.sprites.picture = None;
                    form.touch("Picture");
                }
                None => {}
            }
        }
        LookKind::Squares => {
            let refinements = Squares::REFINEMENTS.map(|count| (count, count.to_string()));
            form.choice("Refinement", "Squares to a side of a cell.", &mut look.squares.refinement, &refinements);
        }
        LookKind::Metaballs => {
            let help = "The frames over which motion is measured.";
            form.number("Motion over", help, &mut look.metaballs.window, 1..=Metaballs::LONGEST_WINDOW);
        }
        LookKind::Points => {}
    }
    form.row("Colours", "Rest the pointer on one for its name.", |ui| {
        ui.spacing_mut().interact_size.x = theme::ROW;
        look.colors()
            .into_iter()
            .filter_map(|(name, color)| color_button(ui, &in_words(name), color).then_some(()))
            .count()
            > 0
    });
    form.channels(look.channels_mut());
}
