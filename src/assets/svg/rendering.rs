//! Traces a rendering of what has no outline of its own: masks, filters, patterns, fades and pictures.

use kurbo::{Affine, BezPath, Point, Rect};
use resvg::tiny_skia::{self, ColorU8, Pixmap, PremultipliedColorU8, Transform};
use usvg::{ColorInterpolation, FillRule, Group, MaskType, Node};
use vello_cpu::color::{ColorSpace, Srgb};

use super::region::PaintedArea;
use crate::geom::field::{Field, Lattice};
use crate::geom::{contour, fit};
use crate::scene::color::Color;

/// How far a traced outline may stray from the rendering's, and the area of a speck that is dropped, in its pixels.
const TOLERANCE: f64 = 0.4;
const SPECK: f64 = 2.0;
/// The most pixels that the outlines in one rendering may cross.
const MAX_CROSSINGS: usize = 1_000_000;
const HALF: f32 = 127.5;

/// The alpha at which soft paint is cut: a half, or half of its `peak` if it is fainter than that throughout.
pub fn threshold(peak: f32) -> f32 {
    if peak > HALF + 1.0 { HALF } else { 0.5 * peak }
}

/// Part of the canvas in pixels, with a clear pixel all round so that every outline closes.
pub struct Rendering {
    lattice: Lattice,
    pixels: Pixmap,
}

impl Rendering {
    /// Clear, with pixels `step` wide.
    pub fn covering(area: Rect, step: f64) -> Self {
        let lattice = Lattice::covering(area.inset(step), step);
        let pixels = Pixmap::new(lattice.width as u32, lattice.height as u32).expect("a lattice has nodes");
        Self { lattice, pixels }
    }

    pub fn pixel_count(&self) -> usize {
        self.lattice.width * self.lattice.height
    }

    fn pixels_from(&self, canvas_from_local: Affine) -> Transform {
        let corner = self.lattice.bounds().origin().to_vec2();
        let pixels_from_local = canvas_from_local.then_translate(-corner).then_scale(self.lattice.step.recip());
        let [a, b, c, d, e, f] = pixels_from_local.as_coeffs().map(|number| number as f32);
        Transform::from_row(a, b, c, d, e, f)
    }

    /// `canvas_from_local` is that of the group around `node`.
    pub fn with_node(mut self, node: &Node, canvas_from_local: Affine) -> Self {
        // resvg moves the node's box to the origin, which is undone here.
        if let Some(bounds) = node.abs_layer_bounding_box() {
            let transform = self.pixels_from(canvas_from_local).pre_translate(bounds.x(), bounds.y());
            resvg::render_node(node, transform, &mut self.pixels.as_mut());
        }
        self
    }

    pub fn with_group(self, group: &Group, canvas_from_local: Affine) -> Self {
        self.with_node(&Node::Group(Box::new(group.clone())), canvas_from_local)
    }

    pub fn painted(&self) -> Result<PaintedArea, String> {
        trace(&self.field(|pixel| pixel.alpha().into()))
    }

    /// How much paint it lets through, from 0 to 255, as the content of `mask`.
    pub fn strength(&self, mask: &usvg::Mask) -> Field {
        let is_linear = mask.color_interpolation() == ColorInterpolation::LinearRGB;
        let light: [f32; 256] = std::array::from_fn(|level| {
            let srgb = [level as f32 / 255.0; 3];
            if is_linear { Srgb::to_linear_srgb(srgb)[0] } else { srgb[0] }
        });
        let luminance = |color: ColorU8| {
            let [red, green, blue] = [color.red(), color.green(), color.blue()].map(|level| light[usize::from(level)]);
            0.2125 * red + 0.7154 * green + 0.0721 * blue
        };
        self.field(|pixel| match mask.kind() {
            MaskType::Luminance if pixel.alpha() > 0 => f32::from(pixel.alpha()) * luminance(pixel.demultiply()),
            MaskType::Luminance | MaskType::Alpha => pixel.alpha().into(),
        })
    }

    fn field(&self, value: impl Fn(&PremultipliedColorU8) -> f32) -> Field {
        Field { lattice: self.lattice, values: self.pixels.pixels().iter().map(value).collect() }
    }

    pub fn mean_color(&self, region: &PaintedArea) -> Color {
        let mut outline = tiny_skia::PathBuilder::new();
        for contour in region.contours() {
            outline.move_to(contour[0][0] as f32, contour[0][1] as f32);
            contour.iter().for_each(|&[x, y]| outline.line_to(x as f32, y as f32));
            outline.close();
        }
        let mut inside = tiny_skia::Mask::new(self.pixels.width(), self.pixels.height()).expect("it has pixels");
        if let Some(outline) = outline.finish() {
            inside.fill_path(&outline, tiny_skia::FillRule::Winding, false, self.pixels_from(Affine::IDENTITY));
        }
        let (mut sums, mut count) = ([0.0_f64; 4], 0.0_f64);
        let channels = |it: &PremultipliedColorU8| [it.red(), it.green(), it.blue(), it.alpha()].map(f64::from);
        for (pixel, _) in self.pixels.pixels().iter().zip(inside.data()).filter(|(_, inside)| **inside > 0) {
            sums.iter_mut().zip(channels(pixel)).for_each(|(sum, level)| *sum += level);
            count += 1.0;
        }
        let [red, green, blue] = [0, 1, 2].map(|channel| 255.0 * sums[channel] / sums[3].max(1.0));
        Color([red, green, blue, sums[3] / count.max(1.0)].map(|level| level.round() as u8))
    }
}

/// Where `alpha` is above its `threshold`.
pub fn trace(alpha: &Field) -> Result<PaintedArea, String> {
    let level = threshold(alpha.values.iter().copied().fold(0.0, f32::max));
    let (contours, step) = (contour::trace(alpha, level), alpha.lattice.step);
    if contours.iter().map(Vec::len).sum::<usize>() > MAX_CROSSINGS {
        return Err("a pattern, filter or picture in it is too fine to trace; remove it, or enlarge it".into());
    }
    let mut curves = BezPath::new();
    for contour in contours {
        let points: Vec<Point> = contour.iter().map(|crossing| crossing.at).collect();
        if contour::area(&points).abs() > SPECK * step * step {
            fit::add_compact_loop(&mut curves, &points, TOLERANCE * step);
        }
    }
    Ok(PaintedArea::inside(&curves, FillRule::NonZero))
}

/// Whether much of it is part clear, and not only along its edges.
pub fn is_soft(alpha: &Field) -> bool {
    let count = |levels: std::ops::Range<f32>| alpha.values.iter().filter(|level| levels.contains(*level)).count();
    10 * count(8.0..247.0) > count(8.0..256.0)
}
