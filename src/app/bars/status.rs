//! The tool's hint, the zoom, the memory in use, and the progress of background tasks.

use egui::{Align, Layout, Ui};

use crate::app::session::preferences::Preferences;
use crate::app::session::tasks::Task;
use crate::app::session::{Action, Session};
use crate::app::viewer::Viewer;
use crate::app::widgets::theme::{self, Icon};
use crate::app::{tools, widgets};

const PROGRESS_WIDTH: f32 = 180.0;

pub fn show(ui: &mut Ui, session: &Session, viewer: &Viewer) -> Vec<Action> {
    let mut actions = Vec::new();
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if session.export.as_ref().is_some_and(|export| progress(ui, export, "Cancel the export")) {
                actions.push(Action::CancelExport);
            }
            let task = session.document.tasks.running();
            if task.is_some_and(|task| progress(ui, task, &format!("Cancel {}", task.doing.to_lowercase()))) {
                actions.push(Action::CancelTask);
            }
            actions.extend(memory(ui, session, viewer));
            let zoom = session.viewport.of_shot().zoom * f64::from(ui.pixels_per_point());
            ui.weak(format!("{:.0}%", 100.0 * zoom)).on_hover_text("Zoom");
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| hint(ui, session));
        });
    });
    actions
}

/// Says whether its button, named `cancel`, was clicked.
fn progress<T>(ui: &mut Ui, task: &Task<T>, cancel: &str) -> bool {
    let button = widgets::small_button(ui, Icon::X, cancel, false);
    let bar = egui::ProgressBar::new(task.progress).text(format!("{} {:.0}%", task.doing, 100.0 * task.progress));
    ui.add(bar.desired_width(PROGRESS_WIDTH).corner_radius(theme::RADIUS));
    button.clicked()
}

fn memory(ui: &mut Ui, session: &Session, viewer: &Viewer) -> Option<Action> {
    let mut limit = session.preferences.memory_megabytes;
    let text = egui::RichText::new(format!("{} of {limit} MB", viewer.bytes() >> 20)).weak();
    let button = ui.add(egui::Button::new(text).frame_when_inactive(false));
    let button = button.on_hover_text("Memory that holds frames. Click to set the limit.");
    egui::Popup::menu(&button).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.add(
            egui::Slider::new(&mut limit, Preferences::MEGABYTES).logarithmic(true).suffix(" MB").text("Memory limit"),
        );
    });
    let is_changed = limit != session.preferences.memory_megabytes;
    is_changed.then(|| session.change_preferences(|preferences| preferences.memory_megabytes = limit))
}

fn hint(ui: &mut Ui, session: &Session) {
    let (tool, kind) = (tools::in_hand(session), session.material().kind);
    let centre = ui.cursor().left_center() + egui::vec2(0.5 * theme::TOOL_BUTTON, 0.0);
    widgets::paint_icon(ui.painter(), centre, tool.icon_for(kind), 14.0, theme::ACCENT);
    ui.add_space(theme::TOOL_BUTTON + theme::GAP);
    ui.add(egui::Label::new(tool.hint_for(kind)).truncate());
}
