//! Outlines as the scene stores them: SVG path data.

mod data;

use std::sync::Arc;

use kurbo::{BezPath, PathEl, Point, Rect, Shape};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::polyline::Polyline;
pub use data::check_arcs;

/// The most nodes and handles in one path.
pub const MAX_POINTS: usize = 100_000;

/// An immutable path, cheap to clone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct Path(Arc<BezPath>);

impl Path {
    /// Rounds to a hundredth of a pixel. Rounding here, never on save, keeps a reopened scene the same take.
    pub fn rounded(curves: &BezPath) -> Self {
        let round = |value: f64| (value * 100.0).round() / 100.0;
        Self::exact(map_points(curves, |point| Point::new(round(point.x), round(point.y))))
    }

    pub fn exact(curves: BezPath) -> Self {
        Self(Arc::new(curves))
    }

    pub fn curves(&self) -> &BezPath {
        &self.0
    }

    /// The same with each node and handle moved by `map`.
    pub fn map_points(&self, map: impl FnMut(Point) -> Point) -> Self {
        Self::exact(map_points(&self.0, map))
    }

    pub fn bounds(&self) -> Rect {
        self.0.bounding_box()
    }

    /// Every node and handle, in order.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.0.iter().flat_map(points_of).flatten()
    }

    /// Whether the two have the same kinds of segment in the same order.
    pub fn has_build_of(&self, other: &Self) -> bool {
        let kind = |part: PathEl| std::mem::discriminant(&part);
        self.0.iter().map(kind).eq(other.0.iter().map(kind))
    }

    /// The shape `fraction` of the way to `other`. Paths of one build move node by node; others by arc length.
    pub fn blend(&self, other: &Self, fraction: f64) -> Self {
        if self.has_build_of(other) {
            let mut goals = other.points();
            return Self::exact(map_points(&self.0, |point| point.lerp(goals.next().unwrap_or(point), fraction)));
        }
        let (from, to) = (Polyline::flatten(&self.0), Polyline::flatten(&other.0));
        let mut blended = BezPath::new();
        for index in 0..from.len().max(to.len()) {
            // A piece with no partner grows from, or shrinks to, its own start.
            let alone = || Polyline::new(vec![from.get(index).unwrap_or_else(|| &to[index]).points[0]], false);
            let [from, to] = [&from, &to].map(|lines| lines.get(index).cloned().unwrap_or_else(alone));
            let count = 2 * from.points.len().max(to.points.len()).max(32);
            let pairs = from.resampled(count).into_iter().zip(to.resampled(count));
            let closed = if fraction < 0.5 { from.closed } else { to.closed };
            blended.extend(Polyline::new(pairs.map(|(a, b)| a.lerp(b, fraction)).collect(), closed).to_curves());
        }
        Self::exact(blended)
    }
}

fn points_of(part: PathEl) -> [Option<Point>; 3] {
    match part {
        PathEl::MoveTo(a) | PathEl::LineTo(a) => [Some(a), None, None],
        PathEl::QuadTo(a, b) => [Some(a), Some(b), None],
        PathEl::CurveTo(a, b, c) => [Some(a), Some(b), Some(c)],
        PathEl::ClosePath => [None; 3],
    }
}

fn map_points(curves: &BezPath, mut map: impl FnMut(Point) -> Point) -> BezPath {
    let mapped = curves.iter().map(|part| match part {
        PathEl::MoveTo(a) => PathEl::MoveTo(map(a)),
        PathEl::LineTo(a) => PathEl::LineTo(map(a)),
        PathEl::QuadTo(a, b) => PathEl::QuadTo(map(a), map(b)),
        PathEl::CurveTo(a, b, c) => PathEl::CurveTo(map(a), map(b), map(c)),
        PathEl::ClosePath => PathEl::ClosePath,
    });
    mapped.collect()
}

impl TryFrom<String> for Path {
    type Error = String;

    fn try_from(data: String) -> Result<Self, String> {
        data::read(&data).map(Self::exact)
    }
}

impl From<Path> for String {
    fn from(path: Path) -> Self {
        path.0.to_svg()
    }
}
