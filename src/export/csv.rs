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
use crate::scene::kinds::Kind;
use crate::take::record::{Particle, Record};

/// About what a million particles weigh, as a record and as text.
const FRAME_BYTES: usize = 100 << 20;

/// Writes `0001.csv` and so on into `folder`, a row for each particle in order of id, and beside them
/// `0001.floats.csv` and so on if the scene has floats.
pub fn dump(scene: &Arc<Scene>, frames: &Frames, folder: &Path, watcher: Watcher) -> Result<Report> {
    check_frames(scene, frames)?;
    let file = |frame| folder.join(format!("{frame:04}.csv"));
    Draft::create(&file(frames.first()))?;
    let meter = Meter::new(watcher, scene, frames, frames.iter().count());
    let (mut playback, mut report) = (Playback::new(scene, None, &meter)?, Report::default());
    let has_floats = scene.elements.iter().any(|element| matches!(element.kind, Kind::Float(_)));
    pipeline::run(
        frames.iter().map(|frame| Ok(playback.records(frame..=frame)?.remove(0))),
        FRAME_BYTES,
        |record| Ok((record.frame, table(&record), has_floats.then(|| float_table(scene, &record)))),
        |(frame, table, floats)| {
            if let Some(floats) = floats {
                report
                    .files
                    .push(Draft::holding(&file(frame).with_extension("floats.csv"), floats.as_bytes())?.publish()?);
            }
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

/// A name is quoted as RFC 4180 asks, and one that a spreadsheet would run as a formula starts with an apostrophe.
fn float_table(scene: &Scene, record: &Record) -> String {
    let mut text = String::from("name,x,y,rotation\n");
    for element in &scene.elements {
        let Some(pose) = record.floats.iter().find(|pose| pose.key == element.id.key()) else { continue };
        let name = if element.common.name.is_empty() { element.id.to_string() } else { element.common.name.clone() };
        let name = if name.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{name}") } else { name };
        let name =
            if name.contains([',', '"', '\r', '\n']) { format!("\"{}\"", name.replace('"', "\"\"")) } else { name };
        _ = writeln!(text, "{name},{},{},{}", pose.centre[0] as f32, pose.centre[1] as f32, pose.rotation as f32);
    }
    text
}
