//! The open scene, its history and its file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::scene::Scene;
use crate::scene::file::FileError;
use crate::scene::history::History;

pub const EXTENSION: &str = "plash";

pub struct Document {
    pub history: History,
    /// A preset or a new scene has a name but no file.
    pub name: String,
    pub file: Option<PathBuf>,
    saved: Arc<Scene>,
}

impl Document {
    fn new(scene: Scene, path: &Path, file: Option<PathBuf>) -> Self {
        let history = History::new(scene.with_absolute_links(&folder_of(file.as_deref())));
        Self { saved: history.settled().clone(), history, name: stem(path), file }
    }

    pub fn empty() -> Self {
        Self::new(Scene::default(), Path::new("untitled"), None)
    }

    pub fn open(file_or_preset: &Path) -> Result<Self, FileError> {
        let file = file_or_preset.is_file().then(|| absolute(file_or_preset));
        Ok(Self::new(Scene::open(file_or_preset)?, file_or_preset, file))
    }

    pub fn save_as(&mut self, file: &Path) -> Result<(), FileError> {
        let (scene, file) = (self.history.settled(), absolute(file));
        Scene::clone(scene).with_relative_links(&folder_of(Some(&file))).save(&file)?;
        (self.saved, self.name, self.file) = (scene.clone(), stem(&file), Some(file));
        Ok(())
    }

    pub fn is_unsaved(&self) -> bool {
        *self.history.settled() != self.saved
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

pub fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}
