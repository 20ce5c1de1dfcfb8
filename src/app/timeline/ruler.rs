//! The two levels of time: an overview of the whole shot, and a ruler of single frames.

use egui::{Align2, CursorIcon, Painter, Rangef, Rect, Sense, Ui, pos2, vec2};

use super::axis::{Axis, NUMBER_GAP};
use super::clocks;
use crate::app::gesture::{GestureArea, Press, Touch};
use crate::app::session::{Action, Session};
use crate::app::viewer::Viewer;
use crate::app::widgets::{self, theme};
use crate::scene::clock::Clock;
use crate::scene::keys::rounded;
use crate::scene::{Frame, Scene};

const SIMULATED_HEIGHT: f32 = 3.0;

#[derive(Default)]
pub struct Rulers {
    overview: GestureArea,
    output: GestureArea,
    take: GestureArea,
}

impl Rulers {
    /// The shot from end to end, with the play range's ends to drag and a frame round what the ruler shows.
    pub fn show_overview(&mut self, ui: &mut Ui, session: &Session, viewer: &Viewer, ruler: &Axis) -> Vec<Action> {
        let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), Sense::hover());
        let (area, scene) = (area.shrink2(vec2(0.0, 3.0)), session.scene());
        let axis = Axis::whole(area.x_range().shrink(theme::GAP), scene);
        let played = axis.cells(scene.play_range());
        let grips = [played.min, played.max]
            .map(|x| Rect::from_center_size(pos2(x, area.center().y), vec2(theme::GAP, area.height())));
        widgets::name_area(ui, area, "overview", "Overview of the shot");
        let start = |touch: Touch| {
            let gripped = grips.iter().position(|grip| grip.expand(2.0).contains(touch.screen));
            Some(gripped.map_or_else(|| scrub(touch, Clock::Output), drag_play_range))
        };
        let actions = self.overview.follow(ui, area, session, |place| axis.units(place), start);

        let painter = ui.painter_at(area);
        painter.rect_filled(area, theme::RADIUS, theme::WELL);
        painter.rect_filled(Rect::from_x_y_ranges(played, area.y_range()), 0, theme::RAISED);
        let preroll = Rect::from_x_y_ranges(axis.cells([scene.start(), 0]), area.y_range());
        if preroll.width() > 2.0 * NUMBER_GAP {
            painter.text(preroll.center_top(), Align2::CENTER_TOP, "Pre-roll", theme::SMALL_TEXT, theme::QUIET);
        }
        if scene.notes.retime.is_none() {
            paint_simulated(&painter, area, &axis, viewer, scene);
        }
        if ruler.visible() != axis.visible() {
            let window = Rect::from_x_y_ranges(axis.cells(ruler.visible()), area.y_range());
            painter.rect_stroke(window, 2, (1.0, theme::QUIET), egui::StrokeKind::Inside);
        }
        for marker in &scene.timeline.markers {
            painter.vline(axis.x(marker.frame.into()), area.y_range(), (1.0, theme::MARKER));
        }
        for (grip, name) in grips.into_iter().zip(["Start of the play range", "End of the play range"]) {
            painter.rect_filled(grip, 2, theme::QUIET);
            widgets::name_area(ui, grip, name, name).on_hover_cursor(CursorIcon::ResizeHorizontal).on_hover_text(name);
        }
        painter.vline(axis.x(session.transport.output.into()), area.y_range(), (2.0, theme::ACCENT));
        actions
    }

    pub fn show_ruler(
        &mut self,
        ui: &Ui,
        area: Rect,
        session: &Session,
        viewer: &Viewer,
        axis: &Axis,
        clock: Clock,
    ) -> Vec<Action> {
        let (gestures, name) =
            if clock == Clock::Output { (&mut self.output, "Ruler") } else { (&mut self.take, "The take's ruler") };
        widgets::name_area(ui, area, name, name);
        let actions = gestures.follow(ui, area, session, |place| axis.units(place), |touch| Some(scrub(touch, clock)));
        let (painter, scene) = (ui.painter_at(area), session.scene());
        let (now, color, last) = (clocks::reading(session, clock), clocks::color(clock), scene.last_frame(clock));
        let numbered = |gap: f32| axis.numbered(gap).take_while(move |&frame| frame <= last);
        let ticks = Rangef::new(area.bottom() - 7.0, area.bottom());
        numbered(4.0).for_each(|frame| _ = painter.vline(axis.x(frame.into()), ticks, (1.0, theme::HOVERED)));
        let middle = |time: f64| pos2(axis.x(time), area.top() + 8.0);
        let is_clear = |&frame: &Frame| middle(frame.into()).distance(middle(now)) > 0.7 * NUMBER_GAP;
        for frame in numbered(NUMBER_GAP).filter(is_clear) {
            painter.text(middle(frame.into()), Align2::CENTER_CENTER, frame, theme::SMALL_TEXT, theme::QUIET);
        }
        if clock == Clock::Take || scene.notes.retime.is_none() {
            paint_simulated(&painter, area, axis, viewer, scene);
        }
        let number = painter.layout_no_wrap(rounded(now).to_string(), theme::SMALL_TEXT, theme::WELL);
        let flag = Rect::from_center_size(middle(now), number.size() + vec2(10.0, 3.0));
        painter.vline(flag.center().x, area.y_range(), (1.5, color));
        painter.rect_filled(flag, theme::RADIUS, color);
        painter.galley(flag.center() - 0.5 * number.size(), number, theme::WELL);
        actions
    }
}

fn paint_simulated(painter: &Painter, area: Rect, axis: &Axis, viewer: &Viewer, scene: &Scene) {
    for run in viewer.simulated() {
        let strip = Rect::from_x_y_ranges(axis.cells(run), area.bottom() - SIMULATED_HEIGHT..=area.bottom());
        painter.rect_filled(strip, 0, theme::SIMULATED);
    }
    if let Some(frozen) = &scene.frozen {
        let cells = axis.cells([scene.start(), frozen.through]);
        painter.rect_filled(Rect::from_x_y_ranges(cells, area.y_range()), 0, theme::FROZEN.gamma_multiply(0.14));
        painter.vline(cells.max, area.y_range(), (1.5, theme::FROZEN));
    }
}

fn scrub(touch: Touch, clock: Clock) -> Press {
    let stop = |touch: Touch| Action::StopOn(touch.at.x.round() as Frame);
    Press::drag(move |_, touch| stop(touch)).after([Action::SetClock(clock), stop(touch)])
}

fn drag_play_range(end: usize) -> Press {
    Press::drag(move |_, touch| {
        Action::propose("Play range", move |scene| {
            let ([first, last], frames) = (scene.play_range(), scene.last_frame(Clock::Output));
            let range = match end {
                0 => [(first + touch.frames()).clamp(1, last), last],
                _ => [first, (last + touch.frames()).clamp(first, frames)],
            };
            scene.timeline.play = (range != [1, frames]).then_some(range);
        })
    })
}
