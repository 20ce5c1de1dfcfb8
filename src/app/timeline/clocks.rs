//! A retimed scene's two clocks: their names and readings, and the strip that joins the output's frames to the take's.

use egui::{Align, Color32, Layout, Rect, RichText, Shape, Stroke, Ui, pos2, vec2};

use super::axis::Axis;
use crate::app::session::{Action, Session};
use crate::app::widgets::{self, theme};
use crate::scene::clock::Clock;
use crate::scene::keys::rounded;

/// Drawings nearer together than this, in points, are not all joined to the take.
const LEAST_GAP: f32 = 4.0;

pub fn color(clock: Clock) -> Color32 {
    if clock == Clock::Output { theme::ACCENT } else { theme::SIMULATED }
}

/// Where the playhead is on `clock`. On the take's, it may be between frames.
pub fn reading(session: &Session, clock: Clock) -> f64 {
    match clock {
        Clock::Output => session.transport.output.into(),
        Clock::Take => session.time_shown(),
    }
}

/// A button beside a clock's ruler, lit while the playhead runs on that clock.
pub fn name(ui: &mut Ui, session: &Session, clock: Clock) -> Option<Action> {
    let (name, help) = match clock {
        Clock::Output => ("Output", "What is exported. The camera, the reference and markers are on this clock."),
        Clock::Take => ("Take", "What is simulated. Elements, looks and the dissolve are on this clock."),
    };
    let (now, last) = (rounded(reading(session, clock)), session.scene().last_frame(clock));
    let button = egui::Button::selectable(session.transport.clock == clock, RichText::new(name).color(theme::BRIGHT));
    let shown =
        ui.allocate_ui_with_layout(vec2(theme::TRACK_NAMES, theme::ROW), Layout::left_to_right(Align::Center), |ui| {
            let button = ui.add_sized([theme::NUMBER_WIDTH, theme::ROW], button);
            ui.colored_label(color(clock), format!("frame {now} of {last}"));
            button.accessible_name(format!("{name} clock")).on_hover_text(help).clicked()
        });
    shown.inner.then_some(Action::SetClock(clock))
}

/// Each drawing as a wedge, from the frames that show it down to the moment of the take that it is of.
pub fn join(ui: &Ui, area: Rect, session: &Session, axis: &Axis) {
    widgets::name_area(ui, area, "retiming", "Retiming");
    let (scene, painter, [first, last]) = (session.scene(), ui.painter_at(area), axis.visible());
    let frames =
        (first.max(1)..=last.min(scene.last_frame(Clock::Output))).map(|frame| (frame, scene.take_time(frame)));
    let mut reached = f32::MIN;
    for run in frames.collect::<Vec<_>>().chunk_by(|one, other| one.1 == other.1) {
        let ([(from, time), (to, _)], top) = ([run[0], run[run.len() - 1]], area.top());
        let [left, right] = [from, to].map(|frame| pos2(axis.x(frame.into()), top));
        let is_shown = (from..=to).contains(&session.transport.output);
        if !is_shown && right.x < reached + LEAST_GAP {
            continue;
        }
        reached = right.x;
        let (foot, ink) = (pos2(axis.x(time), area.bottom()), if is_shown { theme::ACCENT } else { theme::QUIET });
        if from < to {
            painter.add(Shape::convex_polygon(vec![left, right, foot], ink.gamma_multiply(0.35), Stroke::NONE));
        }
        let line = Stroke::new(if is_shown { 1.5 } else { 1.0 }, ink.gamma_multiply(if is_shown { 1.0 } else { 0.5 }));
        painter.line_segment([left, foot], line);
    }
}
