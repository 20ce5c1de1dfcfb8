//! One scene's unsaved work, in a folder of its own.

use std::error::Error;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::disk;
use crate::scene::Scene;

const SCENE: &str = "unsaved.plash";
const ORIGIN: &str = "origin.json";
const LOCK: &str = "lock";

/// Where a document came from. A backup keeps it beside the scene.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// A preset or a new scene has a name but no file.
    pub name: String,
    pub file: Option<PathBuf>,
    /// A hash of the file as it was read or last written.
    pub digest: Option<u64>,
}

impl Origin {
    pub fn untitled() -> Self {
        Self { name: "untitled".into(), file: None, digest: None }
    }
}

/// Its lock is held for as long as it is in use. The system lets go of a lock however a process ends, so a backup that
/// can be locked has been abandoned.
pub struct Backup {
    folder: PathBuf,
    lock: File,
    pub origin: Origin,
}

impl Backup {
    pub fn create(backups: &Path, origin: Origin) -> Result<Self, Box<dyn Error>> {
        fs::create_dir_all(backups)?;
        let folder = tempfile::Builder::new().prefix("scene-").tempdir_in(backups)?;
        let lock = lock(folder.path())?;
        disk::write_atomically(&folder.path().join(ORIGIN), &serde_json::to_vec_pretty(&origin)?)?;
        Ok(Self { folder: folder.keep(), lock, origin })
    }

    /// Those that no running Plash is using, the newest first.
    pub fn abandoned(backups: &Path) -> Vec<Self> {
        let folders = backups.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let take = |folder: PathBuf| {
            let lock = lock(&folder).ok()?;
            // The work matters more than where it came from.
            let origin = fs::read(folder.join(ORIGIN)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
            Some(Self { folder, lock, origin: origin.unwrap_or_else(Origin::untitled) })
        };
        let mut found: Vec<Self> = folders.filter(|folder| folder.join(SCENE).is_file()).filter_map(take).collect();
        found.sort_by_cached_key(Self::age);
        found
    }

    pub fn age(&self) -> Duration {
        let written = self.folder.join(SCENE).metadata().and_then(|file| file.modified());
        written.ok().and_then(|time| time.elapsed().ok()).unwrap_or_default()
    }

    pub fn read(&self) -> Result<Scene, Box<dyn Error>> {
        Ok(Scene::load(&self.folder.join(SCENE))?)
    }

    pub fn write(&self, scene: &Scene) -> Result<(), Box<dyn Error>> {
        Ok(scene.save(&self.folder.join(SCENE))?)
    }

    pub fn discard(self) {
        // The scene goes while it is still locked, and the rest once nothing in the folder is open.
        _ = fs::remove_file(self.folder.join(SCENE));
        let folder = self.folder.clone();
        drop(self);
        _ = fs::remove_dir_all(folder);
    }
}

impl Drop for Backup {
    fn drop(&mut self) {
        // Closing it is not enough while a child process that is just starting has it open too.
        _ = self.lock.unlock();
    }
}

fn lock(folder: &Path) -> io::Result<File> {
    let file = File::options().create(true).write(true).truncate(false).open(folder.join(LOCK))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(io::ErrorKind::WouldBlock.into()),
        // On a disk that has no locks, it is better to offer work twice than never.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}
