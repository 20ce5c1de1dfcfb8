//! Bodies of material.

use egui::{Color32, Key};
use kurbo::{Point, Vec2};

use super::{KindUi, Outline};
use crate::app::gesture::draw::{Draw, Drawn};
use crate::app::session::workspace::Tool;
use crate::app::tool_ui::{Cursor, Options, ToolUi};
use crate::app::widgets::form::Form;
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::theme::Icon;
use crate::edit::keying::Moment;
use crate::evaluated::Posed;
use crate::scene::channel::{Channels, FRACTION};
use crate::scene::keys::{pair, vector};
use crate::scene::kinds::burst::Burst;
use crate::scene::kinds::{Body, Kind};
use crate::scene::{Frame, MaterialKind};

/// A new burst's speed, in the body's own widths a second. A drop and a lake both become stars in about three frames.
const BURST_WIDTHS: f64 = 6.0;

pub const TOOLS: &[ToolUi] = &[ToolUi::new(
    Tool::BODY,
    Icon::Droplet,
    "Draw a water level from wall to wall or across a cup, or draw round a shape. Click for a drop.",
    |session, _| Draw::new(session, make).begin(),
)
.hinting(&[
    (
        MaterialKind::Fire,
        "Click for an explosion on this frame, or draw round its shape. With no burst, it only burns.",
    ),
    (MaterialKind::Smoke, "Click for a poof on this frame, or draw round its shape. With no burst, it only drifts."),
])
.key(Key::L)
.options(Options::Body)
.cursor(Cursor::Brush)];

fn make(drawn: &Drawn) -> Option<Kind> {
    let body = Body::new(drawn.path.clone());
    Some(Kind::Body(Body { burst: drawn.session.tool_settings.bursts.then(|| usual_burst(&body)), ..body }))
}

fn usual_burst(body: &Body) -> Burst {
    let speed = (BURST_WIDTHS * body.path.first().bounds().size().max_side()).round().clamp(1.0, *Burst::SPEEDS.end());
    Burst { speed, ..Burst::default() }
}

impl KindUi for Body {
    fn icon(&self) -> Icon {
        Icon::Droplet
    }

    fn color(&self) -> Color32 {
        Color32::from_rgb(0x62, 0xb0, 0xff)
    }

    fn settings(&mut self, form: &mut Form, _: Posed) {
        form.channels(self.channels_mut());
        form.switch("Other side", "Fill above a line that ends on the canvas's edge.", &mut self.flip);
        burst(form, self);
    }

    fn paint(&self, overlay: &Overlay, outline: &Outline) {
        if outline.is_selected && outline.is_acting {
            overlay.fill(outline.curves, outline.color.gamma_multiply(0.15));
        }
    }

    fn velocity(&self, element: Posed, frame: Frame) -> Option<(Point, Vec2)> {
        Some((element.anchor(frame), vector(self.velocity.within(frame, 0.0))))
    }

    fn set_velocity(&mut self, moment: Moment, on_canvas: Vec2, _: f64) {
        self.velocity.set(moment, pair(on_canvas.round()));
    }

    fn acts_once(&self) -> bool {
        true
    }

    fn unnamed_material(&self) -> &'static str {
        "The first"
    }
}

fn burst(form: &mut Form, body: &mut Body) {
    let usual = usual_burst(body);
    let help = "It flies apart from its pivot, in spikes that the scene's seed places.";
    form.optional("Bursts", help, &mut body.burst, || usual);
    let Some(Burst { speed, spikes, unevenness, spread, direction }) = &mut body.burst else { return };
    form.number("Burst speed", "Of the longest spike, in pixels a second.", speed, Burst::SPEEDS);
    form.number("Spikes", "How many there are.", spikes, Burst::SPIKES);
    form.number("Unevenness", "From spikes that are all alike to a few long among short.", unevenness, FRACTION);
    form.number("Spread", "The degrees that they fan out over.", spread, Burst::SPREADS);
    if *spread < 360.0 {
        form.number("Direction", "Of the fan, in degrees clockwise from straight up.", direction, Burst::DIRECTIONS);
    }
}
