//! Floats: rigid pieces that float or sink.

use egui::{Color32, Key};

use super::KindUi;
use crate::app::gesture::draw::Draw;
use crate::app::session::workspace::{Tool, Toolbar};
use crate::app::tool_ui::ToolUi;
use crate::app::widgets::form::Form;
use crate::app::widgets::theme::Icon;
use crate::evaluated::Posed;
use crate::scene::channel::Channels;
use crate::scene::kinds::Kind;
use crate::scene::kinds::float::Float;

pub const TOOLS: &[ToolUi] = &[ToolUi::new(
    Tool::new("Float", Toolbar::Material),
    Icon::Sailboat,
    "Draw a shape that floats or sinks. Click for a ball.",
    |session, _| Draw::new(session, |drawn| Some(Kind::Float(Float::new(drawn.closed())))).begin(),
)
.shift_key(Key::F)];

impl KindUi for Float {
    fn icon(&self) -> Icon {
        Icon::Sailboat
    }

    fn color(&self) -> Color32 {
        Color32::from_rgb(0xe8, 0xc1, 0x5c)
    }

    fn settings(&mut self, form: &mut Form, _: Posed) {
        form.channels(self.channels_mut());
        form.switch("In the picture", "Paint it into exports.", &mut self.visible);
        form.color("Colour", "", &mut self.color);
    }
}
