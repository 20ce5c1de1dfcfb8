//! Fits what is drawn over a rig, in whatever pose, onto the rig as it was drawn.

use kurbo::{Affine, BezPath, Line, Point, Shape};

use super::Bone;
use crate::geom::morph::Stations;
use crate::geom::path::Path;
use crate::geom::skinning::{self, DualQuaternion};
use crate::geom::weights::Weights;
use crate::geom::{fit, similar};
use crate::scene::attach::Attachment;
use crate::scene::element::{Element, ElementId};
use crate::scene::kinds::Kind;
use crate::scene::{Frame, Scene};

impl Element {
    /// For a bone, from its joint to its tip on the canvas.
    pub fn axis(&self, frame: Frame) -> Option<Line> {
        let Kind::Bone(bone) = &self.kind else { return None };
        Some(self.canvas_from_drawn(frame, 0.0) * bone.axis(frame, 0.0))
    }

    /// Attaches a new element, whose path was drawn on the canvas at `frame`.
    pub fn draw_onto(&mut self, carrier: &Element, frame: Frame) {
        let Some(line) = self.line(frame) else { return };
        self.common.attach = Some(Attachment::new(carrier.id.clone()));
        self.set_path(&(carrier.canvas_from_drawn(frame, 0.0).inverse() * line));
    }

    fn set_path(&mut self, curves: &BezPath) {
        self.path_mut().into_iter().for_each(|path| *path = Path::rounded(curves).into());
    }
}

impl Scene {
    /// Adds a bone for each step through `joints`, which are on the canvas at `frame`. Each is made like `parent`.
    pub fn add_bones(
        &mut self,
        joints: &[Point],
        parent: Option<&Element>,
        like: &Bone,
        frame: Frame,
    ) -> Vec<ElementId> {
        let drawn_from_canvas =
            parent.map_or(Affine::IDENTITY, |parent| parent.canvas_from_drawn(frame, 0.0).inverse());
        let mut carrier = parent.map(|parent| parent.id.clone());
        let add = |ends: &[Point]| {
            let path = Path::rounded(&(drawn_from_canvas * Line::new(ends[0], ends[1]).to_path(0.1))).into();
            let bone = Bone { path, slide: None, limits: None, skeleton: Default::default(), ..like.clone() };
            let mut element = Element::new(ElementId::Number(0), Kind::Bone(bone));
            element.common.attach = carrier.take().map(Attachment::new);
            carrier.insert(self.add(element)).clone()
        };
        joints.windows(2).map(add).collect()
    }

    /// Puts a new skin on the bones that it was drawn round at `frame`. It takes over their paint and their pushing.
    pub fn dress(&mut self, skin: &ElementId, frame: Frame) {
        let Some(outline) = self.element(skin).and_then(|skin| skin.line(frame)) else { return };
        let is_covered = |element: &&Element| element.axis(frame).is_some_and(|axis| outline.contains(axis.midpoint()));
        let covered: Vec<Element> = self.elements.iter().filter(is_covered).cloned().collect();
        let Some(root) = self.common_root(&covered).cloned() else { return };
        let bones = self.bones_from(&root);
        let drawn = unposed(&outline, &bones, frame);
        let under: Vec<ElementId> = covered.into_iter().filter(|it| bones.contains(&it)).map(|it| it.id).collect();
        for element in &mut self.elements {
            match (&mut element.kind, &root.kind) {
                (Kind::Bone(bone), _) if under.contains(&element.id) => (bone.visible, bone.solid) = (false, false),
                (Kind::Skin(own), Kind::Bone(bone)) if element.id == *skin => {
                    own.paint = bone.paint.clone();
                    element.common.attach = Some(Attachment::new(root.id.clone()));
                    element.set_path(&drawn);
                }
                _ => {}
            }
        }
    }

    /// The bone that carries, or is, the most of `bones`, and of those the furthest from its root.
    fn common_root<'a>(&'a self, bones: &'a [Element]) -> Option<&'a Element> {
        let line = |bone: &'a Element| {
            [bone].into_iter().chain(self.carriers_of(bone).take_while(|it| matches!(it.kind, Kind::Bone(_))))
        };
        let reach = |root: &Element| bones.iter().filter(|bone| line(bone).any(|it| it.id == root.id)).count();
        bones.iter().flat_map(line).max_by_key(|root| (reach(root), line(root).count()))
    }
}

/// The shape that `bones`, the first of which carries the rest, would bend into `outline` on `frame`, or nearly.
fn unposed(outline: &BezPath, bones: &[&Element], frame: Frame) -> BezPath {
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
    for axes in [&axes, &at_rest, &at_rest, &at_rest] {
        let weights = Weights::new(&guess, axes, 1.0);
        for (point, posed) in guess.iter_mut().flat_map(|piece| &mut piece.points).zip(stations.points()) {
            *point = skinning::dual_quaternion(posed, &weights.at(*point), &undo);
        }
    }
    let mut drawn = BezPath::new();
    guess.iter().for_each(|piece| fit::add_loop(&mut drawn, &piece.points, 0.5));
    drawn
}
