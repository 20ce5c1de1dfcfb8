//! Small controls that every panel shares.

pub mod form;
pub mod overlay;
pub mod theme;

use std::path::PathBuf;
use std::sync::Arc;

use egui::{
    Align2, Button, Color32, Context, Key, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, pos2, vec2,
};
use kurbo::Point;

use super::session::document::file_name;
use super::session::files::AfterClose;
use super::session::{Action, Session};
use theme::Icon;

const COVERED: &str = "covered";

/// A square button that shows only its icon, and is lit while `on`.
pub fn icon_button(ui: &mut Ui, icon: Icon, name: &str, on: bool, side: f32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(side, side), Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, ui.is_enabled(), on, name));
    if on || response.hovered() {
        ui.painter().rect_filled(rect, theme::RADIUS, if on { theme::CHOSEN } else { theme::HOVERED });
    }
    let ink = if on || response.hovered() { theme::BRIGHT } else { theme::TEXT };
    paint_icon(ui.painter(), rect.center(), icon, 6.0 + 0.38 * side, ink);
    response
}

/// An icon button of a row's height, with its name as the tooltip.
pub fn small_button(ui: &mut Ui, icon: Icon, name: &str, on: bool) -> Response {
    icon_button(ui, icon, name, on, theme::ROW).on_hover_text(name)
}

pub fn labelled_button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    ui.add(Button::new((theme::glyph(icon), name))).accessible_name(name)
}

/// The button that a dialog or a panel is there for.
pub fn main_button(ui: &mut Ui, name: &str) -> Response {
    ui.add(Button::new(egui::RichText::new(name).color(theme::BRIGHT)).fill(theme::CHOSEN).min_size(vec2(80.0, 0.0)))
}

pub fn paint_icon(painter: &Painter, centre: Pos2, icon: Icon, size: f32, color: Color32) {
    painter.text(centre, Align2::CENTER_CENTER, icon.unicode(), theme::icon_font(size), color);
}

pub fn paint_diamond(painter: &Painter, centre: Pos2, fill: Color32, edge: Color32) {
    let corners = [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)].map(|(x, y)| centre + 5.5 * vec2(x, y));
    painter.add(Shape::convex_polygon(corners.into(), fill, Stroke::new(1.2, edge)));
}

/// Text on a dark plate, readable over any picture.
pub fn paint_tag(painter: &Painter, at: Pos2, align: Align2, text: &str, color: Color32) -> Rect {
    let galley = painter.layout_no_wrap(text.into(), theme::SMALL_TEXT, color);
    let plate = align.anchor_size(at, galley.size() + vec2(10.0, 4.0));
    painter.rect_filled(plate, theme::RADIUS, theme::WELL.gamma_multiply(0.85));
    painter.galley(plate.min + vec2(5.0, 2.0), galley, color);
    plate
}

/// A line of text, cut short to fit `width`.
pub fn truncated(painter: &Painter, text: String, width: f32, color: Color32) -> Arc<egui::Galley> {
    let mut line = egui::text::LayoutJob::simple_singleline(text, theme::BODY_TEXT, color);
    line.wrap = egui::text::TextWrapping::truncate_at_width(width);
    painter.layout_job(line)
}

/// Gives a painted thing a name, for screen readers and for its tooltip.
pub fn name_area(ui: &Ui, rect: Rect, id: impl egui::AsIdSalt, name: &str) -> Response {
    let response = ui.interact(rect, ui.make_persistent_id(id), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, name));
    response
}

/// A text field that yields its text once, when the typing ends other than by Esc.
pub fn text_field(ui: &mut Ui, name: &str, text: &str, width: f32) -> (Response, Option<String>) {
    let id = ui.make_persistent_id(name);
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| text.into());
    let response = ui.add(egui::TextEdit::singleline(&mut typed).id(id).desired_width(width)).accessible_name(name);
    if response.gained_focus() {
        select_all(ui, id, &typed);
    }
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    let is_entered = response.lost_focus() && !ui.input(|input| input.key_pressed(Key::Escape));
    (response, (is_entered && typed != text).then_some(typed))
}

pub fn select_all(ui: &Ui, field: egui::Id, text: &str) {
    let mut state = egui::TextEdit::load_state(ui.ctx(), field).unwrap_or_default();
    let [start, end] = [0, text.chars().count()].map(egui::text::CCursor::new);
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(start, end)));
    state.store(ui.ctx(), field);
}

/// `flow_lines` and `dam-break` as "Flow lines" and "Dam break".
pub fn in_words(name: &str) -> String {
    in_sentence(&name.replace(['_', '-'], " "))
}

/// With a capital first letter.
pub fn in_sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A button for each recent file, which opens it.
pub fn recent_files(ui: &mut Ui, session: &Session) -> Vec<Action> {
    let is_clicked = |file: &&PathBuf| {
        ui.add(Button::selectable(false, file_name(file))).on_hover_text(file.display().to_string()).clicked()
    };
    let clicked = session.preferences.recent.iter().filter(is_clicked);
    clicked.map(|file| Action::Close(AfterClose::Open(file.clone()))).collect()
}

pub fn to_pos(point: Point) -> Pos2 {
    pos2(point.x as f32, point.y as f32)
}

pub fn to_point(place: Pos2) -> Point {
    Point::new(place.x.into(), place.y.into())
}

/// Notes whether a menu or a dialog is open as this pass begins. A click then only closes it.
pub fn set_covered(ctx: &Context, is_covered: bool) {
    ctx.data_mut(|data| data.insert_temp(egui::Id::unique(COVERED), is_covered));
}

pub fn is_covered(ctx: &Context) -> bool {
    ctx.data(|data| data.get_temp(egui::Id::unique(COVERED))).unwrap_or(false)
}

pub fn is_pen_down(ctx: &Context) -> bool {
    ctx.input(|input| input.pointer.any_down())
}
