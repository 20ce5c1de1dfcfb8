//! Particles as CSV, for scripts and tests.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use super::draft::Draft;
use super::pipeline::{self, Meter};
use super::playback::Playback;
use super::{Report, Result, Watcher, check_frames};
use crate::scene::Scene;
use crate::scene::frames::Frames;
use crate::take::record::{Particle, Record};

/// About what a million particles weigh, as a record and as text.
const FRAME_BYTES: usize = 100 << 20;

/// Writes `0001.csv` and so on into `folder`, a row for each particle in order of id.
pub fn dump(scene: &Arc<Scene>, frames: &Frames, folder: &Path, watcher: Watcher) -> Result<Report> {
    check_frames(scene, frames)?;
    let file = |frame| folder.join(format!("{frame:04}.csv"));
    Draft::create(&file(frames.first()))?;
    let meter = Meter::new(watcher, scene, frames, frames.iter().count());
    let (mut playback, mut report) = (Playback::new(scene, None, &meter)?, Report::default());
    pipeline::run(
        frames.iter().map(|frame| Ok(playback.records(frame..=frame)?.remove(0))),
        FRAME_BYTES,
        |record| Ok((record.frame, table(&record))),
        |(frame, table)| {
            report.files.push(Draft::holding(&file(frame), table.as_bytes())?.publish()?);
            meter.step()
        },
    )?;
    Ok(report)
}

/// Each number is the shortest that reads back as the same `f32`.
fn table(record: &Record) -> String {
    let mut particles: Vec<&Particle> = record.particles.iter().collect();
    particles.sort_unstable_by_key(|particle| particle.id);
    let (mut text, mut digits) = (String::from("id,liquid,x,y,vx,vy\n"), zmij::Buffer::new());
    for Particle { id, liquid, position, velocity, .. } in particles {
        _ = write!(text, "{id},{liquid}");
        for &number in position.iter().chain(velocity) {
            text.push(',');
            text.push_str(digits.format(number));
        }
        text.push('\n');
    }
    text
}
