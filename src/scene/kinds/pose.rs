//! A key drawing of the material itself.

use std::ops::RangeInclusive;

use kurbo::PathEl;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::geom::path::Path;
use crate::scene::channel::{COORDINATE, FRACTION, Spec, channels};
use crate::scene::fields::Fields;
use crate::scene::keys::Keyed;
use crate::scene::limits::{Fault, MAX_FRAMES, at_most, in_range};
use crate::scene::time::Frame;

/// A shape that the material passes through on one frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pose {
    /// A silhouette, or an open line for part of a pool's surface.
    pub path: Keyed<Path>,
    pub frame: Frame,
    /// How many frames earlier it starts to act, unless it follows another pose.
    #[serde(default = "frames::<{ Pose::LEAD }>")]
    pub lead: Frame,
    /// Over how many frames it lets go, unless another pose follows it.
    #[serde(default = "frames::<{ Pose::RELEASE }>")]
    pub release: Frame,
    /// From 0 to 1, how fast the material runs through the shape towards its tip.
    #[serde(default = "flow")]
    pub flow: f64,
    /// Whether it goes on from an earlier pose. Without it, it does if one is near in place and time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follows: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub material: Option<String>,
}

fn frames<const COUNT: Frame>() -> Frame {
    COUNT
}

fn flow() -> f64 {
    0.4
}

impl Pose {
    const LEAD: Frame = 12;
    const RELEASE: Frame = 8;
    pub const LEADS: RangeInclusive<Frame> = 1..=1000;
    pub const RELEASES: RangeInclusive<Frame> = 0..=1000;
    const MAX_PIECES: usize = 16;

    pub fn new(path: Path, frame: Frame) -> Self {
        let (lead, release) = (Self::LEAD, Self::RELEASE);
        Self { path: path.into(), frame, lead, release, flow: flow(), follows: None, material: None }
    }

    /// Puts it on `last`, with a lead from `first`.
    pub fn set_span(&mut self, [first, last]: [Frame; 2]) {
        (self.frame, self.lead) = (last, (last - first).clamp(*Self::LEADS.start(), *Self::LEADS.end()));
    }
}

channels! {
    Pose {
        path => Spec::new("Shape", COORDINATE).tooltip("Only its shape on the pose's own frame counts."),
    }
}

impl Fields for Pose {
    fn path(&self) -> Option<&Keyed<Path>> {
        Some(&self.path)
    }

    fn material(&self) -> Option<&str> {
        self.material.as_deref()
    }

    fn material_mut(&mut self) -> Option<&mut Option<String>> {
        Some(&mut self.material)
    }

    fn makes_material(&self) -> bool {
        true
    }

    fn is_drawn(&self) -> bool {
        false
    }

    fn steers(&self) -> bool {
        true
    }

    fn check(&self) -> Result<(), Fault> {
        in_range("frame", self.frame, &(-MAX_FRAMES..=MAX_FRAMES))?;
        in_range("lead", self.lead, &Self::LEADS)?;
        in_range("release", self.release, &Self::RELEASES)?;
        in_range("flow", self.flow, &FRACTION)?;
        let shape = self.path.within(self.frame, 0.0);
        let pieces = shape.curves().iter().filter(|part| matches!(part, PathEl::MoveTo(_)));
        at_most("path", pieces.count(), Self::MAX_PIECES, "pieces")
    }
}
