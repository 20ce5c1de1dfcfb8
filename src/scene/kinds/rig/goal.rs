//! What a chain of bones reaches for.

use kurbo::{Circle, Point};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::geom::ik::{Bend, IkSolver};
use crate::geom::path::Path;
use crate::geom::polyline::Polyline;
use crate::scene::channel::{ANGLE, AT, FRACTION, PATH, Spec, channels};
use crate::scene::defaults::{fixed, is_default};
use crate::scene::fields::{Fields, Mirror};
use crate::scene::id::ElementId;
use crate::scene::keys::{Keyed, Pair, vector};
use crate::scene::limits::{Fault, in_range};
use crate::scene::time::Frame;

/// A goal is a point, but needs a size to be picked by.
const GOAL_RADIUS: f64 = 6.0;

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
    pub solver: Option<IkSolver>,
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

    fn place_mut(&mut self) -> Option<&mut Keyed<Pair>> {
        self.at.as_mut()
    }
}
