//! What an export must not replace: files that the scene reads, saved work, and files that nobody asked it to.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use super::{ExportError, Result};
use crate::assets::{self, reference::Footage};
use crate::disk::{self, Claim, Draft, Finished, WriteError};
use crate::scene::style::Style;
use crate::scene::{Scene, frozen};

/// The files that are Plash's own documents, whatever scene they belong to.
const SAVED_WORK: [(&str, &str); 3] =
    [("plash", "a scene"), (frozen::EXTENSION, "a frozen take"), (Style::EXTENSION, "a style")];
/// Enough of a file's start to tell which program wrote it.
const HEAD_BYTES: u64 = 512;

/// Every file of an export is started through this.
pub struct Guard {
    pub inputs: Inputs,
    claim: Claim,
}

impl Guard {
    /// Makes any missing folders too.
    pub fn new(inputs: Inputs, files: &[PathBuf]) -> Result<Self> {
        files.iter().try_for_each(|file| inputs.protect(file))?;
        for in_one_folder in files.chunk_by(|one, other| one.parent() == other.parent()) {
            let file = &in_one_folder[0];
            fs::create_dir_all(disk::folder_of(file)).map_err(WriteError::at(file))?;
        }
        Ok(Self { inputs, claim: Claim::new(files)? })
    }

    pub fn draft(&self, file: &Path) -> Result<Draft> {
        Ok(self.claim.draft(file)?)
    }

    /// A file that couldn't be claimed at the start, since it wasn't known then. It goes with the file `claimed`.
    pub fn extra(&self, claimed: &Path, file: &Path, bytes: &[u8]) -> Result<Finished> {
        self.inputs.protect(file)?;
        Ok(filled(self.claim.draft_with(claimed, file)?, file, bytes)?.finish()?)
    }

    pub fn draft_of(&self, file: &Path, bytes: &[u8]) -> Result<Draft> {
        filled(self.draft(file)?, file, bytes)
    }
}

fn filled(mut draft: Draft, file: &Path, bytes: &[u8]) -> Result<Draft> {
    draft.write_all(bytes).map_err(WriteError::at(file))?;
    Ok(draft)
}

/// The files that a scene reads, by their canonical paths, each with what it is to the scene.
pub struct Inputs(HashMap<PathBuf, &'static str>);

impl Inputs {
    pub fn of(scene: &Scene, folder: &Path) -> Self {
        let files = files_read(scene, folder).into_iter();
        Self(files.filter_map(|(file, role)| Some((file.canonicalize().ok()?, role))).collect())
    }

    pub fn contains(&self, file: &Path) -> bool {
        file.canonicalize().is_ok_and(|file| self.0.contains_key(&file))
    }

    /// Refuses a file that the scene reads, or that is saved work, under any of its names.
    pub fn protect(&self, file: &Path) -> Result<()> {
        let Ok(real) = file.canonicalize() else { return Ok(()) };
        let by_extension = || SAVED_WORK.into_iter().find(|(extension, _)| disk::has_extension(&real, &[extension]));
        // A scene may be named `shot.json`, as an atlas and a job template are.
        let reads_as_scene = || json(&real)["format"].is_u64() || Scene::load(&real).is_ok();
        let is_scene = || real.is_file() && disk::has_extension(&real, &["json"]) && reads_as_scene();
        let role = self.0.get(&real).copied().or_else(|| Some(by_extension()?.1));
        match role.or_else(|| is_scene().then_some("the scene itself, or another scene")) {
            Some(role) => Err(ExportError::Refused(format!("{} is {role}; write under another name", file.display()))),
            None => Ok(()),
        }
    }
}

/// Whether or not they are drawn, and whether or not they are there.
pub fn files_read(scene: &Scene, folder: &Path) -> Vec<(PathBuf, &'static str)> {
    let scenes = || [scene].into_iter().chain(scene.effects.values().map(|effect| &**effect));
    let footage =
        scenes().flat_map(|scene| &scene.reference).filter_map(|reference| Footage::find(reference, folder).ok());
    let reference = footage.flat_map(Footage::into_files).map(|file| (file, "part of the scene's reference"));
    let store = scenes().flat_map(|scene| &scene.frozen).map(|frozen| (frozen.file.clone(), "the scene's frozen take"));
    let pictures = assets::picture_files(scene).map(|file| (folder.join(file), "a picture that the scene reads"));
    pictures.chain(reference).chain(store).collect()
}

/// Refuses to replace `file` unless `is_own` says that Plash wrote it, or there is nothing in it to lose.
pub fn protect_unless(is_own: impl Fn(&Path) -> bool, file: &Path) -> Result<()> {
    if !file.metadata().is_ok_and(|found| found.is_file() && found.len() > 0) || is_own(file) {
        return Ok(());
    }
    Err(ExportError::Refused(format!(
        "{} would be replaced, and Plash didn't write it; move it away, or write under another name",
        file.display()
    )))
}

/// The start of a file, or nothing if it can't be read.
pub fn head(file: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    if file.is_file() {
        _ = File::open(file).and_then(|opened| opened.take(HEAD_BYTES).read_to_end(&mut bytes));
    }
    bytes
}

/// A whole JSON file, or `null` if it is not one.
pub fn json(file: &Path) -> serde_json::Value {
    serde_json::from_str(&text(file)).unwrap_or_default()
}

/// A whole text file, or nothing if it is not one.
pub fn text(file: &Path) -> String {
    const MAX_MEGABYTES: u64 = 64;
    file.is_file().then(|| disk::read_text(file, MAX_MEGABYTES).ok()).flatten().unwrap_or_default()
}
