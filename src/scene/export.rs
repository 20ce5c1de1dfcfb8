//! How the shot is handed on. Nothing here affects the take.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use kurbo::Rect;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::canvas::Canvas;
use super::channel::{COORDINATE, Channels, Spec, channels};
use super::frames::Frames;
use super::keys::{Keyed, Pair};
use super::limits::{Fault, MAX_SIDE, check_channels, in_range};
use super::pass::ExportPass;
use super::time::Frame;

pub const SCALES: RangeInclusive<f64> = 0.001..=64.0;
pub const STEPS: RangeInclusive<f64> = 1.0..=64.0;
/// In an output's path, it stands for the name of the scene's file.
pub const SCENE_NAME: &str = "{scene}";
const DEFAULT_OUTPUT: &str = "exports/{scene}/{scene}.####.png";
const START_NUMBERS: RangeInclusive<i32> = 0..=99_999_999;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Export {
    /// Relative to the scene's folder. Its extension picks the format, `####` stands for the frame's number, and
    /// `{scene}` for the scene's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<PathBuf>,
    /// Without it, the whole shot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frames: Option<Frames>,
    /// The number in the first frame's file name; without it, the frame's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_number: Option<i32>,
    /// Exported pixels to a canvas pixel.
    pub scale: f64,
    /// Left, top, width and height on the canvas; without it, the whole canvas.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crop: Option<[f64; 4]>,
    /// The frames that each drawing is held for. A key starts a new drawing, and holds whatever its ease.
    pub step: Keyed<f64>,
    pub passes: Vec<ExportPass>,
    /// Obstacles cut holes in the picture, through which the painted set shows.
    pub holdouts: bool,
    /// Warn of frames on which the effect touches the edge of the picture.
    pub clear_border: bool,
    /// The frames become a seamless cycle.
    #[serde(rename = "loop")]
    pub looped: bool,
    pub atlas: Atlas,
}

impl Default for Export {
    fn default() -> Self {
        Self {
            output: None,
            frames: None,
            start_number: None,
            scale: 1.0,
            crop: None,
            step: 1.0.into(),
            passes: vec![ExportPass::Picture],
            holdouts: false,
            clear_border: false,
            looped: false,
            atlas: Atlas::default(),
        }
    }
}

/// Lengths are exported pixels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Atlas {
    pub layout: Layout,
    /// The clear gap between sprites; without it, 2 when packed and 0 in a grid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub padding: Option<u32>,
    /// How far each sprite's edge is repeated outwards; without it, 1 when packed and 0 in a grid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extrude: Option<u32>,
    /// The grid's columns; without it, as many as make the sheet most nearly square.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub columns: Option<u32>,
    /// The point of the canvas that a game places; without it, the centre of the picture.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pivot: Option<Pair>,
    /// The longest that a sheet's side may be.
    pub max_size: u32,
    /// Past `max_size`, go on to further sheets rather than refuse.
    pub split: bool,
}

impl Default for Atlas {
    fn default() -> Self {
        let layout = Layout::Packed;
        Self { layout, padding: None, extrude: None, columns: None, pivot: None, max_size: 4096, split: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// Each drawing trimmed to its paint.
    Packed,
    /// Whole drawings, in rows from the top left.
    Grid,
}

impl Layout {
    pub const ALL: [Self; 2] = [Self::Packed, Self::Grid];

    pub fn name(self) -> &'static str {
        match self {
            Self::Packed => "packed",
            Self::Grid => "grid",
        }
    }
}

impl Atlas {
    pub fn padding(&self) -> u32 {
        self.padding.unwrap_or(if self.layout == Layout::Packed { 2 } else { 0 })
    }

    pub fn extrude(&self) -> u32 {
        self.extrude.unwrap_or(u32::from(self.layout == Layout::Packed))
    }

    fn validate(&self) -> Result<(), Fault> {
        in_range("padding", self.padding(), &(0..=64))?;
        in_range("extrude", self.extrude(), &(0..=64))?;
        in_range("columns", self.columns.unwrap_or(1), &(1..=MAX_SIDE))?;
        in_range("max_size", self.max_size, &(1..=MAX_SIDE))?;
        self.pivot.into_iter().flatten().try_for_each(|number| in_range("pivot", number, &COORDINATE))
    }
}

channels! {
    Export {
        step => Spec::new("Hold each for", STEPS).slider(1.0..=6.0)
            .tooltip("Frames to a drawing: 1 is on ones, 2 on twos."),
    }
}

impl Export {
    /// Where a scene of this name, kept in this folder, is exported to.
    pub fn path(&self, folder: &Path, scene_name: &str) -> PathBuf {
        let output = self.output.as_deref().unwrap_or(Path::new(DEFAULT_OUTPUT));
        folder.join(output.to_str().map_or(output.into(), |text| PathBuf::from(text.replace(SCENE_NAME, scene_name))))
    }

    /// Exports other frames, each under the number that it had, so that a range rendered again replaces its own files.
    pub fn choose_frames(&mut self, frames: Frames) {
        let moved = frames.first() - self.frames.as_ref().map_or(1, Frames::first);
        self.start_number = self.start_number.map(|number| number + moved);
        self.frames = Some(frames);
    }

    /// The part of the canvas that is exported, before the camera moves it.
    pub fn region(&self, canvas: &Canvas) -> Rect {
        self.crop.map_or(canvas.bounds(), |[x, y, width, height]| Rect::new(x, y, x + width, y + height))
    }

    /// The exported picture's width and height.
    pub fn size(&self, canvas: &Canvas) -> [u32; 2] {
        let size = self.region(canvas).size();
        [size.width, size.height].map(|side| (side * self.scale).round().max(1.0) as u32)
    }

    /// The frame whose drawing is shown on `frame`.
    pub fn drawn_frame(&self, frame: Frame) -> Frame {
        let keys = self.step.keys();
        let latest = keys[..keys.partition_point(|key| key.frame <= frame)].last();
        let (since, step) = latest.map_or((1, *self.step.first()), |key| (key.frame.max(1), key.value));
        frame - (frame - since).rem_euclid((step as Frame).max(1))
    }

    pub fn validate(&self) -> Result<(), Fault> {
        in_range("start_number", self.start_number.unwrap_or(0), &START_NUMBERS)?;
        in_range("scale", self.scale, &SCALES)?;
        for (index, number) in self.crop.into_iter().flatten().enumerate() {
            let range = if index < 2 { COORDINATE } else { 1.0..=*COORDINATE.end() };
            in_range(&format!("crop[{index}]"), number, &range)?;
        }
        check_channels(self.channels())?;
        let mut steps = self.step.keys().iter().map(|key| &key.value).chain([self.step.first()]);
        if let Some(step) = steps.find(|step| step.fract() != 0.0) {
            return Err(Fault::new("step", format!("a drawing is held for a whole number of frames, not {step}")));
        }
        let is_repeat = |index: usize| self.passes[..index].contains(&self.passes[index]);
        if self.passes.is_empty() || (0..self.passes.len()).any(is_repeat) {
            let names = ExportPass::list();
            return Err(Fault::new("passes", format!("choose at least one, each only once, from {names}")));
        }
        let mut in_files = HashSet::new();
        if let Some(pass) = self.passes.iter().find(|pass| !in_files.insert(pass.in_file_names().to_lowercase())) {
            let cause = "differs from another only in its capitals, which many disks ignore; rename one of the effects";
            return Err(Fault::new("passes", format!("{:?} {cause}", pass.name())));
        }
        self.atlas.validate().map_err(|fault| fault.within("atlas"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_of_the_step_starts_a_new_drawing() {
        let keys =
            r#"{"step": {"keys": [{"frame": 3, "value": 2}, {"frame": 6, "value": 1}, {"frame": 8, "value": 3}]}}"#;
        let export: Export = serde_json::from_str(keys).unwrap();
        let drawn: Vec<Frame> = (1..=12).map(|frame| export.drawn_frame(frame)).collect();
        assert_eq!(drawn, [1, 1, 3, 3, 5, 6, 7, 8, 8, 8, 11, 11]);
    }
}
