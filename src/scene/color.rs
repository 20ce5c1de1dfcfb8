//! Colours as the scene writes them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// sRGB with straight alpha, written as in CSS: `#rrggbb`, `#rrggbbaa`, `#rgb` or `#rgba`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(extend("pattern" = "^#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$"))]
pub struct Color(pub [u8; 4]);

impl Color {
    pub const CLEAR: Self = Self([0; 4]);
}

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.parse::<svgtypes::Color>() {
            Ok(color) if text.starts_with('#') => Ok(Self([color.red, color.green, color.blue, color.alpha])),
            _ => Err(format!("{text:?} is not a colour; write \"#rrggbb\" or \"#rrggbbaa\"")),
        }
    }
}

impl From<Color> for String {
    fn from(color: Color) -> Self {
        match u32::from_be_bytes(color.0) {
            rgba if rgba & 0xff == 0xff => format!("#{:06x}", rgba >> 8),
            rgba => format!("#{rgba:08x}"),
        }
    }
}
