//! A file that takes its name only once it is whole.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::{Result, unwritable};
use crate::disk;

/// A hidden file beside its destination, which is removed unless it is published.
pub struct Draft {
    hidden: TempPath,
    destination: PathBuf,
}

impl Draft {
    /// Makes any missing folders too.
    pub fn create(destination: &Path) -> Result<(Self, File)> {
        destination.parent().map_or(Ok(()), fs::create_dir_all).map_err(unwritable(destination))?;
        let (file, hidden) = disk::open_draft(destination).map_err(unwritable(destination))?;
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
