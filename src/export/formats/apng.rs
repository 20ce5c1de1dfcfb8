//! Animated PNG, whose delays are exact fractions of a second.

use std::fs::File;
use std::path::Path;

use image::RgbaImage;

use crate::disk::{Draft, Finished, WriteError};
use crate::export::cel::Cel;
use crate::export::exposure::Exposure;
use crate::export::writer::{Destination, Writer};
use crate::export::{Plan, Result};

const FOREVER: u32 = 0;

pub struct Apng {
    writer: png::Writer<File>,
    draft: Draft,
}

impl Writer for Apng {
    const EXTENSION: &'static str = "apng";
    const ABOUT: &'static str = "animated PNG";
    /// Browsers round a delay down to whole milliseconds, and stretch one of 10 or less to 100.
    const MAX_RATE: Option<f64> = Some(90.0);

    type Encoded = RgbaImage;

    fn recognises(file: &Path) -> bool {
        super::png::is_from_encoder(file, &[b"IHDR", b"sRGB", b"acTL", b"fcTL"])
    }

    fn open(to: &Destination) -> Result<Self> {
        let draft = to.draft()?;
        let started = draft.file().try_clone().map_err(Into::into).and_then(|file| {
            let mut encoder = super::png::encoder(file, to.plan.size);
            encoder.set_animated(to.plan.exposures.len() as u32, FOREVER)?;
            encoder.write_header()
        });
        Ok(Self { writer: started.map_err(WriteError::at(&to.output.path()))?, draft })
    }

    fn encode(_: &Plan, cel: &Cel) -> Result<RgbaImage> {
        Ok(cel.pixels())
    }

    fn write(&mut self, to: &Destination, exposure: &Exposure, picture: RgbaImage) -> Result<()> {
        let (numerator, denominator) = fraction(exposure.frames.len() as f64 / to.plan.scene.canvas.fps);
        let timed = self.writer.set_frame_delay(numerator, denominator);
        Ok(timed.and_then(|()| self.writer.write_image_data(&picture)).map_err(WriteError::at(&to.output.path()))?)
    }

    fn finish(self, to: &Destination, _: &mut Vec<String>) -> Result<Vec<Finished>> {
        self.writer.finish().map_err(WriteError::at(&to.output.path()))?;
        Ok(vec![self.draft.finish()?])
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
