//! Says which effect is open, and leads back out.

use egui::{Context, Rect, RichText, vec2};

use crate::app::commands::{Command, Effect};
use crate::app::kinds::effect::COLOR;
use crate::app::session::{Action, Session};
use crate::app::widgets::theme::{self, Icon};

/// The room that it takes at the top of the canvas.
pub const HEIGHT: f32 = theme::ROW + 2.0 * theme::GAP;

pub fn show(ctx: &Context, over: Rect, session: &Session) -> Vec<Action> {
    let (levels, mut actions) = (session.levels(), Vec::new());
    let Some(open) = levels.last() else { return actions };
    let plate = egui::Frame::new().fill(theme::PANEL).stroke((1.0, COLOR)).corner_radius(theme::RADIUS).inner_margin(2);
    let area = egui::Area::new(egui::Id::unique("breadcrumb")).fade_in(false);
    area.fixed_pos(over.left_top() + vec2(theme::GAP, theme::GAP)).show(ctx, |ui| {
        plate.show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                actions.extend(Command::Effect(Effect::Leave).button(ui, session, theme::ROW));
                let names = [&session.document.origin.name].into_iter().chain(levels.iter().map(|level| &level.name));
                for (depth, name) in names.take(levels.len()).enumerate() {
                    let crumb =
                        ui.add(egui::Button::selectable(false, name)).accessible_name(format!("Back to {name}"));
                    actions.extend(crumb.clicked().then_some(Action::LeaveTo(depth)));
                    ui.label(theme::glyph(Icon::ChevronRight).color(theme::QUIET));
                }
                ui.label(RichText::new(&open.name).color(COLOR));
                ui.add_space(theme::GAP);
                ui.weak(remark(session));
                ui.add_space(theme::GAP);
            });
        });
    });
    actions
}

fn remark(session: &Session) -> String {
    let Some((open, outer)) = session.levels().split_last() else { return String::new() };
    let holder = outer.last().map_or(session.whole(), |level| level.scene.original());
    let is_reseeded = holder.element(&open.placement).and_then(|it| it.effect()).is_some_and(|placed| placed.seed != 0);
    let copies = match session.whole().placements_of(&open.name) {
        0 | 1 => String::new(),
        2 => "The other copy follows. ".into(),
        copies => format!("All {copies} copies follow. "),
    };
    format!("{copies}{}Esc leads out.", if is_reseeded { "This copy's seed is left out. " } else { "" })
}
