//! The timeline: transport, an overview of the shot, a ruler for each clock, and under them one of three panes.

mod axis;
mod clocks;
mod graph;
mod lane;
mod names;
mod retime;
mod ruler;
mod sheet;
mod takes;

use egui::{Align, DragValue, Layout, Rect, Ui, vec2};
use serde::{Deserialize, Serialize};

use super::command::Command;
use super::editor::Editor;
use super::theme;
use super::viewer::Viewer;
use crate::scene::clock::Clock;
use crate::scene::keys::Ease;
use axis::Axis;
use graph::Graph;
use lane::Lane;
use ruler::Rulers;
use sheet::Sheet;
use takes::Takes;

/// Handles that give the same curve as resting on both keys.
const RESTING: [f64; 4] = [1.0 / 3.0, 0.0, 2.0 / 3.0, 1.0];

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Pane {
    Sheet,
    Graph,
    Takes,
}

#[derive(Default)]
pub struct Timeline {
    axis: Axis,
    rulers: Rulers,
    lane: Lane,
    sheet: Sheet,
    graph: Graph,
    pub takes: Takes,
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, viewer: &Viewer) {
        ui.take_available_space();
        ui.spacing_mut().item_spacing.y = 2.0;
        if editor.renaming.is_some() {
            editor.preferences.pane = Pane::Sheet;
        }
        ui.horizontal(|ui| {
            transport(ui, editor);
            self.rulers.show_overview(ui, editor, viewer, &self.axis);
        });
        let below = ui.available_rect_before_wrap();
        let frames = below.with_min_x(below.left() + theme::TRACK_NAMES);
        self.axis.follow(ui, frames, editor);
        let axis = self.axis;
        let beside = |ui: &Ui| Rect::from_x_y_ranges(frames.x_range(), ui.max_rect().y_range());
        let is_retimed = editor.scene().notes.retime.is_some();
        let mut row = |name: &str, clock: Option<Clock>| {
            ui.push_id(name, |ui| {
                ui.horizontal(|ui| {
                    match clock.filter(|_| is_retimed) {
                        Some(clock) => clocks::name(ui, editor, clock),
                        None => pane_buttons(ui, editor),
                    }
                    match clock {
                        Some(clock) => self.rulers.show_ruler(ui, beside(ui), editor, viewer, &axis, clock),
                        None => clocks::join(ui, beside(ui), editor, &axis),
                    }
                })
            });
        };
        row("output", Some(Clock::Output));
        if is_retimed {
            row("between", None);
            row("take", Some(Clock::Take));
        }
        if editor.preferences.pane == Pane::Takes {
            return self.takes.show(ui, editor, viewer);
        }
        self.takes.rest();
        ui.horizontal(|ui| {
            let lane = beside(ui);
            ui.allocate_ui_with_layout(
                vec2(theme::TRACK_NAMES, theme::ROW),
                Layout::left_to_right(Align::Center),
                |ui| key_controls(ui, editor),
            );
            self.lane.show(ui, lane, editor, &axis);
        });
        match editor.preferences.pane {
            Pane::Graph => self.graph.show(ui, editor, &axis),
            _ => self.sheet.show(ui, editor, viewer, &axis),
        }
    }
}

fn pane_buttons(ui: &mut Ui, editor: &mut Editor) {
    for (pane, name) in [(Pane::Sheet, "Dope sheet"), (Pane::Graph, "Graph"), (Pane::Takes, "Takes")] {
        ui.selectable_value(&mut editor.preferences.pane, pane, name);
    }
}

fn transport(ui: &mut Ui, editor: &mut Editor) {
    ui.allocate_ui_with_layout(
        vec2(theme::TRACK_NAMES - theme::GAP, theme::ROW),
        Layout::left_to_right(Align::Center),
        |ui| {
            ui.set_width(theme::TRACK_NAMES - theme::GAP);
            ui.spacing_mut().item_spacing.x = 1.0;
            for command in
                [Command::First, Command::Back, Command::Play, Command::Forward, Command::Last, Command::Looping]
            {
                command.button(ui, editor, theme::ROW);
            }
            ui.add_space(4.0);
            let mut frame = editor.transport.position();
            let field = DragValue::new(&mut frame).speed(0.2).update_while_editing(false);
            let field = ui.add(field).accessible_name("Current frame").on_hover_text("The current frame");
            if field.changed() || field.gained_focus() {
                editor.transport.stop_on(frame, &editor.settled());
            }
        },
    );
}

/// Auto-key and markers, and the ease of the selected keys.
fn key_controls(ui: &mut Ui, editor: &mut Editor) {
    ui.spacing_mut().item_spacing.x = 2.0;
    Command::AutoKey.button(ui, editor, theme::ROW);
    Command::AddMarker.button(ui, editor, theme::ROW);
    let keys = editor.selected_keys.clone();
    let first = keys.first().and_then(|(track, frame)| editor.scene().value(track)?.ease(*frame));
    ui.add_space(theme::GAP);
    let Some(current) = first else {
        let scene = editor.scene();
        ui.weak(format!("{} frames at {} fps", scene.last_frame(Clock::Output), scene.canvas.fps));
        return;
    };
    let eases =
        [(Ease::Smooth, "Smooth"), (Ease::Linear, "Linear"), (Ease::Hold, "Hold"), (Ease::Bezier(RESTING), "Bézier")];
    let is_current = |ease: &Ease| std::mem::discriminant(ease) == std::mem::discriminant(&current);
    let name = eases.iter().find(|(ease, _)| is_current(ease)).map_or("", |&(_, name)| name);
    ui.weak("Ease ");
    let menu = egui::ComboBox::from_id_salt("ease").selected_text(name).show_ui(ui, |ui| {
        for (ease, name) in eases {
            if ui.selectable_label(is_current(&ease), name).clicked() {
                editor.apply("Ease", |scene| {
                    for (track, frame) in &keys {
                        scene.value_mut(track).into_iter().for_each(|mut value| value.keys().set_ease(*frame, ease));
                    }
                });
            }
        }
    });
    menu.response.accessible_name("Ease").on_hover_text("How the value leaves the selected keys");
}
