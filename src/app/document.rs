//! The open scene, its history and its file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::autosave::Backup;
use crate::disk;
use crate::format::{FileError, MAX_MEGABYTES};
use crate::geom::random::hash_bytes;
use crate::scene::Scene;
use crate::scene::history::History;

pub const EXTENSION: &str = "plash";

pub struct Document {
    pub history: History,
    /// A preset or a new scene has a name but no file.
    pub name: String,
    pub file: Option<PathBuf>,
    /// A hash of the file as it was read or last written.
    digest: Option<u64>,
    /// None for work that was recovered.
    saved: Option<Arc<Scene>>,
    /// Until autosave takes it over.
    pub recovered_from: Option<Backup>,
}

/// What a backup remembers of its document, beside the scene.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub name: String,
    pub file: Option<PathBuf>,
    digest: Option<u64>,
}

impl Origin {
    pub fn untitled() -> Self {
        Self { name: "untitled".into(), file: None, digest: None }
    }
}

impl Document {
    fn new(scene: Scene, Origin { name, file, digest }: Origin) -> Self {
        let history = History::new(scene.with_absolute_links(&folder_of(file.as_deref())));
        Self { saved: Some(history.settled().clone()), history, name, file, digest, recovered_from: None }
    }

    pub fn empty() -> Self {
        Self::new(Scene::default(), Origin::untitled())
    }

    pub fn sprite(side: u32) -> Self {
        Self::new(Scene::sprite(side), Origin { name: "sprite".into(), ..Origin::untitled() })
    }

    pub fn open(file_or_preset: &Path) -> Result<Self, FileError> {
        let file = file_or_preset.is_file().then(|| absolute(file_or_preset));
        // Hashed first, so that a change made while it is being read counts as one.
        let origin = Origin { name: stem(file_or_preset), digest: file.as_deref().and_then(digest), file };
        Ok(Self::new(Scene::open(file_or_preset)?, origin))
    }

    pub fn recovered(scene: Scene, backup: Backup) -> Self {
        let document = Self::new(scene, backup.origin.clone());
        Self { saved: None, recovered_from: Some(backup), ..document }
    }

    pub fn origin(&self) -> Origin {
        Origin { name: self.name.clone(), file: self.file.clone(), digest: self.digest }
    }

    pub fn save_as(&mut self, file: &Path) -> Result<(), FileError> {
        let (scene, file) = (self.history.settled(), absolute(file));
        let written =
            Scene::clone(scene).with_relative_links(&folder_of(Some(&file))).with_frozen_take_beside(&file)?;
        written.save(&file)?;
        self.digest = Some(hash_bytes(written.to_json().as_bytes()));
        if let Some(mut frozen) = written.frozen {
            frozen.anchor(&file);
            self.history.relink(&frozen);
        }
        (self.saved, self.name, self.file) = (Some(self.history.settled().clone()), stem(&file), Some(file));
        Ok(())
    }

    pub fn is_unsaved(&self) -> bool {
        Some(self.history.settled()) != self.saved.as_ref()
    }

    /// Whether saving would replace something that another program or another window wrote.
    pub fn has_changed_on_disk(&self) -> bool {
        self.file.as_deref().is_some_and(|file| file.exists() && digest(file) != self.digest)
    }

    /// Its name, marked while there is unsaved work.
    pub fn title(&self) -> String {
        format!("{}{}", self.name, if self.is_unsaved() { " •" } else { "" })
    }

    /// The scene file's folder, or until there is one, the working folder.
    pub fn folder(&self) -> PathBuf {
        folder_of(self.file.as_deref())
    }
}

fn digest(file: &Path) -> Option<u64> {
    disk::read(file, MAX_MEGABYTES).ok().map(|bytes| hash_bytes(&bytes))
}

/// With the folder's links and `..` resolved, so that a relative path from it leads where it seems to.
fn absolute(file: &Path) -> PathBuf {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.into());
    let folder = file.parent().and_then(|folder| folder.canonicalize().ok());
    folder.zip(file.file_name()).map_or(file.clone(), |(folder, name)| folder.join(name))
}

fn folder_of(file: Option<&Path>) -> PathBuf {
    file.and_then(Path::parent).map_or_else(|| std::env::current_dir().unwrap_or_default(), PathBuf::from)
}

pub fn stem(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into()
}

pub fn file_name(file: &Path) -> String {
    file.file_name().unwrap_or(file.as_os_str()).to_string_lossy().into()
}
