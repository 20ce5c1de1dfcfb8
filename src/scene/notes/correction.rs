//! What every correction has, whether it is sculpted or painted.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::geom::ease::smoothstep;
use crate::scene::defaults::is_default;
use crate::scene::limits::{Fault, MAX_FRAMES, in_range};
use crate::scene::material::Material;
use crate::scene::time::Frame;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Correction {
    /// The frame of the take that it was drawn on, where it is at full strength.
    pub frame: Frame,
    /// It eases in over this many frames before that one.
    #[serde(default = "usual_ease")]
    pub before: Frame,
    /// It eases out over this many frames after it.
    #[serde(default = "usual_ease")]
    pub after: Frame,
    /// Left out of the picture.
    #[serde(default, skip_serializing_if = "is_default")]
    pub muted: bool,
    /// The name of the only material that it acts on; without it, any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub material: Option<String>,
}

fn usual_ease() -> Frame {
    Correction::USUAL_EASE
}

impl Correction {
    pub const USUAL_EASE: Frame = 6;
    pub const LONGEST_EASE: Frame = 1000;

    pub fn on(frame: Frame) -> Self {
        Self { frame, before: Self::USUAL_EASE, after: Self::USUAL_EASE, muted: false, material: None }
    }

    /// The first and last frame that it changes.
    pub fn span(&self) -> [Frame; 2] {
        [self.frame - self.before, self.frame + self.after]
    }

    /// The frames just outside its span. It acts between them, so that it eases in slow motion too.
    pub fn rests(&self) -> [Frame; 2] {
        [self.frame - self.before - 1, self.frame + self.after + 1]
    }

    /// 1 on its frame, and 0 outside its span or if it is muted. `time` counts the take's frames.
    pub fn weight(&self, time: f64) -> f64 {
        let frame = f64::from(self.frame);
        let rest = f64::from(self.rests()[usize::from(time > frame)]);
        if self.muted { 0.0 } else { smoothstep((time - rest) / (frame - rest)) }
    }

    /// As it is seen from `time`. `lap` is a loop's first frame and the one after its last.
    ///
    /// A loop shows it on every lap, eased over half a lap at most each way, or never if its frame is outside the lap.
    pub fn near(&self, time: f64, lap: Option<[Frame; 2]>) -> Option<Self> {
        let Some([first, end]) = lap else { return Some(self.clone()) };
        let (length, longest) = (end - first, ((end - first) / 2 - 1).max(0));
        let laps = ((time - f64::from(self.frame)) / f64::from(length)).round() as Frame;
        let (frame, before, after) = (self.frame + laps * length, self.before.min(longest), self.after.min(longest));
        (first..end).contains(&self.frame).then(|| Self { frame, before, after, ..self.clone() })
    }

    /// Whether it may change the material at `index` of `materials`.
    pub fn acts_on(&self, materials: &[Material], index: usize) -> bool {
        self.material.as_ref().is_none_or(|name| materials.get(index).is_some_and(|it| it.name == *name))
    }

    pub(super) fn validate(&self, materials: &[Material]) -> Result<(), Fault> {
        in_range("frame", self.frame, &(-MAX_FRAMES..=MAX_FRAMES))?;
        in_range("before", self.before, &(0..=Self::LONGEST_EASE))?;
        in_range("after", self.after, &(0..=Self::LONGEST_EASE))?;
        let names = Vec::from_iter(materials.iter().map(|material| material.name.as_str()));
        match self.material.as_deref().filter(|name| !names.contains(name)) {
            Some(name) => {
                Err(Fault::new("material", format!("no material is named {name:?}; the scene has {names:?}")))
            }
            None => Ok(()),
        }
    }
}
