//! Fits what is drawn over a rig, in whatever pose, onto the rig as it was drawn.

use kurbo::{Affine, BezPath, Line, Point, Shape};

use super::reshape::PosedMut;
use crate::evaluated::{Evaluated, Posed};
use crate::geom::morph::Stations;
use crate::geom::path::Path;
use crate::geom::skinning::DualQuaternion;
use crate::geom::weights::Weights;
use crate::geom::{fit, similar, skinning};
use crate::scene::element::{Element, ElementId};
use crate::scene::kinds::Kind;
use crate::scene::kinds::rig::Bone;
use crate::scene::{Frame, Scene};

/// The refinements of the weights when a skin is drawn over a bent rig.
const UNPOSING_ROUNDS: usize = 3;

impl PosedMut<'_> {
    /// Attaches a new element, whose path was drawn on the canvas at `frame`.
    pub fn draw_onto(&mut self, carrier: &ElementId, frame: Frame) {
        let Some(path) = self.kind.path().map(|path| path.within(frame, 0.0)) else { return };
        let line = self.canvas_from_drawn(frame) * path.curves();
        self.common.attach = Some(carrier.clone());
        let drawn = self.carriage(frame).inverse() * line;
        self.set_path(&drawn);
    }
}

impl Element {
    fn set_path(&mut self, curves: &BezPath) {
        self.path_mut().into_iter().for_each(|path| *path = Path::rounded(curves).into());
    }
}

impl Scene {
    /// Adds a bone for each step through `joints`, which are on the canvas at `frame`. Each is made like `like`.
    pub fn add_bones(
        &mut self,
        joints: &[Point],
        parent: Option<&ElementId>,
        like: &Bone,
        frame: Frame,
    ) -> Vec<ElementId> {
        let carriage = parent.and_then(|id| Some(Evaluated::new(self.clone()).posed(id)?.carrying(frame, 0.0)));
        let (drawn_from_canvas, mut carrier) = (carriage.unwrap_or_default().inverse(), parent.cloned());
        let add = |ends: &[Point]| {
            let path = Path::rounded(&(drawn_from_canvas * Line::new(ends[0], ends[1]).to_path(0.1))).into();
            let bone = Bone { path, slide: None, limits: None, ..like.clone() };
            let mut element = Element::new(ElementId::Number(0), Kind::Bone(bone));
            element.common.attach = carrier.take();
            carrier.insert(self.add(element)).clone()
        };
        joints.windows(2).map(add).collect()
    }

    /// Puts a new skin on the bones that it was drawn round at `frame`. It takes over their paint and their pushing.
    pub fn dress(&mut self, skin: &ElementId, frame: Frame) {
        let before = Evaluated::new(self.clone());
        let Some(outline) = before.posed(skin).and_then(|skin| skin.line(frame)) else { return };
        let is_covered = |element: &Posed| element.axis(frame).is_some_and(|axis| outline.contains(axis.midpoint()));
        let Some(root) = common_root(&Vec::from_iter(before.posed_elements().filter(is_covered))) else { return };
        let bones = root.bones_beyond();
        let drawn = unposed(&outline, &bones, frame);
        let under = Vec::from_iter(bones.into_iter().filter(is_covered).map(|bone| &bone.original.id));
        for element in &mut self.elements {
            if let Kind::Bone(bone) = &mut element.kind
                && under.contains(&&element.id)
            {
                (bone.visible, bone.solid) = (false, false);
            }
            if let (Kind::Skin(own), Some(bone)) = (&mut element.kind, root.bone())
                && element.id == *skin
            {
                own.paint = bone.paint.clone();
                element.common.attach = Some(root.id.clone());
                element.set_path(&drawn);
            }
        }
    }
}

/// The bone that carries, or is, the most of `bones`, and of those the furthest from its root.
fn common_root<'a>(bones: &[Posed<'a>]) -> Option<Posed<'a>> {
    let line = |bone: Posed<'a>| std::iter::successors(Some(bone), |it| it.parent().filter(|it| it.bone().is_some()));
    let reach = |root: Posed| bones.iter().filter(|&&bone| line(bone).any(|it| it.id == root.id)).count();
    bones.iter().copied().flat_map(line).max_by_key(|&root| (reach(root), line(root).count()))
}

/// The shape that `bones`, the first of which carries the rest, would bend into `outline` on `frame`, or nearly.
fn unposed(outline: &BezPath, bones: &[Posed], frame: Frame) -> BezPath {
    let undo: Vec<Affine> = bones.iter().map(|bone| bone.canvas_from_drawn(frame, 0.0).inverse()).collect();
    let is_as_drawn = |other: &Affine| {
        let motion = *other * undo[0].inverse();
        similar::radians(motion).abs() < 1e-4 && motion.translation().length() < 0.1
    };
    if undo.iter().all(is_as_drawn) {
        return undo[0] * outline;
    }
    let (stations, axes) = (Stations::new(outline), Vec::from_iter(bones.iter().filter_map(|bone| bone.axis(frame))));
    let at_rest: Vec<Line> = undo.iter().zip(&axes).map(|(&undo, &axis)| undo * axis).collect();
    let undo: Vec<_> = undo.into_iter().zip(&axes).map(|(undo, axis)| DualQuaternion::new(undo, axis.p0)).collect();
    // It will be bent by the weights of the shape that is sought, so those of the posed one are only a first guess.
    let mut guess = stations.outlines.clone();
    for axes in [&axes].into_iter().chain([&at_rest; UNPOSING_ROUNDS]) {
        let weights = Weights::new(&guess, axes, 1.0);
        for (point, posed) in guess.iter_mut().flat_map(|piece| &mut piece.points).zip(stations.points()) {
            *point = skinning::dual_quaternion(posed, &weights.at(*point), &undo);
        }
    }
    let mut drawn = BezPath::new();
    guess.iter().for_each(|piece| fit::add_compact_loop(&mut drawn, &piece.points, 0.5));
    drawn
}
