//! The tools that draw on the result. Each gesture adds one correction, or changes one.

mod brushes;
mod grab;
mod handles;

use kurbo::{BezPath, Circle, Point, Shape};

use crate::app::gesture::Press;
use crate::app::session::corrections::CorrectionId;
use crate::app::session::notices::Topic;
use crate::app::session::{Action, Session};
use crate::app::tool_ui::ToolUi;
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::theme;
use crate::geom::polyline::Polyline;
use crate::scene::Scene;
use crate::scene::clock::Clock;
use crate::scene::notes::sculpt::SculptKind;

pub const TOOLS: &[ToolUi] = &[grab::TOOL, brushes::SHAPE, brushes::EDGE, brushes::PAINT];

/// What a press does in place of a correction, if none can be drawn on the picture that is shown.
fn refusal(session: &Session) -> Option<Press> {
    if !session.shows_final_take() {
        let text = "Draft and solo show another take. Turn them off to draw on the result.";
        return Some(Press::only(Action::warn(Topic::NeedsFinalTake, text)));
    }
    let frame = session.frame_to_correct();
    let text =
        format!("That was an in-between. Corrections are drawn on the take's own frames: here is frame {frame}.");
    let to_frame = [Action::SetClock(Clock::Take), Action::StopOn(frame), Action::tell(text)];
    (session.time_shown().fract() != 0.0).then(|| Press::only(to_frame))
}

/// A line that shows on any picture.
fn paint_line(overlay: &Overlay, line: &BezPath, color: egui::Color32) {
    overlay.outline(line, (3.0, theme::SHADE));
    overlay.outline(line, (1.2, color));
}

fn paint_ring(overlay: &Overlay, centre: Point, radius: f64, color: egui::Color32) {
    paint_line(overlay, &Circle::new(centre, radius).to_path(0.01 * overlay.grab()), color);
}

/// The selected brush stroke or edge and its reach, on its own frame. It would hide the picture while one is drawn, so
/// it shows only while the pen is off the canvas.
fn paint_selected_line(overlay: &Overlay, session: &Session, pen: Option<Point>) {
    let (scene, Some(id)) = (session.scene(), session.selection.correction) else { return };
    let sculpted = id.sculpt(scene).and_then(|it| Some((it.path.as_ref()?, it.radius)));
    let Some((path, radius)) = sculpted.or(id.paint(scene).map(|it| (&it.path, it.radius))) else { return };
    let is_on_its_frame = id.get(scene).is_some_and(|it| it.frame == session.frame_to_correct());
    if is_on_its_frame && pen.is_none() && !session.transport.playing {
        for line in Polyline::flatten(path.curves()) {
            paint_ring(overlay, line.points[0], radius, theme::CORRECTION.gamma_multiply(0.5));
        }
        overlay.outline(path.curves(), (1.2, theme::CORRECTION));
    }
}

/// The tool that makes corrections like this one.
pub fn tool_of(id: CorrectionId, scene: &Scene) -> &'static ToolUi {
    match id.sculpt(scene).map(|sculpt| sculpt.kind) {
        Some(SculptKind::Grab) => &grab::TOOL,
        Some(SculptKind::Swell | SculptKind::Thin | SculptKind::Smooth) => &brushes::SHAPE,
        Some(SculptKind::Edge) => &brushes::EDGE,
        None => &brushes::PAINT,
    }
}

/// Selects a correction, stops on its frame, and takes up the tool that shows it.
pub fn go_to(id: CorrectionId, session: &Session) -> Action {
    let scene = session.settled();
    let Some(frame) = id.get(scene).map(|correction| correction.frame) else { return Action::all([]) };
    // The output may skip that frame.
    let output = Some(scene.output_frame(frame)).filter(|&output| scene.take_time(output) == f64::from(frame));
    let (clock, position) = match output.filter(|_| session.transport.clock == Clock::Output) {
        Some(output) => (Clock::Output, output),
        None => (Clock::Take, frame),
    };
    let tool = Action::SetTool(tool_of(id, scene).tool);
    Action::all([tool, Action::SelectCorrection(id), Action::SetClock(clock), Action::StopOn(position)])
}
