//! Floods the room that solids leave under a surface, by rows of lattice sites.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::ops::Range;

use kurbo::{Point, Rect, Vec2};

use crate::geom::polyline::Polyline;
use crate::geom::sites::Sites;

/// A row, and an index among that row's runs.
type Run = (usize, usize);

pub struct Basins {
    lattice: Sites,
    /// For each row, the runs of columns that liquid may fill, from left to right.
    rows: Vec<Vec<Range<usize>>>,
    /// Whether liquid lies above its surface.
    flip: bool,
}

pub struct Flood {
    pub runs: Vec<Run>,
    /// Whether it was cut off at a depth below which it would have run out.
    pub spills: bool,
}

impl Basins {
    /// The sites of `lattice` that are inside `side` and not solid.
    pub fn new(lattice: Sites, side: &Polyline, is_solid: &dyn Fn(Point) -> bool, flip: bool) -> Self {
        let mut rows: Vec<Vec<Range<usize>>> = vec![Vec::new(); lattice.size[1]];
        for (row, columns) in lattice.runs_inside([side]) {
            for column in columns.filter(|&column| !is_solid(lattice.point(column, row))) {
                match rows[row].last_mut() {
                    Some(run) if run.end == column => run.end += 1,
                    _ => rows[row].push(column..column + 1),
                }
            }
        }
        Self { lattice, rows, flip }
    }

    /// The runs that have a site next to any of `points`.
    pub fn runs_along<'a>(&self, points: impl IntoIterator<Item = &'a Point>) -> BTreeSet<Run> {
        let near = |axis, at: f64| self.lattice.between(axis, at - self.lattice.spacing, at + self.lattice.spacing);
        let runs = |point: &'a Point| near(1, point.y).flat_map(move |row| self.overlapping(row, near(0, point.x)));
        points.into_iter().flat_map(runs).collect()
    }

    fn overlapping(&self, row: usize, columns: Range<usize>) -> impl Iterator<Item = Run> {
        let runs = self.rows.get(row).map_or(&[][..], Vec::as_slice);
        let first = runs.partition_point(|run| run.end <= columns.start);
        (first..runs.partition_point(|run| run.start < columns.end)).map(move |index| (row, index))
    }

    /// All that is joined to `seeds`, down to the greatest depth at which it is not yet joined to `outside`. The
    /// shallowest run is always taken next, as in a watershed, so a funnel fills down to its spout.
    pub fn flood(&self, seeds: &BTreeSet<Run>, outside: &BTreeSet<Run>) -> Flood {
        let entry = |run: Run| Reverse((if self.flip { self.rows.len() - run.0 } else { run.0 }, run));
        let (mut seen, mut front) = (seeds.clone(), BinaryHeap::from_iter(seeds.iter().copied().map(entry)));
        let (mut runs, mut deepest, mut held) = (Vec::new(), 0, 0);
        while let Some(Reverse((depth, run @ (row, index)))) = front.pop() {
            if depth > deepest {
                (deepest, held) = (depth, runs.len());
            }
            if outside.contains(&run) {
                runs.truncate(held);
                return Flood { runs, spills: true };
            }
            runs.push(run);
            for next in [row.wrapping_sub(1), row + 1] {
                let joined = self.overlapping(next, self.rows[row][index].clone());
                front.extend(joined.filter(|&run| seen.insert(run)).map(entry));
            }
        }
        Flood { runs, spills: false }
    }

    /// A rectangle round each run.
    pub fn outlines(&self, flood: &Flood) -> Vec<Polyline> {
        let half = Vec2::new(0.5, 0.5) * self.lattice.spacing;
        let outline = |&(row, index): &Run| {
            let Range { start, end } = self.rows[row][index];
            let Rect { x0, y0, x1, y1 } =
                Rect::from_points(self.lattice.point(start, row) - half, self.lattice.point(end, row + 1) - half);
            Polyline::new([(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from).into(), true)
        };
        flood.runs.iter().map(outline).collect()
    }

    /// The outlines of a flood from `surface` that goes on to any depth, but is no wider than `flood`.
    pub fn outlines_under(&self, flood: &Flood, surface: &[Point]) -> Vec<Polyline> {
        let runs = flood.runs.iter().map(|&(row, index)| self.rows[row][index].clone());
        let Some(width) = runs.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)) else { return Vec::new() };
        let cut = |run: &Range<usize>| run.start.max(width.start)..run.end.min(width.end);
        let rows = self.rows.iter().map(|runs| runs.iter().map(cut).filter(|run| !run.is_empty()).collect());
        let narrowed = Self { rows: rows.collect(), ..*self };
        narrowed.outlines(&narrowed.flood(&narrowed.runs_along(surface), &BTreeSet::new()))
    }
}
