//! Skins, which bones bend.

use egui::Color32;

use super::{TOOLBAR, paint_rows};
use crate::app::gesture::draw::Draw;
use crate::app::gesture::{Press, Touch};
use crate::app::kinds::KindUi;
use crate::app::session::files::FileUse;
use crate::app::session::workspace::Tool;
use crate::app::session::{Action, Change, Session};
use crate::app::tool_ui::ToolUi;
use crate::app::widgets::form::Form;
use crate::app::widgets::theme::Icon;
use crate::evaluated::Posed;
use crate::scene::channel::Channels;
use crate::scene::element::{Element, ElementId};
use crate::scene::kinds::Kind;
use crate::scene::kinds::rig::{Blend, Morph, Skin};

pub const TOOLS: &[ToolUi] = &[ToolUi::new(
    Tool::new("Skin", TOOLBAR),
    Icon::Shirt,
    "Draw round some bones. They bend the shape, and it is drawn in their place.",
    start,
)];

fn start(session: &Session, _: Touch) -> Option<Press> {
    let frame = session.frame();
    let draw = Draw::new(session, |drawn| Some(Kind::Skin(Skin::new(drawn.closed())))).fitted(move |scene, id| {
        scene.dress(&id, frame);
        id
    });
    Some(Press::begin(draw).after(Action::Pause))
}

impl KindUi for Skin {
    fn icon(&self) -> Icon {
        Icon::Shirt
    }

    fn color(&self) -> Color32 {
        Color32::from_rgb(0xf5, 0xa9, 0x8c)
    }

    fn settings(&mut self, form: &mut Form, element: Posed) {
        form.channels(self.channels_mut());
        let blends = [(Blend::DualQuaternion, "Dual quaternions"), (Blend::Linear, "Linear"), (Blend::Rigid, "Rigid")];
        let help =
            "Dual quaternions keep a bent joint's girth, and a linear blend pinches it. A rigid skin doesn't bend.";
        form.choice("Blend", help, &mut self.blend, &blends);
        form.number("Softness", "How far along the limb each joint's bend is spread.", &mut self.softness, 0.0..=1.0);
        let purpose = FileUse::ElementPicture(element.id.clone(), |kind, file| {
            if let Kind::Skin(skin) = kind {
                skin.picture = Some(file);
            }
        });
        let help = "It is stretched over the shape's bounds, and cut to the shape.";
        form.picture(help, &mut self.picture, "Remove", purpose);
        let help = "A copy of the shape, whose nodes you then move.";
        if form.buttons("Blend shapes", help, &["Add a blend shape"]).is_some() {
            let mut morph = Element::new(ElementId::Number(0), Kind::Morph(Morph::new(self.path.first().clone())));
            morph.common.attach = Some(element.id.clone());
            let add = Change::adding("Add a blend shape", |scene| [scene.add(morph)]);
            form.request(Action::Edit(add.then(Action::SetTool(Tool::NODES))));
        }
        paint_rows(form, &mut self.solid, &mut self.visible, &mut self.paint);
    }
}
