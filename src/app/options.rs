//! The settings of the tool in hand, above the canvas.

use egui::{DragValue, Ui};

use super::command::Command;
use super::editor::Editor;
use super::toolbox::{Brush, Figure, Tool, Toolbox};
use super::{theme, widgets};

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let tool = editor.toolbox.tool;
    ui.horizontal_wrapped(|ui| match tool {
        Tool::Stroke => stroke(ui, editor),
        Tool::Select | Tool::Nodes | Tool::Erase => {
            title(ui, tool);
            for command in [
                Command::Duplicate,
                Command::Mirror,
                Command::Flip,
                Command::Reverse,
                Command::KeyPlacement,
                Command::Delete,
            ] {
                command.button(ui, editor, theme::ROW);
            }
        }
        Tool::Hide | Tool::Camera | Tool::Reference => {
            title(ui, tool);
            Command::AutoKey.button(ui, editor, theme::ROW);
        }
        Tool::Redraw => {
            title(ui, tool);
            steadying(ui, &mut editor.toolbox);
        }
        Tool::Behind => title(ui, tool),
        Tool::Swell => {
            title(ui, tool);
            ui.selectable_value(&mut editor.toolbox.swell_speed, false, "Drag width");
            ui.selectable_value(&mut editor.toolbox.swell_speed, true, "Drag speed");
        }
        Tool::Rig(pen) if !pen.draws_shapes() => {
            title(ui, tool);
            super::sketch::rig::options(ui, editor);
        }
        _ => shape(ui, editor),
    });
}

fn title(ui: &mut Ui, tool: Tool) {
    ui.strong(Command::Tool(tool).entry().name);
    ui.separator();
}

fn number(ui: &mut Ui, name: &str, help: &str, value: DragValue) {
    ui.weak(name);
    ui.add(value.max_decimals(0)).accessible_name(format!("Brush {}", name.to_lowercase())).on_hover_text(help);
}

fn size(ui: &mut Ui, toolbox: &mut Toolbox) {
    number(
        ui,
        "Size",
        "In canvas pixels.  [ and ] change it.",
        DragValue::new(&mut toolbox.size).range(Toolbox::SIZES).suffix(" px"),
    );
}

fn steadying(ui: &mut Ui, toolbox: &mut Toolbox) {
    let mut percent = 100.0 * toolbox.steadying;
    number(
        ui,
        "Steady",
        "Smooths the tremor out of a freehand line.",
        DragValue::new(&mut percent).range(0.0..=100.0).suffix("%"),
    );
    toolbox.steadying = percent / 100.0;
}

fn figures(ui: &mut Ui, editor: &mut Editor) {
    Figure::ALL.into_iter().for_each(|figure| _ = Command::Figure(figure).button(ui, editor, theme::ROW));
}

fn shape(ui: &mut Ui, editor: &mut Editor) {
    let tool = editor.toolbox.tool;
    title(ui, tool);
    if tool != Tool::Source {
        figures(ui, editor);
        steadying(ui, &mut editor.toolbox);
    }
    size(ui, &mut editor.toolbox);
    ui.separator();
    let whole_shot = &mut editor.toolbox.whole_shot;
    if ui.selectable_label(!whole_shot.contains(&tool), "From this frame").clicked() {
        whole_shot.remove(&tool);
    }
    if ui.selectable_label(whole_shot.contains(&tool), "From the start").clicked() {
        whole_shot.insert(tool);
    }
}

fn stroke(ui: &mut Ui, editor: &mut Editor) {
    for brush in Brush::ALL {
        let ((name, about), command) = (brush.describe(), Command::Brush(brush));
        let button = egui::Button::selectable(command.is_on(editor), (theme::glyph(command.entry().icon), name));
        let help = format!("{about}  ({})", command.entry().shortcut_text(ui.ctx()));
        if ui.add(button).accessible_name(command.entry().name).on_hover_text(help).clicked() {
            command.run(editor);
        }
    }
    ui.separator();
    figures(ui, editor);
    ui.separator();
    let toolbox = &mut editor.toolbox;
    size(ui, toolbox);
    let speed = DragValue::new(&mut toolbox.speed).range(10.0..=20_000.0).speed(10);
    number(ui, "Speed", "Canvas pixels a second.", speed);
    let lasts = DragValue::new(&mut toolbox.lasts).range(1..=10_000).speed(0.2).suffix(" frames");
    number(ui, "Lasts", "How long it takes liquid in. What it holds then runs on to the end.", lasts);
    steadying(ui, toolbox);
    let pen = widgets::labelled_button(ui, theme::Icon::PenTool, "Pen")
        .on_hover_text("What else the gesture gives the stroke");
    egui::Popup::menu(&pen).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.checkbox(&mut toolbox.speed_from_pace, "Speed follows the pen's pace");
        ui.checkbox(&mut toolbox.width_from_pressure, "Width follows the pen's pressure")
            .on_hover_text("Where the system reports pressure. Otherwise use the width tool (W).");
        ui.checkbox(&mut toolbox.draw_on, "Draws itself on, as fast as it was drawn");
        ui.checkbox(&mut toolbox.keep_speed, "A nudge only turns the flow");
    });
}
