//! Offers the work that an earlier run left unsaved.

use egui::{Align, Layout, Ui};
use indicatif::HumanDuration;

use crate::app::session::Action;
use crate::app::session::autosave::Backup;
use crate::app::widgets::{self, theme};

const LIST_HEIGHT: f32 = 300.0;

pub fn show(ui: &mut Ui, backups: &[Backup]) -> Option<Action> {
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
    recovered.map(Action::Recover).or(discarded.map(Action::DiscardBackup))
}
