//! PNG sequences: sRGB, straight alpha.

use std::io::Write;
use std::path::Path;

use image::RgbaImage;

use crate::export::cel::Cel;
use crate::export::exposure::Exposure;
use crate::export::writer::{Destination, Writer};
use crate::export::{Plan, Result, guard};

const SIGNATURE_BYTES: usize = 8;
/// Its length, its type and its checksum.
const CHUNK_FRAME_BYTES: usize = 12;
/// The start of a zlib stream that was compressed for speed.
const FAST_ZLIB: [u8; 2] = [0x78, 0x01];

pub struct PngSequence;

impl Writer for PngSequence {
    const EXTENSION: &'static str = "png";
    const ABOUT: &'static str = "PNG sequence";
    const IS_SEQUENCE: bool = true;

    type Encoded = Vec<u8>;

    fn recognises(file: &Path) -> bool {
        is_from_encoder(file, &[b"IHDR", b"sRGB"])
    }

    fn open(_: &Destination) -> Result<Self> {
        Ok(Self)
    }

    fn encode(_: &Plan, cel: &Cel) -> Result<Vec<u8>> {
        Ok(encode(&cel.pixels()))
    }

    fn write(&mut self, to: &Destination, exposure: &Exposure, bytes: Vec<u8>) -> Result<()> {
        to.write_frames(exposure, &bytes)
    }
}

pub fn encoder<W: Write>(sink: W, [width, height]: [u32; 2]) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(sink, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.set_compression(png::Compression::Fast);
    // Flat colour mostly repeats the row above, so trying every filter on every row gains little.
    encoder.set_filter(png::Filter::Up);
    encoder
}

pub fn encode(picture: &RgbaImage) -> Vec<u8> {
    let mut bytes = Vec::new();
    let written = encoder(&mut bytes, picture.dimensions().into()).write_header().and_then(|mut writer| {
        writer.write_image_data(picture)?;
        writer.finish()
    });
    written.expect("any picture with pixels can be encoded to memory");
    bytes
}

/// Whether the file begins as `encoder` begins one: with just these chunks, and then pixels compressed for speed.
///
/// A text chunk that named Plash would be a worse sign: paint programs keep it when they save a picture again.
pub fn is_from_encoder(file: &Path, chunks: &[&[u8; 4]]) -> bool {
    let head = guard::head(file);
    let mut rest = head.get(SIGNATURE_BYTES..).unwrap_or_default();
    for &expected in chunks {
        let Some((length, _)) = rest.split_first_chunk().filter(|(_, after)| after.starts_with(expected)) else {
            return false;
        };
        rest = rest.get(CHUNK_FRAME_BYTES + u32::from_be_bytes(*length) as usize..).unwrap_or_default();
    }
    rest.get(4..).and_then(|rest| rest.strip_prefix(b"IDAT")).is_some_and(|data| data.starts_with(&FAST_ZLIB))
}
