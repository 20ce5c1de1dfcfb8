//! The session's notices, which float over the canvas.

use egui::{Align2, Context, Rect, Ui, vec2};

use crate::app::commands::{Command, Note};
use crate::app::session::notices::{Notice, Remedy};
use crate::app::session::{Action, Session};
use crate::app::widgets;
use crate::app::widgets::theme::{self, Icon};

pub fn show(ctx: &Context, over: Rect, session: &Session) -> Vec<Action> {
    let (notices, mut actions) = (session.notices.shown(), Vec::new());
    if !notices.is_empty() {
        let area = egui::Area::new(egui::Id::unique("notices")).pivot(Align2::CENTER_TOP).fade_in(false);
        let below = if session.is_inside() { super::breadcrumb::HEIGHT } else { 0.0 };
        area.fixed_pos(over.center_top() + vec2(0.0, theme::GAP + below)).show(ctx, |ui| {
            ui.set_max_width(theme::DIALOG_WIDTH.min(0.8 * over.width()));
            for notice in notices {
                actions.extend(egui::Frame::popup(ui.style()).show(ui, |ui| show_notice(ui, notice)).inner);
            }
        });
    }
    actions
}

fn show_notice(ui: &mut Ui, notice: &Notice) -> Vec<Action> {
    let (icon, color) =
        if notice.is_warning { (Icon::TriangleAlert, theme::WARNING) } else { (Icon::Info, theme::ACCENT) };
    let row = ui.horizontal(|ui| {
        ui.label(theme::glyph(icon).color(color));
        ui.scope(|ui| {
            ui.set_max_width(ui.available_width() - theme::ROW - theme::GAP);
            ui.add(egui::Label::new(&notice.text).wrap());
        });
        widgets::small_button(ui, Icon::X, "Dismiss", false).clicked()
    });
    let remedy = notice.remedy.map(button_of).filter(|(name, _)| widgets::main_button(ui, name).clicked());
    let dismiss = (row.inner || remedy.is_some()).then(|| Action::Dismiss(notice.text.clone()));
    dismiss.into_iter().chain(remedy.map(|(_, command)| command.action())).collect()
}

fn button_of(remedy: Remedy) -> (&'static str, Command) {
    match remedy {
        Remedy::SaveAs => ("Save the scene…", Command::SaveAs),
        Remedy::Unfreeze => ("Unfreeze", Command::Unfreeze),
        Remedy::ChooseReference => ("Choose…", Command::ChooseReference),
        Remedy::RelinkReference => ("Relink…", Command::ChooseReference),
        Remedy::ShowNotes => ("Show the notes", Command::Note(Note::Show)),
    }
}
