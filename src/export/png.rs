//! PNG sequences: sRGB, straight alpha.

use std::io::Write;

use image::RgbaImage;

use super::cel::Cel;
use super::exposure::Exposure;
use super::output::Output;
use super::sequence::Sequence;
use super::{Plan, Report, Result, Writer};

pub struct PngSequence(Sequence);

impl Writer for PngSequence {
    type Encoded = Vec<u8>;

    fn open(plan: &Plan, output: Output) -> Result<Self> {
        Sequence::open(plan, output).map(Self)
    }

    fn encode(_: &Plan, cel: &Cel) -> Result<Vec<u8>> {
        Ok(encode(&cel.pixels()))
    }

    fn write(&mut self, exposure: &Exposure, bytes: Vec<u8>) -> Result<()> {
        self.0.write(exposure, &bytes)
    }

    fn finish(self, report: &mut Report) -> Result<()> {
        self.0.finish(report);
        Ok(())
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
