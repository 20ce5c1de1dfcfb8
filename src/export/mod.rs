//! Drawings to files. Each format is a [`Writer`](writer::Writer) under `formats/`.

mod bleed;
pub mod cel;
mod cels;
mod dump;
mod effects;
mod exposure;
pub mod farm;
mod formats;
mod guard;
mod journal;
pub mod memory;
mod output;
mod pipeline;
mod plan;
mod playback;
mod writer;

use std::path::{Path, PathBuf};

use image::RgbaImage;

use crate::disk::WriteError;
use crate::render::effects::EffectError;
use crate::render::{AssetError, Renderer};
use crate::scene::Frame;
use cels::render_cels;
pub use dump::dump;
use exposure::Exposure;
pub use formats::{Format, png};
use output::Output;
use plan::Plan;

/// How a caller follows an export, and stops it. Both are called from any thread.
#[derive(Clone, Copy)]
pub struct Watcher<'a> {
    /// Told the fraction of the work that is done, from 0 to 1.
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
    #[error(transparent)]
    Unwritable(#[from] WriteError),
    #[error(transparent)]
    Missing(#[from] AssetError),
    #[error(transparent)]
    Take(#[from] crate::take::TakeError),
    #[error(transparent)]
    Loop(#[from] crate::take::cycle::LoopTooLarge),
}

impl From<EffectError> for ExportError {
    fn from(error: EffectError) -> Self {
        match error {
            EffectError::Cancelled => Self::Cancelled,
            EffectError::Failed { .. } | EffectError::TooMany => Self::Refused(error.to_string()),
        }
    }
}

type Result<T> = std::result::Result<T, ExportError>;

/// Refuses what `run` would refuse in the scene's own settings, without simulating or writing. Returns the notices
/// that can be known so early.
pub fn check(renderer: &Renderer) -> Result<Vec<String>> {
    let plan = Plan::new(renderer)?;
    plan.scene.export.output.iter().try_for_each(|output| Output::new(output, &plan.frames)?.format.check(&plan))?;
    Ok(plan.notices())
}

/// Simulates, draws and writes the shot, to the settings in its `export`. It blocks until that is done.
pub fn run(renderer: &Renderer, output: &Path, watcher: Watcher) -> Result<Report> {
    let plan = Plan::new(renderer)?;
    let output = Output::new(output, &plan.frames)?;
    output.format.check(&plan)?;
    memory::check(plan.scene, plan.picture_bytes())?;
    output.format.export(plan, &output, watcher)
}

/// Draws the first pass of the shot, and writes nothing. `each` is handed a picture and the frames that show it.
pub fn pictures(
    renderer: &Renderer,
    watcher: Watcher,
    mut each: impl FnMut(&[Frame], RgbaImage) + Send,
) -> Result<Vec<String>> {
    let plan = Plan::new(renderer)?;
    memory::check(plan.scene, plan.picture_bytes())?;
    let write = |exposure: &Exposure, mut passes: Vec<RgbaImage>| {
        each(&exposure.frames, passes.swap_remove(0));
        Ok(())
    };
    render_cels(&plan, plan.exposures.iter().collect(), watcher, |cel| Ok(cel.pixels()), write)
}
