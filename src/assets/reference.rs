//! Finds the files of a reference picture or sequence.

use std::path::{Path, PathBuf};

use super::built_in;
use crate::scene::Frame;
use crate::scene::reference::Reference;

/// A reference's files, in playing order. They are read one at a time, with `picture::load`.
#[derive(Clone, Debug, PartialEq)]
pub struct Footage {
    /// At least one, each with its number.
    files: Vec<(u64, PathBuf)>,
}

#[derive(Debug, thiserror::Error)]
#[error("the reference {} is missing; put it back, or link the scene to its new place", .0.display())]
pub struct MissingReference(PathBuf);

impl Footage {
    /// `folder` is the scene file's, which a relative path starts from.
    pub fn find(reference: &Reference, folder: &Path) -> Result<Self, MissingReference> {
        let is_built_in = built_in::bytes(&reference.file).is_some();
        let file = if is_built_in { reference.file.clone() } else { folder.join(&reference.file) };
        let mut files = if reference.sequence { numbered_like(&file) } else { Vec::new() };
        if files.is_empty() && (is_built_in || file.is_file()) {
            files.push((0, file.clone()));
        }
        if files.is_empty() { Err(MissingReference(file)) } else { Ok(Self { files }) }
    }

    pub fn into_files(self) -> impl Iterator<Item = PathBuf> {
        self.files.into_iter().map(|(_, file)| file)
    }

    /// The file shown on `frame`. A gap in the numbers is a hold, and so is the time before and after the sequence.
    pub fn file(&self, reference: &Reference, frame: Frame) -> &Path {
        let played = (frame - 1 - reference.frame_offset).max(0) as u64;
        let wanted = self.files[0].0.saturating_add(played);
        &self.files[self.files.partition_point(|&(number, _)| number <= wanted) - 1].1
    }
}

/// Whether other files beside `file` are numbered like it, so that it is likely to be a frame of a sequence.
pub fn is_sequence(file: &Path) -> bool {
    numbered_like(file).len() > 1
}

fn numbered_like(file: &Path) -> Vec<(u64, PathBuf)> {
    let Some((name, _)) = split_number(file) else { return Vec::new() };
    let folder = file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let beside = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> = beside
        .chain(built_in::names().filter(|other| other.parent() == file.parent()))
        .filter_map(|other| split_number(&other).filter(|(like, _)| *like == name).map(|(_, number)| (number, other)))
        .collect();
    files.sort();
    files
}

/// The file's name with its last number taken out, and that number.
fn split_number(file: &Path) -> Option<([String; 3], u64)> {
    let stem = file.file_stem()?.to_str()?;
    let numbered = stem.trim_end_matches(|letter: char| !letter.is_ascii_digit());
    let before = numbered.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let name = [before.into(), stem[numbered.len()..].into(), file.extension()?.to_str()?.to_lowercase()];
    Some((name, numbered[before.len()..].parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sequence_plays_by_number_and_holds_over_gaps_and_past_its_ends() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["v2 run_10.png", "v2 run_8.png", "v2 run_11.PNG", "v3 run_9.png", "v2 run_9.txt"] {
            std::fs::write(folder.path().join(name), []).unwrap();
        }
        let reference = Reference { frame_offset: 1, ..Reference::new("v2 run_10.png".into(), true) };
        let footage = Footage::find(&reference, folder.path()).unwrap();
        let numbers: Vec<u64> = (1..=6).map(|frame| split_number(footage.file(&reference, frame)).unwrap().1).collect();
        assert_eq!(numbers, [8, 8, 8, 10, 11, 11]);
        assert!(is_sequence(&folder.path().join("v2 run_8.png")) && !is_sequence(&folder.path().join("v3 run_9.png")));
    }
}
