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

pub struct Separation {
    /// Premultiplied.
    pixels: Pixmap,
    /// T for each pixel, over 255.
    transmittance: Vec<u8>,
}

impl Separation {
    pub fn new([width, height]: [u16; 2]) -> Self {
        Self { pixels: Pixmap::new(width, height), transmittance: vec![255; usize::from(width) * usize::from(height)] }
    }

    /// Draws `layer` in front of those before, with its top left at that pixel. It must fit.
    pub fn add(&mut self, stacking: Stacking, layer: &Pixmap, [left, top]: [u16; 2]) {
        let (width, columns) = (self.pixels.width().into(), usize::from(left)..usize::from(left + layer.width()));
        let rows = self.pixels.data_as_u8_slice_mut().as_chunks_mut::<4>().0.chunks_mut(width);
        let rows = rows.zip(self.transmittance.chunks_mut(width)).skip(top.into());
        let pixels = rows.flat_map(|(pixels, open)| pixels[columns.clone()].iter_mut().zip(&mut open[columns.clone()]));
        let covered = pixels.zip(layer.data_as_u8_slice().as_chunks::<4>().0).filter(|(_, front)| front[3] > 0);
        for ((pixel, transmittance), front) in covered {
            // These count in 255ths of 255ths.
            let kept = u32::from(*transmittance) * u32::from(255 - front[3]);
            let open = if stacking == Stacking::Above { kept } else { kept + 255 * u32::from(front[3]) };
            if stacking != Stacking::Above {
                let gain = if stacking == Stacking::Shown { 255 * 255 } else { 0 };
                for (channel, &paint) in pixel.iter_mut().zip(front) {
                    *channel = divided(u32::from(*channel) * kept + u32::from(paint) * gain, open);
                }
            }
            *transmittance = divided(open, 255);
        }
    }

    pub fn over(mut self, Color([red, green, blue, alpha]): Color) -> Pixmap {
        let ground = [red, green, blue, 255].map(|channel| divided(u32::from(channel) * u32::from(alpha), 255));
        for pixel in self.pixels.data_as_u8_slice_mut().as_chunks_mut::<4>().0.iter_mut().filter(|_| alpha > 0) {
            let through = u32::from(255 - pixel[3]);
            *pixel = [0, 1, 2, 3].map(|i| divided(255 * u32::from(pixel[i]) + through * u32::from(ground[i]), 255));
        }
        self.pixels
    }
}

/// To the nearest level.
fn divided(sum: u32, by: u32) -> u8 {
    ((sum + by / 2) / by).min(255) as u8
}
