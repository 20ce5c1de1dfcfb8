//! Scenes built into the program. They double as tests and benchmarks.

use std::path::Path;

use super::Scene;
use super::file::FileError;

pub struct Preset {
    pub name: &'static str,
    pub about: &'static str,
    json: &'static str,
}

macro_rules! presets {
    ($($name:literal: $about:literal,)*) => {
        &[$(Preset { name: $name, about: $about, json: include_str!(concat!("../../presets/", $name, ".plash")) },)*]
    };
}

pub const PRESETS: &[Preset] = presets! {
    "dam-break": "A column of water collapses and climbs the far wall.",
};

impl Preset {
    pub fn named(name: &str) -> Option<&'static Self> {
        PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(name))
    }

    pub fn scene(&self) -> Scene {
        Scene::from_json(self.json, Path::new(self.name)).expect("every preset is loaded by a test")
    }
}

impl Scene {
    /// Loads the file, or where there is none of that name, the preset.
    pub fn open(file_or_preset: &Path) -> Result<Self, FileError> {
        match file_or_preset.to_str().and_then(Preset::named) {
            Some(preset) if !file_or_preset.is_file() => Ok(preset.scene()),
            _ if file_or_preset.exists() => Self::load(file_or_preset),
            _ => {
                let names: Vec<&str> = PRESETS.iter().map(|preset| preset.name).collect();
                let cause = format!("there is no such file or preset; the presets are {}", names.join(", "));
                Err(FileError::new(file_or_preset, cause))
            }
        }
    }
}
