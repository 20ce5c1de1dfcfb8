//! The tool that selects and moves whole elements, and picks splashes.

use std::collections::BTreeSet;

use egui::Key;
use kurbo::{Point, Rect, Shape};

use super::handles;
use crate::app::gesture::hit::{bounds_of_selection, outline, under, within_reach};
use crate::app::gesture::{Press, Touch, again, splash};
use crate::app::kinds;
use crate::app::session::splashes::SplashRef;
use crate::app::session::workspace::Tool;
use crate::app::session::{Action, Session};
use crate::app::tool_ui::{Cursor, Options, ToolUi};
use crate::app::viewer::Viewer;
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::theme::{self, Icon};
use crate::geom::polyline::Polyline;

/// How many points of an outline are tried against the box.
const BOX_SAMPLES: usize = 256;

pub const TOOL: ToolUi = ToolUi::new(
    Tool::SELECT,
    Icon::MousePointer2,
    "Click a shape, a splash or an effect. Drag to move, or to box things in. Corners scale, the knob turns, Alt+drag copies, Ctrl+drag moves the pivot.",
    start,
)
.key(Key::V)
.options(Options::Selection)
.cursor(Cursor::Arrow)
.painting(paint);

fn start(session: &Session, touch: Touch) -> Option<Press> {
    if let Some(press) = [again::grab, splash::grab, handles::grab].into_iter().find_map(|grab| grab(session, touch)) {
        return Some(press);
    }
    let scene = session.evaluated_settled();
    let is_in_selection = bounds_of_selection(session, scene).is_some_and(|bounds| bounds.contains(touch.at));
    let pressed = match splash::under_pen(session, touch.at).map(|splash| splash.which) {
        Some(SplashRef::Found(note)) => {
            let drag = if touch.held.alt { again::drag(false) } else { Press::default() };
            return Some(drag.after([Action::SelectSplash(note), Action::Pause]));
        }
        Some(SplashRef::Placed(id)) => Some(id),
        None => under(session, scene, touch.at).map(|element| element.id.clone()),
    };
    let selected = match pressed {
        Some(id)
            if touch.is_double && !touch.held.shift && scene.element(&id).is_some_and(|it| it.effect().is_some()) =>
        {
            return Some(Press::only(Action::Enter(id)));
        }
        Some(id) => session.selection.elements_after_press(&id, touch.held.shift),
        None if is_in_selection && !touch.held.shift => session.selection.elements.clone(),
        None => return Some(box_in(session, touch)),
    };
    if touch.held.alt {
        return Some(again::drag(false).after([Action::Select(selected), Action::Pause]));
    }
    let drag = Press::drag(|session, touch| {
        Action::Propose(match session.selected_splash() {
            Some(_) => splash::slide(session, touch),
            None => session.change_placement("Move", move |element, moment| element.shift(moment, touch.pull())),
        })
    });
    Some(drag.after([Action::Select(selected), Action::Pause]))
}

fn paint(overlay: &Overlay, session: &Session, _: &Viewer, pen: Option<Point>) {
    let is_idle = !session.has_proposal();
    if let Some(hovered) = pen.filter(|_| is_idle).and_then(|pen| splash::under_pen(session, pen)) {
        splash::paint_cone(overlay, &hovered.cone, theme::TEXT);
    }
    let hovered =
        pen.filter(|_| is_idle && !session.transport.playing).and_then(|pen| under(session, session.evaluated(), pen));
    if let Some(drawn) = hovered.filter(|element| !session.is_selected(element)).and_then(|it| session.drawn_bounds(it))
    {
        overlay.outline(&drawn.inset(session.grab()).to_path(0.1), (1.0, kinds::effect::COLOR));
    }
    handles::paint(overlay, session);
    splash::paint(overlay, session);
    again::paint(overlay, session, pen);
}

/// Selects what the box touches.
fn box_in(session: &Session, touch: Touch) -> Press {
    let kept = if touch.held.shift { session.selection.elements.clone() } else { BTreeSet::new() };
    let first = Action::Select(kept.clone());
    let drag = Press::drag_box(move |session, touch| {
        let (scene, area) = (session.evaluated_settled(), Rect::from_points(touch.from, touch.at));
        let touched = within_reach(scene).filter(|element| {
            let pieces = Polyline::flatten(&outline(*element, session.frame()));
            pieces.iter().flat_map(|piece| piece.resampled(BOX_SAMPLES)).any(|point| area.contains(point))
                || session.drawn_bounds(*element).is_some_and(|drawn| area.contains(drawn.center()))
        });
        Action::select(touched.map(|element| element.id.clone()).chain(kept.clone()))
    });
    drag.after(first)
}
