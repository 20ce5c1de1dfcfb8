//! Material that is there from one frame on.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::burst::Burst;
use crate::geom::path::Path;
use crate::scene::channel::{PATH, SPIN, Spec, VELOCITY, channels};
use crate::scene::defaults::is_default;
use crate::scene::fields::{Fields, Mirror};
use crate::scene::keys::{Keyed, Pair};
use crate::scene::limits::Fault;

/// Material that fills a shape once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Body {
    pub path: Keyed<Path>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub velocity: Keyed<Pair>,
    /// Degrees a second, clockwise about the pivot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spin: Keyed<f64>,
    /// Fill the upper side of a line that ends on the canvas edge.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flip: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub burst: Option<Burst>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub material: Option<String>,
}

impl Body {
    pub fn new(path: Path) -> Self {
        let (velocity, spin) = Default::default();
        Self { path: path.into(), velocity, spin, flip: false, burst: None, material: None }
    }
}

channels! {
    Body {
        path => PATH,
        velocity => Spec::new("Velocity", VELOCITY).tooltip("Rightwards and downwards, in pixels a second."),
        spin => Spec::new("Spin", SPIN).slider(-720.0..=720.0).angle()
            .tooltip("Degrees a second, clockwise about its pivot."),
    }
}

impl Fields for Body {
    fn is_drawn(&self) -> bool {
        false
    }

    fn path(&self) -> Option<&Keyed<Path>> {
        Some(&self.path)
    }

    fn material(&self) -> Option<&str> {
        self.material.as_deref()
    }

    fn material_mut(&mut self) -> Option<&mut Option<String>> {
        Some(&mut self.material)
    }

    fn check(&self) -> Result<(), Fault> {
        self.burst.iter().try_for_each(Burst::validate).map_err(|fault| fault.within("burst"))
    }

    fn shows_at_once(&self) -> bool {
        true
    }

    fn mirror(&mut self, mirror: Mirror) {
        self.burst.iter_mut().for_each(|burst| burst.mirror(mirror.sideways));
    }

    fn makes_material(&self) -> bool {
        true
    }
}
