//! Sources of material.

use egui::{Color32, Key};
use kurbo::{Point, Vec2};

use super::{KindUi, Outline, set_turned_velocity, turned_velocity};
use crate::app::gesture::draw::{AIR_ARROW_SECONDS, ARROW_SECONDS, Draw, Drawn};
use crate::app::session::workspace::{Tool, Toolbar};
use crate::app::tool_ui::{Cursor, Options, ToolUi};
use crate::app::widgets::form::Form;
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::theme::Icon;
use crate::edit::keying::{Keys, Moment};
use crate::evaluated::Posed;
use crate::scene::channel::Channels;
use crate::scene::keys::vector;
use crate::scene::kinds::{Kind, Source};
use crate::scene::{Frame, MaterialKind};
use crate::stage::emitters::WELLING_SPEED;

pub const TOOLS: &[ToolUi] = &[ToolUi::new(
    Tool::new("Source", Toolbar::Material),
    Icon::ShowerHead,
    "Drag from the nozzle the way that it should squirt: the further, the faster.",
    |session, _| Draw::new(session, make).begin(),
)
.hinting(&[
    (MaterialKind::Fire, "Click for a fire that burns on the spot, or drag from there for a jet of flame."),
    (MaterialKind::Smoke, "Click where it should rise from, or drag from there to blow it one way."),
])
.key(Key::S)
.options(Options::Size)
.cursor(Cursor::Brush)];

fn make(drawn: &Drawn) -> Option<Kind> {
    let seconds = if drawn.session.material().is_gas() { AIR_ARROW_SECONDS } else { ARROW_SECONDS };
    let velocity = drawn.velocity_or(seconds, drawn.session.handling().squirt);
    Some(Kind::Source(Source::new(drawn.start(), 0.5 * drawn.size(), velocity)))
}

impl KindUi for Source {
    fn icon(&self) -> Icon {
        Icon::ShowerHead
    }

    fn color(&self) -> Color32 {
        Color32::from_rgb(0x52, 0xdb, 0xc4)
    }

    fn settings(&mut self, form: &mut Form, _: Posed) {
        form.channels(self.channels_mut());
        let speed = Some(vector(*self.velocity.first()).hypot()).filter(|&speed| speed > 0.0);
        let full = 2.0 * self.radius.first() * speed.unwrap_or(WELLING_SPEED);
        form.optional("Own rate", "Otherwise the nozzle runs full.", &mut self.rate, || {
            full.round().max(1000.0).into()
        });
        form.optional("In blobs", "Whole discs in place of a stream.", &mut self.blobs, || 4.0.into());
    }

    fn paint(&self, overlay: &Overlay, outline: &Outline) {
        // A gas stays in its source, and the tint would spoil a flame's core.
        if !outline.element.scene.material_of(&outline.element.kind).is_gas() {
            overlay.fill(outline.curves, outline.color.gamma_multiply(0.18));
        }
    }

    fn velocity(&self, element: Posed, frame: Frame) -> Option<(Point, Vec2)> {
        let nozzle = element.canvas_from_drawn(frame, 0.0) * vector(self.at.within(frame, 0.0)).to_point();
        Some((nozzle, turned_velocity(&self.velocity, element, frame)))
    }

    fn set_velocity(&mut self, moment: Moment, on_canvas: Vec2, rotation: f64) {
        set_turned_velocity(&mut self.velocity, moment, on_canvas, rotation);
    }

    fn place_keys(&self) -> Vec<Frame> {
        self.at.frames()
    }

    fn unnamed_material(&self) -> &'static str {
        "The first"
    }
}
