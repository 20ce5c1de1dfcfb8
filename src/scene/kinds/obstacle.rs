//! What stands in the way.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::geom::path::Path;
use crate::scene::channel::{FRACTION, PATH, Spec, channels};
use crate::scene::color::Color;
use crate::scene::defaults::{fixed, is_default, yes};
use crate::scene::fields::{Fields, Solidity};
use crate::scene::keys::Keyed;

/// A solid shape, or a watertight line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Obstacle {
    pub path: Keyed<Path>,
    #[serde(default = "fixed::<6>")]
    pub thickness: Keyed<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub grip: Keyed<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub wetness: Keyed<f64>,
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
        let (grip, wetness) = Default::default();
        Self { path: path.into(), thickness: fixed::<6>(), grip, wetness, filled: true, visible: false, color: None }
    }
}

channels! {
    Obstacle {
        path => PATH,
        thickness => Spec::new("Thickness", 0.0..=2000.0).slider(0.0..=80.0)
            .tooltip("Of its lines, in canvas pixels. However thin, they don't leak."),
        grip => Spec::new("Grip", FRACTION).tooltip("How much it slows the liquid that runs along it."),
        wetness => Spec::new("Wetness", FRACTION)
            .tooltip("How much liquid clings to it: round a lip, and underneath until it drips."),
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
