//! Elements that are carried by others: a cup by a hand, a mast by a boat, one bone by another.

use std::fmt;
use std::sync::Arc;

use kurbo::{Affine, Vec2};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Frame;
use super::element::{Element, ElementId};
use super::float::FloatPose;
use super::keys::Keyed;
use super::kinds::Kind;
use super::reshape::vector;
use crate::geom::path::Path;
use crate::geom::similar;

/// What `Scene::mount` works out from the rest of the scene. It is never saved, and never makes two scenes differ.
#[derive(Clone)]
pub struct Mounted<T>(pub Option<T>);

impl<T> Default for Mounted<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> PartialEq for Mounted<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> fmt::Debug for Mounted<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("..")
    }
}

/// The id of a bone, a float or an obstacle. What is attached is drawn where it belongs on that element as it was
/// drawn, and goes wherever that goes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Attachment {
    pub to: ElementId,
    #[serde(skip)]
    pub(super) carrier: Mounted<Arc<Carrier>>,
}

pub(super) struct Carrier {
    pub element: Element,
    /// For a float: the frame on which it is placed, and where the take has it now.
    pub afloat: Option<(Frame, Option<Drift>)>,
    /// Whether it is, or is carried by, a float that has left the take.
    pub is_gone: bool,
}

/// A float's pose at `time`, in frames. For the instants round that, it is taken to keep its speed.
#[derive(Clone, Copy)]
pub(super) struct Drift {
    pub pose: FloatPose,
    pub time: f64,
    pub fps: f64,
}

impl Drift {
    fn canvas_from_placed(&self, time: f64) -> Affine {
        let (pose, seconds) = (self.pose, (time - self.time) / self.fps);
        let Vec2 { x, y } = vector(pose.centre) + vector(pose.velocity) * seconds;
        FloatPose { centre: [x, y], rotation: pose.rotation + pose.spin * seconds, ..pose }.canvas_from_placed()
    }
}

impl Attachment {
    pub fn new(to: ElementId) -> Self {
        Self { to, carrier: Mounted::default() }
    }

    /// Where the carrier has taken its drawing, `share` of the way from `frame` to the next.
    pub fn canvas_from_drawn(&self, frame: Frame, share: f64) -> Affine {
        match self.carrier.0.as_deref() {
            None => Affine::IDENTITY,
            Some(Carrier { element, afloat: None, .. }) => element.canvas_from_drawn(frame, share),
            Some(Carrier { element, afloat: Some((first, drift)), .. }) => {
                let drifted = drift.map(|drift| drift.canvas_from_placed(f64::from(frame) + share));
                drifted.unwrap_or_default() * element.canvas_from_drawn(*first, 0.0)
            }
        }
    }

    fn scale(&self, frame: Frame, share: f64) -> f64 {
        self.carrier.0.as_deref().map_or(1.0, |carrier| match carrier.afloat {
            Some((first, _)) => carrier.element.scale(first, 0.0),
            None => carrier.element.scale(frame, share),
        })
    }

    /// Whether the carrier is a float, or is carried by one.
    pub fn is_afloat(&self) -> bool {
        let carrier = self.carrier.0.as_deref();
        carrier.is_some_and(|it| it.afloat.is_some() || it.element.common.attach.as_ref().is_some_and(Self::is_afloat))
    }

    pub(super) fn is_gone(&self) -> bool {
        self.carrier.0.as_ref().is_some_and(|carrier| carrier.is_gone)
    }
}

/// How an element stops liquid, particles and cloth.
pub struct Solidity<'a> {
    /// Of the lines that are not filled.
    pub thickness: Option<&'a Keyed<f64>>,
    /// Whether its closed pieces are solid inside.
    pub filled: bool,
}

/// Whether something has one value at each quarter of a frame.
pub(super) fn is_constant<T: PartialEq>(value: impl Fn(f64) -> T) -> bool {
    let first = value(0.0);
    [0.25, 0.5, 0.75, 1.0].into_iter().all(|share| value(share) == first)
}

impl Element {
    /// Its placement, and that of whatever carries it, `share` of the way from `frame` to the next.
    pub fn canvas_from_drawn(&self, frame: Frame, share: f64) -> Affine {
        match (&self.kind, &self.common.attach) {
            (Kind::Bone(bone), _) if let Some((skeleton, index)) = &bone.skeleton.0 => {
                skeleton.pose(frame, share).placements[*index]
            }
            (_, Some(attachment)) => attachment.canvas_from_drawn(frame, share) * self.own_placement(frame, share),
            (_, None) => self.own_placement(frame, share),
        }
    }

    /// The part of its placement that comes from what carries it.
    pub fn carriage(&self, frame: Frame) -> Affine {
        self.common.attach.as_ref().map_or(Affine::IDENTITY, |attachment| attachment.canvas_from_drawn(frame, 0.0))
    }

    pub fn carrier(&self) -> Option<&ElementId> {
        self.common.attach.as_ref().map(|attachment| &attachment.to)
    }

    /// Its scale on the canvas.
    pub fn scale(&self, frame: Frame, share: f64) -> f64 {
        let carried = self.common.attach.as_ref().map_or(1.0, |attachment| attachment.scale(frame, share));
        carried * self.common.scale.within(frame, share)
    }

    /// Its rotation on the canvas, in degrees, give or take whole turns.
    pub fn rotation(&self, frame: Frame, share: f64) -> f64 {
        match self.is_placed_by_others() {
            true => similar::radians(self.canvas_from_drawn(frame, share)).to_degrees(),
            false => self.common.rotation.within(frame, share),
        }
    }

    /// Its path before `canvas_from_drawn`. A skin's is bent by its bones and blend shapes.
    pub fn shape(&self, frame: Frame, share: f64) -> Option<Path> {
        match self.skinned(frame, share) {
            Some(skinned) => Some(Path::exact(skinned.outline())),
            None => self.kind.path().map(|path| path.within(frame, share)),
        }
    }

    /// Whether its outline keeps its shape and size from `frame` to the next.
    pub fn is_rigid(&self, frame: Frame) -> bool {
        self.common.scale.is_still(frame)
            && self.kind.path().is_none_or(|path| path.is_still(frame))
            && (self.common.attach.is_none() || is_constant(|share| self.scale(frame, share)))
            && !self.is_skin_bending(frame)
    }

    /// Whether its outline stays just where it is from `frame` to the next.
    pub fn is_still(&self, frame: Frame) -> bool {
        let common = &self.common;
        self.is_rigid(frame)
            && common.offset.is_still(frame)
            && common.rotation.is_still(frame)
            && common.pivot.as_ref().is_none_or(|pivot| pivot.is_still(frame))
            && (!self.is_placed_by_others() || is_constant(|share| self.canvas_from_drawn(frame, share)))
    }

    fn is_placed_by_others(&self) -> bool {
        self.common.attach.is_some() || matches!(self.kind, Kind::Bone(_))
    }

    /// Whether `carrier` is of a kind that can carry it.
    pub fn fits_on(&self, carrier: &Element) -> bool {
        match self.kind {
            Kind::Morph(_) => matches!(carrier.kind, Kind::Skin(_)),
            _ => matches!(carrier.kind, Kind::Bone(_) | Kind::Float(_) | Kind::Obstacle(_)),
        }
    }
}
