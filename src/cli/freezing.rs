//! `plash freeze` and `plash unfreeze`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::{Outcome, terminal};
use crate::export::{ExportError, Report, memory};
use crate::scene::{Frame, Scene};
use crate::take::frozen;

#[derive(Args)]
pub struct FreezeFlags {
    /// A scene file. It is rewritten to name its frozen take
    scene: PathBuf,
    /// The last frame of the take to freeze [default: the last of the shot]
    #[arg(long, value_name = "FRAME", allow_negative_numbers = true)]
    through: Option<Frame>,
}

pub fn freeze(FreezeFlags { scene: file, through }: FreezeFlags) -> Outcome {
    let mut scene = Scene::load(&file)?;
    memory::check(&scene, 0)?;
    let (loaded, through) = (scene.clone(), through.unwrap_or(scene.canvas.frames));
    let refused = |cause: &dyn std::error::Error| ExportError::Refused(cause.to_string());
    terminal::watch(|watcher| {
        let frozen = frozen::freeze(&scene, through, &file, watcher.progress, watcher.cancelled);
        let store = scene.frozen.insert(frozen.map_err(|error| refused(&error))?).file.clone();
        if Scene::load(&file).map_err(|error| refused(&error))? != loaded {
            return Err(ExportError::Refused(format!("{} changed meanwhile, and is left as it is", file.display())));
        }
        scene.with_frozen_take_beside(&file).and_then(|scene| scene.save(&file)).map_err(|error| refused(&error))?;
        Ok(Report::of(vec![store, file.clone()], Vec::new()))
    })
}

pub fn unfreeze(file: &Path) -> Outcome {
    let mut scene = Scene::load(file)?;
    let frozen = scene.frozen.take().ok_or_else(|| format!("{} is not frozen", file.display()))?;
    scene.save(file)?;
    terminal::say(format_args!("{} is no longer frozen; {} is left as it is", file.display(), frozen.file.display()));
    Ok(())
}
