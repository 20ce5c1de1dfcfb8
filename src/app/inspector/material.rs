//! The settings of the material in hand, and its look.

use std::sync::LazyLock;

use crate::app::session::Action;
use crate::app::session::files::FileUse;
use crate::app::widgets::form::Form;
use crate::app::widgets::in_words;
use crate::scene::channel::{Channels, Section};
use crate::scene::color::Color;
use crate::scene::gas_style::GasStyle;
use crate::scene::look::{LookKind, Metaballs, Squares};
use crate::scene::style::Style;
use crate::scene::{Material, MaterialKind, Scene};

static STYLES: LazyLock<Vec<(Style, &str)>> = LazyLock::new(|| Style::ready().map(|(name, it)| (it, name)).collect());
static GAS_STYLES: LazyLock<Vec<(GasStyle, &str)>> =
    LazyLock::new(|| GasStyle::ready().map(|(name, it)| (it, name)).collect());

/// The colours and dials of a look that only flames show,
const OF_FLAMES: &[&str] = &["outer", "flame", "inner", "core", "hot", "heat", "holes", "embers", "glow", "flame_line"];
/// those of what only a fire gives off,
const OF_FUMES: &[&str] = &["soot", "steam"];
/// and those of a gas's style that flames and smoke share.
const OF_BOTH: &[&str] = &["light", "size", "smoothness", "pixel"];

pub fn show(form: &mut Form, scene: &mut Scene) {
    let in_hand = form.session.material();
    let (count, index) = (scene.materials.len(), scene.adopt_material(&in_hand));
    let is_own = index < count;
    identity(form, scene, index, is_own);
    let cell = scene.world.cell;
    if let Some(material) = scene.materials.get_mut(index) {
        motion(form, material, cell);
        look(form, material);
    }
    // A ready material joins the scene only if it was changed.
    if !is_own && scene.materials.last() == Some(&in_hand) {
        scene.materials.pop();
    }
}

fn identity(form: &mut Form, scene: &mut Scene, index: usize, is_own: bool) {
    if let Some(name) =
        form.text("Name", "Pick another in the palette, beside the tools.", &scene.materials[index].name)
    {
        scene.rename_material(index, &name);
        form.request(Action::SelectMaterial(name));
    }
    let (mut kind, kinds) = (scene.materials[index].kind, MaterialKind::ALL.map(|kind| (kind, in_words(kind.name()))));
    if form.choice("Kind", "What is made of it changes too. It gets the usual dials of that kind.", &mut kind, &kinds) {
        scene.change_material_kind(index, kind);
        form.request(Action::SelectMaterial(scene.materials[index].name.clone()));
    }
    if !is_own {
        return form.note("It joins the scene when you draw with it, or change it.");
    }
    let help = "A copy can be changed by itself. What was made of a removed material is made of the first.";
    match form.buttons("This material", help, &["Make a copy", "Remove"][..scene.materials.len().min(2)]) {
        Some(0) => {
            let copy = scene.add_material(scene.materials[index].clone());
            form.mark_changed("Copy a material");
            form.request(Action::SelectMaterial(scene.materials[copy].name.clone()));
        }
        Some(_) => {
            scene.remove_material(index);
            form.mark_changed("Remove a material");
            form.request(Action::SelectMaterial(scene.materials[0].name.clone()));
        }
        None => {}
    }
}

fn motion(form: &mut Form, material: &mut Material, worlds_cell: f64) {
    form.heading("Motion");
    form.channels(material.section_mut(Section::Physics));
    let mut cell = material.cell.unwrap_or(worlds_cell);
    let help = "The finest eddy, in pixels. Smaller is slower.";
    if material.is_gas() && form.number("Cell size", help, &mut cell, 1.0..=256.0) {
        material.cell = Some(cell);
    }
}

fn look(form: &mut Form, material: &mut Material) {
    form.heading("Look");
    let (kinds, is_fire) = (LookKind::ALL.map(|kind| (kind, in_words(kind.name()))), material.is_fire());
    form.choice("Drawn as", "Changing the look needs no new simulation.", &mut material.look.kind, &kinds);
    if material.has_gas_style() {
        return gas_style(form, &mut material.look.gas, material.kind);
    }
    let look = &mut material.look;
    match look.kind {
        LookKind::Cel => choose_style(form, &mut look.cel, &STYLES, material.kind),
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
    colors(form, "Colours", look.colors(), |name| is_fire || !OF_FLAMES.contains(&name));
    form.channels(look.channels_mut());
}

/// A fire gives off smoke too, so it has the settings of both.
fn gas_style(form: &mut Form, style: &mut GasStyle, kind: MaterialKind) {
    choose_style(form, style, &GAS_STYLES, kind);
    let dials = |form: &mut Form, style: &mut GasStyle, is_shown: fn(&str) -> bool| {
        form.channels(style.channels_mut().into_iter().filter(|channel| is_shown(channel.spec.name)));
    };
    dials(form, style, |name| OF_BOTH.contains(&name));
    if kind == MaterialKind::Fire {
        form.heading("Flames");
        colors(form, "Flame colours", style.colors(), |name| OF_FLAMES.contains(&name));
        dials(form, style, |name| OF_FLAMES.contains(&name));
        form.heading("Its smoke");
    }
    let is_shown = |name: &str| !OF_FLAMES.contains(&name) && (kind == MaterialKind::Fire || !OF_FUMES.contains(&name));
    colors(form, "Smoke colours", style.colors(), is_shown);
    dials(form, style, |name| !OF_FLAMES.contains(&name) && !OF_BOTH.contains(&name));
}

fn choose_style<S: Clone + PartialEq>(form: &mut Form, style: &mut S, ready: &[(S, &str)], kind: MaterialKind) {
    // One style serves both fire and smoke, but is named for fire.
    let named = |(style, name): &(S, &str)| (style.clone(), in_words(&name.replace("fire", kind.name())));
    form.choice("Style", "A ready set of colours and dials.", style, &Vec::from_iter(ready.iter().map(named)));
    match form.buttons("Style file", "Keep a style for other scenes.", &["Load style…", "Save style…"]) {
        Some(0) => form.request(Action::ChooseFile(FileUse::LoadStyle)),
        Some(_) => form.request(Action::ChooseFile(FileUse::SaveStyle)),
        None => {}
    }
}

fn colors(form: &mut Form, label: &str, colors: Vec<(&str, &mut Color)>, is_shown: impl Fn(&str) -> bool) {
    let shown = colors.into_iter().filter(|(name, _)| is_shown(name)).map(|(name, color)| (in_words(name), color));
    form.swatches(label, "Rest the pointer on one for its name.", shown);
}
