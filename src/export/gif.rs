//! Animated GIF: 255 colours a drawing, one-bit alpha, and delays in hundredths of a second.

use std::fs::File;
use std::io::BufWriter;

use super::cel::Cel;
use super::draft::Draft;
use super::exposure::Exposure;
use super::output::Output;
use super::palette::Indexed;
use super::{Plan, Report, Result, Writer, unwritable};

const TICKS_A_SECOND: f64 = 100.0;
/// Browsers stretch anything shorter to a tenth of a second.
const SHORTEST_DELAY: u64 = 2;

pub struct Gif {
    encoder: gif::Encoder<BufWriter<File>>,
    draft: Draft,
    fps: f64,
    /// The tick on which the animation ends.
    end: u64,
    /// The drawing that is showing, and the tick that it started on. Its delay is known once another takes over.
    showing: Option<(gif::Frame<'static>, u64)>,
    skipped: usize,
}

impl Writer for Gif {
    type Encoded = gif::Frame<'static>;

    fn open(plan: &Plan, output: Output) -> Result<Self> {
        let (draft, file) = Draft::create(&output.path())?;
        let ([width, height], fps) = (plan.size.map(|side| side as u16), plan.scene.canvas.fps);
        let mut encoder =
            gif::Encoder::new(BufWriter::new(file), width, height, &[]).map_err(unwritable(draft.destination()))?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(unwritable(draft.destination()))?;
        let end = plan.exposures.last().map_or(0, |last| last.ticks(fps, TICKS_A_SECOND)[1]);
        Ok(Self { encoder, draft, fps, end, showing: None, skipped: 0 })
    }

    fn encode(plan: &Plan, cel: &Cel) -> Result<Self::Encoded> {
        let ([width, height], Indexed { colors, indices }) = (plan.size, Indexed::new(&cel.pixels()));
        let palette = colors.into_flattened();
        let mut frame =
            gif::Frame::from_palette_pixels(width as u16, height as u16, indices, palette, Some(Indexed::CLEAR));
        frame.dispose = gif::DisposalMethod::Background;
        frame.make_lzw_pre_encoded();
        Ok(frame)
    }

    fn write(&mut self, exposure: &Exposure, frame: Self::Encoded) -> Result<()> {
        let [start, _] = exposure.ticks(self.fps, TICKS_A_SECOND);
        if self.showing.as_ref().is_some_and(|(_, since)| (start - since).min(self.end - start) < SHORTEST_DELAY) {
            self.skipped += 1;
        } else {
            self.show_until(start)?;
            self.showing = Some((frame, start));
        }
        Ok(())
    }

    fn finish(mut self, report: &mut Report) -> Result<()> {
        self.show_until(self.end)?;
        let buffer = self.encoder.into_inner().map_err(unwritable(self.draft.destination()))?;
        buffer.into_inner().map_err(unwritable(self.draft.destination()))?;
        if self.skipped > 0 {
            let skipped = self.skipped;
            report
                .notices
                .push(format!("a GIF shows 50 drawings a second at most, so {skipped} were left out to keep time"));
        }
        report.files.push(self.draft.publish()?);
        Ok(())
    }
}

impl Gif {
    fn show_until(&mut self, tick: u64) -> Result<()> {
        let Some((frame, since)) = self.showing.take() else { return Ok(()) };
        let frame = gif::Frame { delay: (tick - since) as u16, ..frame };
        self.encoder.write_lzw_pre_encoded_frame(&frame).map_err(unwritable(self.draft.destination()))
    }
}
