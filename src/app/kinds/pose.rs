//! Poses: key drawings that the material passes through.

use egui::{Color32, Key};
use kurbo::{Point, Rect, Shape};

use super::{KindUi, Outline};
use crate::app::gesture::draw::{Draw, Drawn};
use crate::app::session::Session;
use crate::app::session::workspace::{Tool, Toolbar};
use crate::app::tool_ui::{Options, ToolUi};
use crate::app::viewer::Viewer;
use crate::app::widgets::form::Form;
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::theme::{self, Icon};
use crate::evaluated::key_poses::KeyPose;
use crate::evaluated::{Evaluated, Posed};
use crate::geom::path::Path;
use crate::geom::polyline::Polyline;
use crate::scene::channel::FRACTION;
use crate::scene::element::{Element, ElementId};
use crate::scene::kinds::{Kind, Pose};
use crate::scene::limits::MAX_FRAMES;
use crate::scene::{Frame, MaterialKind, Scene};

/// A new drawing replaces one on its frame if their bounds share this much of all that the two cover.
const REDRAWN: f64 = 0.5;
/// Of an onion skin's fill, and of that of the pose on the playhead's frame.
const SKIN_OPACITY: f32 = 0.14;

const TOOL: Tool = Tool::new("Key pose", Toolbar::Material);

pub const TOOLS: &[ToolUi] = &[ToolUi::new(
    TOOL,
    Icon::Shell,
    "Draw the shape that the liquid has on this frame, or a line over a pool for its surface. Draw again to replace it.",
    |session, _| Draw::new(session, make).fitted(replace_redrawn).begin(),
)
.hinting(&[
    (MaterialKind::Fire, "Draw the shape that the fire has on this frame. Draw again to replace it."),
    (MaterialKind::Smoke, "Draw the shape that the smoke has on this frame. Draw again to replace it."),
])
.shift_key(Key::T)
.options(Options::Outline)];

fn make(drawn: &Drawn) -> Option<Kind> {
    Some(Kind::Pose(Pose::new(drawn.line()?, drawn.session.frame())))
}

/// Gives a new pose's line to the one that it was drawn over, which keeps its name and its settings.
fn replace_redrawn(scene: &mut Scene, new: ElementId) -> ElementId {
    let evaluated = Evaluated::new(scene.clone());
    let Some((drawn, frame)) = evaluated.posed(&new).and_then(|it| Some((it, frame_of(&it)?))) else { return new };
    let line = drawn.outline(frame);
    let likeness = |other: Posed| {
        let [one, other] = [&line, &other.outline(frame)].map(Shape::bounding_box);
        one.intersect(other).area() / one.union(other).area()
    };
    let rivals = evaluated.posed_elements().filter(|it| it.id != new && frame_of(it) == Some(frame));
    let is_alike = |other: &Posed| scene.material_of(&other.kind).name == scene.material_of(&drawn.kind).name;
    let mut rivals = rivals.filter(|it| !it.common.locked && !it.common.muted && is_alike(it));
    let Some(old) = rivals.find(|&it| likeness(it) >= REDRAWN) else { return new };
    let path = Path::rounded(&(old.canvas_from_drawn(frame, 0.0).inverse() * &line));
    let (id, pivot) = (old.id.clone(), old.pivot(frame, 0.0));
    scene.elements.retain(|element| element.id != new);
    if let Some(Element { kind: Kind::Pose(pose), common, .. }) = scene.element_mut(&id) {
        pose.path = path.into();
        // Its pivot would follow the new line, and move it.
        if old.rotation(frame, 0.0) != 0.0 || old.scale(frame, 0.0) != 1.0 {
            common.pivot.get_or_insert([pivot.x, pivot.y].into());
        }
    }
    id
}

/// If it is a pose.
pub fn frame_of(element: &Element) -> Option<Frame> {
    if let Kind::Pose(pose) = &element.kind { Some(pose.frame) } else { None }
}

fn keys_of<'a>(scene: &'a Evaluated, id: &ElementId) -> impl Iterator<Item = &'a KeyPose> + Clone {
    scene.key_poses().iter().filter(move |key| key.element == *id)
}

/// The pose that one goes on from.
fn previous<'a>(scene: &'a Evaluated, id: &ElementId) -> Option<&'a KeyPose> {
    let key = keys_of(scene, id).find_map(|key| key.previous)?;
    scene.key_poses().iter().find(|other| other.key == key)
}

/// For a pose that follows another, the first and last frame of its bar in the dope sheet.
pub fn bar(scene: &Evaluated, element: &Element) -> Option<[Frame; 2]> {
    let frame = frame_of(element)?;
    Some([previous(scene, &element.id)?.frame + 1, frame])
}

/// Whether an end of an element's bar can be dragged by itself. Of a pose's, only the start of a lead can.
pub fn may_trim(scene: &Evaluated, element: &Element, end: usize) -> bool {
    frame_of(element).is_none() || end == 0 && previous(scene, &element.id).is_none()
}

fn is_followed(scene: &Evaluated, id: &ElementId) -> bool {
    keys_of(scene, id).any(|key| scene.key_poses().iter().any(|other| other.previous == Some(key.key)))
}

/// The tint of a pose's onion skin, if it is the nearest of its motion to either side of `frame`.
fn onion_tint(scene: &Evaluated, key: &KeyPose, frame: Frame) -> Option<Color32> {
    let all = scene.key_poses();
    if key.frame > frame {
        (key.previous.is_none() || key.from <= frame).then_some(theme::FUTURE)
    } else {
        let next = all.iter().find(|other| other.previous == Some(key.key));
        (key.frame < frame && next.is_none_or(|next| next.frame >= frame)).then_some(theme::PAST)
    }
}

fn filled(line: &Polyline) -> kurbo::BezPath {
    Polyline::new(line.points.clone(), true).to_curves()
}

impl KindUi for Pose {
    fn icon(&self) -> Icon {
        Icon::Shell
    }

    fn color(&self) -> Color32 {
        Color32::from_rgb(0x4f, 0xe0, 0xd0)
    }

    fn settings(&mut self, form: &mut Form, _: Posed) {
        form.slider("Flow", "How fast the material runs through the shape towards its tip.", &mut self.flow, FRACTION);
    }

    fn time_settings(&mut self, form: &mut Form, element: Posed, _: &Viewer) {
        let scene = element.scene;
        form.number("On frame", "The material has this shape then.", &mut self.frame, scene.start()..=MAX_FRAMES);
        let before = previous(scene, &element.id).and_then(|key| scene.element(&key.element));
        let near = format!("If near: {}", before.filter(|_| self.follows.is_none()).map_or("none", Element::title));
        let ways = [(None, near.as_str()), (Some(true), "The pose before"), (Some(false), "Nothing")];
        form.choice("Follows", "A pose that follows another is one motion with it.", &mut self.follows, &ways);
        if before.is_none() {
            form.number("Lead", "How many frames the material takes to get there.", &mut self.lead, Self::LEADS);
        }
        if !is_followed(scene, &element.id) {
            let help = "Over how many frames the material then gets its weight back.";
            form.number("Release", help, &mut self.release, Self::RELEASES);
        }
    }

    fn paint(&self, overlay: &Overlay, outline: &Outline) {
        if outline.is_selected && outline.is_acting {
            for key in keys_of(outline.element.scene, &outline.element.id) {
                overlay.fill(&filled(&key.line), outline.color.gamma_multiply(SKIN_OPACITY));
            }
        }
    }

    fn paint_guides(&self, overlay: &Overlay, session: &Session, element: Posed) {
        let scene = element.scene;
        let is_posing = session.tool() == TOOL || session.selected(scene).any(|it| frame_of(&it).is_some());
        if !is_posing || session.transport.playing || !session.preferences.outlines {
            return;
        }
        for key in keys_of(scene, &element.id) {
            let Some(tint) = onion_tint(scene, key, session.frame()) else { continue };
            let curves = key.line.to_curves();
            overlay.fill(&filled(&key.line), tint.gamma_multiply(SKIN_OPACITY));
            overlay.outline(&curves, (1.5, tint));
            let Rect { x0, x1, y0, .. } = curves.bounding_box();
            overlay.tag(Point::new(0.5 * (x0 + x1), y0 - 1.5 * overlay.grab()), &key.frame.to_string(), tint);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn onion_skins_are_the_poses_to_either_side() {
        let poses =
            [6, 12, 18, 24].map(|frame| format!(r#"{{ "kind": "pose", "path": "M0 0 h90 v90 z", "frame": {frame} }}"#));
        let text = format!(r#"{{ "format": 2, "elements": [{}] }}"#, poses.join(","));
        let scene = Evaluated::new(Scene::from_json(&text, "poses".as_ref()).unwrap());
        let tints = |frame| Vec::from_iter(scene.key_poses().iter().map(|key| onion_tint(&scene, key, frame)));
        let [earlier, later] = [theme::PAST, theme::FUTURE].map(Some);
        assert_eq!(tints(2), [later, None, None, None]);
        assert_eq!(tints(12), [earlier, None, later, None]);
        assert_eq!(tints(15), [None, earlier, later, None]);
        assert_eq!(tints(30), [None, None, None, earlier]);
    }
}
