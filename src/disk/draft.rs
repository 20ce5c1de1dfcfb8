//! A file is written under a hidden name beside its own, and renamed once it is whole.

use std::fs::{File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::{WriteError, folder_of, follow_links};

/// How many random letters end a hidden file's name.
pub(super) const RANDOM_LETTERS: usize = 6;

/// The system's own codes for "this disk doesn't do that" that `ErrorKind` has no name for: `ERROR_INVALID_FUNCTION`
/// and `ERROR_NOT_SUPPORTED` on Windows, `ENOTTY` elsewhere, and `ENOTSUP` on macOS.
const UNSUPPORTED_CODES: &[i32] = match (cfg!(windows), cfg!(target_os = "macos")) {
    (true, _) => &[1, 50],
    (_, true) => &[25, 45],
    _ => &[25],
};

/// A file that is being written. It is removed if it is dropped.
pub struct Draft {
    file: File,
    hidden: TempPath,
    destination: PathBuf,
}

/// A draft that is whole and closed. It is removed if it is dropped before it is published.
pub struct Finished {
    hidden: TempPath,
    destination: PathBuf,
}

impl Draft {
    /// Its hidden name is made from `claimed`, so that the next claim on that file clears it away after a crash.
    pub(super) fn new(destination: &Path, claimed: &Path) -> Result<Self, WriteError> {
        let (old_permissions, target) = (check_writable(destination)?, follow_links(destination));
        let created = create_hidden(folder_of(&target), &prefix(&follow_links(claimed)));
        let (file, hidden) = created.map_err(WriteError::at(destination))?;
        if let Some(permissions) = old_permissions {
            // Network shares and FAT disks may refuse this. They decide the permissions themselves.
            _ = file.set_permissions(permissions);
        }
        Ok(Self { file, hidden, destination: destination.into() })
    }

    /// The open file, for reading back and seeking.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// Where it is being written: an absolute path, to hand to another program.
    pub fn hidden_path(&self) -> &Path {
        &self.hidden
    }

    /// Flushes it to the disk, and closes it.
    pub fn finish(self) -> Result<Finished, WriteError> {
        match self.file.sync_all() {
            Err(error) if !is_unsupported(&error) => Err(WriteError::at(&self.destination)(error)),
            _ => Ok(self.finish_unflushed()),
        }
    }

    /// For the frames of a sequence, which can be made again. Flushing one can take longer than drawing it.
    pub fn finish_unflushed(self) -> Finished {
        Finished { hidden: self.hidden, destination: self.destination }
    }
}

impl Finished {
    /// Gives it its name, which is returned.
    pub fn publish(self) -> Result<PathBuf, WriteError> {
        let Self { hidden, destination } = self;
        // The old file may have been made read-only while this one was written.
        check_writable(&destination)?;
        hidden.persist(follow_links(&destination)).map_err(|failure| WriteError::at(&destination)(failure.error))?;
        Ok(destination)
    }

    /// For a file whose name depends on what it holds. `destination` is in the same folder.
    pub fn publish_as(self, destination: PathBuf) -> Result<PathBuf, WriteError> {
        Self { destination, ..self }.publish()
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Refuses a name that no draft may take. Returns the permissions of the file that has it now, if one does.
///
/// The system would not refuse: renaming onto a read-only file needs only permission to write to its folder.
pub fn check_writable(file: &Path) -> Result<Option<Permissions>, WriteError> {
    let refusal = match file.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Err(error) => error.to_string(),
        Ok(old) if !old.is_file() => "a folder or a device has that name".into(),
        Ok(old) if old.permissions().readonly() => "it is read-only".into(),
        Ok(old) => return Ok(Some(old.permissions())),
    };
    Err(WriteError::at(file)(refusal))
}

/// Whether a failure to flush means only that the disk can't be asked to, as with an SMB share on macOS. Any other
/// failure means that bytes were lost.
pub(super) fn is_unsupported(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput | ErrorKind::PermissionDenied)
        || error.raw_os_error().is_some_and(|code| UNSUPPORTED_CODES.contains(&code))
}

/// How the names of `file`'s drafts begin. It is a hash, since the name itself may be as long as a name can be.
pub(super) fn prefix(file: &Path) -> String {
    format!(".plash-{:08x}-", crc32fast::hash(file.file_name().unwrap_or_default().as_encoded_bytes()))
}

/// A new file with a random name, and its absolute path, which removes it when dropped.
pub(super) fn create_hidden(folder: &Path, prefix: &str) -> io::Result<(File, TempPath)> {
    // Opened by hand, since tempfile's own files are readable by their owner alone.
    tempfile::Builder::new()
        .prefix(prefix)
        .rand_bytes(RANDOM_LETTERS)
        .make_in(std::path::absolute(folder)?, |hidden| File::create_new(hidden))
        .map(NamedTempFile::into_parts)
}
