//! Areas of the canvas that can be united, intersected and subtracted.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::simplify::SimplifyShape;
use i_overlay::float::single::SingleFloatOverlay;
use kurbo::{BezPath, PathEl, Point, Rect, Shape};

use crate::geom::path::Path;
use crate::geom::polyline::Polyline;
use crate::geom::{contour, fit};

/// How far an outline may stray when it is flattened, and again when curves are fitted to it, in pixels.
pub const TOLERANCE: f64 = 0.05;
/// Fitting sees only points, so a long edge gets one this often, in pixels.
const SAMPLE_SPACING: f64 = 4.0;

type Contour = Vec<[f64; 2]>;

/// Contours that don't cross, with holes wound against the outlines around them.
#[derive(Clone, Debug, Default)]
pub struct PaintedArea(Vec<Contour>);

impl PaintedArea {
    pub fn inside(curves: &BezPath, rule: usvg::FillRule) -> Self {
        let mut contours: Vec<Contour> = Vec::new();
        kurbo::flatten(curves, TOLERANCE, |part| match (part, contours.last_mut()) {
            (PathEl::MoveTo(point), _) => contours.push(vec![[point.x, point.y]]),
            (PathEl::LineTo(point), Some(contour)) => contour.push([point.x, point.y]),
            _ => {}
        });
        let rule = if rule == usvg::FillRule::EvenOdd { FillRule::EvenOdd } else { FillRule::NonZero };
        Self(contours.simplify_shape(rule).concat())
    }

    pub fn union<'a>(regions: impl IntoIterator<Item = &'a Self>) -> Self {
        let contours: Vec<Contour> = regions.into_iter().flat_map(|region| region.0.clone()).collect();
        Self(contours.simplify_shape(FillRule::NonZero).concat())
    }

    pub fn within(&self, other: &Self) -> Self {
        Self(self.0.overlay(&other.0, OverlayRule::Intersect, FillRule::NonZero).concat())
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(self.0.overlay(&other.0, OverlayRule::Difference, FillRule::NonZero).concat())
    }

    /// As `without`, less the slivers along shared edges: pieces that are on average no wider than `width`.
    pub fn beyond(&self, other: &Self, width: f64) -> Self {
        let mut pieces = self.0.overlay(&other.0, OverlayRule::Difference, FillRule::NonZero);
        pieces.retain(|piece| {
            let area: f64 = piece.iter().map(|it| contour::area(&outline(it).points)).sum();
            2.0 * area.abs() > width * piece.iter().map(|it| outline(it).length()).sum::<f64>()
        });
        Self(pieces.concat())
    }

    /// Each has at least three points.
    pub fn contours(&self) -> &[Contour] {
        &self.0
    }

    pub fn bounds(&self) -> Rect {
        let points = self.0.iter().flatten().map(|&[x, y]| Rect::new(x, y, x, y));
        points.reduce(|bounds, point| bounds.union(point)).unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// As a few Béziers, to be filled by the non-zero rule; `None` if there is nothing to see.
    pub fn to_path(&self) -> Option<Path> {
        let mut curves = BezPath::new();
        for contour in &self.0 {
            let outline = outline(contour);
            let samples = outline.segments().flat_map(|(from, to)| {
                let count = (from.distance(to) / SAMPLE_SPACING).ceil().max(2.0);
                (0..count as usize).map(move |index| from.lerp(to, index as f64 / count))
            });
            let (straight, mut fitted) = (outline.to_curves(), BezPath::new());
            fit::add_compact_loop(&mut fitted, &samples.collect::<Vec<_>>(), 2.0 * TOLERANCE);
            // A polygon is better left as it is.
            if straight.area().abs() > TOLERANCE {
                curves.extend(if fitted.elements().len() < contour.len() { fitted } else { straight });
            }
        }
        (!curves.is_empty()).then(|| Path::rounded(&curves))
    }
}

fn outline(contour: &Contour) -> Polyline {
    Polyline::new(contour.iter().map(|&[x, y]| Point::new(x, y)).collect(), true)
}
