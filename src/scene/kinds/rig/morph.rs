//! A blend shape.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::geom::path::Path;
use crate::scene::channel::{PATH, Spec, channels};
use crate::scene::defaults::fixed;
use crate::scene::fields::Fields;
use crate::scene::keys::Keyed;

/// A blend shape: another drawing of the skin that carries it. Several add up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Morph {
    pub path: Keyed<Path>,
    #[serde(default = "fixed::<1>")]
    pub amount: Keyed<f64>,
}

impl Morph {
    pub fn new(path: Path) -> Self {
        Self { path: path.into(), amount: fixed::<1>() }
    }
}

channels! {
    Morph {
        path => PATH,
        amount => Spec::new("Amount", -2.0..=2.0).slider(0.0..=1.0)
            .tooltip("How far the skin goes towards this shape. Blend shapes add up."),
    }
}

impl Fields for Morph {
    fn path(&self) -> Option<&Keyed<Path>> {
        Some(&self.path)
    }

    fn acts(&self) -> bool {
        false
    }
}
