//! The canvas: the picture, what is drawn over it, and the pen's work on it.

pub mod breadcrumb;
mod guides;
pub mod notices;
mod outlines;
mod picture;

use egui::{CursorIcon, Key, PointerButton, Pos2, Rect, Response, Sense, TextureHandle, Ui};

use super::gesture::{GestureArea, Press, Touch};
use super::session::viewport::Viewport;
use super::session::{Action, Session};
use super::tool_ui::Cursor;
use super::tools;
use super::viewer::Viewer;
use super::widgets::overlay::Overlay;
use super::widgets::{self, theme};

/// Wheel travel, in points, that doubles the zoom.
const WHEEL_PER_DOUBLING: f32 = 180.0;

#[derive(Default)]
pub struct Canvas {
    gestures: GestureArea,
    /// Where the pen hovers, unless it is about to pan.
    pen: Option<Pos2>,
}

impl Canvas {
    /// Pans, zooms and follows the pen, within `whole`.
    pub fn read_input(&mut self, ui: &mut Ui, whole: Rect, session: &Session) -> Vec<Action> {
        // The rim belongs to the panels' resize handles.
        let area = whole.shrink(ui.style().interaction.resize_grab_radius_side + 1.0);
        let response = ui.allocate_rect(area, Sense::drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Drawing area"));
        let on_screen = kurbo::Rect::from_points(widgets::to_point(whole.min), widgets::to_point(whole.max));
        let viewport = session.viewport.onto(session.setting(0).outer_from_effect);
        let viewport = navigated(ui, &response, viewport.placed(on_screen, session.shot_canvas().bounds()));

        let (tool, is_panning) = (tools::in_hand(session), ui.input(|input| input.key_down(Key::Space)));
        self.pen = response.hover_pos().filter(|_| !is_panning);
        response.on_hover_cursor(match tool.cursor {
            _ if is_panning => CursorIcon::Grab,
            Cursor::Arrow => CursorIcon::Default,
            Cursor::Crosshair | Cursor::Brush => CursorIcon::Crosshair,
        });
        let start = |touch| match is_panning {
            true => Some(pan(touch)),
            false => guides::grab(session, touch).or_else(|| (tool.start)(session, touch)),
        };
        let units = |place| viewport.canvas_from_screen() * widgets::to_point(place);
        let mut actions = Vec::from_iter((viewport != session.viewport).then_some(Action::SetViewport(viewport)));
        actions.extend(self.gestures.follow(ui, area, session, units, start));
        actions
    }

    /// `backdrop` is the shot round the effect that is open.
    pub fn paint(&self, ui: &Ui, whole: Rect, session: &Session, viewer: &Viewer, backdrop: Option<&TextureHandle>) {
        let overlay = &Overlay { painter: ui.painter_at(whole), viewport: session.viewport };
        picture::paint_ground(overlay, session, viewer, backdrop);
        picture::paint(overlay, session, viewer);
        outlines::paint(overlay, session, viewer, self.gestures.is_active());
        tools::framing::paint_shade(overlay, session);
        let (tool, canvas_from_screen) = (tools::in_hand(session), session.viewport.canvas_from_screen());
        (tool.paint)(overlay, session, viewer, self.pen.map(|pen| canvas_from_screen * widgets::to_point(pen)));
        if let Some(pen) = self.pen.filter(|_| tool.cursor == Cursor::Brush) {
            let radius = 0.5 * session.tool_settings.size * session.viewport.zoom;
            overlay.painter.circle_stroke(pen, radius as f32, (1.0, theme::QUIET));
        }
        guides::paint(overlay, session);
        self.gestures.paint(&overlay.painter);
        picture::paint_status(&overlay.painter, session, viewer);
    }
}

fn pan(touch: Touch) -> Press {
    let mut last = widgets::to_point(touch.screen);
    Press::drag(move |session, touch| {
        let now = widgets::to_point(touch.screen);
        Action::SetViewport(session.viewport.panned(now - std::mem::replace(&mut last, now)))
    })
}

/// The wheel and a pinch zoom; the other mouse buttons and sideways scrolling pan.
fn navigated(ui: &Ui, response: &Response, mut viewport: Viewport) -> Viewport {
    if response.dragged_by(PointerButton::Middle) || response.dragged_by(PointerButton::Secondary) {
        viewport = viewport.panned(widgets::to_point(response.drag_delta().to_pos2()).to_vec2());
    }
    let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta(), input.zoom_delta()));
    if response.hovered() && (scroll != egui::Vec2::ZERO || pinch != 1.0) {
        let (factor, about) = (pinch * (scroll.y / WHEEL_PER_DOUBLING).exp2(), response.hover_pos());
        viewport = viewport.panned((scroll.x.into(), 0.0).into()).zoomed(factor.into(), about.map(widgets::to_point));
    }
    viewport
}
