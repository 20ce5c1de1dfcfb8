//! What bodies, sources and strokes are made of.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::channel::{DENSITY, DIAL, Section, Spec, channels};
use super::keys::Keyed;
use super::look::Look;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Material {
    pub name: String,
    pub kind: MaterialKind,
    /// A dial from 0 to 10: transfer damping up to 4, real viscosity above.
    pub viscosity: Keyed<f64>,
    /// A dial from 0 to 10.
    pub tension: Keyed<f64>,
    /// Relative to water.
    pub density: Keyed<f64>,
    pub look: Look,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MaterialKind {
    Liquid,
}

channels! {
    Material {
        viscosity => Spec::new("Thickness", DIAL).under(Section::Physics)
            .tooltip("Viscosity. 1 is water; above 4 it clings and folds like honey."),
        tension => Spec::new("Beading", DIAL).under(Section::Physics)
            .tooltip("Surface tension: it rounds drops and holds them together."),
        density => Spec::new("Density", DENSITY).slider(0.05..=3.0).under(Section::Physics)
            .tooltip("Water is 1. What is lighter than its liquid rises."),
        look,
    }
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: "water".into(),
            kind: MaterialKind::Liquid,
            viscosity: 1.0.into(),
            tension: 0.0.into(),
            density: 1.0.into(),
            look: Look::default(),
        }
    }
}
