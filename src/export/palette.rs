//! Reduces a picture to 255 colours. Flat tones are kept exactly, so that they don't flicker between drawings.

use std::collections::BTreeMap;

use image::RgbaImage;

type Rgb = [u8; 3];

pub struct Indexed {
    pub colors: Vec<Rgb>,
    pub indices: Vec<u8>,
}

/// One of the picture's colours.
struct Shade {
    color: Rgb,
    count: u64,
    /// The nearest colour of the palette so far, and the square of the distance to it.
    index: u8,
    error: u64,
}

impl Indexed {
    /// The index of pixels that are less than half opaque.
    pub const CLEAR: u8 = 0;

    /// Again and again takes the colour that is served worst: the farthest-first traversal of Gonzalez 1985, weighted
    /// by how much of the picture each colour covers.
    pub fn new(picture: &RgbaImage) -> Self {
        let mut counts = BTreeMap::<Rgb, u64>::new();
        for (color, length) in runs(picture) {
            color.into_iter().for_each(|color| *counts.entry(color).or_default() += length as u64);
        }
        let unserved = |(color, count)| Shade { color, count, index: Self::CLEAR, error: 1 << 18 };
        let (mut shades, mut colors): (Vec<Shade>, _) = (counts.into_iter().map(unserved).collect(), vec![[0; 3]]);
        for index in 1..=u8::MAX {
            let worst = shades.iter().filter(|shade| shade.error > 0).max_by_key(|shade| shade.count * shade.error);
            let Some(&Shade { color, .. }) = worst else { break };
            colors.push(color);
            for shade in &mut shades {
                let error = (0..3).map(|channel| u64::from(color[channel].abs_diff(shade.color[channel])).pow(2)).sum();
                if error < shade.error {
                    (shade.index, shade.error) = (index, error);
                }
            }
        }
        let index_of = |color: Rgb| shades[shades.partition_point(|shade| shade.color < color)].index;
        let indices =
            runs(picture).flat_map(|(color, length)| std::iter::repeat_n(color.map_or(Self::CLEAR, index_of), length));
        Self { colors, indices: indices.collect() }
    }
}

/// Each run of like pixels: its colour unless it is clear, and its length.
fn runs(picture: &RgbaImage) -> impl Iterator<Item = (Option<Rgb>, usize)> {
    picture.as_chunks::<4>().0.chunk_by(PartialEq::eq).map(|run| {
        let [red, green, blue, alpha] = run[0];
        ((alpha >= 128).then_some([red, green, blue]), run.len())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flat_tones_survive_among_thousands_of_blends() {
        let picture = RgbaImage::from_fn(256, 64, |x, y| match y {
            0..16 => [x as u8, y as u8 * 4, 200, 255].into(),
            16..32 => [41, 151, 222, 255].into(),
            32..48 => [42, 150, 222, 255].into(),
            _ => [9, 9, 9, 100].into(),
        });
        let Indexed { colors, indices } = Indexed::new(&picture);
        for (pixel, index) in picture.pixels().zip(indices) {
            let error = (0..3).map(|channel| colors[usize::from(index)][channel].abs_diff(pixel[channel])).max();
            assert_eq!(index == Indexed::CLEAR, pixel[3] < 128);
            assert!(
                pixel[3] < 128 || error <= Some(if pixel[2] == 222 { 0 } else { 10 }),
                "{pixel:?} is {error:?} off"
            );
        }
    }
}
