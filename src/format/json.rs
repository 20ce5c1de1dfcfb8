//! JSON files as people write them, and errors that point into them.

use std::path::Path;

use serde::Serialize;
use serde_json::error::Category;
use serde_json::{Map, Value};

use super::locate;
use crate::disk;
use crate::scene::limits::Fault;

pub const MAX_MEGABYTES: u64 = 64;

/// Why a scene or a style can't be read or written: the file, the place in it, the cause and what is allowed.
#[derive(Debug, thiserror::Error)]
#[error("{file}{}: {cause}", .position.map_or(String::new(), |(line, column)| format!(":{line}:{column}")))]
pub struct FileError {
    file: String,
    position: Option<(usize, usize)>,
    cause: String,
}

impl FileError {
    pub fn new(file: &Path, cause: impl ToString) -> Self {
        Self { file: file.display().to_string(), position: None, cause: cause.to_string() }
    }
}

/// The text of a file that holds one JSON object.
pub struct JsonText<'a> {
    text: String,
    file: &'a Path,
}

impl<'a> JsonText<'a> {
    /// `file` only names it in errors.
    pub fn parse(bytes: &[u8], file: &'a Path) -> Result<(Self, Map<String, Value>), FileError> {
        let text = disk::decode(bytes, encoding_rs::UTF_8).map_err(|error| unreadable(file, error))?;
        let text = without_comments(&text, file)?;
        let fields = locate::survey(&text).and_then(|()| serde_json::from_str(&text));
        let fields = fields.map_err(|error| FileError::new(file, describe_bad_json(&text, &error)))?;
        Ok((Self { text, file }, fields))
    }

    /// The fault, with the line and column of its place.
    pub fn blame(&self, fault: Fault) -> FileError {
        FileError { position: locate::position(&self.text, &fault.place), ..FileError::new(self.file, fault) }
    }
}

/// The text with spaces for its comments and trailing commas. All else keeps its line and column.
fn without_comments(text: &str, file: &Path) -> Result<String, FileError> {
    // It also takes `#` for a comment, which would hide the place of a colour that lacks its quotes.
    let bytes = text.as_bytes();
    let is_colour = |index: usize| bytes[index] == b'#' && bytes.get(index + 1).is_some_and(u8::is_ascii_hexdigit);
    let mut blanked = Vec::from_iter((0..bytes.len()).map(|index| if is_colour(index) { b'_' } else { bytes[index] }));
    let stripped = json_strip_comments::strip_slice(&mut blanked);
    for (blank, &byte) in blanked.iter_mut().zip(bytes) {
        // It blanks the line ends in a block comment too.
        if *blank != b' ' || byte == b'\n' {
            *blank = byte;
        }
    }
    if stripped.is_err() {
        // It stops just after blanking the stray slash.
        let slash = text.bytes().zip(&blanked).rposition(|(byte, &blank)| byte != blank).unwrap_or(0);
        let before = &bytes[..slash];
        let column = 1 + before.iter().rev().take_while(|&&byte| byte != b'\n').count();
        let position = Some((1 + before.iter().filter(|&&byte| byte == b'\n').count(), column));
        return Err(FileError { position, ..FileError::new(file, "a lone `/`; a comment starts with // or /*") });
    }
    Ok(String::from_utf8_lossy(&blanked).into())
}

/// serde_json says "expected value" of NaN and of much else, so this shows what it found.
fn describe_bad_json(text: &str, error: &serde_json::Error) -> String {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let found: String = line[line.floor_char_boundary(error.column().saturating_sub(1))..].chars().take(24).collect();
    match error.classify() {
        _ if text.trim().is_empty() => "it is empty; a scene or a style is a JSON object, in { }".into(),
        Category::Syntax => {
            format!("not JSON: {error}, at `{found}`; JSON has plain double quotes, and no NaN or Infinity")
        }
        Category::Eof => format!("it is cut short: {error}"),
        Category::Data | Category::Io => format!("not a scene or a style: {error}"),
    }
}

pub fn read(file: &Path, most_megabytes: u64) -> Result<Vec<u8>, FileError> {
    disk::read(file, most_megabytes).map_err(|error| unreadable(file, error))
}

fn unreadable(file: &Path, error: std::io::Error) -> FileError {
    FileError::new(file, format!("can't be read: {error}"))
}

pub fn save(value: &impl Serialize, file: &Path) -> Result<(), FileError> {
    let save = || {
        let text = serde_json::to_string_pretty(value)? + "\n";
        disk::check_size(text.len() as u64, MAX_MEGABYTES)?;
        locate::survey(&text)?;
        disk::write_atomically(file, text.as_bytes())
    };
    save().map_err(|error| FileError::new(file, format!("can't be saved: {error}")))
}
