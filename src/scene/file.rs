//! Reads and writes `.plash` files.

use std::path::{MAIN_SEPARATOR, Path};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::error::Category;
use serde_json::{Map, Value};

use super::element::{Common, Element, ElementId};
use super::kinds::Kind;
use super::validate::{Fault, MAX_ELEMENTS, MAX_LIQUIDS, at_most};
use super::{FORMAT, Scene, identity, place, spelling};
use crate::disk;

pub const MAX_MEGABYTES: u64 = 64;

/// Why a scene can't be read or written: the file, the place in it, the cause and what is allowed.
#[derive(Debug, thiserror::Error)]
#[error("{file}{}: {cause}", .position.map_or(String::new(), |(line, column)| format!(":{line}:{column}")))]
pub struct FileError {
    file: String,
    position: Option<(usize, usize)>,
    cause: String,
}

impl FileError {
    pub(super) fn new(file: &Path, cause: impl ToString) -> Self {
        Self { file: file.display().to_string(), position: None, cause: cause.to_string() }
    }
}

impl Scene {
    pub fn load(file: &Path) -> Result<Self, FileError> {
        let mut scene = Self::from_json(&read_text(file, MAX_MEGABYTES)?, file)?;
        scene.frozen.iter_mut().for_each(|frozen| frozen.anchor(file));
        Ok(scene)
    }

    /// Reads and validates a scene. `file` only names it in errors.
    pub fn from_json(text: &str, file: &Path) -> Result<Self, FileError> {
        let text = &without_comments(text.trim_start_matches('\u{feff}'), file)?;
        let malformed = |error: serde_json::Error| FileError::new(file, describe_bad_json(text, &error));
        place::survey(text).map_err(malformed)?;
        let mut document: Map<String, Value> = serde_json::from_str(text).map_err(malformed)?;
        document.iter_mut().for_each(|(field, value)| spelling::standardise(field, value));
        read_scene(document)
            .map_err(|fault| FileError { position: place::locate(text, &fault.place), ..FileError::new(file, fault) })
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(&self.clone().with_slashes_for(MAIN_SEPARATOR)).expect("a scene is plain data")
            + "\n"
    }

    /// Writes only what can be opened again.
    pub fn save(&self, file: &Path) -> Result<(), FileError> {
        self.validate().map_err(|fault| FileError::new(file, fault))?;
        save_json(&self.clone().with_slashes_for(MAIN_SEPARATOR), file)
    }
}

/// The text with spaces for its comments and trailing commas. All else keeps its line and column.
pub(super) fn without_comments(text: &str, file: &Path) -> Result<String, FileError> {
    let mut blanked = text.as_bytes().to_vec();
    if json_strip_comments::strip_slice(&mut blanked).is_err() {
        // It stops just after blanking the stray slash.
        let slash = text.bytes().zip(&blanked).rposition(|(byte, &blank)| byte != blank).unwrap_or(0);
        let before = &text.as_bytes()[..slash];
        let column = 1 + before.iter().rev().take_while(|&&byte| byte != b'\n').count();
        let position = Some((1 + before.iter().filter(|&&byte| byte == b'\n').count(), column));
        return Err(FileError { position, ..FileError::new(file, "a lone `/`; a comment starts with // or /*") });
    }
    // It blanks the line ends in a block comment too.
    text.match_indices('\n').for_each(|(index, _)| blanked[index] = b'\n');
    Ok(String::from_utf8_lossy(&blanked).into())
}

/// serde_json says "expected value" of NaN and of much else, so this shows what it found.
fn describe_bad_json(text: &str, error: &serde_json::Error) -> String {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let found: String = line[line.floor_char_boundary(error.column().saturating_sub(1))..].chars().take(24).collect();
    match error.classify() {
        _ if text.trim().is_empty() => {
            format!("it is empty; the least that a scene needs is {{ \"format\": {FORMAT} }}")
        }
        Category::Syntax => {
            format!("not a scene's JSON: {error}, at `{found}`; JSON has plain double quotes, and no NaN or Infinity")
        }
        Category::Eof => format!("it is cut short: {error}"),
        Category::Data | Category::Io => format!("not a scene: {error}"),
    }
}

pub(super) fn read_text(file: &Path, most_megabytes: u64) -> Result<String, FileError> {
    disk::read_text(file, most_megabytes).map_err(|error| FileError::new(file, format!("can't be read: {error}")))
}

pub(super) fn save_json(value: &impl Serialize, file: &Path) -> Result<(), FileError> {
    let save = || {
        let text = serde_json::to_string_pretty(value)? + "\n";
        disk::check_size(text.len() as u64, MAX_MEGABYTES)?;
        place::survey(&text)?;
        disk::write_atomically(file, text.as_bytes())
    };
    save().map_err(|error| FileError::new(file, format!("can't be saved: {error}")))
}

pub(super) fn elements_are_read_later<'de, D: Deserializer<'de>>(list: D) -> Result<Vec<Element>, D::Error> {
    Vec::<IgnoredAny>::deserialize(list).map(|_| Vec::new())
}

fn read_scene(document: Map<String, Value>) -> Result<Scene, Fault> {
    match document.get("format").map(Value::as_u64) {
        Some(Some(format)) if format == u64::from(FORMAT) => {}
        Some(Some(format)) if format > u64::from(FORMAT) => {
            let cause = format!("format {format} is from a newer Plash; this one reads up to format {FORMAT}");
            return Err(Fault::new("format", cause));
        }
        _ => return Err(Fault::new("format", format!("a scene needs \"format\": {FORMAT}, as a number"))),
    }
    // Counted before they are read, which would take long.
    for (list, most) in [("liquids", MAX_LIQUIDS), ("elements", MAX_ELEMENTS)] {
        at_most(list, document.get(list).and_then(Value::as_array).map_or(0, Vec::len), most, list)?;
    }
    let document = Value::Object(document);
    let mut scene: Scene = read(&document)?;
    let mut lacking = Vec::new();
    for (index, fields) in document["elements"].as_array().into_iter().flatten().enumerate() {
        scene.elements.push(read_element(fields).map_err(|fault| fault.within(&format!("elements[{index}]")))?);
        if fields.get("id").is_none() {
            lacking.push(index);
        }
    }
    identity::assign(&mut scene.elements, &lacking);
    scene.validate()?;
    scene.confine_eases();
    scene.mount()?;
    Ok(scene.with_slashes_for('\\'))
}

fn read_element(fields: &Value) -> Result<Element, Fault> {
    let mut own: Map<String, Value> = read(fields)?;
    let id =
        own.shift_remove("id").map_or(Ok(ElementId::Number(0)), |id| read(&id).map_err(|fault| fault.within("id")))?;
    let kind = own.shift_remove("kind");
    own.retain(|name, _| !Common::FIELDS.contains(&name.as_str()));
    let own = Value::Object(own);
    let kind = kind.as_ref().and_then(|kind| Kind::read(kind.as_str()?, &own)).unwrap_or_else(|| {
        let found = kind.map_or("it is missing".into(), |kind| format!("{kind} is unknown"));
        Err(Fault::new("kind", format!("{found}; the kinds are {}", Kind::NAMES.join(", "))))
    });
    let kind = kind.map_err(|mut fault| {
        if fault.cause.starts_with("unknown field") {
            fault.cause += &format!(", or one that every element takes: id, {}", Common::FIELDS.join(", "));
        }
        fault
    })?;
    Ok(Element { id, kind, common: read(fields)? })
}

pub(super) fn read<T: DeserializeOwned>(value: &Value) -> Result<T, Fault> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let cause = error.inner().to_string().replace("f64", "a number").replace("i32", "a whole number");
        let cause = cause.replace("u32", "a whole number from 0 up").replace("u64", "a whole number from 0 up");
        Fault::new(error.path().to_string().trim_start_matches('.'), cause)
    })
}

#[cfg(test)]
mod killing;
#[cfg(test)]
mod tests;
