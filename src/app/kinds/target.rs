//! Targets, which a material gathers into.

use egui::{Color32, Key};

use super::{KindUi, Outline};
use crate::app::gesture::draw::{Draw, Drawn};
use crate::app::session::workspace::{Tool, Toolbar};
use crate::app::tool_ui::ToolUi;
use crate::app::widgets::form::Form;
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::theme::Icon;
use crate::evaluated::Posed;
use crate::scene::channel::Channels;
use crate::scene::kinds::{Kind, Target};

pub const TOOLS: &[ToolUi] = &[ToolUi::new(
    Tool::new("Target", Toolbar::Material),
    Icon::Target,
    "Draw a shape for the material to gather into.",
    |session, _| Draw::new(session, make).begin(),
)
.key(Key::T)];

fn make(drawn: &Drawn) -> Option<Kind> {
    Some(Kind::Target(Target { path: drawn.closed().into(), reach: None, material: None, artwork: None }))
}

impl KindUi for Target {
    fn icon(&self) -> Icon {
        Icon::Target
    }

    fn color(&self) -> Color32 {
        Color32::from_rgb(0xbd, 0x96, 0xff)
    }

    fn settings(&mut self, form: &mut Form, _: Posed) {
        form.channels(self.channels_mut());
        form.optional("Limited reach", "Otherwise it calls material from anywhere.", &mut self.reach, || 400.0.into());
        if let Some(artwork) = &mut self.artwork {
            let colors =
                (1..).zip(&mut artwork.shapes).map(|(number, patch)| (format!("Shape {number}"), &mut patch.color));
            form.swatches("Its colours", "Of the exact artwork.", colors);
        }
    }

    fn paint(&self, overlay: &Overlay, outline: &Outline) {
        if outline.is_selected && outline.is_acting {
            overlay.fill(outline.curves, outline.color.gamma_multiply(0.15));
        }
    }
}
