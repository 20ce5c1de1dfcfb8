//! How an emitter's particles are drawn. None of it affects the take.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scene::channel::{Channels, FRACTION, Spec, channels};
use crate::scene::color::Color;
use crate::scene::defaults::is_default;
use crate::scene::keys::Keyed;
use crate::scene::limits::{Fault, at_most, check_channels, in_range};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ParticleLook {
    pub shape: ParticleShape,
    /// A sprite's, which the colours tint.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<PathBuf>,
    /// Whether a sprite turns to face the way that it goes.
    #[serde(skip_serializing_if = "is_default")]
    pub turns: bool,
    /// Rows of colours from birth to death. Each particle, or each burst of secondaries, draws one row at random.
    /// Without them a secondary emitter has its parent's, and any other is white.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub colors: Option<Vec<Vec<Color>>>,
    /// Whether colours run into each other, rather than change in flat steps.
    #[serde(skip_serializing_if = "is_default")]
    pub blend: bool,
    /// Factors on the radius, evenly spaced from birth to death.
    pub sizes: Vec<f64>,
    /// The seconds of motion that a streak shows.
    pub tail: Keyed<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub halo: Keyed<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub twinkle: Keyed<f64>,
    /// A dark tone and a highlight, from the first material's light.
    #[serde(skip_serializing_if = "is_default")]
    pub roundness: Keyed<f64>,
    /// The outline's width, and the wire's.
    #[serde(skip_serializing_if = "is_default")]
    pub ink_width: Keyed<f64>,
    pub ink: Color,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ParticleShape {
    Dot,
    Streak,
    Star,
    Bubble,
    Bird,
    Walker,
    Sprite,
}

impl Default for ParticleLook {
    fn default() -> Self {
        Self {
            shape: ParticleShape::Dot,
            picture: None,
            turns: false,
            colors: None,
            blend: false,
            sizes: vec![1.0],
            tail: 0.06.into(),
            halo: Keyed::default(),
            twinkle: Keyed::default(),
            roundness: Keyed::default(),
            ink_width: Keyed::default(),
            ink: Color([0x1b, 0x22, 0x40, 0xff]),
        }
    }
}

channels! {
    ParticleLook {
        tail => Spec::new("Tail", 0.0..=2.0).slider(0.0..=0.5).tooltip("The seconds of motion that a streak shows."),
        halo => Spec::new("Halo", FRACTION).tooltip("Two flat rings of glow."),
        twinkle => Spec::new("Twinkle", FRACTION).tooltip("A flicker in size."),
        roundness => Spec::new("Roundness", FRACTION).tooltip("A shadow and a highlight, from the scene's light."),
        ink_width => Spec::new("Outline", 0.0..=100.0).slider(0.0..=10.0)
            .tooltip("Its width in canvas pixels. A wire is drawn with it too."),
    }
}

impl ParticleLook {
    /// The most rows of colours, colours in a row, and sizes.
    pub const MAX_STOPS: usize = 8;
    pub const MAX_SIZE: f64 = 20.0;

    pub(super) fn validate(&self) -> Result<(), Fault> {
        let some = |place: &str, count: usize, things: &str| match count {
            0 => Err(Fault::new(place, format!("there are no {things}; give at least one"))),
            _ => at_most(place, count, Self::MAX_STOPS, things),
        };
        self.colors.iter().try_for_each(|rows| some("colors", rows.len(), "rows of colours"))?;
        for (index, row) in self.colors.iter().flatten().enumerate() {
            some(&format!("colors[{index}]"), row.len(), "colours")?;
        }
        some("sizes", self.sizes.len(), "sizes")?;
        for (index, &size) in self.sizes.iter().enumerate() {
            in_range(&format!("sizes[{index}]"), size, &(0.0..=Self::MAX_SIZE))?;
        }
        check_channels(self.channels())
    }
}
