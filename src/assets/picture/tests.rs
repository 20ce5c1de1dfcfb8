use image::codecs::jpeg::JpegEncoder;
use image::{ExtendedColorType, ImageEncoder};
use png::{BitDepth, ColorType};

use super::*;

fn loaded(name: &str, bytes: &[u8]) -> Result<Picture, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    load(&folder.path().join(name)).map_err(|error| error.to_string())
}

/// One row. An indexed one is red, then half-clear blue.
fn png_of(width: u32, color: ColorType, depth: BitDepth, row: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, 1);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == ColorType::Indexed {
        encoder.set_palette(&[255, 0, 0, 0, 0, 255][..]);
        encoder.set_trns(&[255, 128][..]);
    }
    encoder.write_header().unwrap().write_image_data(row).unwrap();
    bytes
}

#[test]
fn grey_indexed_and_deep_pictures_keep_their_colours() {
    for (color, depth, row, wanted) in [
        (ColorType::Grayscale, BitDepth::One, &[0b0100_0000][..], [0, 0, 0, 255, 255, 255, 255, 255]),
        (ColorType::Grayscale, BitDepth::Eight, &[7, 200], [7, 7, 7, 255, 200, 200, 200, 255]),
        (
            ColorType::GrayscaleAlpha,
            BitDepth::Sixteen,
            &[9, 9, 64, 64, 255, 255, 0, 0],
            [9, 9, 9, 64, 255, 255, 255, 0],
        ),
        (ColorType::Indexed, BitDepth::Four, &[0x01], [255, 0, 0, 255, 0, 0, 255, 128]),
        (ColorType::Rgb, BitDepth::Sixteen, &[1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6], [1, 2, 3, 255, 4, 5, 6, 255]),
    ] {
        // The content decides, not the name.
        for name in ["A.PNG", "a.jpg"] {
            let picture = loaded(name, &png_of(2, color, depth, row)).unwrap();
            assert_eq!(picture.as_raw(), &wanted, "{color:?} {depth:?}");
        }
    }
}

#[test]
fn a_photograph_is_turned_as_its_exif_data_says() {
    // 32 x 16, black but for the corner that is stored first.
    let stored: Vec<u8> = (0..512).map(|index| if index % 32 < 8 && index / 32 < 8 { 255 } else { 0 }).collect();
    let [wide, tall] = [(32, 16), (16, 32)];
    for (orientation, size, white) in [
        (1, wide, (4, 4)),
        (2, wide, (28, 4)),
        (3, wide, (28, 12)),
        (4, wide, (4, 12)),
        (5, tall, (4, 4)),
        (6, tall, (12, 4)),
        (7, tall, (12, 28)),
        (8, tall, (4, 28)),
    ] {
        let exif = [&b"MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"[..], &[orientation], &[0; 6]].concat();
        let mut bytes = Vec::new();
        let mut encoder = JpegEncoder::new(&mut bytes);
        encoder.set_exif_metadata(exif).unwrap();
        encoder.write_image(&stored, 32, 16, ExtendedColorType::L8).unwrap();
        let picture = loaded("IMG_1.JPG", &bytes).unwrap();
        assert!(picture.dimensions() == size && picture[white][0] > 240, "orientation {orientation}");
    }
}

#[test]
fn a_picture_that_is_too_wide_or_cut_short_is_refused_by_name() {
    let wide = png_of(MAX_SIDE + 1, ColorType::Grayscale, BitDepth::Eight, &[0; MAX_SIDE as usize + 1]);
    let whole = png_of(2, ColorType::Grayscale, BitDepth::Eight, &[0; 2]);
    for bytes in [&wide[..], &whole[..40], b""] {
        let refusal = loaded("plate.png", bytes).unwrap_err();
        assert!(refusal.contains("plate.png") && refusal.contains("8192 pixels"), "{refusal}");
    }
}
