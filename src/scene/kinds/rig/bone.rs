//! A bone, and its joint.

use kurbo::{Line, Point};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::paint::Paint;
use crate::geom::path::Path;
use crate::scene::channel::{COORDINATE, PATH, Spec, channels};
use crate::scene::defaults::{fixed, is_default, yes};
use crate::scene::fields::{Fields, Mirror, Solidity};
use crate::scene::keys::{Keyed, Pair};
use crate::scene::limits::{Fault, in_range};
use crate::scene::time::Frame;

/// It runs from its joint, where its path starts, to its tip. Its `rotation` is its joint's angle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bone {
    pub path: Keyed<Path>,
    /// How far it has slid along itself. With this the joint is a sliding one, and without it a pin.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slide: Option<Keyed<f64>>,
    /// The least and the most of its rotation, or of its slide.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limits: Option<Pair>,
    #[serde(default = "fixed::<40>")]
    pub thickness: Keyed<f64>,
    #[serde(default = "yes")]
    pub solid: bool,
    #[serde(default = "yes")]
    pub visible: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub paint: Paint,
}

impl Bone {
    pub fn new(path: Path) -> Self {
        let (slide, limits, paint) = Default::default();
        Self { path: path.into(), slide, limits, thickness: fixed::<40>(), solid: true, visible: true, paint }
    }

    /// From its joint to its tip, as drawn.
    pub fn axis(&self, frame: Frame, fraction: f64) -> Line {
        let path = self.path.within(frame, fraction);
        Line::new(path.points().next().unwrap_or_default(), path.points().last().unwrap_or_default())
    }
}

channels! {
    Bone {
        path => PATH,
        thickness => Spec::new("Thickness", 0.0..=2000.0).slider(0.0..=80.0)
            .tooltip("Of the bar that is painted and that pushes, in canvas pixels."),
        slide => Spec::new("Slide", COORDINATE).slider(-400.0..=400.0)
            .tooltip("How far the bone has slid along itself, in canvas pixels."),
    }
}

impl Fields for Bone {
    fn path(&self) -> Option<&Keyed<Path>> {
        Some(&self.path)
    }

    fn natural_pivot(&self, frame: Frame, fraction: f64) -> Option<Point> {
        Some(self.axis(frame, fraction).p0)
    }

    fn check(&self) -> Result<(), Fault> {
        if let Some([least, most]) = self.limits {
            in_range("limits[0]", least, &COORDINATE)?;
            in_range("limits[1]", most, &(least..=*COORDINATE.end()))?;
        }
        self.paint.check()
    }

    fn forget_look(&mut self) {
        (self.visible, self.paint) = Default::default();
    }

    fn solidity(&self) -> Option<Solidity<'_>> {
        self.solid.then_some(Solidity { thickness: Some(&self.thickness), filled: true })
    }

    fn acts(&self) -> bool {
        self.solid
    }

    fn mirror(&mut self, _: Mirror) {
        if let (None, Some([least, most])) = (&self.slide, self.limits) {
            self.limits = Some([0.0 - most, 0.0 - least]);
        }
    }

    fn carries(&self) -> bool {
        true
    }
}
