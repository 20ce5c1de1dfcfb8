//! Questions that hold up the rest of the window.

mod file_chooser;
mod palette;
mod recovery;

use std::path::Path;

use egui::{Align, Context, Layout, Ui};

use super::commands::Command;
use super::session::document::file_name;
use super::session::files::{AfterClose, Dialog, FileUse};
use super::session::{Action, Session};
use super::widgets::{self, theme};
use crate::assets::svg::ImportAs;
use file_chooser::FileChooser;
use palette::Palette;

pub struct Dialogs {
    /// The system's file dialog, tied to the window. With none, paths are only typed.
    system: Option<rfd::FileDialog>,
    chooser: Option<FileChooser>,
    palette: Option<Palette>,
}

impl Dialogs {
    pub fn new(system: Option<rfd::FileDialog>) -> Self {
        Self { system, chooser: None, palette: None }
    }

    pub fn show(&mut self, ctx: &Context, session: &Session) -> Vec<Action> {
        self.chooser.take_if(|_| !matches!(session.dialog, Some(Dialog::ChooseFile(_))));
        self.palette.take_if(|_| !matches!(session.dialog, Some(Dialog::Commands)));
        let Some(dialog) = &session.dialog else { return Vec::new() };
        let id = egui::Id::unique(("dialog", std::mem::discriminant(dialog)));
        let frame = egui::Frame::popup(&ctx.global_style()).inner_margin(14);
        let modal = egui::Modal::new(id).frame(frame).show(ctx, |ui| {
            ui.set_width(theme::DIALOG_WIDTH);
            ui.spacing_mut().item_spacing.y = theme::GAP;
            self.ask(ui, dialog, session)
        });
        // The click that opened it must not count as a click outside.
        let is_dismissed = modal.should_close() && widgets::is_covered(ctx);
        match modal.inner {
            // These act on the dialog's own list, and close it themselves.
            Some(answer @ (Action::Recover(_) | Action::DiscardBackup(_))) => vec![answer],
            Some(answer) => vec![Action::CloseDialog, answer],
            None => Vec::from_iter(is_dismissed.then_some(Action::CloseDialog)),
        }
    }

    /// Returns the answer, once there is one.
    fn ask(&mut self, ui: &mut Ui, dialog: &Dialog, session: &Session) -> Option<Action> {
        match dialog {
            Dialog::Unsaved(then) => ask_about_unsaved(ui, &session.document.origin.name, then),
            Dialog::ChangedOnDisk(file, then) => ask_about_changed_file(ui, file, then.as_ref()),
            Dialog::Recovery(backups) => recovery::show(ui, backups),
            Dialog::ChooseFile(request) => {
                let open = || FileChooser::open(request, self.system.clone(), &session.host.wake);
                let file = self.chooser.get_or_insert_with(open).show(ui, request)?;
                Some(Action::UseFile(request.purpose.clone(), file))
            }
            Dialog::ImportAs(file) => ask_what_to_import_as(ui, file),
            Dialog::Commands => self.palette.get_or_insert_default().show(ui, session).map(Command::action),
        }
    }
}

/// A row of buttons from the right: the usual answer first, and last one that cancels. Returns the one clicked.
fn answers<T, const N: usize>(ui: &mut Ui, answers: [(&str, T); N]) -> Option<T> {
    let mut clicked = None;
    ui.add_space(theme::GAP);
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for (index, (name, answer)) in answers.into_iter().enumerate() {
                let button = if index == 0 { widgets::main_button(ui, name) } else { ui.button(name) };
                if button.clicked() {
                    clicked = Some(answer);
                }
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        })
    });
    clicked
}

fn ask_about_unsaved(ui: &mut Ui, name: &str, then: &AfterClose) -> Option<Action> {
    ui.heading(format!("Save the changes to {name}?"));
    ui.weak("If you don't, they are lost.");
    answers(
        ui,
        [("Save first", Action::Save(Some(then.clone()))), ("Don't save", Action::CloseWithoutSaving(then.clone()))],
    )
}

fn ask_about_changed_file(ui: &mut Ui, file: &Path, then: Option<&AfterClose>) -> Option<Action> {
    ui.heading(format!("{} has changed on disk", file_name(file)));
    ui.weak("Something else has written it since it was opened or saved here.");
    let saving = FileUse::SaveScene(then.cloned());
    answers(
        ui,
        [
            ("Save under another name…", Action::ChooseFile(saving.clone())),
            ("Overwrite it", Action::UseFile(saving, file.into())),
            ("Drop mine and reload", Action::CloseWithoutSaving(AfterClose::Open(file.into()))),
        ],
    )
}

fn ask_what_to_import_as(ui: &mut Ui, file: &Path) -> Option<Action> {
    let mut chosen = None;
    ui.heading(format!("What should {} become?", file_name(file)));
    for kind in ImportAs::ALL {
        let about = match kind {
            ImportAs::Body => "the material in hand, in its shape",
            ImportAs::Obstacle => "a solid that materials go round",
            ImportAs::Sink => "a drain",
            ImportAs::Target => "a shape that material gathers into, and can end on exactly",
            ImportAs::Stroke => "lines that material runs along",
        };
        ui.horizontal(|ui| {
            let button = egui::Button::new(format!("As {}", kind.name()));
            if ui.add_sized([theme::LABEL_WIDTH, theme::ROW], button).clicked() {
                chosen = Some(Action::Import(file.into(), kind));
            }
            ui.weak(about);
        });
    }
    answers(ui, []).or(chosen)
}
