//! Spreads births evenly along an emitter's lines, or over its shape.

use std::ops::Range;

use glam::Vec2;
use kurbo::{Point, Rect};

use crate::geom::path::Path;
use crate::geom::polyline::Polyline;
use crate::geom::sites::{Sites, bounds_of};
use crate::stage::space::narrow;

/// A shape is measured on this many rows or columns.
const FINENESS: f64 = 512.0;

/// In the emitter's own frame.
pub enum BirthArea {
    Point,
    /// Each straight piece, after the length up to its end.
    Lines(Vec<(f32, Segment)>),
    /// Each run of sites inside it as a row and columns, after the count of sites up to its end.
    Shape {
        sites: Sites,
        runs: Vec<(usize, usize, Range<usize>)>,
        middle: Vec2,
    },
}

pub struct Segment {
    ends: [Vec2; 2],
    /// Which line of the path it is on, and the fractions of that line's length at its ends.
    line: u32,
    along: [f32; 2],
    /// 1 if outward is to the left of its travel on the canvas, else -1.
    side: f32,
}

#[derive(Default)]
pub struct Sample {
    pub at: Vec2,
    /// A unit vector, or zero where no way is more outward than another.
    pub outward: Vec2,
    pub line: u32,
    pub along: f32,
}

impl BirthArea {
    /// A path is a shape if it `may_fill` and has a closed piece with room inside.
    pub fn of(path: &Path, may_fill: bool) -> Self {
        let lines = Polyline::flatten(path.curves());
        may_fill.then(|| Self::shape(&lines)).flatten().unwrap_or_else(|| Self::lines(&lines))
    }

    fn shape(lines: &[Polyline]) -> Option<Self> {
        let closed = || lines.iter().filter(|line| line.closed);
        let bounds: Rect = bounds_of(closed());
        let sites = Sites::covering(bounds, bounds.center(), bounds.size().max_side().max(1.0) / FINENESS);
        let mut count = 0;
        let counted = sites.runs_inside(closed()).into_iter().filter(|run| !run.1.is_empty()).map(|(row, columns)| {
            count += columns.len();
            (count, row, columns)
        });
        let runs: Vec<_> = counted.collect();
        (!runs.is_empty()).then(|| Self::Shape { sites, runs, middle: narrow(bounds.center()) })
    }

    fn lines(lines: &[Polyline]) -> Self {
        let (mut segments, mut total) = (Vec::new(), 0.0);
        for (line, index) in lines.iter().zip(0..) {
            let (start, length) = (total, (line.length() as f32).max(1e-6));
            let side = if line.closed && crate::geom::contour::area(&line.points) < 0.0 { -1.0 } else { 1.0 };
            for ends in line.segments().map(|(a, b)| [a, b].map(narrow)) {
                let before = total;
                total += ends[0].distance(ends[1]);
                let along = [before, total].map(|reached| (reached - start) / length);
                segments.push((total, Segment { ends, line: index, along, side }));
            }
        }
        if total > 0.0 { Self::Lines(segments) } else { Self::Point }
    }

    /// Maps the unit square onto it, keeping lengths or areas in proportion, so that even input stays even.
    pub fn sample(&self, [first, second]: [f32; 2]) -> Sample {
        match self {
            Self::Point => Sample::default(),
            Self::Lines(segments) => {
                let length = first * segments[segments.len() - 1].0;
                let (end, segment) =
                    &segments[segments.partition_point(|segment| segment.0 < length).min(segments.len() - 1)];
                let ([a, b], [from, to]) = (segment.ends, segment.along);
                let fraction = 1.0 - (end - length) / a.distance(b).max(1e-6);
                let outward = -segment.side * (b - a).perp().normalize_or_zero();
                Sample { at: a.lerp(b, fraction), outward, line: segment.line, along: from + (to - from) * fraction }
            }
            Self::Shape { sites, runs, middle } => {
                let holding = |site: usize| &runs[runs.partition_point(|run| run.0 <= site).min(runs.len() - 1)];
                let place = first * runs[runs.len() - 1].0 as f32;
                let row = holding(place as usize).1;
                let in_row = &runs[runs.partition_point(|run| run.1 < row)..runs.partition_point(|run| run.1 <= row)];
                let before = in_row[0].0 - in_row[0].2.len();
                let width = (in_row[in_row.len() - 1].0 - before) as f32;
                let across = (second * width).min(width - 0.01);
                let (end, _, columns) = holding(before + across as usize);
                let site: Point = sites.point(columns.end - (end - before - across as usize), row);
                let within = Vec2::new(across.fract(), (place - before as f32) / width) - 0.5;
                let at = narrow(site) + within * sites.spacing as f32;
                Sample { at, outward: (at - middle).normalize_or_zero(), ..Sample::default() }
            }
        }
    }
}
