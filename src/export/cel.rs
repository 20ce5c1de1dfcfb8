//! One pass of one drawing, framed as the export's settings ask.

use std::borrow::Cow;
use std::sync::Arc;

use image::{Rgba, RgbaImage};
use kurbo::{Affine, Rect, Shape};

use super::bleed::bleed;
use super::sides::{self, Side};
use super::{ExportError, Result};
use crate::assets::picture::Picture;
use crate::assets::reference::Footage;
use crate::look::warp::Warp;
use crate::look::{self, Drawing, Layer, Mark, Pass, View};
use crate::scene::color::Color;
use crate::scene::pass::ExportPass;
use crate::scene::reference::Reference;
use crate::scene::{Frame, Scene};

pub struct Cel<'a> {
    pub drawing: Cow<'a, Drawing>,
    pub view: View,
    pub plate: Option<Cow<'a, Plate>>,
    /// Only what lies on this side of the character.
    pub side: Option<Side>,
}

/// The reference, as it is on one frame.
#[derive(Clone)]
pub struct Plate {
    /// With the opacity applied.
    pub picture: Picture,
    pub place: Rect,
    pub in_front: bool,
    /// Otherwise it only cuts a hole in what is behind it.
    pub is_painted: bool,
}

impl Plate {
    pub fn load(scene: &Scene, reference: &Reference, footage: &Footage, frame: Frame) -> Result<Self> {
        let loaded = footage.picture(reference, scene.canvas.fps, frame);
        let mut picture = loaded.map_err(|error| ExportError::Refused(error.to_string()))?;
        let opacity = reference.opacity.within(frame, 0.0).clamp(0.0, 1.0);
        if opacity < 1.0 {
            let faded: [u8; 256] = std::array::from_fn(|alpha| (alpha as f64 * opacity).round() as u8);
            Arc::make_mut(&mut picture).pixels_mut().for_each(|pixel| pixel[3] = faded[usize::from(pixel[3])]);
        }
        let place = reference.place(&scene.canvas, picture.dimensions().into(), frame);
        Ok(Self { picture, place, in_front: reference.in_front, is_painted: true })
    }

    /// One that isn't exported still hides what is behind it, and wholly, however faint it is on the canvas.
    pub(super) fn exported(scene: &Scene, reference: &Reference, footage: &Footage, frame: Frame) -> Result<Self> {
        if reference.exported {
            return Self::load(scene, reference, footage, frame);
        }
        Ok(Self::load(scene, &Reference { opacity: 1.0.into(), ..reference.clone() }, footage, frame)?.unpainted())
    }

    fn unpainted(&self) -> Self {
        Self { is_painted: false, ..self.clone() }
    }

    pub fn layer(&self) -> Layer {
        let mark =
            Mark::Shaded { shape: self.place.to_path(0.1).into(), picture: self.picture.clone(), place: self.place };
        Layer::new("reference", Pass::Fill, vec![mark])
    }

    fn pixels(&self, view: &View, background: Color) -> RgbaImage {
        let shown = self.place.width() * view.pixels_from_canvas.determinant().abs().sqrt();
        let mut plate = self.clone();
        // The rasteriser reads only four of a picture's pixels for each of its own, so thin lines would break up.
        while f64::from(plate.picture.width()) >= (1.9 * shown).max(2.0) {
            plate.picture = Arc::new(halved(&plate.picture));
        }
        let drawing = Drawing { layers: vec![plate.layer()], ..Drawing::default() };
        look::raster(&drawing, &View { background, ..view.clone() })
    }
}

impl<'a> Cel<'a> {
    pub fn new(scene: &Scene, drawing: &'a Drawing, plate: Option<&'a Plate>, pass: ExportPass, frame: Frame) -> Self {
        let view = |passes: &[Pass], background| View { passes: passes.into(), background, ..framing(scene, frame) };
        let hole = || plate.map(|plate| Cow::Owned(plate.unpainted()));
        let on_clear = |passes: &[Pass]| Self {
            drawing: Cow::Borrowed(drawing),
            view: view(passes, Color::CLEAR),
            plate: None,
            side: None,
        };
        let is_all_behind = scene.reference.as_ref().is_some_and(|reference| reference.in_front);
        match pass {
            ExportPass::Picture => {
                let view = view(&Pass::ALL, scene.canvas.background);
                Self { view, plate: plate.map(Cow::Borrowed), ..on_clear(&[]) }
            }
            ExportPass::Back if is_all_behind => on_clear(&Pass::ALL),
            ExportPass::Front if is_all_behind => on_clear(&[]),
            ExportPass::Back => Self { side: Some(Side::Back), ..on_clear(&Pass::ALL) },
            ExportPass::Front => Self { side: Some(Side::Front), ..on_clear(&Pass::ALL) },
            ExportPass::Only(pass) => Self { plate: hole(), ..on_clear(&[pass]) },
            ExportPass::Matte => {
                let shade = |layer: &Layer| silhouette(layer, if layer.pass.is_liquid() { u8::MAX } else { 0 });
                let matte = Drawing { layers: drawing.layers.iter().map(shade).collect(), ..drawing.clone() };
                let view = view(&Pass::ALL, Color([0, 0, 0, 255]));
                Self { drawing: Cow::Owned(matte), view, plate: hole(), side: None }
            }
        }
    }

    /// sRGB with straight alpha, and colour bled under the clear pixels.
    pub fn pixels(&self) -> RgbaImage {
        let mut pixels = match self.side.map(|side| (side, sides::split(&self.drawing, &self.view))) {
            Some((Side::Back, [pixels, _]) | (Side::Front, [_, pixels])) => pixels,
            None => composite(&self.drawing, &self.view, self.plate.as_deref()),
        };
        bleed(&mut pixels);
        pixels
    }
}

/// The whole picture, as the export crops and scales it and the camera sees it on a frame of the output.
pub fn framing(scene: &Scene, frame: Frame) -> View {
    let settings = &scene.export;
    let (region, size) = (settings.region(&scene.canvas), settings.size(&scene.canvas));
    // Each axis has its own scale, so that the region fills the whole pixels that its size was rounded to.
    let scale = Affine::scale_non_uniform(f64::from(size[0]) / region.width(), f64::from(size[1]) / region.height());
    View {
        size: size.map(|side| side as u16),
        pixels_from_canvas: scale.pre_translate(-region.origin().to_vec2())
            * scene.canvas_from_picture(frame).inverse(),
        background: scene.canvas.background,
        passes: Pass::ALL.into(),
        holdout: settings.holdouts,
    }
}

/// The drawing with the reference behind it, in front, or between its two sides. One behind shows through holdouts.
pub fn composite(drawing: &Drawing, view: &View, plate: Option<&Plate>) -> RgbaImage {
    let liquid = |background| look::raster(drawing, &View { background, ..view.clone() });
    match plate {
        Some(plate) if drawing.behind.is_some() && !(plate.in_front && plate.is_painted) => {
            let ([mut back, front], her) =
                rayon::join(|| sides::split(drawing, view), || plate.pixels(view, Color::CLEAR));
            let ground = Rgba(view.background.0);
            for ((back, &her), &front) in back.pixels_mut().zip(her.pixels()).zip(front.pixels()) {
                let behind = if plate.is_painted {
                    blend(blend(ground, *back), her)
                } else {
                    back[3] = ((u32::from(back[3]) * u32::from(255 - her[3]) + 127) / 255) as u8;
                    blend(ground, *back)
                };
                *back = blend(behind, front);
            }
            back
        }
        None | Some(Plate { is_painted: false, .. }) => liquid(view.background),
        Some(plate) if plate.in_front => over(liquid(view.background), &plate.pixels(view, Color::CLEAR)),
        Some(plate) => over(plate.pixels(view, view.background), &liquid(Color::CLEAR)),
    }
}

/// Each pixel the mean of four, weighted by their alpha.
fn halved(picture: &RgbaImage) -> RgbaImage {
    let (width, height) = picture.dimensions();
    RgbaImage::from_fn(width.div_ceil(2), height.div_ceil(2), |x, y| {
        let four = [0, 1, 2, 3]
            .map(|i| picture[((2 * x + i % 2).min(width - 1), (2 * y + i / 2).min(height - 1))].0.map(u32::from));
        let alpha: u32 = four.iter().map(|pixel| pixel[3]).sum();
        let mean = |channel: usize| {
            (four.iter().map(|pixel| pixel[channel] * pixel[3]).sum::<u32>() + alpha / 2) / alpha.max(1)
        };
        [mean(0), mean(1), mean(2), (alpha + 2) / 4].map(|level| level as u8).into()
    })
}

fn over(mut back: RgbaImage, front: &RgbaImage) -> RgbaImage {
    back.pixels_mut().zip(front.pixels()).for_each(|(back, &front)| *back = blend(*back, front));
    back
}

/// Porter and Duff's "over" on straight alpha. `imageops::overlay` truncates, and leaves opaque pixels at 254.
#[inline(always)]
fn blend(back: Rgba<u8>, front: Rgba<u8>) -> Rgba<u8> {
    match front[3] {
        0 => back,
        u8::MAX => front,
        alpha => {
            let weights = [u32::from(alpha) * 255, u32::from(back[3]) * u32::from(255 - alpha)];
            let total = weights[0] + weights[1];
            let mean = |channel: usize| {
                (u32::from(front[channel]) * weights[0] + u32::from(back[channel]) * weights[1] + total / 2) / total
            };
            Rgba([mean(0), mean(1), mean(2), (total + 127) / 255].map(|level| level as u8))
        }
    }
}

/// The layer in one grey, with its alpha as it was.
pub(super) fn silhouette(layer: &Layer, grey: u8) -> Layer {
    let mut layer = layer.clone();
    for mark in &mut layer.marks {
        match mark {
            Mark::Fill { color, .. } | Mark::Stroke { color, .. } | Mark::Discs { color, .. } => {
                color.0[..3].fill(grey)
            }
            Mark::Sprites { picture, .. }
            | Mark::Stamps { picture, .. }
            | Mark::Shaded { picture, .. }
            | Mark::Warped(Warp { picture, .. }) => {
                Arc::make_mut(picture).pixels_mut().for_each(|pixel| pixel.0[..3].fill(grey));
            }
        }
    }
    layer
}
