//! The signed distance to solid shapes, sampled twice to a cell. Lengths are in cells.

use glam::Vec2;
use kurbo::{Point, Rect};

use super::space::narrow;
use crate::geom::polyline::Polyline;
use crate::geom::sites::{Sites, bounds_of};

/// Distances are exact this far from a surface, and clamped beyond.
pub const BAND: f32 = 5.0;
const SPACING: f64 = 0.5;

/// A shape to rasterise.
pub struct SolidOutline {
    pub lines: Vec<Polyline>,
    /// Whether the closed lines enclose solid.
    pub filled: bool,
    /// Half the thickness of the other lines.
    pub radius: f64,
}

/// Negative inside the solid.
pub struct Sdf {
    lattice: Sites,
    origin: Vec2,
    values: Vec<f32>,
    /// What it was made from: straight pieces, each with its half-thickness.
    pub edges: Vec<([Vec2; 2], f32)>,
}

impl Sdf {
    /// The union of `outlines` within `clip`. Lines and slivers are fattened to a half-thickness of `least`.
    pub fn new(outlines: &[SolidOutline], least: f64, clip: Rect) -> Self {
        let reach = |outline: &SolidOutline| {
            let margin = outline.radius.max(least) + f64::from(BAND);
            bounds_of(&outline.lines).inflate(margin, margin).intersect(clip)
        };
        let mut union = Self::empty(outlines.iter().map(reach).reduce(|all, one| all.union(one)).unwrap_or_default());
        for outline in outlines {
            for line in &outline.lines {
                let radius = if outline.filled && line.closed { 0.0 } else { outline.radius.max(least) as f32 };
                union.edges.extend(line.segments().map(|(start, end)| ([narrow(start), narrow(end)], radius)));
            }
            let (solid, lines): (Vec<_>, Vec<_>) = outline.lines.iter().partition(|line| outline.filled && line.closed);
            if !solid.is_empty() {
                union.join(&Self::filled(&solid, least, reach(outline)));
            }
            lines
                .into_iter()
                .flat_map(Polyline::segments)
                .for_each(|ends| union.stamp(ends, outline.radius.max(least)));
        }
        union
    }

    fn empty(bounds: Rect) -> Self {
        let lattice = Sites::covering(bounds, Point::ZERO, SPACING);
        let origin = Vec2::new(lattice.origin.x as f32, lattice.origin.y as f32);
        Self { lattice, origin, values: vec![BAND; lattice.size[0] * lattice.size[1]], edges: Vec::new() }
    }

    fn filled(outlines: &[&Polyline], least: f64, bounds: Rect) -> Self {
        let mut sdf = Self::empty(bounds);
        let edges = || outlines.iter().flat_map(|line| line.segments());
        edges().for_each(|ends| sdf.stamp(ends, 0.0));
        for (row, columns) in sdf.lattice.runs_inside(outlines.iter().copied()) {
            sdf.values[row * sdf.lattice.size[0]..][columns].iter_mut().for_each(|value| *value = -*value);
        }
        let short = edges().flat_map(|ends| split(ends, 1.0)).filter(|(start, _)| bounds.contains(*start));
        let slivers: Vec<_> = short.filter_map(|ends| Some((ends, sdf.lacking_thickness(ends, least)?))).collect();
        slivers.into_iter().for_each(|(ends, radius)| sdf.stamp(ends, radius));
        sdf
    }

    /// How much must be added to this side of the shape, if it is thinner here than twice `least`.
    fn lacking_thickness(&self, (a, b): (Point, Point), least: f64) -> Option<f64> {
        let normal = (b - a).turn_90() / (b - a).hypot2().sqrt().max(1e-9);
        let deepest = |depth: f64| {
            let probes = [depth, -depth].map(|depth| a.midpoint(b) + normal * depth);
            let [one, other] = probes.map(|probe| self.distance(Vec2::new(probe.x as f32, probe.y as f32)));
            f64::from(one.min(other))
        };
        (deepest(2.0 * least) > 0.0).then(|| (0.5 * (deepest(least) + least)).clamp(0.0, least))
    }

    fn stamp(&mut self, ends: (Point, Point), radius: f64) {
        let reach = radius + f64::from(BAND);
        for (a, b) in split(ends, 2.0 * reach) {
            let (along, columns) = (b - a, self.lattice.between(0, a.x.min(b.x) - reach, a.x.max(b.x) + reach));
            let per_length = 1.0 / along.hypot2().max(1e-18);
            for row in self.lattice.between(1, a.y.min(b.y) - reach, a.y.max(b.y) + reach) {
                let values = &mut self.values[row * self.lattice.size[0]..][columns.clone()];
                for (value, column) in values.iter_mut().zip(columns.clone()) {
                    let offset = self.lattice.point(column, row) - a;
                    let across = offset - along * (offset.dot(along) * per_length).clamp(0.0, 1.0);
                    *value = value.min((across.hypot2().sqrt() - radius) as f32);
                }
            }
        }
    }

    fn join(&mut self, other: &Self) {
        let corner = ((other.origin - self.origin) / SPACING as f32).round().as_uvec2();
        for (row, theirs) in other.values.chunks(other.lattice.size[0].max(1)).enumerate() {
            let start = (corner.y as usize + row) * self.lattice.size[0] + corner.x as usize;
            self.values[start..].iter_mut().zip(theirs).for_each(|(ours, theirs)| *ours = ours.min(*theirs));
        }
    }

    pub fn bounds(&self) -> Rect {
        Rect::from_points(self.lattice.origin, self.lattice.point(self.lattice.size[0], self.lattice.size[1]))
    }

    #[inline]
    pub fn distance(&self, at: Vec2) -> f32 {
        self.slope(at).0
    }

    /// The distance and its gradient.
    #[inline]
    pub fn slope(&self, at: Vec2) -> (f32, Vec2) {
        let [columns, rows] = self.lattice.size;
        let at = (at - self.origin) / SPACING as f32;
        if !(at.x >= 0.0 && at.y >= 0.0 && at.x + 1.0 < columns as f32 && at.y + 1.0 < rows as f32) {
            return (BAND, Vec2::ZERO);
        }
        let corner = at.as_ivec2();
        let (index, fraction) = (corner.y as usize * columns + corner.x as usize, at - corner.as_vec2());
        let [a, b, c, d] = [index, index + 1, index + columns, index + columns + 1].map(|index| self.values[index]);
        let (top, bottom) = (a + (b - a) * fraction.x, c + (d - c) * fraction.x);
        let gradient = Vec2::new((b - a) + (d - c - b + a) * fraction.y, bottom - top) / SPACING as f32;
        (top + (bottom - top) * fraction.y, gradient)
    }
}

/// A segment in equal pieces no longer than `longest`.
fn split((a, b): (Point, Point), longest: f64) -> impl Iterator<Item = (Point, Point)> {
    let count = ((b - a).hypot2().sqrt() / longest).ceil().max(1.0);
    (0..count as u32).map(move |i| (a.lerp(b, f64::from(i) / count), a.lerp(b, f64::from(i + 1) / count)))
}
