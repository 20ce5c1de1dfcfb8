//! Offers the work that an earlier run left unsaved.

use egui::{Align, Layout, Ui};
use indicatif::HumanDuration;

use super::Dialog;
use crate::app::autosave::Backup;
use crate::app::document::Document;
use crate::app::editor::Editor;
use crate::app::{theme, widgets};

const LIST_HEIGHT: f32 = 300.0;

impl Editor {
    pub fn offer_recovery(&mut self) {
        let abandoned = self.folders.backups.as_deref().map(Backup::abandoned).unwrap_or_default();
        if !abandoned.is_empty() {
            self.dialog = Some(Dialog::Recovery(abandoned));
        }
    }
}

pub fn show(ui: &mut Ui, editor: &mut Editor, backups: &mut Vec<Backup>) {
    ui.heading("Recover unsaved work?");
    ui.weak("Plash stopped before this was saved. What you leave here is offered again at the next start.");
    let (mut recovered, mut discarded) = (None, None);
    egui::ScrollArea::vertical().max_height(LIST_HEIGHT).show(ui, |ui| {
        for (index, backup) in backups.iter().enumerate() {
            let row = |ui: &mut Ui| {
                recovered = recovered.or(widgets::main_button(ui, "Recover").clicked().then_some(index));
                discarded = discarded.or(ui.button("Discard").clicked().then_some(index));
                ui.weak(format!("{} ago", HumanDuration(backup.age())));
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    let place = backup.origin.file.as_ref().map(|file| file.display().to_string());
                    ui.add(egui::Label::new(&backup.origin.name).truncate())
                        .on_hover_text(place.unwrap_or_else(|| "Never saved to a file".into()));
                });
            };
            ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row));
        }
    });
    ui.add_space(theme::GAP);
    if ui.button("Not now").clicked() {
        ui.close();
    }
    if let Some(index) = recovered {
        match backups[index].read() {
            Ok(scene) => editor.adopt(Document::recovered(scene, backups.remove(index))),
            Err(error) => editor.notices.warn(error.to_string()),
        }
        ui.close();
    } else if let Some(index) = discarded {
        backups.remove(index).discard();
    }
    if backups.is_empty() {
        ui.close();
    }
}
