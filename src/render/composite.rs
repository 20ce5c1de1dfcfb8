//! Paints a drawing together with the reference.

use std::sync::Arc;

use image::{Rgba, RgbaImage};
use kurbo::Affine;

use super::{Plate, sides};
use crate::look::warp::Warp;
use crate::look::{self, Drawing, Layer, Mark, Part, Pass, View};
use crate::scene::color::Color;
use crate::scene::{Frame, Scene};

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
        part: Part::Whole,
    }
}

/// The drawing with the reference behind it, in front, or between its two sides. One behind shows through holdouts.
pub fn composite(drawing: &Drawing, view: &View, plate: Option<&Plate>) -> RgbaImage {
    let liquid = |background| look::raster(drawing, &View { background, ..view.clone() });
    match plate {
        Some(plate) if drawing.behind.is_some() && !(plate.in_front && plate.is_painted) => {
            let ([mut back, front], character) =
                rayon::join(|| sides::split(drawing, view), || plate.pixels(view, Color::CLEAR));
            let background = Rgba(view.background.0);
            for ((back, &character), &front) in back.pixels_mut().zip(character.pixels()).zip(front.pixels()) {
                let behind = if plate.is_painted {
                    blend(blend(background, *back), character)
                } else {
                    back[3] = ((u32::from(back[3]) * u32::from(255 - character[3]) + 127) / 255) as u8;
                    blend(background, *back)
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
pub fn silhouette(layer: &Layer, grey: u8) -> Layer {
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
