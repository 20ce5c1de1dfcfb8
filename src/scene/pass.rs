//! The parts of a picture that a compositor can ask for one by one.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

/// Every layer of a drawing belongs to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pass {
    Rigs,
    Cloth,
    /// The halo of a fire.
    Glow,
    Fill,
    Tones,
    Highlights,
    Line,
    Drops,
    Obstacles,
    Particles,
}

impl Pass {
    /// In the order in which they stack up to the whole picture.
    pub const ALL: [Self; 10] = [
        Self::Rigs,
        Self::Cloth,
        Self::Glow,
        Self::Fill,
        Self::Tones,
        Self::Highlights,
        Self::Line,
        Self::Drops,
        Self::Obstacles,
        Self::Particles,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Rigs => "rigs",
            Self::Cloth => "cloth",
            Self::Glow => "glow",
            Self::Fill => "fill",
            Self::Tones => "tones",
            Self::Highlights => "highlights",
            Self::Line => "line",
            Self::Drops => "drops",
            Self::Obstacles => "obstacles",
            Self::Particles => "particles",
        }
    }

    pub fn is_liquid(self) -> bool {
        matches!(self, Self::Fill | Self::Tones | Self::Highlights | Self::Line | Self::Drops)
    }
}

/// What one exported file, or sequence of files, shows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum ExportPass {
    /// Everything, on the background.
    Picture,
    Only(Pass),
    /// White where there is liquid or gas, on black.
    Matte,
    /// What lies behind the character, and what in front. With her between, they make what the canvas shows.
    Back,
    Front,
    /// All but the placed effects. Their passes stack on it, in the order of their names.
    Base,
    /// Every placement of the effect of this name.
    Effect(String),
}

/// It comes before an effect's name in that of its pass.
const EFFECT: &str = "effect:";

impl ExportPass {
    /// Those that every scene has.
    pub fn all() -> impl Iterator<Item = Self> {
        let others = [Self::Matte, Self::Back, Self::Front, Self::Base];
        [Self::Picture].into_iter().chain(Pass::ALL.map(Self::Only)).chain(others)
    }

    /// Their names, and what an effect's looks like.
    pub fn list() -> String {
        Vec::from_iter(Self::all().map(String::from).chain([format!("{EFFECT}NAME")])).join(", ")
    }

    pub fn effect(&self) -> Option<&str> {
        if let Self::Effect(name) = self { Some(name) } else { None }
    }

    pub fn name(&self) -> Cow<'static, str> {
        Cow::Borrowed(match self {
            Self::Picture => "picture",
            Self::Only(pass) => pass.name(),
            Self::Matte => "matte",
            Self::Back => "back",
            Self::Front => "front",
            Self::Base => "base",
            Self::Effect(name) => return format!("{EFFECT}{name}").into(),
        })
    }

    /// Its part of a file's name. Whatever a path or a frame's number could take for its own is spelt as in a URL.
    pub fn in_file_names(&self) -> String {
        let Some(name) = self.effect() else { return self.name().into() };
        // Spelling out other scripts too could make a name longer than a disk allows.
        let is_plain = |letter: char| letter.is_alphanumeric() || !(letter.is_ascii() || letter.is_control());
        let spell = |letter: char| match is_plain(letter) || " -_".contains(letter) {
            true => letter.to_string(),
            false => letter.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect(),
        };
        format!("effect-{}", String::from_iter(name.chars().map(spell)))
    }
}

impl TryFrom<String> for ExportPass {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        if let Some((_, effect)) = name.split_at_checked(EFFECT.len()).filter(|it| it.0.eq_ignore_ascii_case(EFFECT)) {
            return Ok(Self::Effect(effect.into()));
        }
        let unknown = || format!("no pass is named {name:?}; there are {}", Self::list());
        Self::all().find(|pass| pass.name().eq_ignore_ascii_case(&name)).ok_or_else(unknown)
    }
}

impl From<ExportPass> for String {
    fn from(pass: ExportPass) -> Self {
        pass.name().into()
    }
}

impl JsonSchema for ExportPass {
    fn schema_name() -> Cow<'static, str> {
        "ExportPass".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let names = Vec::from_iter(Self::all().map(String::from));
        json_schema!({ "type": "string", "anyOf": [{ "enum": names }, { "pattern": format!("^{EFFECT}") }] })
    }
}
