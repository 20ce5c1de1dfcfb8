//! The commands that choose what a correcting brush does.

use crate::app::session::workspace::Tool;
use crate::app::session::{Action, Session};
use crate::scene::notes::paint::PaintKind;
use crate::scene::notes::sculpt::SculptKind;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Correct {
    Shape(SculptKind),
    Paint(PaintKind),
    RubOut,
}

impl Correct {
    pub fn help(self) -> &'static str {
        match self {
            Self::Shape(SculptKind::Swell) => "Pushes the outline out.",
            Self::Shape(SculptKind::Thin) => "Draws the outline in.",
            Self::Shape(SculptKind::Smooth) => "Evens the outline.",
            Self::Shape(SculptKind::Grab | SculptKind::Edge) => "",
            Self::Paint(PaintKind::Drops) => "In the air. They fly on with the water or the splash nearest to them.",
            Self::Paint(PaintKind::Foam) => "White water, which opens into lace as it goes.",
            Self::Paint(PaintKind::Highlights) => "A glint along your line. A click makes a dot.",
            Self::Paint(PaintKind::Holes) => "Slits along your line. A click makes an oval.",
            Self::Paint(PaintKind::FlowLines) => "Streaks side by side, as wide as the brush.",
            Self::RubOut => "Takes marks of the chosen kind away, the look's own too.  (Shift+Y, or hold Shift)",
        }
    }

    fn tool(self) -> Tool {
        match self {
            Self::Shape(_) => Tool::SHAPE,
            Self::Paint(_) | Self::RubOut => Tool::PAINT,
        }
    }

    pub fn is_chosen(self, session: &Session) -> bool {
        let chosen = &session.tool_settings.correcting;
        let is_set = match self {
            Self::Shape(kind) => chosen.shaping == kind,
            Self::Paint(kind) => chosen.marks == kind,
            Self::RubOut => chosen.rub_out,
        };
        is_set && session.tool() == self.tool()
    }

    pub(super) fn run(self, session: &Session) -> Action {
        let choose = session.change_tool_settings(|settings| match self {
            Self::Shape(kind) => settings.correcting.shaping = kind,
            Self::Paint(kind) => settings.correcting.marks = kind,
            Self::RubOut => settings.correcting.rub_out = !self.is_chosen(session),
        });
        Action::all([Action::SetTool(self.tool()), choose])
    }
}
