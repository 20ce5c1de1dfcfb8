//! Whole files: read within a limit, and written so that none is ever seen half done.
//!
//! Every file is written the same way. A [`Claim`] keeps other writers off its name, and hands out a [`Draft`], which
//! takes that name once it is whole.

mod claim;
mod draft;
mod read;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use claim::Claim;
pub use draft::{Draft, Finished, check_writable};
pub use read::{check_size, decode, read, read_text, take_all};

/// A longer chain of symbolic links is taken for a loop, as Linux takes it.
const MAX_LINKS: usize = 40;

#[derive(Debug, thiserror::Error)]
#[error("{}: can't be written: {cause}", .file.display())]
pub struct WriteError {
    file: PathBuf,
    cause: io::Error,
}

impl WriteError {
    /// For `map_err`.
    pub fn at<E: Into<Box<dyn std::error::Error + Send + Sync>>>(file: &Path) -> impl Fn(E) -> Self {
        |cause| Self { file: file.into(), cause: io::Error::other(cause) }
    }
}

/// For callers that name the file themselves.
impl From<WriteError> for io::Error {
    fn from(error: WriteError) -> Self {
        error.cause
    }
}

/// Leaves `file` whole, old or new, whatever becomes of the process or the machine.
pub fn write_atomically(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let claim = Claim::new([file])?;
    let mut draft = claim.draft(file)?;
    draft.write_all(bytes)?;
    draft.finish()?.publish()?;
    Ok(())
}

/// The file that a symbolic link leads to, which need not exist yet. Any other path is returned as it is.
pub fn follow_links(file: &Path) -> PathBuf {
    let mut file = file.to_path_buf();
    for _ in 0..MAX_LINKS {
        let Ok(target) = file.read_link() else { break };
        file = file.parent().unwrap_or(Path::new("")).join(target);
    }
    file
}

/// A file's length and the time when it was last changed.
pub type Stamp = (u64, SystemTime);

/// Tells one version of a file from the next, without reading it.
pub fn stamp(file: &Path) -> Option<Stamp> {
    let found = file.metadata().ok()?;
    Some((found.len(), found.modified().ok()?))
}

/// In upper or lower case.
pub fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

/// `.` for a bare name.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests;
