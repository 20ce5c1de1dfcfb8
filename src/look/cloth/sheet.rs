//! A sheet: its outline, the colours and tones inside it, and a line wherever one fold passes over another.

use std::sync::Arc;

use glam::Vec3Swizzles;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;
use kurbo::{BezPath, Point, Vec2};

use super::pattern::depth_in_trim;
use super::surface::{Knot, Surface};
use super::view::{Sight, View};
use super::{Easel, curves};
use crate::assets::picture::Picture;
use crate::geom::polyline::Polyline;
use crate::geom::{contour, fit::direction};
use crate::look::Mark;
use crate::look::cel::brush;
use crate::look::outline::smooth;
use crate::look::warp::Warp;
use crate::scene::color::Color;
use crate::scene::kinds::cloth::Pattern;
use crate::sketch::cloth::Drape;

/// The nodes of the view along the sheet's longer side.
const NODES_ACROSS: f64 = 360.0;
/// How far a fold's shadow reaches at the most, as a share of the sheet's longer side.
const CAST: f64 = 0.04;
/// Cloth that is wetter than this is drawn darker.
const SOAKED: f32 = 0.45;

pub fn draw(easel: &mut Easel, drape: &Drape) {
    let (look, size) = (&easel.cloth.look, drape.weave.size);
    let surface = Surface::of(drape, look.tilt.within(easel.frame, 0.0) as f32);
    let contours = surface.contours();
    let body = Arc::new(silhouette(&contours));
    let area = body.control_box().intersect(easel.scene.world_bounds().inset(16.0));
    if area.is_zero_area() {
        return;
    }
    let (view, inside) = (View::of(&surface, area, (size.max_element() / NODES_ACROSS).clamp(0.5, 2.5)), Some(&body));
    let [under, line] = easel.outline(&body, 0.8);
    easel.fill("weight", under, look.ink, None);
    easel.fill("fill", body.clone(), look.fill, None);
    easel.fill("back", view.region(1.5, |sight| f32::from(sight.is_back) - 0.5), look.back, inside);
    if look.pattern != Pattern::Plain {
        let trim = view.region(0.8, |sight| depth_in_trim(look, sight.knot.print, size.as_vec2()).clamp(-3.0, 3.0));
        easel.fill("pattern", trim, look.trim, inside);
    }
    if let Some(picture) = easel.picture {
        easel.add("picture", Mark::Warped(printed(&surface, picture.clone())), inside);
    }
    tones(easel, &view, &body, CAST * size.max_element());
    if easel.line > 0.0 {
        let folds = curves(contours.iter().flat_map(|contour| fold_lines(contour, &view, easel.line)));
        easel.fill("folds", folds, look.ink, inside);
    }
    easel.fill("line", line, look.ink, None);
}

fn silhouette(contours: &[Vec<Knot>]) -> BezPath {
    let pairs = |contour: &Vec<Knot>| contour.iter().map(|knot| [knot.seen.x, knot.seen.y].map(f64::from)).collect();
    let outlines = contours.iter().map(pairs).collect::<Vec<Vec<[f64; 2]>>>().simplify_shape(FillRule::NonZero);
    let points = |outline: Vec<[f64; 2]>| outline.into_iter().map(|[x, y]| Point::new(x, y)).collect::<Vec<_>>();
    let visible = outlines.into_iter().flatten().map(points).filter(|points| contour::area(points).abs() > 1.0);
    // Fitting sees only points, so a long straight side needs some.
    let sample = |(from, to): (Point, Point)| {
        let count = (from.distance(to) / 12.0).ceil().min(1000.0);
        (0..count as u32).map(move |index| from.lerp(to, f64::from(index) / count))
    };
    curves(visible.map(|points| Polyline::new(points, true).segments().flat_map(sample).collect()))
}

fn printed(surface: &Surface, picture: Picture) -> Warp {
    let mut triangles = surface.triangles.clone();
    let depth = |triangle: &[u32; 3]| surface.corners(*triangle).iter().map(|knot| knot.seen.z).sum::<f32>();
    triangles.sort_by(|one, other| depth(one).total_cmp(&depth(other)));
    let sources = surface.knots.iter().map(|knot| Point::new(knot.print.x.into(), knot.print.y.into())).collect();
    Warp { picture, sources, places: surface.knots.iter().map(Knot::place).collect(), triangles }
}

fn tones(easel: &mut Easel, view: &View, body: &Arc<BezPath>, cast: f64) {
    let (look, shadow, rim) = (&easel.cloth.look, easel.shadow as f32, easel.rim as f32);
    // Most folds hang upright, and light from straight above would miss them.
    let light = direction(Vec2::new(2.5 * easel.light.x, easel.light.y));
    let brightness = |sight: &Sight| sight.knot.normal.xy().dot(glam::Vec2::new(light.x as f32, light.y as f32));
    let reach = cast * easel.shadow;
    let overshadowed = |sight: &Sight| {
        let nearer = view.depth(sight.knot.place() + light * reach).map_or(0.0, |depth| depth - sight.knot.seen.z);
        (0.2 * (nearer / reach as f32 - 1.6)).min(0.3)
    };
    let faint = |Color([red, green, blue, alpha]): Color| Color([red, green, blue, alpha / 2]);
    easel.fill("wet", view.region(3.0, |sight| sight.knot.seen.w - SOAKED), faint(look.shade), Some(body));
    if shadow > 0.0 {
        let shade = view.region(2.5, |sight| (0.7 * shadow - 0.68 - brightness(sight)).max(overshadowed(sight)));
        easel.fill("shadow", shade, look.shade, Some(body));
        let deep = view.region(2.5, |sight| 0.4 * shadow - 0.97 - brightness(sight));
        easel.fill("deep shadow", deep, faint(look.shade), Some(body));
    }
    if rim > 0.0 {
        let lit = view.region(2.5, |sight| (brightness(sight) + 0.7 * rim - 0.92).min(-overshadowed(sight)));
        easel.fill("light", lit, look.lit, Some(body));
    }
}

/// Brush strokes along the parts of a contour that pass in front of more cloth.
fn fold_lines(contour: &[Knot], view: &View, line: f64) -> Vec<Vec<Point>> {
    let is_drawn = |(from, to): (&Knot, &Knot)| {
        let outwards = -direction(to.place() - from.place()).turn_90();
        let beyond = from.place().midpoint(to.place()) + outwards * (1.2 * view.step());
        view.depth(beyond).is_some_and(|depth| depth < 0.5 * (from.seen.z + to.seen.z) - 0.5)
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
        brush::stroke(&spine.points, |index| line * (0.35 + 0.1 * index.min(last - index) as f64).min(0.85))
    };
    lines.filter(|spine| spine.length() > 3.0 * line).map(stroke).collect()
}
