//! The tools that draw skins, blend shapes and the paths of goals.

use super::nearest_tip;
use crate::app::canvas::draw::{Draw, Maker, closed};
use crate::app::canvas::select::under;
use crate::app::editor::Editor;
use crate::app::pad::{Gesture, Started, Touch};
use crate::geom::path::Path;
use crate::scene::element::{Element, ElementId};
use crate::scene::keys::{Ease, Key, Keyed};
use crate::scene::kinds::Kind;
use crate::scene::rig::{Goal, Morph, Skin};
use crate::scene::{Frame, Scene};

/// How long a goal takes over a new path, unless the shot ends sooner.
const PATH_SECONDS: f64 = 2.0;

/// Draws an element as any tool does. When the pen lifts, `fit` joins it to its rig and says what to select.
struct DrawAndFit<F> {
    draw: Draw,
    fit: F,
}

fn drawing(editor: &Editor, make: Maker, fit: impl Fn(&mut Scene, ElementId) -> ElementId + 'static) -> Started {
    Some(Box::new(DrawAndFit { draw: Draw::making(editor, make), fit }))
}

impl<F: Fn(&mut Scene, ElementId) -> ElementId> Gesture for DrawAndFit<F> {
    fn note(&mut self, touch: Touch) {
        self.draw.note(touch);
    }

    fn drag(&mut self, editor: &mut Editor, touch: Touch) {
        self.draw.drag(editor, touch);
    }

    fn lift(&mut self, editor: &mut Editor, touch: Touch) {
        self.draw.lift(editor, touch);
        let (before, drawn) = (editor.settled(), editor.scene());
        let Some(new) = drawn.elements.get(before.elements.len()) else { return };
        let fitted = editor.propose(&format!("Draw {}", new.kind.name()), |scene| {
            scene.elements.push(new.clone());
            (self.fit)(scene, new.id.clone())
        });
        editor.select(fitted);
    }
}

pub fn start_skin(editor: &Editor) -> Started {
    let frame = editor.transport.frame;
    let skin: Maker = |_, _, path| Some(Kind::Skin(Skin::new(shut(&path))));
    drawing(editor, skin, move |scene, id| {
        scene.dress(&id, frame);
        id
    })
}

pub fn start_blend_shape(editor: &mut Editor, touch: Touch) -> Started {
    let (scene, frame) = (editor.settled(), editor.transport.frame);
    let chosen = editor.selected(&scene).flat_map(|element| [element].into_iter().chain(scene.carriers_of(element)));
    let skin = chosen.chain(under(editor, &scene, touch.at)).find(|it| matches!(it.kind, Kind::Skin(_))).cloned();
    let Some(skin) = skin else {
        editor.notices.tell("Select the skin that the shape is for.");
        return None;
    };
    let morph: Maker = |_, _, path| Some(Kind::Morph(Morph::new(shut(&path))));
    drawing(editor, morph, move |scene, id| {
        scene.element_mut(&id).into_iter().for_each(|morph| morph.draw_onto(&skin, frame));
        id
    })
}

pub fn start_path(editor: &mut Editor, touch: Touch) -> Started {
    let (scene, frame) = (editor.settled(), editor.transport.frame);
    let Some((nearest, _)) = nearest_tip(editor, &scene, touch.at) else {
        editor.notices.tell("Draw some bones first.");
        return None;
    };
    let bone = nearest.id.clone();
    let free = |goal: &&Element| matches!(goal.kind, Kind::Goal(_)) && !goal.common.locked;
    let of_bone = || scene.elements.iter().filter(free).find(|goal| goal.driven_bone() == Some(&bone));
    let old = editor.selected(&scene).find(free).or_else(of_bone).map(|goal| goal.id.clone());
    let last = (frame + (PATH_SECONDS * scene.canvas.fps) as Frame).min(scene.canvas.frames).max(frame + 1);
    let goal: Maker =
        |_, touch, path| touch.is_drag.then(|| Kind::Goal(Goal { path: Some(path.into()), ..Goal::new(None) }));
    drawing(editor, goal, move |scene, new| {
        let line = scene.element(&new).and_then(|goal| goal.line(frame)).unwrap_or_default();
        let kept = old.clone().unwrap_or(new.clone());
        scene.elements.retain(|element| element.id != new || element.id == kept);
        if let Some(element) = scene.element_mut(&kept) {
            let path = Path::rounded(&(element.carriage(frame).inverse() * line));
            let common = &mut element.common;
            (common.offset, common.rotation, common.pivot) = Default::default();
            common.scale = 1.0.into();
            if let Kind::Goal(goal) = &mut element.kind {
                let keys = [(frame, 0.0), (last, 1.0)].map(|(frame, value)| Key { frame, value, ease: Ease::Smooth });
                (goal.at, goal.path, goal.along) = (None, Some(path.into()), Keyed::from_keys(keys));
                goal.bone.get_or_insert(bone.clone());
            }
        }
        kept
    })
}

fn shut(path: &Path) -> Path {
    Path::exact(closed(path.curves().clone()))
}
