//! The parts of a picture that a compositor can ask for one by one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Every layer of a drawing belongs to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pass {
    Rigs,
    Cloth,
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
    pub const ALL: [Self; 9] = [
        Self::Rigs,
        Self::Cloth,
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "&str")]
#[schemars(extend("enum" = ExportPass::names()))]
pub enum ExportPass {
    /// Everything, on the background.
    Picture,
    Only(Pass),
    /// White where there is liquid, on black.
    Matte,
    /// What lies behind the character, and what in front. With her between, they make what the canvas shows.
    Back,
    Front,
}

impl ExportPass {
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Picture].into_iter().chain(Pass::ALL.map(Self::Only)).chain([Self::Matte, Self::Back, Self::Front])
    }

    pub fn names() -> Vec<&'static str> {
        Self::all().map(Self::name).collect()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Picture => "picture",
            Self::Only(pass) => pass.name(),
            Self::Matte => "matte",
            Self::Back => "back",
            Self::Front => "front",
        }
    }
}

impl TryFrom<String> for ExportPass {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let unknown = || format!("no pass is named {name:?}; there are {}", Self::names().join(", "));
        Self::all().find(|pass| pass.name().eq_ignore_ascii_case(&name)).ok_or_else(unknown)
    }
}

impl From<ExportPass> for &'static str {
    fn from(pass: ExportPass) -> Self {
        pass.name()
    }
}
