//! What material is called to.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::artwork::Artwork;
use crate::geom::path::Path;
use crate::scene::channel::{COORDINATE, PATH, Spec, channels};
use crate::scene::fields::{Fields, Mirror};
use crate::scene::keys::Keyed;
use crate::scene::limits::Fault;

/// A shape that material gathers into.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Target {
    pub path: Keyed<Path>,
    /// How far from the shape material is called; without it, from anywhere.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reach: Option<Keyed<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub artwork: Option<Artwork>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub material: Option<String>,
}

channels! {
    Target {
        path => PATH,
        reach => Spec::new("Reach", 0.0..=*COORDINATE.end()).slider(0.0..=2000.0)
            .tooltip("How far from the shape material is called."),
        artwork,
    }
}

impl Fields for Target {
    fn path(&self) -> Option<&Keyed<Path>> {
        Some(&self.path)
    }

    fn material(&self) -> Option<&str> {
        self.material.as_deref()
    }

    fn material_mut(&mut self) -> Option<&mut Option<String>> {
        Some(&mut self.material)
    }

    fn steers(&self) -> bool {
        true
    }

    fn check(&self) -> Result<(), Fault> {
        self.artwork.iter().try_for_each(|artwork| artwork.validate().map_err(|fault| fault.within("artwork")))
    }

    fn forget_look(&mut self) {
        self.artwork = None;
    }

    fn mirror(&mut self, mirror: Mirror) {
        for shape in self.artwork.iter_mut().flat_map(|artwork| &mut artwork.shapes) {
            shape.path = mirror.path(&shape.path);
        }
    }
}
