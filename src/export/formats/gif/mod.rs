//! Animated GIF: 255 colours a drawing, one-bit alpha, and delays in hundredths of a second.
//!
//! A palette chosen for each drawing alone would make a still backdrop flicker. So the drawings are first set aside,
//! while the colours of their still pixels are counted. Those get a palette that every drawing shares.

mod palette;

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::Path;

use image::RgbaImage;

use crate::disk::{self, Draft, Finished, WriteError};
use crate::export::cel::Cel;
use crate::export::exposure::Exposure;
use crate::export::writer::{Destination, Writer};
use crate::export::{ExportError, Plan, Result, guard, pipeline};
use palette::{Histogram, Palette};

const TICKS_PER_SECOND: f64 = 100.0;
/// The most colours that the drawings share. The rest of each one's 255 go to what moves in it.
const SHARED_COLORS: usize = 192;

pub struct Gif {
    draft: Draft,
    /// A nameless file beside the draft, with each drawing's difference from the one before, packed by LZ4.
    spool: File,
    /// How many bytes each drawing has there.
    spooled: Vec<usize>,
    first: Option<RgbaImage>,
    latest: Option<RgbaImage>,
    still: Histogram,
}

impl Writer for Gif {
    const EXTENSION: &'static str = "gif";
    const ABOUT: &'static str = "animated GIF";
    /// Browsers stretch a delay of one tick to ten.
    const MAX_RATE: Option<f64> = Some(TICKS_PER_SECOND / 2.0);

    type Encoded = RgbaImage;

    /// After its width and height, a file of ours always begins alike: no palette of its own, and a repeat for ever.
    fn recognises(file: &Path) -> bool {
        const SIZE_ENDS: usize = 10;
        let start = start(Vec::new(), [1, 1]).map(|encoder| encoder.get_ref().clone()).unwrap_or_default();
        guard::head(file).get(SIZE_ENDS..start.len()).is_some_and(|found| *found == start[SIZE_ENDS..])
    }

    fn open(to: &Destination) -> Result<Self> {
        let draft = to.draft()?;
        let spool = tempfile::tempfile_in(disk::folder_of(draft.hidden_path()));
        let spool = spool.map_err(WriteError::at(&to.output.path()))?;
        Ok(Self { draft, spool, spooled: Vec::new(), first: None, latest: None, still: Histogram::default() })
    }

    fn encode(_: &Plan, cel: &Cel) -> Result<RgbaImage> {
        Ok(cel.pixels())
    }

    fn write(&mut self, to: &Destination, _: &Exposure, picture: RgbaImage) -> Result<()> {
        let packed = match self.latest.take().or_else(|| self.first.clone()) {
            Some(mut before) => {
                self.still.count_unchanged(&before, &picture);
                xor(&mut before, &picture);
                self.latest = Some(picture);
                lz4_flex::compress_prepend_size(&before)
            }
            None => lz4_flex::compress_prepend_size(self.first.insert(picture)),
        };
        self.spooled.push(packed.len());
        Ok(self.spool.write_all(&packed).map_err(WriteError::at(&to.output.path()))?)
    }

    fn finish(self, to: &Destination, _: &mut Vec<String>) -> Result<Vec<Finished>> {
        let (Self { mut draft, mut spool, spooled, first, latest, mut still }, file) = (self, to.output.path());
        // The first drawing follows the last.
        first.zip(latest).into_iter().for_each(|(first, last)| still.count_unchanged(&last, &first));
        let (shared, plan) = (Palette::default().extended(still, SHARED_COLORS), to.plan);
        let mut encoder = start(BufWriter::new(&mut draft), plan.size).map_err(WriteError::at(&file))?;
        spool.rewind().map_err(WriteError::at(&file))?;
        let mut pixels = vec![0; plan.picture_bytes()];
        let read = |(exposure, length)| {
            if (to.watcher.cancelled)() {
                return Err(ExportError::Cancelled);
            }
            let mut packed = vec![0; length];
            spool.read_exact(&mut packed).map_err(WriteError::at(&file))?;
            xor(&mut pixels, &lz4_flex::decompress_size_prepended(&packed).map_err(WriteError::at(&file))?);
            Ok((exposure, pixels.clone()))
        };
        pipeline::run(
            plan.exposures.iter().zip(spooled).map(read),
            plan.picture_bytes(),
            |(exposure, pixels): (&Exposure, Vec<u8>)| {
                Ok((exposure.ticks(plan.scene.canvas.fps, TICKS_PER_SECOND), frame(&pixels, plan.size, &shared)))
            },
            |([start, end], frame)| Ok(hold(&mut encoder, frame, end - start).map_err(WriteError::at(&file))?),
        )?;
        let flushed = encoder.into_inner().map_err(io::Error::other).and_then(|mut buffer| buffer.flush());
        flushed.map_err(WriteError::at(&file))?;
        Ok(vec![draft.finish()?])
    }
}

fn xor(bytes: &mut [u8], other: &[u8]) {
    bytes.iter_mut().zip(other).for_each(|(byte, other)| *byte ^= other);
}

type GifResult<T> = std::result::Result<T, gif::EncodingError>;

fn start<W: Write>(sink: W, [width, height]: [u32; 2]) -> GifResult<gif::Encoder<W>> {
    let mut encoder = gif::Encoder::new(sink, width as u16, height as u16, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    Ok(encoder)
}

fn frame(pixels: &[u8], [width, height]: [u32; 2], shared: &Palette) -> gif::Frame<'static> {
    let (colors, indices) = shared.index(pixels);
    let mut frame = gif::Frame::from_palette_pixels(width as u16, height as u16, indices, colors, Some(palette::CLEAR));
    frame.dispose = gif::DisposalMethod::Background;
    frame.make_lzw_pre_encoded();
    frame
}

/// A delay has 16 bits, so a longer hold is written as several equal ones.
fn hold(encoder: &mut gif::Encoder<impl Write>, mut frame: gif::Frame, ticks: u64) -> GifResult<()> {
    let parts = ticks.div_ceil(u16::MAX.into()).max(1);
    (0..parts).try_for_each(|part| {
        frame.delay = ((ticks + part) / parts) as u16;
        encoder.write_lzw_pre_encoded_frame(&frame)
    })
}
