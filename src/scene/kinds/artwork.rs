//! The painted shapes that a target was made from, kept so that a shot can end on them exactly.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::geom::path::Path;
use crate::scene::channel::{Channels, FRACTION, Spec, channels};
use crate::scene::color::Color;
use crate::scene::keys::Keyed;
use crate::scene::limits::{Fault, check_channels, check_path};

/// It moves with its target, and never affects the take.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Artwork {
    /// How much of the gathered liquid it has replaced, from the bottom (0) to the top (1).
    #[serde(default)]
    pub reveal: Keyed<f64>,
    /// From the back to the front.
    pub shapes: Vec<PaintedShape>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PaintedShape {
    pub path: Path,
    pub color: Color,
}

channels! {
    Artwork {
        reveal => Spec::new("Artwork", FRACTION)
            .tooltip("How much of the liquid the exact artwork has replaced. Key it from 0 to 1."),
    }
}

impl Artwork {
    pub fn validate(&self) -> Result<(), Fault> {
        check_channels(self.channels())?;
        self.shapes.iter().enumerate().try_for_each(|(index, patch)| {
            check_path(&patch.path).map_err(|fault| fault.within(&format!("shapes[{index}].path")))
        })
    }
}
