//! Whole files: read within a limit, and written so that none is ever seen half done.

mod draft;
mod read;

use std::path::Path;

pub use draft::{open_draft, remove_abandoned_drafts, write_atomically};
pub use read::{check_size, decode, read, read_text, take_all};

/// In either case.
pub fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}
