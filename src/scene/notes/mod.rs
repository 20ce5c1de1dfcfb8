//! A director's notes: changes to what is shown of a take, which never change the take.

pub mod camera;
pub mod correction;
pub mod hidden;
pub mod paint;
pub mod sculpt;
pub mod splash;

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::channel::{Channels, FRACTION, Section, Spec, channels};
use super::defaults::is_default;
use super::keys::Keyed;
use super::limits::{Fault, MAX_FRAMES, check_channels, in_range};
use super::material::Material;
use camera::Camera;
use correction::Correction;
use hidden::Hidden;
use paint::Paint;
use sculpt::Sculpt;
use splash::SplashNote;

pub const HOLE_SIZES: RangeInclusive<f64> = 0.25..=4.0;
pub const TAKE_TIMES: RangeInclusive<f64> = 1.0..=MAX_FRAMES as f64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Notes {
    /// For each frame of the output, the take's frame, which need not be whole. The output ends on its last key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retime: Option<Keyed<f64>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hidden: Vec<Hidden>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub splashes: Vec<SplashNote>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sculpts: Vec<Sculpt>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paint: Vec<Paint>,
    /// From 0, where the liquid is whole, to 1, where none is left. Its keys are on the take's clock.
    #[serde(skip_serializing_if = "is_default")]
    pub dissolve: Keyed<f64>,
    /// Scales the holes and drops that the liquid dissolves into.
    pub hole_size: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub camera: Camera,
}

impl Default for Notes {
    fn default() -> Self {
        let (retime, hidden, splashes, sculpts, paint, dissolve, camera) = Default::default();
        Self { retime, hidden, splashes, sculpts, paint, dissolve, hole_size: 1.0, camera }
    }
}

channels! {
    Notes {
        retime => Spec::new("Take's frame", TAKE_TIMES).slider(1.0..=100.0).under(Section::Retime)
            .tooltip("The moment of the take that this frame shows. Shape the curve in the graph."),
        dissolve => Spec::new("Dissolve", FRACTION).under(Section::Dissolve)
            .tooltip("Thins every material, opens holes and breaks it up. At 1 none is left."),
    }
}

impl Notes {
    pub fn corrections(&self) -> impl Iterator<Item = &Correction> {
        self.sculpts.iter().map(|sculpt| &sculpt.correction).chain(self.paint.iter().map(|paint| &paint.correction))
    }

    pub fn corrections_mut(&mut self) -> impl Iterator<Item = &mut Correction> {
        let sculpts = self.sculpts.iter_mut().map(|sculpt| &mut sculpt.correction);
        sculpts.chain(self.paint.iter_mut().map(|paint| &mut paint.correction))
    }

    pub fn retain_corrections(&mut self, is_kept: impl Fn(&Correction) -> bool) {
        self.sculpts.retain(|sculpt| is_kept(&sculpt.correction));
        self.paint.retain(|paint| is_kept(&paint.correction));
    }

    pub(super) fn validate(&self, materials: &[Material]) -> Result<(), Fault> {
        match self.retime.as_ref().map(Keyed::keys) {
            Some([]) => return Err(Fault::new("retime", "it needs keys, from the output's frames to the take's")),
            Some([first, ..]) => in_range("retime.keys[0].frame", first.frame, &(1..=MAX_FRAMES))?,
            None => {}
        }
        check_channels(self.channels())?;
        in_range("hole_size", self.hole_size, &HOLE_SIZES)?;
        check_channels(self.camera.channels()).map_err(|fault| fault.within("camera"))?;
        splash::validate(&self.splashes).map_err(|fault| fault.within("splashes"))?;
        sculpt::validate(&self.sculpts, materials).map_err(|fault| fault.within("sculpts"))?;
        paint::validate(&self.paint, materials).map_err(|fault| fault.within("paint"))?;
        hidden::validate(&self.hidden).map_err(|fault| fault.within("hidden"))
    }
}
