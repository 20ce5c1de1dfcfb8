//! Animated GIF and PNG files, timed as a browser plays them.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;
use std::time::Duration;

use image::codecs::{gif::GifDecoder, png::PngDecoder};
use image::metadata::LoopCount;
use image::{AnimationDecoder, ImageDecoder, ImageFormat, ImageReader, ImageResult, RgbaImage};

use super::picture::{self, Picture};

/// Browsers show a picture whose delay is no longer than the first of these for the second.
const IGNORED_DELAY: Duration = Duration::from_millis(10);
const DEFAULT_DELAY: Duration = Duration::from_millis(100);
/// The most memory that an animation's compressed pictures may take.
const MAX_MEGABYTES: usize = 2048;

/// Each picture of such a file is drawn over the one before, so all are decoded at once, and kept compressed.
#[derive(Debug)]
pub struct AnimatedFile {
    size: (u32, u32),
    /// At least one, each with the time in seconds at which it ends.
    pictures: Vec<(f64, Vec<u8>)>,
    /// Infinite if it loops.
    plays: f64,
}

/// Whether `file` is a GIF or a PNG of several pictures. It decodes none of them.
pub fn is_animated(file: &Path) -> bool {
    let has_several = || match open(file).ok()? {
        (Some(ImageFormat::Gif), stream) => {
            let mut options = gif::DecodeOptions::new();
            options.skip_frame_decoding(true);
            let mut decoder = options.read_info(stream).ok()?;
            decoder.read_next_frame().ok()??;
            Some(decoder.next_frame_info().ok()?.is_some())
        }
        (Some(ImageFormat::Png), stream) => {
            Some(png::Decoder::new(stream).read_info().ok()?.info().animation_control?.num_frames > 1)
        }
        _ => None,
    };
    has_several().unwrap_or(false)
}

fn open(file: &Path) -> io::Result<(Option<ImageFormat>, BufReader<File>)> {
    let reader = ImageReader::open(file)?.with_guessed_format()?;
    Ok((reader.format(), reader.into_inner()))
}

impl AnimatedFile {
    pub fn load(file: &Path) -> ImageResult<Self> {
        let (format, stream) = open(file)?;
        if format == Some(ImageFormat::Gif) {
            // A GIF counts its repeats after the first play. `image` takes none for endless, so ask the `gif` crate.
            let plays = match gif::Decoder::new(open(file)?.1).map_err(io::Error::other)?.repeat() {
                gif::Repeat::Finite(repeats) => f64::from(repeats) + 1.0,
                gif::Repeat::Infinite => f64::INFINITY,
            };
            let mut decoder = GifDecoder::new(stream)?;
            decoder.set_limits(picture::limits())?;
            Self::decode(decoder.into_frames(), plays)
        } else {
            let decoder = PngDecoder::with_limits(stream, picture::limits())?.apng()?;
            let plays = match decoder.loop_count() {
                LoopCount::Finite(plays) => plays.get().into(),
                LoopCount::Infinite => f64::INFINITY,
            };
            Self::decode(decoder.into_frames(), plays)
        }
    }

    fn decode(frames: image::Frames, plays: f64) -> ImageResult<Self> {
        let (mut animation, mut end, mut bytes) = (Self { size: (0, 0), pictures: Vec::new(), plays }, 0.0, 0);
        for frame in frames {
            let frame = frame?;
            let delay = Duration::from(frame.delay());
            end += if delay <= IGNORED_DELAY { DEFAULT_DELAY } else { delay }.as_secs_f64();
            let compressed = lz4_flex::compress_prepend_size(frame.buffer());
            bytes += compressed.len();
            if bytes > MAX_MEGABYTES << 20 {
                let cause = format!("it would take over {MAX_MEGABYTES} MB to play; save it as numbered pictures");
                return Err(io::Error::other(cause).into());
            }
            animation.size = frame.buffer().dimensions();
            animation.pictures.push((end, compressed));
        }
        match animation.size {
            (0, _) | (_, 0) => Err(io::Error::other("it has no pixels").into()),
            _ => Ok(animation),
        }
    }

    /// The picture that shows `seconds` after the start. The last one stays.
    pub fn picture_at(&self, seconds: f64) -> Picture {
        let (last, (width, height)) = (self.pictures.len() - 1, self.size);
        let length = self.pictures[last].0;
        let time = if seconds < length * self.plays { seconds % length } else { length };
        let index = self.pictures.partition_point(|&(end, _)| end <= time).min(last);
        let pixels = lz4_flex::decompress_size_prepended(&self.pictures[index].1).ok();
        pixels.and_then(|pixels| RgbaImage::from_raw(width, height, pixels)).expect("it was compressed here").into()
    }
}
