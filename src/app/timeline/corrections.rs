//! The dope sheet's rows of corrections. Each has a diamond on its frame, and a hill that shows how it eases.

use egui::{Align2, CursorIcon, Mesh, Painter, Rect, Sense, Ui, UiBuilder, pos2, vec2};

use super::axis::Axis;
use super::names::SWITCH;
use super::sheet::REACH;
use crate::app::gesture::{Press, Touch};
use crate::app::session::corrections::CorrectionId;
use crate::app::session::{Action, Session};
use crate::app::tools::correcting;
use crate::app::viewer::Viewer;
use crate::app::widgets;
use crate::app::widgets::theme::{self, Icon};
use crate::scene::clock::Clock;
use crate::scene::notes::correction::Correction;
use crate::scene::{Frame, Scene};

/// The straight pieces of each side of a hill.
const SLOPE_PIECES: u16 = 12;
/// A hill's ends are this fraction of its height, so that they can be seen.
const LOWEST: f32 = 0.18;

pub struct CorrectionRow {
    id: CorrectionId,
    correction: Correction,
    /// The part of its span that is in the shot, so that both ends can be reached.
    span: [Frame; 2],
    /// With its name.
    pub rect: Rect,
}

pub fn lay_out(ui: &mut Ui, scene: &Scene) -> Vec<CorrectionRow> {
    let row = |(id, correction): (CorrectionId, &Correction)| {
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), Sense::hover());
        let ([first, last], frame) = (correction.span(), correction.frame);
        let span = [first.max(scene.start().min(frame)), last.min(scene.canvas.frames.max(frame))];
        CorrectionRow { id, correction: correction.clone(), span, rect }
    };
    CorrectionId::all(scene).zip(scene.notes.corrections()).map(row).collect()
}

impl CorrectionRow {
    pub fn is_selected(&self, session: &Session) -> bool {
        session.selection.correction == Some(self.id)
    }

    fn bar(&self, axis: &Axis) -> Rect {
        Rect::from_x_y_ranges(axis.cells(self.span), self.rect.y_range().shrink(3.0))
    }

    pub fn show(&self, ui: &mut Ui, frames: Rect, session: &Session, viewer: &Viewer, axis: &Axis) -> Option<Action> {
        let (painter, title) = (ui.painter_at(frames), self.id.title(session.scene()));
        let is_stale = viewer.is_correction_stale(self.id);
        let color = if is_stale { theme::WARNING } else { theme::CORRECTION };
        let opacity = match self.is_selected(session) {
            _ if self.correction.muted => 0.15,
            true => 0.8,
            false => 0.45,
        };
        let bar = self.bar(axis);
        self.paint_hill(&painter, bar, axis, color.gamma_multiply(opacity));
        let centre = pos2(axis.x(self.correction.frame.into()), bar.center().y);
        let fill = if self.is_selected(session) { theme::BRIGHT } else { color };
        widgets::paint_diamond(&painter, centre, fill, theme::WELL);
        let grips = [("Ease in", bar.left()), ("Ease out", bar.right()), ("Frame", centre.x)];
        for (name, x) in grips {
            let grip = Rect::from_center_size(pos2(x, centre.y), vec2(REACH, bar.height())).intersect(frames);
            let name = format!("{name} of {title}");
            widgets::name_area(ui, grip, &name, &name)
                .on_hover_cursor(CursorIcon::ResizeHorizontal)
                .on_hover_text(name);
        }
        axis.paint_playhead(&painter, self.rect.y_range(), session, Clock::Take);
        self.show_name(ui, session, &title, is_stale)
    }

    fn paint_hill(&self, painter: &Painter, bar: Rect, axis: &Axis, color: egui::Color32) {
        let (mut mesh, peak) = (Mesh::default(), axis.x(self.correction.frame.into()));
        let acting = Correction { muted: false, ..self.correction.clone() };
        for step in 0..=2 * SLOPE_PIECES {
            let (end, part) = if step < SLOPE_PIECES {
                (bar.left(), SLOPE_PIECES - step)
            } else {
                (bar.right(), step - SLOPE_PIECES)
            };
            let x = egui::lerp(peak..=end, f32::from(part) / f32::from(SLOPE_PIECES));
            let height = egui::lerp(LOWEST..=1.0, acting.weight(axis.time(x)) as f32) * bar.height();
            [bar.bottom(), bar.bottom() - height].into_iter().for_each(|y| mesh.colored_vertex(pos2(x, y), color));
        }
        (0..4 * u32::from(SLOPE_PIECES)).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
        // A mesh has a jagged edge.
        let top = mesh.vertices.iter().skip(1).step_by(2).map(|vertex| vertex.pos).collect();
        painter.add(mesh);
        painter.line(top, (1.0, color));
    }

    fn show_name(&self, ui: &mut Ui, session: &Session, title: &str, is_stale: bool) -> Option<Action> {
        let (area, scene) = (self.rect.with_max_x(self.rect.left() + theme::TRACK_NAMES - theme::GAP), session.scene());
        if self.is_selected(session) {
            ui.painter().rect_filled(area.shrink2(vec2(0.0, 1.0)), theme::RADIUS, theme::HOVERED);
        }
        let (icon, color, text) = match is_stale {
            true => (Icon::TriangleAlert, theme::WARNING, format!("{title}: stale")),
            false => (correcting::tool_of(self.id, scene).icon, theme::CORRECTION, title.into()),
        };
        widgets::paint_icon(ui.painter(), area.left_center() + vec2(1.4 * SWITCH, 0.0), icon, 14.0, color);
        let name = area.with_max_x(area.right() - 2.0 * SWITCH);
        let text_at = area.left_center() + vec2(2.0 * SWITCH, 0.0);
        ui.painter_at(name).text(text_at, Align2::LEFT_CENTER, text, theme::BODY_TEXT, theme::TEXT);

        let layout = egui::Layout::right_to_left(egui::Align::Center);
        let ui = &mut ui.new_child(UiBuilder::new().id_salt(self.id).max_rect(area).layout(layout));
        ui.spacing_mut().item_spacing.x = 0.0;
        let row = ui.interact(name, ui.make_persistent_id("name"), Sense::click());
        row.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Row of {title}")));
        let stale = self.id.stale_notice(scene).filter(|_| is_stale).map(|text| widgets::in_sentence(&text) + ".");
        let row = row.on_hover_text(stale.as_deref().unwrap_or("Click to select it and go to its frame"));
        let mut button = |icon, verb: &str, on| {
            widgets::icon_button(ui, icon, &format!("{verb} {title}"), on, SWITCH).on_hover_text(verb).clicked()
        };
        let (is_deleted, muted) = (button(Icon::Trash, "Delete", false), self.correction.muted);
        let is_muted = button(if muted { Icon::EyeOff } else { Icon::Eye }, "Mute", muted);
        let go_to = row.clicked().then(|| correcting::go_to(self.id, session));
        is_deleted.then(|| self.id.delete()).or(is_muted.then(|| self.id.mute())).or(go_to)
    }

    /// What a press on its bar begins: a drag of either ease, or of the whole to another frame.
    pub fn press(&self, touch: Touch, viewer: &Viewer, axis: &Axis) -> Option<Press> {
        let (id, bar, frame) = (self.id, self.bar(axis), self.correction.frame);
        let [before, after] = [frame - self.span[0], self.span[1] - frame];
        if !self.rect.y_range().contains(touch.screen.y) || !bar.x_range().expand(REACH).contains(touch.screen.x) {
            return None;
        }
        let gap = |x: f32| (x - touch.screen.x).abs();
        let is_on = |end: f32| gap(end) <= REACH && gap(end) < gap(axis.x(frame.into()));
        let ease = |frames: Frame| frames.clamp(0, Correction::LONGEST_EASE);
        let drag = if is_on(bar.left()) {
            Press::drag(move |_, touch| {
                Action::Propose(id.change("Ease in", move |it| it.before = ease(before - touch.frames())))
            })
        } else if is_on(bar.right()) {
            Press::drag(move |_, touch| {
                Action::Propose(id.change("Ease out", move |it| it.after = ease(after + touch.frames())))
            })
        } else {
            let take = std::rc::Rc::new(viewer.records_simulated());
            Press::drag(move |session, touch| {
                let (take, scene) = (take.clone(), session.settled());
                let frame = (frame + touch.frames()).clamp(scene.start(), scene.canvas.frames);
                Action::propose("Move a correction", move |scene| id.move_to(scene, frame, &take))
            })
        };
        Some(drag.after(Action::SelectCorrection(id)))
    }
}
