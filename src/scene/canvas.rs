//! The picture that the shot is made for.

use kurbo::Rect;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::color::Color;
use super::defaults::is_default;
use super::time::Frame;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Canvas {
    pub width: u32,
    pub height: u32,
    pub fps: f64,
    pub frames: Frame,
    pub background: Color,
    /// Degrees above the side view. It changes only the drawing.
    #[serde(skip_serializing_if = "is_default")]
    pub tilt: f64,
    /// Only on the copy that a placed effect is drawn from: its scale in the shot. Its pixel art is then marked for
    /// pixels that will be of their usual size there, and is cut into squares once it is placed.
    #[serde(skip)]
    pub magnified: Option<f64>,
}

impl Default for Canvas {
    fn default() -> Self {
        Self { width: 1920, height: 1080, fps: 24.0, frames: 72, background: Color::CLEAR, tilt: 0.0, magnified: None }
    }
}

impl Canvas {
    /// From any higher, what stands in the slice would have to be foreshortened.
    pub const MAX_TILT: f64 = 60.0;

    pub fn bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.width.into(), self.height.into())
    }
}
