//! A file is written under a hidden name beside its own, and renamed once it is whole.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

/// The random letters that end a draft's name.
const TAIL: usize = 6;

/// How the names of `file`'s drafts begin. Its own name might leave no room for more.
fn prefix(file: &Path) -> String {
    format!(".plash-{:08x}-", crc32fast::hash(file.file_name().unwrap_or_default().as_encoded_bytes()))
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

/// A hidden file beside `file`, and its absolute path, which removes it unless it is persisted.
pub fn open_draft(file: &Path) -> io::Result<(File, TempPath)> {
    if file.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(io::Error::other("a folder or a device has that name"));
    }
    // Opened by hand, since tempfile's own files are readable by their owner alone.
    tempfile::Builder::new()
        .prefix(&prefix(file))
        .rand_bytes(TAIL)
        .make_in(std::path::absolute(folder_of(file))?, |hidden| File::create_new(hidden))
        .map(NamedTempFile::into_parts)
}

/// Leaves `file` whole, old or new, whatever becomes of the process or the machine.
pub fn write_atomically(file: &Path, bytes: &[u8]) -> io::Result<()> {
    // Through a link, replace what it points to.
    let file = file.canonicalize().unwrap_or_else(|_| file.into());
    let (mut draft, hidden) = open_draft(&file)?;
    if let Ok(old) = file.metadata() {
        // A rename asks only the folder's leave.
        if old.permissions().readonly() {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        draft.set_permissions(old.permissions())?;
    }
    draft.write_all(bytes)?;
    draft.sync_all()?;
    drop(draft);
    hidden.persist(&file)?;
    remove_abandoned_drafts(&[file]);
    Ok(())
}

/// Clears away what a killed process left of files that have since been written.
pub fn remove_abandoned_drafts(written: &[PathBuf]) {
    let mut folders = HashMap::<&Path, HashSet<String>>::new();
    written.iter().for_each(|file| _ = folders.entry(folder_of(file)).or_default().insert(prefix(file)));
    for (folder, prefixes) in folders {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let name = entry.file_name();
            let start = name.to_str().and_then(|name| name.get(..name.len().checked_sub(TAIL)?));
            if start.is_some_and(|start| prefixes.contains(start)) {
                _ = fs::remove_file(entry.path());
            }
        }
    }
}
