//! Dragging a copy out of a splash or a placed effect, and the buttons beside the selection.

use kurbo::{Point, Rect, Shape};

use super::hit::bounds_of_selection;
use super::{Gesture, Press, Touch};
use crate::app::session::effects::{NO_SPLASH, Original};
use crate::app::session::workspace::Tool;
use crate::app::session::{Action, Session};
use crate::app::widgets;
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::theme::{self, Icon};

/// A button's radius, and the step from one to the next, in grabs.
const RADIUS: f64 = 1.4;
const STEP: f64 = 3.2;
/// How far a new copy lies from its original, in that one's widths,
const ASIDE: f64 = 1.1;
/// but between these fractions of the canvas's width.
const ASIDE_IN_CANVAS: [f64; 2] = [0.05, 0.25];

#[derive(Clone, Copy)]
enum Button {
    Again,
    Mirror,
    Edit,
}

impl Button {
    fn describe(self) -> (Icon, &'static str) {
        match self {
            Self::Again => (Icon::CopyPlus, "Drag out the same again"),
            Self::Mirror => (Icon::FlipVertical2, "Mirror"),
            Self::Edit => (Icon::Pencil, "Edit in place"),
        }
    }
}

/// In a row under the selection, or as near to that as is in view.
fn buttons(session: &Session) -> Vec<(Button, Point)> {
    let (shown, bounds): (&[Button], Option<Rect>) = match session.selected_splash_shown() {
        _ if session.transport.playing || session.has_proposal() => return Vec::new(),
        Some(splash) => (&[Button::Again], Some(splash.cone.foot_outline().bounding_box())),
        None if session.selected_placement().is_none() => return Vec::new(),
        None => (&[Button::Again, Button::Mirror, Button::Edit], bounds_of_selection(session, session.evaluated())),
    };
    let (Some(bounds), step) = (bounds, STEP * session.grab()) else { return Vec::new() };
    let half = 0.5 * step * (shown.len() - 1) as f64;
    let seen = session.viewport.visible().inflate(-half - 0.5 * step, -0.5 * step);
    let (x, y) = (bounds.center().x.max(seen.x0).min(seen.x1), (bounds.y1 + step).max(seen.y0).min(seen.y1));
    shown.iter().zip(0..).map(|(&button, index)| (button, Point::new(x - half + step * f64::from(index), y))).collect()
}

fn button_at(session: &Session, point: Point) -> Option<(Button, Point)> {
    buttons(session).into_iter().find(|(_, at)| at.distance(point) <= RADIUS * session.grab())
}

/// What a press on one of the buttons does.
pub fn grab(session: &Session, touch: Touch) -> Option<Press> {
    Some(match button_at(session, touch.at)?.0 {
        Button::Again => drag(true),
        Button::Mirror => Press::only(Action::Edit(session.change_selected("Mirror", |element, moment| {
            let pivot = element.pivot(moment.frame, 0.0);
            let foot = element.own_placement(moment.frame, 0.0) * pivot;
            element.mirror(foot, true);
        }))),
        Button::Edit => Press::only(Action::Enter(session.selected_placement()?.id.clone())),
    })
}

/// A drag that moves a copy of whatever is selected as it begins. With `places_on_click`, a click makes one too.
pub fn drag(places_on_click: bool) -> Press {
    Press::begin(Again { original: None, places_on_click })
}

struct Again {
    original: Option<Original>,
    places_on_click: bool,
}

impl Gesture for Again {
    fn drag(&mut self, session: &Session, touch: Touch) -> Vec<Action> {
        self.original = self.original.take().or_else(|| session.original_to_place());
        Vec::from_iter(self.original.as_ref().map(|original| Action::Propose(original.placing_again(touch.pull()))))
    }

    fn lift(&mut self, session: &Session, touch: Touch) -> Vec<Action> {
        let click = (self.places_on_click && !touch.is_drag).then(|| beside(session));
        click.into_iter().chain([Action::SetTool(Tool::SELECT)]).collect()
    }
}

/// Places the selection again, on the side of it that has more room.
pub fn beside(session: &Session) -> Action {
    let (scene, splash) = (session.evaluated_settled(), session.selected_splash_shown());
    let bounds = splash.map(|it| it.cone.outline().bounding_box()).or(bounds_of_selection(session, scene));
    let (Some(bounds), Some(original)) = (bounds, session.original_to_place()) else {
        return Action::tell(NO_SPLASH);
    };
    let canvas = scene.canvas.bounds();
    let [least, most] = ASIDE_IN_CANVAS.map(|fraction| fraction * canvas.width());
    let aside = (ASIDE * bounds.width()).clamp(least, most).copysign(canvas.center().x - bounds.center().x);
    Action::Edit(original.placing_again((aside.round(), 0.0).into()).then(Action::SetTool(Tool::SELECT)))
}

pub fn paint(overlay: &Overlay, session: &Session, pen: Option<Point>) {
    let radius = RADIUS as f32 * theme::GRAB;
    for (button, at) in buttons(session) {
        let (centre, (icon, name)) = (overlay.on_screen(at), button.describe());
        let is_hovered = pen.is_some_and(|pen| pen.distance(at) <= RADIUS * session.grab());
        let fill = if is_hovered { theme::CHOSEN } else { theme::PANEL };
        overlay.painter.circle(centre, radius, fill, (1.0, theme::ACCENT));
        widgets::paint_icon(&overlay.painter, centre, icon, 13.0, theme::BRIGHT);
        if is_hovered {
            let above = centre - egui::vec2(0.0, radius + 2.0);
            widgets::paint_tag(&overlay.painter, above, egui::Align2::CENTER_BOTTOM, name, theme::TEXT);
        }
    }
}
