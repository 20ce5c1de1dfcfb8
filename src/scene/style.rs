//! The colours and dials of the cel look, and the ready styles.

use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Serialize};

use super::channel::{FRACTION, Spec, channels};
use super::color::Color;
use super::keys::{Keyed, Pair};
use super::ready::{Shelf, allow_a_ready_style, ready_styles};

const READY: Shelf = &[
    ("anime water", include_str!("../../presets/styles/anime-water.plashstyle")),
    ("flat cartoon", include_str!("../../presets/styles/flat-cartoon.plashstyle")),
    ("ink", include_str!("../../presets/styles/ink.plashstyle")),
    ("lava", include_str!("../../presets/styles/lava.plashstyle")),
    ("slime", include_str!("../../presets/styles/slime.plashstyle")),
    ("pixel art", include_str!("../../presets/styles/pixel-art.plashstyle")),
];

/// In a file, `"style": NAME` starts from a ready style, and any field given beside it wins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", deny_unknown_fields)]
#[schemars(rename = "Style", transform = |schema: &mut Schema| allow_a_ready_style(schema, READY))]
pub struct Style {
    pub fill: Color,
    pub shade: Color,
    pub lit: Color,
    pub highlight: Color,
    pub froth: Color,
    pub ink: Color,
    /// Where the light is, in fractions of the canvas: `[0, 0]` is its top left and `[1, 1]` its bottom right.
    pub light: Keyed<Pair>,
    /// Scales every mark.
    pub size: Keyed<f64>,
    pub smoothness: Keyed<f64>,
    pub stretch: Keyed<f64>,
    pub tear: Keyed<f64>,
    pub shadow: Keyed<f64>,
    pub rim: Keyed<f64>,
    pub shine: Keyed<f64>,
    /// The ink line's width, in pixels at 1080p.
    pub line: Keyed<f64>,
    pub foam: Keyed<f64>,
    pub flow_lines: Keyed<f64>,
    pub drops: Keyed<f64>,
    pub crown: Keyed<f64>,
    pub boil: Keyed<f64>,
    /// The side of a pixel of pixel art, in canvas pixels; below 1 the drawing stays smooth.
    pub pixel: Keyed<f64>,
}

channels! {
    Style {
        light => Spec::new("Light", -10.0..=10.0)
            .tooltip("In fractions of the canvas. Drag the sun on the canvas to place it."),
        size => Spec::new("Size of marks", 0.25..=4.0).tooltip("Scales what the liquid is drawn with."),
        smoothness => Spec::new("Smoothness", FRACTION).tooltip("How long and simple the outline's curves are."),
        stretch => Spec::new("Stretch", FRACTION).tooltip("How far speed draws shapes out."),
        tear => Spec::new("Tear", FRACTION).tooltip("Hooks, scallops and holes in fast liquid."),
        shadow => Spec::new("Shadow", FRACTION).tooltip("The dark tone, away from the light."),
        rim => Spec::new("Lit rim", FRACTION).tooltip("The light tone, towards the light."),
        shine => Spec::new("Shine", FRACTION).tooltip("Highlights that travel with the flow."),
        line => Spec::new("Line", 0.0..=20.0).tooltip("The outline's width."),
        foam => Spec::new("Foam", FRACTION).tooltip("At impacts and crests."),
        flow_lines => Spec::new("Flow lines", FRACTION).tooltip("Streaks in fast liquid."),
        drops => Spec::new("Drops", FRACTION).tooltip("How much of the spray is drawn."),
        crown => Spec::new("Crown", FRACTION).tooltip("The far wall behind a splash."),
        boil => Spec::new("Line boil", FRACTION).tooltip("A wobble from drawing to drawing."),
        pixel => Spec::new("Pixel size", 0.0..=32.0).tooltip("For pixel art. At 0 the drawing is smooth."),
    }
}

impl Style {
    pub const EXTENSION: &str = "plashstyle";

    pub fn colors(&mut self) -> Vec<(&'static str, &mut Color)> {
        let Self { fill, shade, lit, highlight, froth, ink, .. } = self;
        vec![("fill", fill), ("shade", shade), ("lit", lit), ("highlight", highlight), ("froth", froth), ("ink", ink)]
    }
}

ready_styles!(Style, READY, "lava");
