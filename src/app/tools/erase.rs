//! The eraser.

use std::collections::BTreeSet;

use egui::Key;
use kurbo::Point;

use crate::app::gesture::hit::{line_under, under};
use crate::app::gesture::{Feedback, Gesture, Press, Touch, splash};
use crate::app::session::splashes::{SplashPart, SplashRef};
use crate::app::session::workspace::{Tool, Toolbar};
use crate::app::session::{Action, Session};
use crate::app::tool_ui::{Options, ToolUi};
use crate::app::widgets::theme::Icon;
use crate::geom::polyline::Polyline;
use crate::scene::element::ElementId;

pub const TOOL: ToolUi =
    ToolUi::new(Tool::new("Erase", Toolbar::Erasing), Icon::Eraser, "Click or sweep over what should go.", |_, _| {
        Some(Press::begin(Erase::default()))
    })
    .key(Key::E)
    .options(Options::Selection);

/// A click takes the shape under it. A sweep takes only the lines that it crosses, so it spares the pool behind them.
#[derive(Default)]
struct Erase {
    unswept: Vec<Point>,
    erased: BTreeSet<ElementId>,
}

impl Erase {
    fn propose(&self) -> Vec<Action> {
        let erased = self.erased.clone();
        Action::propose("Erase", move |scene| scene.elements.retain(|element| !erased.contains(&element.id))).into()
    }
}

impl Gesture for Erase {
    fn note(&mut self, touch: Touch) {
        self.unswept.push(touch.at);
    }

    fn drag(&mut self, session: &Session, touch: Touch) -> Vec<Action> {
        let sweep = Polyline::new(std::mem::replace(&mut self.unswept, vec![touch.at]), false);
        let points = sweep.resampled(2 + (sweep.length() / session.grab()) as usize);
        let crossed =
            points.into_iter().filter_map(|point| line_under(session, session.evaluated(), point, session.grab()));
        self.erased.extend(crossed.map(|element| element.id.clone()));
        self.propose()
    }

    fn lift(&mut self, session: &Session, touch: Touch) -> Vec<Action> {
        if !touch.is_drag {
            self.erased.extend(match splash::under_pen(session, touch.at).map(|splash| splash.which) {
                Some(SplashRef::Found(found)) => {
                    let part = SplashPart { which: SplashRef::Found(found), drop: None };
                    return Action::Edit(session.hide_splash_parts(vec![part])).into();
                }
                Some(SplashRef::Placed(id)) => Some(id),
                None => under(session, session.evaluated_settled(), touch.at).map(|element| element.id.clone()),
            });
        }
        self.propose()
    }

    fn feedback(&self) -> Feedback {
        Feedback::Trail
    }
}
