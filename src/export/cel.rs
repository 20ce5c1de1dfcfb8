//! One pass of one drawing, framed as the export's settings ask.

use std::borrow::Cow;
use std::sync::Arc;

use image::RgbaImage;
use kurbo::{Affine, Rect, Shape};

use super::bleed::bleed;
use super::{ExportError, Result};
use crate::assets::picture::{self, Picture};
use crate::assets::reference::Footage;
use crate::look::{self, Drawing, Layer, Mark, Pass, View};
use crate::scene::color::Color;
use crate::scene::export::ExportPass;
use crate::scene::reference::Reference;
use crate::scene::{Frame, Scene};

pub(super) struct Cel<'a> {
    pub drawing: Cow<'a, Drawing>,
    pub view: View,
    pub plate: Option<&'a Plate>,
}

/// The reference, as it is on one frame.
pub struct Plate {
    /// With the opacity applied.
    pub picture: Picture,
    pub place: Rect,
    pub in_front: bool,
}

impl Plate {
    pub fn load(scene: &Scene, reference: &Reference, footage: &Footage, frame: Frame) -> Result<Self> {
        let loaded = picture::load(footage.file(reference, frame));
        let mut picture = loaded.map_err(|error| ExportError::Refused(error.to_string()))?;
        let opacity = reference.opacity.within(frame, 0.0).clamp(0.0, 1.0);
        Arc::make_mut(&mut picture)
            .pixels_mut()
            .for_each(|pixel| pixel[3] = (f64::from(pixel[3]) * opacity).round() as u8);
        let place = reference.place(&scene.canvas, picture.dimensions().into(), frame);
        Ok(Self { picture, place, in_front: reference.in_front })
    }

    pub fn layer(&self) -> Layer {
        let mark =
            Mark::Shaded { shape: self.place.to_path(0.1).into(), picture: self.picture.clone(), place: self.place };
        Layer::new("reference", Pass::Fill, vec![mark])
    }

    fn pixels(&self, view: &View, background: Color) -> RgbaImage {
        let drawing = Drawing { layers: vec![self.layer()], ..Drawing::default() };
        look::raster(&drawing, &View { background, ..view.clone() })
    }
}

impl<'a> Cel<'a> {
    pub fn new(scene: &Scene, drawing: &'a Drawing, plate: Option<&'a Plate>, pass: ExportPass) -> Self {
        let settings = &scene.export;
        let (region, size) = (settings.region(&scene.canvas), settings.size(&scene.canvas));
        // Each axis has its own scale, so that the region fills the whole pixels that its size was rounded to.
        let scale =
            Affine::scale_non_uniform(f64::from(size[0]) / region.width(), f64::from(size[1]) / region.height());
        let view = |passes: &[Pass], background| View {
            size: size.map(|side| side as u16),
            pixels_from_canvas: scale.pre_translate(-region.origin().to_vec2()),
            background,
            passes: passes.into(),
            holdout: settings.holdouts,
        };
        let only = |pass| Self { drawing: Cow::Borrowed(drawing), view: view(&[pass], Color::CLEAR), plate: None };
        match pass {
            ExportPass::Picture => {
                Self { drawing: Cow::Borrowed(drawing), view: view(&Pass::ALL, scene.canvas.background), plate }
            }
            ExportPass::Rigs => only(Pass::Rigs),
            ExportPass::Cloth => only(Pass::Cloth),
            ExportPass::Particles => only(Pass::Particles),
            ExportPass::Fill => only(Pass::Fill),
            ExportPass::Tones => only(Pass::Tones),
            ExportPass::Highlights => only(Pass::Highlights),
            ExportPass::Line => only(Pass::Line),
            ExportPass::Drops => only(Pass::Drops),
            ExportPass::Obstacles => only(Pass::Obstacles),
            ExportPass::Matte => {
                let shade = |layer: &Layer| silhouette(layer, if layer.pass.is_liquid() { u8::MAX } else { 0 });
                let matte =
                    Drawing { layers: drawing.layers.iter().map(shade).collect(), solids: drawing.solids.clone() };
                Self { drawing: Cow::Owned(matte), view: view(&Pass::ALL, Color([0, 0, 0, 255])), plate: None }
            }
        }
    }

    /// sRGB with straight alpha, and colour bled under the clear pixels.
    pub fn pixels(&self) -> RgbaImage {
        let mut pixels = composite(&self.drawing, &self.view, self.plate);
        bleed(&mut pixels);
        pixels
    }
}

/// The drawing with the reference behind it or in front. One behind shows through holdouts.
pub fn composite(drawing: &Drawing, view: &View, plate: Option<&Plate>) -> RgbaImage {
    let liquid = |background| look::raster(drawing, &View { background, ..view.clone() });
    match plate {
        None => liquid(view.background),
        Some(plate) if plate.in_front => over(liquid(view.background), &plate.pixels(view, Color::CLEAR)),
        Some(plate) => over(plate.pixels(view, view.background), &liquid(Color::CLEAR)),
    }
}

/// Porter and Duff's "over" on straight alpha. `imageops::overlay` truncates, and leaves opaque pixels at 254.
fn over(mut back: RgbaImage, front: &RgbaImage) -> RgbaImage {
    for (back, front) in back.pixels_mut().zip(front.pixels()).filter(|(_, front)| front[3] > 0) {
        let weights = [u32::from(front[3]) * 255, u32::from(back[3]) * u32::from(255 - front[3])];
        let total = weights[0] + weights[1];
        for channel in 0..3 {
            let sum = u32::from(front[channel]) * weights[0] + u32::from(back[channel]) * weights[1];
            back[channel] = ((sum + total / 2) / total) as u8;
        }
        back[3] = ((total + 127) / 255) as u8;
    }
    back
}

/// The layer in one grey, with its alpha as it was.
pub(super) fn silhouette(layer: &Layer, grey: u8) -> Layer {
    let mut layer = layer.clone();
    for mark in &mut layer.marks {
        match mark {
            Mark::Fill { color, .. } | Mark::Stroke { color, .. } | Mark::Discs { color, .. } => {
                color.0[..3].fill(grey)
            }
            Mark::Sprites { picture, .. } | Mark::Shaded { picture, .. } => {
                Arc::make_mut(picture).pixels_mut().for_each(|pixel| pixel.0[..3].fill(grey));
            }
        }
    }
    layer
}
