//! Rubs marks out. One that the stroke touches shrinks away whole; but for its claws, foam is cleared only under the stroke.

use kurbo::{Affine, BezPath, Point, Rect, Shape};

use super::coats::{self, Coat};
use super::foam;
use crate::geom::polyline::Polyline;
use crate::look::cel::dials::Dials;
use crate::look::painted::{PaintedStroke, rubbed};
use crate::look::tuning::{Smoothstep, settings};
use crate::look::{Layer, Mark};
use crate::scene::notes::paint::PaintKind;

settings! {
    RUB: RubSettings {
        /// How far a mark is touched, by its distance from the stroke in the brush's radii.
        touched: Smoothstep = Smoothstep(1.15, 0.9),
        /// It is measured at points this many radii apart.
        stride: f64 = 0.5,
        /// By its longer side: the eye of a loop or the barrel of a wave is no hole to fill.
        small: Smoothstep = Smoothstep(260.0, 190.0),
        /// A hole's or a drop's line and tones go with it: by how far they reach past it.
        belongs: Smoothstep = Smoothstep(22.0, 14.0),
        /// A mark that is left with less than this fraction of its size is dropped.
        least: f64 = 0.02,
    }
}

/// How the names end of the layers that hold each kind of mark.
const GLINTS: &[&str] = &["glints", "sheen"];
const FLOW_LINES: &[&str] = &["flow lines", "ribs", "ripples"];
const WASH: &[&str] = &["wash"];
const WHITE: &[&str] = &["foam", "foam line"];
const CLAWS: &[&str] = &["claw shade", "claws", "claw line"];

pub fn rub_out(coats: &mut [&mut Coat], stroke: &PaintedStroke, dials: &Dials, world: Rect) {
    match stroke.kind {
        PaintKind::Highlights => named(coats, GLINTS).for_each(|layer| shrink_marks(layer, stroke)),
        PaintKind::FlowLines => named(coats, FLOW_LINES).for_each(|layer| shrink_marks(layer, stroke)),
        PaintKind::Foam => {
            for (names, clearing) in [WASH, WHITE].into_iter().zip(foam::clearings(stroke, dials, world)) {
                named(coats, names).for_each(|layer| coats::cut(layer, &clearing, world));
            }
            let shapes = named(coats, &CLAWS[..1]).filter_map(|layer| Some(coats::shape_of(layer)?.0.clone()));
            let claws = Vec::from_iter(shapes.flat_map(|shape| going(&shape, stroke, dials, |_| true)));
            named(coats, CLAWS).for_each(|layer| shrink_with(layer, &claws, dials));
        }
        PaintKind::Holes => coats.iter_mut().for_each(|coat| shrink_outlines(coat, stroke, dials, |area| area < 0.0)),
        // Those that fly from a hook have no particle or number by which to be rubbed out.
        PaintKind::Drops => {
            let spray = coats.iter_mut().filter(|coat| coat.layers[0].name == "drops");
            spray.for_each(|coat| shrink_outlines(coat, stroke, dials, |area| area > 0.0));
        }
    }
}

fn named<'a>(coats: &'a mut [&mut Coat], endings: &'a [&str]) -> impl Iterator<Item = &'a mut Layer> {
    let layers = coats.iter_mut().flat_map(|coat| &mut coat.layers);
    layers.filter(|layer| endings.iter().any(|ending| layer.name.ends_with(ending)))
}

/// From 0 to 1, how far `stroke` has rubbed out the mark with this outline.
fn gone(outline: &BezPath, stroke: &PaintedStroke, reach: Rect) -> f64 {
    if !outline.control_box().overlaps(reach) {
        return 0.0;
    }
    let lines = Polyline::flatten(outline);
    let points =
        lines.iter().flat_map(|line| line.resampled(8 + (line.length() / (RUB.stride * stroke.radius)) as usize));
    let touch = |at: Point| {
        let each = stroke.dabs.iter().map(|dab| dab.hold * RUB.touched.at(dab.at.distance(at) / stroke.radius));
        each.fold(0.0, f64::max)
    };
    let points = points.chain([outline.bounding_box().center()]).filter(|&at| reach.contains(at));
    rubbed(stroke.weight) * points.map(touch).fold(0.0, f64::max)
}

fn reach(stroke: &PaintedStroke) -> Rect {
    stroke.bounds().inset((RUB.touched.0 - 1.0) * stroke.radius)
}

/// `shape` with each piece shrunk towards a point by a fraction, as `how` gives them.
fn shrunk(shape: &BezPath, mut how: impl FnMut(&BezPath) -> (Point, f64)) -> BezPath {
    let each = coats::pieces(shape).filter_map(|piece| match how(&piece) {
        (_, 0.0) => Some(piece),
        (centre, gone) => (1.0 - gone > RUB.least).then(|| Affine::scale_about(1.0 - gone, centre) * piece),
    });
    each.flatten().collect()
}

fn redraw(layer: &mut Layer, how: impl Fn(&BezPath) -> (Point, f64)) {
    if let Some((shape, color)) = coats::shape_of(layer) {
        layer.marks = vec![Mark::fill(shrunk(shape, how), color)];
    }
}

fn shrink_marks(layer: &mut Layer, stroke: &PaintedStroke) {
    let reach = reach(stroke);
    redraw(layer, |mark| (mark.bounding_box().center(), gone(mark, stroke, reach)));
}

/// The bounds of each piece of `shape`, and how far it has gone. Only small ones whose signed area `is_meant` go at all.
fn going(shape: &BezPath, stroke: &PaintedStroke, dials: &Dials, is_meant: fn(f64) -> bool) -> Vec<(Rect, f64)> {
    let reach = reach(stroke);
    let going = |outline: BezPath| {
        let small = RUB.small.at(outline.bounding_box().size().max_side() / dials.unit);
        let gone = if small > 0.0 && is_meant(outline.area()) { small * gone(&outline, stroke, reach) } else { 0.0 };
        (outline.bounding_box(), gone)
    };
    coats::pieces(shape).map(going).collect()
}

/// Shrinks each piece of `layer` with the one of `owners` that it is drawn on: the small one whose bounds it fits best.
fn shrink_with(layer: &mut Layer, owners: &[(Rect, f64)], dials: &Dials) {
    let with_its_owner = |piece: &BezPath| {
        let own = piece.bounding_box();
        let beyond = |of: &Rect| (of.x0 - own.x0).max(own.x1 - of.x1).max(of.y0 - own.y0).max(own.y1 - of.y1);
        let small = owners.iter().filter(|(bounds, _)| bounds.size().max_side() < RUB.small.0 * dials.unit);
        let owner = small.min_by(|one, other| beyond(&one.0).abs().total_cmp(&beyond(&other.0).abs()));
        owner.map_or((own.center(), 0.0), |(bounds, gone)| {
            (bounds.center(), gone * RUB.belongs.at(beyond(bounds) / dials.unit))
        })
    };
    if owners.iter().any(|&(_, gone)| gone > 0.0) {
        redraw(layer, with_its_owner);
    }
}

/// Shrinks the small outlines of the fill whose signed area `is_meant`, each with all that is drawn on it.
fn shrink_outlines(coat: &mut Coat, stroke: &PaintedStroke, dials: &Dials, is_meant: fn(f64) -> bool) {
    let Some(fill) = coat.fill() else { return };
    let outlines = going(fill, stroke, dials, is_meant);
    if outlines.iter().any(|&(_, gone)| gone > 0.0) {
        let mut each = outlines.iter();
        coat.refill(shrunk(fill, |_| {
            each.next().map_or_else(Default::default, |&(bounds, gone)| (bounds.center(), gone))
        }));
        coat.layers[1..].iter_mut().for_each(|layer| shrink_with(layer, &outlines, dials));
    }
}
