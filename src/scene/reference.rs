//! The rest of the shot: a picture or a numbered sequence that the effect is matched to.

use std::path::PathBuf;

use kurbo::{Rect, Size, Vec2};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::canvas::Canvas;
use super::channel::{COORDINATE, Channels, FRACTION, SCALE, Spec, channels};
use super::keys::{Keyed, Pair};
use super::limits::{Fault, MAX_FRAMES, check_channels, in_range};
use super::time::Frame;

/// It is fitted to the canvas and centred, then scaled about its centre and offset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reference {
    /// A PNG, JPEG or GIF file, relative to the scene's folder. An animated GIF or PNG plays.
    pub file: PathBuf,
    /// Play all the files that are named like `file` but for their last number, one a frame.
    #[serde(default)]
    pub sequence: bool,
    /// How many frames after frame 1 the sequence starts.
    #[serde(default)]
    pub frame_offset: Frame,
    /// Over the effect rather than behind it.
    #[serde(default)]
    pub in_front: bool,
    #[serde(default = "one")]
    pub opacity: Keyed<f64>,
    #[serde(default)]
    pub offset: Keyed<Pair>,
    #[serde(default = "one")]
    pub scale: Keyed<f64>,
    /// Shown in exports too, not only on the canvas.
    #[serde(default)]
    pub exported: bool,
}

fn one() -> Keyed<f64> {
    1.0.into()
}

channels! {
    Reference {
        opacity => Spec::new("Opacity", FRACTION).tooltip("From clear to solid."),
        offset => Spec::new("Offset", COORDINATE).tooltip("Rightwards and downwards, in canvas pixels."),
        scale => Spec::new("Scale", SCALE).slider(0.1..=4.0).tooltip("At 1 it fits the canvas."),
    }
}

impl Reference {
    pub fn new(file: PathBuf, sequence: bool) -> Self {
        let (opacity, offset, scale) = (one(), Keyed::default(), one());
        Self { file, sequence, frame_offset: 0, in_front: false, opacity, offset, scale, exported: false }
    }

    /// Whether it may differ from one frame to the next.
    pub fn moves(&self) -> bool {
        self.sequence || [self.opacity.keys().len(), self.offset.keys().len(), self.scale.keys().len()] != [0; 3]
    }

    /// Where a picture of this width and height lies on the canvas.
    pub fn place(&self, canvas: &Canvas, [width, height]: [u32; 2], frame: Frame) -> Rect {
        let (page, size) = (canvas.bounds(), Size::new(width.into(), height.into()));
        let fit = (page.width() / size.width).min(page.height() / size.height);
        let [x, y] = self.offset.within(frame, 0.0);
        Rect::from_center_size(page.center() + Vec2::new(x, y), size * fit * self.scale.within(frame, 0.0))
    }

    pub fn validate(&self) -> Result<(), Fault> {
        in_range("frame_offset", self.frame_offset, &(-MAX_FRAMES..=MAX_FRAMES))?;
        check_channels(self.channels())
    }
}
