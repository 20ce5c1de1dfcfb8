//! The tool that varies a stroke's width or speed along its length.

use egui::Key;
use kurbo::Point;

use crate::app::gesture::hit::{StrokeHit, stroke_under};
use crate::app::gesture::{Press, Touch};
use crate::app::session::workspace::Tool;
use crate::app::session::{Action, Session};
use crate::app::stroke_path::StrokePath;
use crate::app::tool_ui::{Options, ToolUi};
use crate::app::viewer::Viewer;
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::theme::{self, Icon};
use crate::scene::kinds::Kind;

/// How far along a stroke a drag is felt, as a fraction of its length.
const FALLOFF: f64 = 0.2;
/// How far from the line the speed's band lies where the factor is 1, in grabs.
const SPEED_BAND: f64 = 4.0;

pub const TOOL: ToolUi =
    ToolUi::new(Tool::PROFILE, Icon::Gauge, "Press on a stroke, and drag away from its line or towards it.", start)
        .key(Key::W)
        .options(Options::Profile)
        .painting(paint);

/// How far from the line a factor of 1 is shown.
fn band(session: &Session, path: &StrokePath) -> f64 {
    match session.tool_settings.drags_speed {
        true => SPEED_BAND * session.grab(),
        false => path.base_radius(session.frame()),
    }
}

fn factor(session: &Session, path: &StrokePath, fraction: f64) -> f64 {
    if session.tool_settings.drags_speed {
        path.stroke.speed_along.at(fraction)
    } else {
        path.stroke.width_along.at(fraction)
    }
}

fn band_under(session: &Session, point: Point) -> Option<StrokeHit<'_>> {
    stroke_under(session, point, |path, fraction| {
        band(session, path) * factor(session, path, fraction) + 2.0 * session.grab()
    })
}

fn start(session: &Session, touch: Touch) -> Option<Press> {
    let StrokeHit { element, path, fraction, .. } = band_under(session, touch.at)?;
    let ((place, heading), band) = (path.at(fraction), band(session, &path));
    let (was, is_speed) = (factor(session, &path, fraction), session.tool_settings.drags_speed);
    let drag = Press::drag(move |session, touch| {
        let [from, to] = [touch.from, touch.at].map(|point| heading.cross(point - place).abs() / band);
        Action::Propose(session.change_selected(
            if is_speed { "Speed along" } else { "Width along" },
            move |element, _| {
                if let Kind::Stroke(stroke) = &mut element.kind {
                    let profile = if is_speed { &mut stroke.speed_along } else { &mut stroke.width_along };
                    *profile = profile.pulled(fraction, was + to - from, FALLOFF);
                }
            },
        ))
    });
    Some(drag.after(Action::select([element.id.clone()])))
}

/// The edges of the band on each selected stroke, and its value under the pen.
fn paint(overlay: &Overlay, session: &Session, _: &Viewer, pen: Option<Point>) {
    let edges = |path: &StrokePath, fraction: f64| {
        let (place, heading) = path.at(fraction);
        let arm = heading.turn_90() * band(session, path) * factor(session, path, fraction);
        [place - arm, place + arm]
    };
    for path in session.selected(session.evaluated()).flat_map(|element| StrokePath::all(element, session.frame())) {
        for side in 0..2 {
            let edge: Vec<Point> =
                path.fractions(overlay.grab()).map(|fraction| edges(&path, fraction)[side]).collect();
            overlay.line(&edge, (1.0, theme::ACCENT));
        }
    }
    if let Some(StrokeHit { path, fraction, .. }) = pen.and_then(|pen| band_under(session, pen)) {
        let ends = edges(&path, fraction);
        overlay.line(&ends, (1.0, theme::BRIGHT));
        ends.into_iter().for_each(|end| overlay.round_handle(end, theme::BRIGHT));
        let text = format!("{:.0}%", 100.0 * factor(session, &path, fraction));
        overlay.tag(path.at(fraction).0, &text, theme::BRIGHT);
    }
}
