//! Drawings to pixels, for the canvas and the exports alike.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::f64::consts::TAU;
use std::sync::Arc;

use image::RgbaImage;
use kurbo::{Affine, BezPath, Circle, PathEl, Rect, Stroke, Vec2};
use vello_cpu::peniko::{self, ImageAlphaType, ImageSampler};
use vello_cpu::{Image, ImageSource, Level, PixelMetadata, Pixmap, RenderContext, RenderSettings, Resources};

use super::drawing::{Drawing, Layer, Mark, Pass};
use super::separation::{Separation, Stacking};
use crate::assets::picture::Picture;
use crate::scene::Canvas;
use crate::scene::color::Color;

const BLACK: Color = Color([0, 0, 0, 255]);

/// A disc has this many sides for each square root of a pixel of its radius, within these bounds.
const DISC_SIDES: f64 = 7.0;
const DISC_SIDE_BOUNDS: [f64; 2] = [6.0, 256.0];

/// What to paint of a drawing, and where.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    /// Width and height, in pixels.
    pub size: [u16; 2],
    pub pixels_from_canvas: Affine,
    pub background: Color,
    /// A pass leaves out what a lower one hides, so passes painted one by one stack up to the whole.
    pub passes: Vec<Pass>,
    /// Obstacles cut holes, rather than being painted.
    pub holdout: bool,
    pub part: Part,
}

/// Whose layers are painted. Like passes, parts stack up to the whole: the base, and then the effects by their names.
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Whole,
    /// The scene's own.
    Base,
    Effect(String),
}

impl Part {
    fn stacking(&self, layer: &Layer) -> Stacking {
        let effect = layer.effect.as_ref().map(|origin| &origin.name);
        let order = match self {
            Self::Whole => Ordering::Equal,
            Self::Base => effect.cmp(&None),
            Self::Effect(name) => effect.cmp(&Some(name)),
        };
        match order {
            Ordering::Less => Stacking::Below,
            Ordering::Equal => Stacking::Shown,
            Ordering::Greater => Stacking::Above,
        }
    }
}

impl View {
    /// Everything on the canvas, at `scale` pixels to each of its own.
    pub fn whole(canvas: &Canvas, scale: f64) -> Self {
        Self {
            size: [canvas.width, canvas.height].map(|side| (f64::from(side) * scale).round().max(1.0) as u16),
            pixels_from_canvas: Affine::scale(scale),
            background: canvas.background,
            passes: Pass::ALL.into(),
            holdout: false,
            part: Part::Whole,
        }
    }

    /// The layers that bear on what it shows of `drawing`, from the back, each with where its pass is stacked.
    pub fn layers<'a>(&self, drawing: &'a Drawing) -> Vec<(Stacking, Cow<'a, Layer>)> {
        // An effect's obstacles are part of it, not of the painted set.
        let is_held_out = |layer: &Layer| self.holdout && layer.pass == Pass::Obstacles && layer.effect.is_none();
        let layers = drawing.layers.iter().filter(|layer| !is_held_out(layer));
        let placed = layers.filter_map(|layer| Some((self.stacking(layer)?, Cow::Borrowed(layer))));
        let is_cut = self.holdout && !drawing.solids.is_empty();
        let (spared, mut placed): (Vec<_>, Vec<_>) = placed.partition(|(_, layer)| is_cut && layer.before_solids);
        if is_cut {
            // Holdouts take away all that is behind them, as a layer of a lower pass does.
            let holes = drawing.solids.iter().map(|solid| Mark::fill(solid.clone(), BLACK));
            placed.push((Stacking::Below, Cow::Owned(Layer::new("holdouts", Pass::Obstacles, holes.collect()))));
        }
        placed.extend(spared);
        let end = placed.iter().rposition(|(stacking, _)| *stacking != Stacking::Above).map_or(0, |last| last + 1);
        placed.into_iter().take(end).skip_while(|(stacking, _)| *stacking == Stacking::Below).collect()
    }

    /// The part of it that `layers` may paint on, and where that part begins.
    fn round(&self, layers: &[(Stacking, Cow<Layer>)]) -> (Self, [u16; 2]) {
        let whole = Rect::new(0.0, 0.0, self.size[0].max(1).into(), self.size[1].max(1).into());
        let in_pixels =
            |layer: &Layer| layer.bounds().map_or(whole, |it| self.pixels_from_canvas.transform_rect_bbox(it));
        let part = layers.iter().map(|(_, layer)| in_pixels(layer)).reduce(|all, one| all.union(one)).unwrap_or(whole);
        let part = Some(part.expand().intersect(whole)).filter(|part| part.area() > 0.0);
        let part = part.unwrap_or(whole.with_size((1.0, 1.0)));
        let pixels_from_canvas = self.pixels_from_canvas.then_translate(-part.origin().to_vec2());
        let size = [part.width() as u16, part.height() as u16];
        (Self { size, pixels_from_canvas, ..self.clone() }, [part.x0 as u16, part.y0 as u16])
    }

    /// `None` for a pass that is left out between two that are shown.
    fn stacking(&self, layer: &Layer) -> Option<Stacking> {
        let pass = layer.pass;
        let level = |pass: Pass| Pass::ALL.iter().position(|&other| other == pass);
        if self.passes.contains(&pass) {
            Some(self.part.stacking(layer))
        } else if self.passes.iter().all(|&shown| level(pass) < level(shown)) {
            Some(Stacking::Below)
        } else {
            self.passes.iter().all(|&shown| level(pass) > level(shown)).then_some(Stacking::Above)
        }
    }
}

/// The drawing as sRGB with straight alpha.
pub fn raster(drawing: &Drawing, view: &View) -> RgbaImage {
    let placed = &view.layers(drawing);
    let pixels = if placed.iter().all(|&(stacking, _)| stacking == Stacking::Shown) {
        paint_layers(placed, view, view.background)
    } else {
        let mut separation = Separation::new(view.size.map(|side| side.max(1)));
        for run in placed.chunk_by(|one, next| one.0 == next.0) {
            let (part, corner) = view.round(run);
            separation.add(run[0].0, &paint_layers(run, &part, Color::CLEAR), corner);
        }
        separation.over(view.background)
    };
    RgbaImage::from_raw(pixels.width().into(), pixels.height().into(), pixels.take_rgba8(ImageAlphaType::Alpha))
        .expect("a pixmap has four bytes a pixel")
}

fn paint_layers(layers: &[(Stacking, Cow<Layer>)], view: &View, background: Color) -> Pixmap {
    let [width, height] = view.size.map(|side| side.max(1));
    // Each SIMD level rounds a little differently, and all the machines of a farm must give the same pixels.
    let mut pen = RenderContext::new_with(width, height, RenderSettings { level: Level::baseline(), num_threads: 0 });
    pen.set_transform(view.pixels_from_canvas);
    layers.iter().for_each(|(_, layer)| paint_layer(&mut pen, layer, view));
    let target_init = vello_cpu::TargetInit::Clear(paint(background));
    let settings = vello_cpu::RasterizerSettings { target_init, ..Default::default() };
    let mut pixels = Pixmap::new(width, height);
    pen.flush();
    pen.render_with(&mut pixels, &mut Resources::new(), settings);
    pixels
}

fn paint_layer(pen: &mut RenderContext, layer: &Layer, view: &View) {
    let zoom = view.pixels_from_canvas.determinant().abs().sqrt();
    pen.set_aliasing_threshold(layer.crisp.then_some(127));
    if let Some(clip) = &layer.clip {
        pen.push_clip_path(clip);
    }
    for mark in &layer.marks {
        match mark {
            Mark::Fill { shape, color } => {
                pen.set_paint(paint(*color));
                pen.fill_path(shape);
            }
            Mark::Stroke { path, width, color } => {
                pen.set_paint(paint(*color));
                pen.set_stroke(Stroke::new(*width));
                pen.stroke_path(path);
            }
            Mark::Discs { discs, color } => {
                pen.set_paint(paint(*color));
                pen.fill_path(&polygons(discs, zoom));
            }
            Mark::Sprites { picture, width, centres } => {
                pen.set_paint(brush(picture));
                let size = (*width, width * f64::from(picture.height()) / f64::from(picture.width()));
                for place in centres.iter().map(|&centre| Rect::from_center_size(centre, size)) {
                    pen.set_paint_transform(stretch(picture, place));
                    pen.fill_rect(&place);
                }
            }
            Mark::Stamps { picture, places } => {
                pen.set_paint(brush(picture));
                let whole = Rect::new(0.0, 0.0, picture.width().into(), picture.height().into());
                for &place in places {
                    pen.set_paint_transform(place);
                    pen.fill_path(&(place * kurbo::Shape::to_path(&whole, 0.1)));
                }
            }
            Mark::Shaded { shape, picture, place, moved } => {
                pen.set_paint(brush(picture));
                pen.set_paint_transform(*moved * stretch(picture, *place));
                pen.fill_path(shape);
            }
            Mark::Warped(warp) => {
                let Some((picture, place)) = warp.pixels(view.pixels_from_canvas, view.size) else { continue };
                pen.reset_transform();
                pen.set_paint(brush(&picture));
                pen.set_paint_transform(stretch(&picture, place));
                pen.fill_rect(&place);
                pen.set_transform(view.pixels_from_canvas);
            }
        }
    }
    if layer.clip.is_some() {
        pen.pop_clip();
    }
}

/// Polygons of the discs' own area. Flattened as curves, a disc two pixels wide would lose a tenth of it.
fn polygons(discs: &[Circle], zoom: f64) -> BezPath {
    let largest = discs.iter().map(|disc| disc.radius).fold(0.0, f64::max);
    let sides = (DISC_SIDES * (largest * zoom).sqrt()).ceil().clamp(DISC_SIDE_BOUNDS[0], DISC_SIDE_BOUNDS[1]);
    let swell = (TAU / sides / libm::sin(TAU / sides)).sqrt();
    let turns = (0..sides as u32).map(|side| libm::sincos(TAU * f64::from(side) / sides));
    let spokes: Vec<Vec2> = turns.map(|(sin, cos)| swell * Vec2::new(cos, sin)).collect();
    let mut path = BezPath::new();
    for disc in discs {
        path.move_to(disc.center + spokes[0] * disc.radius);
        path.extend(spokes[1..].iter().map(|&spoke| PathEl::LineTo(disc.center + spoke * disc.radius)));
        path.close_path();
    }
    path
}

fn paint(Color([red, green, blue, alpha]): Color) -> peniko::Color {
    peniko::Color::from_rgba8(red, green, blue, alpha)
}

fn brush(picture: &Picture) -> Image {
    let metadata = PixelMetadata::new(ImageAlphaType::Alpha, true);
    let pixmap = Pixmap::from_parts(picture.to_vec(), picture.width() as u16, picture.height() as u16, metadata);
    Image { image: ImageSource::Pixmap(Arc::new(pixmap)), sampler: ImageSampler::default() }
}

fn stretch(picture: &Picture, place: Rect) -> Affine {
    let [width, height] = [picture.width(), picture.height()].map(f64::from);
    Affine::new([place.width() / width, 0.0, 0.0, place.height() / height, place.x0, place.y0])
}
