//! Splashes that are placed by hand.

use egui::Color32;

use super::KindUi;
use crate::app::tool_ui::ToolUi;
use crate::app::widgets::theme::Icon;
use crate::scene::kinds::splash::Splash;

pub const TOOLS: &[ToolUi] = &[];

impl KindUi for Splash {
    fn icon(&self) -> Icon {
        Icon::Crown
    }

    fn color(&self) -> Color32 {
        Color32::from_rgb(0xa5, 0xe3, 0xff)
    }
}
