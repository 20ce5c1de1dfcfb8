//! Colour quantisation. Flat tones are kept exactly, so that they don't flicker between drawings.

use std::collections::HashMap;

/// The index of pixels that are less than half opaque. The colours follow it.
pub const CLEAR: u8 = 0;
const MAX_COLORS: usize = 255;

type Rgb = [u8; 3];

/// How many pixels have each colour.
#[derive(Default)]
pub struct Histogram(HashMap<Rgb, u64>);

impl Histogram {
    /// Counts the pixels that two pictures, of four bytes a pixel, have in common.
    pub fn count_unchanged(&mut self, one: &[u8], other: &[u8]) {
        let mut start = 0;
        for (color, length) in runs(one) {
            let beside = &other.as_chunks().0[start..start + length];
            self.add(color, beside.iter().filter(|&&pixel| opaque(pixel) == color).count());
            start += length;
        }
    }

    fn add(&mut self, color: Option<Rgb>, count: usize) {
        if let Some(color) = color.filter(|_| count > 0) {
            *self.0.entry(color).or_default() += count as u64;
        }
    }
}

#[derive(Default)]
pub struct Palette {
    colors: Vec<Rgb>,
    /// The index that stands for each of the colours that it was last extended for.
    indices: HashMap<Rgb, u8>,
}

/// A colour that needs an index.
struct Candidate {
    color: Rgb,
    count: u64,
    /// The nearest colour of the palette so far, and the square of the distance to it.
    index: u8,
    error: u64,
}

impl Palette {
    /// These colours and more, up to `size`. Each new one is the colour with the greatest error times count: the
    /// farthest-first traversal of Gonzalez 1985, weighted by area.
    pub fn extended(&self, histogram: Histogram, size: usize) -> Self {
        const UNSERVED: u64 = 3 * 256 * 256;
        let unserved = |(color, count)| Candidate { color, count, index: CLEAR, error: UNSERVED };
        let mut candidates = Vec::from_iter(histogram.0.into_iter().map(unserved));
        let mut colors = self.colors.clone();
        for index in 1..=size {
            if index > colors.len() {
                let weight = |one: &&Candidate| (one.count * one.error, one.color);
                let Some(worst) = candidates.iter().filter(|one| one.error > 0).max_by_key(weight) else { break };
                colors.push(worst.color);
            }
            let color = colors[index - 1];
            for one in &mut candidates {
                let error = (0..3).map(|channel| u64::from(color[channel].abs_diff(one.color[channel])).pow(2)).sum();
                if error < one.error {
                    (one.index, one.error) = (index as u8, error);
                }
            }
        }
        Self { colors, indices: candidates.into_iter().map(|one| (one.color, one.index)).collect() }
    }

    /// A picture's colour table, three bytes an entry, and the index of each pixel. A colour that this palette was
    /// made for has the same entry in every picture. The table is filled up with the picture's other colours.
    pub fn index(&self, pixels: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let mut others = Histogram::default();
        runs(pixels).for_each(|(color, length)| others.add(color.filter(|it| !self.indices.contains_key(it)), length));
        let own = self.extended(others, MAX_COLORS);
        let index = |color: Rgb| self.indices.get(&color).copied().unwrap_or_else(|| own.indices[&color]);
        let indices = runs(pixels).flat_map(|(color, length)| std::iter::repeat_n(color.map_or(CLEAR, index), length));
        ([[0; 3]].iter().chain(&own.colors).flatten().copied().collect(), indices.collect())
    }
}

/// Each run of like pixels: its colour unless it is clear, and its length.
fn runs(pixels: &[u8]) -> impl Iterator<Item = (Option<Rgb>, usize)> {
    pixels.as_chunks::<4>().0.chunk_by(PartialEq::eq).map(|run| (opaque(run[0]), run.len()))
}

fn opaque([red, green, blue, alpha]: [u8; 4]) -> Option<Rgb> {
    (alpha >= 128).then_some([red, green, blue])
}

#[cfg(test)]
mod tests {
    use image::RgbaImage;

    use super::*;

    #[test]
    fn flat_tones_survive_among_thousands_of_blends() {
        let picture = RgbaImage::from_fn(256, 64, |x, y| match y {
            0..16 => [x as u8, y as u8 * 4, 200, 255].into(),
            16..32 => [41, 151, 222, 255].into(),
            32..48 => [42, 150, 222, 255].into(),
            _ => [9, 9, 9, 100].into(),
        });
        let (colors, indices) = Palette::default().index(&picture);
        for (pixel, index) in picture.pixels().zip(indices) {
            let error = (0..3).map(|channel| colors[3 * usize::from(index) + channel].abs_diff(pixel[channel])).max();
            assert_eq!(index == CLEAR, pixel[3] < 128);
            assert!(
                pixel[3] < 128 || error <= Some(if pixel[2] == 222 { 0 } else { 10 }),
                "{pixel:?} is {error:?} off"
            );
        }
    }
}
