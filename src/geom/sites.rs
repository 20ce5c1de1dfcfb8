//! Evenly spaced sites, and which of them lie inside a shape.

use std::ops::Range;

use kurbo::{Point, Rect};

use super::polyline::Polyline;

/// Points `origin + spacing * (column, row)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sites {
    pub origin: Point,
    pub spacing: f64,
    pub size: [usize; 2],
}

impl Sites {
    /// The part within `bounds` of the endless lattice through `through`.
    pub fn covering(bounds: Rect, through: Point, spacing: f64) -> Self {
        let first = ((bounds.origin() - through) / spacing).ceil();
        let last = ((Point::new(bounds.x1, bounds.y1) - through) / spacing).floor();
        let size = [last.x - first.x, last.y - first.y].map(|steps| (steps + 1.0) as usize);
        Self { origin: through + first * spacing, spacing, size }
    }

    pub fn point(&self, column: usize, row: usize) -> Point {
        Point::new(self.origin.x + column as f64 * self.spacing, self.origin.y + row as f64 * self.spacing)
    }

    /// The columns (axis 0) or rows (axis 1) from `low` up to, but not at, `high`.
    pub fn between(&self, axis: usize, low: f64, high: f64) -> Range<usize> {
        let origin = [self.origin.x, self.origin.y][axis];
        let index = |at: f64| (((at - origin) / self.spacing).ceil() as usize).min(self.size[axis]);
        index(low)..index(high)
    }

    /// Each row's runs of columns inside the closed `outlines`, by the non-zero rule.
    pub fn runs_inside<'a>(&self, outlines: impl IntoIterator<Item = &'a Polyline>) -> Vec<(usize, Range<usize>)> {
        let mut crossings: Vec<(usize, f64, i32)> = Vec::new();
        for (a, b) in outlines.into_iter().flat_map(Polyline::segments) {
            for row in self.between(1, a.y.min(b.y), a.y.max(b.y)) {
                let x = a.x + (b.x - a.x) * (self.point(0, row).y - a.y) / (b.y - a.y);
                crossings.push((row, x, if b.y > a.y { 1 } else { -1 }));
            }
        }
        crossings.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let mut winding = 0;
        let inside = crossings.windows(2).filter_map(|pair| {
            winding += pair[0].2;
            (winding != 0).then(|| (pair[0].0, self.between(0, pair[0].1, pair[1].1)))
        });
        inside.collect()
    }

    pub fn points_inside(self, outlines: &[Polyline]) -> impl Iterator<Item = Point> + use<> {
        let runs = self.runs_inside(outlines).into_iter();
        runs.flat_map(move |(row, columns)| columns.map(move |column| self.point(column, row)))
    }
}

pub fn bounds_of<'a>(lines: impl IntoIterator<Item = &'a Polyline>) -> Rect {
    let points = lines.into_iter().flat_map(|line| &line.points);
    points.map(|&point| Rect::from_points(point, point)).reduce(|all, one| all.union(one)).unwrap_or_default()
}

/// The low and the high corner of a box round `points`.
pub fn extent(points: impl Iterator<Item = glam::Vec2>) -> (glam::Vec2, glam::Vec2) {
    points.fold((glam::Vec2::MAX, glam::Vec2::MIN), |(low, high), at| (low.min(at), high.max(at)))
}
