//! The names of an export's files.

use std::path::{Path, PathBuf};

use super::{ExportError, Format, Result};
use crate::disk;
use crate::scene::frames::Frames;
use crate::scene::pass::ExportPass;

/// A path, split around the frame number.
#[derive(Clone, Debug)]
pub struct Output {
    pub format: Format,
    folder: PathBuf,
    before: String,
    /// The number's least width; 0 where the name has no number.
    digits: usize,
    after: String,
}

impl Output {
    pub fn new(path: &Path, frames: &Frames) -> Result<Self> {
        let (Some(format), Some(name)) = (Format::of(path), path.file_name().and_then(|name| name.to_str())) else {
            let formats = Format::list();
            return Err(ExportError::Refused(format!("{}: the name must end in one of {formats}", path.display())));
        };
        let (stem, extension) = name.split_at(name.len() - format.extension().len() - 1);
        let (before, digits, after) = match last_marks(stem) {
            Some((start, end)) if format.is_sequence() => (stem[..start].into(), end - start, &name[end..]),
            None if format.is_sequence() && frames.first() != frames.last() => (format!("{stem}."), 4, extension),
            _ => (stem.into(), 0, extension),
        };
        Ok(Self { format, folder: path.parent().unwrap_or(path).into(), before, digits, after: after.into() })
    }

    /// `name.####.png` becomes `name.line.####.png`, and `name.gif` becomes `name.line.gif`.
    pub fn of_pass(&self, pass: &ExportPass) -> Self {
        let (before, name) = (&self.before, pass.in_file_names());
        let before = match before.chars().last() {
            _ if *pass == ExportPass::Picture => before.clone(),
            _ if self.digits == 0 => format!("{before}.{name}"),
            Some(separator @ ('.' | '_' | '-')) => format!("{before}{name}{separator}"),
            Some(_) => format!("{before}.{name}."),
            None => format!("{name}."),
        };
        Self { before, ..self.clone() }
    }

    /// The path with `####` in place of the number, if it has one.
    pub fn path(&self) -> PathBuf {
        self.around(&"#".repeat(self.digits))
    }

    pub fn numbered(&self, number: i32) -> PathBuf {
        if self.digits == 0 { self.path() } else { self.around(&format!("{number:0digits$}", digits = self.digits)) }
    }

    /// The name without its number and extension.
    pub fn title(&self) -> &str {
        &self.before
    }

    /// A file beside this one, whose name has `ending` in place of the extension.
    pub fn beside(&self, ending: &str) -> PathBuf {
        self.folder.join(format!("{}{ending}", self.before))
    }

    /// The files on disk that bear this name, with any number if it has one, in order.
    pub fn on_disk(&self) -> Vec<PathBuf> {
        if self.digits == 0 {
            return Vec::from_iter(Some(self.path()).filter(|file| file.exists()));
        }
        let number = |name: &str| name.strip_prefix(&self.before)?.strip_suffix(&self.after)?.parse::<i32>().ok();
        let entries = disk::folder_of(&self.path()).read_dir().into_iter().flatten().flatten();
        let mut numbers: Vec<i32> = entries
            .filter_map(|entry| {
                let name = entry.file_name();
                number(name.to_str()?).filter(|&number| number >= 0 && self.numbered(number).file_name() == Some(&name))
            })
            .collect();
        numbers.sort_unstable();
        numbers.into_iter().map(|number| self.numbered(number)).collect()
    }

    fn around(&self, middle: &str) -> PathBuf {
        self.folder.join(format!("{}{middle}{}", self.before, self.after))
    }
}

/// Where the last run of `#` starts and ends. One before a digit, as in `take #2`, is part of the name.
fn last_marks(stem: &str) -> Option<(usize, usize)> {
    let mut ends = stem.rmatch_indices('#').map(|(at, _)| at + 1);
    let end = ends.find(|&end| !stem[end..].starts_with(|next: char| next == '#' || next.is_ascii_digit()))?;
    Some((stem[..end].trim_end_matches('#').len(), end))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::pass::Pass;

    #[test]
    fn names_take_their_number_and_pass() {
        for (path, last, pass, wanted) in [
            ("a#b/f.####.png", 9, ExportPass::Picture, "a#b/f.0012.png"),
            ("f_#.SVG", 9, ExportPass::Only(Pass::Line), "f_line_12.SVG"),
            ("take #2 ###v.png", 9, ExportPass::Picture, "take #2 012v.png"),
            ("take #2.png", 9, ExportPass::Matte, "take #2.matte.0012.png"),
            ("still.png", 1, ExportPass::Picture, "still.png"),
            ("###.png", 9, ExportPass::Only(Pass::Fill), "fill.012.png"),
            ("f.####.png", 9, ExportPass::Effect("../a#: é".into()), "f.effect-%2E%2E%2Fa%23%3A é.0012.png"),
            ("c#.gif", 9, ExportPass::Only(Pass::Line), "c#.line.gif"),
        ] {
            let output = Output::new(Path::new(path), &Frames::between(1, last)).unwrap();
            assert_eq!(output.of_pass(&pass).numbered(12), Path::new(wanted));
        }
    }
}
