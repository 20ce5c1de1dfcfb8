//! The palette of materials, beside the tools.

use egui::{Align2, Color32, Rect, Response, Sense, Ui, vec2};

use crate::app::commands::Command;
use crate::app::session::workspace::Tab;
use crate::app::session::{Action, Session};
use crate::app::widgets::{self, theme};
use crate::scene::Material;
use crate::scene::color::Color;
use crate::scene::palette::Ready;

pub const WIDTH: f32 = 112.0;
const CHIP: f32 = 18.0;
/// No ink shows on a colour darker than this.
const DARK: f32 = 0.4;
/// Of the dot that marks a material as one of the scene's.
const DOT: f32 = 2.0;

pub fn show(ui: &mut Ui, session: &Session) -> Vec<Action> {
    let title = if session.to_repaint().is_empty() { "DRAW WITH" } else { "REPAINT WITH" };
    ui.label(egui::RichText::new(title).font(theme::SMALL_TEXT).color(theme::ACCENT));
    let (mut actions, in_hand) = (Vec::new(), session.material().name);
    egui::ScrollArea::vertical().id_salt("materials").auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for alike in Vec::from_iter(session.palette()).chunk_by(|one, next| one.kind == next.kind) {
            for material in alike {
                let is_own = session.scene().material_index(&material.name).is_some();
                let swatch = swatch(ui, material, material.name == in_hand, is_own);
                let swatch = swatch.on_hover_ui(|ui| describe(ui, material, is_own));
                actions.extend(swatch.clicked().then(|| Action::PickMaterial(material.name.clone())));
                actions.extend(swatch.double_clicked().then_some(Action::ShowTab(Tab::Material)));
            }
            ui.add_space(theme::GAP);
        }
    });
    actions
}

fn swatch(ui: &mut Ui, material: &Material, is_in_hand: bool, is_own: bool) -> Response {
    let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), Sense::click());
    let name = format!("Material {}", material.name);
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_in_hand, &name));
    let (painter, is_lit) = (ui.painter(), is_in_hand || response.hovered());
    if is_lit {
        painter.rect_filled(row, theme::RADIUS, if is_in_hand { theme::CHOSEN } else { theme::HOVERED });
    }
    let chip = Rect::from_center_size(row.left_center() + vec2(0.5 * theme::ROW, 0.0), vec2(CHIP, CHIP));
    let [ground, mark] = material.swatch().map(|Color([red, green, blue, _])| Color32::from_rgb(red, green, blue));
    let mark = if ground.intensity() < DARK { theme::TEXT } else { mark };
    painter.rect_filled(chip, theme::RADIUS, ground);
    widgets::paint_icon(painter, chip.center(), theme::material_icon(material.kind), 13.0, mark);

    let (left, dot) = (chip.right_center() + vec2(theme::GAP, 0.0), row.right_center() - vec2(theme::GAP, 0.0));
    let ink = if is_lit { theme::BRIGHT } else { theme::TEXT };
    let text = widgets::truncated(painter, widgets::in_sentence(&material.name), dot.x - DOT - left.x, ink);
    painter.galley(Align2::LEFT_CENTER.anchor_size(left, text.size()).min, text, ink);
    if is_own {
        painter.circle_filled(dot, DOT, ink);
    }
    response
}

fn describe(ui: &mut Ui, material: &Material, is_own: bool) {
    let ready = Ready::named(&material.name);
    ui.horizontal(|ui| {
        ui.label(widgets::in_sentence(&material.name));
        ready.into_iter().for_each(|it| _ = ui.weak(Command::Material(it.name).entry().shortcut_text(ui.ctx())));
    });
    let about = ready.filter(|_| !is_own).map_or("It is in this scene.", |ready| ready.about);
    ui.weak(format!("{about} Double-click for its settings."));
}
