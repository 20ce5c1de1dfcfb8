//! Questions that hold up the rest of the window.

mod browser;
mod files;
mod palette;
mod recovery;

use std::path::{Path, PathBuf};

use egui::{Align, Layout, Ui};

use super::autosave::Backup;
use super::document::file_name;
use super::editor::{Departure, Editor};
use super::{theme, widgets};
use crate::assets::svg::ImportAs;
use browser::Browser;
pub use files::Purpose;
use palette::Palette;

pub enum Dialog {
    Unsaved(Departure),
    /// With what to do once the scene is saved.
    ChangedOnDisk(PathBuf, Option<Departure>),
    Recovery(Vec<Backup>),
    Browser(Box<Browser>),
    ImportAs(PathBuf),
    Palette(Palette),
}

pub fn show(editor: &mut Editor) {
    let Some(mut dialog) = editor.dialog.take() else { return };
    let ctx = editor.ctx.clone();
    let id = egui::Id::unique(("dialog", std::mem::discriminant(&dialog)));
    let frame = egui::Frame::popup(&ctx.global_style()).inner_margin(14);
    let modal = egui::Modal::new(id).frame(frame).show(&ctx, |ui| {
        ui.set_width(theme::DIALOG_WIDTH);
        ui.spacing_mut().item_spacing.y = theme::GAP;
        match &mut dialog {
            Dialog::Unsaved(departure) => ask_about_unsaved(ui, editor, departure),
            Dialog::ChangedOnDisk(file, departure) => ask_about_changed_file(ui, editor, file, departure.as_ref()),
            Dialog::Recovery(backups) => recovery::show(ui, editor, backups),
            Dialog::Browser(browser) => browser.show(ui, editor),
            Dialog::ImportAs(file) => ask_what_to_import_as(ui, editor, file),
            Dialog::Palette(palette) => palette.show(ui, editor),
        }
    });
    // The click that opened it must not count as a click outside.
    if modal.should_close() && editor.is_covered {
        ctx.request_repaint();
    } else {
        editor.dialog.get_or_insert(dialog);
    }
}

/// The row of answers, from the right.
fn answers(ui: &mut Ui, buttons: impl FnOnce(&mut Ui)) {
    ui.add_space(theme::GAP);
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            buttons(ui);
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        })
    });
}

fn ask_about_unsaved(ui: &mut Ui, editor: &mut Editor, departure: &Departure) {
    ui.heading(format!("Save the changes to {}?", editor.document.name));
    ui.weak("If you don't, they are lost.");
    answers(ui, |ui| {
        if widgets::main_button(ui, "Save first").clicked() {
            ui.close();
            editor.save_then(Some(departure.clone()));
        }
        if ui.button("Don't save").clicked() {
            ui.close();
            editor.depart(departure.clone());
        }
    });
}

fn ask_about_changed_file(ui: &mut Ui, editor: &mut Editor, file: &Path, departure: Option<&Departure>) {
    ui.heading(format!("{} has changed on disk", file_name(file)));
    ui.weak("Something else has written it since it was opened or saved here.");
    answers(ui, |ui| {
        let saving = Purpose::SaveScene(departure.cloned());
        if widgets::main_button(ui, "Save under another name…").clicked() {
            ui.close();
            editor.browse(saving.clone());
        }
        if ui.button("Overwrite it").clicked() {
            ui.close();
            editor.use_file(saving, file.into());
        }
        if ui.button("Drop mine and reload").clicked() {
            ui.close();
            editor.depart(Departure::Open(file.into()));
        }
    });
}

fn ask_what_to_import_as(ui: &mut Ui, editor: &mut Editor, file: &Path) {
    ui.heading(format!("What should {} become?", file_name(file)));
    for kind in ImportAs::ALL {
        let about = match kind {
            ImportAs::Body => "liquid in its shape, which falls",
            ImportAs::Obstacle => "a solid that liquid runs round",
            ImportAs::Sink => "a drain",
            ImportAs::Target => "a shape that liquid gathers into, and can end on exactly",
            ImportAs::Stroke => "lines that liquid runs along",
        };
        ui.horizontal(|ui| {
            if ui
                .add_sized([theme::LABEL_WIDTH, theme::ROW], egui::Button::new(format!("As {}", kind.name())))
                .clicked()
            {
                ui.close();
                editor.import(file, kind);
            }
            ui.weak(about);
        });
    }
    answers(ui, |_| {});
}
