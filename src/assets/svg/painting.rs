//! What an SVG tree paints, as flat regions on the canvas.

use kurbo::{Affine, BezPath, Cap, Join, PathEl, Point, Rect, Shape};
use usvg::tiny_skia_path::{self, PathSegment};
use usvg::{FillRule, LineCap, LineJoin, MaskType, Node, Paint, PaintOrder};

use super::region::{Region, TOLERANCE};
use crate::geom::path::MAX_POINTS;
use crate::scene::color::Color;

/// How far from the canvas a shape may reach, in pixels. Regions lose precision with their size.
const MAX_REACH: f64 = 1e6;
/// Dashes closer than this, in pixels, are taken for a whole line.
const LEAST_DASH_PERIOD: f64 = 2.0;
const MAX_SHAPES: usize = 10_000;
/// Shapes hide each other, and curves are fitted afresh, so a file may have more than one path can.
const MAX_TOTAL_POINTS: usize = 3 * MAX_POINTS;

/// One of the file's paths.
pub struct Figure {
    /// Its fill and its stroke, as far as they show, from the back to the front. At least one.
    pub patches: Vec<(Region, Color)>,
    /// Set if it is unfilled.
    pub line: Option<Line>,
}

pub struct Line {
    pub curves: BezPath,
    pub width: f64,
}

#[derive(Default)]
pub struct Painting {
    /// From the back to the front.
    pub figures: Vec<Figure>,
    /// Whether a gradient or a pattern was taken for one colour.
    pub lost_shading: bool,
}

/// What a node inherits from the groups around it.
#[derive(Clone, Copy)]
struct Context<'a> {
    canvas_from_local: Affine,
    opacity: f32,
    visible: &'a Region,
}

impl Painting {
    pub fn of(root: &usvg::Group, page: Rect, canvas_from_page: Affine) -> Result<Self, String> {
        check_size(root)?;
        let visible = &region(canvas_from_page * page.to_path(TOLERANCE), FillRule::NonZero)?;
        Self::seen(root, Context { canvas_from_local: canvas_from_page, opacity: 1.0, visible })
    }

    fn seen(group: &usvg::Group, context: Context) -> Result<Self, String> {
        let mut painting = Self::default();
        painting.add_group(group, context)?;
        Ok(painting)
    }

    fn patches(&self) -> impl Iterator<Item = &(Region, Color)> {
        self.figures.iter().flat_map(|figure| &figure.patches)
    }

    fn add_group(&mut self, group: &usvg::Group, outer: Context) -> Result<(), String> {
        let canvas_from_local = outer.canvas_from_local * affine(group.transform());
        let context = Context { canvas_from_local, opacity: 1.0, ..outer };
        let clipped = group.clip_path().map(|clip| clip_region(clip, context)).transpose()?;
        let context = Context { visible: clipped.as_ref().unwrap_or(context.visible), ..context };
        let masked = group.mask().map(|mask| mask_region(mask, context)).transpose()?;
        let (visible, opacity) = (masked.as_ref().unwrap_or(context.visible), outer.opacity * group.opacity().get());
        let context = Context { visible, opacity, ..context };
        group.children().iter().try_for_each(|node| match node {
            Node::Group(inner) => self.add_group(inner, context),
            Node::Path(path) if path.is_visible() => self.add_path(path, context),
            _ => Ok(()),
        })
    }

    fn add_path(&mut self, path: &usvg::Path, context: Context) -> Result<(), String> {
        let (curves, placed) = (curves(path.data()), context.canvas_from_local);
        let scale = placed.determinant().abs().sqrt();
        let (mut patches, mut line) = (Vec::new(), None);
        if let Some(fill) = path.fill() {
            let color = self.color(fill.paint(), fill.opacity().get() * context.opacity);
            patches.extend(showing(region(placed * &curves, fill.rule())?, color, context));
        }
        if let Some(stroke) = path.stroke() {
            let (color, width) =
                (self.color(stroke.paint(), stroke.opacity().get() * context.opacity), stroke.width().get());
            check_reach((placed * &curves).control_box().inflate(f64::from(width) * scale, 0.0))?;
            let outline = kurbo::stroke(&curves, &pen(stroke, scale), &kurbo::StrokeOpts::default(), TOLERANCE / scale);
            line = patches.is_empty().then(|| Line { curves: placed * &curves, width: f64::from(width) * scale });
            patches.extend(showing(region(placed * outline, FillRule::NonZero)?, color, context));
        }
        if path.paint_order() == PaintOrder::StrokeAndFill {
            patches.reverse();
        }
        self.figures.extend((!patches.is_empty()).then_some(Figure { patches, line }));
        Ok(())
    }

    fn color(&mut self, paint: &Paint, opacity: f32) -> Color {
        let rgba = |color: usvg::Color, alpha| [color.red.into(), color.green.into(), color.blue.into(), 255.0 * alpha];
        let mean = |stops: &[usvg::Stop]| {
            let stops = stops.iter().map(|stop| rgba(stop.color(), stop.opacity().get() * opacity));
            std::array::from_fn(|channel| stops.clone().map(|stop| stop[channel]).sum::<f32>() / stops.len() as f32)
        };
        self.lost_shading |= !matches!(paint, Paint::Color(_));
        let channels: [f32; 4] = match paint {
            Paint::Color(color) => rgba(*color, opacity),
            Paint::LinearGradient(gradient) => mean(gradient.stops()),
            Paint::RadialGradient(gradient) => mean(gradient.stops()),
            Paint::Pattern(_) => rgba(usvg::Color::new_rgb(128, 128, 128), opacity),
        };
        Color(channels.map(|channel| channel.round() as u8))
    }
}

/// Counts before any geometry is done, which would take long.
fn check_size(root: &usvg::Group) -> Result<(), String> {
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

fn showing(region: Region, color: Color, context: Context) -> Option<(Region, Color)> {
    Some((region.within(context.visible), color)).filter(|(region, color)| color.0[3] > 0 && !region.is_empty())
}

fn clip_region(clip: &usvg::ClipPath, context: Context) -> Result<Region, String> {
    let outer = clip.clip_path().map(|outer| clip_region(outer, context)).transpose()?;
    let canvas_from_local = context.canvas_from_local * affine(clip.transform());
    let visible = outer.as_ref().unwrap_or(context.visible);
    let painting = Painting::seen(clip.root(), Context { canvas_from_local, visible, ..context })?;
    Ok(Region::union(painting.patches().map(|(region, _)| region)))
}

/// Where the mask lets more than half through.
fn mask_region(mask: &usvg::Mask, context: Context) -> Result<Region, String> {
    let outer = mask.mask().map(|outer| mask_region(outer, context)).transpose()?;
    let painting =
        Painting::seen(mask.root(), Context { visible: outer.as_ref().unwrap_or(context.visible), ..context })?;
    let opaque = painting.patches().filter(|(_, color)| color.0[3] >= 128);
    Ok(opaque.fold(Region::default(), |shown, (region, Color([red, green, blue, _]))| {
        let luminance = 0.2125 * f32::from(*red) + 0.7154 * f32::from(*green) + 0.0721 * f32::from(*blue);
        if mask.kind() == MaskType::Alpha || luminance >= 127.0 {
            Region::union([&shown, region])
        } else {
            shown.without(region)
        }
    }))
}

fn region(curves: BezPath, rule: FillRule) -> Result<Region, String> {
    check_reach(curves.control_box()).map(|()| Region::inside(&curves, rule))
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

fn affine(usvg::Transform { sx, ky, kx, sy, tx, ty }: usvg::Transform) -> Affine {
    Affine::new([sx, ky, kx, sy, tx, ty].map(f64::from))
}
