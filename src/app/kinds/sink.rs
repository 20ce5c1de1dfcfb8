//! Sinks, which swallow any material.

use egui::{Color32, Key};

use super::{KindUi, Outline};
use crate::app::gesture::draw::Draw;
use crate::app::session::workspace::{Tool, Toolbar};
use crate::app::tool_ui::ToolUi;
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::theme::Icon;
use crate::scene::kinds::{Kind, Sink};

pub const TOOLS: &[ToolUi] = &[ToolUi::new(
    Tool::new("Sink", Toolbar::Material).drawing_from_start(),
    Icon::Funnel,
    "Draw a shape that swallows whatever enters it, or a line that removes what crosses it.",
    |session, _| Draw::new(session, |drawn| Some(Kind::Sink(Sink { path: drawn.path.clone().into() }))).begin(),
)
.key(Key::D)];

impl KindUi for Sink {
    fn icon(&self) -> Icon {
        Icon::Funnel
    }

    fn color(&self) -> Color32 {
        Color32::from_rgb(0xf2, 0x72, 0x7f)
    }

    fn paint(&self, overlay: &Overlay, outline: &Outline) {
        overlay.fill(outline.curves, outline.color.gamma_multiply(0.18));
    }
}
