//! The tool that selects and moves whole elements.

use std::collections::BTreeSet;

use egui::Key;
use kurbo::Rect;

use super::handles;
use crate::app::gesture::hit::{bounds_of_selection, under, within_reach};
use crate::app::gesture::{Press, Touch};
use crate::app::session::workspace::Tool;
use crate::app::session::{Action, Session};
use crate::app::tool_ui::{Cursor, Options, ToolUi};
use crate::app::widgets::theme::Icon;
use crate::geom::polyline::Polyline;

/// How many points of an outline are tried against the box.
const BOX_SAMPLES: usize = 256;

pub const TOOL: ToolUi = ToolUi::new(
    Tool::SELECT,
    Icon::MousePointer2,
    "Drag to move, or to box things in. Corners scale, the knob turns, Ctrl+drag moves the pivot.",
    start,
)
.key(Key::V)
.options(Options::Selection)
.cursor(Cursor::Arrow)
.painting(|overlay, session, _, _| handles::paint(overlay, session));

fn start(session: &Session, touch: Touch) -> Option<Press> {
    if let Some(press) = handles::grab(session, touch) {
        return Some(press);
    }
    let scene = session.evaluated_settled();
    let is_in_selection = bounds_of_selection(session, scene).is_some_and(|bounds| bounds.contains(touch.at));
    let selected = match under(session, scene, touch.at) {
        Some(element) => session.selection.elements_after_press(&element.id, touch.held.shift),
        None if is_in_selection && !touch.held.shift => session.selection.elements.clone(),
        None => return Some(box_in(session, touch)),
    };
    let drag = Press::drag(|session, touch| {
        Action::Propose(session.change_placement("Move", move |element, moment| element.shift(moment, touch.pull())))
    });
    Some(drag.after([Action::Select(selected), Action::Pause]))
}

/// Selects what the box touches.
fn box_in(session: &Session, touch: Touch) -> Press {
    let kept = if touch.held.shift { session.selection.elements.clone() } else { BTreeSet::new() };
    let first = Action::Select(kept.clone());
    let drag = Press::drag_box(move |session, touch| {
        let (scene, area) = (session.evaluated_settled(), Rect::from_points(touch.from, touch.at));
        let touched = within_reach(scene).filter(|element| {
            let pieces = Polyline::flatten(&element.outline(session.frame()));
            pieces.iter().flat_map(|piece| piece.resampled(BOX_SAMPLES)).any(|point| area.contains(point))
        });
        Action::select(touched.map(|element| element.id.clone()).chain(kept.clone()))
    });
    drag.after(first)
}
