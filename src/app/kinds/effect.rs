//! Placed effects.

use egui::Color32;

use super::KindUi;
use crate::app::tool_ui::ToolUi;
use crate::app::widgets::theme::Icon;
use crate::scene::kinds::effect::PlacedEffect;

pub const TOOLS: &[ToolUi] = &[];

impl KindUi for PlacedEffect {
    fn icon(&self) -> Icon {
        Icon::Funnel
    }

    fn color(&self) -> Color32 {
        Color32::from_rgb(0xc7, 0x92, 0xea)
    }
}
