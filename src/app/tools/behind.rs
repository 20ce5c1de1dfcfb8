//! The tool that marks stretches of a stroke as behind the character.

use egui::Key;
use kurbo::Point;

use crate::app::gesture::hit::{StrokeHit, stroke_under};
use crate::app::gesture::{Gesture, Press, Touch};
use crate::app::session::workspace::Tool;
use crate::app::session::{Action, Change, Session};
use crate::app::stroke_path::StrokePath;
use crate::app::tool_ui::{Options, ToolUi};
use crate::app::viewer::Viewer;
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::theme::{self, Icon};
use crate::scene::element::ElementId;
use crate::scene::keys::Pair;
use crate::scene::kinds::Kind;

/// A stretch that ends this near to an end of the line, in grabs, runs to it.
const SNAP: f64 = 1.5;

pub const TOOL: ToolUi = ToolUi::new(
    Tool::BEHIND,
    Icon::SendToBack,
    "Drag along a stroke where it passes behind the character. Shift+drag or click to undo that.",
    start,
)
.shift_key(Key::B)
.options(Options::None)
.painting(paint);

struct Mark {
    id: ElementId,
    piece: usize,
    /// Where the pen came down and where it is now, in fractions of the length.
    ends: Pair,
    unfollowed: Vec<Point>,
}

fn band_under(session: &Session, point: Point) -> Option<StrokeHit<'_>> {
    stroke_under(session, point, |path, fraction| path.radius(fraction, session.frame()) + session.grab())
}

fn start(session: &Session, touch: Touch) -> Option<Press> {
    let StrokeHit { element, piece, fraction, .. } = band_under(session, touch.at)?;
    let mark = Mark { id: element.id.clone(), piece, ends: [fraction; 2], unfollowed: Vec::new() };
    Some(Press::begin(mark).after(Action::select([element.id.clone()])))
}

impl Mark {
    fn path<'a>(&self, session: &'a Session) -> Option<StrokePath<'a>> {
        StrokePath::all(session.evaluated_settled().posed(&self.id)?, session.frame()).into_iter().nth(self.piece)
    }

    fn propose(&self, ends: Pair, is_behind: bool) -> Action {
        Action::Propose(Change::of_element("Behind the character", &self.id, move |element| {
            if let Kind::Stroke(stroke) = &mut element.kind {
                stroke.behind = stroke.behind.with(ends, is_behind);
            }
        }))
    }
}

impl Gesture for Mark {
    fn note(&mut self, touch: Touch) {
        self.unfollowed.push(touch.at);
    }

    fn drag(&mut self, session: &Session, touch: Touch) -> Vec<Action> {
        let Some(path) = self.path(session) else { return Vec::new() };
        self.ends[1] = self.unfollowed.drain(..).fold(self.ends[1], |fraction, pen| follow(&path, fraction, pen));
        let snap = SNAP * session.grab() / path.length();
        let snapped = self.ends.map(|end| if end.min(1.0 - end) < snap { end.round() } else { end });
        self.propose(snapped, !touch.held.shift).into()
    }

    fn lift(&mut self, session: &Session, touch: Touch) -> Vec<Action> {
        Vec::from_iter(if touch.is_drag {
            let advice = "There is nothing to be behind yet. Drop the character's pictures on the window.";
            session.settled().reference.is_none().then(|| Action::tell(advice))
        } else {
            let clicked = self.path(session).and_then(|path| path.stroke.behind.around(self.ends[0]));
            clicked.map(|stretch| self.propose(stretch, false))
        })
    }
}

/// Slides along the line for as long as that brings it nearer to the pen, so that it can't jump at a crossing.
fn follow(path: &StrokePath, mut fraction: f64, pen: Point) -> f64 {
    let gap = |fraction: f64| path.at(fraction).0.distance(pen);
    let stride = (1.0 / path.length()).max(1e-4);
    for way in [stride, -stride] {
        while (0.0..=1.0).contains(&(fraction + way)) && gap(fraction + way) < gap(fraction) {
            fraction += way;
        }
    }
    fraction
}

fn paint(overlay: &Overlay, session: &Session, _: &Viewer, pen: Option<Point>) {
    if let Some(hit) = pen.and_then(|pen| band_under(session, pen)) {
        overlay.round_handle(hit.path.at(hit.fraction).0, theme::BEHIND);
    }
}
