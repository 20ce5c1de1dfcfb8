//! The lane under the ruler: markers, and the bracket that stretches the selection in time.

use egui::{Align2, CursorIcon, Rect, Sense, Ui, pos2, vec2};

use super::axis::Axis;
use super::retime::Selected;
use crate::app::gesture::{GestureArea, Press, Touch};
use crate::app::session::{Action, Session};
use crate::app::widgets;
use crate::app::widgets::theme::{self, Icon};
use crate::scene::clock::Clock;
use crate::scene::timeline::Marker;

#[derive(Default)]
pub struct Lane {
    gestures: GestureArea,
}

impl Lane {
    pub fn show(&mut self, ui: &mut Ui, area: Rect, session: &Session, axis: &Axis) -> Vec<Action> {
        let mut actions = Vec::new();
        let (scene, painter) = (session.scene(), ui.painter_at(area));
        let extent = Selected::of(scene, &session.selection).extent(scene);
        let foot = area.bottom() - 4.0;
        let grips = extent
            .map(|ends| ends.map(|frame| Rect::from_center_size(pos2(axis.x(frame.into()), foot), vec2(8.0, 8.0))));
        if let Some(grips) = grips {
            painter.line_segment(grips.map(|grip| grip.center()), (2.0, theme::QUIET));
            for (grip, name) in grips.into_iter().zip(["Stretch the selection's start", "Stretch the selection's end"])
            {
                painter.rect_filled(grip, 2, theme::BRIGHT);
                widgets::name_area(ui, grip, name, name)
                    .on_hover_cursor(CursorIcon::ResizeHorizontal)
                    .on_hover_text(name);
            }
        }
        let flag = |(index, marker): (usize, &Marker)| {
            let top = pos2(axis.x(marker.frame.into()), area.top());
            let text = if marker.name.is_empty() { marker.frame.to_string() } else { marker.name.clone() };
            painter.vline(top.x, area.y_range(), (1.5, theme::MARKER));
            let flag = widgets::paint_tag(&painter, top + vec2(1.0, 0.0), Align2::LEFT_TOP, &text, theme::MARKER);
            actions.extend(marker_menu(ui, flag.intersect(area), index, marker));
            flag
        };
        let flags: Vec<Rect> = scene.timeline.markers.iter().enumerate().map(flag).collect();
        axis.paint_playhead(&painter, area.y_range(), session, Clock::Output);
        let start = |touch: Touch| {
            let is_touched = |rect: &Rect| rect.expand(2.0).contains(touch.screen);
            if let Some((end, extent)) = grips.and_then(|grips| grips.iter().position(is_touched)).zip(extent) {
                return Some(Selected::of(scene, &session.selection).stretch(extent[1 - end], extent[end]));
            }
            flags.iter().rposition(is_touched).map(drag_marker)
        };
        actions.extend(self.gestures.follow(ui, area, session, |place| axis.units(place), start));
        actions
    }
}

fn drag_marker(index: usize) -> Press {
    Press::drag(move |_, touch| {
        Action::propose("Move a marker", move |scene| {
            let (first, last) = (scene.start(), scene.last_frame(Clock::Output));
            if let Some(marker) = scene.timeline.markers.get_mut(index) {
                marker.frame = (marker.frame + touch.frames()).clamp(first, last);
            }
        })
    })
}

/// A click on a marker offers to name or remove it.
fn marker_menu(ui: &Ui, flag: Rect, index: usize, marker: &Marker) -> Option<Action> {
    let response = ui.interact(flag, ui.make_persistent_id(("marker", index)), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Marker on {}", marker.frame)));
    let menu = egui::Popup::menu(&response).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    let shown = menu.show(|ui| {
        let (field, name) = widgets::text_field(ui, "Marker name", &marker.name, 140.0);
        if response.clicked() {
            field.request_focus();
        }
        let action = if widgets::labelled_button(ui, Icon::Trash, "Remove the marker").clicked() {
            Action::edit("Remove a marker", move |scene| _ = scene.timeline.markers.remove(index))
        } else {
            let name = name?;
            Action::edit("Name a marker", move |scene| scene.timeline.markers[index].name = name)
        };
        ui.close();
        Some(action)
    });
    shown?.inner
}
