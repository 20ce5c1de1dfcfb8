//! A sheet: its outline, the colours and tones inside it, and a line wherever one fold passes over another.

use std::sync::Arc;

use glam::Vec3Swizzles;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;
use kurbo::{BezPath, Point, Vec2};

use super::depth::{DepthBuffer, Fragment};
use super::pattern::depth_in_trim;
use super::surface::{SheetSurface, SheetVertex};
use super::{ClothPainter, OUTLINE_WEIGHT, curves};
use crate::assets::picture::Picture;
use crate::geom::polyline::Polyline;
use crate::geom::{contour, fit::direction};
use crate::look::Mark;
use crate::look::cel::brush;
use crate::look::outline::smooth;
use crate::look::tuning::settings;
use crate::look::warp::Warp;
use crate::scene::color::Color;
use crate::scene::kinds::cloth::Pattern;
use crate::sketch::cloth::Drape;

settings! {
    /// Lengths are in pixels, and smoothing lengths in nodes of the depth buffer.
    SHEET: SheetSettings {
        /// The buffer has this many nodes along the sheet's longer side, with a step within these bounds.
        nodes: f64 = 360.0,
        step: [f64; 2] = [0.5, 2.5],
        /// How far past the world's edge it is drawn.
        margin: f64 = 16.0,
        /// The outline has a point this often, and at most this many on one side.
        point_spacing: f64 = 12.0,
        max_points: f64 = 1000.0,
        /// The depth in the trim is cut off at this, so that the pattern's edge is placed by the nodes beside it.
        trim_reach: f32 = 3.0,
        back_smoothing: f64 = 1.5,
        trim_smoothing: f64 = 0.8,
        /// Cloth that is wetter than this is drawn darker.
        soaked: f32 = 0.45,
        wet_smoothing: f64 = 3.0,
    }
}

settings! {
    /// Brightness is the part of the normal that points towards the light, from -1 to 1.
    TONE: ClothToneSettings {
        /// The light is turned this much more to the side. Most folds hang upright, and light from above would miss
        /// them.
        sideways: f64 = 2.5,
        /// The brightness at which each tone starts is the first of its numbers, plus the second times its dial.
        shadow: [f32; 2] = [-0.68, 0.7],
        deep_shadow: [f32; 2] = [-0.97, 0.4],
        rim: [f32; 2] = [0.92, -0.7],
        smoothing: f64 = 2.5,
        /// At full `shadow`, a fold casts its shadow over this fraction of the sheet's longer side.
        cast_reach: f64 = 0.04,
        /// It does so where it is this many times as much nearer the viewer.
        cast_slope: f32 = 1.6,
        /// What each more counts for as brightness, and the most.
        cast_gain: f32 = 0.2,
        max_cast: f32 = 0.3,
    }
}

settings! {
    /// The line along a fold. Widths and lengths are in the line's own width.
    FOLD: FoldSettings {
        /// It is drawn where the cloth this many nodes beyond it lies at least this many pixels further back.
        beyond: f64 = 1.2,
        min_depth: f32 = 0.5,
        min_length: f64 = 3.0,
        /// Its width at an end, what each point adds to that, and the most.
        end_width: f64 = 0.35,
        growth: f64 = 0.1,
        max_width: f64 = 0.85,
    }
}

pub fn draw(painter: &mut ClothPainter, drape: &Drape) {
    let (look, size) = (&painter.cloth.look, drape.weave.size);
    let surface = SheetSurface::of(drape, look.tilt.within(painter.frame, 0.0) as f32);
    let contours = surface.contours();
    let body = Arc::new(silhouette(&contours));
    let area = body.control_box().intersect(painter.scene.world_bounds().inset(SHEET.margin));
    if area.is_zero_area() {
        return;
    }
    let step = (size.max_element() / SHEET.nodes).clamp(SHEET.step[0], SHEET.step[1]);
    let (buffer, inside) = (DepthBuffer::of(&surface, area, step), Some(&body));
    let [under, line] = painter.outline(&body, OUTLINE_WEIGHT);
    painter.fill("weight", under, look.ink, None);
    painter.fill("fill", body.clone(), look.fill, None);
    painter.fill(
        "back",
        buffer.region(SHEET.back_smoothing, |fragment| f32::from(fragment.is_back) - 0.5),
        look.back,
        inside,
    );
    if look.pattern != Pattern::Plain {
        let trim = buffer.region(SHEET.trim_smoothing, |fragment| {
            depth_in_trim(look, fragment.vertex.print, size.as_vec2()).clamp(-SHEET.trim_reach, SHEET.trim_reach)
        });
        painter.fill("pattern", trim, look.trim, inside);
    }
    if let Some(picture) = painter.picture {
        painter.add("picture", Mark::Warped(printed(&surface, picture.clone())), inside);
    }
    tones(painter, &buffer, &body, TONE.cast_reach * size.max_element());
    if painter.line > 0.0 {
        let folds = curves(contours.iter().flat_map(|contour| fold_lines(contour, &buffer, painter.line)));
        painter.fill("folds", folds, look.ink, inside);
    }
    painter.fill("line", line, look.ink, None);
}

fn silhouette(contours: &[Vec<SheetVertex>]) -> BezPath {
    let pairs = |contour: &Vec<SheetVertex>| {
        contour.iter().map(|vertex| [vertex.seen.x, vertex.seen.y].map(f64::from)).collect()
    };
    let outlines = contours.iter().map(pairs).collect::<Vec<Vec<[f64; 2]>>>().simplify_shape(FillRule::NonZero);
    let points = |outline: Vec<[f64; 2]>| outline.into_iter().map(|[x, y]| Point::new(x, y)).collect::<Vec<_>>();
    let visible = outlines.into_iter().flatten().map(points).filter(|points| contour::area(points).abs() > 1.0);
    // Fitting sees only points, so a long straight side needs some.
    let sample = |(from, to): (Point, Point)| {
        let count = (from.distance(to) / SHEET.point_spacing).ceil().min(SHEET.max_points);
        (0..count as u32).map(move |index| from.lerp(to, f64::from(index) / count))
    };
    curves(visible.map(|points| Polyline::new(points, true).segments().flat_map(sample).collect()))
}

fn printed(surface: &SheetSurface, picture: Picture) -> Warp {
    let mut triangles = surface.triangles.clone();
    let depth = |triangle: &[u32; 3]| surface.corners(*triangle).iter().map(|vertex| vertex.seen.z).sum::<f32>();
    triangles.sort_by(|one, other| depth(one).total_cmp(&depth(other)));
    let sources =
        surface.vertices.iter().map(|vertex| Point::new(vertex.print.x.into(), vertex.print.y.into())).collect();
    Warp { picture, sources, places: surface.vertices.iter().map(SheetVertex::place).collect(), triangles }
}

fn tones(painter: &mut ClothPainter, buffer: &DepthBuffer, body: &Arc<BezPath>, cast: f64) {
    let (look, shadow, rim) = (&painter.cloth.look, painter.shadow as f32, painter.rim as f32);
    let start = |[base, gain]: [f32; 2], dial: f32| base + gain * dial;
    let light = direction(Vec2::new(TONE.sideways * painter.light.x, painter.light.y));
    let brightness =
        |fragment: &Fragment| fragment.vertex.normal.xy().dot(glam::Vec2::new(light.x as f32, light.y as f32));
    let reach = cast * painter.shadow;
    let overshadowed = |fragment: &Fragment| {
        let nearer =
            buffer.depth(fragment.vertex.place() + light * reach).map_or(0.0, |depth| depth - fragment.vertex.seen.z);
        (TONE.cast_gain * (nearer / reach as f32 - TONE.cast_slope)).min(TONE.max_cast)
    };
    let faint = |Color([red, green, blue, alpha]): Color| Color([red, green, blue, alpha / 2]);
    painter.fill(
        "wet",
        buffer.region(SHEET.wet_smoothing, |fragment| fragment.vertex.seen.w - SHEET.soaked),
        faint(look.shade),
        Some(body),
    );
    if shadow > 0.0 {
        let shade = buffer.region(TONE.smoothing, |fragment| {
            (start(TONE.shadow, shadow) - brightness(fragment)).max(overshadowed(fragment))
        });
        painter.fill("shadow", shade, look.shade, Some(body));
        let deep = buffer.region(TONE.smoothing, |fragment| start(TONE.deep_shadow, shadow) - brightness(fragment));
        painter.fill("deep shadow", deep, faint(look.shade), Some(body));
    }
    if rim > 0.0 {
        let lit = buffer.region(TONE.smoothing, |fragment| {
            (brightness(fragment) - start(TONE.rim, rim)).min(-overshadowed(fragment))
        });
        painter.fill("light", lit, look.lit, Some(body));
    }
}

/// Brush strokes along the parts of a contour that pass in front of more cloth.
fn fold_lines(contour: &[SheetVertex], buffer: &DepthBuffer, line: f64) -> Vec<Vec<Point>> {
    let is_drawn = |(from, to): (&SheetVertex, &SheetVertex)| {
        let outwards = -direction(to.place() - from.place()).turn_90();
        let beyond = from.place().midpoint(to.place()) + outwards * (FOLD.beyond * buffer.step());
        buffer.depth(beyond).is_some_and(|depth| depth < 0.5 * (from.seen.z + to.seen.z) - FOLD.min_depth)
    };
    let mut edges: Vec<(Point, Point, bool)> = (contour.iter().zip(contour.iter().cycle().skip(1)))
        .map(|(from, to)| (from.place(), to.place(), is_drawn((from, to))))
        .collect();
    let first_gap = edges.iter().position(|edge| !edge.2).unwrap_or(0);
    edges.rotate_left(first_gap);
    let runs = edges.chunk_by(|one, other| one.2 == other.2).filter(|run| run[0].2);
    let lines =
        runs.map(|run| Polyline::new(run.iter().map(|edge| edge.0).chain([run[run.len() - 1].1]).collect(), false));
    let stroke = |mut spine: Polyline| {
        smooth(&mut spine, line.max(1.0), line);
        let last = spine.points.len() - 1;
        brush::stroke(&spine.points, |index| {
            line * (FOLD.end_width + FOLD.growth * index.min(last - index) as f64).min(FOLD.max_width)
        })
    };
    lines.filter(|spine| spine.length() > FOLD.min_length * line).map(stroke).collect()
}
