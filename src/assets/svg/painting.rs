//! What an SVG tree paints, as flat regions on the canvas.
//!
//! Shapes keep their exact outlines. Whatever else decides where paint shows is rendered and traced, and cuts them.

use kurbo::{Affine, BezPath, Cap, Join, PathEl, Point, Rect, Shape};
use usvg::tiny_skia_path::{self, PathSegment};
use usvg::{BlendMode, FillRule, Group, LineCap, LineJoin, Node, Paint, PaintOrder};

use super::region::{PaintedArea, TOLERANCE};
use super::rendering::{Rendering, is_soft, threshold, trace};
use crate::geom::path::MAX_POINTS;
use crate::scene::color::Color;

/// How far from the canvas a shape may reach, in pixels. Regions lose precision with their size.
const MAX_REACH: f64 = 1e6;
/// Dashes closer than this, in pixels, are taken for a whole line.
const LEAST_DASH_PERIOD: f64 = 2.0;
const MAX_SHAPES: usize = 10_000;
/// Shapes hide each other, and curves are fitted afresh, so a file may have more than one path can.
const MAX_TOTAL_POINTS: usize = 3 * MAX_POINTS;
/// A rendering has the canvas's own pixels, unless the page would then be more or fewer than this many across.
const RENDERED_SIDE: [f64; 2] = [512.0, 2048.0];
/// In all of a file's renderings together, and in one tile of a pattern.
const MAX_RENDERED_MEGAPIXELS: usize = 500;
const MAX_TILE_MEGAPIXELS: f64 = 64.0;

/// One of the file's paths.
pub struct PaintedPath {
    /// Its fill and its stroke, as far as they show, from the back to the front. At least one.
    pub patches: Vec<(PaintedArea, Color)>,
    /// Set if it is unfilled.
    pub line: Option<CentreLine>,
}

pub struct CentreLine {
    pub curves: BezPath,
    pub width: f64,
}

#[derive(Default)]
pub struct Painting {
    /// From the back to the front.
    pub figures: Vec<PaintedPath>,
    /// Whether anything but flat colour was taken for it.
    pub lost_shading: bool,
    /// The side of a rendering's pixel, and how many have been rendered.
    step: f64,
    rendered: usize,
}

/// What a node inherits from the groups around it.
#[derive(Clone, Copy)]
struct Context<'a> {
    canvas_from_local: Affine,
    opacity: f32,
    visible: &'a PaintedArea,
}

impl Painting {
    pub fn of(root: &Group, page: Rect, canvas_from_page: Affine) -> Result<Self, String> {
        check_size(root)?;
        let visible = &region(canvas_from_page * page.to_path(TOLERANCE), FillRule::NonZero)?;
        let side = visible.bounds().size().max_side().max(1.0);
        let mut painting = Self { step: side / side.clamp(RENDERED_SIDE[0], RENDERED_SIDE[1]), ..Self::default() };
        painting.add_group(root, Context { canvas_from_local: canvas_from_page, opacity: 1.0, visible })?;
        Ok(painting)
    }

    /// The figures of `group`, which are not added to the painting.
    fn figures_of(&mut self, group: &Group, context: Context) -> Result<Vec<PaintedPath>, String> {
        let first = self.figures.len();
        self.add_children(group, context)?;
        Ok(self.figures.split_off(first))
    }

    fn add_group(&mut self, group: &Group, outer: Context) -> Result<(), String> {
        let canvas_from_local = outer.canvas_from_local * affine(group.transform());
        let context = Context { canvas_from_local, opacity: outer.opacity * group.opacity().get(), ..outer };
        let clipped = group.clip_path().map(|clip| self.clip_region(clip, context)).transpose()?;
        let context = Context { visible: clipped.as_ref().unwrap_or(context.visible), ..context };
        self.lost_shading |= group.blend_mode() != BlendMode::Normal;
        let Some(bounds) = group.layer_bounding_box().map(|bounds| bounds.to_rect()) else { return Ok(()) };
        if !group.filters().is_empty() {
            let rendering = self.blank(bounds, context)?.with_group(group, outer.canvas_from_local);
            return self.add_filtered(group, &rendering, context);
        }
        let masked = group.mask().map(|mask| self.mask_region(mask, bounds, context)).transpose()?;
        self.add_children(group, Context { visible: masked.as_ref().unwrap_or(context.visible), ..context })
    }

    fn add_children(&mut self, group: &Group, context: Context) -> Result<(), String> {
        group.children().iter().try_for_each(|node| match node {
            Node::Group(inner) => self.add_group(inner, context),
            Node::Path(path) if path.is_visible() => self.add_path(path, node, group, context),
            Node::Image(image) => {
                let rendering = self.blank(image.bounding_box(), context)?.with_node(node, context.canvas_from_local);
                self.add_traced(rendering.painted()?, &rendering, context);
                Ok(())
            }
            Node::Path(_) | Node::Text(_) => Ok(()),
        })
    }

    /// The group's own shapes, less what its filters take from them, over whatever those add.
    fn add_filtered(&mut self, group: &Group, rendering: &Rendering, context: Context) -> Result<(), String> {
        self.lost_shading = true;
        let mut figures = self.figures_of(group, context)?;
        let (before, after) = (area_of(&figures), rendering.painted()?.within(context.visible));
        let (added, removed) = (after.beyond(&before, self.step), before.beyond(&after, self.step));
        if !added.is_empty() {
            let color = faded(rendering.mean_color(&added), context.opacity / group.opacity().get());
            self.figures.push(PaintedPath { patches: vec![(after, color)], line: None });
        }
        for figure in &mut figures {
            figure.patches.iter_mut().for_each(|(region, _)| *region = region.without(&removed));
            figure.patches.retain(|(region, _)| !region.is_empty());
        }
        self.figures.extend(figures.into_iter().filter(|figure| !figure.patches.is_empty()));
        Ok(())
    }

    fn add_traced(&mut self, region: PaintedArea, rendering: &Rendering, context: Context) {
        self.lost_shading = true;
        let color = faded(rendering.mean_color(&region), context.opacity);
        self.figures
            .extend(showing(region, color, context).map(|patch| PaintedPath { patches: vec![patch], line: None }));
    }

    /// `node` is the path, and `parent` is the group that it is in.
    fn add_path(&mut self, path: &usvg::Path, node: &Node, parent: &Group, context: Context) -> Result<(), String> {
        let (curves, placed) = (curves(path.data()), context.canvas_from_local);
        let scale = placed.determinant().abs().sqrt();
        let mut parts = Vec::new();
        if let Some(fill) = path.fill() {
            parts.push((region(placed * &curves, fill.rule())?, fill.paint(), fill.opacity().get()));
        }
        if let Some(stroke) = path.stroke() {
            check_reach((placed * &curves).control_box().inflate(f64::from(stroke.width().get()) * scale, 0.0))?;
            let outline = kurbo::stroke(&curves, &pen(stroke, scale), &kurbo::StrokeOpts::default(), TOLERANCE / scale);
            parts.push((region(placed * outline, FillRule::NonZero)?, stroke.paint(), stroke.opacity().get()));
        }
        let mut patches = Vec::new();
        for (mut region, paint, opacity) in parts {
            self.lost_shading |= !matches!(paint, Paint::Color(_));
            let mut color = flat_color(paint, opacity);
            if has_gaps(paint, opacity) {
                check_tile(paint, scale / self.step)?;
                let blank = self.blank(path.stroke_bounding_box().unwrap_or(path.data().bounds()), context)?;
                // resvg won't render a level or upright line by itself.
                let rendering = match node.abs_layer_bounding_box() {
                    Some(_) => blank.with_node(node, placed),
                    None => blank.with_group(parent, placed * affine(parent.transform()).inverse()),
                };
                region = region.without(&region.beyond(&rendering.painted()?, self.step));
                color = color.or_else(|| Some(rendering.mean_color(&region)));
            }
            patches.push(color.and_then(|color| showing(region, faded(color, context.opacity), context)));
        }
        let is_filled = path.fill().is_some() && patches[0].is_some();
        let stroke = path.stroke().filter(|_| !is_filled);
        let line = stroke.map(|it| CentreLine { curves: placed * &curves, width: f64::from(it.width().get()) * scale });
        let mut patches: Vec<_> = patches.into_iter().flatten().collect();
        if path.paint_order() == PaintOrder::StrokeAndFill {
            patches.reverse();
        }
        self.figures.extend((!patches.is_empty()).then_some(PaintedPath { patches, line }));
        Ok(())
    }

    fn clip_region(&mut self, clip: &usvg::ClipPath, context: Context) -> Result<PaintedArea, String> {
        let outer = clip.clip_path().map(|outer| self.clip_region(outer, context)).transpose()?;
        let canvas_from_local = context.canvas_from_local * affine(clip.transform());
        let visible = outer.as_ref().unwrap_or(context.visible);
        Ok(area_of(&self.figures_of(clip.root(), Context { canvas_from_local, opacity: 1.0, visible })?))
    }

    /// Where the mask lets paint through, of all that is visible within `bounds`.
    fn mask_region(&mut self, mask: &usvg::Mask, bounds: usvg::Rect, context: Context) -> Result<PaintedArea, String> {
        let outer = mask.mask().map(|outer| self.mask_region(outer, bounds, context)).transpose()?;
        let frame =
            region(context.canvas_from_local * rect(mask.rect().to_rect()).to_path(TOLERANCE), FillRule::NonZero)?;
        let visible = frame.within(outer.as_ref().unwrap_or(context.visible));
        let blank = self.blank(bounds, Context { visible: &visible, ..context })?;
        let strength = blank.with_group(mask.root(), context.canvas_from_local).strength(mask);
        self.lost_shading |= is_soft(&strength);
        Ok(trace(&strength)?.within(&visible))
    }

    /// A clear rendering of as much of `bounds` as is visible.
    fn blank(&mut self, bounds: usvg::Rect, context: Context) -> Result<Rendering, String> {
        let (bounds, visible) = (context.canvas_from_local.transform_rect_bbox(rect(bounds)), context.visible.bounds());
        check_reach(bounds)?;
        let rendering = Rendering::covering(bounds.intersect(visible).inset(self.step), self.step);
        self.rendered += rendering.pixel_count();
        if self.rendered > MAX_RENDERED_MEGAPIXELS * 1_000_000 {
            let cause = format!("its masks, filters and patterns cover over {MAX_RENDERED_MEGAPIXELS} million pixels");
            return Err(format!("{cause}, which is the limit; flatten some of them"));
        }
        Ok(rendering)
    }
}

fn area_of(figures: &[PaintedPath]) -> PaintedArea {
    PaintedArea::union(figures.iter().flat_map(|figure| &figure.patches).map(|(region, _)| region))
}

/// `None` for a pattern.
fn stops(paint: &Paint) -> Option<Vec<(usvg::Color, f32)>> {
    let of = |stops: &[usvg::Stop]| stops.iter().map(|stop| (stop.color(), stop.opacity().get())).collect();
    match paint {
        Paint::Color(color) => Some(vec![(*color, 1.0)]),
        Paint::LinearGradient(gradient) => Some(of(gradient.stops())),
        Paint::RadialGradient(gradient) => Some(of(gradient.stops())),
        Paint::Pattern(_) => None,
    }
}

/// The mean of its stops.
fn flat_color(paint: &Paint, opacity: f32) -> Option<Color> {
    let stops = stops(paint)?;
    let rgba =
        |&(it, alpha): &(usvg::Color, f32)| [it.red.into(), it.green.into(), it.blue.into(), 255.0 * alpha * opacity];
    let mean = |channel: usize| stops.iter().map(|stop| rgba(stop)[channel]).sum::<f32>() / stops.len() as f32;
    Some(Color([0, 1, 2, 3].map(|channel| mean(channel).round() as u8)))
}

/// Whether some of it may be too faint to count as paint.
fn has_gaps(paint: &Paint, opacity: f32) -> bool {
    stops(paint).is_none_or(|stops| {
        let alphas = stops.iter().map(|(_, alpha)| 255.0 * alpha * opacity);
        alphas.clone().fold(f32::INFINITY, f32::min) < threshold(alphas.fold(0.0, f32::max))
    })
}

fn faded(Color([red, green, blue, alpha]): Color, opacity: f32) -> Color {
    Color([red, green, blue, (f32::from(alpha) * opacity).round() as u8])
}

/// resvg renders a whole tile, however little of it shows. `scale` is from the path's units to a rendering's pixels.
fn check_tile(paint: &Paint, scale: f64) -> Result<(), String> {
    let Paint::Pattern(pattern) = paint else { return Ok(()) };
    let area = rect(pattern.rect().to_rect()).area() * affine(pattern.transform()).determinant().abs();
    if area * scale * scale <= MAX_TILE_MEGAPIXELS * 1e6 {
        return Ok(());
    }
    Err(format!("a pattern's tile is over {MAX_TILE_MEGAPIXELS} million pixels, which is the limit; make it smaller"))
}

/// Counts before any geometry is done, which would take long.
fn check_size(root: &Group) -> Result<(), String> {
    let (mut groups, mut shapes, mut points) = (vec![root], 0, 0);
    while let Some(group) = groups.pop() {
        for node in group.children() {
            match node {
                Node::Group(inner) => groups.push(inner),
                Node::Path(path) => (shapes, points) = (shapes + 1, points + path.data().points().len()),
                _ => {}
            }
        }
    }
    match (shapes > MAX_SHAPES, points > MAX_TOTAL_POINTS) {
        (true, _) => Err(format!("it has {shapes} shapes, and the limit is {MAX_SHAPES}; unite or remove some")),
        (_, true) => {
            Err(format!("it has {points} nodes and handles, and the limit is {MAX_TOTAL_POINTS}; simplify it"))
        }
        _ => Ok(()),
    }
}

fn showing(region: PaintedArea, color: Color, context: Context) -> Option<(PaintedArea, Color)> {
    Some((region.within(context.visible), color)).filter(|(region, color)| color.0[3] > 0 && !region.is_empty())
}

fn region(curves: BezPath, rule: FillRule) -> Result<PaintedArea, String> {
    check_reach(curves.control_box()).map(|()| PaintedArea::inside(&curves, rule))
}

fn check_reach(bounds: Rect) -> Result<(), String> {
    if [bounds.x0, bounds.y0, bounds.x1, bounds.y1].iter().all(|side| side.abs() <= MAX_REACH) {
        return Ok(());
    }
    Err(format!("a shape reaches over {MAX_REACH} pixels from the canvas; remove it, or fit the page to the artwork"))
}

fn pen(stroke: &usvg::Stroke, scale: f64) -> kurbo::Stroke {
    let cap = match stroke.linecap() {
        LineCap::Butt => Cap::Butt,
        LineCap::Round => Cap::Round,
        LineCap::Square => Cap::Square,
    };
    let join = match stroke.linejoin() {
        LineJoin::Miter | LineJoin::MiterClip => Join::Miter,
        LineJoin::Round => Join::Round,
        LineJoin::Bevel => Join::Bevel,
    };
    let pen = kurbo::Stroke::new(stroke.width().get().into()).with_caps(cap).with_join(join);
    let pen = pen.with_miter_limit(stroke.miterlimit().get().into());
    let dashes: Vec<f64> = stroke.dasharray().into_iter().flatten().map(|&length| length.into()).collect();
    let is_dashed = dashes.iter().sum::<f64>() * scale >= LEAST_DASH_PERIOD;
    if is_dashed { pen.with_dashes(stroke.dashoffset().into(), dashes) } else { pen }
}

fn curves(data: &tiny_skia_path::Path) -> BezPath {
    let point = |at: tiny_skia_path::Point| Point::new(at.x.into(), at.y.into());
    let parts = data.segments().map(|segment| match segment {
        PathSegment::MoveTo(a) => PathEl::MoveTo(point(a)),
        PathSegment::LineTo(a) => PathEl::LineTo(point(a)),
        PathSegment::QuadTo(a, b) => PathEl::QuadTo(point(a), point(b)),
        PathSegment::CubicTo(a, b, c) => PathEl::CurveTo(point(a), point(b), point(c)),
        PathSegment::Close => PathEl::ClosePath,
    });
    parts.collect()
}

pub fn rect(rect: usvg::Rect) -> Rect {
    Rect::new(rect.left().into(), rect.top().into(), rect.right().into(), rect.bottom().into())
}

pub fn affine(usvg::Transform { sx, ky, kx, sy, tx, ty }: usvg::Transform) -> Affine {
    Affine::new([sx, ky, kx, sy, tx, ty].map(f64::from))
}
