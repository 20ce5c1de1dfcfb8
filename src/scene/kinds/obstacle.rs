//! What stands in the way.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::geom::path::Path;
use crate::scene::channel::{PATH, Spec, channels};
use crate::scene::color::Color;
use crate::scene::defaults::{fixed, yes};
use crate::scene::fields::{Fields, Solidity};
use crate::scene::keys::Keyed;

/// A solid shape, or a watertight line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Obstacle {
    pub path: Keyed<Path>,
    #[serde(default = "fixed::<6>")]
    pub thickness: Keyed<f64>,
    /// Whether the closed pieces of the path are solid.
    #[serde(default = "yes")]
    pub filled: bool,
    /// Whether it is painted into the picture.
    #[serde(default)]
    pub visible: bool,
    /// Without it, it is stone grey.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<Color>,
}

impl Obstacle {
    pub fn new(path: Path) -> Self {
        Self { path: path.into(), thickness: fixed::<6>(), filled: true, visible: false, color: None }
    }
}

channels! {
    Obstacle {
        path => PATH,
        thickness => Spec::new("Thickness", 0.0..=2000.0).slider(0.0..=80.0)
            .tooltip("Of its lines, in canvas pixels. However thin, they don't leak."),
    }
}

impl Fields for Obstacle {
    fn path(&self) -> Option<&Keyed<Path>> {
        Some(&self.path)
    }

    fn forget_look(&mut self) {
        (self.visible, self.color) = (false, None);
    }

    fn solidity(&self) -> Option<Solidity<'_>> {
        Some(Solidity { thickness: Some(&self.thickness), filled: self.filled })
    }

    fn carries(&self) -> bool {
        true
    }
}
