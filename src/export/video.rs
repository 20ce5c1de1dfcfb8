//! ProRes 4444, VP9 and H.264, by piping frames to the user's ffmpeg.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::process::{Child, Command, Stdio};

use image::RgbaImage;

use super::cel::Cel;
use super::draft::Draft;
use super::exposure::Exposure;
use super::output::{Format, Output};
use super::{Plan, Report, Result, Writer, unwritable};

const HOW_TO_GET_FFMPEG: &str = "video is written by ffmpeg, which is not on the PATH. Install it with \
    `apt install ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`, or from https://ffmpeg.org/download.html. \
    PNG, SVG, GIF, APNG and atlases need nothing else";

pub struct Video {
    ffmpeg: Ffmpeg,
    draft: Draft,
    has_alpha: bool,
    lost_alpha: bool,
    was_padded: bool,
}

impl Writer for Video {
    type Encoded = RgbaImage;

    fn open(plan: &Plan, output: Output) -> Result<Self> {
        let (draft, _) = Draft::create(&output.path())?;
        // Without the protocol's name, ffmpeg would take a colon in the path for the end of one.
        let mut destination = OsString::from("file:");
        destination.push(draft.hidden());
        let mut command = Command::new("ffmpeg");
        command.args(arguments(plan, output.format).split(' ')).arg(destination);
        let ffmpeg = Ffmpeg::start(command).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => unwritable(draft.destination())(HOW_TO_GET_FFMPEG),
            _ => unwritable(draft.destination())(format!("ffmpeg can't be started: {error}")),
        })?;
        let has_alpha = output.format != Format::H264;
        let was_padded = !has_alpha && plan.size.iter().any(|side| side % 2 == 1);
        Ok(Self { ffmpeg, draft, has_alpha, lost_alpha: false, was_padded })
    }

    fn encode(_: &Plan, cel: &Cel) -> Result<RgbaImage> {
        Ok(cel.pixels())
    }

    fn write(&mut self, exposure: &Exposure, mut picture: RgbaImage) -> Result<()> {
        if !self.has_alpha {
            for pixel in picture.pixels_mut().filter(|pixel| pixel[3] < u8::MAX) {
                pixel.0 = pixel.0.map(|channel| ((u16::from(channel) * u16::from(pixel[3]) + 127) / 255) as u8);
                self.lost_alpha = true;
            }
        }
        exposure
            .frames
            .iter()
            .try_for_each(|_| self.ffmpeg.feed(&picture))
            .map_err(unwritable(self.draft.destination()))
    }

    fn finish(mut self, report: &mut Report) -> Result<()> {
        self.ffmpeg.wait().map_err(unwritable(self.draft.destination()))?;
        if self.lost_alpha {
            let notice =
                "H.264 has no alpha, so clear pixels are black; set canvas.background, or export .mov or .webm";
            report.notices.push(notice.into());
        }
        if self.was_padded {
            report.notices.push("H.264 needs an even width and height, so a black row or column was added".into());
        }
        report.files.push(self.draft.publish()?);
        Ok(())
    }
}

/// Everything but the destination. None of it comes from the user's text.
fn arguments(plan: &Plan, format: Format) -> String {
    let (filter, codec) = match format {
        Format::ProRes => ("", "prores_ks -profile:v 4444 -vendor apl0 -pix_fmt yuva444p10le -f mov"),
        Format::Vp9 => ("", "libvpx-vp9 -crf 20 -b:v 0 -cpu-used 3 -row-mt 1 -pix_fmt yuva420p -f webm"),
        _ => (
            "pad=ceil(iw/2)*2:ceil(ih/2)*2,",
            "libx264 -crf 16 -tune animation -pix_fmt yuv420p -movflags +faststart -f mp4",
        ),
    };
    let ([width, height], rate) = (plan.size, frame_rate(plan.scene.canvas.fps));
    format!(
        "-y -v error -f rawvideo -pix_fmt rgba -video_size {width}x{height} -framerate {rate} -i pipe:0 \
         -vf {filter}scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,\
         setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv \
         -colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv -c:v {codec}"
    )
}

/// By 23.976, 29.97 and 59.94, people mean the television rates, which editors know only as exact fractions.
fn frame_rate(fps: f64) -> String {
    let television = [24, 30, 48, 60].into_iter().find(|&whole| (f64::from(whole) / 1.001 - fps).abs() < 0.005);
    television.map_or(fps.to_string(), |whole| format!("{whole}000/1001"))
}

/// A running ffmpeg, which is stopped if the export is.
struct Ffmpeg {
    process: Child,
    /// A file, since ffmpeg would stall on a full pipe.
    complaints: File,
}

impl Ffmpeg {
    fn start(mut command: Command) -> io::Result<Self> {
        let complaints = tempfile::tempfile().map_err(io::Error::other)?;
        let process = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(complaints.try_clone()?).spawn()?;
        Ok(Self { process, complaints })
    }

    fn feed(&mut self, bytes: &[u8]) -> io::Result<()> {
        let fed =
            self.process.stdin.as_mut().map_or(Err(io::ErrorKind::BrokenPipe.into()), |pipe| pipe.write_all(bytes));
        // Why ffmpeg stopped says more than that the pipe broke.
        fed.or_else(|broken| self.wait().and(Err(broken)))
    }

    /// Closes its input, and waits for it to finish.
    fn wait(&mut self) -> io::Result<()> {
        let status = self.process.wait()?;
        if status.success() {
            return Ok(());
        }
        self.complaints.rewind()?;
        Err(io::Error::other(format!("ffmpeg failed ({status}): {}", io::read_to_string(&self.complaints)?.trim())))
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
