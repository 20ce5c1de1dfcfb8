//! Picking a splash on the canvas, and the handles that reshape it.

use kurbo::{Point, Shape, Vec2};

use super::hit::under;
use super::{Press, Touch};
use crate::app::session::splashes::{ShownSplash, SplashRef};
use crate::app::session::{Action, Change, Session};
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::theme;
use crate::evaluated::Posed;
use crate::geom::fit::direction;
use crate::look::perspective::Perspective;
use crate::render::splashes::cone::Cone;
use crate::scene::Depth;
use crate::scene::channel::Spec;
use crate::scene::keys::rounded;
use crate::scene::kinds::Kind;
use crate::scene::kinds::splash::SIZE;
use crate::scene::notes::splash::{HEIGHT, LEAN, SplashShape, WIDTH};
use crate::take::impact::Impact;

/// How far the knob stands above the rim, in grabs.
const KNOB: f64 = 3.0;

#[derive(Clone, Copy)]
enum Handle {
    Height,
    /// On the left, -1, or the right, 1.
    Width(f64),
    Lean,
    /// Only a placed splash has one.
    Size,
}

/// The smallest of the splashes that show, and that `is_meant`.
pub fn smallest(session: &Session, is_meant: impl Fn(&Cone) -> bool) -> Option<ShownSplash> {
    let shows = |splash: &ShownSplash| splash.cone.is_shown && !splash.impact.shape.hidden;
    let meant = session.splashes().into_iter().filter(|splash| shows(splash) && is_meant(&splash.cone));
    let area = |splash: &ShownSplash| splash.cone.outline().bounding_box().area();
    meant.min_by(|one, other| area(one).total_cmp(&area(other)))
}

/// The splash at `point`, unless an element is there too. A body gives way unless it is selected: the splash is
/// usually its own, and its liquid has moved on.
pub fn under_pen(session: &Session, point: Point) -> Option<ShownSplash> {
    let splash = smallest(session, |cone| cone.contains(point))?;
    let comes_first = |element: Posed| !matches!(element.kind, Kind::Body(_)) || session.is_selected(&element);
    (!under(session, session.evaluated_settled(), point).is_some_and(comes_first)).then_some(splash)
}

/// Those that would be out of view wait at its edge.
fn handles(session: &Session, splash: &ShownSplash) -> Vec<(Handle, Point)> {
    let (Cone { foot, top, foot_arm, rim_arm, .. }, grab) = (splash.cone, session.grab());
    let seen = session.viewport.visible().inset(-2.0 * grab);
    let in_view = |at: Point| Point::new(at.x.max(seen.x0).min(seen.x1), at.y.max(seen.y0).min(seen.y1));
    let stalk = direction(top - foot) * KNOB * grab;
    let knob = in_view(top + stalk);
    let mut handles = vec![(Handle::Lean, knob), (Handle::Height, knob - stalk)];
    handles.extend([-1.0, 1.0].map(|side| (Handle::Width(side), in_view(knob - stalk + side * rim_arm))));
    if matches!(splash.which, SplashRef::Placed(_)) {
        handles.extend([-foot_arm, foot_arm].map(|arm| (Handle::Size, foot + arm)));
    }
    handles
}

/// A drag of one of the selected splash's handles, if the pen has come down on one.
pub fn grab(session: &Session, touch: Touch) -> Option<Press> {
    let splash = session.selected_splash_shown()?;
    let gap = |(_, at): &(Handle, Point)| at.distance(touch.at);
    let near = handles(session, &splash).into_iter().filter(|handle| gap(handle) <= session.grab());
    let (handle, _) = near.min_by(|one, other| gap(one).total_cmp(&gap(other)))?;
    let drag = Press::drag(move |session, touch| Action::Propose(change(session, &splash, handle, touch)));
    Some(drag.after(Action::Pause))
}

/// `splash` is as it was when the pen came down.
fn change(session: &Session, splash: &ShownSplash, handle: Handle, touch: Touch) -> Change {
    let (ShownSplash { which, cone, .. }, was) = (splash, splash.impact.shape);
    // How many times the step from `was` to `stepped` brings `place` nearest to following the pen.
    let steps = |stepped: SplashShape, place: &dyn Fn(&Cone) -> Point| {
        let stepped = Cone::of(&Impact { shape: stepped, ..splash.impact }, session.settled(), session.frame());
        let step = place(&stepped) - place(cone);
        (touch.at - touch.from).dot(step) / step.hypot2().max(f64::EPSILON)
    };
    match handle {
        Handle::Height => {
            let more = steps(SplashShape { height: was.height + 1.0, ..was }, &|cone| cone.top);
            let height = within(&HEIGHT, was.height + more);
            session.change_splash("Height", which, move |shape| shape.height = height)
        }
        Handle::Width(side) => {
            let more = steps(SplashShape { width: was.width + 1.0, ..was }, &|cone| cone.top + side * cone.rim_arm);
            let width = within(&WIDTH, was.width + more);
            session.change_splash("Width", which, move |shape| shape.width = width)
        }
        Handle::Lean => {
            let lean = within(&LEAN, touch.snap_degrees(was.lean + touch.turn_about(cone.foot)).round());
            session.change_splash("Lean", which, move |shape| shape.lean = lean)
        }
        Handle::Size => {
            let growth = touch.growth_about(cone.foot);
            session.change_selected("Size", move |element, moment| {
                if let Kind::Splash(splash) = &mut element.kind {
                    splash.size.set(moment, within(&SIZE, splash.size.within(moment.frame, 0.0) * growth));
                }
            })
        }
    }
}

fn within(spec: &Spec, value: f64) -> f64 {
    rounded(value).max(*spec.range.start()).min(*spec.range.end())
}

/// Moves the selected splash with the pen. Seen from above it slides over its plane, and so changes its depth.
pub fn slide(session: &Session, touch: Touch) -> Change {
    let (view, pull) = (Perspective::of(session.settled(), session.frame()), touch.pull());
    session.change_selected("Move", move |element, moment| match &mut element.kind {
        Kind::Splash(splash) if !view.is_side_view() => {
            let slid = |depth| view.depth_at(view.project(Point::ZERO, depth).y + pull.y).round();
            splash.depth = Depth::from_ends(splash.depth.ends().map(slid));
            element.shift(moment, Vec2::new(pull.x, 0.0));
        }
        _ => element.shift(moment, pull),
    })
}

pub fn paint_cone(overlay: &Overlay, cone: &Cone, color: egui::Color32) {
    for outline in [cone.outline(), cone.foot_outline()] {
        overlay.outline(&outline, (3.0, theme::SHADE));
        overlay.outline(&outline, (1.0, color));
    }
}

/// The selected splash and its handles. While the shot plays they would only distract.
pub fn paint(overlay: &Overlay, session: &Session) {
    let Some(splash) = session.selected_splash_shown().filter(|_| !session.transport.playing) else { return };
    paint_cone(overlay, &splash.cone, theme::ACCENT);
    let stalk = direction(splash.cone.top - splash.cone.foot) * KNOB * overlay.grab();
    for (handle, at) in handles(session, &splash) {
        match handle {
            Handle::Height | Handle::Width(_) | Handle::Size => overlay.square_handle(at, theme::BRIGHT),
            Handle::Lean => {
                overlay.line(&[at - stalk, at], (1.0, theme::ACCENT));
                overlay.round_handle(at, theme::ACCENT);
            }
        }
    }
}
