//! A piece of level plane: the top of a pool or of a floor.

use std::ops::Range;

use kurbo::Point;

use super::columns::{Columns, Profile, furthest};
use crate::geom::{ease::smoothstep, polyline::Polyline};
use crate::look::cel::brush::Polygon;
use crate::look::outline;
use crate::look::perspective::Perspective;
use crate::look::tuning::{Lerp, Smoothstep};

/// By the reach, as a fraction of the furthest.
pub const VAST: Smoothstep = Smoothstep(0.45, 0.95);
/// It runs this many columns past a side of the picture.
const OVERSHOOT: usize = 8;
/// In columns: the distance between the points of its outline, and their smoothing length.
const STRIDE: f64 = 0.8;
const SMOOTHING: f64 = 1.2;

pub struct Patch {
    /// The places across the picture at which it is sampled, from its left end to its right.
    pub xs: Vec<f64>,
    /// The height of its line in the slice.
    pub level: Profile,
    /// The height that its far edge is drawn from.
    pub far_level: Profile,
    /// How far it goes towards the viewer, and away.
    pub reach: Profile,
    pub view: Perspective,
    pub columns: Columns,
}

impl Patch {
    /// `levels` are those of the columns in `run`, and `reaches` of all. Each end closes in the next column.
    pub fn new(columns: Columns, run: Range<usize>, levels: Vec<f64>, reaches: &[f64], view: Perspective) -> Self {
        let [left, right] = [run.start == 0, run.end == columns.count].map(|open| if open { OVERSHOOT } else { 1 });
        let x = |index: usize| columns.x(index) - left as f64 * columns.step;
        let closed = run.start.saturating_sub(1)..(run.end + 1).min(columns.count);
        let reach = closed.clone().map(|index| if run.contains(&index) { reaches[index] } else { 0.0 });
        Self {
            xs: (run.start..run.end + left + right).map(x).collect(),
            far_level: columns.profile(run.start, levels.clone()),
            level: columns.profile(run.start, levels),
            reach: columns.profile(closed.start, reach.collect()),
            view,
            columns,
        }
    }

    pub fn ends(&self) -> [f64; 2] {
        [self.xs[0], self.xs[self.xs.len() - 1]]
    }

    pub fn spans(&self, x: f64) -> bool {
        (self.ends()[0]..=self.ends()[1]).contains(&x)
    }

    /// From 0 to 1: how nearly it runs to the horizon.
    pub fn vast(&self, x: f64) -> f64 {
        VAST.at(self.reach.at(x) / furthest(self.view))
    }

    /// Where a place on it is drawn. Only a vast one is foreshortened, so that a round one is a true ellipse.
    pub fn project(&self, x: f64, depth: f64) -> Point {
        let far = smoothstep(-depth / furthest(self.view));
        let at = Point::new(x, Lerp(self.level.at(x), self.far_level.at(x)).at(far));
        Point::new(x, Lerp(at.y + self.view.squash * depth, self.view.project(at, depth).y).at(self.vast(x)))
    }

    /// The heights at which its far edge and its near edge are drawn.
    pub fn edges(&self, x: f64) -> [f64; 2] {
        [-1.0, 1.0].map(|side| self.project(x, side * self.reach.at(x)).y)
    }

    /// Its outline as a map has it, with depth for y. It runs clockwise.
    pub fn plan(&self) -> Polygon {
        let far = self.xs.iter().map(|&x| Point::new(x, -self.reach.at(x)));
        let near = self.xs.iter().rev().map(|&x| Point::new(x, self.reach.at(x)));
        let mut line = Polyline::new(far.chain(near).collect(), true);
        outline::smooth(&mut line, STRIDE * self.columns.step, SMOOTHING * self.columns.step);
        line.points
    }

    /// The shape between the two heights that `span` gives at each place, if the first is the higher.
    pub fn band(&self, span: impl Fn(f64) -> [f64; 2]) -> Polygon {
        let spans = Vec::from_iter(self.xs.iter().map(|&x| (x, span(x))));
        let top = spans.iter().map(|&(x, [top, _])| Point::new(x, top));
        top.chain(spans.iter().rev().map(|&(x, [top, bottom])| Point::new(x, bottom.max(top)))).collect()
    }
}
