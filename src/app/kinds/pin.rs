//! Pins, which hold cloth.

use egui::Color32;
use kurbo::{Circle, Shape};

use super::KindUi;
use crate::app::gesture::draw::{Draw, Drawn};
use crate::app::session::workspace::{Sketch, Tool, Toolbar};
use crate::app::tool_ui::ToolUi;
use crate::app::widgets::theme::Icon;
use crate::geom::path::Path;
use crate::scene::kinds::Kind;
use crate::scene::kinds::cloth::Pin;

/// The radius of a pin that is only clicked, as a fraction of the tool's size.
const HEAD: f64 = 0.1;

pub const TOOLS: &[ToolUi] = &[ToolUi::new(
    Tool::new("Pin", Toolbar::Sketch(Sketch::Cloth)),
    Icon::Pin,
    "Click on cloth, or draw along it or round a part. Key the pin to move what it holds.",
    |session, _| Draw::new(session, make).begin(),
)];

fn make(drawn: &Drawn) -> Option<Kind> {
    let head = || Path::rounded(&Circle::new(drawn.touch.from, HEAD * drawn.size()).to_path(0.1));
    Some(Kind::Pin(Pin { path: drawn.line().unwrap_or_else(head).into() }))
}

impl KindUi for Pin {
    fn icon(&self) -> Icon {
        Icon::Pin
    }

    fn color(&self) -> Color32 {
        Color32::from_rgb(0x9f, 0xe0, 0x7a)
    }
}
