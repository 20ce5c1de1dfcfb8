//! Emitters of particles.

mod look;
mod recipes;
mod settings;

use egui::Color32;
use kurbo::{Point, Shape, Vec2};

use super::{KindUi, set_turned_velocity, turned_velocity};
use crate::app::gesture::draw::{Draw, Drawn};
use crate::app::session::workspace::{Sketch, Tool, Toolbar};
use crate::app::tool_ui::ToolUi;
use crate::app::widgets::form::Form;
use crate::app::widgets::theme::Icon;
use crate::edit::keying::Moment;
use crate::evaluated::Posed;
use crate::scene::Frame;
use crate::scene::kinds::Kind;
use crate::scene::kinds::particles::Emitter;
use recipes::Recipe;
pub use settings::add_secondary;

const TOOLBAR: Toolbar = Toolbar::Sketch(Sketch::Particles);
/// How far apart birds and people start, in canvas pixels.
const BIRD_SPACING: f64 = 30.0;
const PERSON_SPACING: f64 = 50.0;

pub const TOOLS: &[ToolUi] = &[
    ToolUi::new(
        Tool::new("Emitter", TOOLBAR),
        Icon::Sparkles,
        "Click for a point, or draw a line or a shape. Then pick what it emits under Start from.",
        |session, _| Draw::new(session, sparks).named("emitter").playing_if_first().begin(),
    ),
    ToolUi::new(
        Tool::new("Beads on a wire", TOOLBAR),
        Icon::Waypoints,
        "Draw the wire. End where you began for a ring.",
        |session, _| Draw::new(session, beads).named("beads").begin(),
    ),
    ToolUi::new(
        Tool::new("Flock", TOOLBAR),
        Icon::Bird,
        "Draw round where the birds start. A stroke (B) through them leads them.",
        |session, _| Draw::new(session, |drawn| filling(drawn, Recipe::Flock, BIRD_SPACING)).named("flock").begin(),
    ),
    ToolUi::new(
        Tool::new("Crowd", TOOLBAR),
        Icon::Users,
        "Draw round where the people stand, and then give them a goal.",
        |session, _| Draw::new(session, |drawn| filling(drawn, Recipe::Crowd, PERSON_SPACING)).named("crowd").begin(),
    ),
];

fn sparks(drawn: &Drawn) -> Option<Kind> {
    let (at, path) = ((!drawn.touch.is_drag).then(|| drawn.start().into()), drawn.line().map(Into::into));
    Some(Kind::Emitter(Box::new(Emitter { at, path, ..Recipe::Sparks.emitter() })))
}

fn beads(drawn: &Drawn) -> Option<Kind> {
    Some(Kind::Emitter(Box::new(Emitter { path: Some(drawn.path.clone().into()), ..Recipe::Beads.emitter() })))
}

/// As many as fill the shape, about `spacing` pixels from each other.
fn filling(drawn: &Drawn, recipe: Recipe, spacing: f64) -> Option<Kind> {
    let shape = drawn.closed();
    let count = (shape.curves().area().abs() / (spacing * spacing)).round().clamp(3.0, 2000.0);
    Some(Kind::Emitter(Box::new(Emitter { path: Some(shape.into()), burst: count.into(), ..recipe.emitter() })))
}

impl KindUi for Box<Emitter> {
    fn icon(&self) -> Icon {
        Icon::Sparkles
    }

    fn color(&self) -> Color32 {
        Color32::from_rgb(0xff, 0xe0, 0x7a)
    }

    fn settings(&mut self, form: &mut Form, element: Posed) {
        settings::show(form, self, &element.id);
    }

    fn velocity(&self, element: Posed, frame: Frame) -> Option<(Point, Vec2)> {
        Some((element.anchor(frame), turned_velocity(&self.velocity, element, frame)))
    }

    fn set_velocity(&mut self, moment: Moment, on_canvas: Vec2, rotation: f64) {
        set_turned_velocity(&mut self.velocity, moment, on_canvas, rotation);
    }
}
