//! Rigs: bones that carry each other, goals that pose them, and the skins that they bend.
//!
//! Each is an element, with a row and keys of its own. `evaluated` poses them.

use std::path::PathBuf;

use kurbo::{Circle, Line, Point};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::geom::ik::{Bend, Solver};
use crate::geom::path::Path;
use crate::geom::polyline::Polyline;
use crate::scene::channel::{ANGLE, AT, COORDINATE, FRACTION, PATH, Spec, channels};
use crate::scene::color::Color;
use crate::scene::defaults::{fixed, is_default, yes};
use crate::scene::fields::{Fields, Mirror, Solidity};
use crate::scene::id::ElementId;
use crate::scene::keys::{Keyed, Pair, vector};
use crate::scene::limits::{Fault, in_range};
use crate::scene::time::Frame;

/// A goal is a point, but needs a size to be picked by.
const GOAL_RADIUS: f64 = 6.0;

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
}

/// A point that the tip of a bone reaches for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Goal {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bone: Option<ElementId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Keyed<Pair>>,
    /// A line to follow, in place of `at`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<Keyed<Path>>,
    /// The fraction of the path's length that it has gone. On a closed path it may go round many times.
    #[serde(default, skip_serializing_if = "is_default")]
    pub along: Keyed<f64>,
    /// The rotation that the bone keeps on the canvas, while those before it reach.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aim: Option<Keyed<f64>>,
    /// From the bones' own pose (0) to the goal's (1).
    #[serde(default = "fixed::<1>")]
    pub strength: Keyed<f64>,
    /// How many bones it moves; without it, all back to a fork or the root.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chain: Option<u32>,
    /// Without it, the exact one for two pins, and else damped least squares.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solver: Option<Solver>,
    /// Without it, the way that the bones are bent already.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bend: Option<Bend>,
}

impl Goal {
    pub const CHAINS: std::ops::RangeInclusive<u32> = 1..=64;

    /// A goal that has yet to be given its `at` or its `path`.
    pub fn new(bone: Option<ElementId>) -> Self {
        let (at, path, along, aim, chain, solver, bend) = Default::default();
        Self { bone, at, path, along, aim, strength: fixed::<1>(), chain, solver, bend }
    }

    /// Where it is, before its placement.
    pub fn point(&self, frame: Frame, fraction: f64) -> Point {
        let lines =
            self.path.as_ref().map(|path| Polyline::flatten_within(path.within(frame, fraction).curves(), 0.01));
        let Some(line) = lines.as_ref().and_then(|lines| lines.first()) else {
            return self.at.as_ref().map_or(Point::ZERO, |at| vector(at.within(frame, fraction)).to_point());
        };
        let along = self.along.within(frame, fraction);
        let mut left = line.length() * if line.closed { along.rem_euclid(1.0) } else { along.max(0.0) };
        let mut end = line.points[0];
        for (from, to) in line.segments() {
            if left < from.distance(to) {
                return from.lerp(to, left / from.distance(to));
            }
            (left, end) = (left - from.distance(to), to);
        }
        end
    }
}

channels! {
    Goal {
        at => AT,
        path => PATH,
        along if |goal| goal.path.is_some() => Spec::new("Along its path", -1000.0..=1000.0).slider(0.0..=1.0)
            .tooltip("From the start (0) to the end (1). Past 1 it laps a closed path."),
        strength => Spec::new("Strength", FRACTION)
            .tooltip("From the pose of the bones' own keys (0) to the pose that reaches the goal (1)."),
        aim => Spec::new("Aim", ANGLE).slider(-180.0..=180.0).angle()
            .tooltip("The last bone's rotation on the canvas, in degrees from as it was drawn."),
    }
}

impl Fields for Goal {
    fn path(&self) -> Option<&Keyed<Path>> {
        self.path.as_ref()
    }

    fn disc(&self, frame: Frame, fraction: f64) -> Option<Circle> {
        self.at.is_some().then(|| Circle::new(self.point(frame, fraction), GOAL_RADIUS))
    }

    fn check(&self) -> Result<(), Fault> {
        if self.at.is_some() == self.path.is_some() {
            return Err(Fault::new("at", "a goal needs either `at`, or a `path` to follow, and not both"));
        }
        if self.path.is_none() && !is_default(&self.along) {
            return Err(Fault::new("along", "there is no `path` to go along; give one, or key `at`"));
        }
        self.chain.map_or(Ok(()), |chain| in_range("chain", chain, &Self::CHAINS))
    }

    fn acts(&self) -> bool {
        false
    }

    fn mirror(&mut self, _: Mirror) {
        self.bend = self.bend.map(|bend| if bend == Bend::Clockwise { Bend::Anticlockwise } else { Bend::Clockwise });
    }
}

/// A shape, or a picture cut to it, that the bone which carries it and all the bones beyond that one bend.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Skin {
    pub path: Keyed<Path>,
    #[serde(default)]
    pub blend: Blend,
    /// How far along the limb each joint's bend is spread.
    #[serde(default = "half")]
    pub softness: f64,
    /// It is stretched over the path's bounds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<PathBuf>,
    #[serde(default = "yes")]
    pub solid: bool,
    #[serde(default = "yes")]
    pub visible: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub paint: Paint,
}

/// How the motions of several bones are mixed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Blend {
    #[default]
    DualQuaternion,
    Linear,
    /// They are not: it follows the one bone that carries it.
    Rigid,
}

impl Skin {
    pub fn new(path: Path) -> Self {
        let (blend, picture, paint) = Default::default();
        Self { path: path.into(), blend, softness: half(), picture, solid: true, visible: true, paint }
    }
}

channels! {
    Skin {
        path => PATH,
    }
}

impl Fields for Skin {
    fn path(&self) -> Option<&Keyed<Path>> {
        Some(&self.path)
    }

    fn links(&mut self) -> Vec<&mut PathBuf> {
        self.picture.iter_mut().collect()
    }

    fn check(&self) -> Result<(), Fault> {
        in_range("softness", self.softness, &FRACTION).and(self.paint.check())
    }

    fn forget_look(&mut self) {
        (self.visible, self.paint, self.picture) = Default::default();
    }

    fn solidity(&self) -> Option<Solidity<'_>> {
        self.solid.then_some(Solidity { thickness: None, filled: true })
    }

    fn acts(&self) -> bool {
        self.solid
    }
}

/// A blend shape: another drawing of the skin that carries it. Several add up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Morph {
    pub path: Keyed<Path>,
    #[serde(default = "fixed::<1>")]
    pub amount: Keyed<f64>,
}

impl Morph {
    pub fn new(path: Path) -> Self {
        Self { path: path.into(), amount: fixed::<1>() }
    }
}

channels! {
    Morph {
        path => PATH,
        amount => Spec::new("Amount", -2.0..=2.0).slider(0.0..=1.0)
            .tooltip("How far the skin goes towards this shape. Blend shapes add up."),
    }
}

impl Fields for Morph {
    fn path(&self) -> Option<&Keyed<Path>> {
        Some(&self.path)
    }

    fn acts(&self) -> bool {
        false
    }
}

/// How a bone or a skin is drawn. Its light, and what it leaves unsaid, are the first liquid's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Paint {
    pub color: Color,
    /// How deep its shadow and its lit rim are.
    pub shading: f64,
    /// In pixels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ink: Option<Color>,
    /// Over the liquid and the obstacles, rather than behind them.
    pub front: bool,
}

impl Default for Paint {
    fn default() -> Self {
        Self { color: Color([0xf6, 0xb9, 0x8c, 0xff]), shading: half(), line: None, ink: None, front: false }
    }
}

impl Paint {
    pub const LINES: std::ops::RangeInclusive<f64> = 0.0..=100.0;

    fn check(&self) -> Result<(), Fault> {
        in_range("paint.shading", self.shading, &FRACTION)?;
        self.line.map_or(Ok(()), |line| in_range("paint.line", line, &Self::LINES))
    }
}

fn half() -> f64 {
    0.5
}
