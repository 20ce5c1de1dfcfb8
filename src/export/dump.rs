//! Particles as CSV, for scripts and tests.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::guard::{Guard, Inputs};
use super::pipeline::{self, Progress};
use super::plan::{check_frames, inert_notices};
use super::playback::Playback;
use super::{Report, Result, Watcher, memory};
use crate::disk;
use crate::scene::frames::Frames;
use crate::scene::{Frame, Scene};
use crate::take::media::{Record, Table};

/// About what a million particles take in memory, as a record and as text.
const FRAME_BYTES: usize = 100 << 20;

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
    let tables = Vec::from_iter(Record::tables().filter(|table| (table.applies_to)(scene)));
    let files = tables.iter().flat_map(|table| frames.iter().map(|frame| file(table, folder, frame)));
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
                guard.draft_of(&file(table, folder, frame), text.as_bytes())?.finish_unflushed().publish()?;
            }
            progress.step()
        },
    )?;
    let written: HashSet<&PathBuf> = files.iter().collect();
    let leftovers = Record::tables().flat_map(|table| on_disk(table, folder)).filter(|file| !written.contains(file));
    Ok(Report { leftovers: leftovers.collect(), files, notices: inert_notices(scene) })
}

fn file(table: &Table, folder: &Path, frame: Frame) -> PathBuf {
    folder.join(format!("{frame:04}{}", table.ending))
}

fn on_disk(table: &Table, folder: &Path) -> Vec<PathBuf> {
    let entries = disk::folder_of(&file(table, folder, 1)).read_dir().into_iter().flatten().flatten();
    let numbers = entries.filter_map(|entry| entry.file_name().to_str()?.strip_suffix(table.ending)?.parse().ok());
    let frames = Frames::of(numbers.filter(|&frame| frame > 0));
    let files = frames.iter().flat_map(Frames::iter).map(|frame| file(table, folder, frame));
    files.filter(|file| file.exists()).collect()
}
