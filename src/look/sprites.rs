//! A small picture for each particle.

use std::sync::Arc;

use image::{Rgba, RgbaImage, imageops};

use super::{Layer, Mark, Pass, Subject, position};
use crate::assets::{Pictures, picture::Picture};
use crate::scene::{color::Color, look::Sprites};

const SPOT_SIDE: u32 = 32;
/// A picture is shrunk to this many of its pixels for each of the canvas, since sampling a far larger one sparkles.
pub const MAX_DETAIL: f64 = 2.0;

pub fn draw(subject: &Subject, settings: &Sprites, pictures: &Pictures) -> Vec<Layer> {
    let width = subject.spacing() * settings.size.at(subject.frame.into());
    let picture = match settings.picture.as_ref().and_then(|path| pictures.get(path)) {
        Some(picture) => shrunk(picture, (MAX_DETAIL * width).ceil() as u32),
        None => soft_spot(settings.color),
    };
    // By id, so that overlapping sprites keep their order from frame to frame.
    let mut particles: Vec<_> = subject.shown().collect();
    particles.sort_by_key(|particle| (particle.layer, particle.id));
    let centres = particles.into_iter().map(position).collect();
    vec![Layer::new("sprites", Pass::Fill, vec![Mark::Sprites { picture, width, centres }])]
}

fn soft_spot(Color([red, green, blue, alpha]): Color) -> Picture {
    let from_centre = |index: u32| (2 * index + 1) as f32 / SPOT_SIDE as f32 - 1.0;
    Arc::new(RgbaImage::from_fn(SPOT_SIDE, SPOT_SIDE, |x, y| {
        let falloff = (1.0 - from_centre(x).powi(2) - from_centre(y).powi(2)).max(0.0);
        Rgba([red, green, blue, (f32::from(alpha) * falloff * falloff).round() as u8])
    }))
}

pub fn shrunk(picture: &Picture, width: u32) -> Picture {
    if picture.width() <= width {
        return picture.clone();
    }
    // Averaging premultiplied colour keeps what lies under clear pixels out of the result.
    let mut weighted = image::DynamicImage::from(RgbaImage::clone(picture)).into_rgba32f();
    weighted.pixels_mut().for_each(|Rgba([r, g, b, a])| [r, g, b].into_iter().for_each(|channel| *channel *= *a));
    let height = (picture.height() * width / picture.width()).max(1);
    let mut small = imageops::resize(&weighted, width, height, imageops::FilterType::Triangle);
    small.pixels_mut().for_each(|Rgba([r, g, b, a])| [r, g, b].into_iter().for_each(|channel| *channel /= a.max(1e-6)));
    Arc::new(image::DynamicImage::from(small).into_rgba8())
}
