//! The elements, drawn over the picture.

use kurbo::Shape;

use crate::app::kinds::{self, Outline};
use crate::app::session::Session;
use crate::app::viewer::Viewer;
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::theme;
use crate::evaluated::Posed;

/// How strongly an element is drawn while it is neither selected nor acting.
const IDLE_OPACITY: f32 = 0.35;

pub fn paint(overlay: &Overlay, session: &Session, viewer: &Viewer, is_pen_down: bool) {
    let (scene, frame, shows_all) = (session.evaluated(), session.frame(), session.preferences.outlines);
    for element in scene.posed_elements() {
        // While it plays, the selection's marks would distract from the liquid.
        let is_selected = session.is_selected(&element) && (!session.transport.playing || is_pen_down);
        if (shows_all && !element.common.muted) || (is_selected && is_pen_down) {
            paint_outline(overlay, session, element, is_selected);
        }
        if shows_all && is_selected {
            overlay.motion_path(&kinds::motion_keys(element), |frame| element.anchor(frame));
            // A bone's carrier is plain to see.
            if let Some(carrier) = element.parent().filter(|_| element.axis(frame).is_none()) {
                overlay.tie([element.anchor(frame), carrier.anchor(frame)], theme::QUIET);
            }
        }
        if viewer.is_dry(&element.id) && !is_pen_down {
            let middle = element.outline(frame).bounding_box().center();
            overlay.tag(middle, "Catches no liquid", theme::WARNING);
        }
    }
    for element in scene.posed_elements().filter(|element| !element.common.muted) {
        kinds::ui(&element.kind).paint_guides(overlay, session, element);
    }
}

fn paint_outline(overlay: &Overlay, session: &Session, element: Posed, is_selected: bool) {
    let (scene, frame, kind) = (session.evaluated(), session.frame(), kinds::ui(&element.kind));
    let is_acting = if kind.acts_once() { element.span(scene.start())[0] == frame } else { element.is_active(frame) };
    let color = kind.color().gamma_multiply(if is_selected || is_acting { 1.0 } else { IDLE_OPACITY });
    let curves = &element.outline(frame);
    kind.paint(overlay, &Outline { session, element, curves, color, is_selected, is_acting });
    overlay.outline(curves, (if is_selected { 2.0 } else { 1.2 }, color));
    if let Some([from, to]) = kinds::velocity_arrow(element, frame).filter(|[from, to]| from != to) {
        overlay.arrow(from, to, (1.5, color));
    }
}
