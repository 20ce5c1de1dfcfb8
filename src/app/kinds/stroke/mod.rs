//! Strokes, which steer a material along a line.

mod overlay;
mod settings;

use egui::{Color32, Key};
use kurbo::Shape;

use super::{KindUi, Outline};
use crate::app::gesture::draw::{Draw, Drawn};
use crate::app::session::Session;
use crate::app::session::tool_settings::{Brush, Figure};
use crate::app::session::workspace::Tool;
use crate::app::stroke_path::StrokePath;
use crate::app::tool_ui::{Cursor, Options, ToolUi};
use crate::app::viewer::Viewer;
use crate::app::widgets::form::Form;
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::theme::Icon;
use crate::evaluated::Posed;
use crate::look::position;
use crate::scene::MaterialKind;
use crate::scene::kinds::{Kind, Stroke};
use crate::take::record::Particle;
pub use settings::offer_to_pour;

pub const TOOLS: &[ToolUi] = &[ToolUi::new(
    Tool::STROKE,
    Icon::Brush,
    "Draw the way that the liquid should go. It sets off on this frame.",
    |session, _| Draw::new(session, make).open().playing_if_first().begin(),
)
.hinting(&[
    (MaterialKind::Fire, "Draw the way that the fire should go. Start in a fire to draw that one out."),
    (MaterialKind::Smoke, "Draw the way that the smoke should go. Start in some to draw that out."),
])
.key(Key::B)
.options(Options::Stroke)
.cursor(Cursor::Brush)];

/// The brush that was chosen. Until one is, it pours if there is nothing to carry, so that a scribble makes something.
pub fn brush(session: &Session) -> Brush {
    session.tool_settings.brush.unwrap_or_else(|| if session.has_some_to_carry() { Brush::Carry } else { Brush::Pour })
}

/// Whether the pen came down on a source of the gas in hand, or in that gas as it stands still on the canvas.
fn starts_in_gas(Drawn { session, touch, .. }: &Drawn) -> bool {
    let (scene, material, frame) = (session.evaluated_settled(), session.material(), session.frame());
    let Some(index) = scene.material_index(&material.name).filter(|_| material.is_gas()) else { return false };
    let is_its_source = |element: Posed| {
        matches!(element.kind, Kind::Source(_))
            && element.is_active(frame)
            && scene.material_made(element.kind.material()) == index
            && element.outline(frame).contains(touch.from)
    };
    let is_under_pen = |tracer: Particle| {
        usize::from(tracer.liquid) == index
            && position(&tracer).distance(touch.from) < 0.25 * session.tool_settings.size
    };
    let still = session.record_shown.as_ref().filter(|_| !session.transport.playing);
    scene.posed_elements().any(is_its_source)
        || still.is_some_and(|shown| shown.record.tracer_particles().any(is_under_pen))
}

fn make(drawn: &Drawn) -> Option<Kind> {
    let settings = &drawn.session.tool_settings;
    let brush = if settings.brush.is_none() && starts_in_gas(drawn) { Brush::Carry } else { brush(drawn.session) };
    let mut stroke = Stroke { speed: settings.speed.into(), width: settings.size.into(), ..Stroke::new(drawn.line()?) };
    brush.apply_to(&mut stroke);
    stroke.keep_speed = settings.keep_speed && brush == Brush::Nudge;
    if settings.figure == Figure::Freehand && settings.speed_from_pace {
        stroke.speed_along = drawn.pen.pace();
    }
    if settings.figure == Figure::Freehand && settings.width_from_pressure {
        stroke.width_along = drawn.pen.pressure();
    }
    if settings.draw_on {
        stroke.draw_on = (drawn.pen.seconds() * drawn.session.settled().canvas.fps).round().max(1.0);
    }
    Some(Kind::Stroke(stroke))
}

impl KindUi for Stroke {
    fn icon(&self) -> Icon {
        Icon::Brush
    }

    fn color(&self) -> Color32 {
        Color32::from_rgb(0xff, 0x9d, 0x57)
    }

    fn settings(&mut self, form: &mut Form, element: Posed) {
        settings::show(form, self, self.material.is_some() && element.scene.material_of(&element.kind).is_gas());
    }

    fn unnamed_material(&self) -> &'static str {
        "Any, and particles"
    }

    fn time_settings(&mut self, form: &mut Form, element: Posed, viewer: &Viewer) {
        settings::timing(form, self, element, viewer);
    }

    fn paint(
        &self,
        overlay: &Overlay,
        &Outline { session, viewer, element, color, is_selected, is_acting, .. }: &Outline,
    ) {
        for (piece, path) in StrokePath::all(element, session.frame()).iter().enumerate() {
            overlay::paint_band(overlay, path, session.frame(), color, is_selected || is_acting);
            if let Some(timing) = viewer.survey.timings(&element.id).get(piece).filter(|_| is_selected) {
                overlay::paint_ticks(overlay, path, &timing.progress, session.frame(), color);
            }
        }
    }

    fn paint_guides(&self, overlay: &Overlay, session: &Session, element: Posed) {
        let is_marking = session.tool() == Tool::BEHIND;
        if !self.behind.0.is_empty() && (is_marking || session.preferences.outlines) {
            let is_clear = is_marking || (session.is_selected(&element) && !session.transport.playing);
            for path in StrokePath::all(element, session.frame()) {
                overlay::paint_stretches(overlay, &path, if is_clear { 1.0 } else { 0.35 });
            }
        }
    }
}
