//! Keeps two writers off one file, in one process or in several.
//!
//! A writer lists its files in a hidden marker beside them, and holds a lock on that. A lock on the name as a whole
//! would not do, since the tasks of a farm share a name but not their frames. The system releases a lock however a
//! process ends, so a marker that can be locked has been abandoned.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::draft::{self, Draft, RANDOM_LETTERS, check_writable, create_hidden};
use super::{WriteError, folder_of, follow_links};

const MARKER_PREFIX: &str = ".plash-writing-";
const FOLDER_LOCK: &str = ".plash-lock";
/// Between the names in a marker. No file's name holds it.
const SEPARATOR: &str = "/";

/// The sole right to write some files, until it is dropped.
pub struct Claim {
    /// One in each folder, with its lock.
    _markers: Vec<(TempPath, File)>,
}

/// A claimed file.
struct ClaimedFile {
    /// As the user named it, for errors.
    named: PathBuf,
    /// With its links followed.
    target: PathBuf,
}

impl Claim {
    /// Refuses at once if a file is read-only, if its folder can't be written to, or if another writer has it.
    /// Removes the drafts of these files that killed processes have left.
    pub fn new(files: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, WriteError> {
        let mut folders = BTreeMap::<PathBuf, Vec<ClaimedFile>>::new();
        for file in files {
            let entry = ClaimedFile { named: file.as_ref().into(), target: follow_links(file.as_ref()) };
            check_writable(&entry.named)?;
            folders.entry(folder_of(&entry.target).into()).or_default().push(entry);
        }
        let markers = folders.iter().map(|(folder, entries)| claim_in(folder, entries));
        Ok(Self { _markers: markers.collect::<Result<_, _>>()? })
    }

    /// Starts one of the claimed files.
    pub fn draft(&self, file: &Path) -> Result<Draft, WriteError> {
        Draft::new(file, file)
    }

    /// Starts a file that is only ever written together with a claimed one, such as a further sheet of an atlas.
    pub fn draft_with(&self, claimed: &Path, file: &Path) -> Result<Draft, WriteError> {
        Draft::new(file, claimed)
    }
}

fn claim_in(folder: &Path, entries: &[ClaimedFile]) -> Result<(TempPath, File), WriteError> {
    // In lower case, since many disks ignore case.
    let name = |entry: &ClaimedFile| entry.target.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let names: HashMap<String, &ClaimedFile> = entries.iter().map(|entry| (name(entry), entry)).collect();
    // Where the folder can't be locked, only claims made in the same instant can miss each other.
    let _folder_lock = FolderLock::wait_for(folder).ok();
    let hidden = hidden_files(folder);
    for (_, marker) in hidden.iter().filter(|(prefix, _)| prefix == MARKER_PREFIX) {
        if let Some(entry) = names_claimed(marker).split(SEPARATOR).find_map(|name| names.get(name)) {
            let cause = "another export or save is writing it; wait for that to end, or choose another name";
            return Err(WriteError::at(&entry.named)(cause));
        }
    }
    let own_prefixes: HashSet<String> = entries.iter().map(|entry| draft::prefix(&entry.target)).collect();
    for (_, abandoned) in hidden.iter().filter(|(prefix, _)| own_prefixes.contains(prefix)) {
        _ = fs::remove_file(abandoned);
    }
    let list = Vec::from_iter(names.into_keys()).join(SEPARATOR);
    write_marker(folder, &list).map_err(WriteError::at(&entries[0].named))
}

/// Each of Plash's hidden files in `folder`, after its name without the random letters.
fn hidden_files(folder: &Path) -> Vec<(String, PathBuf)> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let hidden = entries.filter_map(|entry| {
        let name = entry.file_name().into_string().ok().filter(|name| name.starts_with(".plash-"))?;
        Some((name.get(..name.len() - RANDOM_LETTERS)?.into(), entry.path()))
    });
    hidden.collect()
}

fn write_marker(folder: &Path, list: &str) -> io::Result<(TempPath, File)> {
    let (mut file, path) = create_hidden(folder, MARKER_PREFIX)?;
    file.write_all(list.as_bytes())?;
    // Shared, since on Windows nobody else could read it under an exclusive lock. Some disks have no locks at all.
    _ = file.try_lock_shared();
    Ok((path, file))
}

/// The list in a marker whose writer is alive. An abandoned marker is removed.
fn names_claimed(marker: &Path) -> String {
    // NFS gives an exclusive lock only on a file that is open for writing, which another user's may not be.
    let opened = File::options().read(true).write(true).open(marker).or_else(|_| File::open(marker));
    let Ok(file) = opened else { return String::new() };
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        return io::read_to_string(file).unwrap_or_default();
    }
    _ = fs::remove_file(marker);
    String::new()
}

/// Held for the moment between reading the other markers and locking one's own, so that one of two writers wins.
struct FolderLock {
    path: PathBuf,
    file: File,
}

impl FolderLock {
    fn wait_for(folder: &Path) -> io::Result<Self> {
        let path = folder.join(FOLDER_LOCK);
        loop {
            let file = File::options().create(true).write(true).truncate(false).open(&path)?;
            if let Err(error) = file.lock() {
                _ = fs::remove_file(&path);
                return Err(error);
            }
            // A file that the last holder has removed is no longer the folder's lock. See `drop`.
            if file.metadata()?.len() == 0 {
                return Ok(Self { path, file });
            }
            if path.metadata().is_ok_and(|found| found.len() > 0) {
                return Err(io::Error::other("some other file has the lock's name"));
            }
        }
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        // Those who already have the file open and are waiting learn from its length that it has been removed.
        if fs::remove_file(&self.path).is_ok() {
            _ = self.file.set_len(1);
        }
        // Closing is not enough while a child process that is just starting has the file open too.
        _ = self.file.unlock();
    }
}
