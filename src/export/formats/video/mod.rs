//! ProRes 4444, VP9 and H.264, by piping frames to the user's ffmpeg.

mod ffmpeg;
mod prores;

use std::fs::File;
use std::io;
use std::marker::PhantomData;
use std::path::Path;

use image::RgbaImage;

use crate::disk::{Draft, Finished, WriteError};
use crate::export::cel::Cel;
use crate::export::exposure::Exposure;
use crate::export::writer::{Destination, Writer};
use crate::export::{Plan, Result, guard};
use ffmpeg::Ffmpeg;
pub use prores::ProRes;

/// What tells one kind of video from another.
pub trait Codec: Send {
    const EXTENSION: &'static str;
    const ABOUT: &'static str;
    /// For ffmpeg: the encoder, its options and the container.
    const ENCODER: &'static str;
    /// The transfer function that the file is tagged with. The pixels are sRGB, and under a BT.709 tag Safari shows
    /// them too light.
    const TRANSFER: &'static str = "iec61966-2-1";
    const HAS_ALPHA: bool = true;
    const NEEDS_EVEN_SIZE: bool = false;

    /// Corrects what ffmpeg has written.
    fn amend(_: &File) -> io::Result<()> {
        Ok(())
    }
}

pub struct Vp9;

impl Codec for Vp9 {
    const EXTENSION: &'static str = "webm";
    const ABOUT: &'static str = "VP9 with alpha";
    const ENCODER: &'static str = "libvpx-vp9 -crf 20 -b:v 0 -cpu-used 3 -row-mt 1 -pix_fmt yuva420p -f webm";
}

pub struct H264;

impl Codec for H264 {
    const EXTENSION: &'static str = "mp4";
    const ABOUT: &'static str = "H.264";
    const ENCODER: &'static str = "libx264 -crf 16 -tune animation -pix_fmt yuv420p -movflags +faststart -f mp4";
    const HAS_ALPHA: bool = false;
    const NEEDS_EVEN_SIZE: bool = true;
}

pub struct Video<C> {
    /// Before the draft, so that it has stopped when that is removed.
    ffmpeg: Ffmpeg,
    draft: Draft,
    lost_alpha: bool,
    codec: PhantomData<C>,
}

impl<C: Codec> Writer for Video<C> {
    const EXTENSION: &'static str = C::EXTENSION;
    const ABOUT: &'static str = C::ABOUT;

    type Encoded = RgbaImage;

    /// Only that ffmpeg wrote it: by the version that it gives an MP4 or QuickTime file, or by its name in a WebM one.
    fn recognises(file: &Path) -> bool {
        let head = guard::head(file);
        matches!(head.get(4..16), Some(b"ftypisom\0\0\x02\0" | b"ftypqt  \0\0\x02\0"))
            || head.windows(4).any(|word| word == b"Lavf")
    }

    fn open(to: &Destination) -> Result<Self> {
        let draft = to.draft()?;
        let started = Ffmpeg::start(&arguments::<C>(to.plan), draft.hidden_path());
        let ffmpeg = started.map_err(WriteError::at(&to.output.path()))?;
        Ok(Self { ffmpeg, draft, lost_alpha: false, codec: PhantomData })
    }

    fn encode(_: &Plan, cel: &Cel) -> Result<RgbaImage> {
        Ok(cel.pixels())
    }

    fn write(&mut self, to: &Destination, exposure: &Exposure, mut picture: RgbaImage) -> Result<()> {
        if !C::HAS_ALPHA {
            for pixel in picture.pixels_mut().filter(|pixel| pixel[3] < u8::MAX) {
                pixel.0 = pixel.0.map(|channel| ((u16::from(channel) * u16::from(pixel[3]) + 127) / 255) as u8);
                self.lost_alpha = true;
            }
        }
        let fed = exposure.frames.iter().try_for_each(|_| self.ffmpeg.feed(&picture));
        Ok(fed.map_err(WriteError::at(&to.output.path()))?)
    }

    fn finish(self, to: &Destination, notices: &mut Vec<String>) -> Result<Vec<Finished>> {
        let finished = self.ffmpeg.finish().and_then(|()| C::amend(self.draft.file()));
        finished.map_err(WriteError::at(&to.output.path()))?;
        if self.lost_alpha {
            let remedy = "set canvas.background, or export .mov or .webm";
            notices.push(format!("{} has no alpha, so clear pixels are black; {remedy}", C::ABOUT));
        }
        if C::NEEDS_EVEN_SIZE && to.plan.size.iter().any(|side| side % 2 == 1) {
            notices.push(format!("{} needs an even width and height, so a black row or column was added", C::ABOUT));
        }
        Ok(vec![self.draft.finish()?])
    }
}

/// From the input to the container. None of it comes from the user's text.
fn arguments<C: Codec>(plan: &Plan) -> String {
    let ([width, height], rate) = (plan.size, frame_rate(plan.scene.canvas.fps));
    let pad = if C::NEEDS_EVEN_SIZE { "pad=ceil(iw/2)*2:ceil(ih/2)*2," } else { "" };
    let (transfer, encoder) = (C::TRANSFER, C::ENCODER);
    format!(
        "-f rawvideo -pix_fmt rgba -video_size {width}x{height} -framerate {rate} -i pipe:0 \
         -vf {pad}scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,\
         setparams=colorspace=bt709:color_primaries=bt709:color_trc={transfer}:range=tv \
         -colorspace bt709 -color_primaries bt709 -color_trc {transfer} -color_range tv -c:v {encoder}"
    )
}

/// By 23.976, 29.97 and 59.94, people mean the television rates, which editors know only as exact fractions.
fn frame_rate(fps: f64) -> String {
    let television = [24, 30, 48, 60].into_iter().find(|&whole| (f64::from(whole) / 1.001 - fps).abs() < 0.005);
    television.map_or(fps.to_string(), |whole| format!("{whole}000/1001"))
}
