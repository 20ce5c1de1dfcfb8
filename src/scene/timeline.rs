//! The animator's notes on time. They change neither the take nor the picture.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::limits::{Fault, MAX_FRAMES, in_range};
use super::time::Frame;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Timeline {
    /// The first and last frame that the app plays; without it, the whole shot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub play: Option<[Frame; 2]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub markers: Vec<Marker>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Marker {
    pub frame: Frame,
    #[serde(default)]
    pub name: String,
}

impl Timeline {
    pub(super) fn check(&self) -> Result<(), Fault> {
        if let Some([first, last]) = self.play {
            in_range("play[0]", first, &(1..=MAX_FRAMES))?;
            in_range("play[1]", last, &(first..=MAX_FRAMES))?;
        }
        self.markers.iter().enumerate().try_for_each(|(index, marker)| {
            in_range(&format!("markers[{index}].frame"), marker.frame, &(-MAX_FRAMES..=MAX_FRAMES))
        })
    }
}
