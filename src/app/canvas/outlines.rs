//! The elements, drawn over the picture.

use kurbo::Shape;

use crate::app::gesture::hit::{anchor, outline};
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
            paint_outline(overlay, session, viewer, element, is_selected);
        }
        if shows_all && is_selected {
            overlay.motion_path(&kinds::motion_keys(element), |frame| anchor(element, frame));
            // A bone's carrier is plain to see.
            if let Some(carrier) = element.parent().filter(|_| element.axis(frame).is_none()) {
                overlay.tie([anchor(element, frame), carrier.anchor(frame)], theme::QUIET);
            }
        }
    }
    for element in scene.posed_elements().filter(|element| !element.common.muted) {
        kinds::ui(&element.kind).paint_guides(overlay, session, element);
    }
    if !is_pen_down {
        paint_warnings(overlay, session, viewer);
    }
}

/// On each element that has no effect, or as near to it as is in view.
fn paint_warnings(overlay: &Overlay, session: &Session, viewer: &Viewer) {
    let mut placed = Vec::new();
    for element in session.evaluated().posed_elements() {
        if let Some(warning) = viewer.no_effect(&element) {
            let middle = outline(element, session.frame()).bounding_box().center();
            placed.push(overlay.tag_in_view(middle, &warning, theme::WARNING, &placed));
        }
    }
}

fn paint_outline(overlay: &Overlay, session: &Session, viewer: &Viewer, element: Posed, is_selected: bool) {
    let (scene, frame, kind) = (session.evaluated(), session.frame(), kinds::ui(&element.kind));
    let only_frame = kinds::pose::frame_of(&element).or(kind.acts_once().then(|| element.span(scene.start())[0]));
    let is_acting = only_frame.map_or_else(|| element.is_active(frame), |only| only == frame);
    let color = kind.color().gamma_multiply(if is_selected || is_acting { 1.0 } else { IDLE_OPACITY });
    let curves = &outline(element, frame);
    kind.paint(overlay, &Outline { session, viewer, element, curves, color, is_selected, is_acting });
    overlay.outline(curves, (if is_selected { 2.0 } else { 1.2 }, color));
    if let Some([from, to]) = kinds::velocity_arrow(element, frame).filter(|[from, to]| from != to) {
        overlay.arrow(from, to, (1.5, color));
    }
}
