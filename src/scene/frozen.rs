//! What a scene knows of its approved frames: how far they go, and the file that holds them.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::limits::{Fault, MAX_FRAMES, in_range};
use super::time::Frame;

pub const EXTENSION: &str = "plashtake";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Frozen {
    /// The last frame that is frozen.
    pub through: Frame,
    /// On disk it is relative to the scene. Loading makes it absolute, so that the take needs nothing but the scene.
    pub file: PathBuf,
    /// Tells that file from any other.
    pub checksum: u32,
}

impl Frozen {
    /// The place of the `Fault` with which an edit of frozen frames is refused.
    pub const PLACE: &str = "frozen";

    pub(super) fn validate(&self) -> Result<(), Fault> {
        in_range("through", self.through, &(1..=MAX_FRAMES))
    }
}
