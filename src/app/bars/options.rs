//! The settings of the tool in hand, above the canvas.

use egui::{DragValue, Ui};

use super::correcting;
use crate::app::commands::{self, Command, Effect};
use crate::app::session::tool_settings::{Brush, Figure, ToolSettings};
use crate::app::session::workspace::Tool;
use crate::app::session::{Action, Session};
use crate::app::tool_ui::Options;
use crate::app::widgets::{self, theme};
use crate::app::{kinds, tools};

const ON_SELECTION: [Command; 8] = [
    Command::Effect(Effect::Make),
    Command::Effect(Effect::PlaceAgain),
    Command::Duplicate,
    Command::Mirror,
    Command::Flip,
    Command::Reverse,
    Command::KeyPlacement,
    Command::Delete,
];

pub fn show(ui: &mut Ui, session: &Session) -> Vec<Action> {
    let (mut settings, mut actions) = (session.tool_settings.clone(), Vec::new());
    let (tool, options) = (session.tool(), tools::in_hand(session).options);
    ui.horizontal_wrapped(|ui| {
        if matches!(options, Options::Stroke) {
            actions = brushes(ui, session);
        } else {
            ui.strong(tool.name);
        }
        ui.separator();
        match options {
            Options::None => {}
            Options::Shape | Options::Body => {
                actions = commands::buttons(ui, session, Figure::ALL.map(Command::Figure));
                steadying(ui, &mut settings);
                size(ui, &mut settings);
                if matches!(options, Options::Body) {
                    let help = "It flies apart as it appears: a splat, a poof or an explosion.";
                    ui.checkbox(&mut settings.bursts, "Burst").accessible_name("Draw bursts").on_hover_text(help);
                }
                ui.separator();
                first_frame(ui, &mut settings, tool);
            }
            Options::Outline => {
                actions = commands::buttons(ui, session, Figure::ALL.map(Command::Figure));
                steadying(ui, &mut settings);
            }
            Options::Size => {
                size(ui, &mut settings);
                ui.separator();
                first_frame(ui, &mut settings, tool);
            }
            Options::FirstFrame => first_frame(ui, &mut settings, tool),
            Options::Splash => {
                for (sort, name) in kinds::splash::SORTS {
                    ui.selectable_value(&mut settings.splash_sort, sort, name);
                }
                size(ui, &mut settings);
            }
            Options::Steadying => steadying(ui, &mut settings),
            Options::Stroke => {
                actions.extend(commands::buttons(ui, session, Figure::ALL.map(Command::Figure)));
                ui.separator();
                stroke(ui, &mut settings);
            }
            Options::Profile => {
                ui.selectable_value(&mut settings.drags_speed, false, "Drag width");
                ui.selectable_value(&mut settings.drags_speed, true, "Drag speed");
            }
            Options::Selection => actions = commands::buttons(ui, session, ON_SELECTION),
            Options::Grabbing => correcting::grabbing(ui, &mut settings),
            Options::Shaping => actions = correcting::shaping(ui, session, &mut settings),
            Options::Edge => correcting::edge(ui, &mut settings),
            Options::Painting => actions = correcting::painting(ui, session, &mut settings),
            Options::AutoKey => actions = commands::buttons(ui, session, [Command::AutoKey]),
        }
    });
    (settings != session.tool_settings).then(|| Action::SetToolSettings(settings)).into_iter().chain(actions).collect()
}

pub(super) fn number(ui: &mut Ui, name: &str, help: &str, value: DragValue) {
    ui.weak(name);
    ui.add(value.max_decimals(0)).accessible_name(format!("Brush {}", name.to_lowercase())).on_hover_text(help);
}

pub(super) fn size(ui: &mut Ui, settings: &mut ToolSettings) {
    let field = DragValue::new(&mut settings.size).range(ToolSettings::SIZES).suffix(" px");
    number(ui, "Size", "In canvas pixels.  [ and ] change it.", field);
}

pub(super) fn steadying(ui: &mut Ui, settings: &mut ToolSettings) {
    let percent = DragValue::from_get_set(|typed| {
        settings.steadying = typed.map_or(settings.steadying, |percent| percent / 100.0);
        100.0 * settings.steadying
    });
    number(ui, "Steady", "Smooths the tremor out of a freehand line.", percent.range(0.0..=100.0).suffix("%"));
}

fn first_frame(ui: &mut Ui, settings: &mut ToolSettings, tool: Tool) {
    let mut from_start = settings.draws_from_start(tool);
    ui.selectable_value(&mut from_start, false, "From this frame");
    ui.selectable_value(&mut from_start, true, "From the start");
    settings.set_draws_from_start(tool, from_start);
}

fn brushes(ui: &mut Ui, session: &Session) -> Vec<Action> {
    let button = |brush: Brush| {
        let ((name, about), command) = (brush.describe(), Command::Brush(brush));
        let button = egui::Button::selectable(command.is_on(session), (theme::glyph(command.entry().icon), name));
        let help = format!("{about}  ({})", command.entry().shortcut_text(ui.ctx()));
        ui.add(button).accessible_name(command.entry().name).on_hover_text(help).clicked().then(|| command.action())
    };
    Brush::ALL.into_iter().filter_map(button).collect()
}

fn stroke(ui: &mut Ui, settings: &mut ToolSettings) {
    size(ui, settings);
    let speed = DragValue::new(&mut settings.speed).range(ToolSettings::SPEEDS).speed(10);
    number(ui, "Speed", "Canvas pixels a second.", speed);
    let lasts = DragValue::new(&mut settings.lasts).range(1..=10_000).speed(0.2).suffix(" frames");
    number(ui, "Lasts", "How long it takes material in. What it holds then runs on to the end.", lasts);
    steadying(ui, settings);
    let pen = widgets::labelled_button(ui, theme::Icon::PenTool, "Pen")
        .on_hover_text("What else the gesture gives the stroke");
    egui::Popup::menu(&pen).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.checkbox(&mut settings.speed_from_pace, "Speed follows the pen's pace");
        ui.checkbox(&mut settings.width_from_pressure, "Width follows the pen's pressure")
            .on_hover_text("Where the system reports pressure. Otherwise use the width tool (W).");
        ui.checkbox(&mut settings.draw_on, "Draws itself on, as fast as it was drawn");
        ui.checkbox(&mut settings.keep_speed, "A nudge only turns the flow");
    });
}
