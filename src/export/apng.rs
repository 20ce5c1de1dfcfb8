//! Animated PNG, whose delays are exact fractions of a second.

use std::fs::File;

use image::RgbaImage;

use super::cel::Cel;
use super::draft::Draft;
use super::exposure::Exposure;
use super::output::Output;
use super::{Plan, Report, Result, Writer, unwritable};

const FOREVER: u32 = 0;

pub struct Apng {
    writer: png::Writer<File>,
    draft: Draft,
    fps: f64,
}

impl Writer for Apng {
    type Encoded = RgbaImage;

    fn open(plan: &Plan, output: Output) -> Result<Self> {
        let (draft, file) = Draft::create(&output.path())?;
        let mut encoder = super::png::encoder(file, plan.size);
        let started = encoder.set_animated(plan.exposures.len() as u32, FOREVER).and_then(|()| encoder.write_header());
        Ok(Self { writer: started.map_err(unwritable(&output.path()))?, draft, fps: plan.scene.canvas.fps })
    }

    fn encode(_: &Plan, cel: &Cel) -> Result<RgbaImage> {
        Ok(cel.pixels())
    }

    fn write(&mut self, exposure: &Exposure, picture: RgbaImage) -> Result<()> {
        let (numerator, denominator) = fraction(exposure.frames.len() as f64 / self.fps);
        let timed = self.writer.set_frame_delay(numerator, denominator);
        timed.and_then(|()| self.writer.write_image_data(&picture)).map_err(unwritable(self.draft.destination()))
    }

    fn finish(self, report: &mut Report) -> Result<()> {
        self.writer.finish().map_err(unwritable(self.draft.destination()))?;
        report.files.push(self.draft.publish()?);
        Ok(())
    }
}

/// The last convergent of the continued fraction of `seconds` whose terms fit a delay.
fn fraction(seconds: f64) -> (u16, u16) {
    let (mut previous, mut best, mut rest) = ([0.0, 1.0], [1.0, 0.0], seconds);
    loop {
        let whole = (rest + 1e-9).floor();
        let next = [0, 1].map(|term| whole * best[term] + previous[term]);
        if !next.iter().all(|&term| term <= f64::from(u16::MAX)) {
            return (best[0] as u16, best[1] as u16);
        }
        (previous, best, rest) = (best, next, 1.0 / (rest - whole).abs());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn delays_are_exact_at_film_and_television_rates() {
        assert_eq!(fraction(2.0 / 24.0), (1, 12));
        assert_eq!(fraction(1.0 / 23.976), (125, 2997));
        assert_eq!(fraction(1001.0 / 30_000.0), (1001, 30_000));
        assert_eq!(fraction(64.0 / 0.1), (640, 1));
    }
}
