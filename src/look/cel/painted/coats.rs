//! A drawing's layers in groups: each fill, with the tones and the line that follow it.

use std::sync::Arc;

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;
use kurbo::{BezPath, PathEl, Point, Rect, Shape};

use crate::geom::polyline::Polyline;
use crate::geom::{contour, fit};
use crate::look::cel::TOLERANCE;
use crate::look::cel::brush::Polygon;
use crate::look::cel::dials::Dials;
use crate::look::cel::gob::bounds;
use crate::look::{Layer, Mark, Pass};
use crate::scene::color::Color;

/// A cut follows the outline that it crosses to within this many pixels, so that no hairline is left.
const CUT_TOLERANCE: f64 = 0.01;
/// Foam and ink stand at most this many units out of their fill.
const OVERHANG: f64 = 150.0;

pub struct Coat {
    /// The fill is the first, unless these come before any fill.
    pub layers: Vec<Layer>,
    bounds: Option<Rect>,
}

/// The shape and colour of a layer that has one of each, as all those of the cel look have.
pub fn shape_of(layer: &Layer) -> Option<(&Arc<BezPath>, Color)> {
    let [Mark::Fill { shape, color }] = &layer.marks[..] else { return None };
    Some((shape, *color))
}

/// The closed pieces of a shape.
pub fn pieces(shape: &BezPath) -> impl Iterator<Item = BezPath> {
    let pieces = shape.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
    pieces.map(|piece| BezPath::from_vec(piece.into()))
}

pub fn curves(shapes: &[Polygon], dials: &Dials) -> Arc<BezPath> {
    let mut path = BezPath::new();
    shapes.iter().for_each(|shape| fit::add_loop(&mut path, shape, TOLERANCE * dials.unit));
    Arc::new(path)
}

fn is_fill(layer: &Layer) -> bool {
    layer.clip.is_none() && (layer.pass == Pass::Fill || (layer.pass == Pass::Drops && layer.name.ends_with("drops")))
}

impl Coat {
    pub fn all(layers: Vec<Layer>) -> Vec<Self> {
        let mut coats: Vec<Self> = Vec::new();
        for layer in layers {
            match coats.last_mut().filter(|_| !is_fill(&layer)) {
                Some(coat) => coat.layers.push(layer),
                None => coats.push(Self { bounds: layer.bounds(), layers: vec![layer] }),
            }
        }
        coats
    }

    pub fn into_layers(self) -> Vec<Layer> {
        self.layers
    }

    pub fn is_near(&self, area: Rect, dials: &Dials) -> bool {
        self.bounds.is_some_and(|bounds| bounds.inset(OVERHANG * dials.unit).overlaps(area))
    }

    pub fn fill(&self) -> Option<&Arc<BezPath>> {
        shape_of(&self.layers[0]).filter(|_| is_fill(&self.layers[0])).map(|(shape, _)| shape)
    }

    pub fn color(&self) -> Option<Color> {
        shape_of(&self.layers[0]).map(|(_, color)| color)
    }

    /// Gives it another fill, which its tones then lie in.
    pub fn refill(&mut self, shape: BezPath) {
        let (Some(old), Some(color), new) = (self.fill().cloned(), self.color(), Arc::new(shape)) else { return };
        self.layers[0].marks = vec![Mark::fill(new.clone(), color)];
        let clips = self.layers.iter_mut().filter_map(|layer| layer.clip.as_mut());
        clips.filter(|clip| Arc::ptr_eq(clip, &old)).for_each(|clip| *clip = new.clone());
    }

    /// A layer inside its fill, unless none of `shape` is there.
    fn layer(&self, part: &str, pass: Pass, color: Color, shape: &Arc<BezPath>) -> Option<Layer> {
        let (fill, area, first) = (self.fill()?, shape.control_box(), &self.layers[0]);
        let name = format!("{} {part}", first.name);
        // Drops keep all their tones in their own pass.
        let pass = if first.pass == Pass::Drops { Pass::Drops } else { pass };
        let layer = Layer::new(name.trim_start_matches("fill "), pass, vec![Mark::fill(shape.clone(), color)]);
        (!shape.is_empty() && pieces(fill).any(|it| it.control_box().overlaps(area))).then(|| layer.inside(fill))
    }

    /// Paints `shape` on it, under its line. Flow lines lie under its foam and glints too.
    pub fn lay(&mut self, part: &str, pass: Pass, color: Color, shape: &Arc<BezPath>) {
        let Some(layer) = self.layer(part, pass, color, shape) else { return };
        let is_above = |other: &Layer| {
            let is_white = other.pass == Pass::Highlights || other.name.ends_with("wash");
            other.name.ends_with("line") || (is_white && part != "glints" && pass == Pass::Tones)
        };
        let index = self.layers.iter().position(is_above).unwrap_or(self.layers.len());
        // Foam lies on all the wash, so that two patches join.
        let last_wash = self.layers.iter().rposition(|other| part == "foam" && other.name.ends_with("wash"));
        self.layers.insert(last_wash.map_or(index, |wash| index.max(wash + 1)), layer);
    }

    /// Cuts `holes`, which run clockwise and don't overlap, through all of it, and inks them with `line`.
    pub fn pierce(&mut self, holes: &[Polygon], line: &Arc<BezPath>, ink: Color, world: Rect) {
        let Some(left) = self.fill().and_then(|fill| without(fill, holes)) else { return };
        let (line, old) = (self.layer("hole line", Pass::Line, ink, line), self.fill().cloned());
        let is_tone = |layer: &Layer| layer.clip.as_ref().zip(old.as_ref()).is_some_and(|(a, b)| Arc::ptr_eq(a, b));
        self.layers[1..].iter_mut().filter(|layer| !is_tone(layer)).for_each(|layer| cut(layer, holes, world));
        self.refill(left);
        self.layers.extend(line);
    }
}

/// Leaves `holes` out of what `layer` paints.
pub fn cut(layer: &mut Layer, holes: &[Polygon], world: Rect) {
    let (Some(own), Some(area)) = (layer.bounds(), bounds_of(holes)) else { return };
    let clip = layer.clip.clone().unwrap_or_else(|| Arc::new(own.union(world).inset(1.0).to_path(0.0)));
    if let Some(left) = own.overlaps(area).then(|| without(&clip, holes)).flatten() {
        layer.clip = Some(Arc::new(left));
    }
}

fn bounds_of(shapes: &[Polygon]) -> Option<Rect> {
    shapes.iter().map(|shape| bounds(shape)).reduce(|all, one| all.union(one))
}

/// `shape` less `holes`, unless they miss it. What they share is added to it the other way round, so that its own curves
/// stay exactly as they are.
fn without(shape: &BezPath, holes: &[Polygon]) -> Option<BezPath> {
    let area = bounds_of(holes)?;
    let contour = |points: &Polygon| Vec::from_iter(points.iter().map(|point| [point.x, point.y]));
    let near = pieces(shape).filter(|piece| piece.control_box().overlaps(area));
    let near = near.flat_map(|piece| Polyline::flatten_within(&piece, CUT_TOLERANCE));
    let near = Vec::from_iter(near.map(|line| contour(&line.points)));
    let holes = Vec::from_iter(holes.iter().map(contour));
    let shared = near.overlay(&holes, OverlayRule::Intersect, FillRule::NonZero);
    let mut left = (!shared.is_empty()).then(|| shape.clone())?;
    for part in shared {
        let mut lines: Vec<Polygon> =
            part.iter().map(|it| it.iter().map(|&[x, y]| Point::new(x, y)).collect()).collect();
        if contour::area(&lines[0]) > 0.0 {
            lines.iter_mut().for_each(|line| line.reverse());
        }
        left.extend(lines.into_iter().flat_map(|line| Polyline::new(line, true).to_curves()));
    }
    Some(left)
}
