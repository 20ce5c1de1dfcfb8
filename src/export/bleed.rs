//! Runs colour on under the clear pixels, so that a program that filters straight alpha shows no dark fringe.

use image::RgbaImage;

/// How far colour is carried, in pixels.
const REACH: usize = 6;
/// Below this alpha, undoing the premultiplication has left a colour noticeably wrong.
const FAINT: u8 = 96;
/// Pixels are searched for edges this many at a time.
const RUN: usize = 64;

pub fn bleed(picture: &mut RgbaImage) {
    let [width, height] = [picture.width(), picture.height()].map(|side| side as usize);
    let pixels = picture.as_chunks_mut::<4>().0;
    let around = |at: usize| {
        let (x, y) = (at % width, at / width);
        let [left, right] = [x.saturating_sub(1), (x + 1).min(width - 1)];
        let [above, row, below] = [y.saturating_sub(1), y, (y + 1).min(height - 1)].map(|y| y * width);
        [above + left, above + x, above + right, row + left, at, row + right, below + left, below + x, below + right]
    };
    let mut front = rim(pixels, width);
    for &at in &front {
        if pixels[at][3] < FAINT {
            let strongest = around(at).map(|near| pixels[near]).into_iter().max_by_key(|near| near[3]);
            pixels[at] = denoised(pixels[at], strongest.unwrap_or(pixels[at]));
        }
    }
    // The most opaque pixels have the truest colours, so they spread first.
    front.sort_by_key(|&at| u8::MAX - pixels[at][3]);
    let mut reached = vec![false; pixels.len()];
    for _ in 0..REACH {
        for at in std::mem::take(&mut front) {
            let [red, green, blue, _] = pixels[at];
            for near in around(at) {
                if pixels[near][3] == 0 && !reached[near] {
                    (pixels[near], reached[near]) = ([red, green, blue, 0], true);
                    front.push(near);
                }
            }
        }
    }
}

/// The painted pixels that lie beside, above or below a clear one.
fn rim(pixels: &[[u8; 4]], width: usize) -> Vec<usize> {
    let mut rim = Vec::new();
    let differ = |(one, other): (&[u8; 4], &[u8; 4])| is_clear(one) != is_clear(other);
    for stride in [1, width] {
        for (run, (ones, others)) in pixels.chunks(RUN).zip(pixels[stride..].chunks(RUN)).enumerate() {
            // With no branch in it, this runs on whole vectors, and it rules out nearly every run.
            if ones.iter().zip(others).fold(false, |any, pair| any | differ(pair)) {
                let edges = (run * RUN..).zip(ones.iter().zip(others)).filter(|&(_, pair)| differ(pair));
                rim.extend(edges.map(|(at, (one, _))| if is_clear(one) { at + stride } else { at }));
            }
        }
    }
    rim
}

fn is_clear(pixel: &[u8; 4]) -> bool {
    u32::from_le_bytes(*pixel) >> 24 == 0
}

/// The faint pixel in its neighbour's colour, if only rounding tells the two apart.
fn denoised(faint: [u8; 4], [red, green, blue, _]: [u8; 4]) -> [u8; 4] {
    let adopted = [red, green, blue, faint[3]];
    let error = |channel: usize| u32::from(faint[channel].abs_diff(adopted[channel])) * u32::from(faint[3]);
    if (0..3).all(|channel| error(channel) <= 2 * 255) { adopted } else { faint }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colour_spreads_under_clear_pixels_and_alpha_is_untouched() {
        let mut picture = RgbaImage::new(20, 20);
        picture.put_pixel(9, 9, [40, 150, 220, 255].into());
        picture.put_pixel(10, 9, [0, 128, 255, 2].into());
        let before = picture.clone();
        bleed(&mut picture);
        for (x, y, pixel) in picture.enumerate_pixels() {
            let near = (3..=16).contains(&x) && (3..=15).contains(&y);
            assert_eq!(pixel.0[..3], if near { [40, 150, 220] } else { [0; 3] }, "at {x}, {y}");
            assert_eq!(pixel[3], before[(x, y)][3]);
        }
    }
}
