//! Leaves out of a layer what a plane hides.

use std::sync::Arc;

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;
use kurbo::{BezPath, Point, Rect, Shape};

use crate::geom::polyline::Polyline;
use crate::look::cel::brush::Polygon;
use crate::look::{Layer, Mark};

/// How far the edge of a cut may stray, in pixels.
const TOLERANCE: f64 = 0.1;

type Contours = Vec<Vec<[f64; 2]>>;

#[derive(Default)]
pub struct Cut {
    hidden: Contours,
    bounds: Vec<Rect>,
    /// The world, less what is hidden.
    rest: Arc<BezPath>,
}

impl Cut {
    /// `hidden` all run clockwise.
    pub fn new(hidden: &[Polygon], world: Rect) -> Self {
        let lines = hidden.iter().map(|shape| Polyline::new(Polyline::corners(shape, TOLERANCE), true));
        let lines = Vec::from_iter(lines);
        let bounds = lines.iter().map(|line| crate::geom::sites::bounds_of([line])).collect();
        let mut cut = Self { hidden: contours(lines), bounds, rest: Arc::default() };
        cut.rest = Arc::new(cut.shape(&world.to_path(TOLERANCE)));
        cut
    }

    fn touches(&self, shape: &BezPath) -> bool {
        let area = shape.control_box();
        self.bounds.iter().any(|bounds| bounds.overlaps(area))
    }

    /// What is left of `shape`.
    pub fn shape(&self, shape: &BezPath) -> BezPath {
        if !self.touches(shape) {
            return shape.clone();
        }
        let whole = contours(Polyline::flatten_within(shape, TOLERANCE));
        let left = whole.overlay(&self.hidden, OverlayRule::Difference, FillRule::NonZero).concat();
        let line =
            |contour: Vec<[f64; 2]>| Polyline::new(contour.into_iter().map(|[x, y]| Point::new(x, y)).collect(), true);
        left.into_iter().flat_map(|contour| line(contour).to_curves()).collect()
    }

    pub fn layers(&self, mut layers: Vec<Layer>) -> Vec<Layer> {
        if self.hidden.is_empty() {
            return layers;
        }
        // Many layers share one clip.
        let mut known: Vec<[Arc<BezPath>; 2]> = Vec::new();
        let is_clear = |mark: &Mark| matches!(mark, Mark::Fill { shape, .. } if !self.touches(shape));
        for layer in layers.iter_mut().filter(|layer| !layer.marks.iter().all(is_clear)) {
            layer.clip = Some(match layer.clip.take() {
                None => self.rest.clone(),
                Some(whole) => {
                    let index = known.iter().position(|[other, _]| Arc::ptr_eq(other, &whole)).unwrap_or_else(|| {
                        known.push([whole.clone(), Arc::new(self.shape(&whole))]);
                        known.len() - 1
                    });
                    known[index][1].clone()
                }
            });
        }
        layers.retain(|layer| layer.clip.as_ref().is_none_or(|clip| !clip.is_empty()));
        layers
    }
}

fn contours(lines: Vec<Polyline>) -> Contours {
    lines.into_iter().map(|line| line.points.iter().map(|point| [point.x, point.y]).collect()).collect()
}
