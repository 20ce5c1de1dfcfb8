//! The look of a bone or a skin.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scene::channel::FRACTION;
use crate::scene::color::Color;
use crate::scene::limits::{Fault, in_range};

/// How a bone or a skin is drawn. Its light, and what it leaves unsaid, are the first material's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Paint {
    pub color: Color,
    /// How deep its shadow and its lit rim are.
    pub shading: f64,
    /// In pixels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ink: Option<Color>,
    /// Over the materials and the obstacles, rather than behind them.
    pub front: bool,
}

impl Default for Paint {
    fn default() -> Self {
        Self { color: Color([0xf6, 0xb9, 0x8c, 0xff]), shading: 0.5, line: None, ink: None, front: false }
    }
}

impl Paint {
    pub const LINES: std::ops::RangeInclusive<f64> = 0.0..=100.0;

    pub(super) fn check(&self) -> Result<(), Fault> {
        in_range("paint.shading", self.shading, &FRACTION)?;
        self.line.map_or(Ok(()), |line| in_range("paint.line", line, &Self::LINES))
    }
}
