//! Cloth: sheets, ropes and hair.

mod settings;

use egui::Color32;

use super::KindUi;
use crate::app::gesture::draw::{ARROW_SECONDS, Draw, Drawn};
use crate::app::session::Session;
use crate::app::session::workspace::{Sketch, Tool, Toolbar};
use crate::app::tool_ui::ToolUi;
use crate::app::widgets::form::Form;
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::theme::Icon;
use crate::evaluated::Posed;
use crate::scene::color::Color;
use crate::scene::keys::vector;
use crate::scene::kinds::Kind;
use crate::scene::kinds::cloth::{Cloth, ClothLook, Hold, Sort};
use crate::sketch::cloth::held_places;

const TOOLBAR: Toolbar = Toolbar::Sketch(Sketch::Cloth);

pub const TOOLS: &[ToolUi] = &[
    ToolUi::new(
        Tool::new("Sheet", TOOLBAR),
        Icon::Flag,
        "Draw any outline. It hangs from its upper corners until you hold it otherwise.",
        |session, _| Draw::new(session, sheet).begin(),
    ),
    ToolUi::new(Tool::new("Rope", TOOLBAR), Icon::Lasso, "Draw a rope from the end that it hangs by.", |session, _| {
        Draw::new(session, rope).begin()
    }),
    ToolUi::new(
        Tool::new("Hair", TOOLBAR),
        Icon::Feather,
        "Draw a tuft from its root to its tip. It springs back to that curve.",
        |session, _| Draw::new(session, hair).begin(),
    ),
];

fn sheet(drawn: &Drawn) -> Option<Kind> {
    Some(Kind::Cloth(Box::new(Cloth { hold: Hold::Corners, gather: 0.12, ..Cloth::new(Sort::Sheet, drawn.closed()) })))
}

fn rope(drawn: &Drawn) -> Option<Kind> {
    let (width, look) = ((0.2 * drawn.size()).ceil().into(), dyed([0xdfb36bff, 0xb98a4aff, 0x4a2a1aff]));
    Some(Kind::Cloth(Box::new(Cloth { width, look, ..Cloth::new(Sort::Rope, drawn.line()?) })))
}

fn hair(drawn: &Drawn) -> Option<Kind> {
    Some(Kind::Cloth(Box::new(Cloth {
        width: (0.45 * drawn.size()).ceil().into(),
        spread: (1.6 * drawn.size()).round(),
        bend_stiffness: 6.0.into(),
        damping: 3.0.into(),
        detail: 16,
        look: dyed([0xf59a3cff, 0xd96f2eff, 0x5a2416ff]),
        ..Cloth::new(Sort::Hair, drawn.line()?)
    })))
}

fn dyed(colors: [u32; 3]) -> ClothLook {
    let [fill, back, ink] = colors.map(|rgba| Color(rgba.to_be_bytes()));
    ClothLook { fill, back, ink, ..ClothLook::default() }
}

impl KindUi for Box<Cloth> {
    fn icon(&self) -> Icon {
        match self.sort {
            Sort::Sheet => Icon::Flag,
            Sort::Rope => Icon::Lasso,
            Sort::Hair => Icon::Feather,
        }
    }

    fn color(&self) -> Color32 {
        Color32::from_rgb(0xff, 0x8f, 0xb8)
    }

    fn settings(&mut self, form: &mut Form, element: Posed) {
        settings::show(form, self, &element.id);
    }

    /// Where it is held and how its wind blows, while it is selected and stands still.
    fn paint_guides(&self, overlay: &Overlay, session: &Session, element: Posed) {
        if session.transport.playing || !session.preferences.outlines || !session.is_selected(&element) {
            return;
        }
        let (scene, frame) = (session.scene(), session.frame());
        let placement = element.canvas_from_drawn(frame, 0.0);
        let held = held_places(element, self, element.span(scene.start())[0], scene.world.seed);
        held.into_iter().for_each(|place| overlay.round_handle(placement * place, self.color()));
        let (from, wind) = (element.anchor(frame), vector(self.wind.within(frame, 0.0)));
        if wind.length() > 0.0 {
            overlay.arrow(from, from + wind * ARROW_SECONDS, (1.5, self.color()));
        }
    }
}
