//! Corrections that displace what is drawn. They store the pen's geometry, never a particle's id.

use std::ops::RangeInclusive;

use kurbo::Point;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::correction::Correction;
use super::splash::DropSet;
use crate::geom::path::Path;
use crate::geom::polyline::Polyline;
use crate::scene::channel::{COORDINATE, FRACTION, Spec};
use crate::scene::defaults::{is_default, is_one, one};
use crate::scene::keys::{Pair, vector};
use crate::scene::limits::{Fault, MAX_FRAMES, at_most, check_path, in_range};
use crate::scene::material::Material;

const MAX_SCULPTS: usize = 500;
/// Of one line, in pixels.
const LENGTHS: RangeInclusive<f64> = 0.0..=100_000.0;
/// Of the pen's line. Each is tried against the whole drawing.
const MAX_PIECES: usize = 16;

pub const RADIUS: Spec = Spec::new("Radius", 1.0..=10_000.0).slider(5.0..=400.0).tooltip("How far it reaches.");
pub const SOFTNESS: Spec =
    Spec::new("Softness", FRACTION).tooltip("The part of the radius over which the grab fades out.");
pub const TURN: Spec = Spec::new("Turn", -360.0..=360.0).slider(-180.0..=180.0).angle().tooltip("Degrees, clockwise.");
pub const SCALE: Spec = Spec::new("Scale", 0.1..=5.0).slider(0.25..=3.0).tooltip("1 is the size that it has.");
pub const BEND: Spec =
    Spec::new("Bend", -540.0..=540.0).slider(-270.0..=270.0).angle().tooltip("Degrees that its tip curls clockwise.");
pub const STRENGTH: Spec = Spec::new("Strength", FRACTION).tooltip("How much one stroke of the brush does.");

/// Sculpts act in the order of their list, each on what is drawn after the earlier ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sculpt {
    #[serde(flatten)]
    pub correction: Correction,
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: SculptKind,
    /// How far it reaches from `at`, or from `path`.
    pub radius: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub holds: Holds,
    /// The point that a grab takes hold of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<Pair>,
    /// Where the horn that ends at `at` is rooted. With it, a grab holds the whole horn, and its root stays.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<Pair>,
    /// How far a grab moves what is at `at`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by: Pair,
    /// Degrees clockwise, about `root` or else `at`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn: f64,
    /// A factor on the size of what is grabbed.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub scale: f64,
    /// Degrees that the tip curls clockwise.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bend: f64,
    /// The part of the radius over which a grab fades out, from 0 to 1.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub softness: f64,
    /// A brush's stroke, or the line that an edge takes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<Path>,
    /// The outline that a brush or an edge changes on a splash, with the water on its right. The simulated liquid's
    /// outline is found from its particles.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<Path>,
    /// How much a brush does, from 0 to 1.
    #[serde(default = "half", skip_serializing_if = "is_half")]
    pub strength: f64,
}

fn half() -> f64 {
    0.5
}

fn is_half(value: &f64) -> bool {
    *value == half()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SculptKind {
    /// Moves, turns, scales and bends.
    #[default]
    Grab,
    /// A brush that pushes the outline out.
    Swell,
    /// A brush that draws the outline in.
    Thin,
    /// A brush that evens the outline.
    Smooth,
    /// The outline takes the line that is drawn.
    Edge,
}

impl SculptKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Grab => "grab",
            Self::Swell => "swell",
            Self::Thin => "thin",
            Self::Smooth => "smooth",
            Self::Edge => "edge",
        }
    }
}

/// Which of the things within its reach a sculpt acts on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Holds {
    #[default]
    All,
    /// Only the piece of simulated material that is under the pen.
    Piece,
    /// Only one splash, or a part of it.
    Splash(HeldSplash),
}

/// A splash is known by its impact's time and place, so that it is found again after an edit has nudged it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HeldSplash {
    /// When it struck, on the take's clock.
    pub frame: f64,
    /// The middle of its foot.
    pub at: Pair,
    /// Across its foot.
    pub size: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub part: SplashPart,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SplashPart {
    /// With its drops, rings and mist.
    #[default]
    Whole,
    /// The half of its sheet that is further from the viewer.
    Far,
    Near,
    Column,
    /// One drop, by its number.
    Drop(u32),
}

impl Sculpt {
    /// A grab that does nothing yet.
    pub fn grab(correction: Correction, at: Point, radius: f64) -> Self {
        Self { at: Some([at.x, at.y]), ..Self::blank(correction, SculptKind::Grab, radius) }
    }

    /// A brush's stroke or an edge.
    pub fn along(correction: Correction, kind: SculptKind, path: Path, radius: f64) -> Self {
        Self { path: Some(path), ..Self::blank(correction, kind, radius) }
    }

    /// A redrawn edge. If `path` is closed, all the free surface within `radius` of it takes that line.
    pub fn edge(correction: Correction, path: Path, radius: f64) -> Self {
        Self::along(correction, SculptKind::Edge, path, radius)
    }

    fn blank(correction: Correction, kind: SculptKind, radius: f64) -> Self {
        let (holds, at, root, by, turn, bend, path, from) = Default::default();
        let (scale, softness, strength) = (one(), one(), half());
        Self { correction, kind, radius, holds, at, root, by, turn, scale, bend, softness, path, from, strength }
    }

    /// Where it is on its frame: the point that is grabbed, or the middle of its line.
    pub fn place(&self) -> Point {
        let line = self.path.iter().flat_map(|path| Polyline::flatten(path.curves())).next();
        let middle = || line.map(|line| line.resampled(3)[1]);
        self.at.map(|at| vector(at).to_point()).or_else(middle).unwrap_or_default()
    }

    /// What to say when there is nothing left for it to hold.
    pub fn stale_notice(&self) -> String {
        let (Point { x, y }, frame, kind) = (self.place(), self.correction.frame, self.kind.name());
        format!(
            "the {kind} correction at {x:.0}, {y:.0} on frame {frame} is stale: an edit has moved or removed what it \
             was drawn on. Delete it and draw it again"
        )
    }

    fn validate(&self, materials: &[Material]) -> Result<(), Fault> {
        self.correction.validate(materials)?;
        self.check_fields_of_kind()?;
        in_range("radius", self.radius, &RADIUS.range)?;
        in_range("turn", self.turn, &TURN.range)?;
        in_range("scale", self.scale, &SCALE.range)?;
        in_range("bend", self.bend, &BEND.range)?;
        in_range("softness", self.softness, &SOFTNESS.range)?;
        in_range("strength", self.strength, &STRENGTH.range)?;
        for (name, pair) in [("at", self.at), ("root", self.root), ("by", Some(self.by))] {
            pair.into_iter().flatten().try_for_each(|number| in_range(name, number, &COORDINATE))?;
        }
        if self.root.zip(self.at).is_some_and(|(root, at)| (vector(root) - vector(at)).length() < 1.0) {
            return Err(Fault::new("root", "it must be at least a pixel from `at`, which is the horn's tip"));
        }
        self.path.iter().try_for_each(check_pen_line).map_err(|fault| fault.within("path"))?;
        self.from.iter().try_for_each(check_line).map_err(|fault| fault.within("from"))?;
        match self.holds {
            Holds::Splash(splash) => splash.validate().map_err(|fault| fault.within("holds.splash")),
            Holds::All | Holds::Piece => Ok(()),
        }
    }

    /// Refuses a field that its kind would ignore, and asks for those that it needs.
    fn check_fields_of_kind(&self) -> Result<(), Fault> {
        let (kind, is_grab) = (self.kind.name(), self.kind == SculptKind::Grab);
        let is_on_splash = matches!(self.holds, Holds::Splash(_));
        // Whether each is given, whether it may be, and whether it must.
        let fields = [
            ("at", self.at.is_some(), is_grab, is_grab),
            ("root", self.root.is_some(), is_grab, false),
            ("by", !is_default(&self.by), is_grab, false),
            ("turn", self.turn != 0.0, is_grab, false),
            ("scale", !is_one(&self.scale), is_grab, false),
            ("bend", self.bend != 0.0, is_grab, false),
            ("softness", !is_one(&self.softness), is_grab, false),
            ("path", self.path.is_some(), !is_grab, !is_grab),
            ("from", self.from.is_some(), !is_grab && is_on_splash, !is_grab && is_on_splash),
            ("strength", !is_half(&self.strength), !is_grab && self.kind != SculptKind::Edge, false),
        ];
        fields.into_iter().try_for_each(|(name, is_given, may_be, must_be)| match is_given {
            true if !may_be => Err(Fault::new(name, format!("this {kind} has no use for it; leave it out"))),
            false if must_be => Err(Fault::new("", format!("this {kind} needs `{name}`"))),
            true | false => Ok(()),
        })
    }
}

impl HeldSplash {
    fn validate(&self) -> Result<(), Fault> {
        in_range("frame", self.frame, &(-f64::from(MAX_FRAMES)..=MAX_FRAMES.into()))?;
        self.at.iter().try_for_each(|&number| in_range("at", number, &COORDINATE))?;
        in_range("size", self.size, &(0.01..=*COORDINATE.end()))?;
        match self.part {
            SplashPart::Drop(number) => in_range("part.drop", number as usize, &(0..=DropSet::CAPACITY - 1)),
            SplashPart::Whole | SplashPart::Far | SplashPart::Near | SplashPart::Column => Ok(()),
        }
    }
}

pub(super) fn check_pen_line(path: &Path) -> Result<(), Fault> {
    check_line(path)?;
    at_most("", Polyline::flatten(path.curves()).len(), MAX_PIECES, "pieces")
}

fn check_line(path: &Path) -> Result<(), Fault> {
    check_path(path)?;
    in_range("length", Polyline::flatten(path.curves()).iter().map(Polyline::length).sum::<f64>().round(), &LENGTHS)
}

pub(super) fn validate(sculpts: &[Sculpt], materials: &[Material]) -> Result<(), Fault> {
    at_most("", sculpts.len(), MAX_SCULPTS, "sculpts")?;
    let mut each = sculpts.iter().enumerate();
    each.try_for_each(|(index, sculpt)| sculpt.validate(materials).map_err(|fault| fault.within(&format!("[{index}]"))))
}
