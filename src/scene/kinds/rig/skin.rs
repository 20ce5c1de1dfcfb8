//! A shape that bones bend.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::paint::Paint;
use crate::geom::path::Path;
use crate::scene::channel::{FRACTION, PATH, channels};
use crate::scene::defaults::{is_default, yes};
use crate::scene::fields::{Fields, Solidity};
use crate::scene::keys::Keyed;
use crate::scene::limits::{Fault, in_range};

/// A shape, or a picture cut to it, that the bone which carries it and all the bones beyond that one bend.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Skin {
    pub path: Keyed<Path>,
    #[serde(default)]
    pub blend: Blend,
    /// How far along the limb each joint's bend is spread.
    #[serde(default = "half")]
    pub softness: f64,
    /// It is stretched over the path's bounds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<PathBuf>,
    #[serde(default = "yes")]
    pub solid: bool,
    #[serde(default = "yes")]
    pub visible: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub paint: Paint,
}

/// How the motions of several bones are mixed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Blend {
    #[default]
    DualQuaternion,
    Linear,
    /// They are not: it follows the one bone that carries it.
    Rigid,
}

impl Skin {
    pub fn new(path: Path) -> Self {
        let (blend, picture, paint) = Default::default();
        Self { path: path.into(), blend, softness: half(), picture, solid: true, visible: true, paint }
    }
}

channels! {
    Skin {
        path => PATH,
    }
}

impl Fields for Skin {
    fn path(&self) -> Option<&Keyed<Path>> {
        Some(&self.path)
    }

    fn links(&self) -> Vec<&PathBuf> {
        self.picture.iter().collect()
    }

    fn links_mut(&mut self) -> Vec<&mut PathBuf> {
        self.picture.iter_mut().collect()
    }

    fn check(&self) -> Result<(), Fault> {
        in_range("softness", self.softness, &FRACTION).and(self.paint.check())
    }

    fn forget_look(&mut self) {
        (self.visible, self.paint, self.picture) = Default::default();
    }

    fn solidity(&self) -> Option<Solidity<'_>> {
        self.solid.then_some(Solidity { thickness: None, filled: true })
    }

    fn acts(&self) -> bool {
        self.solid
    }
}

fn half() -> f64 {
    0.5
}
