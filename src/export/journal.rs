//! Lets a sequence that was cancelled or killed carry on, when the same export is asked for again.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use super::exposure::Exposure;
use super::output::Output;
use super::{Plan, guard};
use crate::disk::stamp;
use crate::geom::random::{hash_bytes, mix};

/// A hidden file beside an unfinished sequence, with a line for each drawing that is done. The line is a hash of all
/// that went into the drawing and of its files' sizes and times, so a frame is never kept if either has changed.
pub struct Journal<'a> {
    plan: &'a Plan<'a>,
    /// One for each pass; none if the format is a single file, which can only be written whole.
    outputs: Vec<Output>,
    file: PathBuf,
    /// A hash of what the export is made from.
    sources: u64,
    kept_files: usize,
}

impl<'a> Journal<'a> {
    /// The journal, and the exposures that are still to be written.
    pub fn open(plan: &'a Plan<'a>, output: &Output) -> (Self, Vec<&'a Exposure>) {
        let passes = plan.scene.export.passes.iter().filter(|_| output.format.is_sequence());
        let stamps =
            Vec::from_iter(guard::files_read(plan.scene, plan.renderer.folder()).iter().map(|(file, _)| stamp(file)));
        let sources = hash_bytes(format!("{} {:?} {stamps:?}", env!("CARGO_PKG_VERSION"), plan.scene).as_bytes());
        // The tasks of a farm share a folder and a name, but not their frames.
        let name = hash_bytes(format!("{:?} {}", output.path().file_name(), plan.frames).as_bytes());
        let file = output.path().with_file_name(format!(".plash-unfinished-{name:016x}"));
        let lines = fs::read_to_string(&file).unwrap_or_default();
        let lines: HashSet<&str> = lines.lines().collect();
        let outputs = passes.map(|pass| output.of_pass(pass)).collect();
        let journal = Self { plan, outputs, file, sources, kept_files: 0 };
        let is_done = |exposure: &&Exposure| !lines.is_empty() && lines.contains(&*journal.line(exposure));
        let (done, due): (Vec<_>, Vec<_>) = plan.exposures.iter().partition(is_done);
        let kept_files = done.iter().map(|exposure| journal.files(exposure).count()).sum();
        (Self { kept_files, ..journal }, due)
    }

    fn files(&self, exposure: &Exposure) -> impl Iterator<Item = PathBuf> {
        self.outputs.iter().flat_map(|output| exposure.frames.iter().map(|&frame| self.plan.file(output, frame)))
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

    /// Returns a notice if files were kept.
    pub fn close(self) -> Option<String> {
        _ = fs::remove_file(&self.file);
        let kept = self.kept_files;
        (kept > 0).then(|| format!("carried on from an unfinished export, and kept its {kept} files"))
    }
}
