//! The timeline: transport, an overview of the shot, a ruler for each clock, and under them one of three panes.

mod axis;
mod clocks;
mod corrections;
mod graph;
mod lane;
mod names;
mod retime;
mod ruler;
mod sheet;
mod takes;

use egui::{Align, DragValue, Layout, Rect, Ui, vec2};

use super::commands::{self, Command};
use super::session::preferences::Pane;
use super::session::{Action, Session};
use super::viewer::Viewer;
use super::widgets::theme;

use crate::scene::clock::Clock;
use crate::scene::keys::Ease;
use crate::scene::track::KeySet;
use axis::Axis;
use graph::Graph;
use lane::Lane;
use ruler::Rulers;
use sheet::Sheet;
use takes::Takes;

/// Handles that give the same curve as resting on both keys.
const RESTING: [f64; 4] = [1.0 / 3.0, 0.0, 2.0 / 3.0, 1.0];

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
    pub fn show(&mut self, ui: &mut Ui, session: &Session, viewer: &Viewer) -> Vec<Action> {
        let mut actions = Vec::new();
        ui.take_available_space();
        ui.spacing_mut().item_spacing.y = 2.0;
        if session.selection.renaming.is_some() && session.preferences.pane != Pane::Sheet {
            actions.push(show_pane(session, Pane::Sheet));
        }
        ui.horizontal(|ui| {
            actions.extend(transport(ui, session));
            actions.extend(self.rulers.show_overview(ui, session, viewer, &self.axis));
        });
        let below = ui.available_rect_before_wrap();
        let frames = below.with_min_x(below.left() + theme::TRACK_NAMES);
        self.axis.follow(ui, frames, session);
        let axis = self.axis;
        let beside = |ui: &Ui| Rect::from_x_y_ranges(frames.x_range(), ui.max_rect().y_range());
        let is_retimed = session.scene().notes.retime.is_some();
        let mut row = |name: &str, clock: Option<Clock>| {
            ui.push_id(name, |ui| {
                ui.horizontal(|ui| {
                    actions.extend(match clock.filter(|_| is_retimed) {
                        Some(clock) => clocks::name(ui, session, clock),
                        None => pane_buttons(ui, session),
                    });
                    match clock {
                        Some(clock) => {
                            actions.extend(self.rulers.show_ruler(ui, beside(ui), session, viewer, &axis, clock))
                        }
                        None => clocks::join(ui, beside(ui), session, &axis),
                    }
                })
            });
        };
        row("output", Some(Clock::Output));
        if is_retimed {
            row("between", None);
            row("take", Some(Clock::Take));
        }
        let pane = session.preferences.pane;
        if pane != Pane::Takes {
            self.takes.stop();
            ui.horizontal(|ui| {
                let (lane, size) = (beside(ui), vec2(theme::TRACK_NAMES, theme::ROW));
                let layout = Layout::left_to_right(Align::Center);
                actions.extend(ui.allocate_ui_with_layout(size, layout, |ui| key_controls(ui, session)).inner);
                actions.extend(self.lane.show(ui, lane, session, &axis));
            });
        }
        actions.extend(match pane {
            Pane::Sheet => self.sheet.show(ui, session, viewer, &axis),
            Pane::Graph => self.graph.show(ui, session, &axis),
            Pane::Takes => self.takes.show(ui, session, viewer),
        });
        actions
    }
}

fn show_pane(session: &Session, pane: Pane) -> Action {
    session.change_preferences(|preferences| preferences.pane = pane)
}

fn pane_buttons(ui: &mut Ui, session: &Session) -> Option<Action> {
    let mut chosen = session.preferences.pane;
    for (pane, name) in [(Pane::Sheet, "Dope sheet"), (Pane::Graph, "Graph"), (Pane::Takes, "Takes")] {
        ui.selectable_value(&mut chosen, pane, name);
    }
    (chosen != session.preferences.pane).then(|| show_pane(session, chosen))
}

fn transport(ui: &mut Ui, session: &Session) -> Vec<Action> {
    let size = vec2(theme::TRACK_NAMES - theme::GAP, theme::ROW);
    let controls = |ui: &mut Ui| {
        ui.set_width(size.x);
        ui.spacing_mut().item_spacing.x = 1.0;
        let buttons = [Command::First, Command::Back, Command::Play, Command::Forward, Command::Last, Command::Looping];
        let mut actions = commands::buttons(ui, session, buttons);
        ui.add_space(4.0);
        let mut frame = session.transport.position();
        let field = DragValue::new(&mut frame).speed(0.2).update_while_editing(false);
        let field = ui.add(field).accessible_name("Current frame").on_hover_text("The current frame");
        actions.extend((field.changed() || field.gained_focus()).then_some(Action::StopOn(frame)));
        actions
    };
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), controls).inner
}

/// Auto-key and markers, and the ease of the selected keys.
fn key_controls(ui: &mut Ui, session: &Session) -> Vec<Action> {
    ui.spacing_mut().item_spacing.x = 2.0;
    let mut actions = commands::buttons(ui, session, [Command::AutoKey, Command::AddMarker]);
    let keys = &session.selection.keys;
    let first = keys.first().and_then(|(track, frame)| session.scene().value(track)?.ease(*frame));
    ui.add_space(theme::GAP);
    let Some(current) = first else {
        let scene = session.scene();
        ui.weak(format!("{} frames at {} fps", scene.last_frame(Clock::Output), scene.canvas.fps));
        return actions;
    };
    let eases =
        [(Ease::Smooth, "Smooth"), (Ease::Linear, "Linear"), (Ease::Hold, "Hold"), (Ease::Bezier(RESTING), "Bézier")];
    let is_current = |ease: &Ease| std::mem::discriminant(ease) == std::mem::discriminant(&current);
    let name = eases.iter().find(|(ease, _)| is_current(ease)).map_or("", |&(_, name)| name);
    ui.weak("Ease ");
    let menu = egui::ComboBox::from_id_salt("ease").selected_text(name).show_ui(ui, |ui| {
        for (ease, name) in eases {
            if ui.selectable_label(is_current(&ease), name).clicked() {
                actions.push(set_ease(keys.clone(), ease));
            }
        }
    });
    menu.response.accessible_name("Ease").on_hover_text("How the value leaves the selected keys");
    actions
}

fn set_ease(keys: KeySet, ease: Ease) -> Action {
    Action::edit("Ease", move |scene| {
        for (track, frame) in &keys {
            scene.value_mut(track).into_iter().for_each(|mut value| value.keys().set_ease(*frame, ease));
        }
    })
}
