//! How a material is drawn. Nothing here affects the take.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::channel::{Channel, ChannelMut, Channels, Spec, channels};
use super::color::Color;
use super::defaults::is_default;
use super::gas_style::GasStyle;
use super::keys::Keyed;
use super::limits::{Fault, check_channels, in_range};
use super::style::Style;

/// What the scene needs to know of one look's settings, beside their channels.
trait LookSettings: Channels {
    /// Each with its name in the scene file.
    fn colors(&mut self) -> Vec<(&'static str, &mut Color)>;

    /// Checks what its channels don't cover.
    fn check(&self) -> Result<(), Fault> {
        Ok(())
    }

    /// How many frames before the one that it draws it reads.
    fn earlier_frames(&self) -> u32 {
        0
    }
}

/// Declares `Look` and `LookKind` from one list. A look's field is also its name in the file and on the command line.
macro_rules! looks {
    ($($(#[$attribute:meta])* $variant:ident => $field:ident: $settings:ty,)*) => {
        /// The settings of every look, so that switching between them loses nothing.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        pub struct Look {
            pub kind: LookKind,
            $($(#[$attribute])* pub $field: $settings,)*
            /// For fire and smoke, it takes the place of `cel`.
            #[serde(skip_serializing_if = "is_default")]
            pub gas: GasStyle,
        }

        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "lowercase")]
        pub enum LookKind {
            $($variant,)*
        }

        impl LookKind {
            pub const ALL: [Self; [$(stringify!($field)),*].len()] = [$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($field),)*
                }
            }
        }

        impl Look {
            fn settings(&self, kind: LookKind) -> &dyn LookSettings {
                match kind {
                    $(LookKind::$variant => &self.$field,)*
                }
            }

            fn chosen_mut(&mut self) -> &mut dyn LookSettings {
                match self.kind {
                    $(LookKind::$variant => &mut self.$field,)*
                }
            }
        }
    };
}

// The first is the default.
looks! {
    Cel => cel: Style,
    #[serde(skip_serializing_if = "is_default")]
    Metaballs => metaballs: Metaballs,
    #[serde(skip_serializing_if = "is_default")]
    Squares => squares: Squares,
    #[serde(skip_serializing_if = "is_default")]
    Sprites => sprites: Sprites,
    #[serde(skip_serializing_if = "is_default")]
    Points => points: Points,
    #[serde(skip_serializing_if = "is_default")]
    Soft => soft: Soft,
}

impl Default for LookKind {
    fn default() -> Self {
        Self::ALL[0]
    }
}

/// Only those of the chosen look.
impl Channels for Look {
    fn channels(&self) -> Vec<Channel<'_>> {
        self.settings(self.kind).channels()
    }

    fn channels_mut(&mut self) -> Vec<ChannelMut<'_>> {
        self.chosen_mut().channels_mut()
    }
}

impl Look {
    /// The chosen look's settings, or the gas style in their place.
    pub fn picked(&self, gas: bool) -> &dyn Channels {
        if gas { &self.gas } else { self }
    }

    pub fn picked_mut(&mut self, gas: bool) -> &mut dyn Channels {
        if gas { &mut self.gas } else { self }
    }

    /// The colours of the chosen look, each with its name in the scene file.
    pub fn colors(&mut self) -> Vec<(&'static str, &mut Color)> {
        self.chosen_mut().colors()
    }

    /// How many frames before the one that it draws the chosen look reads.
    pub fn earlier_frames(&self) -> u32 {
        self.settings(self.kind).earlier_frames()
    }

    /// Checks the looks that aren't chosen too, since `--look` can choose any.
    pub fn validate(&self) -> Result<(), Fault> {
        check_channels(self.gas.channels()).map_err(|fault| fault.within("gas"))?;
        LookKind::ALL.into_iter().try_for_each(|kind| {
            let settings = self.settings(kind);
            settings.check().and_then(|()| check_channels(settings.channels())).map_err(|it| it.within(kind.name()))
        })
    }
}

impl LookSettings for Style {
    fn colors(&mut self) -> Vec<(&'static str, &mut Color)> {
        Style::colors(self)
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

impl LookSettings for Points {
    fn colors(&mut self) -> Vec<(&'static str, &mut Color)> {
        vec![("color", &mut self.color)]
    }
}

impl Default for Points {
    fn default() -> Self {
        Self { color: BLUE, size: 0.75.into() }
    }
}

/// How much there is at each place, as a soft cloud.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Soft {
    pub color: Color,
    /// The colour of fire at full heat.
    pub hot: Color,
    /// How soon it hides what is behind it.
    pub opacity: Keyed<f64>,
}

channels! {
    Soft {
        opacity => Spec::new("Opacity", 0.0..=20.0).slider(0.0..=8.0).tooltip("How soon it hides what is behind it."),
    }
}

impl LookSettings for Soft {
    fn colors(&mut self) -> Vec<(&'static str, &mut Color)> {
        vec![("color", &mut self.color), ("hot", &mut self.hot)]
    }
}

impl Default for Soft {
    fn default() -> Self {
        Self { color: Color([0x8a, 0x8f, 0x9c, 0xff]), hot: Color([0xff, 0xb0, 0x30, 0xff]), opacity: 3.0.into() }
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

impl LookSettings for Sprites {
    fn colors(&mut self) -> Vec<(&'static str, &mut Color)> {
        vec![("color", &mut self.color)]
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

impl Channels for Squares {
    fn channels(&self) -> Vec<Channel<'_>> {
        Vec::new()
    }

    fn channels_mut(&mut self) -> Vec<ChannelMut<'_>> {
        Vec::new()
    }
}

impl LookSettings for Squares {
    fn colors(&mut self) -> Vec<(&'static str, &mut Color)> {
        vec![("color", &mut self.color)]
    }

    fn check(&self) -> Result<(), Fault> {
        match Self::REFINEMENTS.contains(&self.refinement) {
            true => Ok(()),
            false => Err(Fault::new("refinement", format!("{} is not allowed; it may be 1, 2 or 4", self.refinement))),
        }
    }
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

impl LookSettings for Metaballs {
    fn colors(&mut self) -> Vec<(&'static str, &mut Color)> {
        vec![("fast", &mut self.fast), ("slow", &mut self.slow), ("outline", &mut self.outline)]
    }

    fn check(&self) -> Result<(), Fault> {
        in_range("window", self.window, &(1..=Self::LONGEST_WINDOW))
    }

    fn earlier_frames(&self) -> u32 {
        self.window
    }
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
