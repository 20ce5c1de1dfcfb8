//! The tool that draws chains and trees of bones.

use kurbo::{Line, Point, Shape};

use super::{bone_under, tip_under};
use crate::app::editor::Editor;
use crate::app::pad::{Gesture, Started, Touch};
use crate::geom::path::Path;
use crate::geom::polyline::Polyline;
use crate::scene::element::Element;
use crate::scene::kinds::Kind;
use crate::scene::rig::Bone;

/// A line that strays further than this from straight, in grabs, has a joint there.
const CORNER: f64 = 2.0;

struct DrawBones {
    parent: Option<Element>,
    points: Vec<Point>,
}

pub fn start(editor: &mut Editor, touch: Touch) -> Started {
    let scene = editor.settled();
    let (parent, from) = match tip_under(editor, &scene, touch.at) {
        Some((parent, tip)) => (Some(parent), tip),
        None => (bone_under(editor, &scene, touch.at), touch.at),
    };
    Some(Box::new(DrawBones { parent: parent.cloned(), points: vec![from] }))
}

impl Gesture for DrawBones {
    fn note(&mut self, touch: Touch) {
        self.points.extend(touch.is_drag.then_some(touch.at));
    }

    fn drag(&mut self, editor: &mut Editor, _: Touch) {
        let (frame, reach) = (editor.transport.frame, CORNER * editor.camera.grab());
        let mut joints = Polyline::corners(&self.points, reach);
        joints.dedup_by(|one, other| one.distance(*other) < 0.25 * reach);
        let like = match self.parent.as_ref().map(|parent| &parent.kind) {
            Some(Kind::Bone(bone)) => bone.clone(),
            _ => Bone::new(Path::exact(Line::new(self.points[0], self.points[0]).to_path(0.1))),
        };
        let added = editor.propose("Draw bones", |scene| scene.add_bones(&joints, self.parent.as_ref(), &like, frame));
        editor.select(added.and_then(|mut added| added.pop()));
    }

    fn lift(&mut self, editor: &mut Editor, touch: Touch) {
        if !touch.is_drag {
            editor.select(self.parent.take().map(|parent| parent.id));
        }
    }

    fn has_trail(&self) -> bool {
        true
    }
}
