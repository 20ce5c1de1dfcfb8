//! Pan and zoom.

use egui::{Pos2, Rect, pos2};
use kurbo::{Point, Vec2};

use crate::app::theme;

const ZOOMS: [f64; 2] = [0.01, 64.0];
/// The gap round a fitted canvas, in points: room to start a pool's line outside it.
const MARGIN: f32 = 18.0;

#[derive(Clone, Copy)]
pub struct Camera {
    /// The point of the canvas in the middle of the viewport.
    centre: Point,
    /// Points of the window to a pixel of the canvas.
    pub zoom: f64,
    viewport: Rect,
    /// Until it is moved, it keeps the whole canvas in view.
    is_fitted: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self { centre: Point::ZERO, zoom: 0.5, viewport: Rect::ZERO, is_fitted: true }
    }
}

impl Camera {
    pub fn place(&mut self, viewport: Rect, canvas: kurbo::Rect) {
        self.viewport = viewport;
        if self.is_fitted {
            let room = viewport.shrink(MARGIN).size();
            let zoom = (f64::from(room.x) / canvas.width()).min(f64::from(room.y) / canvas.height());
            (self.centre, self.zoom) = (canvas.center(), zoom.clamp(ZOOMS[0], ZOOMS[1]));
        }
    }

    pub fn fit(&mut self) {
        self.is_fitted = true;
    }

    pub fn pan(&mut self, by: egui::Vec2) {
        self.centre -= Vec2::new(by.x.into(), by.y.into()) / self.zoom;
        self.is_fitted = false;
    }

    pub fn zoom_by(&mut self, factor: f64, about: Option<Pos2>) {
        let about = about.unwrap_or(self.viewport.center());
        let held = self.on_canvas(about);
        self.zoom = (self.zoom * factor).clamp(ZOOMS[0], ZOOMS[1]);
        self.pan(about - self.on_screen(held));
    }

    pub fn on_screen(&self, point: Point) -> Pos2 {
        let arm = (point - self.centre) * self.zoom;
        pos2(arm.x as f32, arm.y as f32) + self.viewport.center().to_vec2()
    }

    pub fn rect_on_screen(&self, rect: kurbo::Rect) -> Rect {
        Rect::from_two_pos(self.on_screen(rect.origin()), self.on_screen(Point::new(rect.x1, rect.y1)))
    }

    pub fn on_canvas(&self, place: Pos2) -> Point {
        let arm = place - self.viewport.center();
        self.centre + Vec2::new(arm.x.into(), arm.y.into()) / self.zoom
    }

    /// The part of the canvas's plane that is in view.
    pub fn visible(&self) -> kurbo::Rect {
        kurbo::Rect::from_points(self.on_canvas(self.viewport.min), self.on_canvas(self.viewport.max))
    }

    /// How near the pen must come to take something, in canvas pixels.
    pub fn grab(&self) -> f64 {
        f64::from(theme::GRAB) / self.zoom
    }
}
