//! What every drawn thing has: an id, a span of frames and a placement.

use std::{fmt, sync::Arc};

use kurbo::{Affine, BezPath, Point, Shape, Vec2};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::attach::Attachment;
use super::channel::{ANGLE, COORDINATE, SCALE, Section, Spec, channels};
use super::keys::{Keyed, Pair};
use super::kinds::Kind;
use super::{Canvas, Frame};
use crate::geom::{random, shore};

/// Unique in its scene. References and randomness use it, never a name or a place in the list.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "an id is a whole number or text")]
pub enum ElementId {
    Number(u64),
    Text(Arc<str>),
}

impl ElementId {
    /// A key for randomness.
    pub fn key(&self) -> u64 {
        match self {
            Self::Number(number) => random::mix(0, *number),
            Self::Text(text) => random::hash_bytes(text.as_bytes()),
        }
    }
}

impl fmt::Display for ElementId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Element {
    pub id: ElementId,
    #[serde(flatten)]
    pub kind: Kind,
    #[serde(flatten)]
    pub common: Common,
}

/// The fields that every kind of element takes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Common {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// The first and last frame; without it, the whole shot and its pre-roll.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub active: Option<[Frame; 2]>,
    /// Left out of the take and the picture.
    #[serde(skip_serializing_if = "is_default")]
    pub muted: bool,
    /// Safe from the app's tools.
    #[serde(skip_serializing_if = "is_default")]
    pub locked: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub offset: Keyed<Pair>,
    /// Degrees, clockwise.
    #[serde(skip_serializing_if = "is_default")]
    pub rotation: Keyed<f64>,
    #[serde(skip_serializing_if = "is_one")]
    pub scale: Keyed<f64>,
    /// Without it, the centre of the path's bounds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pivot: Option<Keyed<Pair>>,
    /// What carries it, after its own placement.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attach: Option<Attachment>,
}

impl Common {
    pub const FIELDS: [&str; 9] =
        ["name", "active", "muted", "locked", "offset", "rotation", "scale", "pivot", "attach"];
}

channels! {
    Common {
        offset => Spec::new("Offset", COORDINATE).under(Section::Placement)
            .tooltip("Rightwards and downwards, in canvas pixels."),
        rotation => Spec::new("Rotation", ANGLE).slider(-180.0..=180.0).angle().under(Section::Placement)
            .tooltip("Degrees, clockwise about the pivot."),
        scale => Spec::new("Scale", SCALE).slider(0.1..=4.0).under(Section::Placement)
            .tooltip("1 is the size that it was drawn at."),
        pivot => Spec::new("Pivot", COORDINATE).point().under(Section::Placement)
            .tooltip("What it turns and scales about. Ctrl+drag on the canvas moves it."),
    }
}

channels! {
    Element { kind, common }
}

impl Default for Common {
    fn default() -> Self {
        Self {
            name: String::new(),
            active: None,
            muted: false,
            locked: false,
            offset: Keyed::default(),
            rotation: Keyed::default(),
            scale: 1.0.into(),
            pivot: None,
            attach: None,
        }
    }
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn is_one(value: &Keyed<f64>) -> bool {
    *value == Keyed::Fixed(1.0)
}

impl Element {
    pub fn new(id: ElementId, kind: Kind) -> Self {
        Self { id, kind, common: Common::default() }
    }

    /// The first and last frame on which it acts, in a simulation that begins on `start`.
    pub fn span(&self, start: Frame) -> [Frame; 2] {
        self.common.active.map_or([start, Frame::MAX], |[first, last]| [first.max(start), last])
    }

    /// Whether it acts on the motion from `frame` to the next.
    pub fn is_active(&self, frame: Frame) -> bool {
        !self.common.muted && self.common.active.is_none_or(|[first, last]| (first..=last).contains(&frame))
    }

    /// The point that it scales and turns about, before the offset, `share` of the way from `frame` to the next.
    pub fn pivot(&self, frame: Frame, share: f64) -> Point {
        let point = |[x, y]: Pair| Point::new(x, y);
        match (&self.common.pivot, self.kind.natural_pivot(frame, share)) {
            (Some(pivot), _) => point(pivot.within(frame, share)),
            (None, Some(natural)) => natural,
            (None, None) => self.kind.path().map_or(Point::ZERO, |path| path.first().bounds().center()),
        }
    }

    /// Its placement on what carries it, `share` of the way from `frame` to the next.
    pub fn own_placement(&self, frame: Frame, share: f64) -> Affine {
        self.own_placement_turned(self.common.rotation.within(frame, share).to_radians(), frame, share)
    }

    /// The same, with `radians` in place of its rotation.
    pub(super) fn own_placement_turned(&self, radians: f64, frame: Frame, share: f64) -> Affine {
        let Common { offset, scale, .. } = &self.common;
        let ([x, y], scale) = (offset.within(frame, share), scale.within(frame, share));
        let (sin, cos) = libm::sincos(radians);
        let turn = Affine::new([cos * scale, sin * scale, -sin * scale, cos * scale, 0.0, 0.0]);
        let pivot = self.pivot(frame, share);
        turn.then_translate(pivot - turn * pivot + Vec2::new(x, y))
    }

    /// Its outline on the canvas at `frame`: a body's closed, a source's a circle.
    pub fn outline(&self, canvas: &Canvas, frame: Frame) -> BezPath {
        let drawn = match self.kind.disc(frame, 0.0) {
            Some(disc) => disc.to_path(0.1),
            None => self.shape(frame, 0.0).map_or_else(BezPath::new, |path| path.curves().clone()),
        };
        let placed = self.canvas_from_drawn(frame, 0.0) * drawn;
        match &self.kind {
            Kind::Body(body) => {
                shore::close(&placed, canvas.bounds(), body.flip).iter().flat_map(|shape| shape.to_curves()).collect()
            }
            _ => placed,
        }
    }
}
