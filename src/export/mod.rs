//! Drawings to files, one module a format.

mod apng;
mod atlas;
mod bleed;
pub mod border;
pub mod cel;
mod csv;
mod draft;
mod exposure;
pub mod farm;
mod gif;
mod journal;
pub mod output;
mod palette;
mod pipeline;
mod playback;
mod png;
mod sequence;
mod sides;
mod svg;
mod video;

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::assets::Pictures;
use crate::assets::reference::Footage;
use crate::disk;
use crate::look;
use crate::scene::Scene;
use crate::scene::clock::Clock;
use crate::scene::export::ExportPass;
use crate::scene::frames::Frames;
use crate::scene::reference::Reference;
use crate::scene::validate::MAX_SIDE;
use cel::{Cel, Plate};
pub use csv::dump;
use exposure::Exposure;
use journal::Journal;
use output::{Format, Output};
use playback::Playback;

/// An export, to the settings in `scene.export`.
pub struct Job<'a> {
    pub scene: Arc<Scene>,
    pub pictures: &'a Pictures,
    /// The scene file's folder, which the reference's path starts from.
    pub folder: &'a Path,
    pub output: &'a Path,
}

/// How a caller follows an export, and stops it. Both are called from any thread.
#[derive(Clone, Copy)]
pub struct Watcher<'a> {
    /// Told the share of the work that is done, from 0 to 1.
    pub progress: &'a (dyn Fn(f32) + Sync),
    pub cancelled: &'a (dyn Fn() -> bool + Sync),
}

#[derive(Debug, Default)]
pub struct Report {
    pub files: Vec<PathBuf>,
    /// Files that are named like this export's, but that it didn't write. They are left as they were.
    pub leftovers: Vec<PathBuf>,
    /// What the user should know about the result.
    pub notices: Vec<String>,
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

/// What an export will hold, worked out before anything is simulated.
struct Plan {
    scene: Arc<Scene>,
    frames: Frames,
    exposures: Vec<Exposure>,
    /// Width and height, in pixels.
    size: [u32; 2],
}

impl Plan {
    fn new(scene: Arc<Scene>) -> Result<Self> {
        let settings = &scene.export;
        settings.validate().map_err(|fault| ExportError::Refused(fault.within("export").to_string()))?;
        let (frames, size @ [width, height]) = (scene.exported_frames(), settings.size(&scene.canvas));
        check_output_frames(&scene, &frames)?;
        if settings.looped && frames.has_gaps() {
            return Err(ExportError::Refused(format!("a loop needs one unbroken range of frames, not {frames}")));
        }
        if width.max(height) > MAX_SIDE {
            return Err(ExportError::Refused(format!(
                "the picture would be {width} x {height} pixels; the limit is {MAX_SIDE} a side, so lower the scale or crop it"
            )));
        }
        Ok(Self { exposures: exposure::sheet(&scene, &frames), scene, frames, size })
    }
}

fn check_output_frames(scene: &Scene, frames: &Frames) -> Result<()> {
    match (frames.last(), scene.last_frame(Clock::Output)) {
        _ if scene.notes.retime.is_none() => check_frames(scene, frames),
        (last, end) if last > end => Err(ExportError::Refused(format!(
            "frame {last} is past the end of the retimed shot; choose frames from 1 to {end}, or move the last key of notes.retime"
        ))),
        _ => Ok(()),
    }
}

fn check_frames(scene: &Scene, frames: &Frames) -> Result<()> {
    let (last, end) = (frames.last(), scene.canvas.frames);
    if last <= end {
        return Ok(());
    }
    let cause =
        format!("frame {last} is past the end of the shot; choose frames from 1 to {end}, or raise canvas.frames");
    Err(ExportError::Refused(cause))
}

/// Refuses what `run` would refuse in the scene's own settings, without simulating or writing.
pub fn check(scene: &Arc<Scene>) -> Result<()> {
    let plan = Plan::new(scene.clone())?;
    scene.export.output.iter().try_for_each(|output| Output::new(output, &plan.frames).map(drop))
}

/// Simulates, draws and writes the shot. It blocks, so the app calls it from a thread of its own.
pub fn run(job: &Job, watcher: Watcher) -> Result<Report> {
    let plan = Plan::new(job.scene.clone())?;
    let output = Output::new(job.output, &plan.frames)?;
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

fn stream<W: Writer>(job: &Job, plan: &Plan, output: &Output, watcher: Watcher) -> Result<Report> {
    let (scene, passes) = (&*plan.scene, &plan.scene.export.passes);
    let mut report = Report::default();
    let footage = exported_footage(job, &mut report);
    let mut writers = passes.iter().map(|&pass| W::open(plan, output.of_pass(pass))).collect::<Result<Vec<_>>>()?;
    let (journal, due) = Journal::open(job, plan, output);
    let window = |exposure: &&Exposure| look::window_at(scene, exposure.drawn);
    let furthest = due.iter().map(|exposure| *window(exposure).end()).max().unwrap_or(1);
    let meter = pipeline::Meter::new(watcher, scene, &Frames::between(1, furthest), due.len());
    let mut playback = Playback::new(&plan.scene, scene.export.looped.then_some(&plan.frames), &meter)?;
    playback.expect(due.iter().map(window));
    let mut touching = Vec::new();
    pipeline::run(
        due.into_iter().map(|exposure| Ok((exposure, playback.records(window(&exposure))?))),
        plan.size[0] as usize * plan.size[1] as usize * 4 * passes.len(),
        |(exposure, records)| {
            let drawing = look::draw_at(scene, job.pictures, exposure.drawn, &records);
            let plate = footage
                .as_ref()
                .map(|(reference, footage)| Plate::exported(scene, reference, footage, exposure.frames[0]))
                .transpose()?;
            let cel = |pass| Cel::new(scene, &drawing, plate.as_ref(), pass, exposure.frames[0]);
            let touches = scene.export.clear_border && border::is_touched(&drawing, &cel(ExportPass::Picture).view);
            Ok((exposure, touches, passes.iter().map(|&pass| W::encode(plan, &cel(pass))).collect::<Result<Vec<_>>>()?))
        },
        |(exposure, touches, encoded)| {
            touching.extend(exposure.frames.iter().filter(|_| touches));
            writers.iter_mut().zip(encoded).try_for_each(|(writer, encoded)| writer.write(exposure, encoded))?;
            journal.note_done(exposure);
            meter.step()
        },
    )?;
    writers.into_iter().try_for_each(|writer| writer.finish(&mut report))?;
    journal.close(&mut report);
    disk::remove_abandoned_drafts(&report.files);
    report.notices.extend(playback.notices());
    report.notices.dedup();
    report.notices.extend(border::warning(touching));
    (watcher.progress)(1.0);
    Ok(report)
}

fn exported_footage<'a>(job: &'a Job, report: &mut Report) -> Option<(&'a Reference, Footage)> {
    let has_picture = job.scene.export.passes.contains(&ExportPass::Picture);
    let is_needed = |reference: &&Reference| reference.exported && has_picture || job.scene.has_liquid_behind();
    let reference = job.scene.reference.as_ref().filter(is_needed)?;
    let found = Footage::find(reference, job.folder).map_err(|missing| report.notices.push(missing.to_string()));
    Some((reference, found.ok()?))
}
