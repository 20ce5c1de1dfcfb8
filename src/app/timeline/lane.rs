//! The lane under the ruler: markers, and the bracket that stretches the selection in time.

use egui::{Align2, CursorIcon, Rect, Sense, Ui, pos2, vec2};

use super::axis::Axis;
use super::retime::Selected;
use crate::app::editor::Editor;
use crate::app::pad::{Pad, dragging};
use crate::app::theme::{self, Icon};
use crate::app::widgets;
use crate::scene::clock::Clock;
use crate::scene::timeline::Marker;

#[derive(Default)]
pub struct Lane {
    pad: Pad,
}

impl Lane {
    pub fn show(&mut self, ui: &mut Ui, area: Rect, editor: &mut Editor, axis: &Axis) {
        let (scene, painter) = (editor.scene(), ui.painter_at(area));
        let extent = Selected::of(editor).extent(&scene);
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
            marker_menu(ui, flag.intersect(area), editor, index, marker);
            flag
        };
        let flags: Vec<Rect> = scene.timeline.markers.iter().enumerate().map(flag).collect();
        axis.paint_playhead(&painter, area.y_range(), editor, Clock::Output);
        self.pad.follow(
            ui,
            area,
            editor,
            |place| axis.units(place),
            |editor, touch| {
                let gripped =
                    grips.and_then(|grips| grips.iter().position(|grip| grip.expand(2.0).contains(touch.screen)));
                if let Some((end, extent)) = gripped.zip(extent) {
                    return Selected::of(editor).stretch(extent[1 - end], extent[end]);
                }
                let index = flags.iter().rposition(|flag| flag.expand(2.0).contains(touch.screen))?;
                dragging(move |editor, touch| {
                    editor.propose("Move a marker", |scene| {
                        let moved = (scene.timeline.markers[index].frame + touch.frames())
                            .clamp(scene.start(), scene.last_frame(Clock::Output));
                        scene.timeline.markers[index].frame = moved;
                    });
                })
            },
        );
    }
}

/// A click on a marker offers to name or remove it.
fn marker_menu(ui: &Ui, flag: Rect, editor: &mut Editor, index: usize, marker: &Marker) {
    let response = ui.interact(flag, ui.make_persistent_id(("marker", index)), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Marker on {}", marker.frame)));
    egui::Popup::menu(&response).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        let (field, name) = widgets::text_field(ui, "Marker name", &marker.name, 140.0);
        if response.clicked() {
            field.request_focus();
        }
        if let Some(name) = name {
            editor.apply("Name a marker", |scene| scene.timeline.markers[index].name = name);
            ui.close();
        }
        if widgets::labelled_button(ui, Icon::Trash, "Remove the marker").clicked() {
            editor.apply("Remove a marker", |scene| scene.timeline.markers.remove(index));
            ui.close();
        }
    });
}
