//! A file that takes its name only once it is whole.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::{Result, unwritable};

/// A hidden file beside its destination, which is removed unless it is published.
pub struct Draft {
    hidden: TempPath,
    destination: PathBuf,
}

impl Draft {
    /// Makes any missing folders too.
    pub fn create(destination: &Path) -> Result<(Self, File)> {
        let absolute = std::path::absolute(destination).map_err(unwritable(destination))?;
        if absolute.is_dir() {
            return Err(unwritable(destination)("a folder has that name"));
        }
        let folder = absolute.parent().unwrap_or(&absolute);
        fs::create_dir_all(folder).map_err(unwritable(destination))?;
        // Opened by hand, since tempfile's own files are readable by their owner alone.
        let made = tempfile::Builder::new().prefix(".plash-").make_in(folder, |hidden| File::create_new(hidden));
        let (file, hidden) = made.map(NamedTempFile::into_parts).map_err(unwritable(destination))?;
        Ok((Self { hidden, destination: destination.into() }, file))
    }

    pub fn holding(destination: &Path, bytes: &[u8]) -> Result<Self> {
        let (draft, mut file) = Self::create(destination)?;
        file.write_all(bytes).map_err(unwritable(destination))?;
        Ok(draft)
    }

    /// Where it is being written: an absolute path.
    pub fn hidden(&self) -> &Path {
        &self.hidden
    }

    pub fn destination(&self) -> &Path {
        &self.destination
    }

    pub fn publish(self) -> Result<PathBuf> {
        self.hidden.persist(&self.destination).map_err(|failure| unwritable(&self.destination)(failure.error))?;
        Ok(self.destination)
    }
}
