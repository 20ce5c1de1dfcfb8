//! The colours and dials with which the cel look draws fire and smoke, and the ready styles.

use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Serialize};

use super::channel::{FRACTION, Spec, channels};
use super::color::Color;
use super::keys::{Keyed, Pair};
use super::ready::{Shelf, allow_a_ready_style, ready_styles};

const READY: Shelf = &[
    ("anime fire", include_str!("../../presets/styles/gas/anime-fire.plashstyle")),
    ("flat cartoon", include_str!("../../presets/styles/gas/flat-cartoon.plashstyle")),
    ("ink", include_str!("../../presets/styles/gas/ink.plashstyle")),
    ("magic", include_str!("../../presets/styles/gas/magic.plashstyle")),
    ("pixel art", include_str!("../../presets/styles/gas/pixel-art.plashstyle")),
    ("dust", include_str!("../../presets/styles/gas/dust.plashstyle")),
    ("steam", include_str!("../../presets/styles/gas/steam.plashstyle")),
    ("soot", include_str!("../../presets/styles/gas/soot.plashstyle")),
    ("incense", include_str!("../../presets/styles/gas/incense.plashstyle")),
];

/// One style covers flames, smoke and steam, since a fire gives all three. In a file, `"style": NAME` starts from a
/// ready style, and any field given beside it wins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", deny_unknown_fields)]
#[schemars(rename = "GasStyle", transform = |schema: &mut Schema| allow_a_ready_style(schema, READY))]
pub struct GasStyle {
    /// A flame's tones, from the outside in.
    pub outer: Color,
    pub flame: Color,
    pub inner: Color,
    pub core: Color,
    /// Smoke's tones: in the light, in shadow, and on a lit rim.
    pub smoke: Color,
    pub shade: Color,
    pub lit: Color,
    /// What an explosion cools to.
    pub soot: Color,
    /// What water makes of a fire.
    pub steam: Color,
    pub ink: Color,
    /// Where the light is, in fractions of the canvas: `[0, 0]` is its top left and `[1, 1]` its bottom right.
    pub light: Keyed<Pair>,
    /// Scales every shape.
    pub size: Keyed<f64>,
    pub smoothness: Keyed<f64>,
    pub heat: Keyed<f64>,
    pub holes: Keyed<f64>,
    pub embers: Keyed<f64>,
    pub glow: Keyed<f64>,
    pub shadow: Keyed<f64>,
    pub rim: Keyed<f64>,
    pub wisps: Keyed<f64>,
    pub thin: Keyed<f64>,
    /// The widths of the ink line round smoke and round flames, in pixels at 1080p.
    pub line: Keyed<f64>,
    pub flame_line: Keyed<f64>,
    /// The side of a pixel of pixel art, in canvas pixels; below 1 the drawing stays smooth.
    pub pixel: Keyed<f64>,
}

channels! {
    GasStyle {
        light => Spec::new("Light", -10.0..=10.0)
            .tooltip("In fractions of the canvas. Drag the sun on the canvas to place it."),
        size => Spec::new("Size of shapes", 0.25..=4.0).slider(0.5..=2.0).tooltip("Scales every flame and puff."),
        smoothness => Spec::new("Smoothness", FRACTION).tooltip("From sharp and ragged to round and simple."),
        heat => Spec::new("Heat", FRACTION).tooltip("How far a flame's inner tones reach."),
        holes => Spec::new("Holes", FRACTION).tooltip("Gaps that open in a flame as it rises."),
        embers => Spec::new("Embers", FRACTION).tooltip("Sparks that fly from a flame."),
        glow => Spec::new("Glow", FRACTION).tooltip("A halo round flames. It has a pass of its own."),
        shadow => Spec::new("Shadow", FRACTION).tooltip("Smoke's dark tone, away from the light."),
        rim => Spec::new("Lit rim", FRACTION).tooltip("Smoke's light tone, towards the light."),
        wisps => Spec::new("Wisps", FRACTION).tooltip("Thin trails that smoke leaves as it dies."),
        thin => Spec::new("Thin", FRACTION).tooltip("At 0 smoke is puffs, and at 1 it is ribbons, as of incense."),
        line => Spec::new("Smoke line", 0.0..=20.0).tooltip("The width of the line round smoke."),
        flame_line => Spec::new("Flame line", 0.0..=20.0).tooltip("The width of the line round flames."),
        pixel => Spec::new("Pixel size", 0.0..=32.0).tooltip("For pixel art. At 0 the drawing is smooth."),
    }
}

impl GasStyle {
    pub fn colors(&mut self) -> Vec<(&'static str, &mut Color)> {
        let Self { outer, flame, inner, core, smoke, shade, lit, soot, steam, ink, .. } = self;
        let flames = [("outer", outer), ("flame", flame), ("inner", inner), ("core", core)];
        let smokes = [("smoke", smoke), ("shade", shade), ("lit", lit), ("soot", soot), ("steam", steam)];
        flames.into_iter().chain(smokes).chain([("ink", ink)]).collect()
    }
}

ready_styles!(GasStyle, READY, "soot");
