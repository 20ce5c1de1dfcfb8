//! Blend shapes of a skin.

use egui::Color32;

use super::TOOLBAR;
use crate::app::gesture::draw::Draw;
use crate::app::gesture::hit::under;
use crate::app::gesture::{Press, Touch};
use crate::app::kinds::KindUi;
use crate::app::session::workspace::Tool;
use crate::app::session::{Action, Session};
use crate::app::tool_ui::ToolUi;
use crate::app::widgets::theme::Icon;
use crate::edit::reshape::PosedMut;
use crate::scene::kinds::Kind;
use crate::scene::kinds::rig::Morph;

pub const TOOLS: &[ToolUi] = &[ToolUi::new(
    Tool::new("Blend shape", TOOLBAR),
    Icon::Drama,
    "Select a skin, and draw it again as it should become. Key its amount to blend.",
    start,
)];

fn start(session: &Session, touch: Touch) -> Option<Press> {
    let (scene, frame) = (session.evaluated_settled(), session.frame());
    let chosen = session.selected(scene).flat_map(|element| std::iter::successors(Some(element), |it| it.parent()));
    let skin = chosen.chain(under(session, scene, touch.at)).find(|it| matches!(it.kind, Kind::Skin(_)));
    let Some(skin) = skin.map(|skin| skin.id.clone()) else {
        return Some(Press::only(Action::tell("Select the skin that the shape is for.")));
    };
    let before = scene.clone();
    let draw = Draw::new(session, |drawn| Some(Kind::Morph(Morph::new(drawn.closed())))).fitted(move |scene, id| {
        scene.element_mut(&id).into_iter().for_each(|morph| PosedMut::new(morph, &before).draw_onto(&skin, frame));
        id
    });
    Some(Press::begin(draw).after(Action::Pause))
}

impl KindUi for Morph {
    fn icon(&self) -> Icon {
        Icon::Drama
    }

    fn color(&self) -> Color32 {
        Color32::from_rgb(0xe6, 0x8c, 0xd2)
    }
}
