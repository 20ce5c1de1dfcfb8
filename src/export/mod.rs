//! Drawings to files, one module a format.

mod apng;
mod atlas;
mod bleed;
pub mod border;
pub mod cel;
mod csv;
mod develop;
mod draft;
mod exposure;
pub mod farm;
mod gif;
mod journal;
pub mod output;
mod palette;
mod pipeline;
mod plan;
mod playback;
pub mod png;
mod sequence;
mod sides;
mod svg;
mod video;

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::RgbaImage;

use crate::assets::Pictures;
use crate::assets::reference::Footage;
use crate::disk;
use crate::scene::{Frame, Scene};
use cel::Cel;
pub use csv::dump;
use develop::develop;
use exposure::Exposure;
use journal::Journal;
use output::{Format, Output};
use plan::{Plan, check_frames};

/// An export, to the settings in `scene.export`.
pub struct Job<'a> {
    pub scene: Arc<Scene>,
    pub pictures: &'a Pictures,
    /// The scene file's folder, which the reference's path starts from.
    pub folder: &'a Path,
}

/// How a caller follows an export, and stops it. Both are called from any thread.
#[derive(Clone, Copy)]
pub struct Watcher<'a> {
    /// Told the share of the work that is done, from 0 to 1.
    pub progress: &'a (dyn Fn(f32) + Sync),
    pub cancelled: &'a (dyn Fn() -> bool + Sync),
}

/// What an export did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The files that make it up.
    pub files: Vec<PathBuf>,
    /// Files that are named like this export's, but that it didn't write. They are left as they were.
    pub leftovers: Vec<PathBuf>,
    /// What the user should know about the result.
    pub notices: Vec<String>,
}

impl Report {
    #[doc(hidden)]
    pub fn of(files: Vec<PathBuf>, notices: Vec<String>) -> Self {
        Self { files, notices, ..Self::default() }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// Frames of a sequence that were already whole stay; nothing else is left behind.
    #[error("the export was cancelled")]
    Cancelled,
    /// The cause, and what is allowed.
    #[error("{0}")]
    Refused(String),
    #[error("{}: can't be written: {cause}", .file.display())]
    Unwritable { file: PathBuf, cause: String },
    #[error(transparent)]
    Take(#[from] crate::take::TakeError),
    #[error(transparent)]
    Loop(#[from] crate::take::cycle::LoopTooLarge),
}

type Result<T> = std::result::Result<T, ExportError>;

/// For `map_err`.
fn unwritable<E: Display>(file: &Path) -> impl Fn(E) -> ExportError {
    |cause| ExportError::Unwritable { file: file.into(), cause: cause.to_string() }
}

/// One file format. Drawings are encoded on any thread, and then written in order.
trait Writer: Sized + Send {
    type Encoded: Send;

    fn open(plan: &Plan, output: Output) -> Result<Self>;
    fn encode(plan: &Plan, cel: &Cel) -> Result<Self::Encoded>;
    fn write(&mut self, exposure: &Exposure, encoded: Self::Encoded) -> Result<()>;
    fn finish(self, report: &mut Report) -> Result<()>;
}

/// Refuses what `run` would refuse in the scene's own settings, without simulating or writing.
pub fn check(scene: &Arc<Scene>) -> Result<()> {
    let plan = Plan::new(scene.clone())?;
    scene.export.output.iter().try_for_each(|output| Output::new(output, &plan.frames).map(drop))
}

/// Simulates, draws and writes the shot. It blocks, so the app calls it from a thread of its own.
pub fn run(job: &Job, output: &Path, watcher: Watcher) -> Result<Report> {
    let plan = Plan::new(job.scene.clone())?;
    let output = Output::new(output, &plan.frames)?;
    spare_the_reference(job, &output)?;
    match output.format {
        Format::Png => stream::<png::PngSequence>(job, &plan, &output, watcher),
        Format::Svg => stream::<svg::SvgSequence>(job, &plan, &output, watcher),
        Format::Gif => stream::<gif::Gif>(job, &plan, &output, watcher),
        Format::Apng => stream::<apng::Apng>(job, &plan, &output, watcher),
        Format::Atlas => stream::<atlas::Atlas>(job, &plan, &output, watcher),
        Format::ProRes | Format::Vp9 | Format::H264 => stream::<video::Video>(job, &plan, &output, watcher),
    }
}

/// An export replaces files of its own name, and those must not be the artist's drawings.
fn spare_the_reference(job: &Job, output: &Output) -> Result<()> {
    let footage = job.scene.reference.iter().filter_map(|reference| Footage::find(reference, job.folder).ok());
    let drawings: HashSet<PathBuf> =
        footage.flat_map(Footage::into_files).filter_map(|file| file.canonicalize().ok()).collect();
    let outputs = job.scene.export.passes.iter().map(|&pass| output.of_pass(pass));
    let mut replaced = outputs.flat_map(|output| {
        let single = if output.format == Format::Atlas { output.beside(".png") } else { output.path() };
        output.on_disk().into_iter().chain([single])
    });
    match replaced.find(|file| file.canonicalize().is_ok_and(|file| drawings.contains(&file))) {
        Some(file) => Err(ExportError::Refused(format!(
            "{} is part of the scene's reference; export under another name",
            file.display()
        ))),
        None => Ok(()),
    }
}

/// Draws the first pass of the shot, and writes nothing. `each` is handed a picture and the frames that show it.
pub fn pictures(job: &Job, watcher: Watcher, mut each: impl FnMut(&[Frame], RgbaImage) + Send) -> Result<Vec<String>> {
    let plan = Plan::new(job.scene.clone())?;
    let write = |exposure: &Exposure, mut passes: Vec<RgbaImage>| {
        each(&exposure.frames, passes.swap_remove(0));
        Ok(())
    };
    develop(job, &plan, plan.exposures.iter().collect(), watcher, |cel| Ok(cel.pixels()), write)
}

fn stream<W: Writer>(job: &Job, plan: &Plan, output: &Output, watcher: Watcher) -> Result<Report> {
    let passes = plan.scene.export.passes.iter();
    let mut writers = passes.map(|&pass| W::open(plan, output.of_pass(pass))).collect::<Result<Vec<_>>>()?;
    let (journal, due) = Journal::open(job, plan, output);
    let write = |exposure: &Exposure, encoded: Vec<W::Encoded>| {
        writers.iter_mut().zip(encoded).try_for_each(|(writer, encoded)| writer.write(exposure, encoded))?;
        journal.note_done(exposure);
        Ok(())
    };
    let notices = develop(job, plan, due, watcher, |cel| W::encode(plan, cel), write)?;
    let mut report = Report { notices, ..Report::default() };
    writers.into_iter().try_for_each(|writer| writer.finish(&mut report))?;
    journal.close(&mut report);
    disk::remove_abandoned_drafts(&report.files);
    report.notices.dedup();
    (watcher.progress)(1.0);
    Ok(report)
}
