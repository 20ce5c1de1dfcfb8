//! The canvas's pan and zoom. Places on the screen are in points.

use kurbo::{Affine, Point, Rect, Vec2};

/// How near the pen must come to a handle or a line to take it, in points.
pub const GRAB: f64 = 8.0;
const ZOOMS: [f64; 2] = [0.01, 64.0];
/// The gap round a fitted canvas, in points: room to start a pool's line outside it.
const MARGIN: f64 = 18.0;

#[derive(Clone, Copy, PartialEq)]
pub struct Viewport {
    /// The point of the shot's canvas in the middle of the area.
    centre: Point,
    /// Points of the screen to a pixel of the canvas.
    pub zoom: f64,
    /// The same for the shot's canvas.
    shot_zoom: f64,
    /// While an effect is open, the canvas is that effect's, which may be turned or mirrored. The shot stays put.
    shot_from_canvas: Affine,
    /// On the screen.
    area: Rect,
    /// Until it is moved, it keeps the whole canvas in view.
    is_fitted: bool,
}

impl Default for Viewport {
    fn default() -> Self {
        Self {
            centre: Point::ZERO,
            zoom: 0.5,
            shot_zoom: 0.5,
            shot_from_canvas: Affine::IDENTITY,
            area: Rect::ZERO,
            is_fitted: true,
        }
    }
}

impl Viewport {
    /// `canvas` is the shot's.
    pub fn placed(self, area: Rect, canvas: Rect) -> Self {
        if !self.is_fitted {
            return Self { area, ..self };
        }
        let room = area.inset(-MARGIN).size();
        let zoom = (room.width / canvas.width()).min(room.height / canvas.height());
        Self { centre: canvas.center(), area, ..self.with_shot_zoom(zoom.clamp(ZOOMS[0], ZOOMS[1])) }
    }

    fn with_shot_zoom(self, shot_zoom: f64) -> Self {
        Self { shot_zoom, zoom: shot_zoom * self.shot_from_canvas.determinant().abs().sqrt(), ..self }
    }

    /// The same view of the shot, onto a canvas that lies in it like this.
    pub fn onto(self, shot_from_canvas: Affine) -> Self {
        Self { shot_from_canvas, ..self }.with_shot_zoom(self.shot_zoom)
    }

    pub fn of_shot(self) -> Self {
        self.onto(Affine::IDENTITY)
    }

    pub fn fitted(self) -> Self {
        Self { is_fitted: true, ..self }
    }

    pub fn panned(self, by: Vec2) -> Self {
        Self { centre: self.centre - by / self.shot_zoom, is_fitted: false, ..self }
    }

    /// About a place on the screen, or else the middle.
    pub fn zoomed(self, factor: f64, about: Option<Point>) -> Self {
        let about = about.unwrap_or(self.area.center());
        let zoomed = self.with_shot_zoom((self.shot_zoom * factor).clamp(ZOOMS[0], ZOOMS[1]));
        zoomed.panned(about - zoomed.screen_from_canvas() * self.canvas_from_screen() * about)
    }

    pub fn screen_from_canvas(&self) -> Affine {
        let centred = self.shot_from_canvas.then_translate(-self.centre.to_vec2());
        centred.then_scale(self.shot_zoom).then_translate(self.area.center().to_vec2())
    }

    pub fn canvas_from_screen(&self) -> Affine {
        self.screen_from_canvas().inverse()
    }

    /// The point of the canvas at a place on the screen, if that is in the area.
    pub fn under(&self, place: Point) -> Option<Point> {
        self.area.contains(place).then(|| self.canvas_from_screen() * place)
    }

    /// The part of the canvas's plane that is in view.
    pub fn visible(&self) -> Rect {
        self.canvas_from_screen().transform_rect_bbox(self.area)
    }

    /// How near the pen must come to take something, in canvas pixels.
    pub fn grab(&self) -> f64 {
        GRAB / self.zoom
    }
}
