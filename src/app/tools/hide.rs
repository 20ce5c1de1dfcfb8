//! The tool that hides a drop or a splash: a click or a lasso. A background task finds out which piece of the take was meant.

use egui::Key;
use kurbo::{Circle, Point, Shape};

use crate::app::gesture::{Feedback, Gesture, Press, Touch, splash};
use crate::app::session::notices::Topic;
use crate::app::session::splashes::{ShownSplash, SplashPart};
use crate::app::session::tasks::Pointing;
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
    "Click a drop, a splash, a flame or a puff, or lasso a piece, to hide it for life. Click its mark to bring it back.",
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
        let (reach, at) = (session.grab(), touch.at);
        let (choice, splashes) = if touch.is_drag {
            let lasso = Polyline::new(std::mem::take(&mut self.trail), true).to_curves();
            let inside = splash_drops(session, false).into_iter().filter(|(_, disc)| lasso.contains(disc.center));
            let inside = inside.map(|(drop, _)| drop).collect();
            (Choice::Lasso(lasso), inside)
        } else if let Some((part, _)) = splash_markers(session).into_iter().find(|(_, it)| it.distance(at) <= reach) {
            return Action::Edit(session.bring_back_splash_part(part)).into();
        } else if let Some((index, _)) = markers(session).find(|(_, marker)| marker.distance(at) <= reach) {
            return Action::edit("Bring back a drop", move |scene| _ = scene.notes.hidden.remove(index)).into();
        } else if let Some((drop, _)) = splash_drop_under(session, at) {
            return Action::Edit(session.hide_splash_parts(vec![drop])).into();
        } else {
            (Choice::Click { at, reach }, Vec::from_iter(standing_splash(session, at).map(|splash| splash.whole())))
        };
        vec![match refusal(session) {
            None => Action::Hide(Pointing { time: self.time, choice, splashes }),
            Some(refusal) if splashes.is_empty() => refusal,
            Some(_) => Action::Edit(session.hide_splash_parts(splashes)),
        }]
    }

    fn feedback(&self) -> Feedback {
        Feedback::Trail
    }
}

/// Why no piece of the liquid itself can be chosen just now.
fn refusal(session: &Session) -> Option<Action> {
    if !session.shows_final_take() {
        let text = "Draft and solo show another take, with other drops. Turn them off to hide one.";
        return Some(Action::warn(Topic::NeedsFinalTake, text));
    }
    let text = "Turn the seamless loop off to choose a drop. It stays hidden in the loop.";
    session.settled().export.looped.then(|| Action::warn(Topic::NeedsOpenTake, text))
}

/// A click that only misses a drop must not take the whole splash.
fn standing_splash(session: &Session, point: Point) -> Option<ShownSplash> {
    splash::smallest(session, |cone| cone.stands_at(point))
}

/// The drops of the splashes that show, which are hidden or else are not.
fn splash_drops(session: &Session, hidden: bool) -> Vec<(SplashPart, Circle)> {
    let splashes = session.splashes();
    splashes.iter().filter(|it| !it.impact.shape.hidden).flat_map(|splash| splash.drops(session, hidden)).collect()
}

fn splash_drop_under(session: &Session, point: Point) -> Option<(SplashPart, Circle)> {
    let gap = |(_, disc): &(SplashPart, Circle)| disc.center.distance(point) - disc.radius;
    let near = splash_drops(session, false).into_iter().filter(|drop| gap(drop) <= session.grab());
    near.min_by(|one, other| gap(one).total_cmp(&gap(other)))
}

/// The hidden splashes and their hidden drops, where they would be on the playhead's frame.
fn splash_markers(session: &Session) -> Vec<(SplashPart, Point)> {
    let hidden = session.splashes().into_iter().filter(|splash| splash.impact.shape.hidden && splash.cone.is_shown);
    let whole = hidden.map(|splash| (splash.whole(), splash.cone.foot.midpoint(splash.cone.top)));
    whole.chain(splash_drops(session, true).into_iter().map(|(drop, disc)| (drop, disc.center))).collect()
}

/// The pieces that were chosen on the playhead's frame: their indices, and where they were.
fn markers(session: &Session) -> impl Iterator<Item = (usize, Point)> {
    let frame = session.time_shown().round();
    let here =
        session.scene().notes.hidden.iter().enumerate().filter(move |(_, piece)| f64::from(piece.frame) == frame);
    here.map(|(index, piece)| (index, piece.middle()))
}

fn paint(overlay: &Overlay, session: &Session, viewer: &Viewer, pen: Option<Point>) {
    let mark = |at: Point, color| {
        overlay.painter.circle_filled(overlay.on_screen(at), 1.2 * theme::GRAB, theme::SHADE);
        widgets::paint_icon(&overlay.painter, overlay.on_screen(at), Icon::EyeOff, 13.0, color);
    };
    for (index, at) in markers(session) {
        mark(at, if viewer.is_stale(&session.scene().notes.hidden[index]) { theme::WARNING } else { theme::TEXT });
    }
    if session.transport.playing {
        return;
    }
    splash_markers(session).into_iter().for_each(|(_, at)| mark(at, theme::TEXT));
    if let Some((_, disc)) = pen.and_then(|pen| splash_drop_under(session, pen)) {
        let ring = Circle::new(disc.center, disc.radius + 0.5 * overlay.grab());
        overlay.outline(&ring.to_path(0.1), (1.5, theme::WARNING));
    } else if let Some(splash) = pen.and_then(|pen| standing_splash(session, pen)) {
        splash::paint_cone(overlay, &splash.cone, theme::WARNING);
    }
}
