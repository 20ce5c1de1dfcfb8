//! What bodies, sources and strokes are made of.

mod styling;
mod written;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::channel::{DENSITY, DIAL, FRACTION, Section, Spec, channels};
use super::keys::{Keyed, Pair};
use super::look::{Look, LookKind};
pub use written::Written;

/// It has the fields of every kind, but only those of its own are read, saved or shown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Written", into = "Written")]
#[schemars(with = "Written")]
pub struct Material {
    pub name: String,
    pub kind: MaterialKind,

    /// A dial from 0 to 10: transfer damping up to 4, real viscosity above.
    pub viscosity: Keyed<f64>,
    /// A dial from 0 to 10.
    pub tension: Keyed<f64>,
    /// Relative to water.
    pub density: Keyed<f64>,

    /// px/s² upwards, at full heat.
    pub buoyancy: Keyed<f64>,
    /// The rate at which heat is lost, each second.
    pub cooling: Keyed<f64>,
    /// Vorticity confinement, each second.
    pub swirl: Keyed<f64>,
    /// How long what it gives off lasts, in seconds.
    pub life: Keyed<f64>,
    /// How much fuel swells as it burns, from 0 to 1.
    pub expansion: Keyed<f64>,
    /// How much smoke a fire leaves, from 0 to 1.
    pub smoke: Keyed<f64>,
    /// The spacing of its grid in pixels, if that is not the world's.
    pub cell: Option<f64>,

    pub look: Look,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MaterialKind {
    #[default]
    Liquid,
    Smoke,
    Fire,
}

impl MaterialKind {
    pub const ALL: [Self; 3] = [Self::Liquid, Self::Smoke, Self::Fire];

    /// As a scene file spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Liquid => "liquid",
            Self::Smoke => "smoke",
            Self::Fire => "fire",
        }
    }
}

channels! {
    Material {
        viscosity if |it| !it.is_gas() => Spec::new("Thickness", DIAL).under(Section::Physics)
            .tooltip("Viscosity. 1 is water; above 4 it clings and folds like honey."),
        tension if |it| !it.is_gas() => Spec::new("Beading", DIAL).under(Section::Physics)
            .tooltip("Surface tension: it rounds drops and holds them together."),
        density if |it| !it.is_gas() => Spec::new("Density", DENSITY).slider(0.05..=3.0).under(Section::Physics)
            .tooltip("Water is 1. What is lighter than its liquid rises."),
        buoyancy if Material::is_gas => Spec::new("Rise", -100_000.0..=100_000.0).slider(-1000.0..=6000.0)
            .under(Section::Physics)
            .tooltip("Buoyancy: how hard it lifts while it is hot, in pixels a second each second. Below 0 it sinks."),
        cooling if Material::is_gas => Spec::new("Cooling", 0.0..=100.0).slider(0.0..=10.0).under(Section::Physics)
            .tooltip("How fast it loses its heat, and so its lift."),
        swirl if Material::is_gas => Spec::new("Swirl", 0.0..=50.0).slider(0.0..=12.0).under(Section::Physics)
            .tooltip("Vorticity confinement: it keeps small eddies turning."),
        life if Material::is_gas => Spec::new("Life", 0.05..=60.0).slider(0.1..=6.0).under(Section::Physics)
            .tooltip("How long a puff or a flame lasts, in seconds."),
        expansion if Material::is_fire => Spec::new("Swell", FRACTION).under(Section::Physics)
            .tooltip("How much the fuel expands as it burns, and pushes the air aside."),
        smoke if Material::is_fire => Spec::new("Smoke", FRACTION).under(Section::Physics)
            .tooltip("How much smoke the flames leave.");
        look by Material::has_gas_style
    }
}

impl Material {
    /// What a file gets for the fields that it leaves out.
    pub fn of_kind(kind: MaterialKind) -> Self {
        let (name, [buoyancy, cooling, swirl, life]) = match kind {
            MaterialKind::Liquid => ("water", [0.0, 0.0, 0.0, 1.0]),
            MaterialKind::Smoke => ("smoke", [600.0, 0.8, 2.0, 3.0]),
            MaterialKind::Fire => ("fire", [1800.0, 3.0, 4.0, 0.75]),
        };
        Self {
            name: name.into(),
            kind,
            viscosity: 1.0.into(),
            tension: 0.0.into(),
            density: 1.0.into(),
            buoyancy: buoyancy.into(),
            cooling: cooling.into(),
            swirl: swirl.into(),
            life: life.into(),
            expansion: 0.3.into(),
            smoke: 0.0.into(),
            cell: None,
            look: Look::default(),
        }
    }

    pub fn is_gas(&self) -> bool {
        self.kind != MaterialKind::Liquid
    }

    pub fn is_fire(&self) -> bool {
        self.kind == MaterialKind::Fire
    }

    /// Whether it is drawn with `look.cel`.
    pub fn is_cel_liquid(&self) -> bool {
        self.look.kind == LookKind::Cel && !self.is_gas()
    }

    /// Whether it is drawn with `look.gas`.
    pub fn has_gas_style(&self) -> bool {
        self.look.kind == LookKind::Cel && self.is_gas()
    }

    /// Where its style has the light, in fractions of the canvas.
    pub fn light(&self) -> &Keyed<Pair> {
        if self.is_gas() { &self.look.gas.light } else { &self.look.cel.light }
    }

    /// The side of its style's pixels. Below 1 it is not pixel art.
    pub fn pixel(&self) -> &Keyed<f64> {
        if self.is_gas() { &self.look.gas.pixel } else { &self.look.cel.pixel }
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::of_kind(MaterialKind::Liquid)
    }
}
