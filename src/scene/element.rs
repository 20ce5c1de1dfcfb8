//! What every drawn thing has: an id, a span of frames and a placement.

use kurbo::{Affine, Point, Vec2};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::channel::{ANGLE, COORDINATE, SCALE, Section, Spec, channels};
use super::defaults::{is_default, is_one};
pub use super::id::ElementId;
use super::keys::{Keyed, Pair};
use super::kinds::Kind;
use super::kinds::effect::PlacedEffect;
use super::kinds::rig::Bone;
use super::time::Frame;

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
    /// The id of the bone, float or obstacle that carries it, after its own placement. It is drawn where it belongs on
    /// its carrier as that was drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attach: Option<ElementId>,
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

impl Element {
    pub fn new(id: ElementId, kind: Kind) -> Self {
        Self { id, kind, common: Common::default() }
    }

    /// Its name, or without one, its kind.
    pub fn title(&self) -> &str {
        if self.common.name.is_empty() { self.kind.name() } else { &self.common.name }
    }

    pub fn carrier(&self) -> Option<&ElementId> {
        self.common.attach.as_ref()
    }

    /// For a goal, the bone that reaches for it.
    pub fn driven_bone(&self) -> Option<&ElementId> {
        if let Kind::Goal(goal) = &self.kind { goal.bone.as_ref() } else { None }
    }

    /// The ids of all the elements that it names.
    pub fn references(&self) -> impl Iterator<Item = &ElementId> {
        self.carrier().into_iter().chain(self.driven_bone())
    }

    /// Whether `carrier` is of a kind that can carry it.
    pub fn fits_on(&self, carrier: &Element) -> bool {
        if let Kind::Morph(_) = self.kind { matches!(carrier.kind, Kind::Skin(_)) } else { carrier.kind.carries() }
    }

    pub fn bone(&self) -> Option<&Bone> {
        if let Kind::Bone(bone) = &self.kind { Some(bone) } else { None }
    }

    pub fn effect(&self) -> Option<&PlacedEffect> {
        if let Kind::Effect(placed) = &self.kind { Some(placed) } else { None }
    }

    /// The first and last frame on which it acts, in a simulation that begins on `start`. A pose's are those of its
    /// lead.
    pub fn span(&self, start: Frame) -> [Frame; 2] {
        if let Kind::Pose(pose) = &self.kind {
            return [(pose.frame - pose.lead).max(start), pose.frame];
        }
        self.common.active.map_or([start, Frame::MAX], |[first, last]| [first.max(start), last])
    }

    /// Whether it acts on the motion from `frame` to the next.
    pub fn is_active(&self, frame: Frame) -> bool {
        !self.common.muted && self.common.active.is_none_or(|[first, last]| (first..=last).contains(&frame))
    }

    /// The point that it scales and turns about, before the offset, `fraction` of the way from `frame` to the next.
    pub fn pivot(&self, frame: Frame, fraction: f64) -> Point {
        let point = |[x, y]: Pair| Point::new(x, y);
        match (&self.common.pivot, self.kind.natural_pivot(frame, fraction)) {
            (Some(pivot), _) => point(pivot.within(frame, fraction)),
            (None, Some(natural)) => natural,
            (None, None) => self.kind.path().map_or(Point::ZERO, |path| path.first().bounds().center()),
        }
    }

    /// Its placement on what carries it, `fraction` of the way from `frame` to the next.
    pub fn own_placement(&self, frame: Frame, fraction: f64) -> Affine {
        self.own_placement_turned(self.common.rotation.within(frame, fraction).to_radians(), frame, fraction)
    }

    /// The same, with `radians` in place of its rotation.
    pub fn own_placement_turned(&self, radians: f64, frame: Frame, fraction: f64) -> Affine {
        let Common { offset, scale, .. } = &self.common;
        let ([x, y], scale) = (offset.within(frame, fraction), scale.within(frame, fraction));
        let (sin, cos) = libm::sincos(radians);
        let turn = Affine::new([cos * scale, sin * scale, -sin * scale, cos * scale, 0.0, 0.0]);
        let pivot = self.pivot(frame, fraction);
        turn.then_translate(pivot - turn * pivot + Vec2::new(x, y))
    }
}
