//! The left of the dope sheet: names, with mute, solo and lock, to rename and to drag into order.

use std::collections::HashSet;

use egui::{Align, Align2, Layout, Rect, Sense, Ui, UiBuilder, vec2};

use super::sheet::Row;
use crate::app::kinds;
use crate::app::session::{Action, Change, Session};
use crate::app::viewer::Viewer;
use crate::app::widgets::theme::{self, Icon};
use crate::app::widgets::{self};
use crate::scene::Scene;
use crate::scene::element::{Element, ElementId};
use crate::scene::track::Owner;

pub const SWITCH: f32 = 20.0;

#[derive(Default)]
pub struct Names {
    /// The owners whose keyed values have rows of their own.
    pub unfolded: HashSet<Owner>,
    /// The element whose name is being dragged.
    dragged: Option<ElementId>,
}

pub fn title(scene: &Scene, owner: &Owner, channel: Option<&str>) -> String {
    let label = channel.map(|name| label(scene, owner, name).to_lowercase());
    let owner = match owner {
        Owner::Element(id) => scene.element(id).map_or("", Element::title),
        Owner::Material(index) => &scene.materials[*index].name,
        Owner::World => "world",
        Owner::Reference => "reference",
        Owner::Export => "export",
        Owner::Retime => "timing",
        Owner::Dissolve => "dissolve",
        Owner::Camera => "camera",
    };
    label.map_or(owner.into(), |label| format!("{owner}: {label}"))
}

fn label(scene: &Scene, owner: &Owner, name: &str) -> &'static str {
    scene.channels(owner).iter().find(|channel| channel.spec.name == name).map_or("", |channel| channel.spec.label)
}

impl Names {
    pub fn show(&mut self, ui: &mut Ui, row: &Row, session: &Session, viewer: &Viewer) -> Vec<Action> {
        let area = row.rect.with_max_x(row.rect.left() + theme::TRACK_NAMES - theme::GAP);
        let text_at = area.left_center() + vec2(2.0 * SWITCH, 0.0);
        if let Some(name) = row.channel {
            ui.painter().text(
                text_at + vec2(theme::GAP, 0.0),
                Align2::LEFT_CENTER,
                label(session.scene(), &row.owner, name),
                theme::BODY_TEXT,
                theme::QUIET,
            );
            return Vec::new();
        }
        if row.element.is_some_and(|element| session.is_selected(element)) {
            ui.painter().rect_filled(area.shrink2(vec2(0.0, 1.0)), theme::RADIUS, theme::HOVERED);
        }
        let title = title(session.scene(), &row.owner, None);
        let ui = &mut ui.new_child(
            UiBuilder::new().id_salt(&row.owner).max_rect(area).layout(Layout::left_to_right(Align::Center)),
        );
        ui.spacing_mut().item_spacing.x = 0.0;
        self.fold_button(ui, row, &title);
        let warning = row.element.and_then(|element| viewer.no_effect(element));
        let (icon, color) = match row.element {
            Some(_) if warning.is_some() => (Icon::TriangleAlert, theme::WARNING),
            Some(element) => (kinds::icon(session.scene(), &element.kind), kinds::ui(&element.kind).color()),
            None => (Icon::SlidersHorizontal, theme::QUIET),
        };
        widgets::paint_icon(ui.painter(), area.left_center() + vec2(1.4 * SWITCH, 0.0), icon, 14.0, color);
        let name = Rect::from_x_y_ranges(text_at.x..=area.right() - 3.0 * SWITCH, area.y_range());
        let mut actions = Vec::new();
        if let Some(element) = row.element {
            if session.selection.renaming.as_ref() == Some(&element.id) {
                return rename(ui, element);
            }
            actions.extend(self.respond(ui, name.with_min_x(area.left() + SWITCH), session, element, warning));
            actions.extend(
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| switches(ui, session, element)).inner,
            );
        }
        let text = widgets::truncated(ui.painter(), title, name.width(), theme::TEXT);
        ui.painter().galley(text_at - vec2(0.0, 0.5 * text.size().y), text, theme::TEXT);
        actions
    }

    fn fold_button(&mut self, ui: &mut Ui, row: &Row, title: &str) {
        let is_open = self.unfolded.contains(&row.owner);
        let icon = if is_open { Icon::ChevronDown } else { Icon::ChevronRight };
        if row.keys.is_empty() {
            ui.add_space(SWITCH);
        } else if widgets::icon_button(ui, icon, &format!("Unfold {title}"), false, SWITCH).clicked() {
            _ = self.unfolded.remove(&row.owner) || self.unfolded.insert(row.owner.clone());
        }
    }

    fn respond(
        &mut self,
        ui: &Ui,
        area: Rect,
        session: &Session,
        element: &Element,
        warning: Option<String>,
    ) -> Option<Action> {
        let response = ui.interact(area, ui.make_persistent_id("name"), Sense::click_and_drag());
        response
            .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Row of {}", element.title())));
        let response = response.on_hover_text(warning.as_deref().unwrap_or("Double-click to rename, drag to reorder"));
        if response.double_clicked() && session.is_selected(element) {
            Some(Action::Rename(Some(element.id.clone())))
        } else if response.clicked() && ui.input(|input| input.modifiers.shift || input.modifiers.command) {
            Some(Action::Select(session.selection.elements_after_press(&element.id, true)))
        } else if response.clicked() || response.drag_started() {
            self.dragged = response.drag_started().then(|| element.id.clone());
            Some(Action::select([element.id.clone()]))
        } else {
            None
        }
    }

    /// Moves the element whose name is being dragged to the row under the pointer.
    pub fn reorder(&mut self, ui: &Ui, rows: &[Row]) -> Option<Action> {
        self.dragged.take_if(|_| !widgets::is_pen_down(ui.ctx()));
        let (id, pointer) = (self.dragged.clone()?, ui.ctx().pointer_latest_pos()?);
        let others =
            rows.iter().filter(|row| row.channel.is_none() && row.element.is_some_and(|element| element.id != id));
        let index = others.filter(|row| row.rect.center().y < pointer.y).count();
        Some(Action::propose("Reorder", move |scene| scene.reorder(&id, index)))
    }
}

fn rename(ui: &mut Ui, element: &Element) -> Vec<Action> {
    ui.add_space(SWITCH - 4.0);
    let (field, name) = widgets::text_field(ui, "New name", element.title(), ui.available_width() - theme::GAP);
    let renamed = name.map(|name| Change::of_element("Rename", &element.id, |element| element.common.name = name));
    let mut actions = Vec::from_iter(renamed.map(Action::Edit));
    if field.lost_focus() {
        actions.push(Action::Rename(None));
    } else if !field.has_focus() {
        field.request_focus();
        widgets::select_all(ui, field.id, element.title());
    }
    actions
}

fn switches(ui: &mut Ui, session: &Session, element: &Element) -> Vec<Action> {
    let (id, common) = (&element.id, &element.common);
    let mut switch = |icon, verb: &str, help: &str, on| {
        widgets::icon_button(ui, icon, &format!("{verb} {}", element.title()), on, SWITCH)
            .on_hover_text(format!("{verb}: {help}"))
            .clicked()
    };
    let mut actions = Vec::new();
    let padlock = if common.locked { Icon::Lock } else { Icon::LockOpen };
    if switch(padlock, "Lock", "keep it safe from the tools", common.locked) {
        actions.push(Action::Edit(Change::of_element("Lock", id, |element| element.common.locked ^= true)));
    }
    if switch(Icon::Focus, "Solo", "preview only what is solo", session.preview.solo.contains(id)) {
        actions.push(Action::SetSolo(&session.preview.solo ^ &[id.clone()].into()));
    }
    if switch(if common.muted { Icon::EyeOff } else { Icon::Eye }, "Mute", "leave it out of the shot", common.muted) {
        actions.push(Action::Edit(Change::of_element("Mute", id, |element| element.common.muted ^= true)));
    }
    actions
}
