//! The pictures of a reference: a still, a numbered sequence, or an animated file.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::animation::{self, AnimatedFile};
use super::built_in;
use super::picture::{self, Picture, PictureError};
use crate::scene::Frame;
use crate::scene::reference::Reference;

/// A notice lists no more gaps than this.
const MAX_NAMED_GAPS: usize = 8;

/// A reference's files, in playing order. They are read only as their pictures are asked for.
#[derive(Clone, Debug)]
pub struct Footage {
    /// At least one, each with its number.
    files: Vec<(u64, PathBuf)>,
    /// The number of the file that the scene names, which may be missing.
    named: u64,
    /// Set if the only file is animated. Clones share what is decoded.
    animation: Option<Arc<OnceLock<Result<AnimatedFile, PictureError>>>>,
}

#[derive(Debug, thiserror::Error)]
#[error("the reference {} is missing; put it back, or link the scene to its new place", .0.display())]
pub struct MissingReference(PathBuf);

impl Footage {
    /// `folder` is the scene file's, which a relative path starts from.
    pub fn find(reference: &Reference, folder: &Path) -> Result<Self, MissingReference> {
        let is_built_in = built_in::bytes(&reference.file).is_some();
        let file = if is_built_in { reference.file.clone() } else { folder.join(&reference.file) };
        let animation = animation::is_animated(&file).then(Arc::default);
        let named = split_number(&file).map_or(0, |(_, number)| number);
        let mut files = if reference.sequence && animation.is_none() { numbered_like(&file) } else { Vec::new() };
        if files.is_empty() && (is_built_in || file.is_file()) {
            files.push((named, file.clone()));
        }
        if files.is_empty() { Err(MissingReference(file)) } else { Ok(Self { files, named, animation }) }
    }

    pub fn into_files(self) -> impl Iterator<Item = PathBuf> {
        self.files.into_iter().map(|(_, file)| file)
    }

    /// Whether it is one file that plays.
    pub fn is_animated(&self) -> bool {
        self.animation.is_some()
    }

    /// The picture shown on `frame` of a scene that plays at `fps`.
    pub fn picture(&self, reference: &Reference, fps: f64, frame: Frame) -> Result<Picture, PictureError> {
        let file = self.file(reference, frame);
        let Some(animation) = &self.animation else { return picture::load(file) };
        let decoded =
            animation.get_or_init(|| AnimatedFile::load(file).map_err(|cause| PictureError::new(file, &cause)));
        // The middle of the frame, since a GIF's delays are rounded to hundredths of a second.
        let seconds = (frames_played(reference, frame) as f64 + 0.5) / fps;
        Ok(decoded.as_ref().map_err(Clone::clone)?.picture_at(seconds))
    }

    /// The file shown on `frame`. A gap in the numbers is a hold, and so is the time before and after the sequence.
    pub fn file(&self, reference: &Reference, frame: Frame) -> &Path {
        let wanted = self.first_number().saturating_add(frames_played(reference, frame));
        &self.files[self.files.partition_point(|&(number, _)| number <= wanted).saturating_sub(1)].1
    }

    /// The named file counts even if it is missing, so that the others keep their frames.
    fn first_number(&self) -> u64 {
        self.files[0].0.min(self.named)
    }

    /// A notice of the numbers that a sequence lacks. One that is on twos or threes throughout lacks none.
    pub fn gaps(&self) -> Option<String> {
        let offsets = self.files.iter().map(|&(number, _)| number).chain([self.named]);
        let step = offsets.map(|number| number - self.first_number()).fold(0, greatest_common_divisor).max(1);
        let (mut expected, mut gaps) = (self.first_number(), Vec::new());
        for &(number, _) in &self.files {
            gaps.extend((number > expected).then(|| [expected, number - step]));
            expected = number.saturating_add(step);
        }
        gaps.extend((self.named > self.files[self.files.len() - 1].0).then_some([expected, self.named]));
        let name = |&[first, last]: &[u64; 2]| match first == last {
            true => self.name_of(first),
            false => format!("{} to {}", self.name_of(first), self.name_of(last)),
        };
        let listed = gaps.iter().take(MAX_NAMED_GAPS).map(name).collect::<Vec<_>>().join(", ");
        let more = if gaps.len() > MAX_NAMED_GAPS { " and more" } else { "" };
        (!gaps.is_empty()).then(|| format!("the reference is missing {listed}{more}; a picture next to a gap is held"))
    }

    /// The name that the file with this number would have.
    fn name_of(&self, number: u64) -> String {
        let like = &self.files[0].1;
        let ([before, after, extension], own) = split_number(like).unwrap_or_default();
        let digits = like.file_stem().unwrap_or_default().len().saturating_sub(before.len() + after.len());
        let padding = if digits > own.to_string().len() { digits } else { 0 };
        format!("{before}{number:0padding$}{after}.{extension}")
    }
}

fn frames_played(reference: &Reference, frame: Frame) -> u64 {
    (frame - 1 - reference.frame_offset).max(0) as u64
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

/// The reference for a file that the user has picked. If it has a sequence, the reference names the first picture,
/// so that the rest keep their frames should that one go missing.
pub fn choose(file: &Path) -> Reference {
    match &numbered_like(file)[..] {
        _ if animation::is_animated(file) => Reference::new(file.into(), true),
        [(_, first), _, ..] => Reference::new(file.with_file_name(first.file_name().unwrap_or_default()), true),
        _ => Reference::new(file.into(), false),
    }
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
mod tests;
