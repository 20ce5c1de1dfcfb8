//! Obstacles.

use egui::{Color32, Key};

use super::{KindUi, Outline};
use crate::app::gesture::draw::Draw;
use crate::app::session::workspace::{Tool, Toolbar};
use crate::app::tool_ui::ToolUi;
use crate::app::widgets::form::Form;
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::theme::Icon;
use crate::evaluated::Posed;
use crate::geom::path::Path;
use crate::scene::channel::Channels;
use crate::scene::color::Color;
use crate::scene::kinds::{Kind, Obstacle};

/// The first colour of its own that an obstacle is offered.
const CLAY: Color = Color([0xd9, 0x8f, 0x4e, 0xff]);
/// What the tool draws with: about those of a table or a cup.
const GRIP: f64 = 0.5;
const WETNESS: f64 = 0.5;

pub const TOOLS: &[ToolUi] = &[ToolUi::new(
    Tool::new("Obstacle", Toolbar::Material).drawing_from_start(),
    Icon::BrickWall,
    "Draw a wall or a vessel. End where you began for a solid shape.",
    |session, _| Draw::new(session, |drawn| Some(Kind::Obstacle(everyday(drawn.path.clone())))).begin(),
)
.key(Key::O)];

fn everyday(path: Path) -> Obstacle {
    Obstacle { grip: GRIP.into(), wetness: WETNESS.into(), ..Obstacle::new(path) }
}

impl KindUi for Obstacle {
    fn icon(&self) -> Icon {
        Icon::BrickWall
    }

    fn color(&self) -> Color32 {
        Color32::from_rgb(0xc4, 0xb7, 0xa2)
    }

    fn settings(&mut self, form: &mut Form, _: Posed) {
        form.channels(self.channels_mut());
        form.switch("Solid", "Whether a closed shape is solid inside.", &mut self.filled);
        form.switch("In the picture", "Paint it into exports.", &mut self.visible);
        if self.visible {
            form.optional("Own colour", "Otherwise it is stone grey.", &mut self.color, || CLAY);
            self.color.iter_mut().for_each(|color| form.color("Colour", "", color));
        }
    }

    /// One that is in the picture shows its thickness there.
    fn paint(&self, overlay: &Overlay, Outline { session, element, curves, color, .. }: &Outline) {
        if !self.visible {
            let width = self.thickness.within(session.frame(), 0.0) * element.scale(session.frame(), 0.0);
            overlay.outline(curves, ((width * overlay.viewport.zoom) as f32, color.gamma_multiply(0.5)));
            if self.filled {
                overlay.fill(curves, color.gamma_multiply(0.3));
            }
        }
    }
}
