//! Lets a sequence that was cancelled or killed carry on, when the same export is asked for again.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::exposure::Exposure;
use super::output::Output;
use super::{Job, Plan, Report, sequence};
use crate::assets::reference::Footage;
use crate::geom::random::{hash_bytes, mix};

/// A hidden file beside an unfinished sequence, with a line for each drawing that is done. The line is a hash of all
/// that went into the drawing and of its files' sizes and times, so a frame is never kept if either has changed.
pub struct Journal<'a> {
    plan: &'a Plan,
    /// One for each pass; none if the format is a single file, which can only be written whole.
    outputs: Vec<Output>,
    file: PathBuf,
    /// A hash of what the export is made from.
    sources: u64,
    kept_files: usize,
}

impl<'a> Journal<'a> {
    /// The journal, and the exposures that are still to be written.
    pub fn open(job: &Job, plan: &'a Plan, output: &Output) -> (Self, Vec<&'a Exposure>) {
        let passes = plan.scene.export.passes.iter().filter(|_| output.format.is_sequence());
        let stamps = Vec::from_iter(pictures_read(job).map(|file| stamp(&file)));
        let sources = hash_bytes(format!("{} {:?} {stamps:?}", env!("CARGO_PKG_VERSION"), job.scene).as_bytes());
        // The tasks of a farm share a folder and a name, but not their frames.
        let name = hash_bytes(format!("{:?} {}", output.path().file_name(), plan.frames).as_bytes());
        let file = output.path().with_file_name(format!(".plash-unfinished-{name:016x}"));
        let lines = fs::read_to_string(&file).unwrap_or_default();
        let lines: HashSet<&str> = lines.lines().collect();
        let outputs = passes.map(|&pass| output.of_pass(pass)).collect();
        let journal = Self { plan, outputs, file, sources, kept_files: 0 };
        let is_done = |exposure: &&Exposure| !lines.is_empty() && lines.contains(&*journal.line(exposure));
        let (done, due): (Vec<_>, Vec<_>) = plan.exposures.iter().partition(is_done);
        let kept_files = done.iter().map(|exposure| journal.files(exposure).count()).sum();
        (Self { kept_files, ..journal }, due)
    }

    fn files(&self, exposure: &Exposure) -> impl Iterator<Item = PathBuf> {
        self.outputs
            .iter()
            .flat_map(|output| exposure.frames.iter().map(|&frame| sequence::file(self.plan, output, frame)))
    }

    fn line(&self, exposure: &Exposure) -> String {
        let files = Vec::from_iter(self.files(exposure).map(|file| stamp(&file)));
        format!("{:016x}", mix(self.sources, hash_bytes(format!("{:?} {files:?}", exposure.frames).as_bytes())))
    }

    /// A line that can't be written only costs time.
    pub fn note_done(&self, exposure: &Exposure) {
        if !self.outputs.is_empty() {
            let opened = File::options().create(true).append(true).open(&self.file);
            _ = opened.and_then(|mut file| file.write_all((self.line(exposure) + "\n").as_bytes()));
        }
    }

    pub fn close(self, report: &mut Report) {
        _ = fs::remove_file(&self.file);
        if self.kept_files > 0 {
            report
                .notices
                .push(format!("carried on from an unfinished export, and kept its {} files", self.kept_files));
        }
    }
}

fn pictures_read(job: &Job) -> impl Iterator<Item = PathBuf> {
    let footage = job.scene.reference.iter().filter_map(|reference| Footage::find(reference, job.folder).ok());
    job.pictures.names().map(|name| job.folder.join(name)).chain(footage.flat_map(Footage::into_files))
}

fn stamp(file: &Path) -> Option<(u64, SystemTime)> {
    let found = file.metadata().ok()?;
    Some((found.len(), found.modified().ok()?))
}
