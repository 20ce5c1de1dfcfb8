//! Where each frame lies across the timeline.

use egui::{Painter, Pos2, Rangef, Rect, Ui};
use kurbo::Point;

use super::clocks;
use crate::app::session::Session;
use crate::app::widgets::theme;
use crate::scene::clock::Clock;
use crate::scene::{Frame, Scene};

/// Left to itself, the ruler shows as much of the shot as it can at this many points a frame.
const NARROWEST_FRAME: f64 = 5.0;
/// The least room for a frame's number, in points.
pub const NUMBER_GAP: f32 = 36.0;
const FEWEST_FRAMES: f64 = 8.0;

/// A frame's number lies in the middle of its cell.
#[derive(Clone, Copy)]
pub struct Axis {
    across: Rangef,
    /// The time at the left end.
    left: f64,
    frames: f64,
    is_zoomed: bool,
    /// The playhead's frame when it was last brought into view.
    followed: Frame,
}

impl Default for Axis {
    fn default() -> Self {
        Self { across: Rangef::new(0.0, 1.0), left: 0.5, frames: 1.0, is_zoomed: false, followed: 1 }
    }
}

impl Axis {
    /// The whole shot with its pre-roll, on whichever clock it is longer.
    pub fn whole(across: Rangef, scene: &Scene) -> Self {
        let frames = f64::from(scene.canvas.frames.max(scene.last_frame(Clock::Output)) - scene.start() + 1);
        Self { across, left: f64::from(scene.start()) - 0.5, frames, ..Self::default() }
    }

    /// Ctrl and the wheel zoom, sideways scrolling pans, and the playhead is kept in view as it moves.
    pub fn follow(&mut self, ui: &Ui, area: Rect, session: &Session) {
        let whole = Self::whole(area.x_range().shrink(theme::GAP), session.settled());
        self.across = whole.across;
        if let Some(pointer) = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(area)) {
            let (pinch, scroll) = ui.input(|input| (f64::from(input.zoom_delta()), input.smooth_scroll_delta().x));
            let held = self.time(pointer.x - scroll);
            self.frames = (self.frames / pinch).max(FEWEST_FRAMES).min(whole.frames);
            self.left += held - self.time(pointer.x);
            self.is_zoomed |= pinch != 1.0;
        }
        let fitting = (f64::from(self.across.span()) / NARROWEST_FRAME).max(FEWEST_FRAMES);
        self.frames = whole.frames.min(if self.is_zoomed { self.frames } else { fitting });
        let frame = session.transport.position();
        if std::mem::replace(&mut self.followed, frame) != frame {
            self.left = self.left.max(f64::from(frame) + 0.5 - self.frames).min(f64::from(frame) - 0.5);
        }
        self.left = self.left.min(whole.left + whole.frames - self.frames).max(whole.left);
    }

    pub fn x(&self, time: f64) -> f32 {
        self.across.min + ((time - self.left) / self.frames) as f32 * self.across.span()
    }

    pub fn time(&self, x: f32) -> f64 {
        self.left + f64::from((x - self.across.min) / self.across.span()) * self.frames
    }

    /// For a gesture area: time across, and the screen's own units down.
    pub fn units(&self, place: Pos2) -> Point {
        Point::new(self.time(place.x), place.y.into())
    }

    /// The cells of these frames and all between.
    pub fn cells(&self, [first, last]: [Frame; 2]) -> Rangef {
        Rangef::new(self.x(f64::from(first) - 0.5), self.x(f64::from(last) + 0.5))
    }

    pub fn visible(&self) -> [Frame; 2] {
        [(self.left + 0.5).round() as Frame, (self.left + self.frames - 0.5).round() as Frame]
    }

    /// The frames that get a number, at least `gap` points apart.
    pub fn numbered(&self, gap: f32) -> impl Iterator<Item = Frame> + use<> {
        let mut steps = (0..6).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i32.pow(power)));
        let step = steps.find(|&step| self.cells([1, step]).span() >= gap).unwrap_or(Frame::MAX);
        let [first, last] = self.visible();
        (first.div_euclid(step)..=last.div_euclid(step))
            .map(move |count| count * step)
            .filter(move |&frame| frame >= first)
    }

    pub fn paint_playhead(&self, painter: &Painter, down: Rangef, session: &Session, clock: Clock) {
        let clock = if session.scene().notes.retime.is_some() { clock } else { Clock::Output };
        painter.vline(self.x(clocks::reading(session, clock)), down, (1.5, clocks::color(clock)));
    }

    /// The ground of a pane: lines at the numbered frames, and shade outside what plays on `clock`.
    pub fn paint_ground(&self, painter: &Painter, area: Rect, scene: &Scene, clock: Clock) {
        let (range, span) = (scene.play_range(), scene.take_span(scene.play_range()));
        let played = if clock == Clock::Output { range } else { [*span.start(), *span.end()] };
        painter.rect_filled(area, 0, theme::PANEL);
        painter.rect_filled(Rect::from_x_y_ranges(self.cells(played), area.y_range()), 0, theme::WELL);
        for frame in self.numbered(NUMBER_GAP) {
            painter.vline(self.x(frame.into()), area.y_range(), (1.0, theme::RULE));
        }
    }
}
