//! The settings of the tools that draw on the result.

use std::ops::RangeInclusive;

use egui::{DragValue, Ui};

use super::options::{number, size, steadying};
use crate::app::commands::{Command, Correct};
use crate::app::session::tool_settings::{Takes, ToolSettings};
use crate::app::session::{Action, Session};
use crate::app::widgets::theme;
use crate::scene::notes::paint::{AMOUNT, PaintKind, SIZE};
use crate::scene::notes::sculpt::{STRENGTH, SculptKind};

pub fn grabbing(ui: &mut Ui, settings: &mut ToolSettings) {
    let choices = [
        (Takes::Part, "What is there", "A drop, a blob or a horn if the pen is on one, or else a patch."),
        (Takes::Patch, "A patch", "All that is within reach, with a soft edge."),
        (Takes::Splash, "A whole splash", "With its drops, rings and mist. Holding Ctrl does the same."),
    ];
    for (takes, name, help) in choices {
        ui.selectable_value(&mut settings.correcting.takes, takes, name).on_hover_text(help);
    }
    ui.separator();
    reach(ui, settings, "The radius of a patch.");
}

pub fn edge(ui: &mut Ui, settings: &mut ToolSettings) {
    reach(ui, settings, "How far from the line an outline is taken.");
    steadying(ui, settings);
}

pub fn shaping(ui: &mut Ui, session: &Session, settings: &mut ToolSettings) -> Vec<Action> {
    let kinds = [SculptKind::Swell, SculptKind::Thin, SculptKind::Smooth];
    let actions = kinds.into_iter().filter_map(|kind| button(ui, session, Correct::Shape(kind), kind.name())).collect();
    ui.separator();
    size(ui, settings);
    percent(ui, "Strength", STRENGTH.tooltip, &mut settings.correcting.strength, STRENGTH.range);
    actions
}

pub fn painting(ui: &mut Ui, session: &Session, settings: &mut ToolSettings) -> Vec<Action> {
    let kinds = PaintKind::ALL.into_iter();
    let mut actions = Vec::from_iter(kinds.filter_map(|kind| button(ui, session, Correct::Paint(kind), kind.name())));
    ui.separator();
    actions.extend(button(ui, session, Correct::RubOut, "rub out"));
    ui.separator();
    size(ui, settings);
    let chosen = &mut settings.correcting;
    if !chosen.rub_out {
        percent(ui, "Marks", SIZE.tooltip, &mut chosen.mark_size, SIZE.range);
    }
    if !chosen.rub_out && chosen.marks.is_strewn() {
        percent(ui, "Amount", AMOUNT.tooltip, &mut chosen.amount, AMOUNT.range);
    }
    actions
}

fn reach(ui: &mut Ui, settings: &mut ToolSettings, help: &str) {
    let field = DragValue::new(&mut settings.size).range(ToolSettings::SIZES).suffix(" px");
    number(ui, "Reach", &format!("{help}  [ and ] change it."), field);
}

fn percent(ui: &mut Ui, name: &str, help: &str, value: &mut f64, range: RangeInclusive<f64>) {
    let field = DragValue::from_get_set(|typed| {
        *value = typed.map_or(*value, |percent| (percent.round() / 100.0).clamp(*range.start(), *range.end()));
        100.0 * *value
    });
    number(ui, name, help, field.suffix("%"));
}

fn button(ui: &mut Ui, session: &Session, choice: Correct, name: &str) -> Option<Action> {
    let (command, name) = (Command::Correct(choice), crate::app::widgets::in_sentence(name));
    let button = egui::Button::selectable(choice.is_chosen(session), (theme::glyph(command.entry().icon), name));
    let response = ui.add(button).accessible_name(command.entry().name).on_hover_text(choice.help());
    response.clicked().then(|| command.action())
}
