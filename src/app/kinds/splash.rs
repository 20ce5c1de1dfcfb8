//! Splashes that are placed by hand, and the settings that they share with those of the take.

use egui::{Color32, Key};
use kurbo::Point;

use super::KindUi;
use crate::app::gesture::draw::{Draw, Drawn};
use crate::app::gesture::{again, splash};
use crate::app::session::splashes::SplashRef;
use crate::app::session::workspace::{Tool, Toolbar};
use crate::app::session::{Action, Session};
use crate::app::tool_ui::{Options, ToolUi};
use crate::app::widgets::form::Form;
use crate::app::widgets::theme::Icon;
use crate::edit::keying::Keys;
use crate::evaluated::Posed;
use crate::look;
use crate::look::perspective::Perspective;
use crate::scene::channel::Channels;
use crate::scene::kinds::Kind;
use crate::scene::kinds::splash::{SIZE, Splash, SplashSort};
use crate::scene::{Depth, Frame, MaterialKind};

pub const SORTS: [(SplashSort, &str); 3] =
    [(SplashSort::Crown, "Crown"), (SplashSort::Splat, "Splat"), (SplashSort::Fan, "Fan")];

pub const TOOLS: &[ToolUi] = &[ToolUi::new(
    Tool::new("Splash", Toolbar::Material).only_for(&[MaterialKind::Liquid]),
    Icon::Crown,
    "Click where a splash should open on this frame, or drag out its foot. It needs no pool.",
    |session, touch| {
        splash::grab(session, touch).or_else(|| Draw::new(session, make).open().playing_if_first().begin())
    },
)
.key(Key::P)
.options(Options::Splash)
.painting(|overlay, session, _, _| splash::paint(overlay, session))];

fn make(drawn: &Drawn) -> Option<Kind> {
    let (session, touch, [x, y]) = (drawn.session, drawn.touch, drawn.start());
    let view = Perspective::of(session.settled(), session.frame());
    let level = plane_under(session, touch.from).filter(|_| !view.is_side_view()).map_or(y, f64::round);
    let depth = view.depth_at(y - level).round();
    // Past the horizon there is no plane, and it stands where it was put all the same.
    let level = (y - view.project(Point::ZERO, depth).y).round();
    let size = if touch.is_drag { 2.0 * touch.at.distance(touch.from) / view.scale(depth) } else { drawn.size() };
    Some(Kind::Splash(Splash {
        depth: Depth::At(depth),
        sort: session.tool_settings.splash_sort,
        ..Splash::new([x, level], size.round().clamp(*SIZE.range.start(), *SIZE.range.end()))
    }))
}

/// The height, in the slice, of the plane that is seen at `point`. With no pool or floor, it is the last splash's.
fn plane_under(session: &Session, point: Point) -> Option<f64> {
    let (scene, frame) = (session.evaluated_settled(), session.frame());
    let level = session.record_shown.as_ref().and_then(|shown| look::plane_level(scene, frame, &shown.record, point));
    let last = || scene.posed_elements().rfind(|element| matches!(element.kind, Kind::Splash(_)));
    level.or_else(|| Some(last()?.anchor(frame).y))
}

/// The buttons that reseed a splash of either sort, hide it, and bring back its drops.
pub fn buttons(form: &mut Form, which: &SplashRef) {
    let session = form.session;
    let Some(shape) = which.shape(session.scene(), session.frame()) else { return };
    let (hide, label) = if shape.hidden { ("Bring back", "Bring back a splash") } else { ("Hide", "Hide a splash") };
    match form.buttons("This splash", "A new seed gives another of the same size.", &["Reseed", hide]) {
        Some(0) => form.request(Action::Edit(session.reseed_splash(which))),
        Some(_) => form.request(Action::Edit(session.change_splash(label, which, |it| it.hidden = !it.hidden))),
        None => {}
    }
    match form.buttons("Use it again", "As an effect, which can be placed anywhere.", &["Place again", "Make effect"]) {
        Some(0) => form.request(Action::deferred(again::beside)),
        Some(_) => form.request(Action::MakeEffect),
        None => {}
    }
    let count = shape.hidden_drops.iter().count();
    if count > 0 && form.buttons("Hidden drops", "", &[&format!("Bring back {count}")]).is_some() {
        let change = session.change_splash("Bring back drops", which, |it| it.hidden_drops = Default::default());
        form.request(Action::Edit(change));
    }
}

impl KindUi for Splash {
    fn icon(&self) -> Icon {
        Icon::Crown
    }

    fn color(&self) -> Color32 {
        Color32::from_rgb(0xa5, 0xe3, 0xff)
    }

    fn settings(&mut self, form: &mut Form, element: Posed) {
        let help = "A crown stands in a pool, a splat on a floor, and a fan against a rock.";
        form.choice("Sort", help, &mut self.sort, &SORTS);
        form.channels(self.channels_mut());
        super::depth(form, &mut self.depth);
        form.number("Seed", "Another number gives another splash of the same size.", &mut self.seed, 0..=u32::MAX);
        buttons(form, &SplashRef::Placed(element.id.clone()));
    }

    fn place_keys(&self) -> Vec<Frame> {
        self.at.frames()
    }

    fn acts_once(&self) -> bool {
        true
    }

    fn unnamed_material(&self) -> &'static str {
        "The first"
    }
}
