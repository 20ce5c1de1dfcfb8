//! The tool that attaches an element to what should carry it.

use std::collections::BTreeSet;

use crate::app::gesture::hit::{bone_under, line_under, under};
use crate::app::gesture::{Feedback, Gesture, Press, Touch};
use crate::app::session::workspace::{Sketch, Tool, Toolbar};
use crate::app::session::{Action, Session};
use crate::app::tool_ui::{Options, ToolUi};
use crate::app::widgets::theme::Icon;
use crate::evaluated::Evaluated;
use crate::scene::Scene;
use crate::scene::element::Element;

pub const TOOL: ToolUi = ToolUi::new(
    Tool::new("Attach", Toolbar::Sketch(Sketch::Rigs)),
    Icon::Paperclip,
    "Drag from anything to the bone, float or obstacle that should carry it, or to nothing.",
    start,
)
.options(Options::Selection);

struct Attach(Element);

fn start(session: &Session, touch: Touch) -> Option<Press> {
    let element = under(session, session.evaluated_settled(), touch.at)?;
    Some(Press::begin(Attach(element.original.clone())).after([Action::Pause, Action::select([element.id.clone()])]))
}

impl Gesture for Attach {
    fn lift(&mut self, session: &Session, touch: Touch) -> Vec<Action> {
        if !touch.is_drag {
            return Vec::new();
        }
        // The pen passes over what is locked, so lock all that can't carry it.
        let mut carriers = Scene::clone(session.settled());
        let possible = BTreeSet::from_iter(session.settled().possible_carriers(&self.0).map(|carrier| &carrier.id));
        carriers.elements.iter_mut().for_each(|element| element.common.locked |= !possible.contains(&element.id));
        let carriers = Evaluated::new(carriers);
        let carrier = line_under(session, &carriers, touch.at, session.grab())
            .or_else(|| bone_under(session, &carriers, touch.at))
            .or_else(|| under(session, &carriers, touch.at));
        let state = carrier.as_ref().map_or("free".into(), |carrier| format!("carried by {}", carrier.title()));
        let news = Action::tell(format!("{} is now {state}.", self.0.title()));
        let carrier = carrier.map(|carrier| carrier.id.clone());
        let attach =
            session.change_selected("Attach", move |element, moment| element.attach_to(carrier.as_ref(), moment.frame));
        vec![
            Action::Propose(attach),
            Action::deferred(|session| Vec::from_iter(session.has_proposal().then_some(news))),
        ]
    }

    fn feedback(&self) -> Feedback {
        Feedback::Trail
    }
}
