//! The reference, as it is on one frame.

use std::sync::Arc;

use image::RgbaImage;
use kurbo::{Rect, Shape};

use crate::assets::picture::Picture;
use crate::look::{self, Drawing, Layer, Mark, Pass, View};
use crate::scene::color::Color;

/// A picture is halved while it has this many pixels for each that it is shown on. The rasteriser reads only four of
/// them for each of its own, so thin lines would break up.
const MAX_MINIFICATION: f64 = 1.9;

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
    pub(super) fn faded(mut self, opacity: f64) -> Self {
        if opacity < 1.0 {
            let faded: [u8; 256] = std::array::from_fn(|alpha| (alpha as f64 * opacity).round() as u8);
            Arc::make_mut(&mut self.picture).pixels_mut().for_each(|pixel| pixel[3] = faded[usize::from(pixel[3])]);
        }
        self
    }

    pub fn unpainted(&self) -> Self {
        Self { is_painted: false, ..self.clone() }
    }

    pub fn layer(&self) -> Layer {
        let mark = Mark::Shaded {
            shape: self.place.to_path(0.1).into(),
            picture: self.picture.clone(),
            place: self.place,
            moved: kurbo::Affine::IDENTITY,
        };
        Layer::new("reference", Pass::Fill, vec![mark])
    }

    pub(super) fn pixels(&self, view: &View, background: Color) -> RgbaImage {
        let shown = self.place.width() * view.pixels_from_canvas.determinant().abs().sqrt();
        let mut plate = self.clone();
        while f64::from(plate.picture.width()) >= (MAX_MINIFICATION * shown).max(2.0) {
            plate.picture = Arc::new(halved(&plate.picture));
        }
        let drawing = Drawing { layers: vec![plate.layer()], ..Drawing::default() };
        look::raster(&drawing, &View { background, ..view.clone() })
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
