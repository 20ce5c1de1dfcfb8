//! The tool that hides a drop: a click or a lasso. A background task finds out which piece of the take was meant.

use egui::Key;
use kurbo::Point;

use crate::app::gesture::{Feedback, Gesture, Press, Touch};
use crate::app::session::notices::Topic;
use crate::app::session::workspace::Tool;
use crate::app::session::{Action, Session};
use crate::app::tool_ui::{Options, ToolUi};
use crate::app::viewer::Viewer;
use crate::app::widgets;
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::theme::{self, Icon};
use crate::geom::polyline::Polyline;
use crate::render::pick::Choice;

pub const TOOL: ToolUi = ToolUi::new(
    Tool::HIDE,
    Icon::Lasso,
    "Click a drop, or lasso a piece, to hide it for its whole flight. Click its mark to bring it back.",
    start,
)
.key(Key::X)
.options(Options::AutoKey)
.painting(paint);

struct Hide {
    /// The take's time that was on show as the pen came down.
    time: f64,
    trail: Vec<Point>,
}

fn start(session: &Session, _: Touch) -> Option<Press> {
    Some(Press::begin(Hide { time: session.time_shown(), trail: Vec::new() }).after(Action::Pause))
}

impl Gesture for Hide {
    fn note(&mut self, touch: Touch) {
        self.trail.push(touch.at);
    }

    fn lift(&mut self, session: &Session, touch: Touch) -> Vec<Action> {
        let reach = session.grab();
        vec![if !session.shows_final_take() {
            let text = "Draft and solo show another take, with other drops. Turn them off to hide one.";
            Action::warn(Topic::NeedsFinalTake, text)
        } else if session.settled().export.looped {
            let text = "Turn the seamless loop off to choose a drop. It stays hidden in the loop.";
            Action::warn(Topic::NeedsOpenTake, text)
        } else if touch.is_drag {
            Action::Hide(self.time, Choice::Lasso(Polyline::new(std::mem::take(&mut self.trail), true).to_curves()))
        } else if let Some((index, _)) = markers(session).find(|(_, at)| at.distance(touch.at) <= reach) {
            Action::edit("Bring back a drop", move |scene| _ = scene.notes.hidden.remove(index))
        } else {
            Action::Hide(self.time, Choice::Click { at: touch.at, reach })
        }]
    }

    fn feedback(&self) -> Feedback {
        Feedback::Trail
    }
}

/// The pieces that were chosen on the playhead's frame: their indices, and where they were.
fn markers(session: &Session) -> impl Iterator<Item = (usize, Point)> {
    let frame = session.time_shown().round();
    let here =
        session.scene().notes.hidden.iter().enumerate().filter(move |(_, piece)| f64::from(piece.frame) == frame);
    here.map(|(index, piece)| (index, piece.middle()))
}

fn paint(overlay: &Overlay, session: &Session, viewer: &Viewer, _: Option<Point>) {
    for (index, at) in markers(session) {
        let color = if viewer.is_stale(&session.scene().notes.hidden[index]) { theme::WARNING } else { theme::TEXT };
        overlay.painter.circle_filled(overlay.on_screen(at), 1.2 * theme::GRAB, theme::SHADE);
        widgets::paint_icon(&overlay.painter, overlay.on_screen(at), Icon::EyeOff, 13.0, color);
    }
}
