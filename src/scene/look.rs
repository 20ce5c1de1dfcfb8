//! How a liquid is drawn. Nothing here affects the take.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::channel::{Channels, Spec, channels};
use super::color::Color;
use super::defaults::is_default;
use super::keys::Keyed;
use super::limits::{Fault, check_channels, in_range};
use super::style::Style;

/// The settings of every look, so that switching between them loses nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    pub kind: LookKind,
    #[serde(skip_serializing_if = "is_default")]
    pub points: Points,
    #[serde(skip_serializing_if = "is_default")]
    pub sprites: Sprites,
    #[serde(skip_serializing_if = "is_default")]
    pub squares: Squares,
    #[serde(skip_serializing_if = "is_default")]
    pub metaballs: Metaballs,
    pub cel: Style,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum LookKind {
    Points,
    Sprites,
    Squares,
    Metaballs,
    #[default]
    Cel,
}

impl LookKind {
    pub const ALL: [Self; 5] = [Self::Cel, Self::Metaballs, Self::Squares, Self::Sprites, Self::Points];

    /// Its name in the scene file and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Points => "points",
            Self::Sprites => "sprites",
            Self::Squares => "squares",
            Self::Metaballs => "metaballs",
            Self::Cel => "cel",
        }
    }
}

// Only those of the chosen look.
channels! {
    Look {
        points if |look| look.kind == LookKind::Points,
        sprites if |look| look.kind == LookKind::Sprites,
        metaballs if |look| look.kind == LookKind::Metaballs,
        cel if |look| look.kind == LookKind::Cel,
    }
}

impl Look {
    /// The colours of the chosen look, each with its name in the scene file.
    pub fn colors(&mut self) -> Vec<(&'static str, &mut Color)> {
        let Metaballs { fast, slow, outline, .. } = &mut self.metaballs;
        match self.kind {
            LookKind::Points => vec![("color", &mut self.points.color)],
            LookKind::Sprites => vec![("color", &mut self.sprites.color)],
            LookKind::Squares => vec![("color", &mut self.squares.color)],
            LookKind::Metaballs => vec![("fast", fast), ("slow", slow), ("outline", outline)],
            LookKind::Cel => self.cel.colors(),
        }
    }

    /// Checks the looks that aren't chosen too, since `--look` can choose any.
    pub fn validate(&self) -> Result<(), Fault> {
        if !Squares::REFINEMENTS.contains(&self.squares.refinement) {
            let cause = format!("{} is not allowed; it may be 1, 2 or 4", self.squares.refinement);
            return Err(Fault::new("squares.refinement", cause));
        }
        in_range("metaballs.window", self.metaballs.window, &(1..=Metaballs::LONGEST_WINDOW))?;
        LookKind::ALL.into_iter().try_for_each(|kind| {
            check_channels(Self { kind, ..self.clone() }.channels()).map_err(|fault| fault.within(kind.name()))
        })
    }
}

const BLUE: Color = Color([0x2f, 0x8f, 0xe0, 0xff]);

/// A dot for each particle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Points {
    pub color: Color,
    /// A dot's width, in particle spacings.
    pub size: Keyed<f64>,
}

channels! {
    Points {
        size => Spec::new("Size of marks", 0.1..=4.0).tooltip("A dot's width, in particle spacings."),
    }
}

impl Default for Points {
    fn default() -> Self {
        Self { color: BLUE, size: 0.75.into() }
    }
}

/// A small picture for each particle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sprites {
    /// A PNG file, relative to the scene's; without it, a soft spot of `color`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<PathBuf>,
    pub color: Color,
    /// A sprite's width, in particle spacings.
    pub size: Keyed<f64>,
}

channels! {
    Sprites {
        size => Spec::new("Size of marks", 0.5..=40.0).tooltip("A sprite's width, in particle spacings."),
    }
}

impl Default for Sprites {
    fn default() -> Self {
        Self { picture: None, color: Color([0x2f, 0x8f, 0xe0, 0x90]), size: 4.0.into() }
    }
}

/// A flat shape of the liquid's true area.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Squares {
    pub color: Color,
    /// Squares to a side of the simulation's cell.
    pub refinement: u32,
}

impl Squares {
    pub const REFINEMENTS: [u32; 3] = [1, 2, 4];
}

impl Default for Squares {
    fn default() -> Self {
        Self { color: BLUE, refinement: 2 }
    }
}

/// A smooth shape, shaded by how far the liquid has lately moved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Metaballs {
    pub fast: Color,
    pub slow: Color,
    pub outline: Color,
    /// The speed that takes the `fast` colour, in px/s.
    pub fast_speed: Keyed<f64>,
    /// The outline's width, in pixels.
    pub line: Keyed<f64>,
    /// The frames over which motion is measured.
    pub window: u32,
}

channels! {
    Metaballs {
        fast_speed => Spec::new("Fast at", 1.0..=20_000.0).slider(1.0..=4000.0)
            .tooltip("The speed that takes the fast colour."),
        line => Spec::new("Line", 0.0..=40.0).tooltip("The outline's width."),
    }
}

impl Metaballs {
    pub const LONGEST_WINDOW: u32 = 12;
}

impl Default for Metaballs {
    fn default() -> Self {
        Self {
            fast: Color([0xb4, 0xe8, 0xff, 0xff]),
            slow: Color([0x14, 0x52, 0xb0, 0xff]),
            outline: Color([0x0c, 0x2f, 0x6e, 0xff]),
            fast_speed: 1200.0.into(),
            line: 2.0.into(),
            window: 4,
        }
    }
}
