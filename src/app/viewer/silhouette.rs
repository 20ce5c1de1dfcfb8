//! Shapes as a white rim round a faint wash, ready to be tinted.

use egui::{Color32, ColorImage};

/// The wash is this many times fainter than the rim.
const WASH: u8 = 24;

/// `cover` is each pixel's alpha, in rows.
pub fn silhouette(size @ [width, height]: [usize; 2], cover: &[u8]) -> ColorImage {
    let pixels = (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).map(|(x, y)| {
        let around = [
            (x.saturating_sub(1), y),
            ((x + 1).min(width - 1), y),
            (x, y.saturating_sub(1)),
            (x, (y + 1).min(height - 1)),
        ];
        let here = cover[y * width + x];
        let rim = here.saturating_sub(around.map(|(x, y)| cover[y * width + x]).into_iter().fold(u8::MAX, u8::min));
        Color32::from_white_alpha(rim.max(here / WASH))
    });
    ColorImage::new(size, pixels.collect())
}
