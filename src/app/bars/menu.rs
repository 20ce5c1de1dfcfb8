//! The menus, and the buttons beside them.

use egui::{Align, Layout, Ui};

use crate::app::commands::{self, Command, Entry, MENUS};
use crate::app::session::preferences::Preferences;
use crate::app::session::{Action, Session};
use crate::app::widgets;
use crate::app::widgets::theme::{self, Icon};

pub fn show(ui: &mut Ui, session: &Session) -> Vec<Action> {
    let mut actions = Vec::new();
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = theme::GAP;
        for menu in &*MENUS {
            ui.menu_button(menu.title, |ui| actions.extend(entries(ui, session, &menu.groups)));
        }
        ui.separator();
        actions.extend(commands::buttons(
            ui,
            session,
            [Command::New, Command::Open, Command::Save, Command::Undo, Command::Redo],
        ));
        ui.separator();
        let file = session.document.origin.file.as_ref();
        let place = file.map_or("Not saved to a file yet".into(), |file| file.display().to_string());
        ui.label(session.document.title()).on_hover_text(place);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| actions.extend(view_buttons(ui, session)));
    });
    actions
}

fn entries(ui: &mut Ui, session: &Session, groups: &[Vec<Entry>]) -> Vec<Action> {
    let mut actions = Vec::new();
    ui.spacing_mut().item_spacing.y = 1.0;
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for entry in group {
            if entry.row(ui, session, entry.command.is_on(session)).clicked() {
                actions.push(entry.command.action());
            }
            if entry.command == Command::Open {
                ui.add_enabled_ui(!session.preferences.recent.is_empty(), |ui| {
                    ui.menu_button((theme::glyph(Icon::Clock), "Open recent"), |ui| {
                        actions.extend(widgets::recent_files(ui, session))
                    });
                });
            }
        }
    }
    actions
}

fn view_buttons(ui: &mut Ui, session: &Session) -> Vec<Action> {
    let mut actions = commands::buttons(ui, session, [Command::Search]);
    ui.separator();
    let switches = [Command::Fit, Command::Draft, Command::Velocity, Command::Ghost, Command::Onion, Command::Outlines];
    actions.extend(commands::buttons(ui, session, switches));
    if session.preferences.onion {
        let mut reach = session.preferences.onion_reach;
        let field = egui::DragValue::new(&mut reach).range(Preferences::ONION_REACHES).speed(0.05).prefix("± ");
        if ui.add(field).accessible_name("Onion skins").on_hover_text("Onion skins on each side").changed() {
            actions.push(session.change_preferences(|preferences| preferences.onion_reach = reach));
        }
    }
    actions
}
