//! The tool that replaces part of a line.

use egui::Key;

use super::nodes::{chains_of, set_chains};
use crate::app::gesture::hit::line_under;
use crate::app::gesture::pen_path::PenPath;
use crate::app::gesture::{Feedback, Gesture, Press, Touch};
use crate::app::session::workspace::{Tool, Toolbar};
use crate::app::session::{Action, Session};
use crate::app::tool_ui::{Options, ToolUi};
use crate::app::widgets::theme::Icon;
use crate::geom::nodes;

/// How near to the line an end of the new part must be, in grabs.
const REACH: f64 = 2.5;

pub const TOOL: ToolUi = ToolUi::new(
    Tool::new("Redraw a line", Toolbar::Editing),
    Icon::PenLine,
    "Draw over part of a line to replace it. Start on the line and leave it to give it a new end.",
    |_, _| Some(Press::begin(Redraw::default())),
)
.key(Key::R)
.options(Options::Steadying);

#[derive(Default)]
struct Redraw(PenPath);

impl Gesture for Redraw {
    fn note(&mut self, touch: Touch) {
        self.0.add(touch);
    }

    fn drag(&mut self, session: &Session, touch: Touch) -> Vec<Action> {
        let (reach, patch) = (REACH * session.grab(), self.0.curves(session, false, |end| end));
        let redrawn = [touch.from, touch.at].into_iter().find_map(|end| {
            let element = line_under(session, session.evaluated_settled(), end, reach)?;
            let mut chains = chains_of(session, element);
            let index = nodes::nearest(&chains, end)?.chain;
            chains[index] = chains[index].redrawn(&patch, reach)?;
            Some(set_chains(session, "Redraw", &element.id, &chains).then(Action::select([element.id.clone()])))
        });
        redrawn.map_or(Action::Withdraw, Action::Propose).into()
    }

    fn lift(&mut self, session: &Session, touch: Touch) -> Vec<Action> {
        let has_missed = touch.is_drag && !session.has_proposal();
        Vec::from_iter(has_missed.then(|| Action::tell("Start or end on the line that you want to redraw.")))
    }

    fn feedback(&self) -> Feedback {
        Feedback::Trail
    }
}
