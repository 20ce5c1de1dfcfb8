//! The strips round the window: menus, tools and status.

use egui::{Align, Layout, Ui};

use super::command::{Command, MENUS};
use super::document::file_name;
use super::editor::{Departure, Editor};
use super::inspector::Exporter;
use super::inspector::Tab;
use super::preferences::Preferences;
use super::toolbox::Tool;
use super::viewer::Viewer;
use super::{notes, theme, widgets};

pub fn menus(ui: &mut Ui, editor: &mut Editor) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = theme::GAP;
        for &(title, groups) in MENUS {
            ui.menu_button(title, |ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                for (index, &group) in groups.iter().enumerate() {
                    if index > 0 {
                        ui.separator();
                    }
                    for entry in group {
                        if entry.row(ui, editor, entry.command.is_on(editor)).clicked() {
                            entry.command.run(editor);
                        }
                        if entry.command == Command::Open {
                            recent_menu(ui, editor);
                        }
                    }
                }
            });
        }
        ui.separator();
        for command in [Command::New, Command::Open, Command::Save, Command::Undo, Command::Redo] {
            command.button(ui, editor, theme::ROW);
        }
        ui.separator();
        let place =
            editor.document.file.as_ref().map_or("Not saved to a file yet".into(), |file| file.display().to_string());
        ui.label(editor.document.title()).on_hover_text(place);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            Command::Search.button(ui, editor, theme::ROW);
            ui.separator();
            for command in
                [Command::Fit, Command::Draft, Command::Velocity, Command::Ghost, Command::Onion, Command::Outlines]
            {
                command.button(ui, editor, theme::ROW);
            }
            if editor.preferences.onion {
                let reach = egui::DragValue::new(&mut editor.preferences.onion_reach).range(Preferences::ONION_REACHES);
                ui.add(reach.speed(0.05).prefix("± "))
                    .accessible_name("Onion skins")
                    .on_hover_text("Onion skins on each side");
            }
        });
    });
}

fn recent_menu(ui: &mut Ui, editor: &mut Editor) {
    ui.add_enabled_ui(!editor.preferences.recent.is_empty(), |ui| {
        ui.menu_button((theme::glyph(theme::Icon::Clock), "Open recent"), |ui| recent_files(ui, editor));
    });
}

pub fn recent_files(ui: &mut Ui, editor: &mut Editor) {
    for file in editor.preferences.recent.clone() {
        let button = egui::Button::selectable(false, file_name(&file));
        if ui.add(button).on_hover_text(file.display().to_string()).clicked() {
            editor.ask_to(Departure::Open(file));
        }
    }
}

pub fn tools(ui: &mut Ui, editor: &mut Editor) {
    let making = match editor.tab {
        Tab::Sketch => editor.toolbox.family.tools(),
        Tab::Notes => notes::TOOLS.into(),
        _ => Tool::MAKING.into(),
    };
    for group in [&Tool::EDITING[..], &making, &[Tool::Erase]] {
        group.iter().for_each(|&tool| _ = Command::Tool(tool).button(ui, editor, theme::TOOL_BUTTON));
        ui.separator();
    }
}

pub fn status(ui: &mut Ui, editor: &mut Editor, viewer: &Viewer, exporter: &mut Exporter) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            exporter.show_progress(ui);
            editor.errand.show_progress(ui);
            let memory = format!("{} of {} MB", viewer.bytes() >> 20, editor.preferences.memory_megabytes);
            let button = egui::Button::new(egui::RichText::new(memory).weak()).frame_when_inactive(false);
            let button = ui.add(button).on_hover_text("Memory that holds frames. Click to set the limit.");
            egui::Popup::menu(&button).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
                let limit = egui::Slider::new(&mut editor.preferences.memory_megabytes, Preferences::MEGABYTES);
                ui.add(limit.logarithmic(true).suffix(" MB").text("Memory limit"));
            });
            ui.weak(format!("{:.0}%", 100.0 * editor.camera.zoom * f64::from(ui.pixels_per_point())))
                .on_hover_text("Zoom");
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let tool = Command::Tool(editor.toolbox.tool).entry();
                widgets::paint_icon(
                    ui.painter(),
                    ui.cursor().left_center() + egui::vec2(0.5 * theme::TOOL_BUTTON, 0.0),
                    tool.icon,
                    14.0,
                    theme::ACCENT,
                );
                ui.add_space(theme::TOOL_BUTTON + theme::GAP);
                ui.add(egui::Label::new(editor.toolbox.tool.hint()).truncate());
            });
        });
    });
}
