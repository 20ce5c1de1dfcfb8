//! A solid thing drawn in the same style as the liquid: a flat colour, a shadow, a lit rim and the brush line.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::simplify::SimplifyShape;
use i_overlay::float::single::SingleFloatOverlay;
use kurbo::{BezPath, Point, Shape, Vec2};

use super::brush::Polygon;
use super::dials::Dials;
use super::ink::ink_polygon;
use crate::geom::polyline::Polyline;
use crate::geom::{contour, fit};
use crate::look::tuning::settings;
use crate::look::{Layer, Mark, Pass, Subject};
use crate::scene::color::Color;
use crate::scene::kinds::rig::Paint;
use crate::scene::style::Style;

settings! {
    PROP: PropSettings {
        /// At full `shading`, the shadow is this many times the shape's area over its perimeter deep, up to a limit.
        shadow_depth: f64 = 1.3,
        max_shadow_depth: f64 = 70.0,
        /// As a fraction of the shadow's.
        rim_depth: f64 = 0.45,
        /// The fractions of red, green and blue that the shadow keeps, and that the rim does.
        shadow_tint: [f32; 3] = [0.84, 0.72, 0.78],
        rim_tint: [f32; 3] = [0.6; 3],
        /// The fraction of white that the rim adds.
        rim_white: f32 = 0.4,
        /// How far a fitted curve may stray from its points.
        tolerance: f64 = 0.2,
    }
}

/// No edge of an outline is cut into more pieces than this, however long it is.
const MAX_PIECES: f64 = 2000.0;

type Contours = Vec<Vec<[f64; 2]>>;

/// The flat colour, the shadow, the rim and the line of what `outline` fills, in the style of the subject's liquid.
pub fn prop(subject: &Subject, name: &str, outline: &BezPath, paint: &Paint) -> [Layer; 4] {
    let material = &subject.scene.materials[usize::from(subject.material)];
    let style =
        &Style { light: material.light().clone(), pixel: material.pixel().clone(), ..material.look.cel.clone() };
    let mut dials = Dials::of(style, subject);
    dials.line = paint.line.unwrap_or(dials.line);
    let plain = |line: Polyline| line.points.iter().map(|point| [point.x, point.y]).collect();
    // A limb that is bent far folds over itself.
    let drawn: Contours = Polyline::flatten(outline).into_iter().map(plain).collect();
    let filled: Contours = drawn.simplify_shape(FillRule::NonZero).concat();
    let edges = shapes(&filled, dials.stride());

    let area: f64 = edges.iter().map(|edge| contour::area(edge)).sum();
    let length: f64 = edges.iter().map(|edge| Polyline::new(edge.clone(), true).length()).sum();
    let depth =
        paint.shading * (PROP.shadow_depth * area.abs() / length.max(1.0)).min(PROP.max_shadow_depth * dials.unit);
    let lit = dials.towards_light(outline.bounding_box().center()) * depth;
    let crescent = |by: Vec2| {
        let shifted: Contours =
            filled.iter().map(|edge| edge.iter().map(|[x, y]| [x + by.x, y + by.y]).collect()).collect();
        shapes(&filled.overlay(&shifted, OverlayRule::Difference, FillRule::NonZero).concat(), dials.stride())
    };
    let line: Vec<Polygon> = edges.iter().flat_map(|edge| ink_polygon(edge, 1.0, &dials)).collect();
    let layer = |part: &str, shapes: &[Polygon], color: Color| {
        let mut path = BezPath::new();
        shapes.iter().for_each(|shape| fit::add_loop(&mut path, shape, PROP.tolerance * dials.unit));
        let marks = Vec::from_iter((!path.is_empty()).then(|| Mark::fill(path, color)));
        Layer::new(&format!("{name} {part}"), Pass::Rigs, marks)
    };
    [
        layer("fill", &edges, paint.color),
        layer("shadow", &crescent(lit), tinted(paint.color, PROP.shadow_tint, 0.0)),
        layer("rim", &crescent(-PROP.rim_depth * lit), tinted(paint.color, PROP.rim_tint, PROP.rim_white)),
        layer("line", &line, paint.ink.unwrap_or(style.ink)),
    ]
}

/// With a point at least every `stride`, as the brush and the curve fitting expect.
fn shapes(contours: &Contours, stride: f64) -> Vec<Polygon> {
    let filled_in = |contour: &Vec<[f64; 2]>| {
        let line = Polyline::new(contour.iter().map(|&[x, y]| Point::new(x, y)).collect(), true);
        let points = line.segments().flat_map(|(from, to)| {
            let count = (from.distance(to) / stride).ceil().clamp(1.0, MAX_PIECES);
            (0..count as u32).map(move |index| from.lerp(to, f64::from(index) / count))
        });
        points.collect()
    };
    contours.iter().map(filled_in).collect()
}

/// Keeps a fraction of each channel, and adds a fraction of white.
fn tinted(Color([red, green, blue, alpha]): Color, kept: [f32; 3], white: f32) -> Color {
    let channel = |value: u8, index: usize| (f32::from(value) * kept[index] + 255.0 * white) as u8;
    Color([channel(red, 0), channel(green, 1), channel(blue, 2), alpha])
}
