//! Poses: key drawings that the material passes through.

use egui::{Color32, Key};

use super::KindUi;
use crate::app::gesture::draw::{Draw, Drawn};
use crate::app::session::workspace::{Tool, Toolbar};
use crate::app::tool_ui::{Options, ToolUi};
use crate::app::widgets::theme::Icon;
use crate::scene::kinds::{Kind, Pose};

pub const TOOLS: &[ToolUi] = &[ToolUi::new(
    Tool::new("Pose", Toolbar::Material),
    Icon::Shell,
    "Draw the shape that the water has on this frame, or a line over a pool for its surface.",
    |session, _| Draw::new(session, make).begin(),
)
.shift_key(Key::P)
.options(Options::Steadying)];

fn make(drawn: &Drawn) -> Option<Kind> {
    Some(Kind::Pose(Pose::new(drawn.line()?, drawn.session.frame())))
}

impl KindUi for Pose {
    fn icon(&self) -> Icon {
        Icon::Shell
    }

    fn color(&self) -> Color32 {
        Color32::from_rgb(0x4f, 0xe0, 0xd0)
    }
}
