//! Separates one pass from a drawing whose layers are not in the order in which passes are stacked.
//!
//! Say the passes above let a fraction T of a pixel through. A layer of alpha a that is drawn over them must still
//! take a fraction a of the finished pixel, so they are cut to let T' = a + T(1 - a) through. Underneath them, the
//! layer then needs the alpha a / T'. This holds for soft edges and see-through paint alike, where simply erasing
//! would let the background show.

use vello_cpu::Pixmap;

use crate::scene::color::Color;

/// Where a layer's pass is stacked, from the one that is wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stacking {
    Below,
    Shown,
    Above,
}

/// It counts in 65535ths, since a splash has so many layers that roundings to a byte would add up.
pub struct Separation {
    size: [u16; 2],
    /// For each pixel, its premultiplied colour and then T.
    pixels: Vec<[u16; 5]>,
}

impl Separation {
    pub fn new(size @ [width, height]: [u16; 2]) -> Self {
        Self { size, pixels: vec![[0, 0, 0, 0, u16::MAX]; usize::from(width) * usize::from(height)] }
    }

    /// Draws `layer` in front of those before, with its top left at that pixel. It must fit.
    pub fn add(&mut self, stacking: Stacking, layer: &Pixmap, [left, top]: [u16; 2]) {
        let columns = usize::from(left)..usize::from(left + layer.width());
        let rows = self.pixels.chunks_mut(self.size[0].into()).skip(top.into());
        let pixels = rows.flat_map(|row| &mut row[columns.clone()]).zip(layer.data_as_u8_slice().as_chunks::<4>().0);
        for ([pixel @ .., transmittance], front) in pixels.filter(|(_, front)| front[3] > 0) {
            // These count in 255ths of 65535ths.
            let kept = u64::from(*transmittance) * u64::from(255 - front[3]);
            let open = if stacking == Stacking::Above { kept } else { kept + WHOLE * u64::from(front[3]) };
            if stacking != Stacking::Above {
                for (channel, &paint) in pixel.iter_mut().zip(front) {
                    let added = if stacking == Stacking::Shown { WHOLE * unbiased(paint, front[3]) } else { 0 };
                    *channel = divided(u64::from(*channel) * kept + added, open);
                }
            }
            *transmittance = divided(open, 255);
        }
    }

    pub fn over(self, Color([red, green, blue, alpha]): Color) -> Pixmap {
        let ground = [red, green, blue, 255].map(|channel| u64::from(channel) * u64::from(alpha));
        let mut all = Pixmap::new(self.size[0], self.size[1]);
        for (out, pixel) in all.data_as_u8_slice_mut().as_chunks_mut::<4>().0.iter_mut().zip(self.pixels) {
            let through = WHOLE - u64::from(pixel[3]);
            *out =
                [0, 1, 2, 3].map(|i| divided(255 * 255 * u64::from(pixel[i]) + through * ground[i], 255 * WHOLE) as u8);
        }
        all
    }
}

const WHOLE: u64 = u16::MAX as u64;

/// A premultiplied channel, in 255ths of 65535ths. On a soft edge the rasteriser takes x / 255 as (x + 255) / 256, which
/// is half a level too high for faint paint. Stacked passes would grow paler with each such edge in a pixel.
fn unbiased(paint: u8, alpha: u8) -> u64 {
    let excess = if alpha < 255 { (WHOLE / 2).saturating_sub(WHOLE / 255 * u64::from(paint)) } else { 0 };
    (WHOLE * u64::from(paint)).saturating_sub(excess)
}

/// To the nearest level.
fn divided(sum: u64, by: u64) -> u16 {
    ((sum + by / 2) / by).min(WHOLE) as u16
}
