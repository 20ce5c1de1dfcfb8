//! An element together with whatever carries it: a cup by a hand, a mast by a boat, one bone by another.

use std::ops::Deref;

use kurbo::{Affine, BezPath, Point, Shape, Vec2};

use super::Evaluated;
use crate::geom::path::Path;
use crate::geom::{shore, similar};
use crate::scene::element::Element;
use crate::scene::hierarchy::{Hierarchy, Relations};
use crate::scene::keys::vector;
use crate::scene::kinds::Kind;
use crate::scene::kinds::float::FloatPose;
use crate::scene::{Frame, Scene};

/// An element of an evaluated scene. It reads as the element, and also knows where that is on the canvas.
#[derive(Clone, Copy)]
pub struct Posed<'a> {
    pub scene: &'a Evaluated,
    /// What it reads as, borrowed for as long as the scene is.
    pub original: &'a Element,
    pub(super) index: usize,
}

impl Deref for Posed<'_> {
    type Target = Element;

    fn deref(&self) -> &Element {
        self.original
    }
}

impl<'a> Posed<'a> {
    pub(super) fn new(scene: &'a Evaluated, index: usize) -> Self {
        Self { scene, original: &scene.elements[index], index }
    }

    pub(super) fn relations(self) -> &'a Relations {
        &self.scene.rigging.hierarchy.relations[self.index]
    }

    /// Its place in the scene's list.
    pub fn index(self) -> usize {
        self.index
    }

    /// What carries it.
    pub fn parent(self) -> Option<Self> {
        self.relations().carrier.map(|index| self.scene.posed_at(index))
    }

    /// Whether it is muted, or rides on a float that has left the take.
    pub fn is_muted(self) -> bool {
        self.common.muted || std::iter::successors(self.parent(), |it| it.parent()).any(Self::is_lost_float)
    }

    /// Whether it acts on the motion from `frame` to the next.
    pub fn is_active(self, frame: Frame) -> bool {
        self.original.is_active(frame) && !self.is_muted()
    }

    /// Whether a float carries it, or carries what does.
    pub fn is_afloat(self) -> bool {
        is_afloat(self.scene, &self.scene.rigging.hierarchy, self.index)
    }

    /// Its placement, and that of whatever carries it, `fraction` of the way from `frame` to the next.
    pub fn canvas_from_drawn(self, frame: Frame, fraction: f64) -> Affine {
        match (self.relations().limb, self.parent()) {
            (Some((skeleton, limb)), _) => self.scene.pose(skeleton, frame, fraction).placements[limb],
            (None, Some(parent)) => parent.carrying(frame, fraction) * self.own_placement(frame, fraction),
            (None, None) => self.own_placement(frame, fraction),
        }
    }

    /// Where it takes what is attached to it.
    pub fn carrying(self, frame: Frame, fraction: f64) -> Affine {
        match self.launch() {
            Some(first) => {
                self.drift(f64::from(frame) + fraction).unwrap_or_default() * self.canvas_from_drawn(first, 0.0)
            }
            None => self.canvas_from_drawn(frame, fraction),
        }
    }

    /// The part of its placement that comes from what carries it.
    pub fn carriage(self, frame: Frame) -> Affine {
        self.parent().map_or(Affine::IDENTITY, |parent| parent.carrying(frame, 0.0))
    }

    /// Its scale on the canvas.
    pub fn scale(self, frame: Frame, fraction: f64) -> f64 {
        let carried = self.parent().map_or(1.0, |parent| match parent.launch() {
            Some(first) => parent.scale(first, 0.0),
            None => parent.scale(frame, fraction),
        });
        carried * self.common.scale.within(frame, fraction)
    }

    /// Its rotation on the canvas, in degrees, give or take whole turns.
    pub fn rotation(self, frame: Frame, fraction: f64) -> f64 {
        match self.is_placed_by_others() {
            true => similar::radians(self.canvas_from_drawn(frame, fraction)).to_degrees(),
            false => self.common.rotation.within(frame, fraction),
        }
    }

    /// Where its pivot is on the canvas.
    pub fn anchor(self, frame: Frame) -> Point {
        self.canvas_from_drawn(frame, 0.0) * self.pivot(frame, 0.0)
    }

    /// Its path before `canvas_from_drawn`. A skin's is bent by its bones and blend shapes.
    pub fn shape(self, frame: Frame, fraction: f64) -> Option<Path> {
        match self.skinned(frame, fraction) {
            Some(skinned) => Some(Path::exact(skinned.outline())),
            None => self.kind.path().map(|path| path.within(frame, fraction)),
        }
    }

    /// Its path on the canvas, open where it was drawn open.
    pub fn line(self, frame: Frame) -> Option<BezPath> {
        self.kind.path().map(|path| self.canvas_from_drawn(frame, 0.0) * path.within(frame, 0.0).curves())
    }

    /// Its outline on the canvas at `frame`: a body's closed, a source's a circle.
    pub fn outline(self, frame: Frame) -> BezPath {
        let drawn = match self.kind.disc(frame, 0.0) {
            Some(disc) => disc.to_path(0.1),
            None => self.shape(frame, 0.0).map_or_else(BezPath::new, |path| path.curves().clone()),
        };
        let placed = self.canvas_from_drawn(frame, 0.0) * drawn;
        let Kind::Body(body) = &self.kind else { return placed };
        shore::close(&placed, self.scene.canvas.bounds(), body.flip)
            .iter()
            .flat_map(|shape| shape.to_curves())
            .collect()
    }

    /// Whether its outline keeps its shape and size from `frame` to the next.
    pub fn is_rigid(self, frame: Frame) -> bool {
        self.common.scale.is_still(frame)
            && self.kind.path().is_none_or(|path| path.is_still(frame))
            && (self.parent().is_none() || is_constant(|fraction| self.scale(frame, fraction)))
            && !self.is_skin_bending(frame)
    }

    /// Whether its outline stays just where it is from `frame` to the next.
    pub fn is_still(self, frame: Frame) -> bool {
        let common = &self.common;
        self.is_rigid(frame)
            && common.offset.is_still(frame)
            && common.rotation.is_still(frame)
            && common.pivot.as_ref().is_none_or(|pivot| pivot.is_still(frame))
            && (!self.is_placed_by_others() || is_constant(|fraction| self.canvas_from_drawn(frame, fraction)))
    }

    fn is_placed_by_others(self) -> bool {
        self.parent().is_some() || self.relations().limb.is_some()
    }

    /// For a float, the frame on which it is placed. From there the take moves it.
    fn launch(self) -> Option<Frame> {
        matches!(self.kind, Kind::Float(_)).then(|| self.span(self.scene.start())[0])
    }

    /// For a float, its motion since it was placed. Near the time of the floats' poses, it is taken to keep its speed.
    fn drift(self, time: f64) -> Option<Affine> {
        let floats = self.scene.floats.as_ref()?;
        let pose = *floats.poses.iter().find(|pose| pose.key == self.id.key())?;
        let seconds = (time - floats.time) / self.scene.canvas.fps;
        let Vec2 { x, y } = vector(pose.centre) + vector(pose.velocity) * seconds;
        Some(FloatPose { centre: [x, y], rotation: pose.rotation + pose.spin * seconds, ..pose }.canvas_from_placed())
    }

    fn is_lost_float(self) -> bool {
        self.scene.floats.as_ref().zip(self.launch()).is_some_and(|(floats, first)| {
            !self.common.muted
                && floats.time > first.into()
                && floats.poses.iter().all(|pose| pose.key != self.id.key())
        })
    }
}

pub(super) fn is_afloat(scene: &Scene, hierarchy: &Hierarchy, index: usize) -> bool {
    hierarchy.carriers_of(index).any(|carrier| matches!(scene.elements[carrier].kind, Kind::Float(_)))
}

/// Whether something has one value at each quarter of a frame.
pub(super) fn is_constant<T: PartialEq>(value: impl Fn(f64) -> T) -> bool {
    let first = value(0.0);
    [0.25, 0.5, 0.75, 1.0].into_iter().all(|fraction| value(fraction) == first)
}
