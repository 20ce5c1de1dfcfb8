//! A splash that is placed by hand, and only drawn.

use std::ops::RangeInclusive;

use kurbo::Circle;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scene::channel::{ANGLE, AT, FRACTION, Spec, channels};
use crate::scene::defaults::{fixed, is_default, is_one};
use crate::scene::depth::Depth;
use crate::scene::fields::{Fields, Mirror};
use crate::scene::keys::{Keyed, Pair};
use crate::scene::limits::{Fault, in_range};
use crate::scene::material::MaterialKind;
use crate::scene::notes::splash::{DropSet, HEIGHT, LEAN, SplashShape, TEAR, WIDTH};
use crate::scene::time::Frame;

pub const SIZE: Spec =
    Spec::new("Size", 1.0..=4000.0).slider(10.0..=400.0).tooltip("Across its foot, in canvas pixels.");

/// It opens on its first frame, and then plays itself out. It needs no liquid, and moves none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Splash {
    /// The middle of its foot, before `depth` takes it across the plane.
    pub at: Keyed<Pair>,
    /// Across its foot.
    #[serde(default = "fixed::<100>")]
    pub size: Keyed<f64>,
    /// From a range, its seed picks one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub depth: Depth,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sort: SplashSort,
    /// A factor on the height that its size gives it.
    #[serde(default = "fixed::<1>", skip_serializing_if = "is_one")]
    pub height: Keyed<f64>,
    /// The same for its width, which leaves it as high.
    #[serde(default = "fixed::<1>", skip_serializing_if = "is_one")]
    pub width: Keyed<f64>,
    /// From -1, a whole sheet, to 1, lace.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tear: Keyed<f64>,
    /// Degrees clockwise.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lean: Keyed<f64>,
    /// Another number gives another splash of the same size.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seed: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden_drops: DropSet,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub material: Option<String>,
    /// Given for a simulated splash that has been placed again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blow: Option<Blow>,
}

/// What threw a simulated splash. With it, the same splash is drawn with no liquid.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Blow {
    /// The impact's id, which gives the splash its fingers and holes.
    pub impact: u64,
    /// Its speed squared, over gravity times its size.
    pub froude: f64,
    /// The surface that it struck, and the way that it threw, in degrees clockwise from level and from upright.
    pub slope: f64,
    pub slant: f64,
    /// The fraction of the frame before its first that had gone by when it struck.
    pub late: f64,
}

impl Blow {
    pub const FROUDES: RangeInclusive<f64> = 0.0..=1e6;

    fn validate(&self) -> Result<(), Fault> {
        in_range("impact", self.impact, &(0..=(1 << f64::MANTISSA_DIGITS) - 1))?;
        in_range("froude", self.froude, &Self::FROUDES)?;
        in_range("slope", self.slope, &ANGLE).and(in_range("slant", self.slant, &ANGLE))?;
        in_range("late", self.late, &FRACTION)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SplashSort {
    /// As when something falls into a pool.
    #[default]
    Crown,
    /// Low and wide, as when liquid falls on a floor.
    Splat,
    /// As when a wave meets a rock.
    Fan,
}

impl Splash {
    pub fn new(at: Pair, size: f64) -> Self {
        let (depth, sort, tear, lean, seed, hidden_drops, material, blow) = Default::default();
        let (at, size, height, width) = (at.into(), size.into(), fixed::<1>(), fixed::<1>());
        Self { at, size, depth, sort, height, width, tear, lean, seed, hidden_drops, material, blow }
    }

    /// `fraction` of the way from `frame` to the next.
    pub fn shape(&self, frame: Frame, fraction: f64) -> SplashShape {
        let [height, width, tear, lean] =
            [&self.height, &self.width, &self.tear, &self.lean].map(|keyed| keyed.within(frame, fraction));
        SplashShape { height, width, tear, lean, seed: self.seed, hidden: false, hidden_drops: self.hidden_drops }
    }
}

channels! {
    Splash {
        at => AT,
        size => SIZE,
        height => HEIGHT,
        width => WIDTH,
        tear => TEAR,
        lean => LEAN,
    }
}

impl Fields for Splash {
    fn disc(&self, frame: Frame, fraction: f64) -> Option<Circle> {
        let [x, y] = self.at.within(frame, fraction);
        Some(Circle::new((x, y), 0.5 * self.size.within(frame, fraction)))
    }

    fn place_mut(&mut self) -> Option<&mut Keyed<Pair>> {
        Some(&mut self.at)
    }

    fn material(&self) -> Option<&str> {
        self.material.as_deref()
    }

    fn material_mut(&mut self) -> Option<&mut Option<String>> {
        Some(&mut self.material)
    }

    fn refusal(&self, kind: MaterialKind) -> Option<&'static str> {
        (kind != MaterialKind::Liquid).then_some("only a liquid splashes. Name one, or use a body with a burst")
    }

    fn acts(&self) -> bool {
        false
    }

    fn mirror(&mut self, _: Mirror) {
        self.blow = self.blow.map(|blow| Blow { slope: -blow.slope, slant: -blow.slant, ..blow });
    }

    fn check(&self) -> Result<(), Fault> {
        self.blow.iter().try_for_each(|blow| blow.validate().map_err(|fault| fault.within("blow")))?;
        self.depth.validate()
    }
}
