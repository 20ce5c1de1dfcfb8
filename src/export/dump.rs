//! Particles as CSV, for scripts and tests.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::guard::{Guard, Inputs};
use super::pipeline::{self, Progress};
use super::plan::{check_frames, idle_elements};
use super::playback::Playback;
use super::{Report, Result, Watcher, memory};
use crate::disk;
use crate::scene::frames::Frames;
use crate::scene::kinds::Kind;
use crate::scene::{Frame, Scene};
use crate::take::record::{Particle, Record};

/// About what a million particles take in memory, as a record and as text.
const FRAME_BYTES: usize = 100 << 20;

/// One CSV file for each frame.
struct Table {
    /// What follows the frame's number in its name.
    ending: &'static str,
    applies_to: fn(&Scene) -> bool,
    text: fn(&Scene, &Record) -> String,
}

const TABLES: [Table; 2] = [
    Table { ending: ".csv", applies_to: |_| true, text: particle_table },
    Table { ending: ".floats.csv", applies_to: has_floats, text: float_table },
];

/// Writes `0001.csv` and so on into `folder`. `scene_folder` is where the scene's relative paths start from.
pub fn dump(
    scene: &Arc<Scene>,
    scene_folder: &Path,
    frames: &Frames,
    folder: &Path,
    watcher: Watcher,
) -> Result<Report> {
    check_frames(scene, frames)?;
    memory::check(scene, 0)?;
    let tables = Vec::from_iter(TABLES.iter().filter(|table| (table.applies_to)(scene)));
    let files = tables.iter().flat_map(|table| frames.iter().map(|frame| table.file(folder, frame)));
    let files = Vec::from_iter(files);
    let guard = Guard::new(Inputs::of(scene, scene_folder), &files)?;
    let progress = Progress::new(watcher, scene, frames.last(), frames.iter().count());
    let mut playback = Playback::new(scene, None, &progress)?;
    pipeline::run(
        frames.iter().map(|frame| playback.simulated(frame)),
        FRAME_BYTES,
        |record| Ok((record.frame, Vec::from_iter(tables.iter().map(|table| (table.text)(scene, &record))))),
        |(frame, texts)| {
            for (table, text) in tables.iter().zip(texts) {
                guard.draft_of(&table.file(folder, frame), text.as_bytes())?.finish_unflushed().publish()?;
            }
            progress.step()
        },
    )?;
    let written: HashSet<&PathBuf> = files.iter().collect();
    let leftovers = TABLES.iter().flat_map(|table| table.on_disk(folder)).filter(|file| !written.contains(file));
    Ok(Report { leftovers: leftovers.collect(), files, notices: idle_elements(scene) })
}

impl Table {
    fn file(&self, folder: &Path, frame: Frame) -> PathBuf {
        folder.join(format!("{frame:04}{}", self.ending))
    }

    fn on_disk(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = disk::folder_of(&self.file(folder, 1)).read_dir().into_iter().flatten().flatten();
        let numbers = entries.filter_map(|entry| entry.file_name().to_str()?.strip_suffix(self.ending)?.parse().ok());
        let frames = Frames::of(numbers.filter(|&frame| frame > 0));
        let files = frames.iter().flat_map(Frames::iter).map(|frame| self.file(folder, frame));
        files.filter(|file| file.exists()).collect()
    }
}

fn has_floats(scene: &Scene) -> bool {
    scene.elements.iter().any(|element| matches!(element.kind, Kind::Float(_)))
}

/// A row for each particle, in order of id. Each number is the shortest that reads back as the same `f32`.
fn particle_table(_: &Scene, record: &Record) -> String {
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
