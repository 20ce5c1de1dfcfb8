//! The open scene: its history, its file, and the background tasks that will edit it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::autosave::{Backup, Origin};
use super::tasks::Tasks;
use crate::disk;
use crate::edit::history::History;
use crate::format::{FileError, MAX_MEGABYTES};
use crate::geom::random::hash_bytes;
use crate::scene::Scene;

pub const EXTENSION: &str = "plash";

pub struct Document {
    /// Tells it from every other document of this run, even one of the same file.
    pub serial: u64,
    pub history: History,
    pub origin: Origin,
    /// They are cancelled when the document is dropped, so none can edit another.
    pub tasks: Tasks,
    /// None for work that was recovered.
    saved: Option<Arc<Scene>>,
    /// Until autosave takes it over.
    pub(super) recovered_from: Option<Backup>,
    /// The label of the last proposal.
    proposing: String,
    /// From Esc until the pen lifts.
    pub is_gesture_cancelled: bool,
}

impl Document {
    fn new(scene: Scene, origin: Origin) -> Self {
        static OPENED: AtomicU64 = AtomicU64::new(0);
        let history = History::new(scene.with_absolute_links(&folder_of(origin.file.as_deref())));
        Self {
            serial: OPENED.fetch_add(1, Ordering::Relaxed),
            saved: Some(history.settled().clone()),
            history,
            origin,
            tasks: Tasks::default(),
            recovered_from: None,
            proposing: String::new(),
            is_gesture_cancelled: false,
        }
    }

    pub fn empty() -> Self {
        Self::new(Scene::blank(), Origin::untitled())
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

    /// Says whether a proposal may be made. One under a new label starts a new undo step.
    pub(super) fn begin_proposal(&mut self, label: &str) -> bool {
        if self.proposing != label {
            self.history.commit();
            self.proposing = label.into();
        }
        !self.is_gesture_cancelled
    }

    pub(super) fn cancel_gesture(&mut self) {
        self.history.withdraw();
        self.is_gesture_cancelled = true;
    }

    pub(super) fn end_gesture(&mut self) {
        self.history.commit();
        self.is_gesture_cancelled = false;
    }

    pub(super) fn save_as(&mut self, file: &Path) -> Result<(), FileError> {
        self.history.commit();
        let (scene, file) = (self.history.whole(), absolute(file));
        let written =
            Scene::clone(scene).with_relative_links(&folder_of(Some(&file))).with_frozen_take_beside(&file)?;
        written.save(&file)?;
        let digest = Some(hash_bytes(written.to_json().as_bytes()));
        if let Some(mut frozen) = written.frozen {
            frozen.anchor(&file);
            self.history.relink(&frozen);
        }
        self.saved = Some(self.history.whole().clone());
        self.origin = Origin { name: stem(&file), file: Some(file), digest };
        Ok(())
    }

    pub fn is_unsaved(&self) -> bool {
        let settled = self.history.whole();
        self.saved.as_ref().is_none_or(|saved| !Arc::ptr_eq(saved, settled) && saved != settled)
    }

    /// Whether saving would replace something that another program or another window wrote.
    pub fn has_changed_on_disk(&self) -> bool {
        self.origin.file.as_deref().is_some_and(|file| file.exists() && digest(file) != self.origin.digest)
    }

    /// Its name, marked while there is unsaved work.
    pub fn title(&self) -> String {
        format!("{}{}", self.origin.name, if self.is_unsaved() { " •" } else { "" })
    }

    /// The scene file's folder, or until there is one, the working folder.
    pub fn folder(&self) -> PathBuf {
        folder_of(self.origin.file.as_deref())
    }

    /// Where an export goes.
    pub fn output(&self) -> PathBuf {
        let scene = if self.history.levels().is_empty() { self.history.proposed() } else { self.history.whole() };
        scene.export.path(&self.folder(), &self.origin.name)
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
